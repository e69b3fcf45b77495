//! What the agent was asked and what it is doing, from events alone.

use super::goal::Goals;
use super::state::AgentState;
use super::step::{subject_of, without_cd};
use crate::sessions::{Doing, Process};
use crate::text::{self, counted, head};
use jiff::Timestamp;
use log_text::Reply;
use plugin_api::{Event, EventKind, Location, Outcome, PRIMARY, Row, RowKind, RowStatus, ToolKind};
use serde_json::{Deserializer, Value};
use std::cell::OnceCell;
use std::collections::HashMap;

pub(super) const EXITED: &str = "The agent exited in mid-turn";

const LABEL_BYTES: usize = 1000;
const ROW_CHARACTERS: usize = 400;
/// Of a longer reply the start and the end are kept.
const REPLY_BYTES: usize = 32 << 10;
/// Calls that never got a result must not pile up.
const MAX_OPEN_CALLS: usize = 64;
/// A log cannot say that its agent was killed. After this long without a record, "working" is a guess.
const SILENCE_MS: i64 = 600_000;
/// For this long, a process that is idle and a log in mid-turn may only be out of step.
const LAG_MS: i64 = 5_000;

/// Text from the log, not yet redacted, and the record that holds it.
#[derive(Clone, Default)]
struct Quote {
    text: String,
    time_ms: i64,
    location: Location,
}

impl Quote {
    fn by(event: &Event, text: &str) -> Self {
        Quote { text: text.to_owned(), time_ms: event.time_ms, location: event.location.clone() }
    }

