//! OpenCode's tool calls. A copy that version 2 made of an older session keeps the older names.

use crate::sessions::agents::format::Output;
use crate::sessions::agents::kit::calls::{self, Jobs};
use crate::sessions::agents::kit::patch::{patched_files, title_of};
use crate::sessions::agents::kit::text::{last_line, opening, tagged};
use crate::sessions::agents::kit::workplace::Workplace;
use crate::sessions::agents::kit::{cuts, edits};
use crate::sessions::json::Object;
use plugin_api::{Event, FileAction, FileTouch, Outcome, TEXT_LEFT_OUT, ToolKind};

const CUT_MARKS: [&str; 2] = ["...# lines truncated...", "...# bytes truncated..."];
const REFUSALS: [&str; 4] =
    ["rejected permission", "specified a rule", "Permission denied:", "user declined"];

#[derive(Default)]
pub struct Tools {
    pub workplace: Workplace,
    jobs: Jobs,
}

impl Tools {
    pub fn call(&mut self, part: &Object, out: &mut Output) {
        let (call, state) = (self.started(part), part.get("state").object());
        out.time_ms = state.at(&["time", "start"]).or(part.at(&["time", "ran"])).int().unwrap_or(out.time_ms);
        if call.tool_kind == ToolKind::Shell {
            self.workplace.call_starts_in(&state.at(&["input", "workdir"]).text(), &call.call_id, out);
        }
        out.events.push(Event { files: Vec::new(), ..call.clone() });
        if call.tool == "plan_exit" {
            out.events.push(calls::approval_asked(call.call_id, "the plan".into()));
        }
    }

    /// True if the person refused it, and said no more.
    pub fn result(&mut self, part: &Object, out: &mut Output) -> bool {
        let (call, state) = (self.started(part), part.get("state").object());
        let metadata = state.get("metadata").object();
        out.time_ms =
            state.at(&["time", "end"]).or(part.at(&["time", "completed"])).int().unwrap_or(out.time_ms);
        let text = || state.get("output").or(state.get("content")).content();
        let error = state.at(&["error", "message"]).or(state.get("error")).string();
        if call.tool_kind == ToolKind::Files {
            let input = state.get("input").object();
            edits::plan_replacements(&call.call_id, &input, out);
            edits::plan_patch(&call.call_id, &input.get("patchText").text(), self.workplace.directory(), out);
        }
        let mut is_stop = false;
        let result = match (&*state.get("status").text(), call.tool_kind) {
            ("error", _) if REFUSALS.iter().any(|words| opening(&error).contains(words)) => {
                let reason = error.split_once("feedback: ").map(|(_, said)| said.to_owned());
                is_stop = reason.is_none() && error.starts_with("The user rejected");
                let by_rule =
                    || if error.contains("rule") { "a rule in its settings".into() } else { String::new() };
                calls::refused(call, reason.unwrap_or_else(by_rule), out)
            }
            ("error", kind) => {
                let was_stopped =
                    state.at(&["error", "type"]).text() == "aborted" || error.ends_with("aborted");
                let outcome =
                    if was_stopped || kind == ToolKind::Shell { Outcome::Cancelled } else { Outcome::Failed };
                calls::finished(Event { files: Vec::new(), ..call }, outcome, None, error)
            }
            (_, ToolKind::Shell) if metadata.get("status").text() == "running" => {
                let running = calls::finished(call, Outcome::Running, None, String::new());
                self.jobs.track(&metadata.get("shellID").text(), running)
            }
            (_, ToolKind::Shell) => command_result(call, &text(), &metadata),
            // A call to a tool that does not exist.
            _ if call.tool == "invalid" => calls::finished(call, Outcome::Failed, None, text()),
            _ => calls::finished(call, Outcome::Succeeded, None, String::new()),
        };
        let child = metadata.first_text(&["sessionId", "sessionID"]);
        if result.tool_kind == ToolKind::Delegate && !child.is_empty() {
            out.events.push(calls::child_started(child.clone(), result.title.clone()));
            if metadata.get("status").text() != "running" && !metadata.get("background").is_true() {
                let report = text();
                let said =
                    tagged(&report, "task_result").or(tagged(&report, "subagent")).unwrap_or(&result.text);
                out.events.push(calls::child_ended(child, result.outcome, said.to_owned()));
            }
        }
        out.events.push(result);
        is_stop
    }

