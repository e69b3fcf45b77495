//! What Mission Control has saved of its own pane. Its Start and Stop send no request, but they show here.

use super::tail::last_records;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Deserialize)]
struct Record {
    payload: Checkpoint,
}

#[derive(Deserialize)]
struct Checkpoint {
    enabled: bool,
    #[serde(default)]
    cursors: BTreeMap<String, u64>,
    #[serde(default)]
    children: Vec<String>,
    entries: Vec<String>,
}

pub struct StockLog {
    path: PathBuf,
    length: u64,
    /// The last two, newest first.
    latest: Vec<Checkpoint>,
}

impl StockLog {
    pub fn new(path: PathBuf) -> Self {
        StockLog { path, length: 0, latest: Vec::new() }
    }

    pub fn refresh(&mut self) {
        let length = self.path.metadata().map_or(0, |log| log.len());
        if std::mem::replace(&mut self.length, length) != length {
            self.latest =
                last_records(&self.path, 2).into_iter().map(|record: Record| record.payload).collect();
        }
    }

    pub fn is_stopped(&self) -> bool {
        self.latest.first().is_some_and(|last| !last.enabled)
    }

    /// A Start saves a record in which nothing has moved on.
    pub fn was_just_started(&self) -> bool {
        matches!(self.latest.as_slice(), [last, before]
            if last.enabled && (&last.cursors, &last.children) == (&before.cursors, &before.children))
    }

    /// A request has the pane's latest 12 entries, and this its latest 200.
    pub fn extend<'a>(&'a self, shown: &'a [String]) -> &'a [String] {
        let saved = self.latest.first().map(|last| last.entries.as_slice());
        saved.filter(|saved| !shown.is_empty() && saved.ends_with(shown)).unwrap_or(shown)
    }
}
