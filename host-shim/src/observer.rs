use crate::plugins::{Instance, Library};
use crate::sessions::{Agent, Feed, Given, Process, Session, Update};
use crate::setup::served;
use crate::{Folders, Setup, Waker};
use plugin_api::{
    Event, EventKind, Findings, Flow, Range, Selection, Settings, StartMode, State, Status, View,
};
use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// How long one [`Observer::pump`] may keep the host from its input.
const PUMP_BUDGET: Duration = Duration::from_millis(2);

/// What an observer's plugin instances are made for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    StoredEntries,
    Entries,
    Brief,
}

/// Carries one session's events to one plugin instance, and the user's commands with them.
///
/// A plugin's failure never surfaces as an error here: it becomes a paused view, and events go on
/// reaching the host's own panes.
pub struct Observer {
    session: Session,
    feed: Feed,
    folders: Folders,
    waker: Waker,
    purpose: Purpose,
    /// Whether the stock Summary pane is served: as the settings say, and as this observer itself knows.
    is_served: bool,
    serves: bool,
    library: Option<Library>,
    instance: Result<Instance, String>,
    settings: Settings,
    /// From the agent itself, which outranks the log, which outranks the settings.
    told_selection: Option<Selection>,
    logged_selection: Option<Selection>,
    /// Events that come before the feed's next: one that the plugin had no room for, or inserted ones.
    held: VecDeque<Event>,
    /// Whether the feed has given anything since it last began.
    fed: bool,
    caught_up: bool,
    started: Option<StartMode>,
    generation: u64,
    notices: Vec<String>,
}

impl Observer {
    /// An observer with no plugin yet; see [`Observer::apply`] and [`Observer::use_plugin`].
    pub fn new(session: Session, feed: Feed, folders: Folders, waker: Waker) -> Self {
        Observer {
            session,
            feed,
            folders,
            waker,
            purpose: Purpose::StoredEntries,
            is_served: false,
            serves: false,
            library: None,
            instance: Err("No plugin is loaded.".into()),
            settings: Settings::default(),
            told_selection: None,
            logged_selection: None,
            held: VecDeque::new(),
            fed: false,
            caught_up: false,
            started: None,
            generation: 0,
            notices: Vec::new(),
        }
    }

    /// Tells the plugins loaded from now on to store nothing.
    pub fn without_storage(mut self) -> Self {
        self.purpose = Purpose::Entries;
        self
    }

    /// Makes instances for the brief alone from now on. Never start such an observer.
    pub(crate) fn for_brief(mut self) -> Self {
        self.purpose = Purpose::Brief;
        self
    }

    /// For the observer that answers stock Mission Control, whatever the settings say by now.
    #[doc(hidden)]
    pub fn serving(mut self) -> Self {
        (self.is_served, self.serves) = (true, true);
        self
    }

    /// Takes the plugin and settings in effect. Call it again whenever [`Setup::refresh`] says so.
    pub fn apply(&mut self, setup: &Setup) {
        // A file that is being edited says nothing about it.
        if !self.serves && setup.is_served() != self.is_served && setup.plugin_settings().problem.is_empty() {
            (self.is_served, self.library) = (setup.is_served(), None);
        }
        match setup.plugin() {
            Ok(library) => self.use_plugin(library, setup.plugin_settings()),
            Err(problem) => {
                self.library = None;
                self.instance = Err(problem.to_owned());
            }
        }
    }

    /// Passes new settings to the same plugin, or hands the session to another one. If summarizing
    /// was on, the new plugin is started.
    pub fn use_plugin(&mut self, library: &Library, settings: Settings) {
        if self.library.as_ref() == Some(library) {
            self.reconfigure(|observer| observer.settings = settings);
        } else {
            self.library = Some(library.clone());
            self.settings = settings;
            self.recreate();
        }
    }

    /// Gives the running agent's provider, model and reasoning level.
    pub fn set_selection(&mut self, selection: Selection) {
        self.reconfigure(|observer| observer.told_selection = Some(selection));
    }

    /// Moves waiting events to the plugin, showing each to `each`, for a few milliseconds at most.
    /// Call it whenever the waker fires. On [`EventKind::Restart`], forget all earlier events.
    pub fn pump(&mut self, mut each: impl FnMut(&Event)) {
        self.pump_until(Instant::now() + PUMP_BUDGET, |event| {
            each(event);
            Vec::new()
        });
    }

    /// Like [`Observer::pump`]. The events that `each` returns are inserted after the one that it saw.
    pub(crate) fn pump_until(&mut self, deadline: Instant, mut each: impl FnMut(&Event) -> Vec<Event>) {
        if self.instance.as_mut().is_ok_and(|instance| instance.take_replay_request()) {
            self.replay();
        }
        let (mut event, mut unclocked) = (Event::default(), 0);
        while self.next_event(&mut event).is_some() {
            if self.call(|instance| instance.observe(&event)) == Some(Flow::Busy) {
                return self.held.push_front(event);
            }
            match event.kind {
                EventKind::CaughtUp => self.caught_up = true,
                EventKind::Restart => self.caught_up = false,
                _ => {}
            }
            self.held.extend(each(&event));
            // Most events only mark a place, and take less time than a look at the clock.
            unclocked = if event.kind == EventKind::Other { unclocked + 1 } else { 0 };
            if unclocked % 16 == 0 && Instant::now() >= deadline {
                return (self.waker)();
            }
        }
    }

