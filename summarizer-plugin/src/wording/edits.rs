//! A run of file changes, told as one.

use super::phrases::{capitalized, file_name, listing};
use crate::facts::{Change, ChangeKind, Moment};
use log_text::excerpt;
use plugin_api::Location;
use std::mem::discriminant;

/// A group closes at the first change that reaches one of these, so that a long run shows up live.
const MAX_FILES: usize = 12;
const MAX_AGE_MS: i64 = 5 * 60 * 1000;
const MAX_EVIDENCE: usize = 6;
const MAX_INTENTS: usize = 3;
const FULL_PATHS: usize = 3;
const LONG_FOLDER: usize = 12;
const NAMES_SHOWN: usize = 5;

#[derive(Default)]
pub struct Edits {
    changes: Vec<Change>,
    /// The latest first.
    pub evidence: Vec<Location>,
    first_ms: i64,
    pub last: Moment,
}

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.changes.len() >= MAX_FILES || self.last.time_ms.saturating_sub(self.first_ms) > MAX_AGE_MS
    }

    pub fn add(&mut self, change: &Change, moment: &Moment) {
        if self.changes.is_empty() {
            self.first_ms = moment.time_ms;
        }
        let known = self.changes.iter().rposition(|known| known.place == change.place);
        match (known.map(|index| (index, &self.changes[index].kind)), &change.kind) {
            // A new file that is then edited is still new, and one that is deleted again never was.
            (Some((_, ChangeKind::Written)), ChangeKind::Edited) => {}
            (Some((index, ChangeKind::Written)), ChangeKind::Deleted) => drop(self.changes.remove(index)),
            (Some((index, _)), _) => self.changes[index] = change.clone(),
            (None, _) => self.changes.push(change.clone()),
        }
        self.last = moment.clone();
        if self.evidence.first() != Some(&moment.location) {
            self.evidence.insert(0, moment.location.clone());
            self.evidence.truncate(MAX_EVIDENCE);
        }
    }

    /// `Edited a.rs and b.rs; wrote c.md`
    pub fn sentence(&self) -> String {
        capitalized(&self.phrases(|(past, _)| past).join("; "))
    }

    /// `editing a.rs and writing c.md`
    pub fn clause(&self) -> String {
        listing(&self.phrases(|(_, gerund)| gerund), usize::MAX)
    }

    /// `text`, with the agent's reasons, for a model.
    pub fn with_intents(&self, text: &str) -> Option<String> {
        let mut intents: Vec<&str> = self
            .changes
            .iter()
            .map(|change| change.intent.as_str())
            .filter(|intent| !intent.is_empty())
            .collect();
        intents.dedup();
        intents.truncate(MAX_INTENTS);
        (!intents.is_empty()).then(|| format!("{text} (intent: {})", excerpt(&intents.join("; "), 160)))
    }

    fn phrases(&self, form: impl Fn((&'static str, &'static str)) -> &'static str) -> Vec<String> {
        let mut changes: Vec<&Change> = self.changes.iter().collect();
        changes.sort_by_key(|change| verb(&change.kind).0);
        let groups = changes.chunk_by(|one, other| discriminant(&one.kind) == discriminant(&other.kind));
        groups
            .map(|group| format!("{} {}", form(verb(&group[0].kind).1), excerpt(&names(group), 220)))
            .collect()
    }
}

/// Its place in a sentence, and its two forms.
fn verb(kind: &ChangeKind) -> (u8, (&'static str, &'static str)) {
    match kind {
        ChangeKind::Edited => (0, ("edited", "editing")),
        ChangeKind::Written => (1, ("wrote", "writing")),
        ChangeKind::Moved { .. } => (2, ("moved", "moving")),
        ChangeKind::Deleted => (3, ("deleted", "deleting")),
        ChangeKind::Restored { .. } => (4, ("restored", "restoring")),
        ChangeKind::Unnamed { .. } => (5, ("changed files with", "changing files with")),
    }
}

fn names(changes: &[&Change]) -> String {
    let described = changes.iter().filter_map(|change| match &change.kind {
        ChangeKind::Moved { to } => Some(format!("{} to {}", change.place.path(), to.path())),
        ChangeKind::Unnamed { by } => Some(by.clone()),
        _ if change.place.path().is_empty() => Some("all files".into()),
        _ => None,
    });
    let described: Vec<String> = described.collect();
    if !described.is_empty() {
        return listing(&described, FULL_PATHS);
    }
    let paths: Vec<&str> = changes.iter().map(|change| change.place.path()).collect();
    let mut folders = paths[0].rmatch_indices('/').map(|(index, _)| &paths[0][..=index]);
    let shared = folders.find(|folder| folder.len() > 1 && paths.iter().all(|path| path.starts_with(folder)));
    let place = shared.map(|folder| format!(" in {folder}")).unwrap_or_default();
    if paths.len() > FULL_PATHS {
        let names: Vec<&str> = paths.iter().map(|path| file_name(path)).collect();
        return format!("{} files{place} ({})", paths.len(), listing(&names, NAMES_SHOWN));
    }
    let said_once = shared.filter(|folder| paths.len() > 1 && folder.len() > LONG_FOLDER);
    let paths: Vec<&str> = paths.iter().map(|path| &path[said_once.map_or(0, str::len)..]).collect();
    listing(&paths, FULL_PATHS) + if said_once.is_some() { &place } else { "" }
}
