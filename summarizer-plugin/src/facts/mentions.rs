//! The commit hashes and pull requests that a log has shown, which a reply may then speak of.

use std::collections::HashSet;

const MAX_REMEMBERED: usize = 50_000;
const MAX_BYTES: usize = 64 << 10;
const SHORT_HASH: usize = 7;

#[derive(Clone, Debug, Default)]
pub struct Mentions {
    /// The first seven digits of each.
    hashes: HashSet<u32>,
    pull_requests: HashSet<u32>,
}

impl Mentions {
    pub fn add(&mut self, text: &str) {
        let text = &text[..text.floor_char_boundary(MAX_BYTES)];
        if self.hashes.len() + self.pull_requests.len() > MAX_REMEMBERED {
            *self = Mentions::default();
        }
        let words =
            text.as_bytes().split(|byte| !byte.is_ascii_hexdigit()).filter(|word| word.len() >= SHORT_HASH);
        self.hashes.extend(words.filter_map(|word| key(str::from_utf8(word).ok()?)));
        for mark in ["/pull/", "/merge_requests/"] {
            let numbers = text
                .split(mark)
                .skip(1)
                .filter_map(|rest| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse::<u32>().ok());
            self.pull_requests.extend(numbers);
        }
    }

    pub fn has_hash(&self, hash: &str) -> bool {
        key(hash).is_some_and(|key| self.hashes.contains(&key))
    }

    pub fn has_pull_request(&self, number: u32) -> bool {
        self.pull_requests.contains(&number)
    }
}

fn key(hash: &str) -> Option<u32> {
    u32::from_str_radix(hash.get(..SHORT_HASH)?, 16).ok()
}
