//! The records that `rows` makes of OpenCode's messages, in either version.

use super::tools::Tools;
use crate::sessions::agents::format::{Known, Output, Reader};
use crate::sessions::agents::kit::turn::Turn;
use crate::sessions::json::Object;
use plugin_api::{Event, EventKind, Outcome};

const BOOKKEEPING: [&str; 6] =
    ["system", "skill", "agent-switched", "model-switched", "location-switched", "instructions"];
/// Version 2 puts this line before a subagent's task.
const TASK_PREFACE: &str = "You are a subagent";
/// Version 1 stores a command that the person ran as the agent's call, after this.
const TYPED_PREFACE: &str = "The following tool was executed by the user";

#[derive(Default)]
pub struct OpenCodeReader {
    turn: Turn,
    tools: Tools,
    /// A subagent's, for its task.
    name: String,
    /// The latest.
    prompt: String,
    /// Whether the message under way has made a call, after which the model is asked again.
    has_called: bool,
    /// Whether the person refused one of them without a word, which stops the agent.
    was_stopped: bool,
    /// Whether it is only a command that the person ran, which begins no turn.
    is_typed: bool,
    created_ms: i64,
    /// Whether the latest prompt is older than the session, as in a fork's copy of its parent.
    is_copy: bool,
}

impl Reader for OpenCodeReader {
    fn read(&mut self, record: &str, out: &mut Output) -> Option<Known> {
        let (record, [data]) = Object::parse_along(record, ["data"])?;
        out.time_ms = record.get("time").int().unwrap_or_default();
        match &*record.get("stage").text() {
            "session" => {
                self.created_ms = out.time_ms;
                self.tools.workplace.update(&data.get("directory").text(), "", out);
                self.name = data.get("title").text().split(" (@").next().unwrap_or_default().to_owned();
            }
            "user" => self.user(&data, out),
            "text" if data.get("synthetic").is_true() => {}
            "text" => self.turn.say(data.get("text").string(), out),
            "call" if self.is_typed => {}
            "call" => {
                self.has_called = true;
                self.turn.go_on();
                self.tools.call(&data, out);
            }
            "result" => self.was_stopped |= self.tools.result(&data, out),
            "assistant" if std::mem::take(&mut self.is_typed) => {}
            "assistant" => self.reply_ended(&data, out),
            "idle" if !self.turn.is_open() => {}
            "idle" => match &*data.get("outcome").text() {
                "succeeded" => self.turn.complete(out),
                "interrupted" => self.turn.abort(Outcome::Cancelled, String::new(), out),
                _ => self.turn.abort(Outcome::Failed, data.at(&["error", "message"]).string(), out),
            },
            "synthetic" => self.tools.job_ended(&data, out),
            "shell" => self.tools.typed_command(&data, out),
            "compaction" => out.events.push(Event::new(EventKind::Compacted)),
            "undo" => self.turn.rewind(std::mem::take(&mut self.prompt), out),
            stage => return Some(BOOKKEEPING.contains(&stage).into()),
        }
        Some(Known::Yes)
    }

    fn is_bare_fork(&self) -> bool {
        self.is_copy
    }
}

impl OpenCodeReader {
    /// A message of version 2, or a part of one of version 1.
    fn user(&mut self, message: &Object, out: &mut Output) {
        match &*message.get("type").text() {
            "compaction" => out.events.push(Event::new(EventKind::Compacted)),
            "text" if message.get("synthetic").is_true() => {
                self.is_typed = message.get("text").text() == TYPED_PREFACE
            }
            "" | "text" if !message.get("synthetic").is_true() && !message.get("ignored").is_true() => {
                self.is_copy = out.time_ms < self.created_ms;
                let text = message.get("text").text();
                let task = text.split_once('\n').filter(|(first, _)| first.starts_with(TASK_PREFACE));
                self.prompt = unquoted(task.map_or(&text, |(_, task)| task));
                self.turn.prompt(self.prompt.clone(), out);
                if let Some(prompt) = out.events.last_mut() {
                    prompt.title.clone_from(&self.name);
                }
            }
            _ => {}
        }
    }

    fn reply_ended(&mut self, message: &Object, out: &mut Output) {
        let (has_called, was_stopped) =
            (std::mem::take(&mut self.has_called), std::mem::take(&mut self.was_stopped));
        let (time, error) = (message.get("time").object(), message.get("error").object());
        out.time_ms = time.get("completed").int().unwrap_or(out.time_ms);
        match (&*error.first_text(&["name", "type"]), &*message.get("finish").text()) {
            ("MessageAbortedError" | "aborted", _) => self.turn.abort(Outcome::Cancelled, String::new(), out),
            // It compacts, and goes on.
            ("ContextOverflowError", _) => {}
            ("", _) if was_stopped => self.turn.abort(Outcome::Cancelled, String::new(), out),
            ("", "length") => {
                self.turn.abort(Outcome::Failed, "the reply reached the model's length limit".into(), out)
            }
            ("", "stop") if !has_called && !message.get("summary").is_true() => self.turn.complete(out),
            ("", _) => {}
            (name, _) => {
                let said = error.at(&["data", "message"]).or(error.get("message")).string();
                self.turn.abort(Outcome::Failed, if said.is_empty() { name.to_owned() } else { said }, out);
            }
        }
    }
}

/// `opencode run` puts quotation marks around a prompt with spaces.
fn unquoted(prompt: &str) -> String {
    let inner = prompt.trim_end().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let inner = inner.filter(|inner| inner.contains(' ') && !inner.replace("\\\"", "").contains('"'));
    inner.map_or_else(|| prompt.to_owned(), |inner| inner.replace("\\\"", "\""))
}
