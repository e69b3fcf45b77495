//! The loop that takes messages, runs an engine and saves what it gives.

mod asking;
mod status;

use super::backlog::{Backlog, Parcel};
use super::mailbox::{Mailbox, Message, Page};
use super::requests::Requests;
use super::switch::Switch;
use crate::config::{Config, Engine};
use crate::store::{Positions, Progress, Role, Stamp, Store, StoreError, Usage};
use crate::tracker::Audience;
use crate::wording::Note;
use plugin_api::{Detail, Entry, Event, Findings, Host, Session, Settings, StartMode};
use std::sync::Arc;
use std::time::Duration;
use tokio::time::{Instant, sleep_until};

/// No file event tells that a lock's holder has died.
const POLL: Duration = Duration::from_millis(250);
/// At the input's end, another observer's model gets this long after its last save to say more.
const QUIET: Duration = Duration::from_secs(2);

/// Returns after [`Message::Quit`].
pub fn run(host: Host, mailbox: &Arc<Mailbox>, session: Session, settings: Settings) {
    let runtime = match tokio::runtime::Builder::new_current_thread().enable_all().build() {
        Ok(runtime) => runtime,
        Err(error) => return host.report_failure(&format!("its worker cannot start: {error}")),
    };
    runtime.block_on(async { Worker::new(host, mailbox, session, settings).work(mailbox).await });
    // A name lookup that hangs would otherwise be waited for.
    runtime.shutdown_background();
}

struct Pause {
    reason: String,
    /// Whether a change of the login file ends it.
    until_login: bool,
}

struct Worker {
    host: Host,
    session: Session,
    settings: Settings,
    config: Config,
    details: Arc<Vec<Detail>>,
    store: Store,
    backlog: Backlog,
    findings: Arc<Findings>,
    /// False once an event has come since they were made.
    are_findings_current: bool,
    switch: Switch,
    requests: Requests,
    usage: Usage,
    pause: Option<Pause>,
    /// The login file before the last request, because the agent may renew it while that runs.
    login_used: Option<Stamp>,
    page: Option<Arc<Page>>,
    awaits_replay: bool,
    /// When an event or another observer's save last came.
    stirred_at: Instant,
}

impl Worker {
    fn new(host: Host, mailbox: &Arc<Mailbox>, session: Session, settings: Settings) -> Self {
        let mailbox = Arc::downgrade(mailbox);
        let on_change = move || mailbox.upgrade().iter().for_each(|open| open.post(Message::StorageChanged));
        let mut worker = Worker {
            host,
            config: Config::resolve(&session, &settings),
            details: Arc::default(),
            store: Store::new(&session, Arc::new(on_change)),
            backlog: Backlog::new(&session.directory.to_string_lossy()),
            session,
            settings,
            findings: Arc::default(),
            are_findings_current: false,
            switch: Switch::default(),
            requests: Requests::default(),
            usage: Usage::default(),
            pause: None,
            login_used: None,
            page: None,
            awaits_replay: false,
            stirred_at: Instant::now(),
        };
        worker.apply_config();
        worker.with_store(Store::open);
        worker
    }

    async fn work(mut self, mailbox: &Mailbox) {
        // The saved entries do not wait for the first events.
        let mut saved = self.shown();
        saved.status.settled = false;
        mailbox.show(saved);
        loop {
            for message in mailbox.take() {
                match message {
                    Message::Events(mut events) => {
                        let mut event = Event::default();
                        while events.pop(&mut event) {
                            self.observe(&event);
                        }
                    }
                    Message::Start(mode) => self.start(mode),
                    Message::Stop => self.stop(),
                    Message::Configure(settings) => self.configure(settings),
                    Message::Fetch(first) => self.fetch(first),
                    Message::StorageChanged => self.with_store(Store::refresh),
                    Message::Quit => return self.leave(),
                }
            }
            self.take_role();
            self.watch_store();
            self.finish_alone();
            self.summarize();
            self.renew_findings();
            mailbox.show(self.shown());

            let alarm = self.alarm();
            tokio::select! {
                // A stop that has arrived outranks a reply that has too.
                biased;
                () = mailbox.arrival() => {}
                (attempt, parcel) = self.requests.finished() => self.conclude(attempt, parcel),
                () = sleep_until(alarm.unwrap_or_else(Instant::now)), if alarm.is_some() => self.check_login(),
            }
        }
    }

