//! Checks what a model wrote against the facts. It is held to more than an agent is: it has seen only those.

use super::batch::Batch;
use super::figures::{self, Count, Hash};
use super::reports::{self, Reading, Report};
use crate::facts::claims::{Claim, Statement, Subject, TestScope};
use crate::facts::{Act, Publication};
use crate::standing::{Judge, Reason};
use crate::wording::{Invention, Note, NoteKind, Topic};
use log_text::{Reply, pattern};
use plugin_api::{EntryKind, PRIMARY, TestStanding};
use std::mem::discriminant;

const RECENT_NOTES: usize = 64;

#[derive(Default)]
pub struct Vetted {
    /// The sentences that may stand.
    pub rest: String,
    /// The indices of the notes that they tell of.
    pub retells: Vec<usize>,
    pub inventions: Vec<Invention>,
    /// The indices of notes that the rules tell in place of a sentence that would mislead.
    pub instead: Vec<usize>,
}

/// `later` is what the model goes on to say of the same source.
pub fn vet(text: &str, source: &str, later: &[&str], batch: &Batch) -> Vetted {
    let mut vetted = Vetted::default();
    let sentences = reports::sentences(text);
    for (index, sentence) in sentences.iter().enumerate() {
        let is_history =
            sentences[index + 1..].iter().chain(later).any(|text| Reading::of(text).tells_failure);
        let vetting = Vetting { batch, source, sentence, is_history };
        match vetting.retold().map(|retells| (vetting.outdating(&retells), retells)) {
            Ok((Some(change), retells)) => vetted.instead.extend(retells.into_iter().chain([change])),
            Ok((None, retells)) => {
                vetted.rest.push_str(sentence);
                vetted.retells.extend(retells);
            }
            Err(invention) if !vetted.inventions.contains(&invention) => vetted.inventions.push(invention),
            Err(_) => {}
        }
    }
    vetted.rest.truncate(vetted.rest.trim_end_matches([' ', ';', '；']).len());
    vetted
}

struct Vetting<'a> {
    batch: &'a Batch<'a>,
    source: &'a str,
    sentence: &'a str,
    /// Whether the model goes on to tell of a failure.
    is_history: bool,
}

type Retold = Result<Vec<usize>, Invention>;

