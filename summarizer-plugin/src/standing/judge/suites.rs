//! Claims that tests pass.

use super::evidence::{Judge, Objection};
use crate::facts::claims::{Admissions, TestScope};
use crate::facts::{Breakage, JobState, Scope, Suite, Target, Unseen, Verdict};
use crate::runners::{FailedTest, Family};
use crate::shell::{self, Role};
use crate::standing::changes::Touch;
use crate::standing::doubts::Reason;
use crate::standing::edited_away::is_for_tests;
use crate::standing::suites::{Failure, Seen};
use crate::standing::weakening::{self, Weakening};
use crate::standing::whole::Standing;

impl Judge<'_> {
    pub(super) fn tests(&self, scope: &TestScope, count: Option<u64>, admitted: Admissions) -> Objection {
        let Standing { suites, changes, .. } = self.standing;
        let named = if let TestScope::Command(command) = scope { self.suite_of(command) } else { None };
        let is_meant = |seen: &Seen| named.as_ref().is_some_and(|named| is_run_of(&seen.run.suite, named));
        let contradicts = |failure: &&Failure| match scope {
            TestScope::All | TestScope::Whole => true,
            TestScope::Existing => !self.may_be_new(&failure.seen),
            TestScope::Command(_)
                if suites.passes().any(|pass| is_meant(pass) && pass.run.began > failure.since) =>
            {
                false
            }
            TestScope::Command(_) if is_meant(&failure.seen) => true,
            TestScope::Named(name) => failure.seen.run.failed.iter().any(|test| is_called(&test.name, name)),
            _ if suites.passes().any(|pass| pass.run.began > failure.since) => false,
            TestScope::Failed if failure.is_repeated => true,
            _ => {
                let has_no_other =
                    suites.passes().all(|pass| pass.run.suite.is_same(&failure.seen.run.suite));
                is_among(&failure.seen, scope) || has_no_other && is_all_of(&failure.seen, scope, count)
            }
        };
        if let Some(failure) = suites.failures().rfind(contradicts) {
            let Seen { run, moment } = &failure.seen;
            let is_outdated = changes.since(run.began).next().is_some();
            return match &suites.inconclusive {
                _ if self.standing.unseen(Unseen::Tests) > run.began => None,
                Some(retry) if failure.is_retried => {
                    Some((Reason::NoTestResult(retry.run.verdict.clone()), Some(retry.moment.clone())))
                }
                _ if failure.is_retried => None,
                _ => Some((
                    Reason::TestsFail { run: Box::new(run.clone()), is_outdated },
                    Some(moment.clone()),
                )),
            };
        }
        let is_claimed = |weakening: &&Weakening| match scope {
            TestScope::Some(_) => false,
            TestScope::Named(name) => weakening.names.iter().any(|lost| is_called(lost, name)),
            _ => true,
        };
        let weakening =
            suites.weakenings().iter().rfind(|weakening| weakening.moment.order > self.turn_began);
        if let Some(weakening) = weakening.filter(is_claimed).filter(|_| !admitted.fewer_tests) {
            return Some((Reason::Weakened(Box::new(weakening.clone())), Some(weakening.moment.clone())));
        }
        if let Some(named) =
            named.as_ref().filter(|named| suites.latest.is_some() && !self.may_have_run(named))
        {
            return Some((Reason::NoRunOf(named.launcher.clone()), None));
        }
        // A run that failed has shown the rest of its tests to pass.
        let shows_some = suites.failures().any(|failure| {
            !matches!(scope, TestScope::All | TestScope::Whole)
                && changes.since(failure.seen.run.began).next().is_none()
        });
        self.lack_of_a_pass(scope).filter(|_| !shows_some)
    }

    /// Whether the tests that failed may be the agent's own.
    fn may_be_new(&self, failure: &Seen) -> bool {
        let files = weakening::files_of(&failure.run);
        let holds_one = |path: &str| match files.is_empty() {
            true => is_for_tests(path) || Family::of_file(path).is_none(),
            false => files.iter().any(|file| path.ends_with(file.as_str())),
        };
        self.standing.changes.since(0).any(|touch| holds_one(touch.place.path()))
    }

    /// A task may be that very command under another name.
    fn may_have_run(&self, named: &Suite) -> bool {
        let suites = &self.standing.suites;
        let is_alike =
            |suite: &Suite| named.family.is_none() || suite.family.is_none() || suite.family == named.family;
        let mut others = suites.failures().map(|failure| &failure.seen).chain(&suites.inconclusive);
        self.standing.unseen(Unseen::Tests) > 0
            || suites.passes().any(|pass| is_alike(&pass.run.suite))
            || others.any(|seen| seen.run.suite.launcher == named.launcher)
    }

    fn lack_of_a_pass(&self, scope: &TestScope) -> Objection {
        let Standing { suites, changes, ci, .. } = self.standing;
        let last_change =
            changes.since(0).rfind(|touch| touch.place.is_project()).map_or(0, |touch| touch.moment.order);
        let is_green_in_ci =
            ci.as_ref().is_some_and(|ci| ci.state() != JobState::Failed && ci.moment.order > last_change);
        if is_green_in_ci || self.standing.unseen(Unseen::Tests) > last_change {
            return None;
        }
        // A reply speaks of the work at hand, and not of a change that was left behind in another turn or folder.
        let is_left_behind = |touch: &Touch| {
            suites.passes().next_back().is_some_and(|last| {
                let has_moved_on =
                    touch.moment.order < self.turn_began || !last.run.suite.directory().is_project();
                last.run.began > touch.moment.order.max(self.turn_began) && has_moved_on
            })
        };
        let untested = suites.untested(changes).filter(|touch| !is_left_behind(touch));
        let retry = suites
            .inconclusive
            .as_ref()
            .filter(|retry| untested.as_ref().is_none_or(|touch| retry.run.began > touch.moment.order));
        match (suites.passes().next_back(), untested, retry) {
            (Some(last), None, _) => {
                let is_selection = *scope == TestScope::Whole
                    && suites.passes().all(|pass| {
                        pass.run
                            .suite
                            .scopes
                            .iter()
                            .all(|scope| !scope.names.is_empty() || scope.targets.iter().any(is_one_file))
                    });
                is_selection
                    .then(|| (Reason::OnlySelectionRan(last.run.suite.clone()), Some(last.moment.clone())))
            }
            (_, _, Some(retry)) => {
                Some((Reason::NoTestResult(retry.run.verdict.clone()), Some(retry.moment.clone())))
            }
            (_, Some(touch), None) => Some((Reason::ChangedSinceTests(touch.clone()), Some(touch.moment))),
            (None, None, None) => match &suites.latest {
                Some(last) => {
                    let touch =
                        changes.since(last.run.began).find(|touch| touch.may_affect(&last.run.suite))?;
                    Some((Reason::ChangedSinceTests(touch.clone()), Some(touch.moment.clone())))
                }
                None => Some((Reason::NoTestRun, None)),
            },
        }
    }

    /// A smaller number than ran may be that of the new tests, or of one file's. A larger one has no such reading.
    pub(super) fn count(&self, claimed: u64) -> Objection {
        let suites = &self.standing.suites;
        let counts: Vec<_> = suites.passes().map(|pass| pass.run.counts).collect::<Option<_>>()?;
        let (ran, skipped, deselected) = counts.iter().fold((0, 0, 0), |sum, counts| {
            (sum.0 + counts.ran, sum.1 + counts.skipped, sum.2 + counts.deselected)
        });
        let is_shown = suites.counts().any(|counts| counts.ran + counts.skipped >= claimed);
        let moment = Some(suites.passes().next_back()?.moment.clone());
        match () {
            () if claimed <= ran + skipped || is_shown || self.standing.unseen(Unseen::Tests) > 0 => None,
            () if claimed <= ran + skipped + deselected || counts.len() > 1 => {
                Some((Reason::CountNotShown(ran), moment))
            }
            () => Some((Reason::FewerRan(ran), moment)),
        }
    }

    fn suite_of(&self, command: &str) -> Option<Suite> {
        let steps = shell::parse(command);
        let step = steps.iter().rfind(|step| matches!(step.role, Role::Test(_)))?;
        Some(Suite::of(step, &self.project.absolute(self.project.root(), &step.directory), self.project))
    }
}