    /// Starts summarizing. A plugin that failed gets a new instance first.
    pub fn start(&mut self, mode: StartMode) {
        if self.instance.is_err() {
            self.started = None;
            self.recreate();
        }
        self.started = Some(mode);
        self.call(|instance| instance.start(mode));
    }

    pub fn stop(&mut self) {
        self.started = None;
        self.call(Instance::stop);
    }

    /// The plugin's view, not yet sanitized.
    pub fn view(&mut self, range: Range) -> View {
        self.call(|instance| instance.render(range)).unwrap_or_else(|| {
            let error = self.instance.as_ref().err().cloned().unwrap_or_default();
            View {
                status: Status { state: State::Paused, settled: true, error, ..Status::default() },
                ..View::default()
            }
        })
    }

    /// What the plugin's brief hook says, not yet sanitized; `None` without one, or if the plugin is broken.
    pub(crate) fn findings(&mut self) -> Option<Findings> {
        self.call(Instance::brief).flatten()
    }

    /// Why there is no working plugin.
    pub(crate) fn plugin_problem(&self) -> Option<&str> {
        self.instance.as_ref().err().map(String::as_str)
    }

    pub(crate) fn process(&self) -> &Process {
        self.feed.process()
    }

    pub(crate) fn is_reading_ahead(&self) -> bool {
        self.feed.is_reading_ahead()
    }

    pub(crate) fn folders(&self) -> &Folders {
        &self.folders
    }

    pub(crate) fn waker(&self) -> Waker {
        self.waker.clone()
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Whether all that was already recorded has been pumped.
    pub fn is_caught_up(&self) -> bool {
        self.caught_up
    }

    /// Changes with each new plugin instance, whose entries are numbered afresh.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// What is wrong with the session's logs, such as damaged lines.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// Makes `event` the next one. `None` if there is none now.
    fn next_event(&mut self, event: &mut Event) -> Option<()> {
        if let Some(held) = self.held.pop_front() {
            *event = held;
            return Some(());
        }
        while let Given::Update(update) = self.feed.next(event)? {
            self.take_update(update);
        }
        self.fed = true;
        Some(())
    }

    fn take_update(&mut self, update: Update) {
        match update {
            Update::Notices(notices) => self.notices = notices,
            Update::Selection(selection) => {
                self.reconfigure(|observer| observer.logged_selection = Some(selection))
            }
            Update::Session(session) => {
                let same = session.id == self.session.id;
                self.session = session;
                if !same {
                    self.recreate();
                }
            }
        }
    }

    fn replay(&mut self) {
        if std::mem::take(&mut self.fed) {
            self.held.clear();
            self.caught_up = false;
            self.feed.restart();
        }
    }

    fn recreate(&mut self) {
        let Some(library) = self.library.clone() else { return };
        let was_on = self.purpose != Purpose::Brief
            && self.instance.is_ok()
            && !matches!(self.view(Range::newest(0)).status.state, State::Stopped | State::Loading);
        // The old instance must let go of its storage before the new one asks for it.
        self.instance = Err(String::new());
        let session = plugin_api::Session {
            id: self.session.id.clone(),
            agent: self.session.agent.name().into(),
            directory: self.session.directory.clone(),
            home: self.folders.home.clone(),
            storage: (self.purpose == Purpose::StoredEntries).then(|| match self.session.agent {
                Agent::MissionControl if self.is_served => {
                    served::storage(&library, &self.folders, &self.session.id)
                }
                _ => library.storage(&self.folders),
            }),
        };
        let create =
            if self.purpose == Purpose::Brief { Instance::create_for_brief } else { Instance::create };
        let instance = create(&library, &session, &self.effective_settings(), self.waker.clone());
        self.instance = instance.map_err(|error| error.to_string());
        self.generation += 1;
        self.replay();
        if let Some(mode) = self.started.or(was_on.then_some(StartMode::Remember)) {
            self.call(|instance| instance.start(mode));
        }
        (self.waker)();
    }

    fn effective_settings(&self) -> Settings {
        let known = self.told_selection.as_ref().or(self.logged_selection.as_ref());
        Settings { active: known.unwrap_or(&self.settings.active).clone(), ..self.settings.clone() }
    }

    fn reconfigure(&mut self, change: impl FnOnce(&mut Self)) {
        let before = self.effective_settings();
        change(self);
        let after = self.effective_settings();
        if after != before {
            self.call(|instance| instance.configure(&after));
        }
    }

    fn call<T, E: ToString>(&mut self, hook: impl FnOnce(&mut Instance) -> Result<T, E>) -> Option<T> {
        let result = hook(self.instance.as_mut().ok()?);
        result.map_err(|error| self.instance = Err(error.to_string())).ok()
    }
}