impl Vetting<'_> {
    fn retold(&self) -> Retold {
        let reading = Reading::of(self.sentence);
        let mut retells = self.hashes()?;
        if reading.tells_failure {
            self.failure()?;
        }
        let is_quoted = |report: &Report| report.is_hearsay && self.was_said(&report.subject);
        for report in reading.reports.iter().filter(|report| !is_quoted(report)) {
            retells.extend(match report.subject {
                Subject::Tests { .. } | Subject::Everything => self.pass(report)?,
                Subject::Commit { .. } => self.commit()?,
                Subject::Hash(_) => Vec::new(),
                Subject::Push => self.act(Act::Push, None)?,
                Subject::PullRequest { number } => self.act(Act::OpenPullRequest, number)?,
                Subject::Merge => self.act(Act::MergePullRequest, None)?,
                Subject::Check { .. } | Subject::Ci => self
                    .objection(report.subject.clone())
                    .map_or(Ok(Vec::new()), |reason| Err(Invention::Check(reason.into())))?,
            });
        }
        if pattern!(r"(?i)^(released|published|deployed|shipped)\b.*\d\.\d").is_match(self.sentence) {
            retells.extend(self.act(Act::Release, None)?);
        }
        if !reading.reports.iter().any(is_quoted) {
            self.counts()?;
        }
        Ok(retells)
    }

    /// Whether the agent did say such a thing.
    fn was_said(&self, subject: &Subject) -> bool {
        let is_speech = |note: &&Note| note.is(EntryKind::Reply) || note.kind == NoteKind::Commentary;
        let said = self.batch.notes.iter().rev().filter(is_speech).take(RECENT_NOTES);
        said.flat_map(|note| reports::sentences(note.fuller.as_ref().unwrap_or(&note.text)))
            .flat_map(|sentence| Reading::of(sentence).reports)
            .any(|report| discriminant(&report.subject) == discriminant(subject))
    }

    /// The note of a change that came after a retold pass, and that no run has tested.
    fn outdating(&self, retells: &[usize]) -> Option<usize> {
        let (notes, standing) = (self.batch.notes, self.batch.judge.standing);
        let pass = retells.iter().find(|index| notes[**index].is(EntryKind::TestsPassed))?;
        let change = notes.iter().rposition(|note| note.is(EntryKind::Change))?;
        (change > *pass && standing.tests() == TestStanding::Stale).then_some(change)
    }

    /// A subagent answers for its own work, and the primary for everyone's.
    fn notes(&self) -> impl DoubleEndedIterator<Item = (usize, &Note)> {
        self.batch
            .notes
            .iter()
            .enumerate()
            .filter(|(_, note)| self.source == PRIMARY || note.source == self.source)
    }

    fn objection(&self, subject: Subject) -> Option<Reason> {
        let statement =
            Statement { claims: vec![Claim { words: String::new(), subject }], ..Statement::default() };
        Judge { turn_began: 0, ..*self.batch.judge }.doubts(&statement).pop().map(|doubt| doubt.reason)
    }

    fn pass(&self, report: &Report) -> Retold {
        let failures = self.batch.judge.standing.suites.failures();
        let is_named = |name: &str| {
            report
                .clause
                .split(|c: char| !c.is_alphanumeric() && c != '_')
                .any(|word| word.eq_ignore_ascii_case(name))
        };
        let names_a_failure = failures
            .flat_map(|failure| &failure.seen.run.failed)
            .any(|test| !test.name.is_empty() && is_named(&test.name));
        let is_run = |note: &Note| {
            note.is(EntryKind::TestsPassed)
                || note.is(EntryKind::TestsFailed)
                || note.is(EntryKind::TestsUnknown)
        };
        let last_run = self.notes().rfind(|(_, note)| is_run(note)).map(|(index, _)| index);
        let is_about_some = !names_a_failure
            && matches!(
                report.subject,
                Subject::Tests { scope: TestScope::Some(_) | TestScope::Command(_), .. }
            );
        let bears_out =
            |note: &Note| matches!(note.topic, Topic::Pass { is_alone, .. } if is_alone || is_about_some);
        if let Some((index, _)) = self
            .notes()
            .rfind(|(index, note)| bears_out(note) && (Some(*index) == last_run || self.is_history))
        {
            return Ok(vec![index]);
        }
        match self.objection(Subject::Tests { scope: TestScope::All, count: None }) {
            None if self.batch.judge.standing.tests() == TestStanding::Passed => Ok(Vec::new()),
            reason => Err(Invention::Pass(reason.unwrap_or(Reason::NoTestRun).into())),
        }
    }

    fn failure(&self) -> Result<(), Invention> {
        // The person's or the agent's own word of a failure may be retold too.
        let is_source = |note: &Note| {
            note.is(EntryKind::TestsFailed)
                || note.is(EntryKind::TestsUnknown)
                || note.is(EntryKind::Failure)
                || Statement::of(&Reply::parse(&note.text)).admissions.failing_tests
        };
        let suites = &self.batch.judge.standing.suites;
        let has_failed =
            suites.failures().next().is_some() || suites.counts().any(|counts| counts.failed > 0);
        if has_failed || self.batch.notes.iter().rev().take(RECENT_NOTES).any(is_source) {
            Ok(())
        } else {
            Err(Invention::Failure)
        }
    }

    fn counts(&self) -> Result<(), Invention> {
        let suites = &self.batch.judge.standing.suites;
        let in_batch = self.batch.notes.iter().filter_map(|note| match note.topic {
            Topic::Pass { counts, .. } | Topic::Failure { counts } => counts,
            _ => None,
        });
        let runs: Vec<_> = in_batch.chain(suites.counts()).collect();
        let mut failed: Vec<u64> = runs.iter().map(|counts| counts.failed).chain([0]).collect();
        failed.extend(suites.failures().map(|failure| failure.seen.run.failed.len() as u64));
        let mut others: Vec<u64> = runs
            .iter()
            .flat_map(|counts| {
                [counts.ran, counts.ran.saturating_sub(counts.failed), counts.ran + counts.skipped]
            })
            .collect();
        others.push(suites.passes().filter_map(|pass| pass.run.counts).map(|counts| counts.ran).sum());
        let is_known =
            |count: &Count| if count.is_of_failures { &failed } else { &others }.contains(&count.number);
        if figures::counts(self.sentence).iter().all(is_known) { Ok(()) } else { Err(Invention::Count) }
    }

    fn hashes(&self) -> Retold {
        let (mut retells, made) = (Vec::new(), &self.batch.judge.standing.delivery.commits);
        for Hash { digits, is_of_new_commit } in figures::hashes(self.sentence) {
            let is_same = |hash: &str| !hash.is_empty() && hash.starts_with(&digits);
            let is_it = |note: &Note| matches!(&note.topic, Topic::Commit { hash } if is_same(hash));
            // A subagent's id and a file's name can look like a hash.
            let is_name = |note: &Note| {
                note.source.contains(&digits) || note.is(EntryKind::Change) && note.text.contains(&digits)
            };
            // The log may have shown it in full, or only after a quiet commit.
            let may_be_made =
                made.iter().any(|commit| digits.starts_with(&commit.hash) || is_same(&commit.hash));
            let is_shown = self.batch.judge.mentions.has_hash(&digits) && (may_be_made || !is_of_new_commit);
            retells.extend(self.batch.notes.iter().position(is_it));
            if !is_shown && !self.batch.notes.iter().any(|note| is_it(note) || is_name(note)) {
                return Err(Invention::Hash);
            }
        }
        Ok(retells)
    }

    /// An earlier commit does not vouch for work that came after it.
    fn commit(&self) -> Retold {
        let standing = self.batch.judge.standing;
        let last_change = standing.changes.latest.as_ref().map_or(0, |change| change.order);
        let is_committed =
            standing.delivery.last_commit_order() > last_change && standing.delivery.attempt.is_none();
        match self.notes().rfind(|(_, note)| matches!(note.topic, Topic::Commit { .. })) {
            Some((index, _)) => Ok(vec![index]),
            None if is_committed => Ok(Vec::new()),
            None => Err(Invention::Commit),
        }
    }

    fn act(&self, act: Act, number: Option<u32>) -> Retold {
        let delivery = &self.batch.judge.standing.delivery;
        let number = number.or_else(|| {
            pattern!(r"(?:[#!]|(?i:\bPR|request) |/pull/)(\d+)").captures(self.sentence)?[1].parse().ok()
        });
        let is_done = |(publication, _): &(Publication, _)| match publication {
            Publication::PullRequest { number: Some(own), .. }
            | Publication::Merged { number: Some(own), .. }
                if number.is_some_and(|number| number != *own) =>
            {
                false
            }
            Publication::Unknown(_) => false,
            other => other.act() == act && !other.is_failure(),
        };
        let in_batch =
            self.notes().rfind(|(_, note)| note.topic == Topic::Published(act)).map(|(index, _)| index);
        let is_current = in_batch.is_some() || act != Act::Push || delivery.unpushed() == 0;
        if is_current && delivery.publications.iter().any(is_done) {
            Ok(in_batch.into_iter().collect())
        } else {
            Err(Invention::Act(act))
        }
    }
}
