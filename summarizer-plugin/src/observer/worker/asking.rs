//! The worker's dealings with a model: when it may ask, and what follows an answer.

use super::Worker;
use crate::config::Engine;
use crate::model::{Attempt, Outcome};
use crate::observer::backlog::Parcel;
use crate::store::{Stamp, Store};

impl Worker {
    /// Sends a request if one is due.
    pub(super) fn ask_model(&mut self) {
        let Ok(Engine::Model(model)) = &self.config.engine else { return };
        if !self.requests.is_due(&mut self.backlog) {
            return;
        }
        if self.is_over_cap() {
            return self.pause(self.cap_reason(), false);
        }
        self.login_used = self.login();
        let sent = self.requests.send(model, &mut self.backlog, self.store.recent());
        self.usage.requests += u64::from(sent);
    }

    pub(super) fn conclude(&mut self, attempt: Attempt, parcel: Parcel) {
        self.usage.tokens = self.usage.tokens.saturating_add(attempt.tokens);
        self.with_store(Store::claim);
        match attempt.outcome {
            Outcome::Entries(entries) => {
                if self.is_active() && self.save(entries, Some(parcel.positions)) {
                    return;
                }
            }
            Outcome::Retry => {}
            Outcome::Pause { reason, until_login } => self.pause(reason, until_login),
        }
        self.backlog.put_back(parcel.notes);
        if attempt.tokens > 0 {
            self.save_usage();
        }
    }

    pub(super) fn check_login(&mut self) {
        if self.pause.as_ref().is_some_and(|pause| pause.until_login) && self.login_used != self.login() {
            self.pause = None;
        }
    }

    fn login(&self) -> Option<Stamp> {
        Stamp::of(&self.session.home.join("auth.json"))
    }

    pub(super) fn is_over_cap(&self) -> bool {
        let cap = self.config.max_tokens;
        cap > 0 && self.usage.tokens.saturating_sub(self.usage.granted_at) >= cap
    }

    fn cap_reason(&self) -> String {
        format!(
            "The summarizer has used {} tokens on this session, and its cap is {}. /summarize-start grants as much again; or raise agent.summarizer.max_tokens_per_session.",
            self.usage.tokens, self.config.max_tokens
        )
    }
}
