//! Waits for changes to files and folders, including those that do not exist yet.
//!
//! Linux allows a user 128 inotify instances, so every [`Watch`] of the process shares one watcher,
//! and one timer thread for what has to be polled.

use crate::Waker;
use notify::{Config, EventKindMask, PathOp, RecommendedWatcher, Watcher};
use once_cell::sync::Lazy;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Bound;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak, mpsc};
use std::thread;
use std::time::{Duration, Instant};

const POLL_INTERVAL: Duration = Duration::from_secs(1);
/// Beyond this many, changed paths are no longer told apart.
const MAX_CHANGED_PATHS: usize = 4096;

/// By real path, which is how the system reports a change.
static ROUTES: Mutex<BTreeMap<PathBuf, Vec<Route>>> = Mutex::new(BTreeMap::new());
/// Apart from the routes, because adding a folder waits for the thread that reads those.
static SYSTEM: Lazy<Mutex<SystemWatcher>> = Lazy::new(Mutex::default);
static TIMER: Lazy<mpsc::Sender<(Instant, Weak<Inbox>)>> = Lazy::new(start_timer);
static CHANGES_SEEN: AtomicU64 = AtomicU64::new(0);

/// What to wait for. Paths are absolute.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Interest {
    File(PathBuf),
    /// A folder's entries, except lock files, which their holders touch every second.
    Folder(PathBuf),
    /// Those of a folder's entries whose name holds this text.
    Named(PathBuf, String),
}

impl Interest {
    fn path(&self) -> &Path {
        match self {
            Interest::File(path) | Interest::Folder(path) | Interest::Named(path, _) => path,
        }
    }

    fn includes(&self, entry: &str) -> bool {
        match self {
            Interest::File(_) => false,
            Interest::Folder(_) => !entry.ends_with(".lock"),
            Interest::Named(_, part) => entry.contains(part),
        }
    }

    /// The real folder that the system has to watch, and the real path that it will report.
    fn resolve(&self) -> Option<(WatchedFolder, PathBuf)> {
        let mut folders = self.path().ancestors().skip(usize::from(matches!(self, Interest::File(_))));
        folders.find_map(|folder| {
            let inode = folder.metadata().ok().filter(|metadata| metadata.is_dir())?.ino();
            let real = folder.canonicalize().ok()?;
            let reported = real.iter().chain(self.path().strip_prefix(folder).ok()?).collect();
            Some(((real, inode), reported))
        })
    }
}

/// What happened since the last look.
#[derive(Debug, Default)]
pub(crate) struct Changes {
    pub paths: BTreeSet<PathBuf>,
    /// Anything may have changed.
    pub is_unknown: bool,
}

impl Changes {
    pub fn unknown() -> Self {
        Changes { is_unknown: true, ..Changes::default() }
    }
}

/// Grows with each change that the system reports to this process.
pub(crate) fn changes_seen() -> u64 {
    CHANGES_SEEN.load(Ordering::Acquire)
}

pub(crate) struct Watch {
    inbox: Arc<Inbox>,
    /// Each with its folder and its route's key.
    covered: BTreeSet<(Interest, WatchedFolder, PathBuf)>,
}

impl Watch {
    pub fn new(waker: Waker) -> Self {
        let inbox = Inbox { waker, changes: Mutex::default(), alarm: Mutex::default(), polls: false.into() };
        Watch { inbox: Arc::new(inbox), covered: BTreeSet::new() }
    }

    /// [`Watch::cover_interests`] for the entries of folders.
    pub fn cover(&mut self, folders: Vec<PathBuf>) {
        self.cover_interests(&folders.into_iter().map(Interest::Folder).collect::<Vec<_>>());
    }

