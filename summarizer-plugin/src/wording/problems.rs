//! Broken commands and refused calls, in words.

use super::phrases::{capitalized, with_detail};
use crate::facts::Refusal;
use crate::shell::CheckKind;
use crate::standing::{Problem, Trend};

pub fn noun(kind: Option<CheckKind>) -> &'static str {
    match kind {
        Some(CheckKind::Build) => "the build",
        Some(CheckKind::Lint) => "lint",
        Some(CheckKind::Types) => "the type check",
        None => "a command",
    }
}

/// A problem that is still open.
pub fn open(problem: &Problem) -> String {
    sentence(
        problem,
        if problem.is_outdated { "failed, and was not run again after the last change" } else { "fails" },
    )
}

pub fn trend(trend: &Trend) -> String {
    match trend {
        Trend::KeepsFailing(problem) => sentence(problem, "keeps failing"),
        Trend::Circles(problem, times) => {
            sentence(problem, &format!("has failed the same way {times} times in a row"))
        }
    }
}

pub fn mended(problem: &Problem) -> String {
    format!("{} works again ({})", capitalized(noun(problem.kind)), problem.label)
}

pub fn refusal(refusal: &Refusal) -> String {
    match refusal.is_edit {
        true => with_detail(&format!("The edit of {} was refused", refusal.subject), &refusal.reason),
        false => with_detail("Refused, and never run", &refusal.subject),
    }
}

fn sentence(problem: &Problem, how: &str) -> String {
    with_detail(&format!("{} ({}) {how}", capitalized(noun(problem.kind)), problem.label), &problem.cause)
}
