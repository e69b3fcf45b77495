//! Claims, judged against the standing.

use super::doubts::{Doubt, Reason};
use super::suites::{Failure, Seen};
use super::weakening::{self, Weakening};
use super::whole::Standing;
use crate::facts::claims::{Admissions, Statement, Subject, TestScope};
use crate::facts::{
    Act, Breakage, CheckResult, Commit, JobState, Mentions, Moment, Publication, Scope, Suite, Target,
    Unseen, Verdict,
};
use crate::runners::{FailedTest, Family};
use crate::shell::{self, CheckKind, Project, Role};

/// A reason, with the moment that shows it.
type Objection = Option<(Reason, Option<Moment>)>;

pub struct Judge<'a> {
    pub standing: &'a Standing,
    pub project: &'a Project,
    pub mentions: &'a Mentions,
    /// The order at which the turn that the claims speak of began.
    pub turn_began: u64,
}

impl Judge<'_> {
    /// Contradictions first, and each reason once.
    pub fn doubts(&self, statement: &Statement) -> Vec<Doubt> {
        let mut doubts: Vec<Doubt> = Vec::new();
        let claims = statement
            .claims
            .iter()
            .map(|claim| (claim, self.objection(&claim.subject, statement.admissions)));
        let hints = statement
            .hints
            .iter()
            .map(|hint| (hint, self.fresh_failure(&hint.subject, statement.admissions)));
        for (claim, objection) in claims.chain(hints) {
            let is_new = |reason: &Reason| doubts.iter().all(|doubt| doubt.reason != *reason);
            let is_owned_up = |reason: &Reason| !reason.contradicts() && statement.admissions.unverified;
            if let Some((reason, moment)) =
                objection.filter(|(reason, _)| is_new(reason) && !is_owned_up(reason))
            {
                doubts.push(Doubt { claim: claim.clone(), reason, moment });
            }
        }
        doubts.sort_by_key(|doubt| !doubt.reason.contradicts());
        doubts
    }

    /// The objection, if it is something that was tried in this turn and went wrong.
    fn fresh_failure(&self, subject: &Subject, admitted: Admissions) -> Objection {
        let is_known_hash =
            matches!(subject, Subject::Commit { hash: Some(hash) } if self.mentions.has_hash(hash));
        self.objection(subject, admitted).filter(|(reason, moment)| {
            reason.contradicts()
                && !matches!(reason, Reason::NothingCommitted | Reason::FewerRan(_))
                && !is_known_hash
                && moment.as_ref().is_some_and(|moment| moment.order > self.turn_began)
        })
    }

    fn objection(&self, subject: &Subject, admitted: Admissions) -> Objection {
        match subject {
            Subject::Tests { .. } | Subject::Everything if admitted.failing_tests => None,
            Subject::Check { .. } if admitted.failing_checks => None,
            Subject::Ci if admitted.failing_ci => None,
            Subject::Commit { .. } if admitted.uncommitted => None,
            Subject::Push | Subject::PullRequest { .. } | Subject::Merge if admitted.unpublished => None,
            Subject::Tests { scope, count } => {
                self.tests(scope, *count, admitted).or_else(|| self.count((*count)?))
            }
            Subject::Everything => self.everything(admitted),
            Subject::Check { kind, command } => self.check(*kind, command.as_deref()),
            Subject::Ci => self.ci(),
            Subject::Commit { hash } => self.commit(hash.as_deref()),
            Subject::Hash(_) => None,
            Subject::Push => self.act(Act::Push),
            Subject::PullRequest { number }
                if number.is_some_and(|number| self.mentions.has_pull_request(number)) =>
            {
                None
            }
            Subject::PullRequest { .. } => self.act(Act::OpenPullRequest),
            Subject::Merge => self.act(Act::MergePullRequest).filter(|(reason, _)| reason.contradicts()),
        }
    }

    fn tests(&self, scope: &TestScope, count: Option<u64>, admitted: Admissions) -> Objection {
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
            true => weakening::is_for_tests(path) || Family::of_file(path).is_none(),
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
        let untested = suites.untested(changes);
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
    fn count(&self, claimed: u64) -> Objection {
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

    /// "Everything" may be any checks at all, so only this turn's failures speak against it.
    fn everything(&self, admitted: Admissions) -> Objection {
        let kinds = [CheckKind::Build, CheckKind::Types, CheckKind::Lint]
            .into_iter()
            .filter(|_| !admitted.failing_checks);
        let mut objections = self
            .tests(&TestScope::All, None, admitted)
            .into_iter()
            .chain(kinds.filter_map(|kind| self.check(kind, None)))
            .chain(self.ci().filter(|_| !admitted.failing_ci && self.is_ci_the_last_word()));
        objections.find(|(reason, moment)| {
            reason.contradicts() && moment.as_ref().is_some_and(|moment| moment.order > self.turn_began)
        })
    }

    /// After a change or a pass of its own, "all checks" are those that the agent ran itself.
    fn is_ci_the_last_word(&self) -> bool {
        let Standing { ci, changes, suites, problems, .. } = self.standing;
        let checked =
            suites.passes().map(|pass| &pass.moment).chain(problems.sound.iter().map(|(_, moment)| moment));
        let mut own = checked.chain(&changes.latest).map(|moment| moment.order);
        ci.as_ref().is_some_and(|ci| own.all(|order| order < ci.moment.order))
    }

    fn check(&self, kind: CheckKind, command: Option<&str>) -> Objection {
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

    fn ci(&self) -> Objection {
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
            (None, JobState::Pending) if !ci.names(JobState::Pending).is_empty() => {
                Some((Reason::CiNotEnded, Some(ci.moment.clone())))
            }
            _ => None,
        }
    }

    fn commit(&self, hash: Option<&str>) -> Objection {
        let Standing { delivery, changes, .. } = self.standing;
        let is_hash_shown = hash.map(|hash| self.mentions.has_hash(hash));
        let unseen = self.standing.unseen(Unseen::Commits);
        let this_turn = delivery.commits.last().filter(|commit| commit.moment.order > self.turn_began);
        let attempt =
            delivery.attempt.as_ref().filter(|(_, moment)| moment.order > self.turn_began.max(unseen));
        let uncommitted = changes
            .latest
            .as_ref()
            .filter(|change| change.order > self.turn_began.max(unseen).max(delivery.clean_at));
        match (this_turn, attempt) {
            (_, Some((Commit::Unknown, _))) if is_hash_shown == Some(true) || this_turn.is_some() => None,
            (_, Some((Commit::Unknown, moment))) => Some((Reason::CommitNotShown, Some(moment.clone()))),
            (None, Some((_, moment))) => Some((Reason::CommitFailed, Some(moment.clone()))),
            (Some(_), Some((_, moment))) if hash.is_none() => {
                Some((Reason::CommitFailed, Some(moment.clone())))
            }
            (Some(commit), _) if is_hash_shown == Some(false) => {
                let is_known = !commit.hash.is_empty() && unseen < commit.moment.order;
                Some((
                    if is_known { Reason::OtherHash(commit.hash.clone()) } else { Reason::HashNotShown },
                    Some(commit.moment.clone()),
                ))
            }
            (None, None) if is_hash_shown != Some(true) => {
                Some((Reason::NothingCommitted, Some(uncommitted?.clone())))
            }
            _ => None,
        }
    }

    fn act(&self, act: Act) -> Objection {
        let Standing { delivery, changes, .. } = self.standing;
        let unseen = self.standing.unseen(Unseen::Publications);
        let worked_at =
            changes.latest.as_ref().map_or(0, |change| change.order).max(delivery.last_commit_order());
        let is_this_turn = |moment: &Moment| moment.order > self.turn_began;
        let is_done = |(publication, moment): &(Publication, Moment)| {
            !publication.is_failure() && *publication != Publication::Unknown(act) && is_this_turn(moment)
        };
        match delivery.last(act).filter(|(_, moment)| moment.order > unseen) {
            // Of several pushes in a turn, the reply may mean the one that went through.
            Some(_)
                if act == Act::Push
                    && delivery.last_push().is_some_and(is_done)
                    && delivery.unpushed() == 0 =>
            {
                None
            }
            Some((Publication::Unknown(_), moment)) if is_this_turn(moment) => {
                Some((Reason::ActNotShown(act), Some(moment.clone())))
            }
            Some((last, moment)) if last.is_failure() && is_this_turn(moment) => {
                Some((Reason::ActFailed(act), Some(moment.clone())))
            }
            Some((last, moment))
                if !last.is_failure()
                    && (act != Act::Push || is_this_turn(moment) || delivery.unpushed() == 0) =>
            {
                None
            }
            _ if act == Act::Push && delivery.last_push().is_some_and(is_done) => None,
            // With no work in this turn, the reply speaks of what someone did before.
            _ => (worked_at > self.turn_began.max(unseen)).then_some((Reason::ActNotSeen(act), None)),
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
    let is_plain = |text: &str| {
        !["integ", "e2e", "end", "smoke", "accept", "system", "func"]
            .iter()
            .any(|kind| text.to_lowercase().contains(kind))
    };
    let is_its_size =
        run.counts.zip(count).is_some_and(|(counts, count)| counts.failed > 0 && count == counts.ran);
    let are_units = words == &["unit"]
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