    /// Waits for these from now on. What is missing is awaited from its nearest ancestor, so call this
    /// again after each change. True if something is newly covered: it may have changed unnoticed.
    pub fn cover_interests(&mut self, interests: &[Interest]) -> bool {
        let mut has_grown = false;
        // Repeats because a folder can appear between finding its ancestor and watching that.
        loop {
            let resolved = |interest: &Interest| {
                interest.resolve().map(|(folder, reported)| (interest.clone(), folder, reported))
            };
            let wanted: BTreeSet<_> = interests.iter().filter_map(resolved).collect();
            if wanted == self.covered {
                return has_grown;
            }
            has_grown |= !wanted.is_subset(&self.covered);
            self.replace(wanted);
        }
    }

    /// Wakes after this time, or sooner. For what the system does not report.
    pub fn wake_within(&self, delay: Duration) {
        self.inbox.set_alarm(delay);
    }

    /// `None` when there has been no wake since the last call.
    pub fn take_changes(&self) -> Option<Changes> {
        lock(&self.inbox.changes).take()
    }

    fn replace(&mut self, wanted: BTreeSet<(Interest, WatchedFolder, PathBuf)>) {
        let old = std::mem::replace(&mut self.covered, wanted);
        let (added, removed) = (self.covered.difference(&old), old.difference(&self.covered));
        let mut routes = lock(&ROUTES);
        for (interest, _, key) in removed.clone() {
            let Some(listed) = routes.get_mut(key) else { continue };
            listed.retain(|route| !Arc::ptr_eq(&route.inbox, &self.inbox) || route.interest != *interest);
            if listed.is_empty() {
                routes.remove(key);
            }
        }
        for (interest, _, key) in added.clone() {
            let route = Route { interest: interest.clone(), inbox: self.inbox.clone() };
            routes.entry(key.clone()).or_default().push(route);
        }
        drop(routes);
        let is_watched =
            lock(&SYSTEM).update(added.map(|(_, folder, _)| folder), removed.map(|(_, folder, _)| folder));
        if !is_watched {
            self.inbox.polls.store(true, Ordering::Release);
            self.inbox.set_alarm(POLL_INTERVAL);
        }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        if !self.covered.is_empty() {
            self.replace(BTreeSet::new());
        }
    }
}

struct Route {
    interest: Interest,
    inbox: Arc<Inbox>,
}

struct Inbox {
    waker: Waker,
    changes: Mutex<Option<Changes>>,
    alarm: Mutex<Option<Instant>>,
    /// Whether the system could not watch something.
    polls: AtomicBool,
}

impl Inbox {
    fn deliver(&self, note: impl FnOnce(&mut Changes)) {
        note(lock(&self.changes).get_or_insert_default());
        (self.waker)();
    }

    fn set_alarm(self: &Arc<Self>, delay: Duration) {
        let (due, mut alarm) = (Instant::now() + delay, lock(&self.alarm));
        if alarm.is_none_or(|earlier| due < earlier) {
            *alarm = Some(due);
            // The timer never ends.
            let _ = TIMER.send((due, Arc::downgrade(self)));
        }
    }

    fn ring(self: &Arc<Self>, due: Instant) {
        if lock(&self.alarm).take_if(|alarm| *alarm == due).is_none() {
            return;
        }
        let polls = self.polls.load(Ordering::Acquire);
        self.deliver(|changes| changes.is_unknown |= polls);
        if polls {
            self.set_alarm(POLL_INTERVAL);
        }
    }
}

fn start_timer() -> mpsc::Sender<(Instant, Weak<Inbox>)> {
    let (sender, requests) = mpsc::channel::<(Instant, Weak<Inbox>)>();
    thread::spawn(move || {
        let mut alarms: BTreeMap<Instant, Vec<Weak<Inbox>>> = BTreeMap::new();
        loop {
            let request = match alarms.first_key_value() {
                Some((due, _)) => requests.recv_timeout(due.saturating_duration_since(Instant::now())).ok(),
                None => requests.recv().ok(),
            };
            if let Some((due, inbox)) = request {
                alarms.entry(due).or_default().push(inbox);
            }
            while let Some(first) = alarms.first_entry().filter(|first| *first.key() <= Instant::now()) {
                let (due, inboxes) = first.remove_entry();
                inboxes.iter().filter_map(Weak::upgrade).for_each(|inbox| inbox.ring(due));
            }
        }
    });
    sender
}

