//! What a run of checkpoints adds up to.

use super::checkpoint::{Additions, Checkpoint, Companion};
use super::progress::{Position, Progress};
use plugin_api::Entry;
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct Ledger {
    pub progress: Progress,
    /// The newest entries, oldest first.
    pub recent: Arc<Vec<Entry>>,
    pub count: u64,
    /// What `count` was after the last record of ours.
    pub our_count: u64,
    /// As the last record has it.
    pub enabled: bool,
    pub companion: Option<Companion>,
    /// Set once a record of a later format has been seen.
    pub newer_version: Option<u64>,
    /// How many steps have followed the last record with all positions.
    pub steps: usize,
    texts: Vec<String>,
}

impl Ledger {
    /// Returns the number of the first entry that the record adds. Any that had this number or a
    /// later one are replaced, which is how a companion log is folded in.
    pub fn apply(&mut self, checkpoint: Checkpoint) -> u64 {
        let texts = &checkpoint.payload.entries;
        let (first, last) = match checkpoint.ours() {
            // A gap is a damaged record, whose entries this one still has as texts.
            Some(ours) => (ours.first_new().min(self.count + 1), ours.count),
            None => (self.count + 1, self.count + added(&self.texts, texts) as u64),
        };
        if first <= last.max(self.count) {
            let recent = Arc::make_mut(&mut self.recent);
            recent.truncate(recent.partition_point(|entry| entry.number < first));
            recent.extend(checkpoint.entries(first, last));
        }
        let is_step = checkpoint.is_step();
        // A step's cursors make up for an earlier step that is damaged.
        if is_step || checkpoint.ours().is_none() {
            self.adopt_cursors(&checkpoint);
        }
        let payload = checkpoint.payload;
        match if is_step { payload.mc_rail_step } else { payload.mc_rail } {
            Additions::Ours(ours) => {
                let before = std::mem::replace(&mut self.progress, ours.progress);
                if is_step {
                    let moved = std::mem::replace(&mut self.progress.positions, before.positions);
                    self.progress.positions.extend(moved);
                }
                self.steps = if is_step { self.steps + 1 } else { 0 };
                (self.companion, self.our_count) = (ours.companion, last);
            }
            Additions::Newer(version) => self.newer_version = Some(version),
            Additions::None => {}
        }
        (self.count, self.enabled, self.texts) = (last, payload.enabled, payload.entries);
        first
    }

    /// Forgets all but the newest entries.
    pub fn keep(&mut self, entries: usize) {
        if let Some(excess @ 1..) = self.recent.len().checked_sub(entries) {
            Arc::make_mut(&mut self.recent).drain(..excess);
        }
    }

    fn adopt_cursors(&mut self, checkpoint: &Checkpoint) {
        let Progress { positions, choice, .. } = &mut self.progress;
        *choice = Some(checkpoint.payload.enabled);
        for (source, hash) in checkpoint.cursors() {
            // One that has not moved keeps what we know beyond its hash.
            if positions.get(source).is_none_or(|known| known.hash != hash) {
                positions.insert(source.into(), Position::cursor(hash, checkpoint.time_ms()));
            }
        }
    }
}

/// The built-in summarizer does not number its entries: the new ones are those after the overlap.
fn added(before: &[String], now: &[String]) -> usize {
    let overlap = (0..=before.len()).find(|&dropped| now.starts_with(&before[dropped..]));
    now.len() - overlap.map_or(0, |dropped| before.len() - dropped)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn new_texts_are_found_while_the_window_slides() {
        let texts = |letters: &str| letters.chars().map(String::from).collect::<Vec<_>>();
        for (before, now, new) in [
            ("", "ab", 2),
            ("ab", "ab", 0),
            ("ab", "abab", 2),
            ("abc", "bcd", 1),
            ("abc", "xyz", 3),
            ("ab", "", 0),
        ] {
            assert_eq!(added(&texts(before), &texts(now)), new, "{before} then {now}");
        }
    }
}
