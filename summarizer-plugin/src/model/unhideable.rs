//! What is told in the rules' words, whatever a model answers.

use super::batch::Batch;
use crate::wording::{Note, Topic};
use plugin_api::{EntryKind, Location};

/// More failures than this in one batch are a history, of which only those that stand matter.
const FEW_FAILURES: usize = 6;
const MAX_TOLD: usize = 100;

/// Indices of notes, in order: failures, warnings, a last run with no result, and the commits, pushes and mended
/// tests that the model has not `retold`; and those that are `owed` for a sentence of its that was dropped.
pub fn unhideable(batch: &Batch, retold: &[usize], owed: &[usize]) -> Vec<usize> {
    let notes = batch.notes;
    let is_failure = |note: &Note| note.is(EntryKind::TestsFailed) || note.is(EntryKind::Failure);
    let is_history = notes.iter().filter(|note| is_failure(note)).count() > FEW_FAILURES;
    let standing: Vec<&Location> =
        batch.judge.standing.open_failures().map(|moment| &moment.location).collect();
    let last_reply = notes.iter().rposition(|note| note.is(EntryKind::Reply)).unwrap_or(0);
    let is_told_failure = |index: usize| {
        let note = &notes[index];
        is_failure(note)
            && (!is_history
                || index > last_reply && note.is(EntryKind::Failure)
                || standing.contains(&&note.evidence[0]))
    };
    // A log that has told a failure must not end on it once the tests pass.
    let answers_a_failure = |index: usize| {
        let source = &notes[index].source;
        let is_run = |note: &Note| {
            note.source == *source && matches!(note.topic, Topic::Pass { .. } | Topic::Failure { .. })
        };
        let told_before = || {
            batch.previous.iter().rfind(|entry| {
                entry.source == *source
                    && matches!(entry.kind, EntryKind::TestsFailed | EntryKind::TestsPassed)
            })
        };
        let has_failed = (0..index).any(|earlier| is_run(&notes[earlier]) && is_told_failure(earlier))
            || told_before().is_some_and(|entry| entry.kind == EntryKind::TestsFailed);
        !notes[index + 1..].iter().any(is_run) && has_failed
    };
    let is_a_result = |note: &Note| {
        [EntryKind::TestsPassed, EntryKind::TestsFailed, EntryKind::TestsUnknown]
            .into_iter()
            .any(|kind| note.is(kind))
    };
    let is_told = |&index: &usize| match notes[index].topic {
        _ if notes[index].is(EntryKind::Warning) || is_told_failure(index) || owed.contains(&index) => true,
        // The last word on the tests must not be a pass that a later run has put in doubt.
        _ if notes[index].is(EntryKind::TestsUnknown) => !notes[index + 1..].iter().any(is_a_result),
        _ if retold.contains(&index) => false,
        Topic::Commit { .. } | Topic::Published(_) => true,
        Topic::Pass { .. } => answers_a_failure(index),
        Topic::None | Topic::Failure { .. } => false,
    };
    let mut told: Vec<usize> = (0..notes.len()).filter(is_told).collect();
    let mut excess = told.len().saturating_sub(MAX_TOLD);
    told.retain(|&index| {
        let is_dropped = excess > 0 && !is_failure(&notes[index]);
        excess -= usize::from(is_dropped);
        !is_dropped
    });
    told
}
