//! One session's stock Summary pane: its project's plugin on its logs, and what the pane should get next.

pub mod lines;
mod merge;
mod stock_log;
mod tail;

use crate::loader::loader;
use host_shim::sessions::{Feed, FeedOptions, Session, SourceNames};
use host_shim::{Folders, Observer, Overrides, Setup, Waker};
use lines::Lines;
use plugin_api::{EventKind, Range, StartMode, State, Status};
use serde::Deserialize;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use stock_log::StockLog;

/// In one answer.
const MAX_LINES: usize = 6;
const MAX_TROUBLES: usize = 2;
const PAGE: u64 = 1024;
/// For another `mc-rail` that writes this session's entries to tell of a turn's end.
const OTHER_WRITER_PATIENCE: Duration = Duration::from_secs(15);

pub struct Pane {
    setup: Setup,
    observer: Observer,
    stock_log: StockLog,
    names: SourceNames,
    lines: Lines,
    /// The plugin instance that `lines` are from, and the number of its next entry.
    generation: u64,
    next: u64,
    /// The kind and time of the primary's last event that makes Mission Control ask.
    activity: Option<(EventKind, i64)>,
}

/// A request that is being held.
pub struct Asking {
    shown: Vec<String>,
    began: Instant,
    deadline: Instant,
    began_ms: i64,
    has_retried: bool,
}

impl Asking {
    /// When to look again, should nothing happen.
    pub fn alarm(&self) -> Instant {
        Some(self.began + OTHER_WRITER_PATIENCE)
            .filter(|alarm| *alarm > Instant::now())
            .unwrap_or(self.deadline)
            .min(self.deadline)
    }
}

impl Pane {
    /// Only the home of `folders` counts: the project is the session's.
    pub fn open(folders: Folders, id: &str, overrides: Overrides, subagents: bool, waker: Waker) -> Self {
        let named = Session::mission_control(&folders, id);
        let session =
            Session::open(&named.path).unwrap_or(Session { directory: folders.home.clone(), ..named });
        let known = project_of(&session).or(Some(session.directory.clone()).filter(|it| it.is_absolute()));
        let folders = Folders { project: known.unwrap_or(folders.home.clone()), ..folders };
        let stock_log = StockLog::new(folders.summaries().join(format!("{id}.jsonl")));
        let mut setup = Setup::new(folders.clone(), overrides, loader());
        setup.watch(waker.clone());
        let feed = Feed::inline(&session, FeedOptions { follow: true, subagents }, waker.clone());
        let mut observer = Observer::new(session, feed, folders, waker).serving();
        observer.apply(&setup);
        observer.start(StartMode::Once);
        let (names, lines) = Default::default();
        Pane { setup, observer, stock_log, names, lines, generation: 0, next: 1, activity: None }
    }

    /// Whether the session was resumed in another project since.
    pub fn has_moved(&self) -> bool {
        project_of(self.observer.session()).is_some_and(|project| project != self.setup.folders().project)
    }

    /// Goes on between requests. False once Stop was pressed, after which a model must be sent nothing.
    pub fn follow(&mut self) -> bool {
        self.stock_log.refresh();
        if !self.stock_log.is_stopped() {
            self.pump();
        }
        !self.stock_log.is_stopped()
    }

    pub fn ask(&mut self, shown: &[String], patience: Duration) -> Asking {
        self.setup.reload();
        self.stock_log.refresh();
        let (shown, began) = (self.stock_log.extend(shown).to_vec(), Instant::now());
        Asking {
            shown,
            began,
            deadline: began + patience,
            began_ms: jiff::Timestamp::now().as_millisecond(),
            has_retried: false,
        }
    }

