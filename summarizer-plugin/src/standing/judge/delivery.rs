//! Claims about commits, pushes and pull requests.

use super::evidence::{Judge, Objection};
use crate::facts::{Act, Commit, Moment, Publication, Unseen};
use crate::standing::doubts::Reason;
use crate::standing::whole::Standing;

impl Judge<'_> {
    pub(super) fn commit(&self, hash: Option<&str>) -> Objection {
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

    pub(super) fn act(&self, act: Act) -> Objection {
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
}
