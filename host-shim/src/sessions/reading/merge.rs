//! A session's tracks as one stream: by time, each in its own order.

use super::decoder::Item;
use super::plan::Plan;
use super::track::{Replaced, Track};
use crate::sessions::agents::format::{Family, Format, Log};
use crate::sessions::paths;
use crate::sessions::session::Session;
use crate::watch::{Changes, Interest};
use plugin_api::{Event, EventKind, PRIMARY};
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// With more files than this, their folders are watched instead.
const MAX_FILE_INTERESTS: usize = 32;

/// What a session's logs hold now, read on the calling thread.
pub fn events(session: &Session, subagents: bool) -> impl Iterator<Item = Event> + use<> {
    let mut merge = Merge::new(session, Plan { subagents, is_live: false, is_resumable: true });
    std::iter::from_fn(move || merge.next().ok()?).filter_map(|item| match item {
        Item::Event(event) => Some(event),
        Item::Selection(_) => None,
    })
}

pub struct Merge {
    format: &'static dyn Format,
    root: String,
    plan: Plan,
    family: Option<Box<dyn Family>>,
    /// The primary's first.
    tracks: Vec<Track>,
    by_source: HashMap<String, usize>,
    by_file: HashMap<PathBuf, Vec<usize>>,
    /// Tracks that may have items. The others cost nothing until their log changes.
    unread: BTreeSet<usize>,
    /// Tracks that have an item, by its time.
    ready: BTreeSet<(i64, usize)>,
    /// Tracks whose last turn has not ended.
    open: BTreeSet<usize>,
    /// Subagents that were named, but whose log was not found yet.
    awaited: BTreeSet<String>,
}

impl Merge {
    pub fn new(session: &Session, plan: Plan) -> Self {
        let (format, log) = (session.agent.format(), session.log());
        let mut merge = Merge {
            format,
            root: paths::resolve("", &session.directory.to_string_lossy()),
            plan,
            family: plan.subagents.then(|| format.family(&log)).flatten(),
            tracks: Vec::new(),
            by_source: HashMap::new(),
            by_file: HashMap::new(),
            unread: BTreeSet::new(),
            ready: BTreeSet::new(),
            open: BTreeSet::new(),
            awaited: BTreeSet::new(),
        };
        merge.add(PRIMARY, log);
        merge.find_unnamed(None);
        merge
    }

    /// The next item, or `None` when every log is read to its end.
    pub fn next(&mut self) -> Result<Option<Item>, Replaced> {
        loop {
            let Some(chosen) = self.choose()? else { return Ok(None) };
            let mut item = self.tracks[chosen].pop();
            if let Some(Item::Event(event)) = &mut item {
                // Some agents write their subagents' records into the primary's log.
                if !self.plan.subagents && !event.is_primary() {
                    continue;
                }
                self.note(chosen, event);
            }
            return Ok(item);
        }
    }

    /// Looks, without reading, at what changed and at the logs that are being written. True if there
    /// may be more items.
    pub fn recheck(&mut self, changes: &Changes) -> bool {
        let mut suspects: BTreeSet<usize> = self.open.iter().copied().chain([0]).collect();
        if changes.is_unknown {
            suspects.extend(0..self.tracks.len());
            self.find_unnamed(None);
        }
        for path in &changes.paths {
            match self.by_file.get(path) {
                Some(tracks) => suspects.extend(tracks),
                None if path.is_dir() => suspects.extend(0..self.tracks.len()),
                None => {}
            }
            self.find_unnamed(Some(path));
        }
        if changes.is_unknown || !changes.paths.is_empty() {
            std::mem::take(&mut self.awaited).iter().for_each(|id| _ = self.child(id));
        }
        self.unread.extend(suspects.into_iter().filter(|&track| self.tracks[track].recheck()));
        !self.unread.is_empty()
    }

    /// Where changes can happen.
    pub fn interests(&self) -> Vec<Interest> {
        let files = self.by_file.keys();
        let mut interests: Vec<Interest> = if files.len() <= MAX_FILE_INTERESTS {
            files.cloned().map(Interest::File).collect()
        } else {
            let folders: BTreeSet<&Path> = files.filter_map(|file| file.parent()).collect();
            folders.into_iter().map(|folder| Interest::Folder(folder.to_owned())).collect()
        };
        let awaited: Vec<&str> = self.awaited.iter().map(String::as_str).collect();
        interests.extend(self.family.iter().flat_map(|family| family.interests(&awaited)));
        interests
    }

    pub fn is_log(&self, file: &Path) -> bool {
        self.by_file.contains_key(file)
    }

    pub fn has_open_turn(&self) -> bool {
        !self.open.is_empty()
    }

    /// For how long no log with an open turn has been written to.
    pub fn silence(&self) -> Option<Duration> {
        self.open.iter().filter_map(|&track| self.tracks[track].silence()).min()
    }

    pub fn is_unsettled(&self) -> bool {
        self.open.iter().chain(&[0]).any(|&track| self.tracks[track].is_unsettled())
    }

    pub fn is_primary_missing(&self) -> bool {
        self.tracks[0].is_missing()
    }

