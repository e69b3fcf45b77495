//! The notes that have no entry yet.

use super::gate::Gate;
use crate::model;
use crate::store::Positions;
use crate::tracker::{Audience, Tracker};
use crate::wording::{Note, Urgency};
use plugin_api::{Event, EventKind};
use std::collections::BTreeMap;

/// About what one checkpoint should carry, so that it stays within the built-in's 1 MiB.
const FULL_BYTES: usize = 384 << 10;
const BYTES_PER_EVIDENCE: usize = 100;

/// Notes, and the positions to save with their entries.
pub struct Parcel {
    pub notes: Vec<Note>,
    pub positions: Positions,
}

pub struct Backlog {
    pub tracker: Tracker,
    gates: BTreeMap<String, Gate>,
    notes: Vec<Note>,
    bytes: usize,
    /// The most urgent thing that came since [`Backlog::take_urgency`].
    urgency: Option<Urgency>,
    has_events: bool,
    pub is_caught_up: bool,
    pub has_ended: bool,
    /// Whether the notes were given up. Only a replay brings them back.
    pub is_stale: bool,
}

impl Backlog {
    /// `directory` is the session's.
    pub fn new(directory: &str) -> Self {
        Backlog::with(Tracker::new(directory, Audience::Rules))
    }

    fn with(tracker: Tracker) -> Self {
        Backlog {
            tracker,
            gates: BTreeMap::new(),
            notes: Vec::new(),
            bytes: 0,
            urgency: None,
            has_events: false,
            is_caught_up: false,
            has_ended: false,
            is_stale: false,
        }
    }

    /// `saved` is where the summary log stands.
    pub fn observe(&mut self, event: &Event, saved: &Positions) {
        let before = self.notes.len();
        let Backlog { tracker, gates, notes, .. } = self;
        let source = &event.location.source;
        match event.kind {
            EventKind::Restart if self.is_stale => return self.begin(saved),
            EventKind::Restart => return self.begin(&self.positions()),
            EventKind::CaughtUp | EventKind::InputEnded => {
                self.is_caught_up = true;
                gates.values_mut().for_each(|gate| gate.caught_up(notes));
                if event.kind == EventKind::InputEnded {
                    self.has_ended = true;
                    gates.iter_mut().for_each(|(source, gate)| gate.close(source, tracker, notes));
                }
            }
            _ if source.is_empty() => {}
            _ => {
                self.has_events = true;
                let gate = match gates.get_mut(source) {
                    Some(gate) => gate,
                    None => gates.entry(source.clone()).or_default(),
                };
                gate.pass(event, tracker, notes);
                if self.is_caught_up && gate.is_searching() && event.time_ms > gate.position().time_ms {
                    gate.caught_up(notes);
                }
                if event.kind == EventKind::ToolFinished && tracker.has_open_edits(source) {
                    self.urgency = self.urgency.max(Some(Urgency::Change));
                }
            }
        }
        if self.is_stale {
            self.notes.clear();
        }
        self.weigh(before);
    }

    /// The summary log stands elsewhere than the notes assume, or they have grown too many to keep.
    pub fn give_up(&mut self, saved: &Positions) {
        (self.notes, self.bytes, self.is_stale) = (Vec::new(), 0, self.has_events);
        if !self.has_events {
            self.gates = gates(saved);
        }
    }

    pub fn is_full(&self) -> bool {
        self.bytes >= FULL_BYTES
    }

    pub fn has_outcomes(&self) -> bool {
        self.notes.iter().any(|note| note.urgency > Urgency::Context)
    }

    /// Keeps the most important notes, for a model that could not be shown them all anyway.
    pub fn thin(&mut self) {
        model::thin(&mut self.notes);
    }

    pub fn take(&mut self) -> Parcel {
        (self.bytes, self.urgency) = (0, None);
        Parcel { notes: std::mem::take(&mut self.notes), positions: self.positions() }
    }

    /// Takes back notes that were not summarized after all.
    pub fn put_back(&mut self, mut notes: Vec<Note>) {
        if !self.is_stale {
            notes.append(&mut self.notes);
            (self.notes, self.bytes) = (notes, 0);
            self.weigh(0);
        }
    }

    /// Makes notes of the edits so far. A model is asked on a timer, and cannot wait for their group's end.
    pub fn close_edits(&mut self) {
        for (source, gate) in &mut self.gates {
            gate.close_edits(source, &mut self.tracker, &mut self.notes);
        }
    }

    pub fn take_urgency(&mut self) -> Option<Urgency> {
        self.urgency.take()
    }

    /// The urgency of all that waits.
    pub fn whole_urgency(&self) -> Option<Urgency> {
        let has_edits = self.gates.keys().any(|source| self.tracker.has_open_edits(source));
        self.notes.iter().map(|note| note.urgency).max().max(has_edits.then_some(Urgency::Change))
    }

    fn positions(&self) -> Positions {
        self.gates.iter().map(|(source, gate)| (source.clone(), gate.position())).collect()
    }

    /// The session comes again from its start. Notes that wait go on waiting.
    fn begin(&mut self, from: &Positions) {
        let notes = std::mem::take(&mut self.notes);
        *self =
            Backlog { gates: gates(from), notes, bytes: self.bytes, ..Backlog::with(self.tracker.afresh()) };
    }

    fn weigh(&mut self, from: usize) {
        for note in self.notes.iter().skip(from) {
            self.bytes += note.text.len() + BYTES_PER_EVIDENCE * (1 + note.evidence.len());
            self.urgency = self.urgency.max(Some(note.urgency));
        }
    }
}

fn gates(saved: &Positions) -> BTreeMap<String, Gate> {
    saved.iter().map(|(source, position)| (source.clone(), Gate::resuming(*position))).collect()
}
