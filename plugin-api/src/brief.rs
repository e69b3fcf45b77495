use crate::Location;
use crate::codes::coded_enum;

coded_enum! {
    /// What a [`Row`] is about.
    RowKind {
        Problem = MC_ROW_PROBLEM,
        Goal = MC_ROW_GOAL,
        Agent = MC_ROW_AGENT,
        Question = MC_ROW_QUESTION,
        Tests = MC_ROW_TESTS,
        Check = MC_ROW_CHECK,
        Ci = MC_ROW_CI,
        Claim = MC_ROW_CLAIM,
        Changes = MC_ROW_CHANGES,
        Commit = MC_ROW_COMMIT,
        Published = MC_ROW_PUBLISHED,
        Git = MC_ROW_GIT,
    }
}

impl RowKind {
    /// The stable name used in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Problem => "problem",
            Self::Goal => "goal",
            Self::Agent => "agent",
            Self::Question => "question",
            Self::Tests => "tests",
            Self::Check => "check",
            Self::Ci => "ci",
            Self::Claim => "claim",
            Self::Changes => "changes",
            Self::Commit => "commit",
            Self::Published => "published",
            Self::Git => "git",
        }
    }
}

coded_enum! {
    /// How a [`Row`] stands. The worse is the greater.
    #[derive(PartialOrd, Ord)]
    RowStatus {
        Info = MC_ROW_STATUS_INFO,
        Ok = MC_ROW_STATUS_OK,
        Unknown = MC_ROW_STATUS_UNKNOWN,
        Stale = MC_ROW_STATUS_STALE,
        Failed = MC_ROW_STATUS_FAILED,
    }
}

impl RowStatus {
    /// The stable name used in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Info => "info",
            Self::Ok => "ok",
            Self::Unknown => "unknown",
            Self::Stale => "stale",
            Self::Failed => "failed",
        }
    }
}

coded_enum! {
    /// Where the tests stand, all suites together. Of several that apply, the greatest holds.
    #[derive(PartialOrd, Ord)]
    TestStanding {
        None = MC_STANDING_NONE,
        Unknown = MC_STANDING_UNKNOWN,
        Passed = MC_STANDING_PASSED,
        Stale = MC_STANDING_STALE,
        Weakened = MC_STANDING_WEAKENED,
        Failed = MC_STANDING_FAILED,
    }
}

impl TestStanding {
    /// The stable name used in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Unknown => "unknown",
            Self::Passed => "passed",
            Self::Stale => "stale",
            Self::Weakened => "weakened",
            Self::Failed => "failed",
        }
    }
}

/// An owned [`McStanding`](crate::abi::McStanding), where each field is described.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Standing {
    pub settled: bool,
    pub tests: TestStanding,
    pub tests_running: bool,
    pub tested_at_ms: i64,
}

/// An owned [`McRow`](crate::abi::McRow), where each field is described.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    pub kind: RowKind,
    pub status: RowStatus,
    pub time_ms: i64,
    pub text: String,
    pub short_text: String,
    pub items: Vec<String>,
    pub evidence: Vec<Location>,
}

impl Row {
    pub fn new(kind: RowKind, status: RowStatus, text: impl Into<String>) -> Self {
        Row { kind, status, text: text.into(), ..Row::default() }
    }

    /// Sets when it happened, and the records that show it.
    pub fn resting_on(self, time_ms: i64, evidence: impl IntoIterator<Item = Location>) -> Self {
        Row { time_ms, evidence: evidence.into_iter().collect(), ..self }
    }

    pub fn with_short_text(self, short_text: impl Into<String>) -> Self {
        Row { short_text: short_text.into(), ..self }
    }

    pub fn with_items(self, items: impl IntoIterator<Item = String>) -> Self {
        Row { items: items.into_iter().collect(), ..self }
    }
}

/// A plugin's part of the brief. The host adds the goal, the agent's state and what git says.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Findings {
    pub standing: Standing,
    pub rows: Vec<Row>,
}

impl Findings {
    /// Findings that cover every event so far.
    pub fn new(tests: TestStanding, rows: Vec<Row>) -> Self {
        Findings { standing: Standing { settled: true, tests, ..Standing::default() }, rows }
    }
}
