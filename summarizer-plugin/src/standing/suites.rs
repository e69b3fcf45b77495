//! Where each test suite stands.

use super::changes::{Changes, Touch};
use super::coverage::covers;
use super::edited_away::{is_for_tests, is_throwaway};
use super::weakening::{self, Weakening};
use crate::facts::{Breakage, ChangeKind, Gap, Moment, Proof, Suite, TestRun, Verdict};
use crate::runners::{Counts, FailedTest};
use crate::shell::Place;
use plugin_api::TestStanding;

const MAX_KEPT: usize = 24;
const MAX_COUNTED: usize = 64;

/// A run, and when the log showed its result.
#[derive(Clone, Debug)]
pub struct Seen {
    pub run: TestRun,
    pub moment: Moment,
}

#[derive(Clone, Debug)]
pub struct Failure {
    /// Its `failed` holds only the tests that nothing has answered. One without a name stands for all that the
    /// output did not name.
    pub seen: Seen,
    /// Since when the suite has been failing.
    pub since: u64,
    /// Whether a run that includes it came after a change, and did not show its result.
    pub is_retried: bool,
    /// Whether one of its tests had failed in an earlier run too.
    pub is_repeated: bool,
}

#[derive(Clone, Default)]
pub struct Suites {
    failures: Vec<Failure>,
    passes: Vec<Seen>,
    weakenings: Vec<Weakening>,
    /// The last run that gave no result, until one of its kind does.
    pub inconclusive: Option<Seen>,
    pub latest: Option<Seen>,
    /// What each suite last counted.
    counted: Vec<(Suite, Counts)>,
    has_project_runs: bool,
}

impl Suites {
    /// Silence is no pass where the same code has just been seen to fail.
    pub fn vet(&self, run: &mut TestRun, changes: &Changes) {
        let fails_unchanged = |failure: &Failure| {
            let failed = &failure.seen.run;
            changes.since(failed.began).next().is_none()
                && failed.failed.iter().any(|test| covers(run, failed, test))
        };
        if run.verdict == Verdict::Passed(Proof::NoFailuresShown) && self.failures.iter().any(fails_unchanged)
        {
            run.verdict = Verdict::Unknown(Gap::NotKept);
        }
    }

    /// Gives the weakenings that the run brings to light.
    pub fn add(&mut self, run: &TestRun, moment: &Moment, changes: &Changes) -> Vec<Weakening> {
        let seen = Seen { run: run.clone(), moment: moment.clone() };
        self.has_project_runs |= !run.suite.directory().is_temporary();
        let mut weakened = Vec::new();
        match run.verdict {
            Verdict::Passed(_) => {
                weakened = self.answer_failures(&seen, changes);
                self.weakenings.retain(|weakening| !weakening.is_mended_by(run, changes));
                weakened.iter().for_each(|weakening| push_bounded(&mut self.weakenings, weakening.clone()));
                self.passes.retain(|pass| !covers(run, &pass.run, &FailedTest::default()));
                push_bounded(&mut self.passes, seen.clone());
            }
            Verdict::Failed(_) => self.add_failure(seen.clone()),
            Verdict::Unknown(_) => {
                for failure in self
                    .failures
                    .iter_mut()
                    .filter(|failure| changes.since(failure.seen.run.began).next().is_some())
                {
                    let failed = &failure.seen.run;
                    failure.is_retried |= failed.failed.iter().all(|test| covers(run, failed, test));
                }
            }
            Verdict::NotRun(_) => {}
        }
        if let Some(counts) = run.counts.filter(|counts| counts.ran > 0) {
            self.counted.drain(..self.counted.len().saturating_sub(MAX_COUNTED));
            self.counted.push((run.suite.clone(), counts));
        }
        let is_other_kind = |other: &Seen| matches!((other.run.suite.family, run.suite.family), (Some(one), Some(another)) if one != another);
        self.inconclusive = if run.is_pass() || run.is_failure() {
            self.inconclusive.take().filter(is_other_kind)
        } else {
            Some(seen.clone())
        };
        self.latest = Some(seen);
        weakened
    }

