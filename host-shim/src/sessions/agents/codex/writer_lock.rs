//! Whoever writes a session holds a lock on `thread-writer-locks/<id>.lock`. Codex fails if it finds
//! that lock taken, so it is never tried.

use super::approval::Approvals;
use super::running_children::RunningChildren;
use crate::sessions::agents::format::Log;
use crate::sessions::agents::kit::folders::{entries, name_of, opening_records};
use crate::sessions::agents::kit::text::is_at_least;
use crate::sessions::json::Object;
use crate::sessions::process::system::{self, Lock, Running};
use crate::sessions::process::{Doing, Probe, Process};
use crate::watch::Interest;
use std::path::{Path, PathBuf};

const FOLDER: &str = "thread-writer-locks";
/// An older version takes no lock.
const FIRST_VERSION: [u32; 2] = [0, 146];

pub fn locked_ids(home: &Path) -> Vec<String> {
    locks_in(&home.join(FOLDER)).into_iter().map(|(id, _)| id).collect()
}

fn locks_in(folder: &Path) -> Vec<(String, PathBuf)> {
    let with_id = |file: PathBuf| Some((name_of(&file).strip_suffix(".lock")?.to_owned(), file));
    entries(folder).into_iter().filter_map(with_id).collect()
}

pub struct WriterLock {
    file: PathBuf,
    log: Log,
    directory: PathBuf,
    /// Whether this session would be locked while it runs.
    is_locking: Option<bool>,
    /// The lock's holder, and the process in the person's terminal.
    pids: Option<(u32, Option<u32>)>,
    approvals: Approvals,
    children: Option<RunningChildren>,
}

impl WriterLock {
    pub fn new(home: &Path, log: &Log, directory: &Path) -> Self {
        WriterLock {
            file: home.join(FOLDER).join(format!("{}.lock", log.id)),
            log: log.clone(),
            directory: directory.to_owned(),
            is_locking: None,
            pids: None,
            approvals: Approvals::of(&log.id),
            children: None,
        }
    }

    fn has_recent_version(&self) -> bool {
        let first = opening_records(&self.log.path).next().unwrap_or_default();
        is_at_least(
            &Object::parse(&first).unwrap_or_default().at(&["payload", "cli_version"]).text(),
            &FIRST_VERSION,
        )
    }

    /// The writer may be a server that all of the user's terminals share.
    fn terminal_process(&mut self, writer: Option<u32>) -> Option<u32> {
        let is_server = |process: &Running| process.arguments.iter().any(|word| word == "app-server");
        let key = writer.unwrap_or_default();
        let is_current = |(known, pid): &(u32, Option<u32>)| {
            *known == key && pid.is_none_or(|pid| pid == key || Running::with_pid(pid).is_some())
        };
        let find = || match writer.and_then(Running::with_pid).filter(|writer| !is_server(writer)) {
            Some(writer) => Some(writer.pid),
            None => Running::only_one(&self.directory, |process| {
                process.program() == "codex" && !is_server(process)
            })
            .map(|process| process.pid),
        };
        let pids = self.pids.filter(is_current).unwrap_or_else(|| (key, find()));
        self.pids.insert(pids).1
    }
}

impl Probe for WriterLock {
    fn sample(&mut self) -> Process {
        if !self.file.parent().is_some_and(Path::is_dir) {
            return Process::Unknown;
        }
        match system::lock_on(&self.file) {
            Some(Lock::Held { pid: writer }) => {
                self.is_locking = Some(true);
                let waiting = self.approvals.pending(&self.log.path, writer).or_else(|| {
                    let children = self.children.get_or_insert_with(|| RunningChildren::of(&self.log));
                    children.pending(&locks_in(self.file.parent()?), writer)
                });
                let has_resumed = |writer: Running| writer.is_younger_than(&self.log.path, "codex");
                let doing = match waiting {
                    Some(what) => Doing::Waiting(what),
                    None if writer.and_then(Running::with_pid).is_some_and(has_resumed) => Doing::Idle,
                    None => Doing::Unknown,
                };
                Process::Alive { pid: self.terminal_process(writer), doing }
            }
            Some(Lock::Free) => {
                let is_locking =
                    self.is_locking.unwrap_or_else(|| self.file.exists() || self.has_recent_version());
                if *self.is_locking.insert(is_locking) { Process::Gone } else { Process::Unknown }
            }
            None => Process::Unknown,
        }
    }

    fn interests(&self) -> Vec<Interest> {
        [&self.file].into_iter().chain(&self.approvals.note_file).cloned().map(Interest::File).collect()
    }
}
