//! What the worker shows of itself.

use super::Worker;
use crate::observer::mailbox::Shown;
use crate::store::Role;
use log_text::redact;
use plugin_api::{State, Status};

impl Worker {
    pub(super) fn shown(&self) -> Shown {
        let driver = &self.requests.driver;
        let problem = self.config.engine.as_ref().err().or(self.pause.as_ref().map(|pause| &pause.reason));
        let state = match (problem, driver.retrying()) {
            _ if !self.switch.is_on() => State::Stopped,
            (Some(_), _) => State::Paused,
            (None, Some(_)) => State::Retrying,
            _ if driver.is_running() => State::Running,
            _ => State::Waiting,
        };
        let (retry_at_ms, fault) = driver.retrying().unwrap_or_default();
        let (role, has_unsaved) = self.store.detached().unwrap_or((self.store.role(), false));
        let notice = match role {
            _ if !self.switch.is_on() => "",
            _ if has_unsaved => {
                "Another summarizer holds this session, and is behind. The last entries are by rules, and not saved."
            }
            Role::BehindOurs => "Another mc-rail is summarizing this session. These are its entries.",
            Role::BehindBuiltIn => "Mission Control's own summarizer is on. These are its entries.",
            Role::Viewer | Role::Writer => "",
        };
        let settled = match self.store.role() {
            _ if !self.wants_to_write() => true,
            Role::Writer => !self.backlog.is_stale && self.requests.is_idle(),
            _ => !self.backlog.has_ended,
        };
        let (tests, tests_text, changed_since_tests) = self.backlog.tracker.last_tests();
        let status = Status {
            state,
            settled,
            retry_at_ms,
            error: redact(problem.map_or(fault, String::as_str)).into_owned(),
            notice: notice.into(),
            engine: self.config.label.clone(),
            requests: self.usage.requests,
            tokens: self.usage.tokens,
            entry_count: self.store.recent().last().map_or(0, |entry| entry.number),
            tests,
            changed_since_tests,
            tests_text,
        };
        Shown {
            status,
            recent: self.store.recent().clone(),
            page: self.page.clone(),
            details: self.details.clone(),
            findings: self.findings.clone(),
            are_findings_current: self.are_findings_current,
        }
    }
}
