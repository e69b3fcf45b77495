//! Values that are secret because of the name they are given: `DB_PASSWORD=…`, `"apiKey": "…"`,
//! `--token …`. The hard part is to leave code and prose that use the same words alone.

use regex::bytes::Captures;
use std::ops::Range;

pub(super) const KEYWORDS: &[&str] =
    &["pass", "pwd", "secret", "token", "key", "credential", "auth", "account"];

/// A name and its operator, with any Markdown around them. The value is not matched, because it may hold another assignment.
pub(super) const PATTERN: &str = r#"(?ix)
    ([\w.-]*(?:pass|pwd|secret|token|key|credential|auth|account)[\w.-]*)
    (?:\\?["']|[*`]{1,3})?\]? ([\ \t]*(?::=|=>|[:=])[\ \t]*|\ +) (?:(?:\*\*|`)[\ \t]+)? \*{0,2}`?"#;

/// Words that may follow the telling one, as in `DB_PASSWORD_PROD`.
const SUFFIXES: &[&str] =
    &["base", "dev", "live", "new", "old", "prod", "production", "staging", "test", "value"];
const KEY_PURPOSES: &[&str] = &[
    "access",
    "account",
    "admin",
    "api",
    "app",
    "auth",
    "client",
    "deploy",
    "encryption",
    "license",
    "master",
    "private",
    "secret",
    "service",
    "signing",
    "subscription",
];
const NON_VALUES: &[&str] =
    &["bool", "false", "nil", "none", "null", "required", "str", "string", "true", "undefined"];

#[derive(Clone, Copy, PartialEq)]
enum Name {
    /// Its value may be any word or number.
    Password,
    Token,
    /// It often names something harmless, so its value must look generated.
    Doubtful,
}

pub(super) fn secret(text: &str, found: &Captures) -> Option<Range<usize>> {
    let (name, operator) = (&text[found.get(1)?.range()], found.get(2)?.range());
    let (start, operator) = (found.get(0)?.end(), &text[operator]);
    let is_flag = operator.trim().is_empty();
    if is_flag && (!name.starts_with("--") || name.starts_with("--no-")) {
        return None;
    }
    let kind = classify(name, operator)?;
    let (offset, value) = value_at(&text[start..]);
    let is_secret = match kind {
        _ if is_placeholder(value) => false,
        // The operator was really `::` or `==`.
        _ if offset == 0 && value.starts_with([':', '=']) => false,
        Name::Doubtful => {
            value.len() >= 16 && looks_generated(value) && !is_code(name, value) && !value.contains(' ')
        }
        _ if offset > 0 => true,
        Name::Token if value.len() < 8 && value.parse::<f64>().is_ok() => false,
        _ if operator == "=" && is_upper_case(name) => true,
        _ if is_code(name, value) => false,
        _ if operator == "=" => true,
        _ if is_flag => !value.starts_with('-') && (kind == Name::Password || looks_generated(value)),
        _ if looks_generated(value) => true,
        // `password: swordfish` in a configuration file, unlike `password: please try again`.
        Name::Password => {
            let ends_line = text[start + value.len()..].chars().next().is_none_or(|c| c == '\n' || c == '\r');
            ends_line && operator.contains(':') && !value.starts_with(char::is_uppercase)
        }
        Name::Token => false,
    };
    is_secret.then(|| start + offset..start + offset + value.len())
}

/// Whether this stands for a secret without being one.
pub(super) fn is_placeholder(value: &str) -> bool {
    let names_variable = |rest: &str| {
        rest.starts_with(['{', '(']) || rest.chars().all(|c| c.is_ascii_alphabetic() || c == '_')
    };
    !value.contains(char::is_alphanumeric)
        || value.strip_prefix('$').is_some_and(names_variable)
        || (value.starts_with(['<', '{']) && value.ends_with(['>', '}', '…']))
        || value.starts_with("{{")
        || (value.starts_with('%') && value.len() == 2)
        || NON_VALUES.iter().any(|word| value.eq_ignore_ascii_case(word))
}

fn classify(name: &str, operator: &str) -> Option<Name> {
    let words = words(name);
    let mut telling = words.iter().map(String::as_str).rev().skip_while(|word| SUFFIXES.contains(word));
    let (last, before) = (telling.next()?, telling.next());
    let ends_with = |endings: &[&str]| endings.iter().any(|ending| last.ends_with(ending));
    let is_variable = is_upper_case(name) && operator.trim() == "=";
    match (before, last) {
        // Test runners print `test_token: …`.
        _ if words[0] == "test" && !is_upper_case(name) && operator.contains(':') => None,
        _ if ends_with(&["password", "passwd", "passphrase"]) => Some(Name::Password),
        _ if ends_with(&["secret", "token", "apikey", "secretkey", "accesskey"]) => Some(Name::Token),
        (_, "bypass" | "compass" | "oldpwd") => None,
        // `PASS=3` counts tests, and `PWD` is the working directory.
        (None, "pass") if operator == "=" => Some(Name::Token),
        (None, "pwd") => (operator == "=" && !is_variable).then_some(Name::Password),
        _ if is_variable && ends_with(&["pass", "pwd"]) => Some(Name::Password),
        (Some(_), "pass" | "pwd") => Some(Name::Token),
        (Some(purpose), "key") if KEY_PURPOSES.contains(&purpose) => Some(Name::Token),
        (_, "key") if is_upper_case(name) => Some(Name::Doubtful),
        (_, "auth" | "authorization" | "credential" | "credentials") | (Some("account"), "id") => {
            Some(Name::Doubtful)
        }
        _ => None,
    }
}

/// The lower-case words of a name in any of the usual styles, without digits.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for c in name.chars() {
        if c.is_ascii_uppercase() && previous.is_ascii_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if c.is_ascii_alphabetic() { c.to_ascii_lowercase() } else { ' ' });
        previous = c;
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

/// The length of the opening quote, and the value. A quote that is never closed ends with its line.
fn value_at(rest: &str) -> (usize, &str) {
    let Some(quote) = ["\\\"", "\"", "'"].into_iter().find(|quote| rest.starts_with(quote)) else {
        let end = rest.find(|c: char| c.is_whitespace() || "\"'`".contains(c)).unwrap_or(rest.len());
        let closes_outer = |c| c == '}' && !rest[..end].contains('{');
        return (0, rest[..end].trim_end_matches(|c| ",;).*\\".contains(c) || closes_outer(c)));
    };
    let inside = &rest[quote.len()..];
    let is_end = |&(at, c): &(usize, char)| {
        c == '\n' || (inside[at..].starts_with(quote) && !inside[..at].ends_with('\\'))
    };
    let value = &inside[..inside.char_indices().find(is_end).map_or(inside.len(), |(at, _)| at)];
    // In `input("Password: ")` the quote closes a string.
    (quote.len(), if value.starts_with([' ', ')', ',', ';']) { "" } else { value })
}

fn is_upper_case(name: &str) -> bool {
    !name.contains(char::is_lowercase)
}

fn looks_generated(value: &str) -> bool {
    let is_wordlike = value.chars().all(|c| c.is_alphabetic() || "_-.:/".contains(c));
    let is_long_jumble = value.len() >= 24 && value.chars().all(|c| c.is_ascii_alphabetic());
    value.len() >= 6 && (!is_wordlike || is_long_jumble)
}

/// A call, an index, a type, a field, or a variable that is passed under its own name.
fn is_code(name: &str, value: &str) -> bool {
    let value = value.trim_start_matches(['&', '*', '!']);
    let path_end = value.find(|c: char| !(c.is_ascii_alphanumeric() || "_.:".contains(c)));
    let (path, rest) = value.split_at(path_end.unwrap_or(value.len()));
    let is_field =
        (path.contains('.') || path.contains("::")) && !path.contains(|c: char| c.is_ascii_digit());
    let is_namesake = name.rsplit('.').next().is_some_and(|own| own.eq_ignore_ascii_case(path));
    rest.starts_with(['(', '[', '<', '{']) || (rest.is_empty() && (is_field || is_namesake))
}
