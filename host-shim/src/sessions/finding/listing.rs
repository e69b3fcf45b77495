//! Sorts a folder's logs by age in one pass, since it may hold tens of thousands.

use super::shelves::{Folder, may_be_named};
use crate::sessions::agents::format::Format;
use std::collections::HashSet;
use std::fs::DirEntry;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::SystemTime;

/// How many files a thread takes at a time. A folder with more gets a second thread.
const SHARE: usize = 512;

#[derive(Default)]
pub struct Listing {
    recent: HashSet<PathBuf>,
    old: Vec<PathBuf>,
    /// The sessions that have a lock among the logs.
    pub locked_ids: Vec<String>,
}

impl Listing {
    pub fn add(&mut self, folder: &Folder, since: SystemTime) {
        let Some(Ok(entries)) = folder.holds_logs.then(|| folder.path.read_dir()) else { return };
        let entries = Mutex::new(entries.flatten().fuse());
        let next_share = || -> Vec<DirEntry> {
            entries.lock().unwrap_or_else(PoisonError::into_inner).by_ref().take(SHARE).collect()
        };
        let sort_from = |mut share: Vec<DirEntry>, listing: &mut Listing| {
            while !share.is_empty() {
                share.iter().for_each(|entry| listing.sort(folder.agent.format(), entry, since));
                share = next_share();
            }
        };
        let (first, mut helped) = (next_share(), Listing::default());
        thread::scope(|scope| {
            if first.len() == SHARE {
                scope.spawn(|| sort_from(next_share(), &mut helped));
            }
            sort_from(first, self);
        });
        self.recent.extend(helped.recent);
        self.old.extend(helped.old);
        self.locked_ids.extend(helped.locked_ids);
    }

    /// Leaves out the logs that are surely old, and no `running` session's.
    pub fn logs(mut self, running: &[String]) -> HashSet<PathBuf> {
        let may_run = |log: &PathBuf| running.iter().any(|id| may_be_named(log, id));
        self.recent.extend(self.old.into_iter().filter(may_run));
        self.recent
    }

    fn sort(&mut self, format: &dyn Format, entry: &DirEntry, since: SystemTime) {
        let file = entry.path();
        let Some(log) = format.log_of(&file) else {
            return self.locked_ids.extend(format.id_locked_by(&file));
        };
        let is_old = format.store().is_none()
            && log.as_os_str() == file.as_os_str()
            && entry
                .metadata()
                .is_ok_and(|own| own.is_file() && own.modified().is_ok_and(|time| time < since));
        if is_old { self.old.push(log) } else { _ = self.recent.insert(log) }
    }
}
