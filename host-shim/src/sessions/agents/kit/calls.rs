//! Joins tool calls to their results.

use crate::sessions::agents::format::Output;
use crate::sessions::json::Object;
use crate::sessions::limits::{self, MAX_OUTPUT_BYTES};
use plugin_api::{Event, EventKind, Outcome, TEXT_LEFT_OUT, ToolKind};
use std::collections::VecDeque;

/// A call may never get a result, so only this many wait.
const MAX_WAITING: usize = 512;

/// Values by id, forgetting the oldest.
pub struct Waiting<T>(VecDeque<(String, T)>);

impl<T> Default for Waiting<T> {
    fn default() -> Self {
        Waiting(VecDeque::new())
    }
}

impl<T> Waiting<T> {
    pub fn put(&mut self, id: &str, value: T) {
        if self.0.len() == MAX_WAITING {
            self.0.pop_front();
        }
        self.0.push_back((id.to_owned(), value));
    }

    pub fn take(&mut self, id: &str) -> Option<T> {
        self.take_where(|key, _| key == id)
    }

    pub fn get(&self, id: &str) -> Option<&T> {
        self.0.iter().rfind(|(key, _)| key == id).map(|(_, value)| value)
    }

    pub fn take_where(&mut self, wanted: impl Fn(&str, &T) -> bool) -> Option<T> {
        let index = self.0.iter().rposition(|(key, value)| wanted(key, value))?;
        self.0.remove(index).map(|(_, value)| value)
    }
}

/// A call, titled by the most telling of its arguments.
pub fn started(id: String, tool: &str, tool_kind: ToolKind, arguments: &Object) -> Event {
    let title = match tool_kind {
        ToolKind::Question => {
            let first = arguments.get("questions").objects().next();
            first.as_ref().unwrap_or(arguments).first_text(&["question", "title", "prompt", "message"])
        }
        ToolKind::Message => arguments.get("message").string(),
        _ => arguments.first_text(&[
            "intent",
            "description",
            "pattern",
            "file_path",
            "filePath",
            "notebook_path",
            "path",
            "query",
            "url",
            "skill",
        ]),
    };
    let command =
        if tool_kind == ToolKind::Shell { arguments.first_text(&["command", "cmd"]) } else { String::new() };
    Event {
        call_id: id,
        tool: tool.to_owned(),
        tool_kind,
        title,
        command,
        ..Event::new(EventKind::ToolStarted)
    }
}

pub fn finished(call: Event, outcome: Outcome, exit_code: Option<i32>, text: String) -> Event {
    Event { kind: EventKind::ToolFinished, outcome, exit_code, text, ..call }
}

/// The result of a command that exited.
pub fn exited(call: Event, code: i32, text: String) -> Event {
    finished(call, outcome_of_exit(code), Some(code), text)
}

/// Tells that a call was not allowed to run, and gives its result.
pub fn refused(call: Event, reason: String, out: &mut Output) -> Event {
    let result = finished(Event { files: Vec::new(), ..call }, Outcome::Cancelled, None, reason);
    out.events.push(Event { kind: EventKind::CallRefused, ..result.clone() });
    result
}

pub fn approval_asked(call_id: String, title: String) -> Event {
    Event { call_id, title, ..Event::new(EventKind::ApprovalAsked) }
}

pub fn allowed(call_id: String) -> Event {
    Event { call_id, ..Event::new(EventKind::CallAllowed) }
}

pub fn outcome_of_exit(code: i32) -> Outcome {
    if code == 0 { Outcome::Succeeded } else { Outcome::Failed }
}

pub fn outcome_of_status(status: &str) -> Outcome {
    match status {
        "completed" | "complete" | "success" => Outcome::Succeeded,
        "cancelled" | "canceled" | "killed" | "stopped" | "interrupted" | "declined" => Outcome::Cancelled,
        "timed_out" | "timeout" => Outcome::TimedOut,
        "running" | "in_progress" => Outcome::Running,
        "" => Outcome::Unknown,
        _ => Outcome::Failed,
    }
}

pub fn child_started(child: String, title: String) -> Event {
    Event { child, title, ..Event::new(EventKind::ChildStarted) }
}

pub fn child_ended(child: String, outcome: Outcome, text: String) -> Event {
    Event { child, outcome, text, ..Event::new(EventKind::ChildEnded) }
}

/// Two streams as one text.
pub fn both_streams(stdout: &str, stderr: &str) -> String {
    let gap = if stdout.is_empty() || stderr.is_empty() || stdout.ends_with('\n') { "" } else { "\n" };
    [stdout, gap, stderr].concat()
}

/// Commands that outlived their call, by the id under which the agent polls them.
#[derive(Default)]
pub struct Jobs {
    running: Waiting<Event>,
    /// Those that have ended with some of their output unseen.
    unseen: Waiting<Event>,
}

impl Jobs {
    /// Notes the result of a call, which is kept if it is still running.
    pub fn track(&mut self, job: &str, result: Event) -> Event {
        if result.outcome == Outcome::Running {
            self.running.put(job, result.clone());
        }
        result
    }

    /// The job's newer result, with all its output so far.
    pub fn progress(
        &mut self,
        job: &str,
        outcome: Outcome,
        exit_code: Option<i32>,
        more: &str,
    ) -> Option<Event> {
        let mut result = self.take_where(|id, _| id == job).or_else(|| self.unseen.take(job))?;
        result.text.push_str(more);
        limits::keep_ends(&mut result.text, MAX_OUTPUT_BYTES);
        Some(self.track(job, Event { outcome, exit_code, ..result }))
    }

    /// The job's result when only its end is reported. The agent may yet look at its output.
    pub fn ended_unseen(&mut self, job: &str, outcome: Outcome, exit_code: Option<i32>) -> Option<Event> {
        let result = Event { outcome, exit_code, ..self.running.take(job)? };
        self.unseen.put(job, result.clone());
        Some(Event { text: both_streams(&result.text, TEXT_LEFT_OUT), ..result })
    }

    /// The job's result anew, now that its output is shown from the start.
    pub fn shown(&mut self, job: &str, update: impl FnOnce(Event) -> Event) -> Option<Event> {
        let result = update(self.running.take(job).or_else(|| self.unseen.take(job))?);
        if result.outcome != Outcome::Running && result.text.contains(TEXT_LEFT_OUT) {
            self.unseen.put(job, result.clone());
        }
        Some(self.track(job, result))
    }

    /// The latest running job that is wanted, by its id and its result so far.
    pub fn take_where(&mut self, wanted: impl Fn(&str, &Event) -> bool) -> Option<Event> {
        self.running.take_where(wanted)
    }

    /// The id of the running job that was last heard of.
    pub fn latest(&self) -> Option<&str> {
        self.running.0.back().map(|(job, _)| job.as_str())
    }
}
