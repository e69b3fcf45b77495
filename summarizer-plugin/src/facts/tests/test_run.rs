use super::suite::Suite;
use crate::runners::{Counts, FailedTest};

#[derive(Clone, Debug, PartialEq)]
pub struct TestRun {
    pub suite: Suite,
    pub verdict: Verdict,
    /// `None` unless the output counts the whole run, or the part of it that failed.
    pub counts: Option<Counts>,
    pub failed: Vec<FailedTest>,
    /// Files of failed tests, where the output does not say of which.
    pub traced_files: Vec<String>,
    /// Known only for a run that selects, and for `go test -v`.
    pub passed: Vec<String>,
    pub skipped: Vec<String>,
    pub passed_packages: Vec<String>,
    /// Whether the output shows all that passed and all that failed.
    pub is_shown_whole: bool,
    /// Whether every selected test got its turn.
    pub ran_to_the_end: bool,
    /// The [`Moment::order`](crate::facts::Moment::order) at which it began. Later changes are untested.
    pub began: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Passed(Proof),
    Failed(Breakage),
    /// It says nothing about the tests, because none ran.
    NotRun(Void),
    /// Tests may have run, and the log does not show how that went.
    Unknown(Gap),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    Shown,
    /// A filter that would have shown any failure of this runner shows none.
    NoFailuresShown,
}

/// Texts are redacted lines of the output.
#[derive(Clone, Debug, PartialEq)]
pub enum Breakage {
    Tests,
    /// Only Go's race detector finds it.
    Race,
    /// The code does not build or load.
    Build(String),
    /// Only the exit status shows it.
    Exit {
        code: i32,
        cause: String,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Void {
    NoneFound,
    AllSkipped,
    /// The command only compiles the tests, or runs benchmarks.
    NoneWanted,
    /// The runner is missing, or refused its arguments.
    NotStarted(String),
    /// A sandbox or the platform did not let them run.
    Obstructed(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    /// A pipe, the agent or the host left out the part that would tell.
    NotKept,
    NotEnded,
    Stopped,
    Killed,
    /// A step before it failed, or it did itself.
    ChainFailed,
    /// The task around it failed, perhaps for something else.
    TaskFailed,
}

impl TestRun {
    pub fn is_pass(&self) -> bool {
        matches!(self.verdict, Verdict::Passed(_))
    }

    pub fn is_failure(&self) -> bool {
        matches!(self.verdict, Verdict::Failed(_))
    }

    pub fn failed_names(&self) -> Vec<&str> {
        self.failed.iter().map(|test| test.name.as_str()).filter(|name| !name.is_empty()).collect()
    }

    /// Whether nothing that a reader would be told differs.
    pub fn has_result_of(&self, other: &TestRun) -> bool {
        self.suite.is_same(&other.suite)
            && (&self.verdict, self.counts) == (&other.verdict, other.counts)
            && self.failed_names() == other.failed_names()
    }
}
