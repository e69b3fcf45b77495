//! Hands the backlog to the model engine, and keeps what was sent until its entries are saved.

use super::backlog::{Backlog, Parcel};
use crate::config::ModelConfig;
use crate::model::{Attempt, Batch, Driver, MAX_PREVIOUS};
use plugin_api::Entry;
use tokio::time::Instant;

#[derive(Default)]
pub struct Requests {
    pub driver: Driver,
    sent: Option<Parcel>,
    /// Whether the driver knows of all that waits.
    is_briefed: bool,
}

impl Requests {
    /// Tells the driver what is new. True when a request should leave now.
    pub fn is_due(&mut self, backlog: &mut Backlog) -> bool {
        if !backlog.is_caught_up {
            self.is_briefed = false;
            return false;
        }
        let was_briefed = std::mem::replace(&mut self.is_briefed, true);
        let new = backlog.take_urgency();
        if let Some(urgency) = if was_briefed { new } else { backlog.whole_urgency() } {
            self.driver.note(urgency);
        }
        // What was there before a start has waited long enough.
        if !was_briefed || backlog.has_ended {
            self.driver.hurry();
        }
        self.driver.due_at().is_some_and(|due| due <= Instant::now())
    }

    /// When [`Requests::is_due`] should be asked again.
    pub fn due_at(&self) -> Option<Instant> {
        self.driver.due_at().filter(|_| self.is_briefed)
    }

    /// True if a request left.
    pub fn send(&mut self, config: &ModelConfig, backlog: &mut Backlog, entries: &[Entry]) -> bool {
        backlog.close_edits();
        if !backlog.has_outcomes() {
            self.driver.reset();
            return false;
        }
        let parcel = self.sent.insert(backlog.take());
        let previous = &entries[entries.len().saturating_sub(MAX_PREVIOUS)..];
        let (task, judge) = (backlog.tracker.latest_prompt(), &backlog.tracker.judge());
        self.driver.begin(config, Batch { notes: &parcel.notes, previous, task, judge })
    }

    /// Cancel-safe. Never resolves while no request runs.
    pub async fn finished(&mut self) -> (Attempt, Parcel) {
        let attempt = self.driver.finished().await;
        match self.sent.take() {
            Some(parcel) => (attempt, parcel),
            None => std::future::pending().await,
        }
    }

    pub fn cancel(&mut self, backlog: &mut Backlog) {
        self.driver.reset();
        self.is_briefed = false;
        if let Some(parcel) = self.sent.take() {
            backlog.put_back(parcel.notes);
        }
    }

    pub fn is_idle(&self) -> bool {
        self.sent.is_none() && self.due_at().is_none()
    }
}
