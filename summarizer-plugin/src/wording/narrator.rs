//! Decides which of one source's facts are worth an entry. A group of edits closes on an event, never on a
//! timer, so a live run and a later one tell the same.

use super::edits::Edits;
use super::note::{Note, Topic};
use super::{delivery, problems, tests};
use crate::facts::{
    Change, ChangeKind, Check, CheckResult, Commit, Fact, JobState, Moment, TestRun, Unseen, Verdict,
};
use crate::standing::{News, Problem, Standing, Trend};
use plugin_api::EntryKind;

/// The same failure this often in a row is going round in circles.
const CIRCLE: u32 = 3;

#[derive(Default)]
pub struct Narrator {
    edits: Edits,
    /// The last test result that was told, and whether files have changed since.
    told_run: Option<(TestRun, bool)>,
    same_failures: u32,
    /// The problems that were told, as they were then.
    told_problems: Vec<Problem>,
}

/// A fact, with what it meant to the standing.
pub type Finding = (Moment, Fact, News);

impl Narrator {
    /// Tells the facts of one event, after the standing has taken them all in.
    pub fn tell(&mut self, findings: &[Finding], standing: &Standing, notes: &mut Vec<Note>) {
        let undone = findings.iter().position(|(_, _, news)| *news == News::FailureUndone);
        let worst = |at: &Moment| {
            let of_call = findings
                .iter()
                .filter(|(moment, _, news)| moment.location == at.location && *news != News::Baseline);
            of_call
                .filter_map(
                    |(_, fact, _)| if let Fact::Tested(run) = fact { Some(gravity(run)) } else { None },
                )
                .max()
        };
        for (index, (moment, fact, news)) in findings.iter().enumerate() {
            match fact {
                Fact::Changed(change) if is_taken_back(change, findings) => {}
                Fact::Changed(change) => {
                    self.change(change, moment);
                    if *news == News::FailureUndone {
                        self.add(
                            Note::outcome(
                                EntryKind::Recovered,
                                "The change that made the tests fail was undone",
                                moment,
                            ),
                            notes,
                        );
                    }
                }
                Fact::Tested(run) if *news == News::Baseline => {
                    self.aside(run, "with the changes stashed", moment, notes)
                }
                Fact::Tested(run) if run.is_failure() && undone.is_some_and(|undone| undone > index) => {
                    self.aside(run, "on purpose, with a change that was then undone", moment, notes)
                }
                // Beside a failure in the same command, a pass would be what a reader sees last.
                Fact::Tested(run) if undone.is_none() && worst(moment) > Some(gravity(run)) => {}
                Fact::Tested(run) => self.test_result(run, news, moment, standing, notes),
                Fact::OutOfSight(Unseen::Tests) => self.files_changed(),
                Fact::Checked(check) => self.check(check, news, moment, notes),
                _ => outcome(fact, news, moment).into_iter().for_each(|note| self.add(note, notes)),
            }
        }
        if self.edits.is_full() {
            self.close_edits(notes);
        }
    }

    /// Adds an outcome, after the edits that came before it.
    pub fn add(&mut self, note: Note, notes: &mut Vec<Note>) {
        self.close_edits(notes);
        notes.push(note);
    }

    pub fn close_edits(&mut self, notes: &mut Vec<Note>) {
        let edits = std::mem::take(&mut self.edits);
        if !edits.is_empty() {
            let note = Note::outcome(EntryKind::Change, &edits.sentence(), &edits.last);
            notes.push(Note { fuller: edits.with_intents(&note.text), evidence: edits.evidence, ..note });
        }
    }

    /// Says what is still open of this source's, as its turn or the input ends.
    pub fn close(&mut self, source: &str, standing: &Standing, notes: &mut Vec<Note>) {
        self.close_edits(notes);
        let own = standing.problems.open().iter().filter(|problem| problem.moment.location.source == source);
        for problem in own.filter(|problem| problem.kind.is_some() || !problem.is_outdated) {
            if !self
                .told_problems
                .iter()
                .any(|told| (&told.label, &told.cause) == (&problem.label, &problem.cause))
            {
                self.remember(problem);
                notes.push(Note::outcome(EntryKind::Failure, &problems::open(problem), &problem.moment));
            }
        }
    }

    pub fn has_open_edits(&self) -> bool {
        !self.edits.is_empty()
    }

    /// Another source changed files, so the same result is news again.
    pub fn files_changed(&mut self) {
        self.told_run.iter_mut().for_each(|(_, is_outdated)| *is_outdated = true);
    }

    fn change(&mut self, change: &Change, moment: &Moment) {
        self.files_changed();
        // Moving between branches is no work of the agent's.
        if !matches!(&change.kind, ChangeKind::Unnamed { by } if by.starts_with("git ") && by != "git apply")
        {
            self.edits.add(change, moment);
        }
    }

    fn aside(&mut self, run: &TestRun, circumstance: &str, moment: &Moment, notes: &mut Vec<Note>) {
        let result = tests::result(run);
        let text = if tests::quotes_output(run) {
            format!("{result} ({circumstance})")
        } else {
            format!("{result} {circumstance}")
        };
        self.told_run = None;
        self.add(Note::outcome(kind_of(run), &text, moment), notes);
    }

