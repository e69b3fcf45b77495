//! Holds an edit's lines from its call until its result shows that it was made.

use crate::sessions::agents::format::PlannedEdit;
use crate::sessions::limits::MAX_TEXT_BYTES;
use plugin_api::{Event, EventKind, FileAction};
use std::collections::VecDeque;

/// A call may never get a result, so only this many wait.
const MAX_WAITING: usize = 64;

#[derive(Default)]
pub struct Diffs(VecDeque<PlannedEdit>);

impl Diffs {
    pub fn hold(&mut self, edits: Vec<PlannedEdit>) {
        self.0.extend(edits.into_iter().filter(|edit| edit.diff.len() <= MAX_TEXT_BYTES));
        self.0.drain(..self.0.len().saturating_sub(MAX_WAITING));
    }

    /// The events that follow this one.
    pub fn after(&mut self, event: &Event) -> Vec<Event> {
        if event.kind != EventKind::ToolFinished || self.0.is_empty() {
            return Vec::new();
        }
        let made = event.files.iter().filter(|file| file.action == FileAction::Edited).filter_map(|file| {
            let edit = self.0.iter().find(|edit| {
                edit.call_id == event.call_id && edit.path.as_ref().is_none_or(|path| *path == file.path)
            })?;
            let (location, position, time_ms) = (event.location.clone(), event.position, event.time_ms);
            let (title, text) = (file.path.clone(), edit.diff.clone());
            Some(Event { location, position, time_ms, title, text, ..Event::new(EventKind::LinesChanged) })
        });
        let made = made.collect();
        self.0.retain(|edit| edit.call_id != event.call_id);
        made
    }
}