/// With its inode, because a folder that is deleted and made again needs a new watch.
type WatchedFolder = (PathBuf, u64);

#[derive(Default)]
struct SystemWatcher {
    watcher: Option<RecommendedWatcher>,
    users: HashMap<PathBuf, FolderUse>,
}

#[derive(Default)]
struct FolderUse {
    count: usize,
    /// `None` unless the system watches it.
    inode: Option<u64>,
}

impl SystemWatcher {
    /// False if an added folder cannot be watched.
    fn update<'a>(
        &mut self,
        added: impl Iterator<Item = &'a WatchedFolder>,
        removed: impl Iterator<Item = &'a WatchedFolder>,
    ) -> bool {
        let mut new = BTreeMap::new();
        for (path, inode) in added {
            let used = self.users.entry(path.clone()).or_default();
            used.count += 1;
            // Its only user may have seen it deleted and made again, under the same inode.
            if used.inode != Some(*inode) || used.count == 1 {
                new.insert(path, *inode);
            }
        }
        if self.watcher.is_none() {
            // Without the mask, our own reads would wake us.
            let config = Config::default().with_event_kinds(EventKindMask::CORE);
            self.watcher = RecommendedWatcher::new(dispatch, config).ok();
        }
        for (path, _) in removed {
            let Some(used) = self.users.get_mut(path) else { continue };
            used.count -= 1;
            if used.count == 0 {
                self.users.remove(path);
                // Fails only when the folder, and with it the watch, is gone.
                let _ = self.watcher.as_mut().map(|watcher| watcher.unwatch(path));
            }
        }
        // In one step, because macOS begins its stream anew for each.
        let steps: Vec<_> = new.keys().map(PathOp::watch_non_recursive).collect();
        let is_watched = steps.is_empty()
            || self.watcher.as_mut().is_some_and(|watcher| watcher.update_paths(steps).is_ok());
        for (path, inode) in new {
            self.users.entry(path.clone()).or_default().inode = is_watched.then_some(inode);
        }
        is_watched
    }
}

fn dispatch(event: notify::Result<notify::Event>) {
    CHANGES_SEEN.fetch_add(1, Ordering::AcqRel);
    let paths = event.ok().filter(|event| !event.need_rescan()).map(|event| event.paths).unwrap_or_default();
    let routes = lock(&ROUTES);
    let mut concerned: Vec<(Arc<Inbox>, Option<PathBuf>)> = Vec::new();
    if paths.is_empty() {
        concerned.extend(routes.values().flatten().map(|route| (route.inbox.clone(), None)));
    }
    for path in &paths {
        let from_here = routes.range::<Path, _>((Bound::Included(path.as_path()), Bound::Unbounded));
        let below = from_here.take_while(|(key, _)| key.starts_with(path)).flat_map(|(_, routes)| routes);
        concerned.extend(below.map(|route| (route.inbox.clone(), Some(route.interest.path().to_owned()))));
        let Some((folder, name)) = path.parent().zip(path.file_name()) else { continue };
        let around = routes.get(folder).into_iter().flatten();
        let around = around.filter(|route| route.interest.includes(&name.to_string_lossy()));
        concerned.extend(around.map(|route| (route.inbox.clone(), Some(route.interest.path().join(name)))));
    }
    drop(routes);
    for (inbox, path) in concerned {
        inbox.deliver(|changes| match path.filter(|_| changes.paths.len() < MAX_CHANGED_PATHS) {
            Some(path) => _ = changes.paths.insert(path),
            None => changes.is_unknown = true,
        });
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
