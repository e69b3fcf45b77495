//! Keeps one session's brief current.

use super::findings;
use super::git::{GitInquiry, GitSubject, WorkTree};
use super::joined::{Brief, directory_of};
use super::progress::Progress;
use super::state::AgentState;
use crate::Observer;
use crate::sessions::Process;
use jiff::Timestamp;
use plugin_api::{Event, EventKind, FileAction, Findings, ToolKind};
use std::time::{Duration, Instant};

/// While an agent works, git is asked at most this often.
const GIT_PAUSE: Duration = Duration::from_secs(2);

/// A process can say that it waits while its log is still a call behind, and would name the wrong one.
const LOG_LAG: Duration = Duration::from_millis(500);

/// Whether a brief gets git's rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Git {
    Never,
    /// Unless a newer session works in the same work tree.
    #[default]
    IfNewest,
    /// The caller knows that none does.
    Always,
}

/// For a host that has an [`Observer`] already: show it each event that the observer pumps.
#[derive(Default)]
pub struct Keeper {
    pub(super) progress: Progress,
    findings: Findings,
    process: Process,
    git: Git,
    work_tree: Option<WorkTree>,
    inquiry: Option<GitInquiry>,
    /// When git is to be asked next, if the work tree may have changed.
    git_due: Option<Instant>,
    git_asked: Option<Instant>,
    /// Since when the process has said that it waits, where the log does not.
    unexplained: Option<Instant>,
    is_outdated: bool,
    brief: Option<Brief>,
}

impl Keeper {
    pub fn new(git: Git) -> Self {
        Keeper { git, ..Keeper::default() }
    }

    pub fn observe(&mut self, event: &Event) {
        self.progress.observe(event);
        self.is_outdated |= event.kind != EventKind::Other;
        match event.kind {
            EventKind::CaughtUp | EventKind::TurnEnded | EventKind::Workplace => {
                self.git_due = Some(Instant::now())
            }
            EventKind::ToolFinished
                if event.tool_kind == ToolKind::Shell
                    || event.files.iter().any(|file| file.action != FileAction::Read) =>
            {
                self.recheck_git()
            }
            _ => {}
        }
    }

    /// `None` until the log has been read: the state in its middle would be taken for the present one.
    pub fn brief(&self) -> Option<&Brief> {
        self.brief.as_ref()
    }

    pub fn set_git(&mut self, git: Git) {
        if std::mem::replace(&mut self.git, git) != git {
            (self.work_tree, self.inquiry, self.is_outdated) = (None, None, true);
            self.git_due = Some(Instant::now());
        }
    }

    /// The work tree is not watched, so this is for when a person is back, who may have changed it.
    pub fn recheck_git(&mut self) {
        self.git_due
            .get_or_insert_with(|| self.git_asked.map_or_else(Instant::now, |asked| asked + GIT_PAUSE));
    }

    /// Call after each pump. Returns whether the brief is different.
    pub fn refresh(&mut self, observer: &mut Observer) -> bool {
        if !self.take_findings(observer) {
            return false;
        }
        if let Some(answer) = self.inquiry.as_ref().and_then(GitInquiry::answer) {
            (self.work_tree, self.inquiry, self.is_outdated) = (answer, None, true);
        }
        if self.inquiry.is_none() && self.git_due.take_if(|due| *due <= Instant::now()).is_some() {
            self.git_asked = Some(Instant::now());
            self.inquiry = self.subject(observer).map(|subject| GitInquiry::begin(subject, observer.waker()));
        }
        self.join(observer)
    }

    /// For a brief that is made once: waits for git. `None` while the plugin is still at work.
    pub fn finish(&mut self, observer: &mut Observer) -> Option<Brief> {
        self.take_findings(observer).then_some(())?;
        self.work_tree = self.subject(observer).and_then(|subject| subject.read());
        self.join(observer);
        self.brief.take()
    }

    /// Whether git is yet to be heard.
    pub fn awaits_git(&self) -> bool {
        self.git != Git::Never && (self.inquiry.is_some() || self.git_due.is_some())
    }

    /// When to refresh even if nothing has happened.
    pub fn deadline(&self) -> Option<Instant> {
        let brief = self.brief.as_ref()?;
        let now_ms = Timestamp::now().as_millisecond();
        let waits = self.progress.turning_points().map(|time_ms| time_ms.saturating_sub(now_ms));
        let next = waits
            .into_iter()
            .find_map(|wait| u64::try_from(wait).ok())
            .filter(|_| brief.state == AgentState::Working);
        let turning = next.and_then(|wait| Instant::now().checked_add(Duration::from_millis(wait + 1)));
        let asks_git = self.inquiry.is_none() && self.findings.standing.settled;
        turning
            .into_iter()
            .chain(self.git_due.filter(|_| asks_git))
            .chain(self.awaits_log().filter(|_| self.findings.standing.settled))
            .min()
    }

    /// Until when the brief before stands, in the hope that the log catches up.
    fn awaits_log(&self) -> Option<Instant> {
        let is_shown = self.brief.as_ref().is_none_or(|brief| brief.state == AgentState::Blocked);
        self.unexplained.map(|since| since + LOG_LAG).filter(|_| !is_shown)
    }

    /// False while they do not cover the whole log.
    fn take_findings(&mut self, observer: &mut Observer) -> bool {
        if !observer.is_caught_up() {
            self.findings.standing.settled = false;
            return false;
        }
        let findings = findings::of(observer);
        self.is_outdated |= findings != self.findings;
        self.findings = findings;
        self.findings.standing.settled
    }

    fn subject(&self, observer: &Observer) -> Option<GitSubject> {
        (self.git != Git::Never).then(|| GitSubject {
            directory: directory_of(observer.session(), &self.progress),
            tested_at_ms: self.findings.standing.tested_at_ms,
            unless_outdated: (self.git == Git::IfNewest)
                .then(|| (observer.folders().clone(), observer.session().clone())),
        })
    }

    fn join(&mut self, observer: &Observer) -> bool {
        let process = observer.process();
        let state = self.progress.state(process, self.findings.standing.tests_running);
        let is_unexplained = state == AgentState::Blocked && !self.progress.is_waiting();
        self.unexplained = is_unexplained.then(|| self.unexplained.unwrap_or_else(Instant::now));
        if self.awaits_log().is_some_and(|until| Instant::now() < until) {
            return false;
        }
        let is_current =
            *process == self.process && self.brief.as_ref().is_some_and(|brief| brief.state == state);
        if !std::mem::take(&mut self.is_outdated) && is_current {
            return false;
        }
        self.process = process.clone();
        let brief =
            Brief::join(observer.session(), &self.progress, process, &self.findings, self.work_tree.as_ref());
        self.brief.replace(brief) != self.brief
    }
}
