//! Decides when to ring.

use crate::brief::{AgentState, Brief};
use jiff::Timestamp;
use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

/// While a log catches up, it may name first one call and then another as what is waited for.
const SAME_WAIT: Duration = Duration::from_secs(1);

/// Both texts are sanitized, redacted and on one line, and begin with a word of ours.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Alert {
    /// Such as `Claude Code in shop (fix-discount)`.
    pub place: String,
    /// Such as `done, but 2 tests fail`.
    pub verdict: String,
    pub(super) moment: u64,
}

pub struct Alerts {
    began_ms: i64,
    /// Each session that was met, and since when it has been blocked.
    sessions: HashMap<String, Option<Instant>>,
    moments: HashSet<u64>,
}

impl Default for Alerts {
    fn default() -> Self {
        Alerts {
            began_ms: Timestamp::now().as_millisecond(),
            sessions: HashMap::new(),
            moments: HashSet::new(),
        }
    }
}

impl Alerts {
    /// Takes a session's latest brief. It gives an alert once, and none for how a session was first found.
    pub fn notice(&mut self, brief: &Brief) -> Option<Alert> {
        let before = self.sessions.get(&brief.session.id).copied();
        let is_blocked = brief.state == AgentState::Blocked;
        let blocked_since = before.flatten().filter(|_| is_blocked);
        self.sessions
            .insert(brief.session.id.clone(), is_blocked.then(|| blocked_since.unwrap_or_else(Instant::now)));

        let moment = brief.moment.filter(|&moment| self.moments.insert(moment))?;
        let is_history = before.is_none() && brief.since_ms < self.began_ms;
        let is_same_wait = blocked_since.is_some_and(|since| since.elapsed() < SAME_WAIT);
        // Whoever cancelled a turn knows it.
        if is_history || is_same_wait || brief.state == AgentState::Cancelled {
            return None;
        }
        Some(Alert { place: place(brief), verdict: brief.headline(), moment })
    }
}

fn place(brief: &Brief) -> String {
    let agent = brief.session.agent.label();
    match (&brief.repository[..], &brief.branch[..]) {
        ("", _) => agent.into(),
        (repository, "") => format!("{agent} in {repository}"),
        (repository, branch) => format!("{agent} in {repository} ({branch})"),
    }
}
