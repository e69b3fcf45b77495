//! Claims, judged against the standing.

mod checks;
mod delivery;
mod evidence;
mod suites;

pub use evidence::Judge;

use super::doubts::{Doubt, Reason};
use crate::facts::Act;
use crate::facts::claims::{Admissions, Statement, Subject, TestScope};
use crate::shell::CheckKind;
use evidence::Objection;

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
}
