//! What the transcript keeps of a session's events.

use host_shim::rail::kit::{self, CallLabel, CallResult};
use host_shim::sessions::SourceNames;
use plugin_api::{Event, EventKind, Location, Outcome, ToolKind};
use std::collections::HashMap;

/// Of a pasted file or an endless reply, so much of the start and of the end is kept.
const MESSAGE_BYTES: usize = 32 << 10;
const COMMAND_BYTES: usize = 400;
/// Of a tool's output, the start and the end are kept: runners put their verdict last.
const OUTPUT_HEAD_BYTES: usize = 240;
const OUTPUT_TAIL_BYTES: usize = 800;
/// A streamed reply is taken for a logged one when this much of their starts agree.
const PREFIX_BYTES: usize = 80;

pub enum Body {
    Prompt,
    Said,
    Call {
        label: CallLabel,
        command: Box<str>,
        exit_code: Option<i32>,
        result: CallResult,
    },
    /// The end of a turn, or of a subagent as its parent saw it.
    Ending,
    /// What neither the person nor the agent did, under this label.
    Remark(&'static str),
}

/// A log's part and line.
type Place = (u32, u64);

pub struct TranscriptItem {
    pub body: Body,
    /// A message, an error or an excerpt of output.
    pub text: Box<str>,
    pub outcome: Outcome,
    pub time_ms: i64,
    pub source: usize,
}

/// The primary agent, or a subagent.
#[derive(Default)]
pub struct Speaker {
    pub id: String,
    /// Each record that an item shows, in the log's order.
    records: Vec<(Place, usize)>,
    open_calls: HashMap<String, usize>,
    /// This turn's messages.
    said: Vec<usize>,
    ending: Option<usize>,
}

#[derive(Default)]
pub struct History {
    pub items: Vec<TranscriptItem>,
    pub sources: Vec<Speaker>,
    pub names: SourceNames,
    source_ids: HashMap<String, usize>,
}

impl History {
    pub fn observe(&mut self, event: &Event) {
        self.names.observe(event);
        let item = match event.kind {
            EventKind::UserText => {
                let source = self.source(&event.location.source);
                (self.sources[source].said, self.sources[source].ending) = (Vec::new(), None);
                self.push(source, Body::Prompt, &message(event), event)
            }
            EventKind::AssistantText => self.say(event, &event.location.source),
            EventKind::ToolStarted | EventKind::ToolFinished => self.call(event),
            EventKind::TurnEnded => self.end(event, &event.location.source),
            EventKind::ChildEnded if event.outcome != Outcome::Running => {
                let child = self.source(&event.child);
                let told =
                    self.sources[child].ending.filter(|&item| self.items[item].outcome == event.outcome);
                told.unwrap_or_else(|| self.end(event, &event.child))
            }
            EventKind::Compacted => self.remark("Context compacted", "", event),
            EventKind::Rewound => self.remark("Turns taken back", "", event),
            EventKind::SentBack => self.remark("Sent back by a hook", &event.text, event),
            EventKind::InjectedText => self.remark("Not typed by you", &event.text, event),
            _ => return,
        };
        let source = self.source(&event.location.source);
        self.sources[source].records.push(((event.location.part, event.location.line), item));
    }

    /// The item for a record, or else for the nearest one before it in the same file.
    pub fn find(&self, location: &Location) -> Option<usize> {
        let records = &self.sources[*self.source_ids.get(&location.source)?].records;
        let before =
            records.iter().filter(|((part, line), _)| *part == location.part && *line <= location.line);
        before.max_by_key(|(place, _)| place).map(|&(_, item)| item)
    }

    /// Whether the primary session's log already has this message, or this start of one.
    pub fn has_said(&self, text: &str) -> bool {
        let start = kit::head(text.trim(), PREFIX_BYTES);
        let said =
            self.source_ids.get(plugin_api::PRIMARY).map_or(&[][..], |&source| &self.sources[source].said);
        said.iter().any(|&item| self.items[item].text.trim_start().starts_with(start))
    }

