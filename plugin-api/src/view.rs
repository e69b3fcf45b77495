use crate::codes::coded_enum;
use crate::{Event, Location};

coded_enum! {
    /// What a plugin is doing.
    State {
        Stopped = MC_STATE_STOPPED,
        Waiting = MC_STATE_WAITING,
        Running = MC_STATE_RUNNING,
        Retrying = MC_STATE_RETRYING,
        Paused = MC_STATE_PAUSED,
        Loading = MC_STATE_LOADING,
    }
}

coded_enum! {
    /// The session's last test result.
    Tests {
        NotRun = MC_TESTS_NOT_RUN,
        Passed = MC_TESTS_PASSED,
        Failed = MC_TESTS_FAILED,
        Unknown = MC_TESTS_UNKNOWN,
    }
}

coded_enum! {
    /// The role of an entry, by which the host styles it.
    EntryKind {
        Outcome = MC_ENTRY_OUTCOME,
        Change = MC_ENTRY_CHANGE,
        TestsPassed = MC_ENTRY_TESTS_PASSED,
        TestsFailed = MC_ENTRY_TESTS_FAILED,
        TestsUnknown = MC_ENTRY_TESTS_UNKNOWN,
        Commit = MC_ENTRY_COMMIT,
        Reply = MC_ENTRY_REPLY,
        Failure = MC_ENTRY_FAILURE,
        Warning = MC_ENTRY_WARNING,
        Question = MC_ENTRY_QUESTION,
        Published = MC_ENTRY_PUBLISHED,
        Recovered = MC_ENTRY_RECOVERED,
        Cancelled = MC_ENTRY_CANCELLED,
        Note = MC_ENTRY_NOTE,
    }
}

impl EntryKind {
    /// The stable name used in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Outcome => "outcome",
            Self::Change => "change",
            Self::TestsPassed => "tests_passed",
            Self::TestsFailed => "tests_failed",
            Self::TestsUnknown => "tests_unknown",
            Self::Commit => "commit",
            Self::Reply => "reply",
            Self::Failure => "failure",
            Self::Warning => "warning",
            Self::Question => "question",
            Self::Published => "published",
            Self::Recovered => "recovered",
            Self::Cancelled => "cancelled",
            Self::Note => "note",
        }
    }

    /// The kind with that name, or [`EntryKind::Outcome`].
    pub fn from_name(name: &str) -> Self {
        Self::ALL.iter().copied().find(|kind| kind.name() == name).unwrap_or_default()
    }
}

/// An owned [`McStatus`](crate::abi::McStatus), where each field is described.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Status {
    pub state: State,
    pub settled: bool,
    pub retry_at_ms: i64,
    pub error: String,
    pub notice: String,
    pub engine: String,
    pub requests: u64,
    pub tokens: u64,
    pub entry_count: u64,
    pub tests: Tests,
    pub changed_since_tests: bool,
    pub tests_text: String,
}

/// An owned [`McEntry`](crate::abi::McEntry), where each field is described.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    pub number: u64,
    pub kind: EntryKind,
    pub time_ms: i64,
    pub source: String,
    pub text: String,
    pub evidence: Vec<Location>,
}

impl Entry {
    /// An entry that takes its time, source and evidence from one event.
    pub fn about(event: &Event, number: u64, text: impl Into<String>) -> Self {
        Entry {
            number,
            kind: EntryKind::Outcome,
            time_ms: event.time_ms,
            source: event.location.source.clone(),
            text: text.into(),
            evidence: vec![event.location.clone()],
        }
    }
}

/// An owned [`McDetail`](crate::abi::McDetail).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Detail {
    pub label: String,
    pub value: String,
    pub origin: String,
}

impl Detail {
    pub fn new(label: impl Into<String>, value: impl Into<String>, origin: impl Into<String>) -> Self {
        Detail { label: label.into(), value: value.into(), origin: origin.into() }
    }
}

/// The entries that a host asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    /// The number of the first one; 0 asks for the newest `max`.
    pub first: u64,
    pub max: u64,
}

impl Range {
    pub fn newest(max: u64) -> Self {
        Range { first: 0, max }
    }

    /// The wanted part of `entries`, which are in the order of their numbers.
    pub fn select(self, entries: &[Entry]) -> &[Entry] {
        let max = usize::try_from(self.max).unwrap_or(usize::MAX);
        let start = match self.first {
            0 => entries.len().saturating_sub(max),
            first => entries.partition_point(|entry| entry.number < first),
        };
        &entries[start..entries.len().min(start.saturating_add(max))]
    }
}

/// All that a plugin shows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct View {
    pub status: Status,
    pub entries: Vec<Entry>,
    pub details: Vec<Detail>,
}

impl View {
    /// The view of a plugin that has all its entries in memory and no work in the background.
    pub fn of(entries: &[Entry], range: Range) -> Self {
        let entry_count = entries.last().map_or(0, |entry| entry.number);
        let status = Status { state: State::Waiting, settled: true, entry_count, ..Status::default() };
        View { status, entries: range.select(entries).to_vec(), details: Vec::new() }
    }
}
