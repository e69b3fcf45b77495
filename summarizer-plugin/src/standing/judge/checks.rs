//! Claims about the build, lint, types and CI.

use super::evidence::{Judge, Objection};
use crate::facts::{Breakage, CheckResult, JobState, Unseen, Verdict};
use crate::shell::CheckKind;
use crate::standing::doubts::Reason;
use crate::standing::suites::Seen;
use crate::standing::whole::Standing;

impl Judge<'_> {
    pub(super) fn check(&self, kind: CheckKind, command: Option<&str>) -> Objection {
        let Standing { problems, changes, suites, .. } = self.standing;
        let is_meant = |label: &str| command.is_none_or(|command| command == label);
        let last_change = changes.since(0).rfind(|touch| touch.place.is_project());
        let changed_at = last_change.map_or(0, |touch| touch.moment.order);
        if let Some(problem) =
            problems.open().iter().rfind(|problem| problem.kind == Some(kind) && is_meant(&problem.label))
        {
            let is_answered = problems
                .sound
                .iter()
                .any(|(check, moment)| check.kind == Some(kind) && moment.order > problem.moment.order);
            let reason = if problem.is_outdated { Reason::CheckNotRunAgain } else { Reason::CheckFails };
            return (!is_answered).then(|| (reason(problem.clone()), Some(problem.moment.clone())));
        }
        // What builds or runs the code has checked its types, and a task named for one check often runs another.
        let is_witness = |other: CheckKind, is_task: bool| {
            other == kind || kind != CheckKind::Lint || is_task && other == CheckKind::Build
        };
        let mut witnesses = problems
            .sound
            .iter()
            .filter(|(check, _)| check.kind.is_some_and(|other| is_witness(other, check.is_task)));
        let was_run = |seen: &Seen| {
            seen.run.began > changed_at
                && !matches!(seen.run.verdict, Verdict::Failed(Breakage::Build(_)) | Verdict::NotRun(_))
        };
        let is_shown_otherwise = self.standing.unseen(Unseen::Checks) > changed_at
            || self.standing.ci.as_ref().is_some_and(|ci| ci.moment.order > changed_at)
            || suites.latest.iter().chain(suites.passes()).any(|seen| {
                was_run(seen)
                    && (kind == CheckKind::Build
                        || kind == CheckKind::Types && !seen.run.suite.is_interpreted())
            });
        if is_shown_otherwise
            || witnesses
                .clone()
                .any(|(check, moment)| moment.order > changed_at && check.result != CheckResult::Unknown)
        {
            return None;
        }
        Some(match (witnesses.next_back(), last_change) {
            (Some((_, moment)), _) if moment.order > changed_at => {
                (Reason::CheckNotShown(kind), Some(moment.clone()))
            }
            (Some((_, moment)), Some(_)) => {
                let touch = changes.first_since(moment.order)?;
                (Reason::ChangedSinceCheck(kind, touch.clone()), Some(touch.moment.clone()))
            }
            _ if self.standing.unseen(Unseen::Checks) > 0 => return None,
            _ => (Reason::CheckNotRun(kind), None),
        })
    }

    pub(super) fn ci(&self) -> Objection {
        let unseen = self.standing.unseen(Unseen::Ci);
        // Many projects have a task that runs CI's checks at home, and is named for it.
        let is_ci_task = |pass: &Seen| {
            pass.run.suite.launcher.split([' ', ':', '-', '_', '/', '.']).any(|word| word == "ci")
        };
        let Some(ci) = &self.standing.ci else {
            return (unseen == 0 && !self.standing.suites.passes().any(is_ci_task))
                .then_some((Reason::CiNotSeen, None));
        };
        match (&ci.outdated_by, ci.state()) {
            _ if unseen > ci.moment.order => None,
            (Some(push), _) => Some((Reason::CiOutdated, Some(push.clone()))),
            (None, JobState::Failed) => {
                Some((Reason::CiFails(ci.names(JobState::Failed)), Some(ci.moment.clone())))
            }
            (None, JobState::Pending) if ci.awaits_a_job() => {
                Some((Reason::CiNotEnded, Some(ci.moment.clone())))
            }
            _ => None,
        }
    }

    /// After a change or a pass of its own, "all checks" are those that the agent ran itself.
    pub(super) fn is_ci_the_last_word(&self) -> bool {
        let Standing { ci, changes, suites, problems, .. } = self.standing;
        let checked =
            suites.passes().map(|pass| &pass.moment).chain(problems.sound.iter().map(|(_, moment)| moment));
        let mut own = checked.chain(&changes.latest).map(|moment| moment.order);
        ci.as_ref().is_some_and(|ci| own.all(|order| order < ci.moment.order))
    }
}
