use crate::codes::coded_enum;
use crate::{Event, Findings, Host, Range, View};
use std::path::PathBuf;

/// One instance observes one session.
///
/// The host calls these methods on one thread, and none may wait for disk or network: use
/// [`Host::spawn`]. A panic retires the instance and shows its message. Dropping ends all work.
pub trait Plugin: Sized + 'static {
    fn create(host: Host, session: Session, settings: Settings) -> Self;

    /// Receives the whole session in order, whether started or not.
    fn observe(&mut self, event: Event) -> Flow;

    /// What the glue calls. A plugin that leaves the event in place saves the next one its allocations.
    #[doc(hidden)]
    fn observe_in_place(&mut self, event: &mut Event) -> Flow {
        self.observe(std::mem::take(event))
    }

    /// Starts, or retries after a pause.
    fn start(&mut self, _mode: StartMode) {}

    /// Cancels work under way and keeps the entries.
    fn stop(&mut self) {}

    /// The settings changed.
    fn configure(&mut self, _settings: Settings) {}

    fn render(&mut self, range: Range) -> View;

    /// An instance for [`Plugin::brief`] alone: it is never started and has no storage. A host may hold
    /// hundreds, so a plugin that has a worker thread should do without it here.
    fn create_for_brief(host: Host, session: Session, settings: Settings) -> Self {
        let mut plugin = Self::create(host, session, settings);
        plugin.stop();
        plugin
    }

    /// Where the session stands, whether started or not. With `None` the host shows what it can tell
    /// alone, and the last test result of [`Plugin::render`].
    fn brief(&mut self) -> Option<Findings> {
        None
    }
}

/// Whether an event was taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Taken,
    /// No room. The host offers the event again after [`Host::request_render`].
    Busy,
}

coded_enum! {
    /// Whether a start is the user's choice for the session.
    StartMode {
        Remember = MC_START_REMEMBER,
        Once = MC_START_ONCE,
    }
}

/// An owned [`McSession`](crate::abi::McSession), where each field is described.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Session {
    pub id: String,
    pub agent: String,
    pub directory: PathBuf,
    pub home: PathBuf,
    pub storage: Option<PathBuf>,
}

/// The agent's own provider, model and reasoning level; each is empty when unknown.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    pub provider: String,
    pub model: String,
    pub reasoning: String,
}

/// An owned [`McSettings`](crate::abi::McSettings), where each field is described.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    pub json: String,
    pub origins: String,
    pub problem: String,
    pub active: Selection,
}
