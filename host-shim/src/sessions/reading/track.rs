//! One log's events: from the files that it was written to before, then from the current one.

use super::decoder::{Decoder, Item, Tally};
use super::plan::Plan;
use crate::sessions::agents::format::{Format, Log};
use crate::sessions::sources::{MAX_RECORD_BYTES, RecordSource, Step};
use plugin_api::PRIMARY;
use std::collections::VecDeque;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// How soon to look again at a log that may have more with no change to its files.
pub const SETTLING: Duration = Duration::from_millis(100);
/// How long a log must be still before an end that it does not mark is believed.
const QUIET: Duration = Duration::from_secs(2);

/// The one notice that tells of no fault.
pub const BARE_FORK: &str = "This session is a fork of another, and has nothing of its own yet.";

/// A log was compacted, cut or rewritten, so what was read from it no longer holds.
#[derive(Debug)]
pub struct Replaced;

pub struct Track {
    pub log: Log,
    format: &'static dyn Format,
    source: Box<dyn RecordSource>,
    later_parts: VecDeque<(u32, PathBuf)>,
    /// How many earlier files there were at the start, until the current one has been opened.
    expected_parts: Option<usize>,
    /// Since when all of it has been read.
    at_end: Option<Instant>,
    /// Whether more may still be written.
    is_live: bool,
    unreadable: Option<std::io::Error>,
    decoder: Decoder,
}

impl Track {
    pub fn new(format: &'static dyn Format, source_id: &str, log: Log, root: &str, plan: Plan) -> Self {
        let mut parts = VecDeque::from(format.earlier_parts(&log));
        let expected_parts = Some(parts.len());
        let current = (parts.back().map_or(1, |(number, _)| number.saturating_add(1)), log.path.clone());
        parts.push_back(current.clone());
        let (part, path) = parts.pop_front().unwrap_or(current);
        Track {
            source: format.source(&Log { path, id: log.id.clone() }),
            decoder: Decoder::new(format, &log, source_id, part, root, plan),
            log,
            format,
            later_parts: parts,
            expected_parts,
            at_end: None,
            is_live: plan.is_live,
            unreadable: None,
        }
    }

    pub fn peek(&self) -> Option<&Item> {
        self.decoder.queue.front()
    }

    pub fn pop(&mut self) -> Option<Item> {
        self.decoder.queue.pop_front()
    }

    /// Looks, without reading, whether there may be more items.
    pub fn recheck(&mut self) -> bool {
        let is_due = |since: &Instant| self.source.is_unsettled() && since.elapsed() >= SETTLING;
        self.at_end.take_if(|since| is_due(since) || self.source.has_changed());
        if self.at_end.is_some_and(|since| since.elapsed() >= QUIET) {
            self.decoder.release();
        }
        self.at_end.is_none() || self.peek().is_some()
    }

    /// Whether items may come though none of its files changes.
    pub fn is_unsettled(&self) -> bool {
        self.decoder.reader.is_holding() || self.source.is_unsettled()
    }

    /// For how long its files have not been written to.
    pub fn silence(&self) -> Option<Duration> {
        let written =
            self.files().into_iter().filter_map(|file| file.metadata().ok()?.modified().ok()).max()?;
        Some(written.elapsed().unwrap_or_default())
    }

    pub fn is_missing(&self) -> bool {
        self.unreadable.as_ref().is_some_and(|error| error.kind() == ErrorKind::NotFound)
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.source.files()
    }

    /// Reads until there is an item or the log ends.
    pub fn fill(&mut self) -> Result<(), Replaced> {
        while self.decoder.queue.is_empty() && self.at_end.is_none() {
            let step = self.source.step(&mut |records| self.decoder.decode(records));
            // A compaction between listing the earlier files and opening this one would leave a gap.
            let count_now = || self.format.earlier_parts(&self.log).len();
            if self.later_parts.is_empty()
                && self.expected_parts.take().is_some_and(|count| count != count_now())
            {
                return Err(Replaced);
            }
            self.unreadable = None;
            match step.map_err(|error| self.unreadable = Some(error)) {
                Ok(Step::More) => {}
                Ok(Step::Replaced) => return Err(Replaced),
                Ok(Step::AtEnd) | Err(()) => self.end_part(),
            }
        }
        if self.decoder.queue.is_empty() {
            self.decoder.shrink();
        }
        Ok(())
    }

    fn end_part(&mut self) {
        if let Some((part, path)) = self.later_parts.pop_front() {
            self.source = self.format.source(&Log { path, id: self.log.id.clone() });
            self.decoder.part = part;
            return self.decoder.reader.begin_part();
        }
        self.at_end = Some(Instant::now());
        let is_old = || self.silence().is_some_and(|silence| silence >= QUIET);
        if self.decoder.reader.is_holding() && (!self.is_live || is_old() && !self.source.has_changed()) {
            self.decoder.release();
        }
    }

    /// What is wrong with this log.
    pub fn notices(&self) -> Vec<String> {
        let Tally { known, unknown, damaged, first_damaged, too_long } = self.decoder.tally;
        let name = self.log.path.file_name().unwrap_or_default().to_string_lossy();
        let is_primary = self.decoder.source == PRIMARY;
        let lines = |count: u64| format!("{count} {}", if count == 1 { "line" } else { "lines" });
        let mut notices = Vec::new();
        if damaged > 0 {
            let count = lines(damaged).replacen(' ', " damaged ", 1);
            notices.push(format!(
                "Skipped {count} in {name}, first at line {first_damaged}; the rest was read."
            ));
        }
        if too_long > 0 {
            notices.push(format!(
                "Skipped {} longer than {} MiB in {name}; the rest was read.",
                lines(too_long),
                MAX_RECORD_BYTES >> 20
            ));
        }
        if !self.is_live && self.source.ends_unfinished() {
            notices.push(format!(
                "Skipped 1 damaged or unfinished line at the end of {name}; the rest was read."
            ));
        }
        if unknown > known {
            let finding = match known {
                0 => format!("{name} has no record that mc-rail knows"),
                _ => format!("Most records in {name} are unknown to mc-rail, so work may be missing"),
            };
            notices.push(format!("{finding}. Its format may be newer; try a newer mc-rail."));
        }
        if is_primary && self.decoder.reader.is_bare_fork() {
            notices.push(BARE_FORK.into());
        }
        match &self.unreadable {
            Some(error) if !self.is_missing() => notices.push(format!("{name} cannot be read: {error}.")),
            Some(_) if known > 0 && is_primary => {
                notices.push(format!(
                    "{name} was deleted. Its entries stay, and it is followed again if it returns."
                ));
            }
            _ => {}
        }
        notices
    }
}
