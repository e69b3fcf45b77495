//! How far a session has been summarized.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// By source.
pub type Positions = BTreeMap<String, Position>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    pub positions: Positions,
    /// The user's Start or Stop, if there has been one.
    pub choice: Option<bool>,
    pub usage: Usage,
}

/// The last event of a source that the entries cover.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Position {
    /// Identifies its record.
    pub hash: u64,
    /// Its number among the source's events, since a record can give several or be repeated.
    pub events: u64,
    /// Its number among its record's events. The first release did not say, and covers the whole record.
    #[serde(skip_serializing_if = "is_zero")]
    pub within: u64,
    pub time_ms: i64,
    /// The number of the last event after which open edits were reported early.
    #[serde(skip_serializing_if = "is_zero")]
    pub edits_closed: u64,
    /// The same for all that was open, because the input had ended.
    #[serde(skip_serializing_if = "is_zero")]
    pub all_closed: u64,
}

impl Position {
    /// The built-in summarizer's kind of position, saved at that time.
    pub fn cursor(hash: u64, time_ms: i64) -> Self {
        Position { hash, time_ms, ..Position::default() }
    }

    pub fn is_cursor(&self) -> bool {
        self.events == 0
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    pub requests: u64,
    pub tokens: u64,
    /// What `tokens` was when the cap was last granted again.
    pub granted_at: u64,
}

fn is_zero(number: &u64) -> bool {
    *number == 0
}
