//! Each running Claude Code has a file `sessions/<pid>.json`, which names its session and its status.

use crate::disk;
use crate::sessions::agents::format::Log;
use crate::sessions::agents::kit::folders::{entries, opening_records};
use crate::sessions::agents::kit::text::is_at_least;
use crate::sessions::json::{Object, lossy, split};
use crate::sessions::process::recent::Recent;
use crate::sessions::process::system::{self, Running};
use crate::sessions::process::{Doing, Probe, Process};
use crate::watch::Interest;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

/// An older version may be running without such a file.
const FIRST_VERSION: [u32; 3] = [2, 1, 139];
const VERSION_WITHIN_RECORDS: usize = 100;

pub fn session_ids(home: &Path) -> Vec<String> {
    listing(&home.join("sessions")).sessions.iter().map(|(id, _)| id.clone()).collect()
}

pub struct PidFiles {
    folder: PathBuf,
    log: Log,
    /// Whether this session would have a file while it runs.
    is_listed: Option<bool>,
    last: Process,
}

impl PidFiles {
    pub fn new(home: &Path, log: &Log) -> Self {
        PidFiles { folder: home.join("sessions"), log: log.clone(), is_listed: None, last: Process::Unknown }
    }

    fn has_recent_version(&self) -> bool {
        let version = |record: String| {
            Some(Object::parse(&record)?.get("version").string()).filter(|text| !text.is_empty())
        };
        let mut opening = opening_records(&self.log.path).take(VERSION_WITHIN_RECORDS);
        opening.find_map(version).is_some_and(|version| is_at_least(&version, &FIRST_VERSION))
    }
}

impl Probe for PidFiles {
    fn sample(&mut self) -> Process {
        let listing = listing(&self.folder);
        let own = listing.sessions.iter().filter(|(id, _)| *id == self.log.id).map(|(_, process)| process);
        // A crash leaves its file beside that of the process that resumed the session.
        let found = own.min_by_key(|process| (process.pid().is_none(), **process == Process::Gone));
        self.last = match found {
            Some(process) => {
                self.is_listed = Some(true);
                process.clone()
            }
            // It is being written anew.
            None if self.last.pid().is_some_and(|pid| listing.unreadable.contains(&pid)) => self.last.clone(),
            None if !listing.exists => Process::Unknown,
            None => {
                let is_listed = self.is_listed.unwrap_or_else(|| self.has_recent_version());
                if *self.is_listed.insert(is_listed) { Process::Gone } else { Process::Unknown }
            }
        };
        self.last.clone()
    }

    fn interests(&self) -> Vec<Interest> {
        vec![Interest::Named(self.folder.clone(), ".json".into())]
    }
}

#[derive(Default)]
struct Listing {
    exists: bool,
    sessions: Vec<(String, Process)>,
    /// The pids of running processes whose file makes no sense.
    unreadable: Vec<u32>,
}

fn listing(folder: &Path) -> Arc<Listing> {
    static LISTING: Recent<Listing> = Recent::new();
    LISTING.get(folder, || {
        let mut listing = Listing { exists: folder.is_dir(), ..Listing::default() };
        for file in
            entries(folder).iter().filter(|file| file.extension().is_some_and(|ending| ending == "json"))
        {
            let bytes = disk::read(file, 1).unwrap_or_default();
            let text = lossy(&bytes);
            match Object::parse(split::trim(&text)) {
                Some(entry) => {
                    listing.sessions.push((entry.get("sessionId").string(), process(&entry, file)))
                }
                None => {
                    let pid = file.file_stem().and_then(|stem| stem.to_str()?.parse().ok());
                    listing.unreadable.extend(pid.filter(|pid| Running::with_pid(*pid).is_some()));
                }
            }
        }
        listing
    })
}

fn process(entry: &Object, file: &Path) -> Process {
    let Some(pid) = entry.get("pid").int().and_then(|pid| u32::try_from(pid).ok()) else {
        return Process::Unknown;
    };
    let namespace = system::pid_namespace();
    let is_alive = match entry.get("procStart").id().parse::<u64>().ok().filter(|_| namespace.is_some()) {
        Some(tick) => system::start_tick(pid) == Some(tick),
        None => {
            let started = entry.get("startedAt").int().and_then(|ms| u64::try_from(ms).ok());
            let started = started.map(|ms| SystemTime::UNIX_EPOCH + Duration::from_millis(ms));
            let written = started.or_else(|| file.metadata().ok()?.modified().ok());
            written.is_some_and(|written| Running::since(pid, written).is_some())
        }
    };
    if !is_alive {
        // A container that shares the folder has pids of its own.
        let domain = entry.get("pidDomain").text();
        let is_ours = match namespace {
            Some(namespace) => domain.is_empty() || domain.ends_with(&namespace),
            None => !domain.starts_with("linux"),
        };
        return if is_ours { Process::Gone } else { Process::Unknown };
    }
    let doing = match (&*entry.get("status").text(), entry.get("waitingFor").string()) {
        // The person opened it, as with /model, and the agent has asked for nothing.
        ("waiting", what) if what == "dialog open" => Doing::Unknown,
        ("waiting", what) if what.is_empty() => Doing::Waiting("input needed".into()),
        ("waiting", what) => Doing::Waiting(what),
        ("busy", _) => Doing::Busy,
        ("idle", _) => Doing::Idle,
        _ => Doing::Unknown,
    };
    Process::Alive { pid: Some(pid), doing }
}
