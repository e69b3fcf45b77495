//! Turns a model's sentences into entries: each is checked against the facts, and gets its source and evidence.

use super::batch::Batch;
use super::unhideable::unhideable;
use super::vetting::{self, Vetted};
use crate::wording::{self, Invention, Note, NoteKind, Topic};
use plugin_api::{Entry, EntryKind, Location, PRIMARY};
use std::collections::HashSet;

const MAX_EVIDENCE: usize = 8;
/// A model may shorten an id; less than this could be anyone's.
const MIN_ID_CHARS: usize = 4;

/// The model's new entries in its own order, and between them what the rules tell whatever it says.
pub fn build(texts: &[String], batch: &Batch) -> Vec<Entry> {
    let mut seen: HashSet<String> = batch.previous.iter().map(|entry| entry.text.clone()).collect();
    let is_grave = |note: &&Note| {
        [EntryKind::TestsFailed, EntryKind::Failure, EntryKind::Warning].iter().any(|kind| note.is(*kind))
    };
    seen.extend(batch.notes.iter().filter(is_grave).filter_map(Note::entry).map(|entry| entry.text));
    let texts: Vec<(&str, &str)> =
        texts.iter().filter(|text| !seen.contains(*text)).map(|text| attribute(text, batch)).collect();
    let (mut written, mut retold, mut owed) = (Vec::new(), Vec::new(), Vec::new());
    for (index, &(source, text)) in texts.iter().enumerate() {
        let later: Vec<&str> =
            texts[index + 1..].iter().filter(|(about, _)| *about == source).map(|(_, text)| *text).collect();
        let Vetted { rest, retells, inventions, instead } = vetting::vet(text, source, &later, batch);
        let own = (!rest.is_empty()).then(|| entry(EntryKind::Outcome, source, rest, &retells, batch));
        let warning = |invention: &Invention| {
            let is_about = |note: &Note| {
                matches!(invention, Invention::Pass(_))
                    && (note.topic != Topic::None || note.is(EntryKind::TestsUnknown))
            };
            let about: Vec<usize> = batch.notes.iter().rposition(is_about).into_iter().collect();
            entry(EntryKind::Warning, source, wording::invented(invention), &about, batch)
        };
        let made = own.into_iter().chain(inventions.iter().map(warning)).flatten();
        written.extend(made.filter(|(_, entry)| seen.insert(entry.text.clone())));
        retold.extend(retells);
        owed.extend(instead);
    }
    let mut told = unhideable(batch, &retold, &owed).into_iter().peekable();
    let mut entries = Vec::new();
    for (place, entry) in written {
        let earlier = std::iter::from_fn(|| told.next_if(|index| *index <= place));
        entries.extend(earlier.filter_map(|index| batch.notes[index].entry()).chain([entry]));
    }
    entries.extend(told.filter_map(|index| batch.notes[index].entry()));
    entries
}

/// The source that a text names, and the text without that prefix.
fn attribute<'a>(text: &'a str, batch: &Batch<'a>) -> (&'a str, &'a str) {
    let sources = || batch.notes.iter().map(|note| note.source.as_str());
    let Some((name, rest)) = text.strip_prefix("Subagent ").and_then(|rest| rest.split_once(": ")) else {
        // When one subagent is all there is to talk about, the prefix was merely forgotten.
        let only = sources().next().filter(|first| sources().all(|source| source == *first));
        return (only.unwrap_or(PRIMARY), text);
    };
    let name = name.trim_matches(['<', '>']);
    let known: HashSet<_> =
        sources().chain(batch.previous.iter().map(|entry| entry.source.as_str())).collect();
    let begun: Vec<_> =
        known.iter().filter(|id| name.len() >= MIN_ID_CHARS && id.starts_with(name)).collect();
    match (known.get(name), &begun[..]) {
        (Some(id), _) | (None, &[id]) => (id, rest),
        _ => (PRIMARY, text),
    }
}

/// The entry, and the index of the note that decides it: one that it `retells`, else the most alike. `None`
/// only for a batch without notes, about which nothing can be said.
fn entry(
    kind: EntryKind,
    source: &str,
    text: String,
    retells: &[usize],
    batch: &Batch,
) -> Option<(usize, Entry)> {
    let own_words = words(&text);
    let mut notes: Vec<_> =
        batch.notes.iter().enumerate().filter(|(_, note)| !note.evidence.is_empty()).collect();
    // The best match ends up last, and among equals the newest.
    notes.sort_by_cached_key(|(index, note)| {
        let decides = retells.contains(index);
        let shared = if decides { 0 } else { words(&note.text).intersection(&own_words).count() };
        let is_outcome = matches!(note.kind, NoteKind::Outcome(_));
        let is_work = is_outcome && !note.is(EntryKind::Reply);
        (source == PRIMARY || note.source == source, decides, is_work && shared > 0, is_outcome, shared)
    });
    let (place, deciding) = *notes.last()?;
    let related = notes.iter().rev().filter(|(_, note)| source == PRIMARY || note.source == deciding.source);
    let mut seen = HashSet::<&Location>::new();
    let evidence = related.flat_map(|(_, note)| &note.evidence).filter(|location| seen.insert(location));
    let evidence = evidence.take(MAX_EVIDENCE).cloned().collect();
    let worded =
        Note { kind: NoteKind::Outcome(kind), source: source.into(), text, evidence, ..deciding.clone() };
    Some((place, worded.entry()?))
}

/// Words long enough to tell facts apart.
fn words(text: &str) -> HashSet<String> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.filter(|word| word.len() >= 4).map(str::to_lowercase).collect()
}
