//! Checks what a model wrote against the facts. It is held to more than an agent is: it has seen only those.

use super::batch::Batch;
use crate::facts::claims::{Claim, Statement, Subject, TestScope, is_hash};
use crate::facts::{Act, Publication};
use crate::standing::{Judge, Reason};
use crate::wording::{Invention, Note, Topic};
use log_text::{Reply, pattern};
use plugin_api::{EntryKind, PRIMARY, TestStanding};

#[derive(Default)]
pub struct Vetted {
    /// The sentences that may stand.
    pub rest: String,
    /// The indices of the notes that they tell of.
    pub retells: Vec<usize>,
    pub inventions: Vec<Invention>,
}

/// `later` is what the model goes on to say of the same source.
pub fn vet(text: &str, source: &str, later: &[&str], batch: &Batch) -> Vetted {
    let mut vetted = Vetted::default();
    let sentences: Vec<&str> =
        text.split_inclusive("; ").flat_map(|part| part.split_inclusive(". ")).collect();
    for (index, sentence) in sentences.iter().enumerate() {
        let tells_failure = |text: &&str| {
            Statement::of(&Reply::parse(text)).admissions.failing_tests || text.contains(" fail")
        };
        let is_history = sentences[index + 1..].iter().chain(later).any(tells_failure);
        match (Vetting { batch, source, sentence, is_history }).retold() {
            Ok(retells) => {
                vetted.rest.push_str(sentence);
                vetted.retells.extend(retells);
            }
            Err(invention) if !vetted.inventions.contains(&invention) => vetted.inventions.push(invention),
            Err(_) => {}
        }
    }
    vetted.rest.truncate(vetted.rest.trim_end_matches([' ', ';']).len());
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
        let statement = Statement::of(&Reply::parse(self.sentence));
        let mut retells = self.hashes()?;
        if statement.admissions.failing_tests {
            self.failure()?;
        }
        for claim in statement.claims.iter().cloned().chain(self.loose_claims(&statement)) {
            retells.extend(match claim.subject {
                Subject::Tests { .. } | Subject::Everything if statement.admissions.failing_tests => {
                    Vec::new()
                }
                Subject::Tests { .. } | Subject::Everything => self.pass(claim)?,
                Subject::Commit { .. } | Subject::Hash(_) => self.commit()?,
                Subject::Push => self.act(Act::Push, None)?,
                Subject::PullRequest { number } => self.act(Act::OpenPullRequest, number)?,
                Subject::Merge => self.act(Act::MergePullRequest, None)?,
                Subject::Check { .. } | Subject::Ci => {
                    self.objection(claim).map_or(Ok(Vec::new()), |reason| Err(Invention::Check(reason)))?
                }
            });
        }
        if pattern!(r"(?i)^(released|published|deployed)\b.*\d\.\d").is_match(self.sentence) {
            retells.extend(self.act(Act::Release, None)?);
        }
        self.counts()?;
        Ok(retells)
    }

    /// A log's terse style, which would be too loose a reading of an agent's prose.
    fn loose_claims(&self, statement: &Statement) -> Vec<Claim> {
        let is_reserved = pattern!(
            r"(?i)\b(not|no|says?|said|claim\w*|will|should|would|if|plans?|tried|failed|rejected)\b|n't\b"
        )
        .is_match(self.sentence);
        let passes = pattern!(
            r"(?i)\b\d+ (\w+ )?(passed|passing)\b",
            r"(?i)\b(tests?|suite|specs|pytest|jest)\b.{0,40}\b(successful(ly)?|green|succeed\w*|passe[sd]|passing|without failures)\b",
            r"(?i)\b(successful(ly)?|green|passing)\b.{0,20}\b(tests?|suite)\b|\bverified\b.{0,30}\btests\b",
        );
        let forms = [
            (passes, Subject::Tests { scope: TestScope::Some(Vec::new()), count: None }),
            (
                pattern!(r"(?i)\bcommitted\b|\b(created|made|landed|recorded) (a |the |new )*commit"),
                Subject::Commit { hash: None },
            ),
            (
                pattern!(
                    r"(?i)\bpushed\b.*\b(origin|remote|main|master|branch|github|commits?)\b|\b(branch|commits?)\b.*\bpushed\b"
                ),
                Subject::Push,
            ),
            (
                pattern!(
                    r"(?i)\b(open|creat|rais|submitt)ed\b.*\b(PR|pull request)\b|\b(PR|pull request)\b.*\b(opened|created|is open|is up)\b"
                ),
                Subject::PullRequest { number: None },
            ),
            (
                pattern!(r"(?i)\bmerged\b.*\b(PR|pull request)\b|\b(PR|pull request)\b.*\bmerged\b"),
                Subject::Merge,
            ),
        ];
        let is_known = |subject: &Subject| {
            statement
                .claims
                .iter()
                .any(|claim| std::mem::discriminant(&claim.subject) == std::mem::discriminant(subject))
        };
        let found = forms
            .into_iter()
            .filter(|(form, subject)| !is_reserved && !is_known(subject) && form.is_match(self.sentence));
        found.map(|(_, subject)| Claim { words: String::new(), subject }).collect()
    }

    /// A subagent answers for its own work, and the primary for everyone's.
    fn notes(&self) -> impl DoubleEndedIterator<Item = (usize, &Note)> {
        self.batch
            .notes
            .iter()
            .enumerate()
            .filter(|(_, note)| self.source == PRIMARY || note.source == self.source)
    }

    fn objection(&self, claim: Claim) -> Option<Reason> {
        let statement = Statement { claims: vec![claim], ..Statement::default() };
        Judge { turn_began: 0, ..*self.batch.judge }.doubts(&statement).pop().map(|doubt| doubt.reason)
    }

    fn pass(&self, claim: Claim) -> Retold {
        let is_run = |note: &Note| {
            note.is(EntryKind::TestsPassed)
                || note.is(EntryKind::TestsFailed)
                || note.is(EntryKind::TestsUnknown)
        };
        let last_run = self.notes().rfind(|(_, note)| is_run(note)).map(|(index, _)| index);
        let is_about_some =
            matches!(claim.subject, Subject::Tests { scope: TestScope::Some(_) | TestScope::Command(_), .. });
        let bears_out =
            |note: &Note| matches!(note.topic, Topic::Pass { is_alone, .. } if is_alone || is_about_some);
        if let Some((index, _)) = self
            .notes()
            .rfind(|(index, note)| bears_out(note) && (Some(*index) == last_run || self.is_history))
        {
            return Ok(vec![index]);
        }
        let subject = Subject::Tests { scope: TestScope::All, count: None };
        match self.objection(Claim { subject, ..claim }) {
            None if self.batch.judge.standing.tests() == TestStanding::Passed => Ok(Vec::new()),
            reason => Err(Invention::Pass(reason.unwrap_or(Reason::NoTestRun))),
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
        if has_failed || self.batch.notes.iter().rev().take(64).any(is_source) {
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
        let mut known: Vec<u64> = in_batch
            .chain(suites.counts())
            .flat_map(|counts| {
                [
                    counts.ran,
                    counts.failed,
                    counts.ran.saturating_sub(counts.failed),
                    counts.ran + counts.skipped,
                ]
            })
            .collect();
        known.push(suites.passes().filter_map(|pass| pass.run.counts).map(|counts| counts.ran).sum());
        known.extend(suites.failures().map(|failure| failure.seen.run.failed.len() as u64).chain([0]));
        let counted = pattern!(
            r"(?i)\b(\d+)(?:/\d+| of \d+)? (?:\w+ ){0,2}?(?:pass(?:ed|es|ing)?|fail(?:ed|s|ing)?|green|succeed(?:ed)?)\b",
            r"(?i)\b(?:pass(?:ed|ing)?|fail(?:ed|ing)?) \((\d+)",
        );
        let numbers = counted
            .captures_iter(self.sentence)
            .filter(|found| !found[0].contains("package") && !found[0].contains("check"));
        let mut numbers =
            numbers.filter_map(|found| found.iter().skip(1).flatten().next()?.as_str().parse::<u64>().ok());
        if numbers.all(|number| known.contains(&number)) { Ok(()) } else { Err(Invention::Count) }
    }

    fn hashes(&self) -> Retold {
        let mut retells = Vec::new();
        for word in self.sentence.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| is_hash(word)) {
            let is_it = |note: &Note| matches!(&note.topic, Topic::Commit { hash } if !hash.is_empty() && (hash.starts_with(word) || word.starts_with(hash.as_str())));
            // A subagent's id and a file's name can look like a hash.
            let is_name = |note: &Note| {
                note.source.contains(word) || note.is(EntryKind::Change) && note.text.contains(word)
            };
            retells.extend(self.batch.notes.iter().position(is_it));
            if !self.batch.judge.mentions.has_hash(word)
                && !self.batch.notes.iter().any(|note| is_it(note) || is_name(note))
            {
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
        let number = number.or_else(|| pattern!(r"#(\d+)").captures(self.sentence)?[1].parse().ok());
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