    /// A message that no person typed, which may report on a command in the background.
    pub fn job_ended(&mut self, message: &Object, out: &mut Output) {
        let (metadata, text) = (message.get("metadata").object(), message.get("text").text());
        // The opening tag quotes the command, which can hold anything.
        let output =
            text.split_once("\">\n").map_or("", |(_, rest)| rest.trim_end().trim_end_matches("</shell>"));
        out.events.extend(
            self.jobs.shown(&metadata.get("shellID").text(), |call| command_result(call, output, &metadata)),
        );
    }

    /// A command that the person ran.
    pub fn typed_command(&mut self, message: &Object, out: &mut Output) {
        let call = calls::started(format!("message-{}", out.line), "shell", ToolKind::Shell, message);
        let output = message.at(&["output", "output"]).or(message.get("output")).text();
        out.events.push(command_result(call, &output, message));
    }

    /// With the files that it means to touch.
    fn started(&self, part: &Object) -> Event {
        let (name, input) = (part.first_text(&["tool", "name"]), part.at(&["state", "input"]).object());
        let named = |action| {
            vec![FileTouch::new(action, self.workplace.resolve(&input.first_text(&["filePath", "path"])))]
        };
        let (kind, files) = match &*name {
            "bash" | "shell" => (ToolKind::Shell, Vec::new()),
            "task" | "subagent" => (ToolKind::Delegate, Vec::new()),
            "question" => (ToolKind::Question, Vec::new()),
            "read" => (ToolKind::Files, named(FileAction::Read)),
            "write" => (ToolKind::Files, named(FileAction::Written)),
            "edit" | "multiedit" => (ToolKind::Files, named(FileAction::Edited)),
            "apply_patch" | "patch" => {
                (ToolKind::Files, patched_files(&input.get("patchText").text(), self.workplace.directory()))
            }
            _ => (ToolKind::Other, Vec::new()),
        };
        let mut call = calls::started(part.first_text(&["callID", "id"]), &name, kind, &input);
        if kind == ToolKind::Files {
            call.title = title_of(&files, self.workplace.directory());
        }
        Event { files, ..call }
    }
}

fn command_result(call: Event, text: &str, metadata: &Object) -> Event {
    let notes = ["<shell_metadata>", "<bash_metadata>"].iter().find_map(|tag| text.rsplit_once(tag));
    let (mut output, note) = notes.unwrap_or((text, ""));
    for trailer in ["Exited with code ", "[showing lines ", "(no output)"] {
        let (rest, last) = last_line(output);
        output = if last.starts_with(trailer) { rest } else { output };
    }
    if output.starts_with("...output truncated...") {
        output = output.splitn(3, "\n\n").nth(2).unwrap_or_default();
    }
    let mut output = cuts::replace_marks(output.to_owned(), &CUT_MARKS);
    // Long output keeps its end.
    if metadata.get("truncated").is_true() && !output.contains(TEXT_LEFT_OUT) {
        output = cuts::without_start(&output);
    }
    let timed_out = note.contains("timeout")
        || metadata.get("timeout").is_true()
        || metadata.get("status").text() == "timeout";
    match metadata.get("exit").exit_code() {
        _ if timed_out => calls::finished(call, Outcome::TimedOut, None, output),
        Some(code) => calls::exited(call, code, output),
        None if note.contains("aborted") => calls::finished(call, Outcome::Cancelled, None, output),
        None => calls::finished(call, Outcome::Unknown, None, output),
    }
}
