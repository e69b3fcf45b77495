//! Patterns for a session's text.

pub use once_cell::sync::Lazy;
pub use regex::Regex;

/// Compiles a multi-line pattern whose classes are ASCII, which compiles and runs far faster.
pub fn compile(pattern: &str) -> Regex {
    let classes = [
        (r"\d", "[0-9]"),
        (r"\w", "[0-9A-Za-z_]"),
        (r"\S", r"[^ \t\n]"),
        (r"\s", r"[ \t]"),
        (r"\b", r"(?-u:\b)"),
    ];
    let pattern = classes
        .iter()
        .fold(format!("(?m){pattern}"), |pattern, (class, ascii)| pattern.replace(class, ascii));
    Regex::new(&pattern).expect("the built-in patterns are valid")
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
