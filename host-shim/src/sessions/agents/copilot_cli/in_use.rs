//! An open session has a file `inuse.<pid>.lock` in its folder. A crash leaves it.

use crate::sessions::agents::kit::folders::{entries, name_of};
use crate::sessions::process::system::Running;
use crate::sessions::process::{Doing, Probe, Process};
use crate::watch::Interest;
use std::path::{Path, PathBuf};

const PREFIX: &str = "inuse.";

pub struct InUse {
    folder: PathBuf,
    /// Without this, no file may as well mean a folder that was copied here.
    was_alive: bool,
}

impl InUse {
    pub fn new(folder: &Path) -> Self {
        InUse { folder: folder.to_owned(), was_alive: false }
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
            None if self.was_alive || !holders.is_empty() => Process::Gone,
            None => Process::Unknown,
        }
    }

    fn interests(&self) -> Vec<Interest> {
        vec![Interest::Named(self.folder.clone(), PREFIX.into())]
    }
}
