//! The screen's state, and how news from logs, settings and the agent changes it.

use super::action::Action;
use super::approval::ApprovalBox;
use super::background::Background;
use super::dialog::DialogItem;
use super::menus::{self, Menu};
use super::prompt::Prompt;
use super::transcript::Transcript;
use crate::agent::{AgentNews, MagiCode};
use crate::terminal::{Footnote, Redraw};
use host_shim::brief::Brief;
use host_shim::plugins::{Finding, PluginError};
use host_shim::rail::{Rail, Tab};
use host_shim::sessions::{self, Agent, Feed, FeedOptions, Lookout, News, Session};
use host_shim::{Observer, Setup, Waker};
use jiff::Timestamp;
use plugin_api::{StartMode, State};
use std::time::{Duration, Instant};

/// How long the reading of the log waits for a plugin to load its saved entries.
const LOADING_PATIENCE: Duration = Duration::from_millis(50);

type PluginCheck = Result<Vec<Finding>, PluginError>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScreenMode {
    Real,
    /// Rules engine, no settings files, no storage and no agent.
    Demo,
}

/// All that it takes to observe a session.
pub struct Context {
    pub setup: Setup,
    pub mode: ScreenMode,
    pub subagents: bool,
    pub waker: Waker,
}

impl Context {
    /// The same, for another project.
    pub fn with(&self, setup: Setup) -> Self {
        Context { setup, waker: self.waker.clone(), ..*self }
    }

    /// With no session, the rail still shows the plugin's state and takes a Start for the next one.
    fn rail(&self, session: Option<Session>) -> Rail {
        let (folders, waker) = (self.setup.folders().clone(), self.waker.clone());
        let stores = session.is_some() && self.mode == ScreenMode::Real;
        let feed = match &session {
            Some(session) => Feed::on_demand(
                session,
                FeedOptions { follow: true, subagents: self.subagents },
                waker.clone(),
            ),
            None => Feed::memory(waker.clone()).0,
        };
        let session = session.unwrap_or_else(|| Session::mission_control(&folders, "new"));
        let mut observer = Observer::new(session, feed, folders, waker);
        if !stores {
            observer = observer.without_storage();
        }
        observer.apply(&self.setup);
        let mut rail = Rail::new(observer);
        rail.set_notices(self.setup.notices());
        rail
    }
}

pub struct App {
    /// First, so that the summarizer stops spending before the agent's shutdown is awaited.
    pub rail: Rail,
    pub agent: MagiCode,
    pub context: Context,
    pub transcript: Transcript,
    pub prompt: Prompt,
    pub dialog: Option<Menu>,
    pub approval: Option<ApprovalBox>,
    check: Option<Background<PluginCheck>>,
    /// Sessions on their way to the picker, and whether they are every directory's.
    previews: Option<(Background<DialogItem<Action>>, bool)>,
    pub message: Option<Footnote>,
    has_session: bool,
    /// Waits for the project's first session or, beside one that nobody chose, for the next.
    lookout: Option<Lookout>,
    pub rail_hidden: bool,
    /// When our agent died in the turn that the log shows as open.
    pub agent_lost: Option<Timestamp>,
    /// Until then, the tab is the one that has most to show.
    pub has_chosen_tab: bool,
    pub returns_to_board: bool,
    /// Until the brief of the session that was opened has been shown.
    pub is_just_opened: bool,
    /// The saved entries are drawn before the log is read, which would take the processor from them.
    reading_waits_until: Option<Instant>,
}

impl App {
    /// Without a session: the newest of the project, or else waits for one.
    pub fn new(mut context: Context, session: Option<Session>) -> Self {
        let (folders, waker, mode) = (context.setup.folders().clone(), context.waker.clone(), context.mode);
        let is_chosen = session.is_some();
        let session = session.or_else(|| sessions::newest(&folders));
        if mode == ScreenMode::Real {
            context.setup.watch(waker.clone());
        }
        let has_session = session.is_some();
        let lookout = match &session {
            _ if is_chosen => None,
            Some(newest) => Some(Lookout::beside(folders.clone(), newest, waker.clone())),
            None => Some(Lookout::new(folders.clone(), waker.clone())),
        };
        let mut rail = context.rail(session);
        if mode == ScreenMode::Demo {
            rail.observer_mut().start(StartMode::Once);
            rail.select_tab(Tab::Summary);
        }
        App {
            rail,
            agent: MagiCode::new(folders.project.clone(), waker.clone()),
            context,
            transcript: Transcript::default(),
            prompt: Prompt::default(),
            dialog: None,
            approval: None,
            check: None,
            previews: None,
            message: None,
            has_session,
            lookout,
            rail_hidden: false,
            agent_lost: None,
            has_chosen_tab: false,
            returns_to_board: false,
            is_just_opened: has_session,
            reading_waits_until: Some(Instant::now() + LOADING_PATIENCE),
        }
    }

