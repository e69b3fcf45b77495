//! An open session has a file `inuse.<pid>.lock` in its folder. A crash leaves it, and a clean exit
//! is logged.

use crate::sessions::agents::kit::folders::{entries, name_of, tail_of};
use crate::sessions::json::{Object, lossy, split};
use crate::sessions::process::system::Running;
use crate::sessions::process::{Doing, Probe, Process};
use crate::watch::Interest;
use std::path::{Path, PathBuf};

const PREFIX: &str = "inuse.";
/// The record of an exit lists the session's files and models.
const TAIL_BYTES: u64 = 256 << 10;

/// The sessions whose folders lie in this one and have such a file.
pub fn ids_in_use(sessions: &Path) -> Vec<String> {
    let is_in_use = |folder: &PathBuf| entries(folder).iter().any(|file| name_of(file).starts_with(PREFIX));
    entries(sessions).into_iter().filter(is_in_use).map(|folder| name_of(&folder).to_owned()).collect()
}

pub struct InUse {
    folder: PathBuf,
    log: PathBuf,
    /// Without this, no file may as well mean a folder that was copied here.
    was_alive: bool,
}

impl InUse {
    pub fn new(folder: &Path, log: &Path) -> Self {
        InUse { folder: folder.to_owned(), log: log.to_owned(), was_alive: false }
    }

    fn has_logged_its_exit(&self) -> bool {
        let tail = tail_of(&self.log, TAIL_BYTES).unwrap_or_default();
        let tail = lossy(&tail);
        let last = tail.lines().rev().find_map(|line| Object::parse(split::trim(line)));
        last.is_some_and(|record| record.get("type").text() == "session.shutdown")
    }
}

impl Probe for InUse {
    fn sample(&mut self) -> Process {
        let holder = |file: PathBuf| {
            let pid = name_of(&file).strip_prefix(PREFIX)?.strip_suffix(".lock")?.parse().ok()?;
            Some(Running::since(pid, file.metadata().ok()?.modified().ok()?))
        };
        let holders: Vec<Option<Running>> = entries(&self.folder).into_iter().filter_map(holder).collect();
        let alive = holders.iter().flatten().next();
        self.was_alive |= alive.is_some();
        match alive {
            Some(process) => Process::Alive { pid: Some(process.pid), doing: Doing::Unknown },
            None if self.was_alive || !holders.is_empty() || self.has_logged_its_exit() => Process::Gone,
            None => Process::Unknown,
        }
    }

    fn interests(&self) -> Vec<Interest> {
        vec![Interest::Named(self.folder.clone(), PREFIX.into())]
    }
}
