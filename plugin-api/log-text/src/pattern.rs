//! Patterns for a session's text.

pub use once_cell::sync::Lazy;
pub use regex::Regex;
pub use regex_automata::meta::Regex as Phrases;

const VALID: &str = "the built-in patterns are valid";

/// Compiles a multi-line pattern whose classes are ASCII, which compiles and runs far faster.
pub fn compile(pattern: &str) -> Regex {
    Regex::new(&in_ascii(pattern)).expect(VALID)
}

/// The same without the search for literals. For words in any case, building that takes milliseconds,
/// which a short text never pays back.
pub fn compile_phrases(pattern: &str) -> Phrases {
    let config = Phrases::config().auto_prefilter(false).onepass(false);
    Phrases::builder().configure(config).build(&in_ascii(pattern)).expect(VALID)
}

fn in_ascii(pattern: &str) -> String {
    let classes = [
        (r"\d", "[0-9]"),
        (r"\w", "[0-9A-Za-z_]"),
        (r"\S", r"[^ \t\n]"),
        (r"\s", r"[ \t]"),
        (r"\b", r"(?-u:\b)"),
    ];
    classes.iter().fold(format!("(?m){pattern}"), |pattern, (class, ascii)| pattern.replace(class, ascii))
}

/// A pattern that is compiled on first use. Several are alternatives.
#[macro_export]
macro_rules! pattern {
    ($($alternative:expr),+ $(,)?) => {{
        static PATTERN: $crate::pattern::Lazy<$crate::pattern::Regex> =
            $crate::pattern::Lazy::new(|| $crate::pattern::compile(&[$($alternative),+].join("|")));
        &*PATTERN
    }};
}

/// The same for words to look for in a sentence or a few lines.
#[macro_export]
macro_rules! phrases {
    ($($alternative:expr),+ $(,)?) => {{
        static PHRASES: $crate::pattern::Lazy<$crate::pattern::Phrases> =
            $crate::pattern::Lazy::new(|| $crate::pattern::compile_phrases(&[$($alternative),+].join("|")));
        &*PHRASES
    }};
}
