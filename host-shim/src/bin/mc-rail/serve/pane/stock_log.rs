//! What Mission Control has saved of its own pane. Its Start and Stop send no request, but they show here.

use serde::Deserialize;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;

/// Two of its largest records.
const TAIL_BYTES: u64 = 1 << 20;

#[derive(Deserialize)]
struct Record {
    payload: Checkpoint,
}

#[derive(Deserialize, PartialEq)]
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

    /// A log that cannot be read tells nothing.
    pub fn refresh(&mut self) {
        let length = self.path.symlink_metadata().ok().filter(|log| log.is_file()).map_or(0, |log| log.len());
        if std::mem::replace(&mut self.length, length) != length {
            self.latest = self.read().unwrap_or_default();
        }
    }

    fn read(&self) -> io::Result<Vec<Checkpoint>> {
        let (mut file, mut tail) = (File::open(&self.path)?, Vec::new());
        file.seek(SeekFrom::Start(self.length.saturating_sub(TAIL_BYTES)))?;
        file.take(TAIL_BYTES).read_to_end(&mut tail)?;
        let records =
            tail.rsplit(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice::<Record>(line).ok());
        Ok(records.take(2).map(|record| record.payload).collect())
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
