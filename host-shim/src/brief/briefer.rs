//! A brief for a session that has no rail: no storage, no lock and no model.

use super::joined::Brief;
use super::keeper::{Git, Keeper};
use crate::sessions::{Feed, FeedOptions, Process, ReadAhead, Session};
use crate::{Observer, Setup, Waker};
use plugin_api::{Event, EventKind, Location, Outcome, PRIMARY};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

/// How long a plugin may keep a brief waiting without a sign of life.
const PATIENCE: Duration = Duration::from_secs(30);

/// What [`Briefer::once`] is asked for.
#[derive(Clone, Copy, Debug)]
pub struct Query<'a> {
    pub subagents: bool,
    pub git: Git,
    /// The reply that ends the turn, which the log may not have yet.
    pub reply: Option<&'a str>,
}

/// What [`Briefer::once`] found.
#[non_exhaustive]
pub struct Briefing {
    pub brief: Brief,
    /// Why the brief lacks the plugin's findings.
    pub plugin_problem: Option<String>,
    /// What is wrong with the session's logs.
    pub notices: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("The plugin gave no brief in {} seconds. `mc-rail plugin check` may tell why.", PATIENCE.as_secs())]
pub struct NoBrief;

/// Carries one session to a plugin instance that exists for the brief alone.
pub struct Briefer {
    observer: Observer,
    keeper: Keeper,
}

impl Briefer {
    /// Follows the session, with no thread of its own once it is read. Call [`Briefer::update`] now,
    /// whenever the waker fires, and at [`Briefer::deadline`].
    pub(crate) fn following(
        setup: &Setup,
        session: Session,
        subagents: bool,
        ahead: ReadAhead,
        waker: Waker,
    ) -> Self {
        let feed = Feed::for_brief(&session, FeedOptions { follow: true, subagents }, ahead, waker.clone());
        Briefer::new(setup, session, feed, Git::Never, waker)
    }

    /// Reads the session as it is now, and shows each event to `each`.
    pub fn once(
        setup: &Setup,
        session: Session,
        query: Query,
        mut each: impl FnMut(&Event),
    ) -> Result<Briefing, NoBrief> {
        let (wake, wakes) = mpsc::sync_channel(1);
        // A full channel holds a wake already.
        let waker: Waker = Arc::new(move || _ = wake.try_send(()));
        let feed = Feed::for_brief(
            &session,
            FeedOptions { follow: false, subagents: query.subagents },
            ReadAhead::IfLarge,
            waker.clone(),
        );
        let Briefer { mut observer, mut keeper } = Briefer::new(setup, session, feed, query.git, waker);
        let (mut has_ended, mut last) = (false, Location::default());
        loop {
            observer.pump_until(Instant::now() + PATIENCE, |event| {
                keeper.observe(event);
                each(event);
                has_ended = event.kind == EventKind::InputEnded;
                if event.is_primary() {
                    (last.part, last.line) = (event.location.part, event.location.line);
                }
                let unlogged =
                    |reply: &&str| event.kind == EventKind::CaughtUp && !keeper.progress.ends_with(reply);
                query.reply.filter(unlogged).map(|reply| turn_ended(reply, &last)).into_iter().collect()
            });
            if has_ended && let Some(brief) = keeper.finish(&mut observer) {
                let plugin_problem = observer.plugin_problem().map(str::to_owned);
                return Ok(Briefing { brief, plugin_problem, notices: observer.notices().to_vec() });
            }
            wakes.recv_timeout(PATIENCE).map_err(|_| NoBrief)?;
        }
    }

    fn new(setup: &Setup, session: Session, feed: Feed, git: Git, waker: Waker) -> Self {
        let mut observer = Observer::new(session, feed, setup.folders().clone(), waker).for_brief();
        observer.apply(setup);
        Briefer { observer, keeper: Keeper::new(git) }
    }

    /// Reads on until `deadline` at most, and calls the waker if more is left. Returns whether the brief
    /// is different.
    pub fn update(&mut self, deadline: Instant) -> bool {
        self.observer.pump_until(deadline, |event| {
            self.keeper.observe(event);
            Vec::new()
        });
        self.keeper.refresh(&mut self.observer)
    }

    /// `None` until the log has been read.
    pub fn brief(&self) -> Option<&Brief> {
        self.keeper.brief()
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.keeper.deadline()
    }

    /// Takes another plugin, or new settings.
    pub fn apply(&mut self, setup: &Setup) {
        self.observer.apply(setup);
    }

    pub fn set_git(&mut self, git: Git) {
        self.keeper.set_git(git);
    }

    pub(crate) fn is_reading_ahead(&self) -> bool {
        self.observer.is_reading_ahead()
    }

    pub fn awaits_git(&self) -> bool {
        self.keeper.awaits_git()
    }

    pub fn process(&self) -> &Process {
        self.observer.process()
    }

    /// Asks git again soon.
    pub fn recheck_git(&mut self) {
        self.keeper.recheck_git();
    }

    /// What is wrong with the session's logs.
    pub fn notices(&self) -> &[String] {
        self.observer.notices()
    }
}

/// The record that the agent is about to write after `last`.
fn turn_ended(reply: &str, last: &Location) -> Event {
    Event {
        text: reply.to_owned(),
        outcome: Outcome::Succeeded,
        time_ms: jiff::Timestamp::now().as_millisecond(),
        location: Location { source: PRIMARY.into(), part: last.part.max(1), line: last.line + 1 },
        ..Event::new(EventKind::TurnEnded)
    }
}
