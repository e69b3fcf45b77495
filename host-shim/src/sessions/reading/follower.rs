//! Follows one session wherever it goes, on whichever thread asks. It never waits.

use super::decoder::Item;
use super::merge::Merge;
use super::plan::Plan;
use super::track::{Replaced, SETTLING};
use crate::Waker;
use crate::sessions::error::SessionError;
use crate::sessions::identify::{identify, is_unfinished, store_of};
use crate::sessions::process::{Doing, Probe, Process};
use crate::sessions::session::Session;
use crate::watch::{Changes, Interest, Watch};
use plugin_api::{Event, EventKind, Selection};
use std::collections::VecDeque;
use std::io::ErrorKind;
use std::time::Duration;

/// While a turn is open the logs are also polled, because macOS reports no change to a file that is
/// held open, and network disks report none at all. The longer the silence, the more seldom.
const POLL_SOONEST: Duration = Duration::from_secs(1);
const POLL_LATEST: Duration = Duration::from_secs(10);
const POLLS_PER_SILENCE: u32 = 120;

pub enum Update {
    /// All that is wrong with the logs now.
    Notices(Vec<String>),
    Selection(Selection),
    /// The log turned out to hold this session, or the session has moved.
    Session(Session),
}

pub enum Message {
    Event(Event),
    Update(Update),
    Process(Process),
}

enum Phase {
    /// The log has no record yet that tells whose it is.
    Identifying,
    Reading(Merge),
    Resting(Option<Merge>),
    Ended,
}

pub struct Follower {
    session: Session,
    plan: Plan,
    /// `None` unless it waits for more at the end.
    watch: Option<Watch>,
    phase: Phase,
    outbox: VecDeque<Message>,
    probe: Option<Box<dyn Probe>>,
    process: Process,
    notices: Option<Vec<String>>,
    is_caught_up: bool,
    /// Whether the places to watch may have changed.
    must_cover: bool,
}

