//! Builds, lints and other commands that stay broken. One that fails and is mended at once is ordinary work.

use crate::facts::{Check, CheckResult, Moment};
use crate::shell::CheckKind;

/// The same failure this often in a row is going round in circles.
const CIRCLE: u32 = 3;
const MAX_OPEN: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// `None` for a command that is no build, lint or type check.
    pub kind: Option<CheckKind>,
    pub label: String,
    pub cause: String,
    pub moment: Moment,
    /// Whether files have changed since.
    pub is_outdated: bool,
    is_task: bool,
    failures: u32,
    same_in_a_row: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Trend {
    KeepsFailing(Problem),
    Circles(Problem, u32),
}

#[derive(Clone, Default)]
pub struct Problems {
    open: Vec<Problem>,
    /// The last run of each check that did not fail.
    pub sound: Vec<(Check, Moment)>,
}

impl Problems {
    pub fn add(&mut self, check: &Check, moment: &Moment) -> Option<Trend> {
        let CheckResult::Failed(cause) = &check.result else {
            if check.result != CheckResult::Unknown {
                // Another tool of the same kind finds other faults, but a task may run that very tool.
                let is_answered = |open: &Problem| {
                    open.kind == check.kind
                        && (open.label == check.label
                            || open.is_task
                            || check.is_task
                            || open.kind == Some(CheckKind::Build))
                };
                self.open.retain(|open| open.kind.is_some() && !is_answered(open));
            }
            if check.kind.is_some() {
                self.sound.retain(|(known, _)| known.label != check.label);
                self.sound.drain(..self.sound.len().saturating_sub(MAX_OPEN));
                self.sound.push((check.clone(), moment.clone()));
            }
            return None;
        };
        let earlier =
            self.open.iter().position(|open| open.label == check.label).map(|index| self.open.remove(index));
        // Only the last of the other commands is kept: an agent tries many.
        self.open.retain(|open| open.kind.is_some());
        self.open.truncate(MAX_OPEN);
        let problem = Problem {
            kind: check.kind,
            label: check.label.clone(),
            cause: cause.clone(),
            moment: moment.clone(),
            is_outdated: false,
            is_task: check.is_task,
            failures: earlier.as_ref().map_or(0, |earlier| earlier.failures) + 1,
            same_in_a_row: earlier
                .filter(|earlier| earlier.cause == *cause)
                .map_or(0, |earlier| earlier.same_in_a_row)
                + 1,
        };
        self.open.push(problem.clone());
        match (problem.same_in_a_row, problem.failures) {
            (CIRCLE, _) => Some(Trend::Circles(problem, CIRCLE)),
            (_, 2) if problem.kind.is_some() => Some(Trend::KeepsFailing(problem)),
            _ => None,
        }
    }

    pub fn open(&self) -> &[Problem] {
        &self.open
    }

    pub fn files_changed(&mut self) {
        self.open.iter_mut().for_each(|problem| problem.is_outdated = true);
    }

    /// Tests that pass were built.
    pub fn tests_passed(&mut self) {
        self.open.retain(|problem| matches!(problem.kind, Some(CheckKind::Lint | CheckKind::Types)));
    }

    /// A hook or a task that may run any check has succeeded.
    pub fn checked_out_of_sight(&mut self) {
        self.open.retain(|problem| !problem.is_outdated);
    }

    pub fn begin_turn(&mut self) {
        self.open.retain(|problem| problem.kind.is_some());
    }
}
