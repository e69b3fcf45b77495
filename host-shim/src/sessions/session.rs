//! A session, and where it is recorded.

use super::agents::Agent;
use super::agents::format::{Header, Log};
use super::error::SessionError;
use super::identify::{identify, store_of};
use super::paths;
use super::process::{Probe, Process};
use crate::Folders;
use plugin_api::{Location, PRIMARY};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Session {
    pub agent: Agent,
    /// Safe as a file name. Other agents' ids start with the agent's name.
    pub id: String,
    /// Its log, or the database that holds it among others.
    pub path: PathBuf,
    /// Where the agent works; empty while the log does not say.
    pub directory: PathBuf,
}

impl Session {
    /// An empty log is a session with nothing in it yet. A database gives its newest.
    pub fn open(path: &Path) -> Result<Self, SessionError> {
        let path = path.canonicalize().map_err(|error| match error.kind() {
            ErrorKind::NotFound => SessionError::NotFound(path.display().to_string()),
            _ => SessionError::Unreadable(path.to_owned(), error),
        })?;
        let (agent, header) = match store_of(&path) {
            Some((agent, store)) => {
                let newest = store.sessions(&path, SystemTime::UNIX_EPOCH).and_then(|sessions| {
                    sessions.into_iter().max_by_key(|(_, modified)| *modified).ok_or("it has none yet".into())
                });
                (agent, newest.map_err(|cause| SessionError::Store(path.clone(), cause))?.0)
            }
            None => identify(&path)?.unwrap_or((Agent::MissionControl, Header::default())),
        };
        Ok(Session::new(agent, header, &path))
    }

    /// A Mission Control session of this project, whose log may not exist yet.
    pub fn mission_control(folders: &Folders, id: &str) -> Self {
        let (id, directory) = (plain(id), folders.project.clone());
        Session {
            agent: Agent::MissionControl,
            path: folders.sessions().join(format!("{id}.jsonl")),
            id,
            directory,
        }
    }

    /// The id as its agent spells it.
    pub fn own_id(&self) -> &str {
        let rest = self.id.strip_prefix(self.agent.name()).and_then(|rest| rest.strip_prefix('-'));
        rest.filter(|_| self.agent != Agent::MissionControl).unwrap_or(&self.id)
    }

    /// The number of the earlier file that holds a record, if a compaction or a rewind began another.
    pub fn history_of(&self, location: &Location) -> Option<u32> {
        let format = self.agent.format();
        let log = match &*location.source {
            PRIMARY => self.log(),
            child => Log { path: format.family(&self.log())?.named(&plain(child))?, id: child.to_owned() },
        };
        format.earlier_parts(&log).iter().any(|(part, _)| *part == location.part).then_some(location.part)
    }

    pub(super) fn new(agent: Agent, header: Header, path: &Path) -> Self {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let id = plain(if header.id.is_empty() { &stem } else { &header.id });
        // Summary logs share Mission Control's folder, where its own sessions go by their bare ids.
        let id = if agent == Agent::MissionControl { id } else { format!("{}-{id}", agent.name()) };
        Session { agent, id, path: path.to_owned(), directory: header.directory.into() }
    }

    pub(super) fn log(&self) -> Log {
        Log { path: self.path.clone(), id: self.own_id().to_owned() }
    }

    pub(super) fn probe(&self) -> Option<Box<dyn Probe>> {
        self.agent.format().probe(&self.log(), &self.directory)
    }
}

impl Process {
    /// What can be told of a session's process now. A [`Feed`](super::Feed) keeps it current.
    pub fn of(session: &Session) -> Process {
        session.probe().map(|mut probe| probe.sample()).unwrap_or_default()
    }
}

/// The id, or a stand-in for one that is no safe file name.
fn plain(id: &str) -> String {
    if paths::is_plain_id(id) {
        id.to_owned()
    } else {
        format!("{:016x}", xxhash_rust::xxh3::xxh3_64(id.as_bytes()))
    }
}
