//! All that the generic code asks of an agent.

use crate::Folders;
use crate::sessions::json::Object;
use crate::sessions::process::Probe;
use crate::sessions::sources::{self, RecordSource};
use crate::watch::Interest;
use plugin_api::{Event, Selection};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Where one session or subagent is recorded. A file can hold many, which the id tells apart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Log {
    pub path: PathBuf,
    /// As the agent spells it.
    pub id: String,
}

/// A folder with logs that lie `depth` folders below it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shelf {
    pub root: PathBuf,
    pub depth: usize,
}

/// Which session a log holds.
#[derive(Clone, Debug, Default)]
pub struct Header {
    /// Empty if the file's name is all there is to go by.
    pub id: String,
    pub directory: String,
    pub is_subagent: bool,
}

pub enum Recognized {
    Session(Header),
    /// This agent's, but it does not tell which session.
    Bookkeeping,
}

pub trait Format: Sync {
    fn home(&self) -> Option<PathBuf>;

    fn shelves(&self, folders: &Folders) -> Vec<Shelf>;

    /// False if a folder, `level` below its shelf, has no log of a session in one of these trees.
    fn may_hold(&self, _folder: &str, _level: usize, _trees: Option<&[PathBuf]>) -> bool {
        true
    }

    /// The log that a file on a shelf is, or belongs to.
    fn log_of(&self, file: &Path) -> Option<PathBuf> {
        file.extension().is_some_and(|extension| extension == "jsonl").then(|| file.to_owned())
    }

    /// What a record near the start of `log` says about the session, if it is this agent's.
    fn recognize(&self, record: &Object, log: &Path) -> Option<Recognized>;

    /// For an agent that keeps many sessions in one file.
    fn store(&self) -> Option<&dyn Store> {
        None
    }

    /// The files that the session was written to before this one, by number.
    fn earlier_parts(&self, _log: &Log) -> Vec<(u32, PathBuf)> {
        Vec::new()
    }

    /// The file in which the session goes on, if that is no longer this one.
    fn moved_to(&self, _log: &Log) -> Option<PathBuf> {
        None
    }

    /// Where that file would appear, unless this one goes away at the same time.
    fn sequel_interests(&self, _log: &Log) -> Vec<Interest> {
        Vec::new()
    }

    fn source(&self, log: &Log) -> Box<dyn RecordSource> {
        sources::open(&log.path)
    }

    /// The hashes that identify records. Summary logs hold them, so they never change.
    fn positions(&self, records: &[&str]) -> Vec<u64> {
        quick_positions(records)
    }

    fn reader(&self, log: &Log) -> Box<dyn Reader>;

    /// For an agent whose subagents have logs of their own.
    fn family(&self, _primary: &Log) -> Option<Box<dyn Family>> {
        None
    }

    /// For an agent that leaves a sign of its process.
    fn probe(&self, _log: &Log, _directory: &Path) -> Option<Box<dyn Probe>> {
        None
    }

    /// The ids of sessions that may have a process now, from what is kept apart from the logs.
    fn running_ids(&self) -> Vec<String> {
        Vec::new()
    }

    /// The session that may have a process now, if this file among the logs is its lock.
    fn id_locked_by(&self, _file: &Path) -> Option<String> {
        None
    }

    /// Whether a log opens by saying that it was begun in the place of another session.
    fn follows_a_clear(&self, _log: &Log) -> bool {
        false
    }

    /// The names of its program in the system's list of processes.
    fn programs(&self) -> &[&str];
}

pub fn quick_positions(records: &[&str]) -> Vec<u64> {
    records.iter().map(|record| xxhash_rust::xxh3::xxh3_64(record.as_bytes())).collect()
}

pub trait Store {
    fn is_store(&self, file: &Path) -> bool;

    /// The primary sessions that changed since then. The error is a cause with its remedy.
    fn sessions(&self, file: &Path, since: SystemTime) -> Result<Vec<(Header, SystemTime)>, String>;
}

/// Finds a session's subagents.
pub trait Family: Send {
    /// The log of a subagent that a record names, once that can be known.
    fn named(&mut self, id: &str) -> Option<PathBuf>;

    /// Subagents that are at work before a record names them: all, or those that this change may show.
    fn unnamed(&mut self, _changed: Option<&Path>) -> Vec<Log> {
        Vec::new()
    }

    /// Where the logs of unnamed subagents appear, and those of these named ones.
    fn interests(&self, _awaited: &[&str]) -> Vec<Interest> {
        Vec::new()
    }
}

/// Reads one log's records in order.
///
/// A summary log names the record that it has reached. So a record that has given an event in any
/// release must go on giving one, if only [`plugin_api::EventKind::Other`].
pub trait Reader: Send {
    /// `None`, with nothing changed, when `record` is not exactly one JSON object.
    fn read(&mut self, record: &str, out: &mut Output) -> Option<Known>;

    /// The records that follow are from the log's next file.
    fn begin_part(&mut self) {}

    /// Whether it holds an event back that the next record may disprove.
    fn is_holding(&self) -> bool {
        false
    }

    /// No such record has come.
    fn release(&mut self, _out: &mut Output) {}

    /// Whether it is a fork that has only its parent's history so far.
    fn is_bare_fork(&self) -> bool {
        false
    }
}

/// Whether a record's type is one that the reader has heard of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Known {
    Yes,
    No,
    /// It comes with every other record, known or not, so it says nothing about the log.
    Filler,
}

impl From<bool> for Known {
    fn from(is_known: bool) -> Self {
        if is_known { Known::Yes } else { Known::No }
    }
}

/// The lines that a call means to change.
pub struct PlannedEdit {
    pub call_id: String,
    /// `None` for the call's only file.
    pub path: Option<String>,
    pub diff: String,
}

/// What one record gave. An event with no source, line, position or time gets the record's.
#[derive(Default)]
pub struct Output {
    pub line: u64,
    pub position: u64,
    pub time_ms: i64,
    pub events: Vec<Event>,
    pub edits: Vec<PlannedEdit>,
    pub selection: Option<Selection>,
}

impl Output {
    /// Makes sure that the record gives an event.
    pub fn keep_position(&mut self) {
        if self.events.is_empty() {
            self.events.push(Event::default());
        }
    }
}