    fn row(&self, kind: RowKind, status: RowStatus, text: &str) -> Row {
        let evidence = Some(self.location.clone()).filter(|location| location.line > 0);
        Row::new(kind, status, text::redacted(text, ROW_CHARACTERS)).resting_on(self.time_ms, evidence)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Awaits {
    Result,
    Approval,
    Answer,
    /// The agent asked, and went on without the answer.
    LaterAnswer,
}

struct OpenCall {
    id: String,
    label: Quote,
    /// What a person would be approving; its stated intent is only the agent's word.
    command: String,
    awaits: Awaits,
}

/// The primary agent's latest act.
#[derive(Default)]
enum Latest {
    #[default]
    Nothing,
    Prompt,
    Step,
    /// With their gist and closing question, once someone has asked for those.
    Words(OnceCell<(String, Option<String>)>),
    Error,
    Rewind,
}

/// The goal and the agent's state. It needs no plugin.
#[derive(Default)]
pub struct Progress {
    goals: Goals,
    /// `Running` during a turn, and `None` before the first.
    turn: Option<Outcome>,
    /// How often the agent was set to work.
    turns: u64,
    /// The record that ended the last turn.
    ending: Quote,
    latest: Latest,
    said: Quote,
    /// Of the latest activity of any source.
    heard_ms: i64,
    open_calls: Vec<OpenCall>,
    /// Subagents at work, and when each was last heard of.
    children: HashMap<String, i64>,
    pub(super) directory: String,
    pub(super) branch: String,
}

impl Progress {
    pub fn observe(&mut self, event: &Event) {
        match event.kind {
            EventKind::Restart => return *self = Progress::default(),
            EventKind::Workplace if event.is_primary() => {
                if !event.text.is_empty() {
                    self.directory.clone_from(&event.text);
                }
                return self.branch.clone_from(&event.title);
            }
            EventKind::ChildStarted => drop(self.children.insert(event.child.clone(), event.time_ms)),
            EventKind::ChildEnded if event.outcome != Outcome::Running => self.end_child(&event.child),
            EventKind::TurnEnded if !event.is_primary() => self.end_child(&event.location.source),
            EventKind::ToolStarted
            | EventKind::ToolFinished
            | EventKind::ApprovalAsked
            | EventKind::CallAllowed
            | EventKind::CallRefused => self.follow_call(event),
            EventKind::UserText
            | EventKind::InjectedText
            | EventKind::SentBack
            | EventKind::AssistantText => self.note_work(event),
            EventKind::TurnEnded => self.end_turn(event),
            EventKind::Rewound if event.is_primary() => {
                self.goals.rewind(&event.text);
                self.open_calls.clear();
                (self.turn, self.ending) = (Some(Outcome::Unknown), Quote::by(event, ""));
                (self.latest, self.said) = (Latest::Rewind, self.ending.clone());
            }
            _ => return,
        }
        self.heard_ms = self.heard_ms.max(event.time_ms);
    }

    /// Redacted and on one line; empty before the first prompt.
    pub fn goal(&self) -> String {
        self.goals.current.as_ref().map(|goal| goal.text()).unwrap_or_default()
    }

    /// The first request, unless that is still the goal.
    pub(super) fn first_goal(&self) -> Option<String> {
        self.goals.first.as_ref().map(|goal| goal.text()).filter(|first| *first != self.goal())
    }

    /// Whether the log itself shows a wait for the person.
    pub(super) fn is_waiting(&self) -> bool {
        self.awaited([Awaits::Approval, Awaits::Answer]).is_some()
    }

    pub fn has_begun(&self) -> bool {
        self.turn.is_some()
    }

    /// `tests_running` is the plugin's word that a test run outlives the turn.
    pub fn state(&self, process: &Process, tests_running: bool) -> AgentState {
        self.state_at(Timestamp::now().as_millisecond(), process, tests_running)
    }

    /// The times at which the state can change with no news.
    pub(super) fn turning_points(&self) -> [i64; 2] {
        [LAG_MS, SILENCE_MS].map(|wait| self.heard_ms.saturating_add(wait))
    }

    /// Whether the log ends with a turn that ended on these words.
    pub(super) fn ends_with(&self, reply: &str) -> bool {
        self.turn != Some(Outcome::Running) && self.words().trim() == bounded(reply).trim()
    }

    pub(super) fn goal_row(&self) -> Option<Row> {
        let goal = self.goals.current.as_ref()?;
        let row = Row::new(RowKind::Goal, RowStatus::Info, goal.text());
        Some(row.resting_on(goal.time_ms, [goal.location.clone()]))
    }

    /// When the agent came to be in this state, or was last heard of in it.
    pub(super) fn since_ms(&self, state: AgentState) -> i64 {
        match state {
            AgentState::Working | AgentState::Blocked | AgentState::Gone | AgentState::Silent => {
                self.heard_ms
            }
            _ if self.turn == Some(Outcome::Running) => self.heard_ms,
            _ => self.ending.time_ms,
        }
    }

    /// Tells one wait or end of a turn from every other of the session.
    pub(super) fn moment(&self, state: AgentState) -> Option<String> {
        let awaited = || self.awaited([Awaits::Approval, Awaits::Answer]).or_else(|| self.unapproved());
        let (kind, said) = match state {
            _ if !self.has_begun() => return None,
            AgentState::Working | AgentState::Silent => return None,
            AgentState::Blocked => ("wait", awaited().map_or(&self.said, |call| &call.label)),
            AgentState::Gone => ("exit", &self.said),
            // By its words, because the record that ends the turn may come later, or never.
            _ if matches!(self.latest, Latest::Words(_)) => {
                return Some(format!("end {} {}", self.turns, self.said.text));
            }
            _ => ("end", &self.said),
        };
        let Location { source, part, line } = &said.location;
        Some(format!("{kind} {source} {part} {line} {}", said.time_ms))
    }

    pub(super) fn state_at(&self, now_ms: i64, process: &Process, tests_running: bool) -> AgentState {
        let quiet_for = |wait| self.heard_ms > 0 && now_ms.saturating_sub(self.heard_ms) >= wait;
        let in_turn = self.turn == Some(Outcome::Running);
        let is_open = in_turn || !self.children.is_empty();
        match process {
            Process::Gone if is_open => AgentState::Gone,
            Process::Gone => self.ended_state(),
            Process::Alive { doing: Doing::Waiting(_), .. } => AgentState::Blocked,
            _ if self.is_waiting() => AgentState::Blocked,
            Process::Alive { doing: Doing::Idle, .. }
                if quiet_for(if in_turn { LAG_MS } else { SILENCE_MS }) =>
            {
                self.ended_state()
            }
            Process::Alive { .. } if is_open => AgentState::Working,
            _ if is_open && quiet_for(SILENCE_MS) => AgentState::Silent,
            _ if is_open => AgentState::Working,
            _ if tests_running && self.ended_state() == AgentState::Done && !quiet_for(SILENCE_MS) => {
                AgentState::Working
            }
            _ => self.ended_state(),
        }
    }

    /// What the agent waits to be told.
    pub(super) fn question_row(&self, state: AgentState, process: &Process) -> Option<Row> {
        let row = |said: &Quote, text: &str| said.row(RowKind::Question, RowStatus::Info, text);
        // What leads up to a question is no use where only its start fits.
        let asking = |call: &OpenCall| {
            let question = Reply::parse(&call.label.text).question().unwrap_or_default();
            row(&call.label, &call.label.text).with_short_text(text::redacted(&question, ROW_CHARACTERS))
        };
        let approval = |call: &OpenCall| {
            let subject = if call.command.is_empty() { &call.label.text } else { &call.command };
            row(&call.label, &format!("Needs approval: {subject}"))
        };
        if state == AgentState::Blocked {
            return Some(match (self.awaited([Awaits::Approval, Awaits::Answer]), process) {
                (Some(call), _) if call.awaits == Awaits::Approval => approval(call),
                (Some(call), _) => asking(call),
                // The process says only that it waits. Calls are approved in the order that they were made.
                (None, Process::Alive { doing: Doing::Waiting(reason), .. }) => match self.unapproved() {
                    Some(call) => approval(call),
                    None => row(&self.said, &format!("Waits for you: {reason}")),
                },
                (None, _) => return None,
            });
        }
        let by_tool = self.awaited([Awaits::LaterAnswer]).map(asking);
        let in_prose = || Some(row(&self.said, self.reading()?.1.as_ref()?));
        by_tool.or_else(|| in_prose().filter(|_| state == AgentState::Asked))
    }

    /// Its step, its last words or its error.
    pub(super) fn agent_row(&self, state: AgentState) -> Option<Row> {
        let open = self.open_calls.iter().rfind(|call| call.awaits != Awaits::LaterAnswer);
        let (said, mut text) = match (open, &self.latest) {
            (Some(call), _) => (&call.label, call.label.text.clone()),
            (None, Latest::Nothing | Latest::Prompt) => (&self.said, String::new()),
            (None, Latest::Rewind) => (&self.said, "Its last turns were taken back".into()),
            (None, Latest::Step | Latest::Error) => (&self.said, self.said.text.clone()),
            (None, Latest::Words(_)) => {
                // In quotation marks, because the agent may be wrong.
                let gist = self.reading().map(|(gist, _)| gist).filter(|gist| !gist.is_empty());
                (&self.said, gist.map(|gist| format!("“{gist}”")).unwrap_or_default())
            }
        };
        let (status, lead) = match state {
            AgentState::Blocked => return None,
            AgentState::Failed => (RowStatus::Failed, "The turn failed".into()),
            AgentState::Gone => (RowStatus::Failed, EXITED.into()),
            // Some logs mark no end of a turn, so these words may well have been the reply.
            AgentState::Silent if open.is_none() && self.children.is_empty() && !self.words().is_empty() => {
                (RowStatus::Info, String::new())
            }
            AgentState::Silent => (RowStatus::Unknown, "Nothing logged after".into()),
            AgentState::Cancelled => (RowStatus::Info, "The turn was cancelled".into()),
            AgentState::Working if !self.children.is_empty() => {
                (RowStatus::Info, format!("{} at work", counted(self.children.len(), "subagent")))
            }
            AgentState::Working if text.is_empty() => (RowStatus::Info, "Thinking".into()),
            _ => (RowStatus::Info, String::new()),
        };
        match (lead.is_empty(), text.is_empty()) {
            (true, true) => return None,
            (true, false) => {}
            (false, true) if state == AgentState::Silent => text = "Nothing logged after the prompt".into(),
            (false, true) => text = lead,
            (false, false) => text = format!("{lead}: {text}"),
        }
        Some(said.row(RowKind::Agent, status, &text))
    }

    fn ended_state(&self) -> AgentState {
        let asks =
            || self.awaited([Awaits::LaterAnswer]).is_some() || self.reading().is_some_and(|r| r.1.is_some());
        match self.turn {
            Some(Outcome::Failed | Outcome::TimedOut) => AgentState::Failed,
            Some(Outcome::Cancelled) => AgentState::Cancelled,
            // Some agents log nothing when a turn is interrupted early.
            Some(Outcome::Running) if !matches!(self.latest, Latest::Words(_)) => AgentState::Cancelled,
            _ if asks() => AgentState::Asked,
            _ => AgentState::Done,
        }
    }

    fn awaited<const N: usize>(&self, kinds: [Awaits; N]) -> Option<&OpenCall> {
        self.open_calls.iter().find(|call| kinds.contains(&call.awaits))
    }

    /// A call that hands work to a subagent stays open while the subagent's own call waits.
    fn unapproved(&self) -> Option<&OpenCall> {
        let newest = &self.open_calls.last()?.label.location.source;
        self.open_calls
            .iter()
            .find(|call| call.label.location.source == *newest && call.awaits == Awaits::Result)
    }

    fn words(&self) -> &str {
        if matches!(self.latest, Latest::Words(_)) { &self.said.text } else { "" }
    }

    fn reading(&self) -> Option<&(String, Option<String>)> {
        let Latest::Words(reading) = &self.latest else { return None };
        Some(reading.get_or_init(|| {
            let reply = Reply::parse(&self.said.text);
            (reply.gist(), reply.question())
        }))
    }

    fn note_work(&mut self, event: &Event) {
        if !event.is_primary() {
            return self.hear_child(event);
        }
        if event.kind == EventKind::UserText {
            let reply = if matches!(self.latest, Latest::Words(_)) { &self.said.text[..] } else { "" };
            self.goals.hear(event, reply);
            self.open_calls.retain(|call| call.label.location.source != PRIMARY);
        }
        self.turns += u64::from(event.kind != EventKind::AssistantText);
        self.turn = Some(Outcome::Running);
        (self.latest, self.said) = match event.kind {
            EventKind::AssistantText => {
                (Latest::Words(OnceCell::new()), Quote::by(event, &bounded(&event.text)))
            }
            _ => (Latest::Prompt, Quote::by(event, "")),
        };
    }

    fn follow_call(&mut self, event: &Event) {
        let is_it =
            |call: &OpenCall| call.id == event.call_id && call.label.location.source == event.location.source;
        let known = self.open_calls.iter().position(is_it);
        let asks = event.tool_kind == ToolKind::Question;
        let awaits = match event.kind {
            EventKind::ToolStarted if asks => Awaits::Answer,
            EventKind::ToolFinished if asks && event.outcome == Outcome::Running => Awaits::LaterAnswer,
            EventKind::ToolStarted | EventKind::CallAllowed => Awaits::Result,
            EventKind::ApprovalAsked => Awaits::Approval,
            _ => return drop(known.map(|index| self.open_calls.remove(index))),
        };
        match known {
            Some(index) => {
                let call = &mut self.open_calls[index];
                call.awaits = awaits;
                if awaits == Awaits::Approval && !event.title.is_empty() {
                    call.label = label(event);
                }
            }
            None if event.kind == EventKind::CallAllowed => {}
            None => self.open_call(event, awaits),
        }
    }

    fn open_call(&mut self, event: &Event, awaits: Awaits) {
        if self.open_calls.len() == MAX_OPEN_CALLS {
            self.open_calls.remove(0);
        }
        let (label, command) = (label(event), head(without_cd(&event.command), LABEL_BYTES).to_owned());
        if event.is_primary() {
            (self.turn, self.latest, self.said) = (Some(Outcome::Running), Latest::Step, label.clone());
        } else {
            self.hear_child(event);
        }
        self.open_calls.push(OpenCall { id: event.call_id.clone(), label, command, awaits });
    }

    fn hear_child(&mut self, event: &Event) {
        self.children.insert(event.location.source.clone(), event.time_ms);
    }

    fn end_child(&mut self, id: &str) {
        self.children.remove(id);
        self.open_calls.retain(|call| call.label.location.source != id);
    }

    fn end_turn(&mut self, event: &Event) {
        let ended_well = matches!(event.outcome, Outcome::Succeeded | Outcome::Unknown);
        // Subagents in the background outlive a turn that ends well, but not all have their end logged.
        self.children
            .retain(|_, heard_ms| ended_well && event.time_ms.saturating_sub(*heard_ms) < SILENCE_MS);
        let children = &self.children;
        self.open_calls.retain(|call| {
            ended_well && call.awaits == Awaits::LaterAnswer
                || children.contains_key(&call.label.location.source)
        });
        let outcome = if event.outcome == Outcome::Running { Outcome::Unknown } else { event.outcome };
        (self.turn, self.ending) = (Some(outcome), Quote::by(event, ""));
        (self.latest, self.said) = match outcome {
            _ if ended_well => (Latest::Words(OnceCell::new()), Quote::by(event, &bounded(&event.text))),
            Outcome::Cancelled => (Latest::Error, self.ending.clone()),
            _ => (Latest::Error, Quote::by(event, head(&cause(&event.text), LABEL_BYTES))),
        };
    }
}

fn label(call: &Event) -> Quote {
    let subject = head(subject_of(call), LABEL_BYTES);
    // A bare path or pattern does not say what is done with it.
    let needs_tool =
        call.command.is_empty() && call.tool_kind != ToolKind::Question && !subject.contains(' ');
    let text = if needs_tool { format!("{} {subject}", call.tool) } else { subject.to_owned() };
    Quote { text, ..Quote::by(call, "") }
}

fn bounded(reply: &str) -> std::borrow::Cow<'_, str> {
    if reply.len() <= REPLY_BYTES {
        return reply.into();
    }
    let end = &reply[reply.ceil_char_boundary(reply.len() - REPLY_BYTES / 2)..];
    format!("{}\n\n{end}", head(reply, REPLY_BYTES / 2)).into()
}

/// An error that quotes a provider's JSON has its cause there, further on than a row reaches.
fn cause(error: &str) -> String {
    let message = || {
        let body: Value = Deserializer::from_str(&error[error.find('{')?..]).into_iter().next()?.ok()?;
        ["/error/message", "/message", "/detail"]
            .iter()
            .find_map(|at| Some(body.pointer(at)?.as_str()?.to_owned()))
    };
    message().unwrap_or_else(|| error.trim().to_owned())
}

#[cfg(test)]
mod tests;
