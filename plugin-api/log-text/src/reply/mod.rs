//! What an agent wrote to its reader.

mod caveats;
mod gist;
mod markdown;
mod sentence;
mod structured;
#[cfg(test)]
mod tests;

pub use sentence::{Block, Sentence};

use crate::excerpt::head;
use crate::{plain, redact};
use std::borrow::Cow;

/// Nobody reads further, and a reply's two ends hold its outcome.
const MAX_BYTES: usize = 64 << 10;

/// An agent's own words: redacted, and without markup, code blocks or quotations.
pub struct Reply(Vec<Sentence>);

impl Reply {
    /// Takes Markdown, or an answer that is JSON.
    pub fn parse(text: &str) -> Self {
        let text = plain(text);
        let prose = structured::as_markdown(&text);
        let mut text = Cow::from(prose.as_deref().unwrap_or(&text));
        if text.len() > MAX_BYTES {
            let end = &text[text.ceil_char_boundary(text.len() - MAX_BYTES / 2)..];
            let whole_words = end.split_once(char::is_whitespace).map_or("", |(_, words)| words);
            text = format!("{}\n\n{whole_words}", head(&text, MAX_BYTES / 2)).into();
        }
        Reply(markdown::sentences(&redact(&text)))
    }

    pub fn sentences(&self) -> &[Sentence] {
        &self.0
    }

    /// The outcome in a few sentences, with any closing caveat.
    pub fn gist(&self) -> String {
        gist::gist(&self.0)
    }

    /// Up to `max` characters from its start.
    pub fn opening(&self, max: usize) -> String {
        gist::opening(&self.0, max)
    }

    /// The question that it ends on.
    pub fn question(&self) -> Option<String> {
        gist::question(&self.0)
    }
}
