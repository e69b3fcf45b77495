use super::changes::Changes;
use super::ci::Ci;
use super::delivery::Delivery;
use super::problems::{Problems, Trend};
use super::suites::Suites;
use super::weakening::Weakening;
use crate::facts::{
    Change, ChangeKind, CiReport, Commit, Fact, JobState, Moment, Publication, Refusal, TestRun, Unseen,
};
use plugin_api::TestStanding;

const MAX_REFUSALS: usize = 8;

#[derive(Clone, Default)]
pub struct Standing {
    pub changes: Changes,
    pub suites: Suites,
    pub problems: Problems,
    pub delivery: Delivery,
    pub ci: Option<Ci>,
    /// This turn's refused edits, of files that have not changed since.
    pub refused_edits: Vec<(Refusal, Moment)>,
    /// The order at which the person last spoke.
    pub turn_began: u64,
    /// For each of [`Unseen::ALL`], the order at which it last may have happened.
    unseen: [u64; Unseen::ALL.len()],
}

/// What a fact means beside those before it.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum News {
    #[default]
    None,
    /// The run was of the code without the work, which was stashed.
    Baseline,
    Weakened(Vec<Weakening>),
    /// The change took back the cause of a failure, which no longer stands.
    FailureUndone,
    Trend(Trend),
    /// CI stands otherwise than when it was last seen.
    Ci {
        state: JobState,
        jobs: Vec<String>,
    },
}

impl Standing {
    /// Takes in a fact, and corrects it where earlier ones show that it proves less than it seems to.
    pub fn apply(&mut self, fact: &mut Fact, moment: &Moment) -> News {
        match fact {
            Fact::Changed(change) => return self.change(change, moment),
            Fact::TestsEdited(place, tests) => self.changes.describe(place, tests),
            Fact::Tidied => self.problems.files_changed(),
            Fact::SetAside => self.changes.set_aside = Some(moment.clone()),
            Fact::BroughtBack if self.changes.set_aside.take().is_some() => {}
            Fact::BroughtBack => self.changes.touch(
                &Default::default(),
                ChangeKind::Unnamed { by: "git stash".into() },
                moment,
            ),
            Fact::Tested(run) => return self.test(run, moment),
            Fact::Checked(_) if self.changes.set_aside.is_some() => {}
            Fact::Checked(check) => return self.problems.add(check, moment).map_or(News::None, News::Trend),
            Fact::Commit(commit) => {
                self.delivery.add_commit(commit, moment);
                // A red run stays red until a push starts another, but a green one is not of this commit.
                if let (Some(ci), Commit::Made { .. }) =
                    (self.ci.as_mut().filter(|ci| ci.state() != JobState::Failed), commit)
                {
                    ci.outdated_by.get_or_insert_with(|| moment.clone());
                }
            }
            Fact::PassedTheHook => self.suites.hook_passed(&self.changes),
            Fact::TreeIsClean => self.delivery.tree_is_clean(moment),
            Fact::Publication(publication) => {
                self.delivery.add_publication(publication, moment);
                if let (Some(ci), Publication::Pushed { .. }) = (&mut self.ci, publication) {
                    ci.outdated_by.get_or_insert_with(|| moment.clone());
                }
            }
            Fact::Ci(report) => return self.look_at_ci(report, moment),
            Fact::Refused(refusal) if refusal.is_edit && self.refused_edits.len() < MAX_REFUSALS => {
                self.refused_edits.retain(|(known, _)| known.subject != refusal.subject);
                self.refused_edits.push((refusal.clone(), moment.clone()));
            }
            Fact::Refused(_) => {}
            Fact::OutOfSight(unseen) => {
                self.unseen[*unseen as usize] = moment.order;
                if *unseen == Unseen::Checks {
                    self.problems.checked_out_of_sight();
                }
            }
        }
        News::None
    }

    pub fn begin_turn(&mut self, moment: &Moment) {
        self.turn_began = moment.order;
        self.problems.begin_turn();
        self.refused_edits.clear();
        // What stays in a stash over a prompt is no comparison: the work goes on without it.
        if let Some(stashed) = self.changes.set_aside.take() {
            self.changes.touch(&Default::default(), ChangeKind::Unnamed { by: "git stash".into() }, &stashed);
        }
    }

    pub fn tests(&self) -> TestStanding {
        self.suites.standing(&self.changes)
    }

    /// Where each failure that stands was shown.
    pub fn open_failures(&self) -> impl Iterator<Item = &Moment> {
        let tests = self.suites.failures().map(|failure| &failure.seen.moment);
        let weakenings = self.suites.weakenings().iter().map(|weakening| &weakening.moment);
        let checks = self.problems.open().iter().map(|problem| &problem.moment);
        let publications =
            self.delivery.publications.iter().filter(|(publication, _)| publication.is_failure());
        let ci = self.ci.iter().filter(|ci| ci.state() == JobState::Failed).map(|ci| &ci.moment);
        let deliveries = publications
            .map(|(_, moment)| moment)
            .chain(self.delivery.attempt.iter().map(|(_, moment)| moment));
        tests.chain(weakenings).chain(checks).chain(ci).chain(deliveries)
    }

    /// The order at which this may last have happened out of sight; 0 if it never may have.
    pub fn unseen(&self, what: Unseen) -> u64 {
        self.unseen[what as usize]
    }

    fn change(&mut self, change: &Change, moment: &Moment) -> News {
        if change.place.is_project() {
            self.problems.files_changed();
            self.refused_edits.retain(|(refusal, _)| !refusal.subject.ends_with(change.place.path()));
        }
        let Some(first) = self.changes.add(change, moment, self.delivery.last_commit_order()) else {
            return News::None;
        };
        let by_backup = matches!(change.kind, ChangeKind::Restored { as_of: Some(_) });
        let is_undone = self.suites.undo(first, &change.place, by_backup, &self.changes);
        // A run that still counts has tested what is now taken back.
        if self.suites.ran_since(first) {
            self.changes.touch(&change.place, change.kind.clone(), moment);
        }
        if is_undone { News::FailureUndone } else { News::None }
    }

    fn test(&mut self, run: &mut TestRun, moment: &Moment) -> News {
        if self.changes.set_aside.is_some() {
            return News::Baseline;
        }
        self.suites.vet(run, &self.changes);
        if run.is_pass() {
            self.problems.tests_passed();
        }
        let weakened = self.suites.add(run, moment, &self.changes);
        if weakened.is_empty() { News::None } else { News::Weakened(weakened) }
    }

    fn look_at_ci(&mut self, report: &CiReport, moment: &Moment) -> News {
        let told = |ci: &Ci| (ci.state(), ci.names(ci.state()));
        let before = self.ci.as_ref().filter(|ci| ci.outdated_by.is_none()).map(told);
        let known = self.ci.take();
        let (state, jobs) = told(self.ci.insert(Ci::after(known, report, moment)));
        if before.is_some_and(|before| before == (state, jobs.clone())) {
            News::None
        } else {
            News::Ci { state, jobs }
        }
    }
}
