//! The sessions that are running or were active lately, kept current.

use super::listing::Listing;
use super::scope::{Nearness, Neighbourhood, Scope};
use super::shelves::{self, Candidate, Folder, Identified, Sighting};
use crate::sessions::agents::Agent;
use crate::sessions::process::Process;
use crate::watch::{Changes, Interest, Watch};
use crate::{Folders, Waker};
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

/// Of more folders with logs than this, only those that changed last are watched.
const MAX_WATCHED_FOLDERS: usize = 4000;
/// A store changes with every word that any of its sessions gets, so it is asked at most this often.
const STORE_INTERVAL: Duration = Duration::from_millis(500);
/// Asking goes through all of its sessions, so the pause is also this many times as long as that took.
const STORE_REST: u32 = 100;
/// A lock can go with no change to any file.
const STORE_RETRY: Duration = Duration::from_secs(5);

/// Only a log that has changed is looked at, and only a new one is read.
pub struct Roster {
    places: Folders,
    around: Option<Neighbourhood>,
    since: SystemTime,
    watch: Watch,
    has_begun: bool,
    folders: HashSet<Folder>,
    /// Those that were there when they were last looked through.
    listed: HashSet<Folder>,
    /// The id of each log's session; `None` for one that is not wanted.
    logs: HashMap<PathBuf, Option<String>>,
    sightings: HashMap<String, Sighting>,
    /// Stores that have changed, and when each is to be asked.
    stores_due: HashMap<PathBuf, (Agent, Instant)>,
    store_interval: Duration,
    notices: BTreeMap<PathBuf, String>,
    has_changed: bool,
}

impl Roster {
    pub fn new(folders: Folders, scope: Scope, since: SystemTime, waker: Waker) -> Self {
        Roster {
            around: (scope == Scope::Project).then(|| Neighbourhood::of(&folders.project)),
            places: folders,
            since,
            watch: Watch::new(waker),
            has_begun: false,
            folders: HashSet::new(),
            listed: HashSet::new(),
            logs: HashMap::new(),
            sightings: HashMap::new(),
            stores_due: HashMap::new(),
            store_interval: STORE_INTERVAL,
            notices: BTreeMap::new(),
            has_changed: false,
        }
    }

    /// Call it once, and then on every wake. True when a session has come, moved or gone, or the
    /// notices have changed; one that has only grown gets its new time in silence.
    pub fn refresh(&mut self) -> bool {
        let changes = if self.has_begun { self.watch.take_changes() } else { Some(Changes::unknown()) };
        let Some(changes) = changes else { return std::mem::take(&mut self.has_changed) };
        let mut must_walk = changes.is_unknown;
        for path in &changes.paths {
            match self.log_at(path) {
                Some((agent, log)) if agent.format().store().is_some() => {
                    self.ask_within(self.store_interval, agent, log)
                }
                Some((agent, log)) => self.look_at(agent, &log, &[]),
                None => must_walk |= self.is_on_the_way(path),
            }
        }
        if must_walk {
            self.walk(changes.is_unknown);
        }
        let due: Vec<_> = self.stores_due.extract_if(|_, (_, due)| *due <= Instant::now()).collect();
        for (store, (agent, _)) in due {
            let start = Instant::now();
            self.look_at(agent, &store, &[]);
            self.store_interval = (start.elapsed() * STORE_REST).clamp(STORE_INTERVAL, STORE_RETRY);
        }
        if let Some(next) = self.stores_due.values().map(|(_, due)| *due).min() {
            self.watch.wake_within(next.saturating_duration_since(Instant::now()));
        }
        self.has_begun = true;
        std::mem::take(&mut self.has_changed)
    }

    /// Takes the first look now, and leaves it to the next [`Roster::refresh`] to report.
    pub(crate) fn look_ahead(&mut self) {
        self.has_changed = self.refresh();
    }

    /// Newest first.
    pub fn sessions(&self) -> impl Iterator<Item = &Sighting> {
        let mut all: Vec<&Sighting> = self.sightings.values().collect();
        all.sort_by_key(|&sighting| Reverse((sighting.modified, &sighting.session.id)));
        all.into_iter()
    }

    /// One for each store of sessions that cannot be read.
    pub fn notices(&self) -> impl Iterator<Item = &str> {
        self.notices.values().map(String::as_str)
    }

    pub(super) fn wake_within(&self, delay: Duration) {
        self.watch.wake_within(delay);
    }

    fn ask_within(&mut self, delay: Duration, agent: Agent, store: PathBuf) {
        let latest = Instant::now() + delay;
        let (_, due) = self.stores_due.entry(store).or_insert((agent, latest));
        *due = latest.min(*due);
    }

    fn agent_of(&self, folder: &Path, holds_logs: bool) -> impl Iterator<Item = Agent> {
        let is_there = move |agent: &Agent| {
            self.folders.contains(&Folder { agent: *agent, path: folder.to_owned(), holds_logs })
        };
        Agent::ALL.iter().copied().filter(is_there)
    }

