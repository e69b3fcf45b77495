//! What has changed: on balance, and in which order.

use crate::facts::{Change, ChangeKind, EditedTest, Moment, Suite};
use crate::runners::Family;
use crate::shell::{Place, is_within};
use log_text::is_code;
use std::collections::{BTreeMap, VecDeque};

const MAX_TOUCHES: usize = 512;
const MAX_FILES: usize = 4096;

/// One change of code.
#[derive(Clone, Debug, PartialEq)]
pub struct Touch {
    pub place: Place,
    pub kind: ChangeKind,
    pub moment: Moment,
    /// `None` where the log does not show its lines.
    pub tests: Option<Vec<EditedTest>>,
}

/// What has come of a file, all told.
#[derive(Clone, Debug, PartialEq)]
pub enum Net {
    Edited,
    Written,
    MovedFrom(String),
    Deleted,
}

#[derive(Clone, Default)]
pub struct Changes {
    journal: VecDeque<Touch>,
    /// The project's files, each with the order of its first change.
    files: BTreeMap<String, (Net, u64)>,
    /// The last change to the project, also of prose.
    pub latest: Option<Moment>,
    /// Since when the work has been in a stash.
    pub set_aside: Option<Moment>,
    /// The last command other than git that changed files without naming them.
    pub unnamed_by: Option<String>,
}

impl Touch {
    /// Whether it can change the result of a suite that lies elsewhere than the file, or is in another language.
    pub fn may_affect(&self, suite: &Suite) -> bool {
        self.place.is_project() && suite.directory().is_project()
            || is_within(self.place.path(), suite.directory().path())
    }

    pub fn affects(&self, suite: &Suite) -> bool {
        let is_foreign = matches!((Family::of_file(self.place.path()), suite.family), (Some(ours), Some(theirs)) if ours != theirs);
        let is_unnamed = matches!(self.kind, ChangeKind::Unnamed { .. }) && self.may_affect(suite);
        is_unnamed
            || !is_foreign
                && suite.scopes.iter().any(|scope| is_within(self.place.path(), scope.directory.path()))
    }
}

impl Changes {
    /// If the change takes others back, gives the order of the first of those.
    pub fn add(&mut self, change: &Change, moment: &Moment, last_commit: u64) -> Option<u64> {
        let path = change.place.path();
        if change.place.is_project() {
            self.latest = Some(moment.clone());
            if let Some(stashed) = self.set_aside.take() {
                self.touch(&Place::default(), ChangeKind::Unnamed { by: "git stash".into() }, &stashed);
            }
        }
        let created = self.files.get(path).filter(|(net, _)| *net == Net::Written).map(|(_, first)| *first);
        let undone_after = match change.kind {
            ChangeKind::Restored { as_of } => Some(as_of.unwrap_or(last_commit)),
            ChangeKind::Deleted => created.filter(|first| *first > last_commit).map(|first| first - 1),
            _ => None,
        };
        let Some(after) = undone_after else {
            self.balance(change, moment.order);
            self.touch(&change.place, change.kind.clone(), moment);
            return None;
        };
        let is_undone = |touch: &Touch| touch.moment.order > after && is_within(touch.place.path(), path);
        let first =
            self.journal.iter().filter(|touch| is_undone(touch)).map(|touch| touch.moment.order).min();
        self.journal.retain(|touch| !is_undone(touch));
        self.files.retain(|file, (_, first)| *first <= after || !is_within(file, path));
        first
    }

    /// Notes a change of code, if it is one.
    pub fn touch(&mut self, place: &Place, kind: ChangeKind, moment: &Moment) {
        let moved_to_code = matches!(&kind, ChangeKind::Moved { to } if is_code(to.path()));
        if moved_to_code || is_code(place.path()) {
            self.journal.drain(..self.journal.len().saturating_sub(MAX_TOUCHES));
            self.journal.push_back(Touch { place: place.clone(), kind, moment: moment.clone(), tests: None });
        }
    }

    /// Notes what the last change of this file did to its tests.
    pub fn describe(&mut self, place: &Place, tests: &[EditedTest]) {
        let last = self.journal.iter_mut().rfind(|touch| touch.place == *place);
        last.into_iter().for_each(|touch| _ = touch.tests.get_or_insert_with(|| tests.to_vec()));
    }

    /// The changes of code after this order, oldest first.
    pub fn since(&self, order: u64) -> impl DoubleEndedIterator<Item = &Touch> + Clone {
        self.journal.iter().filter(move |touch| touch.moment.order > order)
    }

    /// The first change of the project's code after this order.
    pub fn first_since(&self, order: u64) -> Option<&Touch> {
        self.since(order).find(|touch| touch.place.is_project())
    }

    pub fn files(&self) -> impl Iterator<Item = (&str, &Net)> {
        self.files.iter().map(|(path, (net, _))| (path.as_str(), net))
    }

    fn balance(&mut self, change: &Change, order: u64) {
        let Place::Project(path) = &change.place else { return };
        let (known, first) = match &change.kind {
            ChangeKind::Unnamed { by } if by.starts_with("git ") => return,
            ChangeKind::Unnamed { by } => return self.unnamed_by = Some(by.clone()),
            _ => self.files.remove(path).map_or((None, order), |(net, first)| (Some(net), first)),
        };
        let (path, net) = match (&change.kind, known) {
            (ChangeKind::Moved { to: Place::Project(to) }, Some(Net::Written)) => (to, Net::Written),
            (ChangeKind::Moved { to: Place::Project(to) }, _) => (to, Net::MovedFrom(path.clone())),
            (ChangeKind::Deleted, Some(Net::Written)) => return,
            (ChangeKind::Deleted | ChangeKind::Moved { .. }, _) => (path, Net::Deleted),
            (ChangeKind::Written, None) => (path, Net::Written),
            (_, None | Some(Net::Deleted)) => (path, Net::Edited),
            (_, Some(known)) => (path, known),
        };
        if net == Net::Deleted {
            self.files.retain(|file, (net, _)| *net != Net::Written || !is_within(file, path));
        }
        if self.files.len() < MAX_FILES {
            self.files.insert(path.clone(), (net, first));
        }
    }
}