    /// Changes from this order on were taken back. True if a failure went with them, as one that was on purpose.
    pub fn undo(&mut self, first: u64, place: &Place, by_backup: bool, changes: &Changes) -> bool {
        let name = place.path().rsplit('/').next().unwrap_or_default();
        let has_other_work = changes.first_since(0).is_some();

        let before = self.failures.len();
        self.failures.retain(|failure| {
            let run = &failure.seen.run;
            let is_sole_cause = changes.since(first).all(|touch| touch.moment.order > run.began);
            let files = weakening::files_of(run);
            let is_its_own =
                !files.is_empty() && files.iter().all(|file| place.path().ends_with(file.as_str()));
            // A new test that fails on the agent's own work, and is then deleted, was no experiment.
            let is_experiment = match is_for_tests(name) && !by_backup {
                true => is_throwaway(name) || !has_other_work,
                false => by_backup || self.passes.iter().any(|pass| pass.run.began < failure.since),
            };
            !(failure.since > first && is_experiment && (is_sole_cause || is_its_own))
        });
        self.failures.len() < before
    }

    /// The tests that stopped a commit no longer do, unless it is the hook that was changed.
    pub fn hook_passed(&mut self, changes: &Changes) {
        let is_a_hook = |touch: &Touch| {
            ["hook", "husky", "pre-commit"].iter().any(|word| touch.place.path().contains(word))
        };
        self.failures.retain(|Failure { seen: Seen { run, .. }, .. }| {
            run.suite.launcher != "git commit" || changes.since(run.began).any(is_a_hook)
        });
    }

    /// Whether any run took in changes from this order on.
    pub fn ran_since(&self, order: u64) -> bool {
        self.passes
            .iter()
            .chain(self.failures.iter().map(|failure| &failure.seen))
            .any(|seen| seen.run.began > order)
    }

    /// The failures that stand, oldest first.
    pub fn failures(&self) -> impl DoubleEndedIterator<Item = &Failure> + Clone {
        self.failures.iter().filter(|failure| self.counts_for_the_project(&failure.seen.run))
    }

    pub fn weakenings(&self) -> &[Weakening] {
        &self.weakenings
    }

    /// Oldest first, without those that a later pass includes.
    pub fn passes(&self) -> impl DoubleEndedIterator<Item = &Seen> + Clone {
        self.passes.iter().filter(|pass| self.counts_for_the_project(&pass.run))
    }

    /// Every count that a run has given.
    pub fn counts(&self) -> impl Iterator<Item = Counts> {
        self.counted.iter().map(|(_, counts)| *counts)
    }

    /// The first change since a pass that can alter its result.
    pub fn outdated_by(&self, pass: &Seen, changes: &Changes) -> Option<Touch> {
        // A change that belongs to no suite in particular counts against the last.
        let is_latest = self.failures().next().is_none()
            && self.passes().next_back().is_some_and(|last| last.moment == pass.moment);
        let matters =
            |touch: &&Touch| touch.affects(&pass.run.suite) || is_latest && touch.may_affect(&pass.run.suite);
        let stashed = |moment: &Moment| Touch {
            place: Place::default(),
            kind: ChangeKind::Unnamed { by: "git stash".into() },
            moment: moment.clone(),
            tests: None,
        };
        changes
            .since(pass.run.began)
            .find(matters)
            .cloned()
            .or_else(|| changes.set_aside.as_ref().map(stashed))
    }

    /// A change that came after a pass, and that no later pass has tested.
    pub fn untested(&self, changes: &Changes) -> Option<Touch> {
        let is_tested = |touch: &Touch| {
            // A task that is started in a folder below may run at the root, as its packages show.
            let folder = touch.place.path().rsplit_once('/').map(|(folder, _)| format!("/{folder}"));
            let lists_it = |pass: &Seen| {
                folder
                    .iter()
                    .any(|folder| pass.run.passed_packages.iter().any(|package| package.ends_with(folder)))
            };
            self.passes().any(|pass| {
                pass.run.began > touch.moment.order && (touch.affects(&pass.run.suite) || lists_it(pass))
            })
        };
        let last = self.passes().next_back()?;
        self.outdated_by(last, changes).or_else(|| {
            let mut after_a_pass = self.passes().flat_map(|pass| {
                changes.since(pass.run.began).filter(|touch| touch.affects(&pass.run.suite))
            });
            after_a_pass.find(|touch| !is_tested(touch)).cloned()
        })
    }

    pub fn standing(&self, changes: &Changes) -> TestStanding {
        match () {
            () if self.failures().next().is_some() => TestStanding::Failed,
            () if !self.weakenings.is_empty() => TestStanding::Weakened,
            () if self.untested(changes).is_some() => TestStanding::Stale,
            () if self.passes().next().is_some() => TestStanding::Passed,
            () if self.latest.is_some() => TestStanding::Unknown,
            () => TestStanding::None,
        }
    }

