//! Follows many sessions on one thread, within one time budget. Others only help with the first reading.

use super::attention;
use super::lineup::{self, Lineup};
use super::projects::Projects;
use crate::brief::{Brief, Briefer, Git};
use crate::sessions::{BARE_FORK, Process, ReadAhead, Roster, Session};
use crate::{Setup, Waker};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

/// How long one [`Board::update`] may keep the host from its input.
const BUDGET: Duration = Duration::from_millis(8);
/// A session that has taken this long without catching up lets all others go first.
const FAIR_SHARE: Duration = Duration::from_millis(200);

/// How many logs may be read ahead, or wait for that.
const MAX_OPENING: usize = 8;

/// One session, as the board shows it.
#[derive(Clone, Copy)]
pub struct Card<'a> {
    pub brief: &'a Brief,
    pub process: &'a Process,
    /// What is wrong with its logs, and what of its project's settings is ignored.
    pub notices: [&'a [String]; 2],
}

impl Card<'_> {
    /// Whether the brief may lack something that happened.
    pub fn has_faulty_log(&self) -> bool {
        self.notices[0].iter().any(|notice| notice != BARE_FORK)
    }
}

/// Whose turn it is, the first first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Priority {
    Live,
    Opening,
    Unopened,
    Slow,
}

struct Watched {
    session: Session,
    modified: SystemTime,
    /// Made when its turn comes, so that the first rows wait for no others.
    briefer: Option<Briefer>,
    /// Since it last caught up.
    spent: Duration,
}

impl Watched {
    fn brief(&self) -> Option<&Brief> {
        self.briefer.as_ref()?.brief()
    }

    fn priority(&self) -> Priority {
        match &self.briefer {
            None => Priority::Unopened,
            Some(_) if self.spent > FAIR_SHARE => Priority::Slow,
            Some(briefer) if briefer.brief().is_none() => Priority::Opening,
            Some(_) => Priority::Live,
        }
    }

    fn last_active(&self) -> SystemTime {
        let heard_ms = self.brief().and_then(|brief| u64::try_from(brief.since_ms).ok()).unwrap_or(0);
        self.modified.max(UNIX_EPOCH + Duration::from_millis(heard_ms))
    }
}

pub struct Board {
    roster: Option<(Roster, Duration)>,
    projects: Projects,
    subagents: bool,
    /// By a number that counts up, so the sessions that were found first, the newest, are read first.
    watched: BTreeMap<u64, Watched>,
    numbers: HashMap<String, u64>,
    woken: Arc<Mutex<Vec<u64>>>,
    pending: BTreeSet<(Priority, u64)>,
    /// The sessions that may be read ahead, each with the time at which it stops holding up the next.
    opening: Vec<(u64, Instant)>,
    waker: Waker,
}

impl Board {
    /// Of `setup` it takes the command line's options and the plugins already loaded, but not the project.
    pub fn new(setup: &Setup, lineup: Lineup, subagents: bool, waker: Waker) -> Self {
        let mut board = Board {
            roster: None,
            projects: Projects::new(setup, waker.clone()),
            subagents,
            watched: BTreeMap::new(),
            numbers: HashMap::new(),
            woken: Arc::default(),
            pending: BTreeSet::new(),
            opening: Vec::new(),
            waker: waker.clone(),
        };
        match lineup {
            Lineup::Recent(window) => {
                board.roster = Some((lineup::roster(setup.folders().clone(), window, waker), window))
            }
            Lineup::Found(window, roster) => board.roster = Some((*roster, window)),
            Lineup::Only(sessions) => {
                sessions.into_iter().for_each(|session| board.admit(session, SystemTime::now()))
            }
        }
        board
    }

