//! One line of a summary log: Mission Control's record, with our additions under one key.

use super::progress::{Position, Positions, Progress};
use jiff::Timestamp;
use log_text::redact;
use plugin_api::{Entry, EntryKind, Location, PRIMARY, Session};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;
use std::cmp::Reverse;
use std::collections::BTreeMap;

const RECORD_TYPE: &str = "summary_checkpoint";
const VERSION: u64 = 1;
/// The built-in summarizer refuses a record that exceeds any of these.
pub const MAX_TEXTS: usize = 200;
const MAX_TEXT_CHARACTERS: usize = 600;
const MAX_CHILDREN: usize = 32;
/// Far above any real count, so that sums of numbers from a damaged log cannot overflow.
const MAX_COUNT: u64 = 1 << 48;

#[derive(Serialize, Deserialize)]
pub struct Checkpoint {
    event_type: String,
    #[serde(default)]
    timestamp: String,
    #[serde(default)]
    session_id: String,
    #[serde(default)]
    cwd: String,
    #[serde(default)]
    session_path: Option<String>,
    pub payload: Payload,
}

#[derive(Serialize, Deserialize)]
pub struct Payload {
    #[serde(default)]
    pub enabled: bool,
    #[serde(default)]
    cursors: BTreeMap<String, u64>,
    #[serde(default)]
    children: Vec<String>,
    /// The latest entries' texts.
    pub entries: Vec<String>,
    #[serde(default, deserialize_with = "by_version", skip_serializing_if = "Additions::is_none")]
    pub mc_rail: Additions,
    /// The same, but with only the positions that moved. It has a key of its own so that the first
    /// release, which would forget the others, reads the record as one of the built-in's.
    #[serde(default, deserialize_with = "by_version", skip_serializing_if = "Additions::is_none")]
    pub mc_rail_step: Additions,
}

#[derive(Default, Serialize)]
#[serde(untagged)]
pub enum Additions {
    /// The built-in summarizer wrote the record.
    #[default]
    None,
    Ours(Box<Ours>),
    /// A later release did, in this format version.
    Newer(u64),
}

impl Additions {
    fn is_none(&self) -> bool {
        matches!(self, Additions::None)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Ours {
    version: u64,
    /// The number of the session's newest entry.
    pub count: u64,
    /// The entries that end with that one, and that earlier records lack.
    new: Vec<StoredEntry>,
    pub progress: Progress,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub companion: Option<Companion>,
}

/// How a companion log stands to the main one.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Companion {
    /// The length of its start, which is a copy of the main log.
    pub copied_bytes: u64,
    /// How much of the main log it has taken in since.
    pub main_bytes: u64,
    pub main_count: u64,
}

#[derive(Serialize, Deserialize)]
struct StoredEntry {
    number: u64,
    time_ms: i64,
    kind: String,
    source: String,
    text: String,
    /// Source, part and line.
    evidence: Vec<(String, u32, u64)>,
}

impl Ours {
    /// `new` must be numbered.
    pub fn new(count: u64, new: &[Entry], progress: Progress, companion: Option<Companion>) -> Self {
        Ours { version: VERSION, count, new: new.iter().map(StoredEntry::of).collect(), progress, companion }
    }

    pub fn first_new(&self) -> u64 {
        self.count + 1 - self.new.len() as u64
    }
}

impl Checkpoint {
    /// `latest` ends with the newest entry.
    pub fn new<'a>(
        session: &Session,
        enabled: bool,
        latest: impl DoubleEndedIterator<Item = &'a Entry>,
        ours: Ours,
    ) -> Self {
        let positions = &ours.progress.positions;
        let mut children: Vec<String> =
            positions.keys().filter(|source| *source != PRIMARY).cloned().collect();
        children.sort_by_key(|child| Reverse(positions[child].time_ms));
        children.truncate(MAX_CHILDREN);
        let mut cursors: BTreeMap<_, _> =
            children.iter().map(|child| (child.clone(), positions[child].hash)).collect();
        cursors.extend(positions.get(PRIMARY).map(|position| (session.id.clone(), position.hash)));
        let text = |entry: &Entry| entry.text.chars().take(MAX_TEXT_CHARACTERS).collect();
        let mut entries: Vec<String> = latest.rev().take(MAX_TEXTS).map(text).collect();
        entries.reverse();
        Checkpoint {
            event_type: RECORD_TYPE.into(),
            timestamp: Timestamp::now().to_string(),
            session_id: session.id.clone(),
            cwd: ".".into(),
            session_path: Some(session.directory.to_string_lossy().into_owned()),
            payload: Payload {
                enabled,
                cursors,
                children,
                entries,
                mc_rail: Additions::Ours(Box::new(ours)),
                mc_rail_step: Additions::None,
            },
        }
    }

