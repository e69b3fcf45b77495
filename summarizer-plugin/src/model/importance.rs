//! What to keep when not everything fits.

use crate::wording::{Note, NoteKind, Topic, Urgency};
use plugin_api::{EntryKind, PRIMARY};
use std::collections::HashMap;

/// Stands where notes were dropped.
pub const OMISSION: &str = "(Less important activity is left out.)";

/// More than a request can carry, so that thinning never decides what a model is shown.
const KEPT_NOTES: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tier {
    /// Tasks and outcomes.
    Vital,
    Commentary,
    Routine,
}

pub fn tier(note: &Note) -> Tier {
    match note.kind {
        NoteKind::Task | NoteKind::Outcome(_) => Tier::Vital,
        NoteKind::Commentary => Tier::Commentary,
        NoteKind::Routine => Tier::Routine,
    }
}

pub fn is_omission(note: &Note) -> bool {
    note.evidence.is_empty() && note.text == OMISSION
}

/// Indices, the most important first. Kinds take turns, each from its newest note, so that a
/// thousand edits cannot push out the one commit. The first task counts as new.
pub fn ranking(notes: &[&Note]) -> Vec<usize> {
    let first_task = notes.iter().position(|note| note.kind == NoteKind::Task && note.source == PRIMARY);
    let mut seen = HashMap::<(Tier, Option<EntryKind>, bool), usize>::new();
    let keys = notes.iter().enumerate().rev().map(|(index, note)| {
        let outcome = if let NoteKind::Outcome(kind) = note.kind { Some(kind) } else { None };
        let turn = seen.entry((tier(note), outcome, note.source == PRIMARY)).or_default();
        *turn += 1;
        (tier(note), if Some(index) == first_task { 0 } else { *turn }, index)
    });
    let mut keys: Vec<_> = keys.collect();
    keys.sort_unstable();
    keys.into_iter().map(|(_, _, index)| index).collect()
}

/// Bounds a backlog by dropping its least important notes, leaving a marker. Cheap while it is small.
pub fn thin(backlog: &mut Vec<Note>) {
    if backlog.len() <= 2 * KEPT_NOTES {
        return;
    }
    backlog.retain(|note| !is_omission(note));
    let mut kept = vec![false; backlog.len()];
    for index in ranking(&Vec::from_iter(backlog.iter())).into_iter().take(KEPT_NOTES) {
        kept[index] = true;
    }
    let marker = Note {
        kind: NoteKind::Commentary,
        topic: Topic::None,
        urgency: Urgency::Context,
        source: PRIMARY.into(),
        time_ms: backlog[0].time_ms,
        evidence: Vec::new(),
        text: OMISSION.into(),
        fuller: None,
    };
    let mut kept = kept.into_iter();
    backlog.retain(|_| kept.next() == Some(true));
    backlog.insert(0, marker);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::samples::{note, numbered, outcome};

    #[test]
    fn a_growing_backlog_keeps_its_rare_facts_and_one_marker() {
        let rare = [note(NoteKind::Task, "the task"), outcome(EntryKind::Commit, "the commit")];
        let edits = (0..20_000).map(|n| outcome(EntryKind::Change, &format!("edit {n}")));
        let mut backlog = Vec::new();
        for note in numbered(rare.into_iter().chain(edits)) {
            backlog.push(note);
            thin(&mut backlog);
            assert!(backlog.len() <= 2 * KEPT_NOTES);
        }
        let texts: Vec<_> = backlog.iter().map(|note| note.text.as_str()).collect();
        assert_eq!(texts[..3], [OMISSION, "the task", "the commit"]);
        assert_eq!(texts.last(), Some(&"edit 19999"));
        assert_eq!(backlog.iter().filter(|note| is_omission(note)).count(), 1);
    }
}
