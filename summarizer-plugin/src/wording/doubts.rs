//! What speaks against a claim. It goes back to the agent too, so it quotes only names and counts.

use super::delivery::the_act;
use super::phrases::{capitalized, counted, listing, what_changed};
use super::problems::noun;
use super::tests;
use crate::facts::{Act, Gap, Verdict, Void};
use crate::standing::Reason;

/// A clause that can follow "but".
pub fn reason(reason: &Reason) -> String {
    match reason {
        Reason::TestsFail { run, is_outdated: false } => tests::what_fails(run),
        Reason::TestsFail { run, .. } => {
            format!("in the last run {}, and none followed the changes", tests::what_fails(run))
        }
        Reason::Weakened(weakening) => tests::weakened(weakening),
        Reason::FewerRan(ran) | Reason::CountNotShown(ran) => {
            format!("the log shows only {} passing", counted(*ran, "test"))
        }
        Reason::CheckFails(problem) => format!("{} fails", problem.label),
        Reason::CiFails(jobs) if jobs.is_empty() => "CI fails".into(),
        Reason::CiFails(jobs) => format!("CI fails in {}", listing(jobs, 3)),
        Reason::CommitFailed => "the commit failed".into(),
        Reason::NothingCommitted => "no commit was made after the last change".into(),
        Reason::OtherHash(hash) => format!("the commit is {hash}"),
        Reason::ActFailed(act) => format!("{} failed", the_act(*act)),
        Reason::NoTestRun => "no test run was seen in the log".into(),
        Reason::NoRunOf(launcher) => format!("no run of {launcher} was seen in the log"),
        Reason::NoTestResult(verdict) => no_result(verdict).into(),
        Reason::ChangedSinceTests(touch) => format!("{} after the last test run", what_changed(touch)),
        Reason::OnlySelectionRan(suite) => format!("only the tests for {} were run", tests::selection(suite)),
        Reason::CheckNotRun(kind) => format!("no run of {} was seen in the log", noun(Some(*kind))),
        Reason::CheckNotShown(kind) => format!("the result of {} is not in the log", noun(Some(*kind))),
        Reason::ChangedSinceCheck(kind, touch) => {
            format!("{} after {} last ran", what_changed(touch), noun(Some(*kind)))
        }
        Reason::CheckNotRunAgain(problem) => {
            format!("{} failed, and was not run again after the last change", problem.label)
        }
        Reason::CiNotSeen => "no CI result was seen in the log".into(),
        Reason::CiNotEnded => "CI had not finished when it was last seen".into(),
        Reason::CiOutdated => "CI was not seen on the latest commit".into(),
        Reason::CommitNotShown => "the commit has no visible result".into(),
        Reason::HashNotShown => "that hash is nowhere in the log".into(),
        Reason::ActNotSeen(Act::Push) => "no push of this work was seen in the log".into(),
        Reason::ActNotSeen(act) => format!("the log does not show {}", the_act(*act)),
        Reason::ActNotShown(act) => format!("{} has no visible result", the_act(*act)),
    }
}

/// The reason at a sentence's start, where a file or a command keeps its own spelling.
pub fn as_sentence(why: &Reason) -> String {
    match why {
        Reason::ChangedSinceTests(touch) | Reason::ChangedSinceCheck(_, touch)
            if !touch.place.path().is_empty() =>
        {
            reason(why)
        }
        Reason::CheckNotRunAgain(_) => reason(why),
        _ => capitalized(&reason(why)),
    }
}

/// What the summary model wrote that the facts do not bear out.
#[derive(Clone, Debug, PartialEq)]
pub enum Invention {
    Pass(Box<Reason>),
    Failure,
    Count,
    Commit,
    Hash,
    Act(Act),
    /// A build, lint, type check or CI run that went well.
    Check(Box<Reason>),
}

/// Stands in for the model's sentence, and does not repeat it.
pub fn invented(invention: &Invention) -> String {
    let (what, why) = match invention {
        Invention::Pass(why) => ("a successful test run", Some(reason(why))),
        Invention::Check(why) => ("a successful check", Some(reason(why))),
        Invention::Failure => ("failing tests", None),
        Invention::Count => ("a number of tests", None),
        Invention::Commit => ("a commit", None),
        Invention::Hash => ("a commit's hash", None),
        Invention::Act(Act::Push) => ("a push", None),
        Invention::Act(Act::OpenPullRequest) => ("a pull request", None),
        Invention::Act(Act::MergePullRequest) => ("a merge", None),
        Invention::Act(Act::Release) => ("a release", None),
    };
    match why {
        Some(why) => format!("The summary model reported {what}, but {why}"),
        None => format!("The summary model reported {what} that the log does not show"),
    }
}

fn no_result(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::NotRun(Void::AllSkipped) => "every test of the last run was skipped",
        Verdict::NotRun(Void::NotStarted(_)) => "the test runner did not start",
        Verdict::NotRun(Void::Obstructed(_)) => "the tests could not run here",
        Verdict::NotRun(_) => "the last test command ran no test",
        Verdict::Unknown(Gap::NotEnded) => "the log does not show the end of the last test run",
        Verdict::Unknown(Gap::Stopped | Gap::Killed) => "the last test run was stopped before its end",
        _ => "the log does not show the result of the last test run",
    }
}
