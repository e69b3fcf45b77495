//! How a call ended, where its exit status alone would mislead.

use super::look;
use plugin_api::{Event, EventKind, Location, Outcome};
use ratatui::text::Span;
use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// The records in which the plugin found a failed test run or check.
#[derive(Default)]
pub struct Failures(HashSet<u64>);

impl Failures {
    /// Takes the deciding record of each of these.
    pub fn extend<'a>(&mut self, evidence: impl Iterator<Item = &'a [Location]>) {
        self.0.extend(evidence.filter_map(<[_]>::first).map(key));
    }
}

#[derive(Clone, Copy)]
pub struct CallResult {
    pub outcome: Outcome,
    /// The result's record, if the outcome is only that of the command's last part.
    partial: Option<u64>,
}

impl CallResult {
    pub fn of(event: &Event) -> Self {
        let outcome = if event.kind == EventKind::ToolStarted { Outcome::Running } else { event.outcome };
        let is_partial = event.command.trim_end().contains(['|', ';', '\n']) || outcome == Outcome::Unknown;
        CallResult { outcome, partial: is_partial.then(|| key(&event.location)) }
    }

    pub fn mark(self, failures: &Failures) -> Span<'static> {
        match (self.outcome, self.partial) {
            (Outcome::Succeeded | Outcome::Unknown, Some(record)) if failures.0.contains(&record) => {
                look::mark(Outcome::Failed)
            }
            (Outcome::Succeeded, Some(_)) => Span::styled("· ", look::QUIET),
            (outcome, _) => look::mark(outcome),
        }
    }
}

fn key(record: &Location) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(record)
}
