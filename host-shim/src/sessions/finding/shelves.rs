//! Walks the agents' folders.

use crate::Folders;
use crate::sessions::agents::Agent;
use crate::sessions::error::SessionError;
use crate::sessions::identify::identify;
use crate::sessions::session::Session;
use std::cmp::Reverse;
use std::collections::HashSet;
use std::fs::DirEntry;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A session, and when it was last written to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sighting {
    pub session: Session,
    pub modified: SystemTime,
}

impl Sighting {
    /// Takes in another file of the same session. A later file has a later name, or the same one.
    pub(super) fn join(&mut self, other: Sighting) {
        let rank = |one: &Sighting| {
            (one.session.path.exists(), one.session.path.file_name().map(ToOwned::to_owned), one.modified)
        };
        let modified = self.modified.max(other.modified);
        if rank(&other) >= rank(self) {
            *self = other;
        }
        self.modified = modified;
    }
}

/// A folder on a shelf.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Folder {
    pub agent: Agent,
    pub path: PathBuf,
    /// Or else more folders.
    pub holds_logs: bool,
}

/// Every shelf's root, which may not exist, and the folders below it that may have these trees' sessions.
pub fn folders(places: &Folders, trees: Option<&[PathBuf]>) -> Vec<Folder> {
    let mut found = Vec::new();
    for &agent in Agent::ALL {
        for shelf in agent.format().shelves(places) {
            let mut paths = vec![shelf.root];
            for level in 1..=shelf.depth {
                found.extend(paths.iter().map(|path| Folder {
                    agent,
                    path: path.clone(),
                    holds_logs: false,
                }));
                let entries = paths.iter().flat_map(|path| path.read_dir()).flatten().flatten();
                let may_hold = |entry: &DirEntry| {
                    entry.file_type().is_ok_and(|kind| !kind.is_file())
                        && agent.format().may_hold(&entry.file_name().to_string_lossy(), level, trees)
                };
                paths = entries.filter(may_hold).map(|entry| entry.path()).collect();
            }
            found.extend(paths.into_iter().map(|path| Folder { agent, path, holds_logs: true }));
        }
    }
    let mut seen = HashSet::new();
    found.retain(|folder| seen.insert(folder.clone()));
    found
}

/// What may be a session. Only a log's content tells whose it is, so that is put off.
pub enum Candidate {
    Log(PathBuf, SystemTime),
    Stored(Sighting),
}

impl Candidate {
    pub fn modified(&self) -> SystemTime {
        match self {
            Candidate::Log(_, modified) | Candidate::Stored(Sighting { modified, .. }) => *modified,
        }
    }

    pub fn path(&self) -> &Path {
        match self {
            Candidate::Log(path, _) => path,
            Candidate::Stored(stored) => &stored.session.path,
        }
    }

    /// Whether its id may start so. A file's name, or its folder's, has the first characters of it.
    pub fn may_have_id(&self, start: &str) -> bool {
        match self {
            Candidate::Log(path, _) => may_be_named(path, start),
            Candidate::Stored(stored) => stored.session.own_id().starts_with(start),
        }
    }

    pub fn identify(self) -> Identified {
        match self {
            Candidate::Stored(stored) => Identified::Primary(stored),
            Candidate::Log(path, modified) => match identify(&path) {
                Ok(Some((agent, header))) if header.is_subagent => {
                    Identified::Subagent(Session::new(agent, header, &path))
                }
                Ok(Some((agent, header))) => {
                    Identified::Primary(Sighting { session: Session::new(agent, header, &path), modified })
                }
                Ok(None) => Identified::NotYet,
                Err(_) => Identified::Foreign,
            },
        }
    }
}

pub enum Identified {
    Primary(Sighting),
    Subagent(Session),
    NotYet,
    Foreign,
}

impl Identified {
    pub fn primary(self) -> Option<Sighting> {
        match self {
            Identified::Primary(sighting) => Some(sighting),
            _ => None,
        }
    }
}

/// The logs in a folder.
pub fn logs(folder: &Folder) -> HashSet<PathBuf> {
    let entries = folder.holds_logs.then(|| folder.path.read_dir()).into_iter().flatten().flatten().flatten();
    entries.filter_map(|entry| folder.agent.format().log_of(&entry.path())).collect()
}

pub fn may_be_named(log: &Path, id_start: &str) -> bool {
    let start = &id_start[..id_start.floor_char_boundary(8)];
    log.iter().rev().take(2).any(|name| name.to_string_lossy().contains(start))
}

/// What a log holds. Of a store's sessions, only those that changed `since`.
pub fn candidates_in(agent: Agent, log: &Path, since: SystemTime) -> Result<Vec<Candidate>, SessionError> {
    let Some(modified) = log.metadata().and_then(|file| file.modified()).ok() else { return Ok(Vec::new()) };
    let Some(store) = agent.format().store() else {
        return Ok(vec![Candidate::Log(log.to_owned(), modified)]);
    };
    let stored = store.sessions(log, since).map_err(|cause| SessionError::Store(log.to_owned(), cause))?;
    let sighting = |(header, modified)| Sighting { session: Session::new(agent, header, log), modified };
    Ok(stored.into_iter().map(sighting).map(Candidate::Stored).collect())
}

/// All that may be these trees' sessions, newest first, and the stores that cannot be read.
pub fn candidates(places: &Folders, trees: Option<&[PathBuf]>) -> (Vec<Candidate>, Vec<SessionError>) {
    let (mut found, mut errors) = (Vec::new(), Vec::new());
    for folder in folders(places, trees) {
        for log in logs(&folder) {
            match candidates_in(folder.agent, &log, SystemTime::UNIX_EPOCH) {
                Ok(candidates) => found.extend(candidates),
                Err(error) => errors.push(error),
            }
        }
    }
    found.sort_by_cached_key(|candidate| {
        let name = match candidate {
            Candidate::Log(path, _) => path.as_os_str().to_owned(),
            Candidate::Stored(stored) => stored.session.id.clone().into(),
        };
        Reverse((candidate.modified(), name))
    });
    (found, errors)
}
