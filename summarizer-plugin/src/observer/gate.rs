//! Tells one source's new notes from those that were summarized before.

use crate::store::Position;
use crate::tracker::Tracker;
use crate::wording::Note;
use plugin_api::{Event, EventKind, Outcome};

#[derive(Default)]
pub struct Gate {
    /// The last event seen.
    here: Position,
    /// Until the saved position has been passed.
    search: Option<Search>,
    last_words: LastWords,
}

/// At the end of its input, a source's last words are taken for its reply.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum LastWords {
    #[default]
    None,
    Untold,
    Told,
}

impl LastWords {
    fn tell(&mut self) {
        if *self == LastWords::Untold {
            *self = LastWords::Told;
        }
    }
}

struct Search {
    saved: Position,
    /// How many of the events so far the saved position's numbers count.
    counted: u64,
    stage: Stage,
    /// Notes that are new unless the record is still to come.
    held: Vec<Note>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Before,
    /// The record was seen, but earlier than expected: it may come again.
    Seen,
    /// Only the rest of this record can still be old.
    Reached,
}

impl Gate {
    pub fn resuming(saved: Position) -> Self {
        let search = Search { saved, counted: 0, stage: Stage::Before, held: Vec::new() };
        Gate { search: Some(search), ..Gate::default() }
    }

    /// Shows an event to the tracker, and adds the notes that are new to `new`.
    ///
    /// A later reader may give more or fewer events than the one that was counted. So the record's hash
    /// decides, and the count only chooses among equal records.
    pub fn pass(&mut self, event: &Event, tracker: &mut Tracker, new: &mut Vec<Note>) {
        let (source, events) = (&event.location.source, self.here.events + 1);
        let within = if event.position == self.here.hash { self.here.within + 1 } else { 1 };
        self.here = Position { hash: event.position, events, within, time_ms: event.time_ms, ..self.here };
        let covers =
            |saved: &Position| saved.hash == event.position && (saved.within == 0 || within <= saved.within);
        self.search.take_if(|search| search.stage == Stage::Reached && !covers(&search.saved));
        let mut old = Vec::new();
        let is_told_reply = self.note_words(event);
        let Some(search) = &mut self.search else {
            return tracker.observe(event, if is_told_reply { &mut old } else { new });
        };

        let (saved, is_covered) = (search.saved, covers(&search.saved));
        search.counted += u64::from(saved.within != 0 || was_in_first_release(event.kind));
        let counted = search.counted;
        if is_covered {
            search.held.clear();
            let is_reached = counted >= saved.events || search.stage == Stage::Reached;
            search.stage = if is_reached { Stage::Reached } else { Stage::Seen };
        }
        // When a rewrite has removed the record, time is all there is to go by.
        let may_be_new = !is_covered && (search.stage == Stage::Seen || event.time_ms > saved.time_ms);
        tracker.observe(event, if may_be_new && !is_told_reply { &mut search.held } else { &mut old });

        // What was closed early then must not be told again.
        let is_at =
            |mark: u64| mark != 0 && (!may_be_new && mark == counted || is_covered && mark == saved.events);
        // The built-in summarizer has told all edits up to its cursor.
        if is_at(saved.edits_closed) || is_covered && saved.is_cursor() {
            tracker.close_edits(source, &mut old);
            self.here.edits_closed = events;
        }
        if is_at(saved.all_closed) {
            tracker.close(source, event.time_ms, &mut old);
            self.here.all_closed = events;
            self.last_words.tell();
        }
        self.search.take_if(|search| search.stage == Stage::Reached && within == saved.within);
    }

    /// Whether the event only confirms a reply that was told early.
    fn note_words(&mut self, event: &Event) -> bool {
        let now = match event.kind {
            EventKind::Other | EventKind::Workplace => return false,
            EventKind::AssistantText => LastWords::Untold,
            _ => LastWords::None,
        };
        std::mem::replace(&mut self.last_words, now) == LastWords::Told
            && (event.kind, event.outcome) == (EventKind::TurnEnded, Outcome::Succeeded)
    }

    /// All that is recorded has been seen. A source that gave nothing may yet appear, and goes on searching.
    pub fn caught_up(&mut self, new: &mut Vec<Note>) {
        let Some(search) = self.search.as_mut().filter(|_| self.here.events > 0) else { return };
        new.append(&mut search.held);
        // A reader can hold a record's last event back for a moment.
        search.stage = Stage::Reached;
        self.search.take_if(|search| {
            search.saved.hash != self.here.hash || (1..=self.here.within).contains(&search.saved.within)
        });
    }

    pub fn close_edits(&mut self, source: &str, tracker: &mut Tracker, new: &mut Vec<Note>) {
        if !self.is_searching() && tracker.has_open_edits(source) {
            tracker.close_edits(source, new);
            self.here.edits_closed = self.here.events;
        }
    }

    pub fn close(&mut self, source: &str, tracker: &mut Tracker, new: &mut Vec<Note>) {
        let before = new.len();
        tracker.close(source, self.here.time_ms, new);
        if new.len() > before {
            self.here.all_closed = self.here.events;
            self.last_words.tell();
        }
    }

    pub fn is_searching(&self) -> bool {
        self.search.as_ref().is_some_and(|search| search.stage != Stage::Reached)
    }

    /// Where a later run should go on, once every note given so far is summarized.
    pub fn position(&self) -> Position {
        match &self.search {
            None => self.here,
            Some(search) if search.stage == Stage::Reached => {
                Position { within: search.saved.within, ..self.here }
            }
            Some(search) => search.saved,
        }
    }
}

/// Its positions count no kind of event that came later.
fn was_in_first_release(kind: EventKind) -> bool {
    kind as u32 <= EventKind::Restart as u32
}
