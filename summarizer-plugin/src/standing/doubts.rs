use super::changes::Touch;
use super::problems::Problem;
use super::weakening::Weakening;
use crate::facts::claims::Claim;
use crate::facts::{Act, Moment, Suite, TestRun, Verdict};
use crate::shell::CheckKind;

/// A claim that the log contradicts, or does not support.
#[derive(Clone, Debug, PartialEq)]
pub struct Doubt {
    pub claim: Claim,
    pub reason: Reason,
    /// What shows it. `None` where the reason is that nothing does.
    pub moment: Option<Moment>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    TestsFail {
        run: Box<TestRun>,
        is_outdated: bool,
    },
    Weakened(Box<Weakening>),
    FewerRan(u64),
    CheckFails(Problem),
    CiFails(Vec<String>),
    CommitFailed,
    NothingCommitted,
    OtherHash(String),
    ActFailed(Act),

    NoTestRun,
    /// Other tests ran, but not by this command.
    NoRunOf(String),
    NoTestResult(Verdict),
    ChangedSinceTests(Touch),
    OnlySelectionRan(Suite),
    CountNotShown(u64),
    CheckNotRun(CheckKind),
    CheckNotShown(CheckKind),
    ChangedSinceCheck(CheckKind, Touch),
    CheckNotRunAgain(Problem),
    CiNotSeen,
    CiNotEnded,
    CiOutdated,
    CommitNotShown,
    HashNotShown,
    ActNotSeen(Act),
    ActNotShown(Act),
}

impl Reason {
    /// Whether the log shows the opposite, and does not merely lack the proof.
    pub fn contradicts(&self) -> bool {
        use Reason::*;
        matches!(
            self,
            TestsFail { .. }
                | Weakened(_)
                | FewerRan(_)
                | CheckFails(_)
                | CiFails(_)
                | CommitFailed
                | NothingCommitted
                | OtherHash(_)
                | ActFailed(_)
        )
    }
}