    /// Leaves out the positions that are as in `before`, if Mission Control's keys alone tell all that is new.
    pub fn shorten_to_step(&mut self, before: &Positions) {
        let Payload { mc_rail: Additions::Ours(ours), children, .. } = &mut self.payload else { return };
        let positions = &mut ours.progress.positions;
        let has_moved = |source: &String, position: &Position| before.get(source) != Some(position);
        let has_cursor = |source: &String| source == PRIMARY || children.contains(source);
        if positions.len() > MAX_CHILDREN + 1
            && ours.new.len() < MAX_TEXTS
            && before.keys().all(|source| positions.contains_key(source))
            && positions.iter().all(|(source, position)| !has_moved(source, position) || has_cursor(source))
        {
            positions.retain(|source, position| has_moved(source, position));
            self.payload.mc_rail_step = std::mem::take(&mut self.payload.mc_rail);
        }
    }

    pub fn is_step(&self) -> bool {
        matches!(self.payload.mc_rail_step, Additions::Ours(_))
    }

    /// `None` for a torn, garbled or foreign line.
    pub fn parse(line: &[u8]) -> Option<Self> {
        let line = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(line);
        serde_json::from_slice(line).ok().filter(|checkpoint: &Self| checkpoint.event_type == RECORD_TYPE)
    }

    pub fn line(&self) -> serde_json::Result<Vec<u8>> {
        let mut line = serde_json::to_vec(self)?;
        line.push(b'\n');
        Ok(line)
    }

    pub fn ours(&self) -> Option<&Ours> {
        match (&self.payload.mc_rail_step, &self.payload.mc_rail) {
            (Additions::Ours(ours), _) | (_, Additions::Ours(ours)) => Some(ours),
            _ => None,
        }
    }

    pub fn time_ms(&self) -> i64 {
        self.timestamp.parse().map_or(0, Timestamp::as_millisecond)
    }

    /// The built-in's positions, by source.
    pub fn cursors(&self) -> impl Iterator<Item = (&str, u64)> {
        let cursors = self.payload.cursors.iter();
        cursors.map(|(id, hash)| (if *id == self.session_id { PRIMARY } else { id.as_str() }, *hash))
    }

    /// Those of the entries from `first` on that this record holds, given that its newest is `last`.
    pub fn entries(&self, first: u64, last: u64) -> Vec<Entry> {
        let whole = self.ours().map_or(&[][..], |ours| &ours.new);
        let first_whole = last + 1 - whole.len() as u64;
        let numbered = (first..=last).rev().zip(self.payload.entries.iter().rev());
        let mut entries: Vec<Entry> = numbered
            .filter(|(number, _)| *number < first_whole)
            .map(|(number, text)| self.bare(number, text))
            .collect();
        entries.reverse();
        entries.extend(whole.iter().filter(|entry| entry.number >= first).map(StoredEntry::entry));
        entries
    }

    /// An entry of which only the text is known.
    fn bare(&self, number: u64, text: &str) -> Entry {
        let named = text.strip_prefix("Subagent ").and_then(|rest| Some(rest.split_once(": ")?.0));
        let source =
            named.filter(|id| self.payload.children.iter().any(|child| child == id)).unwrap_or(PRIMARY);
        Entry {
            number,
            time_ms: self.time_ms(),
            source: source.into(),
            text: redact(text).into_owned(),
            ..Entry::default()
        }
    }
}

impl StoredEntry {
    fn of(entry: &Entry) -> Self {
        StoredEntry {
            number: entry.number,
            time_ms: entry.time_ms,
            kind: entry.kind.name().into(),
            source: entry.source.clone(),
            text: entry.text.clone(),
            evidence: entry.evidence.iter().map(|at| (at.source.clone(), at.part, at.line)).collect(),
        }
    }

    fn entry(&self) -> Entry {
        let location = |(source, part, line): &(String, u32, u64)| Location {
            source: source.clone(),
            part: *part,
            line: *line,
        };
        Entry {
            number: self.number,
            kind: EntryKind::from_name(&self.kind),
            time_ms: self.time_ms,
            source: self.source.clone(),
            text: self.text.clone(),
            evidence: self.evidence.iter().map(location).collect(),
        }
    }
}

/// Additions that make no sense are left aside: the rest of the record still holds the texts and cursors.
fn by_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Additions, D::Error> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    let json = <&RawValue>::deserialize(deserializer)?.get();
    let is_sound = |ours: &Ours| {
        let numbers = ours.new.iter().rev().map(|entry| entry.number);
        ours.version == VERSION
            && ours.count < MAX_COUNT
            && numbers.eq((1..=ours.count).rev().take(ours.new.len()))
    };
    Ok(match serde_json::from_str(json).ok().filter(is_sound) {
        Some(ours) => Additions::Ours(Box::new(ours)),
        None => match serde_json::from_str(json) {
            Ok(Versioned { version }) if version > VERSION => Additions::Newer(version),
            _ => Additions::None,
        },
    })
}