    fn log_at(&self, file: &Path) -> Option<(Agent, PathBuf)> {
        self.agent_of(file.parent()?, true).find_map(|agent| Some((agent, agent.format().log_of(file)?)))
    }

    /// Whether a path is, or may become, one of the folders.
    fn is_on_the_way(&self, path: &Path) -> bool {
        let is_known =
            [true, false].into_iter().any(|holds_logs| self.agent_of(path, holds_logs).next().is_some());
        is_known
            || path.is_dir()
                && path.parent().is_some_and(|folder| self.agent_of(folder, false).next().is_some())
    }

    /// Watches the folders as they are now, and looks through all of them or the new ones.
    fn walk(&mut self, looks_at_all: bool) {
        // A worktree may have been added.
        self.around = self.around.take().map(|_| Neighbourhood::of(&self.places.project));
        // Repeats because a folder can appear between listing its parent and watching that.
        let folders = loop {
            let folders = shelves::folders(&self.places, self.around.as_ref().map(Neighbourhood::trees));
            if !self.watch.cover_interests(&interests(&folders)) {
                break folders;
            }
        };
        let existing = |folder: &&Folder| folder.path.is_dir();
        let listed = std::mem::replace(&mut self.listed, folders.iter().filter(existing).cloned().collect());
        self.folders = folders.iter().cloned().collect();
        for &agent in Agent::ALL {
            let mut listing = Listing::default();
            let is_new =
                |folder: &&Folder| folder.agent == agent && (looks_at_all || !listed.contains(folder));
            folders.iter().filter(is_new).for_each(|folder| listing.add(folder, self.since));
            let mut running = Vec::new();
            if !self.has_begun {
                running.extend(agent.format().running_ids().into_iter().chain(listing.locked_ids.drain(..)));
            }
            listing.logs(&running).iter().for_each(|log| self.look_at(agent, log, &running));
        }
        self.has_changed |=
            self.sightings.extract_if(|_, sighting| !sighting.session.path.exists()).count() > 0;
    }

    fn look_at(&mut self, agent: Agent, log: &Path, running: &[String]) {
        let found = shelves::candidates_in(agent, log, self.since);
        let notice = found.as_ref().err().map(ToString::to_string);
        if notice.is_some() {
            self.ask_within(STORE_RETRY, agent, log.to_owned());
        }
        self.has_changed |= self.notices.remove(log) != notice;
        self.notices.extend(notice.map(|notice| (log.to_owned(), notice)));
        if found.as_ref().is_ok_and(Vec::is_empty) && !log.exists() {
            self.logs.remove(log);
            self.has_changed |=
                self.sightings.extract_if(|_, sighting| sighting.session.path == log).count() > 0;
        }
        for candidate in found.unwrap_or_default() {
            let (modified, is_log) = (candidate.modified(), matches!(candidate, Candidate::Log(..)));
            match self.logs.get(log).map(|id| id.as_ref().map(|id| self.sightings.get_mut(id))) {
                Some(Some(Some(known))) => known.modified = known.modified.max(modified),
                Some(None) => {}
                _ if modified < self.since && !running.iter().any(|id| candidate.may_have_id(id)) => {}
                _ => {
                    let identified = candidate.identify();
                    let is_final = is_log && !matches!(identified, Identified::NotYet);
                    let id = identified.primary().and_then(|sighting| self.admit(sighting));
                    // An old log may yet be resumed.
                    if is_final && (id.is_some() || modified >= self.since) {
                        self.logs.insert(log.to_owned(), id);
                    }
                }
            }
        }
    }

    /// Its id, if it is wanted.
    fn admit(&mut self, sighting: Sighting) -> Option<String> {
        let session = &sighting.session;
        let is_elsewhere = self
            .around
            .as_mut()
            .is_some_and(|around| around.nearness(&session.directory) == Nearness::Elsewhere);
        if is_elsewhere
            || sighting.modified < self.since && !matches!(Process::of(session), Process::Alive { .. })
        {
            return None;
        }
        let id = session.id.clone();
        match self.sightings.get_mut(&id) {
            Some(known) => {
                let before = known.session.clone();
                known.join(sighting);
                self.has_changed |= known.session != before;
            }
            None => self.has_changed |= self.sightings.insert(id.clone(), sighting).is_none(),
        }
        Some(id)
    }
}

fn interests(folders: &[Folder]) -> Vec<Interest> {
    let mut watched: Vec<&Folder> = folders.iter().collect();
    if watched.len() > MAX_WATCHED_FOLDERS {
        let changed = |folder: &Folder| folder.path.metadata().and_then(|folder| folder.modified()).ok();
        watched.sort_by_cached_key(|folder| (folder.holds_logs, Reverse(changed(folder))));
        watched.truncate(MAX_WATCHED_FOLDERS);
    }
    watched.into_iter().map(|folder| Interest::Folder(folder.path.clone())).collect()
}
