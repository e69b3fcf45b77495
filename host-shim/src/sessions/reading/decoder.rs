//! Turns one log's records into located events.

use super::diffs::Diffs;
use super::plan::Plan;
use crate::sessions::agents::format::{Format, Known, Log, Output, Reader, quick_positions};
use crate::sessions::json::split;
use crate::sessions::limits::{MAX_OUTPUT_BYTES, MAX_TEXT_BYTES, keep_ends};
use crate::sessions::paths;
use crate::sessions::sources::Record;
use plugin_api::{Event, EventKind, Selection, ToolKind};
use std::collections::VecDeque;

pub enum Item {
    Event(Event),
    Selection(Selection),
}

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub known: u64,
    pub unknown: u64,
    pub damaged: u64,
    pub first_damaged: u64,
    pub too_long: u64,
}

pub struct Decoder {
    pub reader: Box<dyn Reader>,
    pub queue: VecDeque<Item>,
    pub tally: Tally,
    pub source: String,
    pub part: u32,
    format: &'static dyn Format,
    is_resumable: bool,
    /// The session's directory.
    root: String,
    time_ms: i64,
    diffs: Diffs,
    /// Kept for its capacity.
    events: Vec<Event>,
}

impl Decoder {
    pub fn new(
        format: &'static dyn Format,
        log: &Log,
        source: &str,
        part: u32,
        root: &str,
        plan: Plan,
    ) -> Self {
        Decoder {
            reader: format.reader(log),
            queue: VecDeque::new(),
            tally: Tally::default(),
            source: source.to_owned(),
            part,
            format,
            is_resumable: plan.is_resumable,
            root: root.to_owned(),
            time_ms: 0,
            diffs: Diffs::default(),
            events: Vec::new(),
        }
    }

    pub fn decode(&mut self, records: &[Record]) {
        self.tally.too_long += records.iter().filter(|record| record.text.is_none()).count() as u64;
        let texts: Vec<&str> =
            records.iter().map(|record| split::trim(record.text.as_deref().unwrap_or_default())).collect();
        for ((record, text), position) in records.iter().zip(&texts).zip(self.positions(&texts)) {
            if !text.is_empty() && !self.object(record.line, text, position) {
                self.odd_line(record.line, text);
            }
        }
    }

    /// Takes what the reader held back.
    pub fn release(&mut self) {
        let mut out = Output::default();
        self.reader.release(&mut out);
        self.enqueue(out);
    }

    /// A log at rest gives its memory back.
    pub fn shrink(&mut self) {
        self.queue.shrink_to_fit();
        self.events.shrink_to_fit();
    }

    fn positions(&self, records: &[&str]) -> Vec<u64> {
        if self.is_resumable { self.format.positions(records) } else { quick_positions(records) }
    }

    fn odd_line(&mut self, line: u64, text: &str) {
        let (found, mut damaged) = split::split(text);
        for (object, position) in found.iter().zip(self.positions(&found)) {
            damaged |= !self.object(line, object, position);
        }
        if damaged {
            self.tally.damaged += 1;
            if self.tally.first_damaged == 0 {
                self.tally.first_damaged = line;
            }
        }
    }

    fn object(&mut self, line: u64, text: &str, position: u64) -> bool {
        let mut out =
            Output { line, position, events: std::mem::take(&mut self.events), ..Output::default() };
        match self.reader.read(text, &mut out) {
            Some(Known::Yes) => self.tally.known += 1,
            Some(Known::No) => self.tally.unknown += 1,
            Some(Known::Filler) => {}
            None => return false,
        }
        self.enqueue(out);
        true
    }

    fn enqueue(&mut self, mut out: Output) {
        if out.time_ms != 0 {
            self.time_ms = out.time_ms;
        }
        self.queue.extend(out.selection.map(Item::Selection));
        self.diffs.hold(out.edits);
        for event in &mut out.events {
            if event.kind == EventKind::Other && !self.is_resumable {
                continue;
            }
            self.locate(event, out.line, out.position);
            let mut lines = self.diffs.after(event);
            self.push(event);
            lines.iter_mut().for_each(|event| self.push(event));
        }
        out.events.clear();
        self.events = out.events;
    }

    fn push(&mut self, event: &mut Event) {
        self.tidy(event);
        self.queue.push_back(Item::Event(std::mem::take(event)));
    }

    fn locate(&self, event: &mut Event, line: u64, position: u64) {
        event.location.part = self.part;
        if event.location.source.is_empty() {
            event.location.source = self.source.clone();
        }
        if event.location.line == 0 {
            event.location.line = line;
        }
        if event.position == 0 {
            event.position = position;
        }
        if event.time_ms == 0 {
            event.time_ms = self.time_ms;
        }
    }

    fn tidy(&self, event: &mut Event) {
        let names_a_file = event.tool_kind == ToolKind::Files || event.kind == EventKind::LinesChanged;
        if event.title.starts_with('/') && (names_a_file || !event.title.contains(' ')) {
            event.title = paths::display(&self.root, &event.title);
        }
        let is_output = event.tool_kind == ToolKind::Shell;
        keep_ends(&mut event.text, if is_output { MAX_OUTPUT_BYTES } else { MAX_TEXT_BYTES });
        keep_ends(&mut event.command, MAX_TEXT_BYTES);
        keep_ends(&mut event.title, MAX_TEXT_BYTES);
        let named = event.files.iter_mut().flat_map(|file| [&mut file.path, &mut file.moved_to]);
        for path in named.filter(|path| !path.is_empty()) {
            *path = paths::display(&self.root, path);
        }
    }
}
