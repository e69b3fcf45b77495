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
const MAX_NOTICES: usize = 2;
const PAGE: u64 = 1024;
/// For another `mc-rail` that writes this session's entries to tell of a turn's end.
const OTHER_WRITER_PATIENCE: Duration = Duration::from_secs(15);
const STILL_WRITING: &str =
    "The latest entries are still being written. They come with the agent's next step.";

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
        let patience_ends = self.began + OTHER_WRITER_PATIENCE;
        if patience_ends > Instant::now() { patience_ends.min(self.deadline) } else { self.deadline }
    }

    fn is_late(&self) -> bool {
        Instant::now() >= self.deadline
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
        let was_stopped = self.stock_log.is_stopped();
        self.stock_log.refresh();
        if self.stock_log.is_stopped() && !was_stopped {
            return Some(Vec::new());
        }
        // The plugin's word that it has settled counts only if no event waited for it meanwhile.
        let (status, has_all) = loop {
            let fetched = self.fetch();
            if !self.pump() || asking.is_late() {
                break fetched;
            }
        };
        if self.wants_retry(&status, asking) {
            asking.has_retried = true;
            self.observer.start(StartMode::Remember);
            return self.answer(asking);
        }
        // If the agent has gone on since this request, another will follow.
        let has_successor = self.activity.is_some_and(|(_, time_ms)| time_ms > asking.began_ms);
        let has_news = !self.lines.beyond(&asking.shown).0.is_empty();
        let is_finished = status.settled && !self.awaits_other_writer(&status, asking);
        let is_ready = self.observer.is_caught_up() && has_all && (is_finished || has_successor && has_news);
        if !is_ready && !asking.is_late() {
            return None;
        }
        let delay = match status.state {
            _ if is_ready => None,
            State::Retrying => Some(format!("{}. It is tried again.", status.error.trim_end_matches('.'))),
            _ => (!has_successor).then(|| STILL_WRITING.into()),
        };
        Some(self.compose(&asking.shown, pause_of(&status).map(String::from).or(delay)))
    }

    /// Whether the pane tells of this pause, and Start has been pressed since.
    fn wants_retry(&self, status: &Status, asking: &Asking) -> bool {
        let is_told = |pause| lines::trouble(pause, self.lines.beyond(&asking.shown).1).is_none();
        !asking.has_retried && self.stock_log.was_just_started() && pause_of(status).is_some_and(is_told)
    }

    /// A plugin that only shows another's entries is settled at once, and says so in its notice.
    fn awaits_other_writer(&self, status: &Status, asking: &Asking) -> bool {
        let is_untold = |(kind, time_ms)| kind == EventKind::TurnEnded && self.lines.last_time_ms() < time_ms;
        !status.notice.is_empty()
            && self.activity.is_some_and(is_untold)
            && asking.began.elapsed() < OTHER_WRITER_PATIENCE
    }

    /// New notices, the entries, and last the problem, because the pane is scrolled to its end.
    fn compose(&self, shown: &[String], problem: Option<String>) -> Vec<String> {
        let (lacking, since) = self.lines.beyond(shown);
        let problem = problem.or(Some(self.setup.plugin_settings().problem).filter(|it| !it.is_empty()));
        let problem =
            problem.and_then(|it| lines::trouble(&it, if lacking.is_empty() { since } else { &[] }));
        let notices = self.setup.notices().iter().chain(self.observer.notices());
        let mut answer: Vec<_> =
            notices.filter_map(|it| lines::trouble(it, shown)).take(MAX_NOTICES).collect();
        answer.extend(merge::fit(lacking, MAX_LINES - answer.len() - usize::from(problem.is_some())));
        answer.extend(problem);
        answer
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

fn pause_of(status: &Status) -> Option<&str> {
    let reason = Some(status.error.as_str()).filter(|reason| !reason.is_empty());
    (status.state == State::Paused)
        .then(|| reason.unwrap_or("The plugin is paused. /summarize-start tries again."))
}

/// Where Mission Control runs, and reads its project settings. The session's directory is the repository's root.
fn project_of(session: &Session) -> Option<PathBuf> {
    #[derive(Deserialize)]
    struct Record {
        cwd: PathBuf,
    }
    tail::last_records(&session.path, 1).pop().map(|last: Record| last.cwd).filter(|cwd| cwd.is_absolute())
}