    /// Call it at once, whenever the waker fires, and at [`Board::deadline`]. It works for a few
    /// milliseconds, shows each new brief to `each`, and returns whether anything is different.
    pub fn update(&mut self, mut each: impl FnMut(&Brief)) -> bool {
        let (mut changed, began) = (self.take_roster(), Instant::now());
        let has_new_setup = self.projects.refresh();
        for (&number, watched) in &mut self.watched {
            let Some(briefer) = &mut watched.briefer else { continue };
            if has_new_setup {
                briefer.apply(self.projects.setup_of(&watched.session));
            }
            if has_new_setup || briefer.deadline().is_some_and(|deadline| deadline <= began) {
                self.pending.insert((watched.priority(), number));
            }
        }

        let deadline = began + BUDGET;
        while Instant::now() < deadline
            && let Some(turn @ (priority, number)) = self.next_turn()
        {
            self.pending.remove(&turn);
            if priority == Priority::Unopened {
                self.open(number);
            }
            if let Some(brief) = self.read(number, deadline) {
                each(brief);
                changed = true;
            }
        }
        if self.next_turn().is_some() {
            (self.waker)();
        } else if self.pending.is_empty() && self.opening.is_empty() {
            changed |= self.retire_old();
            self.assign_git();
        }
        changed || has_new_setup
    }

    pub fn deadline(&self) -> Option<Instant> {
        let briefers = self.watched.values().filter_map(|watched| watched.briefer.as_ref()?.deadline());
        briefers.chain(self.opening.iter().map(|(_, until)| *until)).min()
    }

