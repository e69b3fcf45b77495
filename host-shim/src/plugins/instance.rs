use super::signals::Signals;
use super::table::{Create, Hooks};
use super::{Library, PluginError, canvas};
use crate::Waker;
use plugin_api::abi::{MC_BUSY, MC_OK, McEvent};
use plugin_api::glue::Crossing;
use plugin_api::{Event, Findings, Flow, Range, Session, Settings, StartMode, View};
use std::ptr::NonNull;

pub(super) const REMEDY: &str = "Start it again, or choose another plugin.";

/// One plugin observing one session. Destroyed on drop.
///
/// After its first error, every call returns that error and reaches the plugin no more.
pub struct Instance {
    name: String,
    hooks: Hooks,
    /// Also keeps the instance on its thread, as the contract demands.
    raw: NonNull<()>,
    signals: &'static Signals,
}

impl Instance {
    pub fn create(
        library: &Library,
        session: &Session,
        settings: &Settings,
        waker: Waker,
    ) -> Result<Self, PluginError> {
        Instance::made_by(library.table.hooks.create, library, session, settings, waker)
    }

    /// An instance for [`Instance::brief`] alone. Give it no storage, and never start it.
    pub(crate) fn create_for_brief(
        library: &Library,
        session: &Session,
        settings: &Settings,
        waker: Waker,
    ) -> Result<Self, PluginError> {
        if let Some(create) = library.table.hooks.create_for_brief {
            return Instance::made_by(create, library, session, settings, waker);
        }
        // The settings may tell it to start by itself.
        let mut instance = Instance::create(library, session, settings, waker)?;
        instance.stop().map(|()| instance)
    }

    fn made_by(
        create: Create,
        library: &Library,
        session: &Session,
        settings: &Settings,
        waker: Waker,
    ) -> Result<Self, PluginError> {
        let (name, hooks) = (library.name.clone(), library.table.hooks);
        let (signals, host) = Signals::leak(waker);
        // SAFETY: `host` is never freed, and the others are valid for the call.
        let raw = session.with_raw(|session| settings.with_raw(|raw| unsafe { create(host, session, raw) }));
        let Some(raw) = NonNull::new(raw) else {
            signals.disconnect();
            return Err(failed(&name, signals.failure().unwrap_or("its create hook returned null")));
        };
        Ok(Instance { name, hooks, raw, signals })
    }

    pub fn observe(&mut self, event: &Event) -> Result<Flow, PluginError> {
        // SAFETY: the event is lent for the call.
        event.with_raw(|event| unsafe { self.observe_raw(event) })
    }

    /// Sends an event that an [`Event`] cannot express: its kind may be unknown, and its pointers are null.
    pub(super) fn observe_blank(&mut self, kind: u32) -> Result<Flow, PluginError> {
        // SAFETY: the contract allows zero in every field.
        unsafe { self.observe_raw(&McEvent { kind, ..std::mem::zeroed() }) }
    }

    /// # Safety
    /// Every pointer in `event` is null or valid for its length.
    unsafe fn observe_raw(&mut self, event: &McEvent) -> Result<Flow, PluginError> {
        let raw = self.working()?;
        // SAFETY: the instance is alive, and the event is the caller's promise.
        match unsafe { (self.hooks.observe)(raw, event) } {
            MC_BUSY => self.working().map(|_| Flow::Busy),
            code => self.judge("observe", code).map(|()| Flow::Taken),
        }
    }

    pub fn start(&mut self, mode: StartMode) -> Result<(), PluginError> {
        let raw = self.working()?;
        // SAFETY: the instance is alive.
        self.judge("start", unsafe { (self.hooks.start)(raw, mode as u32) })
    }

    pub fn stop(&mut self) -> Result<(), PluginError> {
        let raw = self.working()?;
        // SAFETY: the instance is alive.
        self.judge("stop", unsafe { (self.hooks.stop)(raw) })
    }

    /// Does nothing if the plugin lacks this optional hook.
    pub fn configure(&mut self, settings: &Settings) -> Result<(), PluginError> {
        let raw = self.working()?;
        let Some(configure) = self.hooks.configure else { return Ok(()) };
        // SAFETY: the instance is alive, and the settings are valid for the call.
        self.judge("configure", settings.with_raw(|settings| unsafe { configure(raw, settings) }))
    }

    /// The view is valid UTF-8 and bounded in size, but not sanitized.
    pub fn render(&mut self, range: Range) -> Result<View, PluginError> {
        let raw = self.working()?;
        // SAFETY: the instance is alive, and the canvas is valid for the call.
        let (code, view) = canvas::collect(range, |canvas| unsafe { (self.hooks.render)(raw, canvas) });
        self.judge("render", code)?;
        view.map_err(|fault| self.retire(fault))
    }

    /// Bounded like a view. `None` if the plugin lacks this optional hook.
    pub(crate) fn brief(&mut self) -> Result<Option<Findings>, PluginError> {
        let raw = self.working()?;
        let Some(brief) = self.hooks.brief else { return Ok(None) };
        // SAFETY: the instance is alive, and the canvas is valid for the call.
        let (code, findings) = canvas::brief::collect(|canvas| unsafe { brief(raw, canvas) });
        self.judge("brief", code)?;
        findings.map_err(|fault| self.retire(fault))
    }

    /// Whether the plugin asked for the whole session again since the last call.
    pub fn take_replay_request(&mut self) -> bool {
        self.signals.take_replay_request()
    }

    fn working(&self) -> Result<*mut (), PluginError> {
        self.signals.failure().map_or(Ok(self.raw.as_ptr()), |reason| Err(failed(&self.name, reason)))
    }

    fn retire(&self, fault: canvas::CanvasFault) -> PluginError {
        self.signals.fail(fault.to_string());
        failed(&self.name, &fault.to_string())
    }

    fn judge(&self, hook: &str, code: i32) -> Result<(), PluginError> {
        if code != MC_OK {
            self.signals.fail(format!("its {hook} hook returned {code}"));
        }
        self.working().map(drop)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: the instance is alive, and is never used again.
        unsafe { (self.hooks.destroy)(self.raw.as_ptr()) };
        self.signals.disconnect();
    }
}

fn failed(name: &str, reason: &str) -> PluginError {
    let reason = reason.trim_end().trim_end_matches('.');
    PluginError(format!("The plugin {name} failed: {reason}. {REMEDY}"))
}
