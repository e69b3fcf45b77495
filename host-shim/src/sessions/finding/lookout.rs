//! Waits for a project's first session, or for those that begin beside one.

use super::roster::Roster;
use super::scope::Scope;
use super::search::newest;
use crate::sessions::process::system::Running;
use crate::sessions::process::{Probe, Process};
use crate::sessions::session::Session;
use crate::{Folders, Waker};
use std::collections::{HashSet, VecDeque};
use std::time::{Duration, Instant, SystemTime};

/// File times can lag the clock.
const CLOCK_SLACK: Duration = Duration::from_secs(60);
/// An agent writes its new log and the signs of its process one after the other.
const SETTLING: Duration = Duration::from_millis(1500);
const RETRY: Duration = Duration::from_millis(300);

/// Another session of the project.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum News {
    /// It has taken the place of ours, as after `/clear` or `/new`.
    Replaced(Session),
    Began(Session),
}

/// Waits, without polling, for the project's next session.
pub struct Lookout {
    folders: Folders,
    roster: Roster,
    has_begun: bool,
    own: Option<Own>,
    known: HashSet<String>,
    /// Sessions that may yet turn out to have replaced ours.
    newcomers: VecDeque<(Session, Instant)>,
}

struct Own {
    session: Session,
    probe: Option<Box<dyn Probe>>,
    process: Process,
    /// The last that it was seen to have.
    pid: Option<u32>,
    /// When another session was last seen to be written to.
    latest_other: SystemTime,
    is_replaced: bool,
}

impl Lookout {
    pub fn new(folders: Folders, waker: Waker) -> Self {
        let roster = Roster::new(folders.clone(), Scope::Project, SystemTime::now() - CLOCK_SLACK, waker);
        Lookout {
            folders,
            roster,
            has_begun: false,
            own: None,
            known: HashSet::new(),
            newcomers: VecDeque::new(),
        }
    }

    /// For [`Lookout::news`] of the sessions that begin, or are resumed, from now on in this one's project.
    #[doc(hidden)]
    pub fn beside(folders: Folders, session: &Session, waker: Waker) -> Self {
        let project = if session.directory.is_dir() { session.directory.clone() } else { folders.project };
        let mut lookout = Lookout::new(Folders { project, ..folders }, waker);
        lookout.roster.refresh();
        let present = lookout.roster.sessions().map(|sighting| &sighting.session).chain([session]);
        lookout.known = present.map(|session| session.id.clone()).collect();
        let mut own = Own {
            session: session.clone(),
            probe: session.probe(),
            process: Process::Unknown,
            pid: None,
            latest_other: SystemTime::UNIX_EPOCH,
            is_replaced: false,
        };
        own.sample();
        Lookout { own: Some(own), has_begun: true, ..lookout }
    }

    /// The project's newest session, once there is one. Call it once, and then on every wake.
    pub fn check(&mut self) -> Option<Session> {
        let is_first = !std::mem::replace(&mut self.has_begun, true);
        let has_changed = self.roster.refresh() && self.roster.sessions().next().is_some();
        if is_first || has_changed { newest(&self.folders) } else { None }
    }

    /// Call it on every wake, until it gives `None`.
    #[doc(hidden)]
    pub fn news(&mut self) -> Option<News> {
        let own = self.own.as_mut()?;
        if self.roster.refresh() {
            let sessions = self.roster.sessions().map(|sighting| &sighting.session);
            let new = sessions.filter(|session| self.known.insert(session.id.clone()));
            self.newcomers.extend(new.map(|session| (session.clone(), Instant::now())));
        }
        if let Some(session) = own.resumed_in_its_place(&self.roster) {
            self.newcomers.retain(|(other, _)| other.id != session.id);
            return Some(News::Replaced(session));
        }
        if own.pid.is_none() && own.process == Process::Unknown || !self.newcomers.is_empty() {
            own.sample();
        }
        if let Some(index) = self.newcomers.iter().position(|(other, _)| own.is_replaced_by(other)) {
            own.is_replaced = true;
            return self.newcomers.remove(index).map(|(session, _)| News::Replaced(session));
        }
        let (first, seen) = self.newcomers.front()?;
        if first.agent == own.session.agent && seen.elapsed() < SETTLING {
            self.roster.wake_within(RETRY);
            return None;
        }
        self.newcomers.pop_front().map(|(session, _)| News::Began(session))
    }
}

impl Own {
    fn sample(&mut self) {
        self.process = self.probe.as_mut().map(|probe| probe.sample()).unwrap_or_default();
        self.pid = self.process.pid().or(self.pid);
    }

    /// A session that was there all along, to which our process has gone over, as after `/resume`.
    fn resumed_in_its_place(&mut self, roster: &Roster) -> Option<Session> {
        let pid = self.pid.filter(|_| !self.is_replaced)?;
        let other = roster.sessions().find(|sighting| sighting.session.id != self.session.id)?;
        if std::mem::replace(&mut self.latest_other, other.modified) == other.modified {
            return None;
        }
        self.sample();
        self.is_replaced = self.process == Process::Gone && Process::of(&other.session).pid() == Some(pid);
        self.is_replaced.then(|| other.session.clone())
    }

    fn is_replaced_by(&self, other: &Session) -> bool {
        let Own { session, process, pid, .. } = self;
        if other.agent != session.agent {
            return false;
        }
        if pid.is_some() && Process::of(other).pid() == *pid {
            return true;
        }
        other.directory == session.directory
            && match process {
                Process::Alive { .. } => false,
                Process::Gone => true,
                Process::Unknown => {
                    self.shares_its_process() || other.agent.format().follows_a_clear(&other.log())
                }
            }
    }

    /// Whether the agent runs only once in the directory, and has since before our log was last written.
    fn shares_its_process(&self) -> bool {
        let programs = self.session.agent.format().programs();
        let only =
            Running::only_one(&self.session.directory, |process| programs.contains(&process.program()));
        let written = self.session.path.metadata().and_then(|log| log.modified()).ok();
        only.zip(written).is_some_and(|(process, written)| process.started <= written)
    }
}