    /// The sessions that have been read, those that most need a person first.
    pub fn cards(&self) -> Vec<Card<'_>> {
        let cards = self.watched.values().filter_map(|watched| {
            let briefer = watched.briefer.as_ref()?;
            let notices = [briefer.notices(), self.projects.get(&watched.session.directory).notices()];
            Some(Card { brief: briefer.brief()?, process: briefer.process(), notices })
        });
        let mut cards: Vec<Card> = cards.collect();
        cards.sort_by_key(|card| attention::rank(card.brief));
        cards
    }

    /// How many sessions have no card yet.
    pub fn unread(&self) -> usize {
        self.watched.values().filter(|watched| watched.brief().is_none()).count()
    }

    /// Whether every card is there, with git's rows.
    pub fn is_complete(&self) -> bool {
        let awaits_git = |watched: &Watched| watched.briefer.as_ref().is_some_and(Briefer::awaits_git);
        self.unread() == 0 && self.pending.is_empty() && !self.watched.values().any(awaits_git)
    }

    /// Why sessions may be missing.
    pub fn notices(&self) -> Vec<String> {
        self.roster.iter().flat_map(|(roster, _)| roster.notices()).map(str::to_owned).collect()
    }

    /// A person is looking at this session, and may have changed its work tree meanwhile.
    pub fn recheck_git(&mut self, id: &str) {
        let watched = self.numbers.get(id).and_then(|number| self.watched.get_mut(number));
        watched.and_then(|watched| watched.briefer.as_mut()).into_iter().for_each(Briefer::recheck_git);
    }

    /// The setup for a rail of this session.
    pub fn setup_for(&mut self, session: &Session) -> Setup {
        let setup = self.projects.setup_of(session);
        setup.for_project(&setup.folders().project)
    }

    /// Whether there is work for an update, now or soon.
    pub fn is_reading(&self) -> bool {
        self.watched.values().flat_map(|watched| &watched.briefer).any(Briefer::is_reading_ahead)
            || !self.pending.is_empty()
            || !self.woken.lock().unwrap_or_else(PoisonError::into_inner).is_empty()
    }

    fn next_turn(&mut self) -> Option<(Priority, u64)> {
        let woken = std::mem::take(&mut *self.woken.lock().unwrap_or_else(PoisonError::into_inner));
        self.pending.extend(
            woken.into_iter().filter_map(|number| Some((self.watched.get(&number)?.priority(), number))),
        );
        let is_unread =
            |number: &u64| self.watched.get(number).is_some_and(|watched| watched.brief().is_none());
        self.opening.retain(|(number, until)| is_unread(number) && Instant::now() < *until);
        let first = *self.pending.first()?;
        // The thread that reads ahead must not run out of logs while this one is busy.
        let needs_more = first.0 == Priority::Opening && self.opening.len() < MAX_OPENING;
        let unopened = self.pending.range((Priority::Unopened, 0)..(Priority::Slow, 0)).next();
        Some(unopened.filter(|_| needs_more).copied().unwrap_or(first))
    }

    fn take_roster(&mut self) -> bool {
        let Some((roster, window)) = &mut self.roster else { return false };
        // The roster does not announce that a session has grown, which brings a retired one back.
        if !roster.refresh() && self.numbers.len() == self.watched.len() {
            return false;
        }
        let mut listed = BTreeSet::<u64>::new();
        let mut found = Vec::new();
        for sighting in roster.sessions() {
            let number = self.numbers.get(&sighting.session.id);
            listed.extend(number);
            match number.map(|number| self.watched.get_mut(number)) {
                Some(Some(watched)) => watched.modified = sighting.modified,
                // It was retired, and nothing has happened since.
                Some(None) if sighting.modified.elapsed().is_ok_and(|age| age > *window) => {}
                _ => found.push((sighting.session.clone(), sighting.modified)),
            }
        }
        let before = self.watched.len();
        self.watched.retain(|number, _| listed.contains(number));
        let changed = self.watched.len() != before || !found.is_empty();
        found.into_iter().for_each(|(session, modified)| self.admit(session, modified));
        changed
    }

    fn admit(&mut self, session: Session, modified: SystemTime) {
        let next = self.numbers.len() as u64;
        let number = *self.numbers.entry(session.id.clone()).or_insert(next);
        self.watched.insert(number, Watched { session, modified, briefer: None, spent: Duration::ZERO });
        self.pending.insert((Priority::Unopened, number));
    }

    fn open(&mut self, number: u64) {
        let Some(watched) = self.watched.get_mut(&number) else { return };
        // Rather than wait for the logs that are being read ahead, this thread reads one itself.
        let ahead = if self.opening.len() < MAX_OPENING { ReadAhead::IfSizable } else { ReadAhead::Never };
        self.opening.extend((ahead != ReadAhead::Never).then(|| (number, Instant::now() + FAIR_SHARE)));
        let (woken, wake) = (self.woken.clone(), self.waker.clone());
        let waker = Arc::new(move || {
            woken.lock().unwrap_or_else(PoisonError::into_inner).push(number);
            wake();
        });
        let setup = self.projects.setup_of(&watched.session);
        watched.briefer =
            Some(Briefer::following(setup, watched.session.clone(), self.subagents, ahead, waker));
    }

    /// Gives the brief if it is different.
    fn read(&mut self, number: u64, deadline: Instant) -> Option<&Brief> {
        let watched = self.watched.get_mut(&number)?;
        let briefer = watched.briefer.as_mut()?;
        let began = Instant::now();
        let changed = briefer.update(deadline);
        watched.spent =
            if Instant::now() < deadline { Duration::ZERO } else { watched.spent + began.elapsed() };
        briefer.brief().filter(|_| changed)
    }

    /// Drops the sessions that have neither run nor been active for too long. Returns whether there were any.
    fn retire_old(&mut self) -> bool {
        let Some((_, window)) = self.roster else { return false };
        let before = self.watched.len();
        self.watched.retain(|_, watched| {
            let is_running = |briefer: &Briefer| matches!(briefer.process(), Process::Alive { .. });
            watched.brief().is_none()
                || watched.briefer.as_ref().is_some_and(is_running)
                || !watched.last_active().elapsed().is_ok_and(|age| age > window)
        });
        self.watched.len() != before
    }

    /// A work tree's state is the doing of the session that was last at work in it.
    fn assign_git(&mut self) {
        let mut newest: HashMap<&Path, (SystemTime, u64)> = HashMap::new();
        for (&number, watched) in &self.watched {
            if let Some(work_tree) = watched.brief().and_then(|brief| brief.work_tree.as_deref()) {
                let own = (watched.last_active(), number);
                newest.entry(work_tree).and_modify(|best| *best = own.max(*best)).or_insert(own);
            }
        }
        let chosen: BTreeSet<u64> = newest.into_values().map(|(_, number)| number).collect();
        for (number, watched) in &mut self.watched {
            let git = if chosen.contains(number) { Git::Always } else { Git::Never };
            watched.briefer.iter_mut().for_each(|briefer| briefer.set_git(git));
        }
    }
}