    fn observe(&mut self, event: &Event) {
        self.backlog.observe(event, &self.store.progress().positions);
        self.are_findings_current = false;
        self.awaits_replay &= self.backlog.is_stale;
        if self.backlog.has_ended {
            self.stirred_at = Instant::now();
        }
        if !self.backlog.is_full() {
            return;
        }
        // A model's backlog stays full until it is sent, and thinning it needs no look at the disk.
        let uses_model = matches!(self.config.engine, Ok(Engine::Model(_)));
        if !(uses_model && self.is_active()) {
            self.take_role();
        }
        match self.is_active() {
            true if uses_model => self.backlog.thin(),
            true => self.apply_rules(),
            false => self.give_up_backlog(),
        }
    }

    /// Nobody wants the brief of half a log.
    fn renew_findings(&mut self) {
        if self.backlog.is_caught_up && !std::mem::replace(&mut self.are_findings_current, true) {
            let findings = self.backlog.tracker.findings();
            if findings != *self.findings {
                self.findings = Arc::new(findings);
            }
        }
    }

    fn start(&mut self, mode: StartMode) {
        self.switch.start(mode);
        // The user may have logged in since the engine was chosen.
        self.adopt(Config::resolve(&self.session, &self.settings));
        if self.pause.take().is_some() {
            // The locks may have gone with whatever broke the storage.
            self.store.release();
        }
        if mode == StartMode::Remember && self.is_over_cap() {
            self.usage.granted_at = self.usage.tokens;
        }
        self.take_role();
    }

    fn stop(&mut self) {
        self.switch.stop();
        self.pause = None;
        self.requests.cancel(&mut self.backlog);
    }

    fn configure(&mut self, settings: Settings) {
        if settings.json != self.settings.json {
            self.requests.cancel(&mut self.backlog);
        }
        self.adopt(Config::resolve(&self.session, &settings));
        (self.settings, self.pause) = (settings, None);
    }

    fn adopt(&mut self, config: Config) {
        if std::mem::replace(&mut self.config, config).label != self.config.label {
            self.requests.cancel(&mut self.backlog);
        }
        self.apply_config();
    }

    fn apply_config(&mut self) {
        // A model's entries would be paid for, and not saved.
        if self.store.detached().is_some() {
            self.config.engine = Ok(Engine::Rules);
        }
        self.backlog.tracker.audience = match &self.config.engine {
            Ok(Engine::Rules) => Audience::Rules,
            Ok(Engine::Model(model)) if model.prompt.is_some() => Audience::CustomPrompt,
            _ => Audience::Model,
        };
        self.details = Arc::new(std::mem::take(&mut self.config.details));
        // It sets only the first state: switching it off must not stop a session that it started.
        self.switch.auto_start |= self.config.auto_start;
    }

    fn fetch(&mut self, first: u64) {
        let entries = self.store.page(first).map_err(|error| self.pause(error.to_string(), false));
        self.page = Some(Arc::new(Page { first, entries: entries.unwrap_or_default() }));
    }

    /// A single pass that writes needs no watch, and Linux takes ten milliseconds to end one.
    fn watch_store(&mut self) {
        let is_done_writing = self.backlog.has_ended && self.store.role() == Role::Writer;
        if self.backlog.is_caught_up && !is_done_writing && self.store.is_unwatched() {
            self.with_store(Store::watch);
            // Another observer may have saved a start or a stop by now.
            self.take_role();
        }
    }

    /// Holds the locks for as long as there is something to write, and no longer.
    fn take_role(&mut self) {
        if self.wants_to_write() || self.pause.is_none() && self.switch.is_unsaved() {
            self.with_store(Store::claim);
            if self.store.role() == Role::Writer && self.switch.is_unsaved() {
                self.save(Vec::new(), None);
            }
        }
        if !self.wants_to_write() {
            self.save_usage();
            self.store.release();
        }
    }

