//! The rail: input events in, a widget out.
//!
//! A host calls [`Rail::update`] whenever its waker fires, offers each terminal event to
//! [`Rail::handle`] and each submitted line to [`Rail::command`], and draws `&mut Rail` and
//! [`Rail::status_line`]. The prompt and the transcript stay the host's own.

mod activity;
mod controls;
mod draw;
mod entries;
mod files;
mod input;
#[doc(hidden)]
pub mod kit;
mod status_line;
mod summary;

pub use input::Response;
pub use status_line::StatusLine;

use crate::Observer;
use crate::brief::{Brief, Keeper};
use crate::sessions::SourceNames;
use kit::{Clock, Failures, Rebuilt, Scroll};
use plugin_api::{EntryKind, Event, EventKind, Range, RowKind, RowStatus, StartMode, State, Status, View};
use ratatui::layout::Rect;
use std::borrow::Cow;
use std::time::{Duration, Instant};

/// How long a frame or a key waits while a long log is read.
const READING_BUDGET: Duration = Duration::from_micros(1500);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tab {
    #[default]
    Activity,
    Summary,
}

/// Where keys go. The first two are the host's panes, which share the Tab cycle with the rail's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Focus {
    #[default]
    Prompt,
    Transcript,
    ActivityTree,
    SessionFiles,
    Summary,
}

/// All that the rail derives from events by itself.
#[derive(Default)]
struct Model {
    names: SourceNames,
    activity: activity::Activity,
    files: files::Files,
}

/// Where things were last drawn, for the mouse.
#[derive(Default)]
struct Areas {
    tabs: Vec<(Tab, Rect)>,
    panes: Vec<(Focus, Rect)>,
    button: Rect,
}

/// The Activity and Summary tabs of one session. Draw it as `&mut Rail`.
pub struct Rail {
    observer: Observer,
    generation: u64,
    view: View,
    log_notices: Vec<String>,
    host_notices: Vec<String>,
    model: Rebuilt<Model>,
    keeper: Keeper,
    /// When the brief's age was last put into words, and those words.
    age: (Instant, String),
    brief_lines: status_line::DrawnLines,
    failures: Failures,
    choice: Option<bool>,
    tab: Tab,
    focus: Focus,
    summary: summary::Summary,
    tree_scroll: Scroll,
    files_scroll: Scroll,
    areas: Areas,
}

impl Rail {
    /// The slash commands that [`Rail::command`] knows, each with a line of help.
    pub const COMMANDS: &[(&str, &str)] =
        &[("/summarize-start", "Start summarizing, or try again"), ("/summarize-stop", "Stop summarizing")];

    /// Opens on the Activity tab, with focus on the prompt.
    pub fn new(observer: Observer) -> Self {
        let mut rail = Rail {
            generation: observer.generation(),
            observer,
            view: View { status: Status { state: State::Loading, ..Status::default() }, ..View::default() },
            log_notices: Vec::new(),
            host_notices: Vec::new(),
            model: Rebuilt::default(),
            keeper: Keeper::default(),
            age: (Instant::now(), String::new()),
            brief_lines: Default::default(),
            failures: Failures::default(),
            choice: None,
            tab: Tab::default(),
            focus: Focus::default(),
            summary: summary::Summary::default(),
            tree_scroll: Scroll::from_end(),
            files_scroll: Scroll::from_start(),
            areas: Areas::default(),
        };
        rail.refresh();
        rail
    }

    /// Takes in what has arrived, for a few milliseconds at most, and shows each event to `each`
    /// as [`Observer::pump`] does. Returns whether to draw again.
    pub fn update(&mut self, mut each: impl FnMut(&Event)) -> bool {
        let mut changed = false;
        self.observer.pump_until(Instant::now() + READING_BUDGET, |event| {
            let model = self.model.target(event);
            model.names.observe(event);
            model.activity.observe(event);
            model.files.observe(event);
            self.keeper.observe(event);
            if event.kind == EventKind::Restart {
                self.failures = Failures::default();
            }
            changed |= event.kind != EventKind::Other;
            each(event);
            Vec::new()
        });
        changed |= self.keeper.refresh(&mut self.observer);
        changed |= self.refresh();
        if changed {
            self.collect_failures();
        }
        if changed || self.age.0.elapsed() >= kit::AGE_PERIOD {
            let time = self.brief().and_then(|brief| Clock::at(brief.since_ms));
            let (_, before) = std::mem::replace(
                &mut self.age,
                (Instant::now(), time.map(|time| time.ago()).unwrap_or_default()),
            );
            changed |= before != self.age.1;
        }
        changed
    }

