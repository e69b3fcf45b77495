//! Commits, pushes, pull requests and releases.

use crate::facts::{Act, Commit, Moment, Publication};

const MAX_COMMITS: usize = 200;
const MAX_PUBLICATIONS: usize = 32;

#[derive(Clone, Debug)]
pub struct Made {
    /// Empty when the log does not show it.
    pub hash: String,
    pub subject: String,
    pub moment: Moment,
}

#[derive(Clone, Default)]
pub struct Delivery {
    /// The latest, oldest first. An amended commit takes the place of the one before.
    pub commits: Vec<Made>,
    pub commit_count: u64,
    /// The last try, if it did not surely succeed.
    pub attempt: Option<(Commit, Moment)>,
    /// The order at which git last showed that all is committed.
    pub clean_at: u64,
    /// Oldest first. Only the last try of each act may be one that did not succeed.
    pub publications: Vec<(Publication, Moment)>,
}

impl Delivery {
    pub fn add_commit(&mut self, commit: &Commit, moment: &Moment) {
        self.attempt = None;
        match commit {
            Commit::Made { hash, subject, is_amended } => {
                let amended = is_amended.then(|| self.commits.pop()).flatten();
                self.commit_count += u64::from(amended.is_none());
                let subject =
                    amended.filter(|_| subject.is_empty()).map_or(subject.clone(), |amended| amended.subject);
                self.commits.drain(..self.commits.len().saturating_sub(MAX_COMMITS));
                self.commits.push(Made { hash: hash.clone(), subject, moment: moment.clone() });
            }
            Commit::NotNeeded { .. } => self.clean_at = moment.order,
            _ => self.attempt = Some((commit.clone(), moment.clone())),
        }
    }

    pub fn tree_is_clean(&mut self, moment: &Moment) {
        (self.clean_at, self.attempt) = (moment.order, None);
    }

    pub fn add_publication(&mut self, new: &Publication, moment: &Moment) {
        let is_replaced = |(known, when): &(Publication, Moment)| match known {
            // One push can have a ref accepted and another refused.
            _ if known.act() != new.act() || when.order == moment.order => false,
            Publication::Unknown(_) | Publication::UpToDate => true,
            Publication::Pushed { .. } => matches!(new, Publication::Pushed { .. }),
            known => known.is_failure(),
        };
        self.publications.retain(|known| !is_replaced(known));
        self.publications.drain(..self.publications.len().saturating_sub(MAX_PUBLICATIONS));
        self.publications.push((new.clone(), moment.clone()));
    }

    pub fn last_commit_order(&self) -> u64 {
        self.commits.last().map_or(0, |commit| commit.moment.order)
    }

    pub fn last(&self, act: Act) -> Option<&(Publication, Moment)> {
        self.publications.iter().rfind(|(publication, _)| publication.act() == act)
    }

    /// The last time that the remote surely got new commits, or had them all.
    pub fn last_push(&self) -> Option<&(Publication, Moment)> {
        let brings_commits = |publication: &Publication| {
            matches!(
                publication,
                Publication::Pushed { .. } | Publication::UpToDate | Publication::PullRequest { .. }
            )
        };
        self.publications.iter().rfind(|(publication, _)| brings_commits(publication))
    }

    pub fn unpushed(&self) -> usize {
        let pushed = self.last_push().map_or(0, |(_, moment)| moment.order);
        self.commits.iter().filter(|commit| commit.moment.order > pushed).count()
    }
}
