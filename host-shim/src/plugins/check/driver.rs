//! Plays the host for one instance: times each hook, honours `MC_BUSY` and replays on request.

use super::verdict::Verdict;
use crate::Waker;
use crate::plugins::instance::REMEDY;
use crate::plugins::{Instance, Library, PluginError};
use plugin_api::{Event, EventKind, Findings, Flow, Range, Session, Settings, StartMode, View};
use std::cell::{Cell, OnceCell};
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

/// One slow call may be the machine's fault. A very slow one, or many, are the plugin's.
const SLOW: Duration = Duration::from_millis(50);
const BLOCKING: Duration = Duration::from_secs(2);
const MAX_SLOW_CALLS: u32 = 20;
/// For work in the background.
const PATIENCE: Duration = Duration::from_secs(15);

/// Ends a check early.
pub(super) type Step<T = ()> = Result<T, Verdict>;

type Constructor = fn(&Library, &Session, &Settings, Waker) -> Result<Instance, PluginError>;

/// What the instances of one check share.
pub(super) struct Rig<'a> {
    pub library: Library,
    /// An empty folder that stands in for the user's.
    pub home: PathBuf,
    /// Tells the parent where the check is, and that it is alive.
    pub entering: &'a dyn Fn(&str),
    pub warning: OnceCell<String>,
    pub slow_calls: Cell<u32>,
}

pub(super) struct Driver<'a> {
    rig: &'a Rig<'a>,
    instance: Instance,
    wakes: mpsc::Receiver<()>,
    sent: Vec<Event>,
}

/// The summarizer must not spend anyone's quota on a check.
pub(super) fn settings() -> Settings {
    let json = r#"{"agent":{"summarizer":{"engine":"rules"}},"providers":{}}"#.into();
    Settings { json, origins: "{}".into(), ..Settings::default() }
}

impl Rig<'_> {
    pub fn create(&self, id: &str) -> Step<Driver<'_>> {
        self.create_in(id, Some(self.home.join("storage")))
    }

    pub fn create_in(&self, id: &str, storage: Option<PathBuf>) -> Step<Driver<'_>> {
        self.create_by("create", Instance::create, id, storage)
    }

    pub fn create_for_brief(&self, id: &str) -> Step<Driver<'_>> {
        self.create_by("create_for_brief", Instance::create_for_brief, id, None)
    }

    fn create_by(
        &self,
        hook: &str,
        create: Constructor,
        id: &str,
        storage: Option<PathBuf>,
    ) -> Step<Driver<'_>> {
        let (directory, home) = (self.home.join("project"), self.home.clone());
        let session = Session { id: id.into(), agent: "mission-control".into(), directory, home, storage };
        let (wake, wakes) = mpsc::sync_channel(1);
        // A full channel holds a wake already.
        let waker = Arc::new(move || _ = wake.try_send(()));
        let instance = self.timed(hook, || create(&self.library, &session, &settings(), waker))?;
        Ok(Driver { rig: self, instance, wakes, sent: Vec::new() })
    }

    pub fn warn(&self, text: String) {
        self.warning.get_or_init(|| text);
    }

    fn timed<T>(&self, hook: &str, call: impl FnOnce() -> Result<T, PluginError>) -> Step<T> {
        (self.entering)(&format!("in {hook}"));
        let began = Instant::now();
        let result = call();
        let took = began.elapsed();
        if took > SLOW {
            let text = format!(
                "{hook} took {} ms. Hooks must not wait; move the work to a thread.",
                took.as_millis()
            );
            self.slow_calls.update(|count| count + 1);
            if took > BLOCKING || self.slow_calls.get() > MAX_SLOW_CALLS {
                return Err(Verdict::Hung(text));
            }
            self.warn(text);
        }
        result.map_err(|error| Verdict::Failed(error.0.trim_end_matches(REMEDY).trim_end().into()))
    }
}

impl Driver<'_> {
    pub fn start(&mut self, mode: StartMode) -> Step {
        self.rig.timed("start", || self.instance.start(mode))
    }

    pub fn stop(&mut self) -> Step {
        self.rig.timed("stop", || self.instance.stop())
    }

    pub fn configure(&mut self, settings: &Settings) -> Step {
        self.rig.timed("configure", || self.instance.configure(settings))
    }

    pub fn render(&mut self, range: Range) -> Step<View> {
        self.rig.timed("render", || self.instance.render(range))
    }

    pub fn brief(&mut self) -> Step<Option<Findings>> {
        self.rig.timed("brief", || self.instance.brief())
    }

    /// Waits until the brief covers every event. `None` if the plugin gives none.
    pub fn settled_brief(&mut self) -> Step<Option<Findings>> {
        self.until("report its brief settled", Self::brief, |brief| {
            brief.as_ref().is_none_or(|brief| brief.standing.settled)
        })
    }

    pub fn send(&mut self, events: &[Event]) -> Step {
        for event in events {
            self.offer(|instance| instance.observe(event))?;
            match event.kind {
                EventKind::Restart => self.sent.clear(),
                _ => self.sent.push(event.clone()),
            }
        }
        Ok(())
    }

    /// An event of this kind in which all else is zero or null.
    pub fn send_blank(&mut self, kind: u32) -> Step {
        self.offer(|instance| instance.observe_blank(kind))
    }

    /// Waits until all is dealt with, and returns the newest entries.
    pub fn settle(&mut self) -> Step<View> {
        self.view_when(Range::newest(128), "report settled", |view| view.status.settled)
    }

    pub fn view_when(&mut self, range: Range, goal: &str, reached: impl Fn(&View) -> bool) -> Step<View> {
        self.until(goal, |plugin| plugin.render(range), reached)
    }

    fn until<T>(
        &mut self,
        goal: &str,
        ask: impl Fn(&mut Self) -> Step<T>,
        reached: impl Fn(&T) -> bool,
    ) -> Step<T> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            if self.instance.take_replay_request() {
                self.send(&[&[Event::new(EventKind::Restart)], &self.sent[..]].concat())?;
            }
            let answer = ask(self)?;
            if reached(&answer) {
                return Ok(answer);
            }
            self.wait(deadline, goal)?;
        }
    }

    pub fn destroy(self) {
        (self.rig.entering)("in destroy");
        drop(self.instance);
    }

    fn offer(&mut self, observe: impl Fn(&mut Instance) -> Result<Flow, PluginError>) -> Step {
        let deadline = Instant::now() + PATIENCE;
        while self.rig.timed("observe", || observe(&mut self.instance))? == Flow::Busy {
            self.wait(deadline, "take an event after MC_BUSY")?;
        }
        Ok(())
    }

    fn wait(&self, deadline: Instant, goal: &str) -> Step {
        while Instant::now() < deadline {
            (self.rig.entering)("on a thread of its own");
            if self.wakes.recv_timeout(Duration::from_secs(1)).is_ok() {
                return Ok(());
            }
        }
        let seconds = PATIENCE.as_secs();
        Err(Verdict::Hung(format!(
            "It did not {goal} within {seconds} seconds. Call request_render when work is done."
        )))
    }
}
