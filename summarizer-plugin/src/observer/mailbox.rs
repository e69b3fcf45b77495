//! Messages to the worker, and its view back. The lock is never held across disk or network work.

use plugin_api::glue::PackedEvents;
use plugin_api::{
    Detail, Entry, Event, Findings, Flow, Host, Range, Settings, StartMode, State, Status, View,
};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use tokio::sync::Notify;

const INBOX_BYTES: usize = 512 << 10;

pub enum Message {
    Events(PackedEvents),
    Start(StartMode),
    Stop,
    Configure(Settings),
    /// Asks for entries that are only on disk, from this number.
    Fetch(u64),
    /// Another observer changed the summary log or its locks.
    StorageChanged,
    Quit,
}

/// Older entries, as they were asked for.
pub struct Page {
    pub first: u64,
    pub entries: Vec<Entry>,
}

/// All that the worker shows. Its `settled` speaks only of the messages that it has taken.
#[derive(Default)]
pub struct Shown {
    pub status: Status,
    pub recent: Arc<Vec<Entry>>,
    pub page: Option<Arc<Page>>,
    pub details: Arc<Vec<Detail>>,
    pub findings: Arc<Findings>,
    pub are_findings_current: bool,
}

#[derive(Default)]
struct Inner {
    inbox: Vec<Message>,
    inbox_bytes: usize,
    /// How many bytes the worker last took. About as many will come again.
    taken_bytes: usize,
    /// Whether the worker has messages whose effect is not shown yet.
    is_working: bool,
    /// Whether a start or a stop is on its way, so that the button answers at once.
    will_be_on: Option<bool>,
    fetching: Option<u64>,
    shown: Shown,
}

pub struct Mailbox {
    host: Host,
    inner: Mutex<Inner>,
    arrival: Notify,
}

impl Mailbox {
    pub fn new(host: Host) -> Self {
        let mut inner = Inner::default();
        inner.shown.status.state = State::Loading;
        Mailbox { host, inner: Mutex::new(inner), arrival: Notify::new() }
    }

    pub fn offer(&self, event: &Event) -> Flow {
        let mut inner = self.lock();
        if inner.inbox_bytes >= INBOX_BYTES {
            return Flow::Busy;
        }
        if !matches!(inner.inbox.last(), Some(Message::Events(_))) {
            let events = PackedEvents::with_room(std::mem::take(&mut inner.taken_bytes));
            self.deliver(&mut inner, Message::Events(events));
        }
        let Inner { inbox, inbox_bytes, .. } = &mut *inner;
        if let Some(Message::Events(events)) = inbox.last_mut() {
            let before = events.bytes();
            events.push(event);
            *inbox_bytes += events.bytes() - before;
        }
        Flow::Taken
    }

    pub fn post(&self, message: Message) {
        let mut inner = self.lock();
        match message {
            Message::Start(_) => inner.will_be_on = Some(true),
            Message::Stop => inner.will_be_on = Some(false),
            _ => {}
        }
        self.deliver(&mut inner, message);
    }

    pub fn view(&self, range: Range) -> View {
        let mut inner = self.lock();
        let entries = inner.shown.entries(range).map(<[Entry]>::to_vec).unwrap_or_else(|first| {
            if inner.fetching.replace(first) != Some(first) {
                self.deliver(&mut inner, Message::Fetch(first));
            }
            Vec::new()
        });
        let mut status = inner.shown.status.clone();
        status.settled &= inner.inbox.is_empty() && !inner.is_working;
        status.state = match (inner.will_be_on, status.state) {
            (Some(false), _) => State::Stopped,
            (Some(true), State::Stopped | State::Paused) => State::Waiting,
            (_, state) => state,
        };
        View { status, entries, details: inner.shown.details.to_vec() }
    }

    pub fn findings(&self) -> Findings {
        let inner = self.lock();
        let mut findings = Findings::clone(&inner.shown.findings);
        findings.standing.settled =
            inner.shown.are_findings_current && inner.inbox.is_empty() && !inner.is_working;
        findings
    }

    /// Resolves once there may be messages. Cancel-safe.
    pub async fn arrival(&self) {
        if self.lock().inbox.is_empty() {
            self.arrival.notified().await;
        }
    }

    /// Takes every waiting message. [`Mailbox::show`] must follow.
    pub fn take(&self) -> Vec<Message> {
        let mut inner = self.lock();
        inner.taken_bytes = std::mem::take(&mut inner.inbox_bytes);
        let was_full = inner.taken_bytes >= INBOX_BYTES;
        inner.is_working = !inner.inbox.is_empty();
        let messages = std::mem::take(&mut inner.inbox);
        drop(inner);
        if was_full {
            self.host.request_render();
        }
        messages
    }

    pub fn show(&self, shown: Shown) {
        let mut inner = self.lock();
        let mut changed = shown.status != inner.shown.status
            || !Arc::ptr_eq(&shown.recent, &inner.shown.recent)
            || !Arc::ptr_eq(&shown.findings, &inner.shown.findings);
        if !inner.inbox.iter().any(|message| matches!(message, Message::Start(_) | Message::Stop)) {
            changed |= inner.will_be_on.take().is_some();
        }
        // The host may be waiting for its calls to be dealt with, or for a page.
        changed |= inner.is_working && inner.inbox.is_empty() || inner.fetching.is_some();
        if inner.fetching == shown.page.as_ref().map(|page| page.first) {
            inner.fetching = None;
        }
        (inner.shown, inner.is_working) = (shown, false);
        drop(inner);
        if changed {
            self.host.request_render();
        }
    }

    fn deliver(&self, inner: &mut Inner, message: Message) {
        inner.inbox.push(message);
        if inner.inbox.len() == 1 {
            self.arrival.notify_one();
        }
    }

    fn lock(&self) -> MutexGuard<'_, Inner> {
        self.inner.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Shown {
    /// `Err` is the number from which entries must be fetched.
    fn entries(&self, range: Range) -> Result<&[Entry], u64> {
        let first = match range.first {
            0 => self.status.entry_count.saturating_sub(range.max) + 1,
            first => first,
        };
        let range = Range { first, ..range };
        if self.recent.first().is_none_or(|oldest| oldest.number <= first) {
            return Ok(range.select(&self.recent));
        }
        let page = self.page.as_ref().filter(|page| page.first == first).ok_or(first)?;
        // Entries that a damaged log has lost are passed over.
        Ok(range.select(if page.entries.is_empty() { &self.recent } else { &page.entries }))
    }
}
