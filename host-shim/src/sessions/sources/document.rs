//! Reads a file that is one JSON object over many lines, and is written anew for each change.
//!
//! Its first record has the object's plain values. The objects in its lists are the others.

use super::record::{MAX_RECORD_BYTES, Record, RecordSource, Step};
use crate::disk::{self, Stamp};
use crate::sessions::json::{Object, lossy, split};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Whether a file opens with a brace on a line of its own.
pub fn is_one(path: &Path) -> bool {
    let mut opening = Vec::new();
    let read = disk::open(path, u64::MAX >> 20).and_then(|file| file.take(8).read_to_end(&mut opening));
    read.is_ok() && lossy(&opening).split_once('\n').is_some_and(|(first, _)| split::trim(first) == "{")
}

pub struct Document {
    path: PathBuf,
    stamp: Option<Stamp>,
    was_read: bool,
    is_unfinished: bool,
}

impl Document {
    pub fn new(path: &Path) -> Self {
        Document { path: path.to_owned(), stamp: None, was_read: false, is_unfinished: false }
    }
}

impl RecordSource for Document {
    fn step(&mut self, take: &mut dyn FnMut(&[Record])) -> io::Result<Step> {
        let stamp = Stamp::of(&self.path);
        if std::mem::replace(&mut self.stamp, stamp) == stamp && self.was_read {
            return Ok(Step::AtEnd);
        }
        let bytes = disk::read(&self.path, MAX_RECORD_BYTES as u64 >> 20)?;
        let text = lossy(&bytes);
        let whole = Object::parse(split::trim(&text));
        self.is_unfinished = whole.is_none();
        let Some(whole) = whole else { return Ok(Step::AtEnd) };
        if std::mem::replace(&mut self.was_read, true) {
            return Ok(Step::Replaced);
        }
        let (lists, plain): (Vec<_>, Vec<_>) =
            whole.entries().partition(|(_, value)| value.source().starts_with('['));
        let members: Vec<_> = plain
            .iter()
            .map(|(key, value)| format!("{}:{}", serde_json::json!(key), value.source()))
            .collect();
        let mut records = vec![Record { line: 1, text: Some(format!("{{{}}}", members.join(",")).into()) }];
        let (mut line, mut counted) = (1, 0);
        let items = lists.iter().flat_map(|(_, list)| list.items()).map(|item| item.source());
        for item in items.filter(|item| item.starts_with('{')) {
            let start = item.as_ptr().addr() - text.as_ptr().addr();
            line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..start]).count() as u64;
            counted = start;
            records.push(Record { line, text: Some(item.into()) });
        }
        take(&records);
        Ok(Step::AtEnd)
    }

    fn has_changed(&self) -> bool {
        Stamp::of(&self.path) != self.stamp
    }

    fn files(&self) -> Vec<PathBuf> {
        vec![self.path.clone()]
    }

    fn ends_unfinished(&self) -> bool {
        self.is_unfinished
    }
}