    /// `None` while it is better to wait: what this answer lacks stays away until the agent's next step.
    pub fn answer(&mut self, asking: &mut Asking) -> Option<Vec<String>> {
        let is_late = || Instant::now() >= asking.deadline;
        let was_stopped = self.stock_log.is_stopped();
        self.stock_log.refresh();
        if self.stock_log.is_stopped() && !was_stopped {
            return Some(Vec::new());
        }
        // The plugin's word that it has settled counts only if no event waited for it meanwhile.
        let (status, has_all) = loop {
            let fetched = self.fetch();
            if !self.pump() || is_late() {
                break fetched;
            }
        };
        // If the agent has gone on since this request, another will follow.
        let has_successor = self.activity.is_some_and(|(_, time_ms)| time_ms > asking.began_ms);
        let (lacking, since) = self.lines.beyond(&asking.shown);
        let pause = match (status.state, status.error.as_str()) {
            (State::Paused, "") => {
                Some("The plugin is paused, and gives no reason. /summarize-start tries again.")
            }
            (State::Paused, error) => Some(error),
            _ => None,
        };
        let is_told = pause.is_some_and(|pause| lines::trouble(pause, since).is_none());
        if is_told && self.stock_log.was_just_started() && !std::mem::replace(&mut asking.has_retried, true) {
            self.observer.start(StartMode::Remember);
            return self.answer(asking);
        }
        let awaits_other_writer = !status.notice.is_empty()
            && self.activity.is_some_and(|(kind, time_ms)| {
                kind == EventKind::TurnEnded && self.lines.last_time_ms() < time_ms
            })
            && asking.began.elapsed() < OTHER_WRITER_PATIENCE;
        let is_complete = status.settled && !awaits_other_writer || has_successor && !lacking.is_empty();
        if !(self.observer.is_caught_up() && has_all && is_complete || is_late()) {
            return None;
        }
        let delay = match status.state {
            _ if is_complete || pause.is_some() => None,
            State::Retrying => Some(format!("{}. It is tried again.", status.error.trim_end_matches('.'))),
            _ if has_successor => None,
            _ => Some(
                "The latest entries are still being written. They come with the agent's next step.".into(),
            ),
        };
        let settings_problem = self.setup.plugin_settings().problem;
        let problem = pause.or(delay.as_deref()).or(Some(&*settings_problem).filter(|it| !it.is_empty()));
        let notices = self.setup.notices().iter().chain(self.observer.notices());
        let notices = notices.filter_map(|notice| lines::trouble(notice, &asking.shown)).take(MAX_TROUBLES);
        let mut answer: Vec<_> = notices.collect();
        // It stands last, where the pane is scrolled to.
        let problem = problem.and_then(|it| lines::trouble(it, if lacking.is_empty() { since } else { &[] }));
        answer.extend(merge::fit(lacking, MAX_LINES - answer.len() - usize::from(problem.is_some())));
        answer.extend(problem);
        Some(answer)
    }

    /// Whether the plugin was given anything.
    fn pump(&mut self) -> bool {
        use EventKind::*;
        let is_reconfigured = self.setup.refresh();
        if is_reconfigured {
            self.observer.apply(&self.setup);
        }
        let (mut has_events, mut began_again) = (false, false);
        self.observer.pump(|event| {
            self.names.observe(event);
            (has_events, began_again) = (true, began_again || event.kind == Restart);
            if event.is_primary()
                && matches!(event.kind, UserText | AssistantText | ToolStarted | ToolFinished | TurnEnded)
            {
                self.activity = Some((event.kind, event.time_ms));
            }
        });
        if began_again || self.generation != self.observer.generation() {
            (self.lines, self.generation, self.next) = (Lines::default(), self.observer.generation(), 1);
        }
        has_events || is_reconfigured
    }

    /// Takes the plugin's new entries. The flag is false while it is still fetching some.
    fn fetch(&mut self) -> (Status, bool) {
        loop {
            let first = self.next;
            let view = self.observer.view(Range { first, max: PAGE });
            // A subagent's entry waits for its name.
            for entry in
                view.entries.iter().filter(|entry| entry.number >= first && self.observer.is_caught_up())
            {
                self.lines.add(entry, &self.names);
                self.next = entry.number.saturating_add(1);
            }
            if self.next == first {
                let has_all = first > view.status.entry_count || view.status.settled;
                return (view.status, has_all);
            }
        }
    }
}

/// Where Mission Control runs, and reads its project settings. The session's directory is the repository's root.
fn project_of(session: &Session) -> Option<PathBuf> {
    #[derive(Deserialize)]
    struct Record {
        cwd: PathBuf,
    }
    tail::last_records(&session.path, 1).pop().map(|last: Record| last.cwd).filter(|cwd| cwd.is_absolute())
}