    /// At the input's end the summary must be whole, though the observer that holds it may be stuck.
    fn finish_alone(&mut self) {
        let is_behind = matches!(self.store.role(), Role::BehindOurs | Role::BehindBuiltIn);
        let uses_model = matches!(self.config.engine, Ok(Engine::Model(_)));
        if is_behind && self.backlog.has_ended && (!uses_model || self.stirred_at.elapsed() >= QUIET) {
            self.store.detach();
            if uses_model {
                self.apply_config();
                self.give_up_backlog();
            }
        }
    }

    fn is_active(&self) -> bool {
        self.wants_to_write() && self.store.role() == Role::Writer && !self.backlog.is_stale
    }

    fn wants_to_write(&self) -> bool {
        self.switch.is_on() && self.pause.is_none() && self.config.engine.is_ok()
    }

    fn summarize(&mut self) {
        if !self.is_active() {
            self.requests.cancel(&mut self.backlog);
            let could_write = self.wants_to_write() && self.store.role() == Role::Writer;
            if could_write && !std::mem::replace(&mut self.awaits_replay, true) {
                self.host.request_replay();
            }
            return;
        }
        match &self.config.engine {
            Ok(Engine::Model(_)) => self.ask_model(),
            _ if self.backlog.is_caught_up => self.apply_rules(),
            _ => {}
        }
    }

    fn apply_rules(&mut self) {
        if !self.backlog.has_outcomes() {
            return;
        }
        let Parcel { notes, positions } = self.backlog.take();
        if !self.save(notes.iter().filter_map(Note::entry).collect(), Some(positions)) {
            self.backlog.put_back(notes);
        }
    }

    /// With no positions, they stay as they are. False if the checkpoint could not be written.
    fn save(&mut self, entries: Vec<Entry>, positions: Option<Positions>) -> bool {
        let positions = positions.unwrap_or_else(|| self.store.progress().positions.clone());
        let progress = Progress { positions, choice: self.switch.choice(), usage: self.usage };
        let result = self.store.save(entries, progress, self.switch.is_chosen_on());
        self.switch.read(self.store.progress().choice);
        result.map_err(|error| self.pause(error.to_string(), false)).is_ok()
    }

    fn save_usage(&mut self) {
        if self.store.role() == Role::Writer && self.usage != self.store.progress().usage {
            self.save(Vec::new(), None);
        }
    }

    fn leave(&mut self) {
        self.requests.cancel(&mut self.backlog);
        if self.switch.is_unsaved() {
            self.take_role();
        }
        self.save_usage();
    }

    /// Does something that may bring in what another observer saved.
    fn with_store(&mut self, action: fn(&mut Store) -> Result<(), StoreError>) {
        let (count, before) = (self.store.count(), self.store.progress().clone());
        if let Err(error) = action(&mut self.store) {
            self.pause(error.to_string(), false);
        }
        if count == self.store.count() && before == *self.store.progress() {
            return;
        }
        (self.page, self.stirred_at) = (None, Instant::now());
        self.switch.read(self.store.progress().choice);
        if self.store.progress().usage != before.usage {
            self.usage = self.store.progress().usage;
        }
        if self.store.progress().positions != before.positions {
            self.give_up_backlog();
        }
    }

    fn give_up_backlog(&mut self) {
        self.requests.cancel(&mut self.backlog);
        self.backlog.give_up(&self.store.progress().positions);
    }

    fn pause(&mut self, reason: String, until_login: bool) {
        self.requests.cancel(&mut self.backlog);
        self.pause = Some(Pause { reason, until_login });
    }

    fn alarm(&self) -> Option<Instant> {
        let polls = match &self.pause {
            Some(pause) => pause.until_login,
            None => self.store.awaits_a_lock(),
        };
        polls.then(|| Instant::now() + POLL).into_iter().chain(self.requests.due_at()).min()
    }
}
