//! Pieces of wording.

use crate::facts::ChangeKind;
use crate::standing::Touch;
use log_text::excerpt;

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

/// `1 test`, `2 tests`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// `cart.py changed`, `git pull changed files`.
pub fn what_changed(touch: &Touch) -> String {
    match &touch.kind {
        ChangeKind::Unnamed { by } => format!("{by} changed files"),
        _ if touch.place.path().is_empty() => "files changed".into(),
        _ => format!("{} changed", excerpt(file_name(touch.place.path()), 60)),
    }
}
