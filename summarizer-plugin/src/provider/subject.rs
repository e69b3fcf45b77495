//! What an error is about, as each vendor's codes and words give it away.

use once_cell::sync::Lazy;
use regex::Regex;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Busy,
    Credentials,
    Quota,
    Context,
    /// A rule about what may be asked, which the session's text fell foul of.
    Policy,
    Model,
    Endpoint,
    Redirect,
    Proxy,
    Request,
}

/// Parts of an error's `type` or `code`. The first row that matches decides.
const CODES: &[(Subject, &[&str])] = &[
    (
        Subject::Quota,
        &[
            "insufficient_quota",
            "quota_exceeded",
            "insufficient_balance",
            "credit_balance",
            "usage_limit",
            "usage_not_included",
            "spend_limit",
            "billing",
        ],
    ),
    (Subject::Context, &["context_size", "context_length", "context_window", "request_too_large"]),
    (Subject::Policy, &["policy", "content_filter", "moderation", "safety"]),
    (Subject::Credentials, &["authentication_error", "invalid_api_key", "permission_error"]),
    (Subject::Model, &["model_not_found"]),
];

/// Patterns for a message in lower case. The first row that matches decides.
const WORDS: &[(Subject, &[&str])] = &[
    (Subject::Busy, &["not your usage limit"]),
    (
        Subject::Context,
        &[
            r"context (length|size|window)",
            r"maximum (model|prompt|input) length|max_model_len",
            r"(prompt|input|request)( is)? too (long|large)",
            r"input (token count|length).* exceeds",
            r"reduce the length|model('s)? token limit|max_new_tokens. must be",
        ],
    ),
    // Gemini calls a limit of rate a quota too.
    (Subject::Busy, &[r"(retry|try again) in [\d.]+ ?(ms|s|seconds?)\b"]),
    (
        Subject::Quota,
        &[
            r"\b(usage|spend|spending|session|\d+[- ]hour|daily|weekly|monthly) limit",
            r"(hit|reached) your (\w+ )?limit",
            r"out of (extra usage|usage|credits)|credit balance|insufficient (balance|credits)",
            r"exceeded your (\w+ )?quota|quota (has been |is )?(exhausted|used up)",
            r"models-per-day",
        ],
    ),
    (Subject::Policy, &[r"flagged|moderation", r"(usage|content|content management|data) polic(y|ies)"]),
];

impl Subject {
    pub fn of_codes(codes: &[String]) -> Option<Subject> {
        let matches = |parts: &[&str]| codes.iter().any(|code| parts.iter().any(|part| code.contains(part)));
        CODES.iter().find(|(_, parts)| matches(parts)).map(|(subject, _)| *subject)
    }

    /// Also tells where in `message` the deciding words begin.
    pub fn of_words(message: &str) -> Option<(Subject, usize)> {
        static PATTERNS: Lazy<Vec<(Subject, Regex)>> = Lazy::new(|| {
            let compile = |patterns: &[&str]| Regex::new(&patterns.join("|")).expect("a valid pattern");
            WORDS.iter().map(|(subject, patterns)| (*subject, compile(patterns))).collect()
        });
        PATTERNS.iter().find_map(|(subject, pattern)| Some((*subject, pattern.find(message)?.start())))
    }
}