    /// Takes in whatever has happened since the last call.
    pub fn update(&mut self) -> Redraw {
        let state = self.rail.state();
        let mut changed = self.context.setup.refresh();
        if changed {
            self.apply_setup();
            self.agent.settings_changed();
        }
        changed |= self.look_out();
        if let Some(news) = self.agent.poll() {
            news.into_iter().for_each(|news| self.take_news(news));
            self.transcript.stream(self.agent.streamed());
            self.sync_approval();
            changed = true;
        }
        changed |= self.finish_check() | self.fill_picker();
        changed |= self.update_rail();
        let is_on = !matches!(self.rail.state(), State::Stopped | State::Loading);
        if self.rail.state() != State::Loading && !std::mem::replace(&mut self.has_chosen_tab, true) && is_on
        {
            self.rail.select_tab(Tab::Summary);
            changed = true;
        }
        match changed {
            // Saved entries come with the end of loading, and must not wait for a frame.
            _ if self.rail.state() != state => Redraw::Now,
            true => Redraw::Soon,
            false => Redraw::Never,
        }
    }

    fn update_rail(&mut self) -> bool {
        if let Some(until) = self.reading_waits_until {
            let changed = self.rail.refresh();
            if self.rail.state() != State::Loading || Instant::now() >= until {
                self.reading_waits_until = None;
                (self.context.waker)();
            }
            return changed;
        }
        self.rail.update(|event| {
            self.transcript.observe(event);
            // Whatever is logged after the agent died is someone else carrying the session on.
            self.agent_lost.take_if(|lost| event.time_ms > lost.as_millisecond());
        })
    }

    /// When to update even if nothing wakes us.
    pub fn deadline(&self) -> Option<Instant> {
        let expiry = self.agent.approval().map(|approval| approval.expires);
        [expiry, self.reading_waits_until, self.rail.deadline()].into_iter().flatten().min()
    }

    pub fn session(&self) -> Option<&Session> {
        self.has_session.then(|| self.rail.observer().session())
    }

    /// Whether it waits for the project's first session.
    pub fn is_waiting(&self) -> bool {
        !self.has_session && self.lookout.is_some()
    }

    pub fn brief(&self) -> Option<Brief> {
        self.rail
            .brief()
            .map(|brief| if self.agent_lost.is_some() { brief.after_exit() } else { brief.clone() })
    }

    pub fn check_plugin(&mut self, check: impl FnOnce() -> PluginCheck + Send + 'static) {
        self.check = Some(Background::spawn(self.context.waker.clone(), || [check()]));
    }

    /// Opens the picker at once, and fills it as the sessions are found.
    pub fn list_sessions(&mut self, everywhere: bool) {
        let (folders, current) =
            (self.context.setup.folders().clone(), self.session().map(|own| own.id.clone()));
        let previews = Background::spawn(self.context.waker.clone(), move || {
            menus::sessions(&folders, everywhere, current)
        });
        (self.dialog, self.previews) =
            (Some(Menu::filtering("Sessions", menus::LOOKING)), Some((previews, everywhere)));
    }

    pub fn apply_setup(&mut self) {
        self.rail.observer_mut().apply(&self.context.setup);
        self.rail.set_notices(self.context.setup.notices());
    }

    /// Shows another session, or an empty screen for a new one. The old observer's request ends with it.
    pub fn open(&mut self, session: Option<Session>) {
        let tab = self.rail.tab();
        self.has_session = session.is_some();
        self.rail = self.context.rail(session);
        self.reading_waits_until = Some(Instant::now() + LOADING_PATIENCE);
        self.rail.select_tab(tab);
        self.has_chosen_tab = tab == Tab::Summary;
        (self.transcript, self.lookout, self.agent_lost) = (Transcript::default(), None, None);
    }

