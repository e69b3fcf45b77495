//! Which session a file holds, told by its content.

use super::agents::Agent;
use super::agents::format::{Header, Recognized, Store};
use super::error::SessionError;
use super::json::{Object, lossy, split};
use super::sources::{self, Step};
use crate::disk;
use std::io::{ErrorKind, Read};
use std::path::Path;

/// A log that is not recognized within this many lines is none of ours.
const LINES_TO_RECOGNIZE: u64 = 1000;
/// Some first records lack the directory. It is looked for in this many more.
const LINES_TO_DIRECTORY: u64 = 100;

/// The agent that keeps many sessions in this file, if one does.
pub fn store_of(path: &Path) -> Option<(Agent, &'static dyn Store)> {
    Agent::ALL
        .iter()
        .find_map(|&agent| Some((agent, agent.format().store().filter(|store| store.is_store(path))?)))
}

/// `None` while the log holds nothing that tells.
pub fn identify(path: &Path) -> Result<Option<(Agent, Header)>, SessionError> {
    if path.extension().is_some_and(|extension| extension == "gz") {
        return Err(SessionError::Compressed(path.to_owned()));
    }
    let (mut source, mut clues) = (sources::open(path), Clues::default());
    loop {
        let step = source.step(&mut |records| {
            records.iter().flat_map(|record| &record.text).for_each(|text| clues.add(text, path))
        });
        let step = step.map_err(|error| match error.kind() {
            ErrorKind::InvalidData => SessionError::Compressed(path.to_owned()),
            _ => SessionError::Unreadable(path.to_owned(), error),
        })?;
        if clues.is_complete() || step != Step::More || clues.foreign_lines > LINES_TO_RECOGNIZE {
            // An unfinished first line is a record on its way only if it opens like one.
            let is_foreign = || clues.foreign_lines > 0 || source.ends_unfinished() && !opens_like_json(path);
            return match clues.found.is_none() && !clues.is_ours && is_foreign() {
                true => Err(SessionError::NotALog(path.to_owned())),
                false => Ok(clues.found),
            };
        }
    }
}

/// Whether a log that tells nothing yet has a record that is damaged, or still being written.
pub fn is_unfinished(path: &Path) -> bool {
    let mut source = sources::open(path);
    while let Ok(Step::More) = source.step(&mut |_| {}) {}
    source.ends_unfinished()
}

#[derive(Default)]
struct Clues {
    found: Option<(Agent, Header)>,
    lines_since_found: u64,
    is_ours: bool,
    foreign_lines: u64,
}

impl Clues {
    fn is_complete(&self) -> bool {
        self.found.as_ref().is_some_and(|(_, header)| !header.directory.is_empty())
            || self.lines_since_found > LINES_TO_DIRECTORY
    }

    fn add(&mut self, line: &str, path: &Path) {
        if self.is_complete() {
            return;
        }
        self.lines_since_found += u64::from(self.found.is_some());
        if let Some(record) = Object::parse(split::trim(line)) {
            return self.add_record(&record, path);
        }
        let (records, damaged) = split::split(line);
        self.foreign_lines += u64::from(damaged);
        records.into_iter().filter_map(Object::parse).for_each(|record| self.add_record(&record, path));
    }

    fn add_record(&mut self, record: &Object, path: &Path) {
        if self.is_complete() {
            return;
        }
        let recognized =
            Agent::ALL.iter().find_map(|&agent| Some((agent, agent.format().recognize(record, path)?)));
        match (recognized, &mut self.found) {
            (Some((_, Recognized::Session(header))), Some((_, known))) => known.directory = header.directory,
            (Some((agent, Recognized::Session(header))), None) => self.found = Some((agent, header)),
            (Some((_, Recognized::Bookkeeping)), _) => self.is_ours = true,
            (None, _) => self.foreign_lines += 1,
        }
    }
}

fn opens_like_json(path: &Path) -> bool {
    let mut opening = Vec::new();
    let read = disk::open(path, u64::MAX >> 20).and_then(|file| file.take(4096).read_to_end(&mut opening));
    read.is_ok() && split::trim(&lossy(&opening)).starts_with('{')
}
