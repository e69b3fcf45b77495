//! Pieces of wording.

pub use log_text::pattern::compile;
pub use log_text::{clip, excerpt, pattern, plain};

/// `a`, `a and b`, `a, b and 3 more`.
pub fn listing(names: &[impl AsRef<str>], shown: usize) -> String {
    let mut parts: Vec<String> = names.iter().take(shown).map(|name| name.as_ref().to_owned()).collect();
    if names.len() > shown {
        parts.push(format!("{} more", names.len() - shown));
    }
    match parts.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => parts.concat(),
    }
}

/// `head: detail`, or the head alone.
pub fn with_detail(head: &str, detail: &str) -> String {
    if detail.is_empty() { head.to_owned() } else { format!("{head}: {detail}") }
}

pub fn capitalized(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}
