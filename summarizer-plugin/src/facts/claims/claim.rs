use crate::shell::CheckKind;

#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    /// The words that make it.
    pub words: String,
    pub subject: Subject,
}

/// What is said to have gone well.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    Tests {
        scope: TestScope,
        count: Option<u64>,
    },
    /// With the command, if the claim names one.
    Check {
        kind: CheckKind,
        command: Option<String>,
    },
    /// As in "everything is green".
    Everything,
    Ci,
    Commit {
        hash: Option<String>,
    },
    /// A commit by this hash exists, whoever made it and when.
    Hash(String),
    Push,
    PullRequest {
        number: Option<u32>,
    },
    Merge,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TestScope {
    /// "The tests", or "all tests".
    All,
    /// "The full suite", which a selection does not bear out.
    Whole,
    /// Those that these words pick out.
    Some(Vec<String>),
    /// Those that the agent did not write.
    Existing,
    Named(String),
    /// Those that had failed.
    Failed,
    Command(String),
}
