//! What Codex's PermissionRequest hook leaves for the board: one file for each session, in our own folder.
//!
//! No hook tells of the answer, so a note only says that something was asked, and when.

use crate::sessions::paths::is_plain_id;
use crate::{Folders, disk};
use serde::{Deserialize, Serialize};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

const FOLDER: &str = "mc-rail-approvals";
const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 60 * 60);

#[derive(Clone, Serialize, Deserialize)]
pub struct Note {
    pub what: String,
    pub asked: SystemTime,
    /// The log that will show the outcome, which may be a subagent's.
    pub log: PathBuf,
}

impl Note {
    pub fn file(folders: &Folders, session: &str) -> Option<PathBuf> {
        is_plain_id(session).then(|| folders.home.join(FOLDER).join(format!("{session}.json")))
    }

    pub fn read(file: &Path) -> Option<Self> {
        serde_json::from_slice(&disk::read(file, 1).ok()?).ok()
    }

    pub fn leave(&self, folders: &Folders, session: &str) -> io::Result<()> {
        let file =
            Note::file(folders, session).ok_or(io::Error::other("the session's id is no plain name"))?;
        disk::remove_older(&folders.home.join(FOLDER), KEPT_FOR);
        disk::replace(&file, &serde_json::to_vec(self)?)
    }
}
