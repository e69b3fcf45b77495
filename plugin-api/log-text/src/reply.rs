use crate::gist::{self, Sentence};

/// An agent's words, redacted and without markup.
pub struct Reply(Vec<Sentence>);

impl Reply {
    pub fn parse(markdown: &str) -> Self {
        Reply(gist::sentences(markdown))
    }

    /// The outcome in a few sentences, with any closing caveat.
    pub fn gist(&self) -> String {
        gist::gist(&self.0)
    }

    /// The question that it ends on.
    pub fn question(&self) -> Option<String> {
        gist::question(&self.0)
    }
}