    /// When to call [`Rail::update`] even if the waker has not fired: the brief may then read differently.
    pub fn deadline(&self) -> Option<Instant> {
        let is_aging =
            self.brief().and_then(|brief| Clock::at(brief.since_ms)).is_some_and(|time| time.is_recent());
        self.keeper.deadline().into_iter().chain(is_aging.then(|| self.age.0 + kit::AGE_PERIOD)).min()
    }

    /// Runs `line` if it is one of [`Rail::COMMANDS`], and returns a confirmation to show.
    pub fn command(&mut self, line: &str) -> Option<&'static str> {
        let on = match line.trim() {
            "/summarize-start" => true,
            "/summarize-stop" => false,
            _ => return None,
        };
        self.switch(on);
        Some(if on { "Summarizing is on." } else { "Summarizing is off. The entries stay." })
    }

    /// The widget for the rows above the prompt.
    pub fn status_line(&self) -> StatusLine<'_> {
        StatusLine { brief: self.brief().map(Cow::Borrowed), drawn: &self.brief_lines }
    }

    /// `None` until the log has been read.
    #[doc(hidden)]
    pub fn brief(&self) -> Option<&Brief> {
        self.keeper.brief()
    }

    /// The work tree is not watched. Keys and clicks have git asked again, and so does this.
    #[doc(hidden)]
    pub fn recheck_git(&mut self) {
        self.keeper.recheck_git();
    }

    #[doc(hidden)]
    pub fn failures(&self) -> &Failures {
        &self.failures
    }

    /// The summarizer's state.
    pub fn state(&self) -> State {
        self.view.status.state
    }

    /// Whether the user's last Start or Stop on this rail was a Start.
    pub fn choice(&self) -> Option<bool> {
        self.choice
    }

    pub fn tab(&self) -> Tab {
        self.tab
    }

    /// Shows a tab, and gives focus to the prompt.
    pub fn select_tab(&mut self, tab: Tab) {
        self.tab = tab;
        self.focus = Focus::Prompt;
    }

    pub fn focus(&self) -> Focus {
        self.focus
    }

    /// Moves focus, and shows the tab that holds the pane.
    pub fn set_focus(&mut self, focus: Focus) {
        self.focus = focus;
        match focus {
            Focus::ActivityTree | Focus::SessionFiles => self.tab = Tab::Activity,
            Focus::Summary => self.tab = Tab::Summary,
            Focus::Prompt | Focus::Transcript => {}
        }
    }

    /// Shows the host's own remarks, such as [`Setup::notices`](crate::Setup::notices), on both tabs.
    pub fn set_notices(&mut self, notices: &[String]) {
        self.host_notices = notices.to_vec();
    }

    /// Tells the rail that the host left it out of this frame, so that it takes no clicks and
    /// counts nothing as read.
    pub fn hide(&mut self) {
        self.areas = Areas::default();
    }

    pub fn observer(&self) -> &Observer {
        &self.observer
    }

    /// For settings and plugin changes, which show after the next [`Rail::update`].
    pub fn observer_mut(&mut self) -> &mut Observer {
        &mut self.observer
    }

    fn switch(&mut self, on: bool) {
        self.choice = Some(on);
        if on {
            self.observer.start(StartMode::Remember);
        } else {
            self.observer.stop();
        }
        self.refresh();
    }

    fn collect_failures(&mut self) {
        let rows = self.keeper.brief().into_iter().flat_map(|brief| &brief.rows);
        let rows = rows.filter(|row| {
            row.status == RowStatus::Failed && matches!(row.kind, RowKind::Tests | RowKind::Check)
        });
        self.failures.extend(rows.map(|row| &row.evidence[..]));
        let entries = self.view.entries.iter().filter(|entry| entry.kind == EntryKind::TestsFailed);
        self.failures.extend(entries.map(|entry| &entry.evidence[..]));
    }

    /// Asks the plugin for its view, and returns whether anything in it is different.
    #[doc(hidden)]
    pub fn refresh(&mut self) -> bool {
        let mut view = self.observer.view(Range::newest(entries::SHOWN as u64));
        // Neither is drawn, so neither may cause a redraw.
        view.status.settled = true;
        view.details.clear();
        let swapped = self.generation != self.observer.generation();
        if !swapped && view == self.view && self.log_notices == self.observer.notices() {
            return false;
        }
        if swapped {
            self.generation = self.observer.generation();
            self.summary = summary::Summary::default();
        }
        // A plugin that is loading, has failed or is rebuilding has no entries yet, or no longer.
        let is_gap = match view.status.state {
            State::Loading | State::Paused => true,
            _ => !self.summary.is_empty() && !self.observer.is_caught_up(),
        };
        if !(is_gap && view.entries.is_empty()) {
            self.summary.replace(&view.entries);
        }
        self.log_notices = self.observer.notices().to_vec();
        self.view = view;
        true
    }
}