impl Follower {
    /// Unless the plan is a live one, it ends with what is recorded and needs no waking.
    pub fn new(session: Session, plan: Plan, waker: Waker) -> Self {
        Follower {
            session,
            plan,
            watch: plan.is_live.then(|| Watch::new(waker)),
            phase: Phase::Identifying,
            outbox: VecDeque::new(),
            probe: None,
            process: Process::Unknown,
            notices: None,
            is_caught_up: false,
            must_cover: true,
        }
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.phase, Phase::Ended)
    }

    /// `None` when all that is on disk now has been given. The waker fires when there may be more.
    pub fn next(&mut self) -> Option<Message> {
        loop {
            if let Some(message) = self.outbox.pop_front() {
                return Some(message);
            }
            if let Phase::Reading(merge) = &mut self.phase {
                match merge.next() {
                    Ok(Some(Item::Event(event))) => return Some(Message::Event(event)),
                    Ok(Some(Item::Selection(choice))) => {
                        return Some(Message::Update(Update::Selection(choice)));
                    }
                    Ok(None) => {}
                    Err(Replaced) => self.phase = self.restart(),
                }
            }
            self.phase = match std::mem::replace(&mut self.phase, Phase::Ended) {
                Phase::Identifying => self.identify(),
                Phase::Reading(merge) => self.reach_end(merge),
                Phase::Resting(merge) => self.look(merge),
                Phase::Ended => return None,
            };
            if matches!(self.phase, Phase::Resting(_)) && self.outbox.is_empty() {
                return None;
            }
        }
    }

    fn identify(&mut self) -> Phase {
        if let Some(path) = self.session.agent.format().moved_to(&self.session.log()) {
            self.session.path = path;
        }
        let path = self.session.path.clone();
        if store_of(&path).is_some() {
            return self.begin();
        }
        let notices = match identify(&path) {
            Ok(Some((agent, header))) => {
                self.session = Session::new(agent, header, &path);
                return self.begin();
            }
            Ok(None) if !self.plan.is_live && is_unfinished(&path) => {
                vec![format!(
                    "{} has only JSON that is damaged or unfinished. Mend it, or try again later.",
                    path.display()
                )]
            }
            Ok(None) => Vec::new(),
            Err(SessionError::Unreadable(_, error)) if error.kind() == ErrorKind::NotFound => Vec::new(),
            Err(error) => vec![error.to_string()],
        };
        self.tell_end(notices);
        match self.watch.as_mut().map(|watch| watch.cover_interests(&[Interest::File(path)])) {
            Some(true) => Phase::Identifying,
            Some(false) => Phase::Resting(None),
            None => Phase::Ended,
        }
    }

    fn begin(&mut self) -> Phase {
        if self.is_caught_up {
            // What appeared may be a rewritten log, whose records are not all new.
            self.restart();
        }
        self.tell(Update::Session(self.session.clone()));
        (self.probe, self.must_cover) = (self.session.probe(), true);
        Phase::Reading(Merge::new(&self.session, self.plan))
    }

    fn restart(&mut self) -> Phase {
        self.is_caught_up = false;
        self.signal(EventKind::Restart);
        Phase::Identifying
    }

    fn reach_end(&mut self, mut merge: Merge) -> Phase {
        if merge.is_primary_missing() && self.has_moved() {
            return self.restart();
        }
        if let Some(watch) = self.watch.as_mut().filter(|_| self.must_cover) {
            let mut interests = merge.interests();
            interests.extend(self.session.agent.format().sequel_interests(&self.session.log()));
            interests.extend(self.probe.iter().flat_map(|probe| probe.interests()));
            if watch.cover_interests(&interests) {
                if self.has_moved() {
                    return self.restart();
                }
                if merge.recheck(&Changes::unknown()) {
                    return Phase::Reading(merge);
                }
            }
        }
        let process = self.probe.as_mut().map(|probe| probe.sample()).unwrap_or_default();
        if process != self.process {
            // Its last words come first, or a turn that it ended would seem broken off.
            if process == Process::Gone && self.is_caught_up && merge.recheck(&Changes::unknown()) {
                return Phase::Reading(merge);
            }
            self.process = process.clone();
            self.outbox.push_back(Message::Process(process));
        }
        self.tell_end(merge.notices());
        if self.watch.is_none() {
            return Phase::Ended;
        }
        self.plan_poll(&merge);
        Phase::Resting(Some(merge))
    }

    fn look(&mut self, merge: Option<Merge>) -> Phase {
        let changes = self.watch.as_ref().and_then(Watch::take_changes);
        let Some(mut merge) = merge else { return self.identify() };
        let was_woken = changes.is_some();
        let changes = changes.unwrap_or_default();
        let is_elsewhere = changes.is_unknown || changes.paths.iter().any(|path| !merge.is_log(path));
        if is_elsewhere && self.has_moved() {
            return self.restart();
        }
        let has_more = merge.recheck(&changes);
        // New records can name subagents, and a folder that was awaited may be there now.
        self.must_cover = has_more || changes.is_unknown || !changes.paths.is_empty();
        if has_more || was_woken { Phase::Reading(merge) } else { Phase::Resting(Some(merge)) }
    }

    fn has_moved(&self) -> bool {
        self.session.agent.format().moved_to(&self.session.log()).is_some()
    }

    fn plan_poll(&self, merge: &Merge) {
        let Some(watch) = &self.watch else { return };
        let is_at_work = match &self.process {
            Process::Gone => false,
            Process::Alive { doing: Doing::Busy | Doing::Waiting(_), .. } => true,
            _ => merge.has_open_turn(),
        };
        if merge.is_unsettled() {
            watch.wake_within(SETTLING);
        } else if is_at_work {
            let silence = merge.silence().unwrap_or_default();
            watch.wake_within((silence / POLLS_PER_SILENCE).clamp(POLL_SOONEST, POLL_LATEST));
        }
    }

    fn tell_end(&mut self, notices: Vec<String>) {
        if self.notices.as_ref() != Some(&notices) {
            self.notices = Some(notices.clone());
            self.tell(Update::Notices(notices));
        }
        if !std::mem::replace(&mut self.is_caught_up, true) {
            self.signal(EventKind::CaughtUp);
        }
        if self.watch.is_none() {
            self.signal(EventKind::InputEnded);
        }
    }

    fn signal(&mut self, kind: EventKind) {
        self.outbox.push_back(Message::Event(Event::new(kind)));
    }

    fn tell(&mut self, update: Update) {
        self.outbox.push_back(Message::Update(update));
    }
}