    /// Why prompts cannot go to this session, and what to do instead.
    pub fn read_only(&self) -> Option<String> {
        let folders = self.context.setup.folders();
        let is_at_home = |session: &Session| {
            let expected = Session::mission_control(folders, &session.id).path;
            expected == session.path
                || expected
                    .canonicalize()
                    .is_ok_and(|path| session.path.canonicalize().is_ok_and(|own| own == path))
        };
        Some(match self.session() {
            _ if self.context.mode == ScreenMode::Demo => {
                "this is a recording. Run mc-rail in your project.".into()
            }
            Some(session) if session.agent != Agent::MissionControl => {
                format!("this is a {} session. Type in its own window, or use /new.", session.agent.label())
            }
            Some(session) if !is_at_home(session) => {
                "this log is outside magi-code's sessions folder. Use /new.".into()
            }
            _ if self.context.setup.has_unapproved_providers() => {
                "this project changes magi-code's providers. Review that with `mc-rail trust`.".into()
            }
            _ => return None,
        })
    }

    pub fn send(&mut self, prompt: &str) -> Result<(), String> {
        if let Some(reason) = self.read_only() {
            return Err(format!("Read-only: {reason}"));
        }
        // A session gets its log with its first prompt, and cannot be opened before.
        let id = self.session().filter(|session| session.path.exists()).map(|session| session.id.clone());
        self.agent.send(prompt, id.as_deref())?;
        (self.lookout, self.agent_lost) = (None, None);
        self.transcript.show_end();
        Ok(())
    }

    /// Shows the agent's oldest open question, always starting at No.
    pub fn sync_approval(&mut self) {
        let asked = self.agent.approval();
        if asked.map(|approval| &approval.id) != self.approval.as_ref().map(|shown| &shown.id) {
            self.approval = asked.map(ApprovalBox::new);
        }
    }

    /// Opens a session that nobody chose, with the Start or Stop that was chosen on this screen.
    fn adopt(&mut self, session: Session) {
        let choice = self.rail.choice();
        self.open(Some(session));
        match choice {
            Some(true) => self.rail.observer_mut().start(StartMode::Remember),
            Some(false) => self.rail.observer_mut().stop(),
            None => {}
        }
    }

    /// Opens the first session, or the one that replaces this, and announces any other.
    fn look_out(&mut self) -> bool {
        let Some(lookout) = &mut self.lookout else { return false };
        let news = if self.has_session { lookout.news() } else { lookout.check().map(News::Replaced) };
        match news {
            Some(News::Replaced(session)) => {
                let note = "That session was replaced, so this is the new one. /sessions has both.";
                self.message = self.has_session.then(|| Footnote::Info(note.into())).or(self.message.take());
                self.adopt(session.clone());
                let Context { setup, waker, .. } = &self.context;
                self.lookout = Some(Lookout::beside(setup.folders().clone(), &session, waker.clone()));
            }
            Some(News::Began(session)) => {
                let (agent, id) = (session.agent.label(), session.own_id());
                self.message = Some(Footnote::Info(format!(
                    "{agent} began another session here. /sessions {id} opens it."
                )));
            }
            None => return false,
        }
        // There may be more.
        (self.context.waker)();
        true
    }

    /// Shows the result of a check that has ended, and returns whether there was one.
    fn finish_check(&mut self) -> bool {
        let Some(result) = self.check.as_ref().and_then(|check| check.take().0.pop()) else { return false };
        self.check = None;
        let shown = result.map(|findings| self.dialog = Some(menus::plugin_check(findings)));
        self.message = shown.err().map(|error| Footnote::Problem(error.to_string()));
        true
    }

    fn fill_picker(&mut self) -> bool {
        let Some((previews, everywhere)) = self.previews.take() else { return false };
        let Some(picker) = self.dialog.as_mut().filter(|dialog| dialog.is_filtering()) else { return false };
        let (found, is_complete) = previews.take();
        let changed = is_complete || !found.is_empty();
        found.into_iter().for_each(|item| picker.push(item));
        if !is_complete {
            self.previews = Some((previews, everywhere));
        } else if picker.is_empty() {
            let wider = if everywhere { "" } else { " /sessions --all looks in every directory." };
            (self.dialog, self.message) =
                (None, Some(Footnote::Info(format!("No session was found.{wider}"))));
        } else {
            picker.hint = menus::CHOOSING;
        }
        changed
    }

    fn take_news(&mut self, news: AgentNews) {
        let problem = match news {
            AgentNews::Created(id) => {
                return self.adopt(Session::mission_control(self.context.setup.folders(), &id));
            }
            AgentNews::Selected(selection) => return self.rail.observer_mut().set_selection(selection),
            AgentNews::Returned { prompt, reason } => {
                self.prompt.give_back(&prompt);
                reason
            }
            AgentNews::Lost(reason) => {
                self.agent_lost = Some(Timestamp::now());
                reason
            }
            AgentNews::Notice(text) => text,
        };
        self.message = Some(Footnote::Problem(problem));
    }
}
