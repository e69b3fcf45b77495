//! Removes secrets from text.

mod assignments;
mod known;
mod rules;
#[cfg(test)]
mod tests;

pub use known::remember;
use std::borrow::Cow;

const MARK: &str = "<redacted>";

/// Idempotent, and cheap for text without secrets. Knows the values of all credentials loaded so far.
pub fn redact(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text);
    // A replacement can change what its neighbours look like, so go on until nothing is left.
    while let Some(cleaner) = replace_secrets(&text) {
        text = Cow::Owned(cleaner);
    }
    text
}

fn replace_secrets(text: &str) -> Option<String> {
    let mut spans = rules::find(text);
    spans.extend(known::find(text));
    if spans.is_empty() {
        return None;
    }
    // Earlier marks merge with what overlaps them, so that none is ever cut or nested.
    spans.extend(text.match_indices(MARK).map(|(start, _)| start..start + MARK.len()));
    spans.sort_unstable_by_key(|span| span.start);
    let (mut cleaner, mut copied) = (String::with_capacity(text.len()), 0);
    for span in spans {
        if span.start >= copied {
            cleaner.push_str(&text[copied..span.start]);
            cleaner.push_str(MARK);
        }
        copied = copied.max(span.end);
    }
    cleaner.push_str(&text[copied..]);
    (cleaner != text).then_some(cleaner)
}
