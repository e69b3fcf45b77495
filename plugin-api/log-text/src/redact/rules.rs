//! The shapes of secrets. A rule is compiled and run only for text that holds one of its keywords.

use super::assignments;
use aho_corasick::{AhoCorasick, AhoCorasickKind};
use once_cell::sync::{Lazy, OnceCell};
use regex::bytes::{Captures, Regex, RegexBuilder};
use std::ops::Range;

struct Rule {
    /// Compared without regard to case.
    keywords: &'static [&'static str],
    pattern: &'static str,
    secret: fn(&str, &Captures) -> Option<Range<usize>>,
}

/// Terminated; cut at its end; cut at its start. Lines may be quoted, numbered, escaped or joined.
const KEY_BLOCK: &str = r#"(?x)
    -----BEGIN[A-Z0-9\ ]*PRIVATE\ KEY[A-Z\ ]*-----
    (?: (?s:.*?) -----END[A-Z0-9\ ]*PRIVATE\ KEY[A-Z\ ]*-----
      | (?: (?:\\[rn]|[\s"',>-]|\d{1,6}[:|])* (?:(?:Proc-Type|DEK-Info):\ \S+|[A-Za-z0-9+/=]{16,}) )*
        (?: (?:\\[rn]|\s)+ [A-Za-z0-9+/=]+ (?:\xE2\x80\xA6|\s*\z) )? )
  | (?: (?:\A|\xE2\x80\xA6) [A-Za-z0-9+/=]+ (?:\\[rn]|\s)+ )?
    (?: [A-Za-z0-9+/=]{16,} (?:\\[rn]|[\s"',>-]|\d{1,6}[:|])+ )*
    (?: [A-Za-z0-9+/=]+ (?:\\[rn]|[\s"',>-]|\d{1,6}[:|])* )?
    -----END[A-Z0-9\ ]*PRIVATE\ KEY[A-Z\ ]*-----"#;

const RULES: &[Rule] = &[
    Rule { keywords: &["private key"], pattern: KEY_BLOCK, secret: whole },
    token(&["sk-", "xai-", "pplx-"], r"\b(?:sk|xai|pplx)-([\w-]{16,})"),
    token(&["k_live_", "k_test_", "whsec_"], r"\b(?:[sr]k_(?:live|test)|whsec)_([A-Za-z0-9]{10,})"),
    token(&["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"], r"\b(?:gh[pousr]|github_pat)_(\w{20,})"),
    token(&["glpat-", "glrt-", "gldt-", "glptt-"], r"\bgl(?:pat|rt|dt|ptt)-([\w-]{20,})"),
    token(&["xox", "xapp-"], r"\b(?:xox[a-z]|xapp)-([A-Za-z0-9-]{10,})"),
    token(&["akia", "asia"], r"\bA[KS]IA([A-Z0-9]{16})\b"),
    token(&["aiza", "ya29.", "gocspx-"], r"\b(?:AIza|ya29\.|GOCSPX-)([\w-]{20,})"),
    token(&["npm_", "hf_", "gsk_", "r8_"], r"\b(?:npm|hf|gsk|r8)_([A-Za-z0-9]{30,})"),
    token(&["_v1_", "shpat_", "shpss_"], r"\b(?:do[opr]_v1|shpat|shpss)_([a-fA-F0-9]{32,})"),
    token(&["dckr_pat_", "lin_api_", "hvs.", "pypi-"], r"\b(?:dckr_pat_|lin_api_|hvs\.|pypi-Ag)([\w-]{24,})"),
    token(&["sg."], r"\bSG\.([\w-]{20,}\.[\w-]{20,})"),
    token(&["age-secret-key-"], r"\bAGE-SECRET-KEY-([A-Z0-9]{20,})"),
    token(&["eyj"], r"\beyJ([\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)?)"),
    part(&["hooks.slack.com/"], r"hooks\.slack\.com/(?:services|workflows|triggers)/([\w/]{20,})"),
    part(&["/api/webhooks/"], r"/api/webhooks/\d+/([\w-]{20,})"),
    part(&[";base64,"], r";base64,([A-Za-z0-9+/=]{16,})"),
    // A password may hold a slash, unless it starts like a port.
    part(&["://"], r#"://[^\s:/@]*:([^\s/"]+|[^\s/"@\d][^\s"@]*)@"#),
    part(
        &["authorization"],
        r#"(?i)authorization\\?["']?\s*[:=]\s*\\?["']?(?:basic|bearer|token) +([\w.~+/=-]{4,})"#,
    ),
    Rule { keywords: &["bearer "], pattern: r"(?i)\bbearer +([\w.~+/=-]{12,})", secret: random_part },
    part(&["cookie:"], r#"(?i)\bcookie: *([\w.-]+=[^\s"']+(?: [\w.-]+=[^\s"']+)*)"#),
    part(&["mysql", "mariadb"], r#"\b(?:mysql|mariadb)[a-z-]* (?:[^\n|;&]*? )??-p('[^']+'|"[^"]+"|\S+)"#),
    part(
        &["sshpass", " login ", "mongo"],
        r#"\b(?:sshpass|(?:docker|podman|az|registry) login|mongo(?:sh|dump|restore)?) (?:[^\n|;&]*? )??-p *('[^']+'|"[^"]+"|\S+)"#,
    ),
    part(&["redis-cli"], r#"\bredis-cli (?:[^\n|;&]*? )??-a +('[^']+'|"[^"]+"|\S+)"#),
    part(&["curl"], r#"\bcurl (?:[^\n|;&]*? )??(?:-u *|--(?:proxy-)?user[ =])["']?[^\s:]*:([^\s"']+)"#),
    Rule { keywords: assignments::KEYWORDS, pattern: assignments::PATTERN, secret: assignments::secret },
];

/// A vendor's prefix, then a group that must look random. All of it is secret.
const fn token(keywords: &'static [&'static str], pattern: &'static str) -> Rule {
    Rule { keywords, pattern, secret: |text, found| random_part(text, found).and(whole(text, found)) }
}

/// Only the group is secret.
const fn part(keywords: &'static [&'static str], pattern: &'static str) -> Rule {
    Rule { keywords, pattern, secret: literal_part }
}

fn whole(_: &str, found: &Captures) -> Option<Range<usize>> {
    Some(found.get(0)?.range())
}

fn literal_part(text: &str, found: &Captures) -> Option<Range<usize>> {
    let span = found.get(1)?.range();
    (!assignments::is_placeholder(text.get(span.clone())?.trim_matches(['"', '\'']))).then_some(span)
}

/// Tells a token from lower-case words, as in `sk-learn-compatible-api`.
fn random_part(_: &str, found: &Captures) -> Option<Range<usize>> {
    let group = found.get(1)?;
    let bytes = group.as_bytes();
    let has_long_run = bytes.split(|byte| !byte.is_ascii_alphabetic()).any(|run| run.len() >= 16);
    let is_mixed = bytes.iter().skip(1).any(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase());
    (has_long_run || is_mixed).then(|| group.range())
}

/// All keywords, and the index of each one's rule.
static FILTER: Lazy<(AhoCorasick, Vec<usize>)> = Lazy::new(|| {
    let pairs = RULES
        .iter()
        .enumerate()
        .flat_map(|(index, rule)| rule.keywords.iter().map(move |word| (word, index)));
    let (keywords, owners): (Vec<&str>, _) = pairs.unzip();
    let filter =
        AhoCorasick::builder().ascii_case_insensitive(true).kind(Some(AhoCorasickKind::DFA)).build(keywords);
    (filter.expect("the keywords are few and short"), owners)
});

static COMPILED: [OnceCell<Regex>; RULES.len()] = [const { OnceCell::new() }; RULES.len()];

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let (filter, owners) = &*FILTER;
    let mut wanted = [false; RULES.len()];
    for keyword in filter.find_overlapping_iter(text) {
        wanted[owners[keyword.pattern()]] = true;
    }
    let mut spans = Vec::new();
    for ((rule, compiled), _) in RULES.iter().zip(&COMPILED).zip(wanted).filter(|(_, wanted)| *wanted) {
        // Without Unicode tables a pattern compiles many times faster. Groups still end on whole
        // characters, because each is delimited by ASCII.
        let regex = compiled.get_or_init(|| {
            RegexBuilder::new(rule.pattern).unicode(false).build().expect("every rule has a test")
        });
        spans.extend(regex.captures_iter(text.as_bytes()).filter_map(|found| (rule.secret)(text, &found)));
    }
    spans
}