    fn test_result(
        &mut self,
        run: &TestRun,
        news: &News,
        moment: &Moment,
        standing: &Standing,
        notes: &mut Vec<Note>,
    ) {
        let previous = self.told_run.replace((run.clone(), false));
        let is_same = previous.as_ref().is_some_and(|(previous, _)| previous.has_result_of(run));
        self.same_failures = if !run.is_failure() {
            0
        } else if is_same {
            self.same_failures + 1
        } else {
            1
        };
        if !is_same || previous.is_some_and(|(_, is_outdated)| is_outdated) {
            let mut note = Note::outcome(kind_of(run), &tests::result(run), moment);
            // Edits that came after a run began were not tested by it.
            if (run.is_pass() || run.is_failure())
                && self.has_open_edits()
                && self.edits.last.order < run.began
                && !tests::quotes_output(run)
            {
                let edits = std::mem::take(&mut self.edits);
                note =
                    Note::outcome(kind_of(run), &format!("{} after {}", note.text, edits.clause()), moment);
                note.fuller = edits.with_intents(&note.text);
                note.evidence
                    .extend(edits.evidence.into_iter().filter(|location| *location != moment.location));
            }
            note.topic = match run.verdict {
                Verdict::Passed(_) => Topic::Pass {
                    counts: run.counts,
                    is_alone: standing.suites.failures().next().is_none() && *news == News::None,
                },
                Verdict::Failed(_) => Topic::Failure { counts: run.counts },
                _ => Topic::None,
            };
            self.add(note, notes);
        }
        if let News::Weakened(weakenings) = news {
            for weakening in weakenings {
                let mut note = Note::outcome(
                    EntryKind::Failure,
                    &format!("The tests were weakened: {}", tests::weakened(weakening)),
                    moment,
                );
                note.evidence.push(weakening.failed_at.location.clone());
                self.add(note, notes);
            }
        }
        if self.same_failures == CIRCLE {
            let text =
                format!("Going round in circles: the tests have failed the same way {CIRCLE} times in a row");
            self.add(Note::outcome(EntryKind::Failure, &text, moment), notes);
        }
    }

    fn check(&mut self, check: &Check, news: &News, moment: &Moment, notes: &mut Vec<Note>) {
        if let News::Trend(trend) = news {
            let (Trend::KeepsFailing(problem) | Trend::Circles(problem, _)) = trend;
            self.remember(problem);
            return self.add(Note::outcome(EntryKind::Failure, &problems::trend(trend), moment), notes);
        }
        let told = self.told_problems.iter().position(|told| told.label == check.label);
        if let Some(index) = told.filter(|_| matches!(check.result, CheckResult::Passed | CheckResult::Calm))
        {
            let problem = self.told_problems.remove(index);
            self.add(Note::outcome(EntryKind::Recovered, &problems::mended(&problem), moment), notes);
        }
    }

    fn remember(&mut self, problem: &Problem) {
        self.told_problems.retain(|told| told.label != problem.label && told.kind.is_some());
        self.told_problems.push(problem.clone());
    }
}

/// The entry for a fact that needs no memory of earlier ones.
fn outcome(fact: &Fact, news: &News, moment: &Moment) -> Option<Note> {
    let (kind, text, topic) = match (fact, news) {
        (Fact::Commit(commit @ Commit::Made { hash, .. }), _) => {
            (EntryKind::Commit, delivery::commit(commit)?, Topic::Commit { hash: hash.clone() })
        }
        (Fact::Commit(commit), _) => (EntryKind::Failure, delivery::commit(commit)?, Topic::None),
        (Fact::Publication(failed), _) if failed.is_failure() => {
            (EntryKind::Failure, delivery::publication(failed)?, Topic::None)
        }
        (Fact::Publication(done), _) => {
            (EntryKind::Published, delivery::publication(done)?, Topic::Published(done.act()))
        }
        (_, News::Ci { state: state @ JobState::Failed, jobs }) => {
            (EntryKind::Failure, delivery::ci(*state, jobs), Topic::None)
        }
        (_, News::Ci { state: state @ JobState::Passed, jobs }) => {
            (EntryKind::Recovered, delivery::ci(*state, jobs), Topic::None)
        }
        (Fact::Refused(refusal), _) => (EntryKind::Cancelled, problems::refusal(refusal), Topic::None),
        _ => return None,
    };
    Some(Note { topic, ..Note::outcome(kind, &text, moment) })
}

/// Whether one command both makes the change and puts the file back.
fn is_taken_back(change: &Change, findings: &[Finding]) -> bool {
    let is_restoring = |kind: &ChangeKind| matches!(kind, ChangeKind::Restored { .. });
    findings.iter().take(64).any(|(_, fact, _)| matches!(fact, Fact::Changed(other) if other.place == change.place && is_restoring(&other.kind) != is_restoring(&change.kind)))
}

fn kind_of(run: &TestRun) -> EntryKind {
    match run.verdict {
        Verdict::Passed(_) => EntryKind::TestsPassed,
        Verdict::Failed(_) => EntryKind::TestsFailed,
        _ => EntryKind::TestsUnknown,
    }
}

/// Runs of one command that are less grave than another of it go untold.
fn gravity(run: &TestRun) -> u8 {
    u8::from(run.is_failure())
}
