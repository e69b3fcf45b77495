//! Events on their way from one thread to another.

use crate::{Event, EventKind, FileAction, FileTouch, Outcome, ToolKind};
use std::collections::VecDeque;

/// A queue of events in a few blocks of memory. Sent as they are, each of an event's strings would be
/// made on one core and freed on another, which costs more than copying it twice.
#[derive(Default)]
pub struct PackedEvents {
    heads: VecDeque<Head>,
    actions: VecDeque<FileAction>,
    strings: Strings,
}

/// All of an event but its strings and files.
struct Head {
    kind: EventKind,
    outcome: Outcome,
    tool_kind: ToolKind,
    exit_code: Option<i32>,
    part: u32,
    line: u64,
    position: u64,
    time_ms: i64,
    files: usize,
    /// A bit for each of its strings that is not empty. Few are filled.
    filled: u8,
}

#[derive(Default)]
struct Strings {
    text: String,
    lengths: VecDeque<usize>,
    taken: usize,
}

impl Strings {
    fn push(&mut self, string: &str) {
        self.text.push_str(string);
        self.lengths.push_back(string.len());
    }

    fn pop(&mut self, into: &mut String) {
        let start = self.taken;
        self.taken += self.lengths.pop_front().unwrap_or(0);
        self.text[start..self.taken].clone_into(into);
    }
}

impl PackedEvents {
    /// With room for about this many [`bytes`](Self::bytes), however they are made up.
    pub fn with_room(bytes: usize) -> Self {
        let lengths = VecDeque::with_capacity(bytes / size_of::<Head>() * 2);
        PackedEvents {
            heads: VecDeque::with_capacity(bytes / size_of::<Head>()),
            actions: VecDeque::new(),
            strings: Strings { text: String::with_capacity(bytes), lengths, taken: 0 },
        }
    }

    pub fn is_empty(&self) -> bool {
        self.heads.is_empty()
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        self.heads.len() * size_of::<Head>()
            + self.strings.lengths.len() * size_of::<usize>()
            + self.strings.text.len()
    }

    pub fn push(&mut self, event: &Event) {
        // Every field is named, so that a new one cannot be forgotten.
        let Event {
            kind,
            outcome,
            location,
            position,
            time_ms,
            text,
            title,
            tool_kind,
            tool,
            call_id,
            command,
            exit_code,
            files,
            child,
        } = event;
        let mut filled = 0;
        for (index, string) in
            [&location.source, text, title, tool, call_id, command, child].iter().enumerate()
        {
            if !string.is_empty() {
                filled |= 1 << index;
                self.strings.push(string);
            }
        }
        for file in files {
            self.actions.push_back(file.action);
            self.strings.push(&file.path);
            self.strings.push(&file.moved_to);
        }
        self.heads.push_back(Head {
            kind: *kind,
            outcome: *outcome,
            tool_kind: *tool_kind,
            exit_code: *exit_code,
            part: location.part,
            line: location.line,
            position: *position,
            time_ms: *time_ms,
            files: files.len(),
            filled,
        });
    }

    /// Makes `event` the oldest one, using its memory again. False if there is none.
    pub fn pop(&mut self, event: &mut Event) -> bool {
        let Some(head) = self.heads.pop_front() else { return false };
        (event.kind, event.outcome, event.tool_kind) = (head.kind, head.outcome, head.tool_kind);
        (event.position, event.time_ms, event.exit_code) = (head.position, head.time_ms, head.exit_code);
        let Event { location, text, title, tool, call_id, command, files, child, .. } = event;
        (location.part, location.line) = (head.part, head.line);
        for (index, string) in
            [&mut location.source, text, title, tool, call_id, command, child].into_iter().enumerate()
        {
            if head.filled & 1 << index == 0 { string.clear() } else { self.strings.pop(string) }
        }
        files.resize_with(head.files, FileTouch::default);
        for file in files {
            file.action = self.actions.pop_front().unwrap_or_default();
            self.strings.pop(&mut file.path);
            self.strings.pop(&mut file.moved_to);
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Location;

    #[test]
    fn events_come_out_as_they_went_in_with_nothing_of_the_one_before() {
        let full = Event {
            kind: EventKind::ToolFinished,
            outcome: Outcome::Failed,
            location: Location { source: "helper".into(), part: 2, line: 7 },
            position: u64::MAX,
            time_ms: -5,
            text: "größer".into(),
            title: "title".into(),
            tool_kind: ToolKind::Shell,
            tool: "bash".into(),
            call_id: "c1".into(),
            command: "make".into(),
            exit_code: Some(0),
            files: vec![
                FileTouch { action: FileAction::Moved, path: "a".into(), moved_to: "b".into() },
                FileTouch::new(FileAction::Deleted, "c"),
            ],
            child: "child".into(),
        };
        let sparse = Event {
            call_id: "c2".into(),
            files: vec![FileTouch::new(FileAction::Edited, "")],
            ..Event::default()
        };
        let events = [full.clone(), sparse, Event::default(), full];
        let (mut packed, mut out) = (PackedEvents::default(), Event::default());
        events.iter().for_each(|event| packed.push(event));
        for event in &events {
            assert!(packed.pop(&mut out));
            assert_eq!(&out, event);
        }
        assert!(!packed.pop(&mut out));
    }
}
