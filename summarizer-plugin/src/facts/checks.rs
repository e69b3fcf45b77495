//! Builds, lints, type checks, and other commands that can stay broken.

use super::diagnostics::{self, Certainty};
use crate::runners::unlabelled;
use crate::shell::{CheckKind, Reach, Role, Run, StepStatus};
use log_text::excerpt;

#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    /// `None` for any other command.
    pub kind: Option<CheckKind>,
    pub label: String,
    /// Whether it is a task, which may run any tool of its kind.
    pub is_task: bool,
    pub result: CheckResult,
}

#[derive(Clone, Debug, PartialEq)]
pub enum CheckResult {
    Passed,
    /// Its status is hidden, and the end of its output has no complaint.
    Calm,
    Failed(String),
    Unknown,
}

/// `is_explained` when a failure of the call is already put down to something else.
pub fn check(run: &Run, index: usize, is_explained: bool) -> Option<Check> {
    let step = &run.steps[index];
    let kind = match step.role {
        Role::Check(kind) => Some(kind),
        Role::Task | Role::Other => None,
        _ => return None,
    };
    let status = run.status(index);
    let could_not_run = || {
        diagnostics::launch_error(run.output()).is_some() || !diagnostics::obstacles(run.output()).is_empty()
    };
    let result = match (status, kind) {
        (StepStatus::Succeeded, _) if !step.command.is_relayed || kind.is_none() => CheckResult::Passed,
        _ if !run.is_finished() => CheckResult::Unknown,
        (StepStatus::Failed(_), None) if !is_explained => {
            CheckResult::Failed(diagnostics::cause(run.output()))
        }
        (_, None) => return None,
        (_, Some(kind))
            if matches!(status, StepStatus::Failed(_)) || complains(run, index, kind, is_explained) =>
        {
            match could_not_run() && diagnostics::build_error(run.output(), Certainty::Sure).is_none() {
                true => CheckResult::Unknown,
                false => CheckResult::Failed(diagnostics::cause(run.output())),
            }
        }
        _ if run.reach(index) != Reach::Skipped
            && is_end_shown(run, index, status, is_explained)
            && !could_not_run() =>
        {
            CheckResult::Calm
        }
        _ => CheckResult::Unknown,
    };
    Some(Check {
        kind,
        label: excerpt(&step.command.label(), 60),
        is_task: step.command.runs_a_task(),
        result,
    })
}

/// Whether the output holds an error that is this step's, though its own status is not known.
fn complains(run: &Run, index: usize, kind: CheckKind, is_explained: bool) -> bool {
    let (command, output) = (&run.steps[index].command, unlabelled(run.output()));
    let failed_tasks = diagnostics::failed_tasks(run.output());
    if failed_tasks.iter().any(|task| command.has(&[task, task.split(':').next().unwrap_or(task)])) {
        return true;
    }
    let has_rival = |wanted: &dyn Fn(Role) -> bool| {
        run.steps.iter().enumerate().any(|(at, step)| at != index && wanted(step.role))
    };
    let suspect = match () {
        () if diagnostics::is_type_error(&output) => CheckKind::Types,
        () if diagnostics::is_lint_finding(&output) => CheckKind::Lint,
        () if diagnostics::build_error(&output, Certainty::Sure).is_some() && !is_explained => {
            CheckKind::Build
        }
        () => {
            let says_error = diagnostics::task_failed(&output)
                || diagnostics::build_error(&output, Certainty::Likely).is_some();
            return says_error && !has_rival(&Role::has_result);
        }
    };
    !is_explained && (suspect == kind || !has_rival(&|role| role == Role::Check(suspect)))
}

fn is_end_shown(run: &Run, index: usize, status: StepStatus, is_explained: bool) -> bool {
    let sight = run.sight(index);
    let shows_errors = !sight.is_searched() || sight.shows("a.c:1:1: error: a") && !sight.is_searched_in_part;
    // In a chain that failed, only what came before the step that is to blame went well.
    (status != StepStatus::ChainFailed || is_explained) && !sight.lacks_end && shows_errors
}