    /// An experiment in a temporary folder is not the project's tests, unless nothing else is.
    fn counts_for_the_project(&self, run: &TestRun) -> bool {
        !self.has_project_runs || !run.suite.directory().is_temporary()
    }

    fn answer_failures(&mut self, pass: &Seen, changes: &Changes) -> Vec<Weakening> {
        let is_comparable = |suite: &Suite| {
            let (ours, is_whole) = (&pass.run.suite, !suite.is_narrow() && !pass.run.suite.is_narrow());
            suite.is_same(ours)
                || is_whole && suite.launcher == ours.launcher && suite.directory() == ours.directory()
        };
        let before = self.counted.iter().rfind(|(suite, _)| is_comparable(suite)).map(|(_, counts)| *counts);
        let mut weakened: Vec<Weakening> = Vec::new();
        self.failures.retain_mut(|failure| {
            let failed = &failure.seen.run;
            let (answered, open) =
                failed.failed.iter().cloned().partition::<Vec<_>, _>(|test| covers(&pass.run, failed, test));
            if answered.is_empty() {
                return true;
            }
            let answered = TestRun { failed: answered, ..failed.clone() };
            let touches = changes.since(failed.began);
            let by_counts = || {
                let loss = weakening::loss(&answered, &pass.run, before, touches.clone())?;
                Some((answered.failed_names().into_iter().map(str::to_owned).collect(), loss))
            };
            let found = weakening::loss_by_edit(&answered, &pass.run, touches.clone()).or_else(by_counts);
            if let Some((names, loss)) = found.filter(|_| weakened.is_empty()) {
                weakened.push(Weakening {
                    suite: pass.run.suite.clone(),
                    names,
                    loss,
                    counts: before.zip(pass.run.counts),
                    moment: pass.moment.clone(),
                    failed_at: failure.seen.moment.clone(),
                });
            }
            failure.keep_only(open)
        });
        weakened
    }

    fn add_failure(&mut self, mut seen: Seen) {
        let run = &seen.run;
        let unnamed = run.counts.map_or(0, |counts| counts.failed).saturating_sub(run.failed.len() as u64);
        let names_all = unnamed == 0 && run.ran_to_the_end && (run.is_shown_whole || run.counts.is_some());
        let tests_ran = !matches!(run.verdict, Verdict::Failed(Breakage::Build(_) | Breakage::Exit { .. }));
        let mut since = run.began;
        let has_failed_before =
            |name: &&str| self.failures.iter().any(|older| older.seen.run.failed_names().contains(name));
        let is_repeated = run.failed_names().iter().any(has_failed_before);
        self.failures.retain_mut(|older| {
            let failed = &older.seen.run;
            let is_replaced = |test: &FailedTest| {
                let is_failing_again = run
                    .failed
                    .iter()
                    .any(|again| (&again.name, &again.package) == (&test.name, &test.package));
                let is_same_story = test.name.is_empty() && (run.suite.is_same(&failed.suite) || tests_ran);
                let has_passed = names_all
                    && tests_ran
                    && run.failed.iter().all(|again| !again.name.is_empty() || again.package != test.package);
                is_failing_again && !test.name.is_empty()
                    || covers(run, failed, test)
                        && (is_same_story || has_passed || run.passed_packages.contains(&test.package))
            };
            let open: Vec<FailedTest> =
                failed.failed.iter().filter(|test| !is_replaced(test)).cloned().collect();
            if open.len() < failed.failed.len() {
                since = since.min(older.since);
            }
            older.keep_only(open)
        });
        if unnamed > 0 || seen.run.failed.is_empty() {
            let file = if seen.run.failed.is_empty() { seen.run.traced_files.first().cloned() } else { None };
            seen.run.failed.push(FailedTest { file: file.unwrap_or_default(), ..FailedTest::default() });
        }
        push_bounded(&mut self.failures, Failure { seen, since, is_retried: false, is_repeated });
    }
}

impl Failure {
    /// False when nothing is left of it.
    fn keep_only(&mut self, open: Vec<FailedTest>) -> bool {
        let run = &mut self.seen.run;
        let answered = (run.failed.len() - open.len()) as u64;
        if let Some(counts) = &mut run.counts {
            counts.failed = counts.failed.saturating_sub(answered);
        }
        run.failed = open;
        !run.failed.is_empty()
    }
}

fn push_bounded<T>(items: &mut Vec<T>, item: T) {
    // The oldest stays: a failure must not be pushed out by later ones that are then mended.
    if items.len() >= MAX_KEPT {
        items.remove(MAX_KEPT / 2);
    }
    items.push(item);
}