    pub fn notices(&self) -> Vec<String> {
        self.tracks.iter().flat_map(Track::notices).collect()
    }

    /// The track whose item is next. It is left among the unread.
    fn choose(&mut self) -> Result<Option<usize>, Replaced> {
        // Mostly one log has all the items, and then there is nothing to order.
        if self.ready.is_empty()
            && self.unread.len() == 1
            && let Some(&only) = self.unread.first()
            && matches!(self.tracks[only].peek(), Some(Item::Event(event)) if event.kind != EventKind::ChildEnded)
        {
            return Ok(Some(only));
        }
        while let Some(track) = self.unread.pop_first() {
            self.fill(track)?;
        }
        let Some(&(_, mut chosen)) = self.ready.first() else { return Ok(None) };
        // Bounded, because logs could name each other as children.
        for _ in 0..self.tracks.len() {
            match self.child_to_drain(chosen)? {
                Some(child) => chosen = child,
                None => break,
            }
        }
        self.ready.remove(&(self.next_time(chosen), chosen));
        self.unread.insert(chosen);
        Ok(Some(chosen))
    }

    fn fill(&mut self, track: usize) -> Result<(), Replaced> {
        self.tracks[track].fill()?;
        if self.tracks[track].peek().is_some() {
            self.ready.insert((self.next_time(track), track));
        }
        Ok(())
    }

    fn next_time(&self, track: usize) -> i64 {
        match self.tracks[track].peek() {
            Some(Item::Event(event)) => event.time_ms,
            _ => i64::MIN,
        }
    }

    /// The child whose work must come before the parent's next item, its result.
    fn child_to_drain(&mut self, parent: usize) -> Result<Option<usize>, Replaced> {
        let Some(Item::Event(Event { kind: EventKind::ChildEnded, child, .. })) = self.tracks[parent].peek()
        else {
            return Ok(None);
        };
        let Some(child) = self.child(&child.clone()).filter(|&child| child != parent) else {
            return Ok(None);
        };
        self.tracks[child].recheck();
        self.fill(child)?;
        // A child that has ended its turn may be resumed later; that work comes in its own time.
        let is_due = self.open.contains(&child) || self.next_time(child) <= self.next_time(parent);
        Ok((is_due && self.tracks[child].peek().is_some()).then_some(child))
    }

    fn note(&mut self, track: usize, event: &mut Event) {
        match event.kind {
            EventKind::ChildStarted | EventKind::ChildEnded
                if self.plan.subagents && is_child_id(&event.child) =>
            {
                let child = self.child(&event.child).filter(|&child| child != track);
                if let Some(child) = child.filter(|_| event.kind == EventKind::ChildEnded) {
                    self.open.remove(&child);
                }
            }
            // It keeps its place, so that positions are the same with and without subagents.
            EventKind::ChildStarted | EventKind::ChildEnded => {
                *event = Event {
                    location: event.location.clone(),
                    position: event.position,
                    time_ms: event.time_ms,
                    ..Event::default()
                };
            }
            EventKind::TurnEnded if track != 0 || event.is_primary() => _ = self.open.remove(&track),
            // A command in the background can report after the turn's end.
            EventKind::Other
            | EventKind::Workplace
            | EventKind::Compacted
            | EventKind::ToolFinished
            | EventKind::LinesChanged
            | EventKind::Inherited => {}
            _ => _ = self.open.insert(track),
        }
    }

    fn child(&mut self, id: &str) -> Option<usize> {
        if !is_child_id(id) {
            return None;
        }
        if !self.by_source.contains_key(id) {
            match self.family.as_mut()?.named(id) {
                Some(path) => self.add(id, Log { path, id: id.to_owned() }),
                None => _ = self.awaited.insert(id.to_owned()),
            }
        }
        self.by_source.get(id).copied()
    }

    fn find_unnamed(&mut self, changed: Option<&Path>) {
        for log in self.family.as_mut().map(|family| family.unnamed(changed)).unwrap_or_default() {
            if is_child_id(&log.id) && !self.by_source.contains_key(&log.id) {
                self.add(&log.id.clone(), log);
            }
        }
    }

    fn add(&mut self, source: &str, log: Log) {
        // A log that names itself as a child is read once.
        let is_primary = |primary: &Track| {
            primary.log.path == log.path && (primary.log.id == log.id || self.format.store().is_none())
        };
        if self.tracks.first().is_some_and(is_primary) {
            return;
        }
        let (index, path) = (self.tracks.len(), log.path.clone());
        let track = Track::new(self.format, source, log, &self.root, self.plan);
        let beside = track.files().into_iter().filter(|file| *file != path).collect::<Vec<_>>();
        for file in beside.into_iter().chain([path]) {
            self.by_file.entry(file).or_default().push(index);
        }
        self.by_source.insert(source.to_owned(), index);
        self.unread.insert(index);
        self.open.insert(index);
        self.tracks.push(track);
    }
}

fn is_child_id(id: &str) -> bool {
    paths::is_plain_id(id) && id != PRIMARY
}