    fn source(&mut self, id: &str) -> usize {
        if let Some(&source) = self.source_ids.get(id) {
            return source;
        }
        self.sources.push(Speaker { id: id.to_owned(), ..Speaker::default() });
        self.source_ids.insert(id.to_owned(), self.sources.len() - 1);
        self.sources.len() - 1
    }

    fn push(&mut self, source: usize, body: Body, text: &str, event: &Event) -> usize {
        self.items.push(TranscriptItem {
            body,
            text: text.into(),
            outcome: event.outcome,
            time_ms: event.time_ms,
            source,
        });
        self.items.len() - 1
    }

    fn remark(&mut self, label: &'static str, text: &str, event: &Event) -> usize {
        let source = self.source(&event.location.source);
        self.push(source, Body::Remark(label), &cut(text.trim(), OUTPUT_TAIL_BYTES, OUTPUT_HEAD_BYTES), event)
    }

    fn say(&mut self, event: &Event, speaker: &str) -> usize {
        let source = self.source(speaker);
        let item = self.push(source, Body::Said, &message(event), event);
        self.sources[source].said.push(item);
        item
    }

    fn call(&mut self, event: &Event) -> usize {
        let source = self.source(&event.location.source);
        let body = Body::Call {
            label: CallLabel::new(event),
            command: cut(&event.command, COMMAND_BYTES, COMMAND_BYTES).into(),
            exit_code: event.exit_code,
            result: CallResult::of(event),
        };
        let finished = event.kind == EventKind::ToolFinished;
        // What a file tool or a subagent returns is on screen in better form.
        let telling = event.outcome != Outcome::Succeeded
            || !matches!(event.tool_kind, ToolKind::Files | ToolKind::Delegate);
        let text = match finished {
            true if telling => cut(event.text.trim_end(), OUTPUT_HEAD_BYTES, OUTPUT_TAIL_BYTES),
            true => changed_files(event),
            false => String::new(),
        };
        let open = self.sources[source].open_calls.remove(&event.call_id).filter(|_| finished);
        let index = open.unwrap_or_else(|| self.push(source, Body::Said, "", event));
        let item = &mut self.items[index];
        (item.body, item.text, item.outcome) =
            (body, text.into(), if finished { event.outcome } else { Outcome::Running });
        if item.outcome == Outcome::Running {
            self.sources[source].open_calls.insert(event.call_id.clone(), index);
        }
        index
    }

    /// A good turn's reply usually came just before as a message, and shows once.
    fn end(&mut self, event: &Event, id: &str) -> usize {
        let source = self.source(id);
        for &item in self.sources[source].open_calls.values() {
            self.items[item].outcome = Outcome::Unknown;
        }
        let succeeded = event.outcome == Outcome::Succeeded;
        let reply = (succeeded && !event.text.trim().is_empty()).then(|| {
            let last = self.sources[source].said.last().copied();
            last.filter(|&item| self.items[item].text.trim() == message(event).trim())
                .unwrap_or_else(|| self.say(event, id))
        });
        let item = reply.unwrap_or_else(|| self.push(source, Body::Ending, &message(event), event));
        self.items[item].outcome = event.outcome;
        self.sources[source].ending = Some(item);
        item
    }
}

fn message(event: &Event) -> String {
    cut(&event.text, MESSAGE_BYTES, MESSAGE_BYTES)
}

fn cut(text: &str, head: usize, tail: usize) -> String {
    if text.len() <= head + tail {
        return text.to_owned();
    }
    let (start, end) = (kit::head(text, head), &text[text.ceil_char_boundary(text.len() - tail)..]);
    let start = start.rsplit_once('\n').map_or(start, |(lines, _)| lines);
    let end = end.split_once('\n').map_or(end, |(_, lines)| lines);
    format!("{start}\n…\n{end}")
}

fn changed_files(event: &Event) -> String {
    let changes = event.files.iter().filter(|file| file.action != plugin_api::FileAction::Read).take(8);
    let lines = changes.map(|file| match &file.moved_to[..] {
        "" => format!("{:?} {}", file.action, file.path),
        destination => format!("Moved {} to {destination}", file.path),
    });
    cut(&lines.collect::<Vec<_>>().join("\n"), OUTPUT_HEAD_BYTES, OUTPUT_TAIL_BYTES)
}
