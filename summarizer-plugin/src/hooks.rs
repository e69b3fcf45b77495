//! The plugin as the host sees it.

use crate::observer::{self, Mailbox, Message};
use crate::tracker::{Audience, Tracker};
use plugin_api::{Event, EventKind, Findings, Flow, Host, Plugin, Range, Session, Settings, StartMode, View};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

/// A disk that hangs must not keep the host from leaving.
const LAST_SAVE: Duration = Duration::from_millis(500);

pub enum Summarizer {
    Whole {
        mailbox: Arc<Mailbox>,
        /// Disconnects when the worker has ended.
        worker: Receiver<()>,
    },
    /// The brief touches neither disk nor network, so it needs no worker.
    BriefOnly(Box<Tracker>),
}

impl Summarizer {
    fn post(&self, message: Message) {
        if let Summarizer::Whole { mailbox, .. } = self {
            mailbox.post(message);
        }
    }
}

impl Plugin for Summarizer {
    fn create(host: Host, session: Session, settings: Settings) -> Self {
        let mailbox = Arc::new(Mailbox::new(host));
        let (alive, worker) = mpsc::channel();
        let shared = mailbox.clone();
        host.spawn(move || {
            observer::run(host, &shared, session, settings);
            drop(alive);
        });
        Summarizer::Whole { mailbox, worker }
    }

    fn create_for_brief(_: Host, session: Session, _: Settings) -> Self {
        Summarizer::BriefOnly(Box::new(Tracker::new(&session.directory.to_string_lossy(), Audience::Nobody)))
    }

    fn observe(&mut self, mut event: Event) -> Flow {
        self.observe_in_place(&mut event)
    }

    fn observe_in_place(&mut self, event: &mut Event) -> Flow {
        match (self, event.kind) {
            (Summarizer::Whole { mailbox, .. }, _) => return mailbox.offer(event),
            (Summarizer::BriefOnly(tracker), EventKind::Restart) => **tracker = tracker.afresh(),
            (Summarizer::BriefOnly(tracker), EventKind::InputEnded) => tracker.close_all(),
            (Summarizer::BriefOnly(tracker), _) => tracker.observe(event, &mut Vec::new()),
        }
        Flow::Taken
    }

    fn start(&mut self, mode: StartMode) {
        self.post(Message::Start(mode));
    }

    fn stop(&mut self) {
        self.post(Message::Stop);
    }

    fn configure(&mut self, settings: Settings) {
        self.post(Message::Configure(settings));
    }

    fn render(&mut self, range: Range) -> View {
        match self {
            Summarizer::Whole { mailbox, .. } => mailbox.view(range),
            Summarizer::BriefOnly(_) => View::of(&[], range),
        }
    }

    fn brief(&mut self) -> Option<Findings> {
        Some(match self {
            Summarizer::Whole { mailbox, .. } => mailbox.findings(),
            Summarizer::BriefOnly(tracker) => tracker.findings(),
        })
    }
}

impl Drop for Summarizer {
    fn drop(&mut self) {
        if let Summarizer::Whole { mailbox, worker } = self {
            mailbox.post(Message::Quit);
            let _ = worker.recv_timeout(LAST_SAVE);
        }
    }
}
