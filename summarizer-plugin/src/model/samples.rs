//! Notes for this module's tests.

use crate::wording::{Note, NoteKind, Topic, Urgency};
use plugin_api::{EntryKind, Location, PRIMARY};

pub fn note(kind: NoteKind, text: &str) -> Note {
    let (source, text) = (PRIMARY.to_owned(), text.to_owned());
    Note {
        kind,
        topic: Topic::None,
        urgency: Urgency::Change,
        source,
        time_ms: 0,
        evidence: Vec::new(),
        text,
        fuller: None,
    }
}

pub fn outcome(kind: EntryKind, text: &str) -> Note {
    note(NoteKind::Outcome(kind), text)
}

pub fn by(source: &str, note: Note) -> Note {
    Note { source: source.into(), ..note }
}

/// Puts each note on the line, and at the time, of its place in the list.
pub fn numbered(notes: impl IntoIterator<Item = Note>) -> Vec<Note> {
    let place = |(note, line): (Note, u64)| {
        let evidence = vec![Location { source: note.source.clone(), part: 0, line }];
        Note { evidence, time_ms: line as i64, ..note }
    };
    notes.into_iter().zip(1..).map(place).collect()
}