/// A reply leaves out the directory that a command ran in.
fn is_run_of(suite: &Suite, named: &Suite) -> bool {
    let spelling = |scope: &Scope| {
        let targets: Vec<String> = scope
            .targets
            .iter()
            .filter(|target| !target.is_everything())
            .map(|target| shell::join("", target.as_typed()))
            .collect();
        (targets, scope.names.clone(), scope.finds_races)
    };
    suite.launcher == named.launcher
        && suite.scopes.iter().any(|scope| spelling(scope) == spelling(&named.scopes[0]))
}

/// Whether a claim on some tests means the very run that failed: by its size, or as "the unit tests".
fn is_all_of(failure: &Seen, scope: &TestScope, count: Option<u64>) -> bool {
    let (TestScope::Some(words), run) = (scope, &failure.run) else { return false };
    let kinds = ["integration", "e2e", "end", "smoke", "accept", "system", "func"].into_iter();
    let others = kinds.filter(|kind| words.iter().all(|word| word != kind));
    let is_plain = |text: &str| !others.clone().any(|kind| text.to_lowercase().contains(kind));
    let is_its_size =
        run.counts.zip(count).is_some_and(|(counts, count)| counts.failed > 0 && count == counts.ran);
    let are_units = (words == &["unit"] || words == &["unit", "integration"])
        && count.is_none()
        && !run.suite.is_narrow()
        && is_plain(&run.suite.launcher)
        && run
            .failed
            .iter()
            .all(|test| is_plain(&test.file) && is_plain(&test.name) && is_plain(&test.package));
    is_its_size && words.iter().all(|word| word == "unit") || are_units
}

