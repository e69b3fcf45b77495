//! What is known of a session's process and repository.

use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Process {
    #[default]
    Unknown,
    Gone,
    Alive {
        pid: Option<u32>,
        doing: Doing,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Doing {
    Unknown,
    Busy,
    Idle,
    Waiting(String),
}

pub struct Repository {
    pub name: String,
    pub work_tree: PathBuf,
}

impl Repository {
    pub fn of(directory: &Path) -> Option<Self> {
        let work_tree = directory.ancestors().find(|folder| folder.join(".git").exists())?.to_owned();
        Some(Repository { name: work_tree.file_name()?.to_string_lossy().into_owned(), work_tree })
    }
}

pub enum Scope {
    Everywhere,
}

pub struct Sighting {
    pub session: crate::sessions::Session,
    pub modified: std::time::SystemTime,
}

/// The sessions that there were when it was made.
pub struct Roster(Vec<Sighting>, bool);

impl Roster {
    pub fn new(folders: crate::Folders, _: Scope, since: std::time::SystemTime, _: crate::Waker) -> Self {
        let recent =
            crate::sessions::list(&folders, true).into_iter().filter(|found| found.modified >= since);
        Roster(
            recent.map(|found| Sighting { session: found.session, modified: found.modified }).collect(),
            true,
        )
    }

    pub fn refresh(&mut self) -> bool {
        std::mem::take(&mut self.1)
    }

    pub fn sessions(&self) -> impl Iterator<Item = &Sighting> {
        self.0.iter()
    }

    pub fn notices(&self) -> &[String] {
        &[]
    }
}
