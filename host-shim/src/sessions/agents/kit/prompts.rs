//! Remembers prompts, to say which one a rewind took back.

const MAX_PROMPTS: usize = 1000;
const MAX_CHARACTERS: usize = 1000;

/// The prompts that stand, each with what its agent's rewinds go by.
pub struct Prompts<K>(Vec<(K, String)>);

impl<K> Default for Prompts<K> {
    fn default() -> Self {
        Prompts(Vec::new())
    }
}

impl<K> Prompts<K> {
    pub fn push(&mut self, key: K, prompt: &str) {
        if self.0.len() == MAX_PROMPTS {
            self.0.remove(0);
        }
        self.0.push((key, prompt.chars().take(MAX_CHARACTERS).collect()));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn last_key(&mut self) -> Option<&mut K> {
        self.0.last_mut().map(|(key, _)| key)
    }

    /// Forgets the first prompt that is gone and all after it, and gives that one.
    pub fn take_back(&mut self, is_gone: impl Fn(&K) -> bool) -> Option<(K, String)> {
        let first = self.0.iter().position(|(key, _)| is_gone(key))?;
        self.0.drain(first..).next()
    }

    /// The same for a number of prompts.
    pub fn take_back_last(&mut self, count: usize) -> Option<(K, String)> {
        self.0.drain(self.0.len().saturating_sub(count)..).next()
    }
}
