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
