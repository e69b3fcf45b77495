use super::failure::Failure;

const MAX_REPLY_BYTES: usize = 16 * 1024;
const BYTES_PER_TOKEN: usize = 4;

pub struct Prompt {
    pub system: String,
    pub user: String,
}

/// What has arrived of an answer.
#[derive(Debug, Default)]
pub struct Completion {
    pub text: String,
    /// Reasoning that came apart from the text. It is paid for, but never kept.
    pub(super) thinking_bytes: usize,
    pub(super) input_tokens: Option<u64>,
    pub(super) output_tokens: Option<u64>,
    /// Whether the model finished, even if with nothing to say.
    pub(super) complete: bool,
}

impl Completion {
    pub(super) fn push(&mut self, text: &str) -> Result<(), Failure> {
        self.text.push_str(text);
        match self.text.len() {
            ..=MAX_REPLY_BYTES => Ok(()),
            _ => Err(Failure::Unusable("is longer than 16 KiB")),
        }
    }

    /// The server's count, or an estimate where it gave none. A request that was turned away costs nothing.
    pub fn tokens(&self, prompt: &Prompt) -> u64 {
        let output_bytes = self.text.len() + self.thinking_bytes;
        let input_bytes =
            if self.complete || output_bytes > 0 { prompt.system.len() + prompt.user.len() } else { 0 };
        // Some servers send a usage object that holds only zeros.
        let count = |told: Option<u64>, bytes: usize| {
            told.filter(|&tokens| tokens > 0).unwrap_or(bytes.div_ceil(BYTES_PER_TOKEN) as u64)
        };
        count(self.input_tokens, input_bytes).saturating_add(count(self.output_tokens, output_bytes))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_are_estimated_only_where_the_server_is_silent() {
        let prompt = Prompt { system: "s".repeat(100), user: "u".repeat(300) };
        assert_eq!(Completion::default().tokens(&prompt), 0);
        let reply = Completion { text: "t".repeat(10), thinking_bytes: 30, ..Completion::default() };
        assert_eq!(reply.tokens(&prompt), 110);
        assert_eq!(Completion { input_tokens: Some(7), output_tokens: Some(0), ..reply }.tokens(&prompt), 17);
    }
}