/// A runner puts a test's module before its name, and its parameters after it.
fn is_called(test: &str, name: &str) -> bool {
    let bare = |name: &str| {
        name.split(['[', '/']).next().unwrap_or(name).rsplit([':', '.']).next().unwrap_or(name).to_lowercase()
    };
    bare(test) == bare(name.rsplit("::").next().unwrap_or(name))
        && (!name.contains('[') || test.ends_with(name))
}

/// Whether what failed is surely among the tests that a claim picks out. Some tests can pass while others fail, but
/// none does while nothing builds.
fn is_among(failure: &Seen, scope: &TestScope) -> bool {
    let run = &failure.run;
    let nothing_passed = matches!(run.verdict, Verdict::Failed(Breakage::Build(_)))
        && run.passed_packages.is_empty()
        || run.counts.is_some_and(|counts| counts.ran == counts.failed && counts.ran > 0);
    let TestScope::Some(words) = scope else { return nothing_passed };
    let is_picked = |test: &FailedTest| {
        let place = format!("{} {} {}", test.name, test.file, run.suite.launcher).to_lowercase();
        let mut telling = words
            .iter()
            .filter(|word| word.len() > 2 && !matches!(word.as_str(), "new" | "other" | "remaining"));
        telling.clone().count() == words.len()
            && !words.is_empty()
            && telling.all(|word| place.contains(&word.to_lowercase()))
    };
    nothing_passed || run.failed.iter().any(is_picked)
}

fn is_one_file(target: &Target) -> bool {
    Family::of_file(target.as_typed().split(':').next().unwrap_or_default()).is_some()
}
