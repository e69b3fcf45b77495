//! Codex's files: `sessions/YYYY/MM/DD/rollout-<time>-<id>.jsonl`.
//!
//! A rewind goes on in a file that has `_<another id>` added. A file may be archived or compressed.

use crate::sessions::agents::format::{Family, Log};
use crate::sessions::agents::kit::folders::{entries, name_of};
use crate::watch::Interest;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

const ID_LENGTH: usize = 36;
/// With more subagents to wait for, any new file is looked at.
const MAX_NAMED: usize = 4;

pub fn stem_of(name: &str) -> Option<&str> {
    name.strip_suffix(".zst").unwrap_or(name).strip_suffix(".jsonl")
}

/// The agent's own folder, for a log that lies where it was written.
pub fn home_of(log: &Path) -> Option<&Path> {
    let archive = log.parent().filter(|folder| folder.ends_with("archived_sessions"));
    archive.or_else(|| log.ancestors().nth(4).filter(|root| root.ends_with("sessions")))?.parent()
}

/// The files of the same session from before this one, oldest first.
pub fn before(log: &Log) -> Vec<PathBuf> {
    let own = stem_of(name_of(&log.path)).unwrap_or_default();
    if !own.contains(&format!("{}_", log.id)) {
        return Vec::new();
    }
    let mut files = files_of(log, |day| log.path.parent().is_some_and(|own| day <= own) || is_archived(log));
    files.retain(|file| stem_of(name_of(file)).is_some_and(|stem| stem < own));
    files
}

/// The file that the session was last written to.
pub fn latest(log: &Log) -> Option<PathBuf> {
    let exists = log.path.exists();
    let own_day = log.path.parent().filter(|_| exists);
    let latest = files_of(log, |day| own_day.is_none_or(|own| day >= own)).pop()?;
    let is_later = stem_of(name_of(&latest)) > stem_of(name_of(&log.path));
    (!exists || is_later && name_of(&log.path).contains(&log.id)).then_some(latest)
}

/// Where a file with one of these ids would appear: beside this one, on the latest day, or on a new one.
pub fn new_files(log: &Path, ids: &[&str]) -> Vec<Interest> {
    let mut folders: Vec<PathBuf> = log.parent().map(Path::to_owned).into_iter().collect();
    let mut interests = Vec::new();
    let mut level = home_of(log).map(|home| home.join("sessions"));
    for _ in ["years", "months", "days"] {
        interests.extend(level.clone().map(Interest::Folder));
        level = level.and_then(|folder| entries(&folder).into_iter().rfind(|entry| entry.is_dir()));
    }
    folders.extend(level);
    let ids = if ids.len() > MAX_NAMED { &["rollout-"] } else { ids };
    let named =
        folders.iter().flat_map(|folder| ids.iter().map(|id| Interest::Named(folder.clone(), (*id).into())));
    interests.extend(named);
    interests
}

fn is_archived(log: &Log) -> bool {
    log.path.parent().is_some_and(|folder| folder.ends_with("archived_sessions"))
}

/// The log's own folder, the wanted days', and the archive.
fn folders_around(log: &Path, is_wanted: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let mut folders: Vec<PathBuf> = log.parent().map(Path::to_owned).into_iter().collect();
    if let Some(home) = home_of(log) {
        let months = entries(&home.join("sessions")).into_iter().flat_map(|year| entries(&year));
        folders.extend(months.flat_map(|month| entries(&month)).filter(|day| is_wanted(day)));
        folders.push(home.join("archived_sessions"));
    }
    folders.sort();
    folders.dedup();
    folders
}

/// In the order in which they were begun, with a plain file in the place of its compressed copy.
fn files_of(log: &Log, is_wanted: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let folders = folders_around(&log.path, is_wanted);
    let all = folders.iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
    let own = all.filter(|entry| entry.file_name().to_str().and_then(id_in) == Some(&log.id));
    let mut files: Vec<PathBuf> = own.map(|entry| entry.path()).collect();
    files.sort_by(|a, b| (stem_of(name_of(a)), name_of(a)).cmp(&(stem_of(name_of(b)), name_of(b))));
    files.dedup_by(|a, b| stem_of(name_of(a)) == stem_of(name_of(b)));
    files
}

fn id_in(name: &str) -> Option<&str> {
    let first = stem_of(name)?.split('_').next()?;
    first.get(first.len().checked_sub(ID_LENGTH)?..)
}

/// A subagent's file is begun on its parent's day or a later one.
pub struct SubagentFiles {
    primary: PathBuf,
    by_id: HashMap<String, PathBuf>,
    /// Whether nothing has changed since the folders were listed.
    is_current: bool,
}

impl SubagentFiles {
    pub fn of(primary: &Log) -> Self {
        let first = before(primary).into_iter().next();
        SubagentFiles {
            primary: first.unwrap_or(primary.path.clone()),
            by_id: HashMap::new(),
            is_current: false,
        }
    }

    /// A file may have appeared.
    pub fn list_again(&mut self) {
        self.is_current = false;
    }

    fn list(&mut self, folders: &[PathBuf]) {
        for file in folders.iter().flat_map(|folder| entries(folder)) {
            if let Some(id) = id_in(name_of(&file)) {
                self.by_id.insert(id.to_owned(), file.clone());
            }
        }
    }
}

impl Family for SubagentFiles {
    fn named(&mut self, id: &str) -> Option<PathBuf> {
        let own_day = self.primary.parent()?.to_owned();
        if !self.by_id.contains_key(id) && !std::mem::replace(&mut self.is_current, true) {
            self.list(std::slice::from_ref(&own_day));
            if !self.by_id.contains_key(id) {
                self.list(&folders_around(&self.primary, |day| day > own_day.as_path()));
            } else {
                self.is_current = false;
            }
        }
        self.by_id.get(id).cloned()
    }

    fn unnamed(&mut self, _: Option<&Path>) -> Vec<Log> {
        self.list_again();
        Vec::new()
    }

    fn interests(&self, awaited: &[&str]) -> Vec<Interest> {
        if awaited.is_empty() { Vec::new() } else { new_files(&self.primary, awaited) }
    }
}
