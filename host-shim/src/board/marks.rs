//! What has been looked at and what has been rung for, shared by every `mc-rail` of one user.
//!
//! Each mark is an empty file named for a session's moment, so that no two processes can undo each other.

use super::alerts::Alert;
use crate::brief::Brief;
use crate::watch::Watch;
use crate::{Folders, Waker};
use std::collections::HashSet;
use std::fs::{self, DirBuilder, OpenOptions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);

/// The default keeps its marks in memory.
#[derive(Default)]
pub struct SeenMarks {
    folder: Option<PathBuf>,
    seen: HashSet<u64>,
    watch: Option<Watch>,
    changed: Arc<AtomicBool>,
    is_pruned: bool,
}

impl SeenMarks {
    pub fn stored(folders: &Folders) -> Self {
        SeenMarks { folder: Some(folders.home.join("mc-rail-marks")), ..SeenMarks::default() }
    }

    /// From now on, [`SeenMarks::refresh`] takes in what other processes have marked as seen.
    pub fn watch(&mut self, waker: Waker) {
        let changed = self.changed.clone();
        changed.store(true, Ordering::Release);
        self.watch = Some(Watch::new(Arc::new(move || {
            changed.store(true, Ordering::Release);
            waker();
        })));
    }

    /// Returns whether more has been seen.
    pub fn refresh(&mut self) -> bool {
        let Some((folder, watch)) = self.folder.as_ref().zip(self.watch.as_mut()) else { return false };
        if !self.changed.swap(false, Ordering::AcqRel) {
            return false;
        }
        let (folder, before) = (folder.join("seen"), self.seen.len());
        watch.cover(vec![folder.clone()]);
        let files = fs::read_dir(folder).into_iter().flatten().flatten();
        self.seen.extend(files.filter_map(|file| u64::from_str_radix(file.file_name().to_str()?, 16).ok()));
        self.seen.len() != before
    }

    /// Whether the session has come to rest, and nobody has looked since.
    pub fn is_new(&self, brief: &Brief) -> bool {
        brief.moment.is_some_and(|moment| !self.seen.contains(&moment))
    }

    pub fn look_at(&mut self, brief: &Brief) {
        if let Some(moment) = brief.moment.filter(|&moment| self.seen.insert(moment)) {
            // On a disk that takes nothing, it is remembered for this run.
            let _ = self.create("seen", moment);
        }
    }

    /// False if another screen has rung for this moment, or has shown it to someone.
    pub fn claim(&mut self, &Alert { moment, .. }: &Alert) -> bool {
        let is_first =
            !self.create("rung", moment).is_err_and(|error| error.kind() == ErrorKind::AlreadyExists);
        is_first && !self.seen.contains(&moment)
    }

    fn create(&mut self, kind: &str, moment: u64) -> io::Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        if !std::mem::replace(&mut self.is_pruned, true) {
            let files = ["seen", "rung"]
                .into_iter()
                .flat_map(|kind| fs::read_dir(folder.join(kind)))
                .flatten()
                .flatten();
            let is_old = |file: &fs::DirEntry| {
                file.metadata()
                    .and_then(|file| file.modified())
                    .is_ok_and(|time| time.elapsed().is_ok_and(|age| age > KEPT_FOR))
            };
            files.filter(is_old).for_each(|file| _ = fs::remove_file(file.path()));
        }
        let folder = folder.join(kind);
        // Its own "already exists" must not pass for the mark's.
        DirBuilder::new().recursive(true).mode(0o700).create(&folder).map_err(io::Error::other)?;
        OpenOptions::new()
            .write(true)
            .create_new(true)
            .mode(0o600)
            .open(folder.join(format!("{moment:016x}")))
            .map(drop)
    }
}
