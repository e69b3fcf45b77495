use super::changes::Change;
use super::checks::Check;
use super::ci::CiReport;
use super::commits::Commit;
use super::publishing::Publication;
use super::tests::{EditedTest, TestRun};
use crate::shell::Place;

/// One thing that the log shows. Its texts are redacted, on one line, and never hold a file's body.
#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    Changed(Change),
    /// What the last edit of this file did to the tests in it, if anything.
    TestsEdited(Place, Vec<EditedTest>),
    /// A formatter or a package manager ran. That can mend a check, and is no change of code.
    Tidied,
    /// The work so far was stashed.
    SetAside,
    BroughtBack,
    Tested(Box<TestRun>),
    Checked(Check),
    Commit(Commit),
    /// A commit went through its hook, whose output the log does not show.
    PassedTheHook,
    /// Git showed that nothing is left to commit.
    TreeIsClean,
    Publication(Publication),
    Ci(CiReport),
    Refused(Refusal),
    /// Something ran that may have done this where the log does not show it.
    OutOfSight(Unseen),
}

/// A call that never ran, because a person, a hook or a rule did not allow it.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    pub is_edit: bool,
    /// The file, or else the command or tool.
    pub subject: String,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unseen {
    Tests,
    Checks,
    Commits,
    /// Pushes and pull requests.
    Publications,
    Ci,
}

impl Unseen {
    pub const ALL: [Unseen; 5] =
        [Unseen::Tests, Unseen::Checks, Unseen::Commits, Unseen::Publications, Unseen::Ci];
}
