//! Codex's tool calls. One can end in up to three records: its output, a later poll, and an event.

use super::children;
use super::payloads::{
    CommandReport, changed_files, command_line, directory_in, is_refusal, reason_of, with_cuts_marked,
};
use super::script_run::ScriptRun;
use crate::sessions::agents::format::Output;
use crate::sessions::agents::kit::calls::{self, Jobs, Waiting};
use crate::sessions::agents::kit::edits;
use crate::sessions::agents::kit::patch::{patched_files, title_of};
use crate::sessions::agents::kit::text::number_after;
use crate::sessions::agents::kit::workplace::Workplace;
use crate::sessions::json::Object;
use plugin_api::{Event, Outcome, ToolKind};

#[derive(Default)]
pub struct Tools {
    pub workplace: Workplace,
    /// Whether each command's end has an event, so that what a script prints is not needed.
    pub logs_commands: bool,
    /// A patch waits here with the files that it means to change.
    calls: Waiting<Event>,
    jobs: Jobs,
    /// The job that each `write_stdin` call polls.
    polls: Waiting<String>,
    /// The commands of calls that their output finished, so that the event does not finish them again.
    finished: Waiting<String>,
    /// Scripts under way, by the call that waits for them or else by their cell.
    scripts: Vec<(String, ScriptRun)>,
}

/// A script may never end, so only this many are kept.
const MAX_SCRIPTS: usize = 32;

impl Tools {
    pub fn call(&mut self, payload: &Object, out: &mut Output) {
        let (id, source) = (payload.get("call_id").string(), payload.get("arguments").text());
        let arguments = Object::parse(&source).unwrap_or_else(|| payload.get("action").object());
        let name = payload.get("name").text();
        let kind = match &*name {
            "write_stdin" => return self.polls.put(&id, arguments.get("session_id").id()),
            "exec" => return self.start_script(id, &payload.get("input").text(), out),
            "wait" if arguments.get("cell_id").is_present() => {
                let cell = arguments.get("cell_id").id();
                let waiting = self.scripts.iter_mut().rfind(|(key, _)| *key == cell);
                return waiting.into_iter().for_each(|(key, _)| key.clone_from(&id));
            }
            "exec_command" | "shell" | "shell_command" | "container.exec" | "" => ToolKind::Shell,
            "apply_patch" => ToolKind::Files,
            "spawn_agent" | "wait_agent" | "wait" | "close_agent" => ToolKind::Delegate,
            "request_user_input" | "request_user_input_async" => ToolKind::Question,
            "send_message_to_user_async" => ToolKind::Message,
            _ => ToolKind::Other,
        };
        let mut call = calls::started(id, if name.is_empty() { "shell" } else { &name }, kind, &arguments);
        if kind == ToolKind::Shell {
            call.command = command_line(arguments.get("cmd").or(arguments.get("command")));
        } else if name == "spawn_agent" {
            call.title = arguments.get("task_name").string();
        }
        let patch = match kind {
            ToolKind::Files => Some(payload.get("input").or(arguments.get("input")).string()),
            _ if call.command.starts_with("apply_patch") => Some(std::mem::take(&mut call.command)),
            _ => None,
        };
        let (directory, mut files) = (arguments.first_text(&["workdir", "working_directory"]), Vec::new());
        if let Some(patch) = patch {
            let directory = self.workplace.resolve(&directory);
            files = patched_files(&patch, &directory);
            edits::plan_patch(&call.call_id, &patch, &directory, out);
            (call.tool, call.tool_kind) = ("apply_patch".into(), ToolKind::Files);
            call.title = title_of(&files, self.workplace.directory());
        } else if kind == ToolKind::Shell {
            self.workplace.call_starts_in(&directory, &call.call_id, out);
        }
        self.calls.put(&call.call_id, Event { files, ..call.clone() });
        out.events.push(call);
    }

    pub fn output(&mut self, payload: &Object, out: &mut Output) {
        let id = payload.get("call_id").text();
        if let Some(index) = self.scripts.iter().rposition(|(key, _)| *key == id) {
            return self.script_printed(index, payload, out);
        }
        let output = || payload.get("output").content();
        let result = if let Some(job) = self.polls.take(&id) {
            let report = CommandReport::parse(&output());
            // A poll that fails, or says nothing new, leaves the job as it was.
            let is_news =
                report.exit_code.is_some() || report.outcome == Outcome::Running && !report.text.is_empty();
            is_news
                .then(|| self.jobs.progress(&job, report.outcome, report.exit_code, &report.text))
                .flatten()
        } else {
            self.calls.take(&id).map(|call| self.result(call, output(), out))
        };
        if let Some(result) = result {
            if result.outcome != Outcome::Running {
                self.finished.put(&result.call_id, result.command.clone());
            }
            out.events.push(result);
        }
    }

    fn start_script(&mut self, id: String, source: &str, out: &mut Output) {
        if self.scripts.len() == MAX_SCRIPTS {
            self.scripts.remove(0);
        }
        let script = ScriptRun::start(&id, source, &self.workplace, out);
        self.scripts.push((id, script));
    }

    fn script_printed(&mut self, index: usize, payload: &Object, out: &mut Output) {
        let (key, script) = &mut self.scripts[index];
        let status = script.printed(payload.get("output"));
        match number_after(&status, "Script running with cell ID") {
            Some(cell) => *key = cell.to_string(),
            None => {
                let (_, script) = self.scripts.remove(index);
                script.end(&status, self.logs_commands, &mut self.jobs, &self.workplace, out);
            }
        }
    }

    fn result(&mut self, call: Event, output: String, out: &mut Output) -> Event {
        match call.tool_kind {
            ToolKind::Shell => match CommandReport::parse(&output) {
                CommandReport { outcome: Outcome::Cancelled, .. } if is_refusal(&output) => {
                    calls::refused(call, reason_of(&output), out)
                }
                CommandReport { outcome, exit_code, job, text } => {
                    self.jobs.track(&job, calls::finished(call, outcome, exit_code, text))
                }
            },
            ToolKind::Files
                if CommandReport::parse(&output).exit_code == Some(0) || output.starts_with("Success") =>
            {
                calls::finished(call, Outcome::Succeeded, None, String::new())
            }
            ToolKind::Files if output.starts_with("patch rejected") => {
                calls::refused(call, reason_of(&output), out)
            }
            ToolKind::Files => {
                Event { files: Vec::new(), ..calls::finished(call, Outcome::Failed, None, output) }
            }
            ToolKind::Delegate => match Object::parse(&output) {
                Some(report) => {
                    children::reported(&report, out);
                    calls::finished(call, Outcome::Succeeded, None, String::new())
                }
                None => calls::finished(call, Outcome::Failed, None, output),
            },
            // Its answer will be the person's next message.
            ToolKind::Question if call.tool.ends_with("_async") && output.contains("accepted") => {
                calls::finished(call, Outcome::Running, None, String::new())
            }
            _ => calls::finished(call, Outcome::Succeeded, None, String::new()),
        }
    }

    pub fn command_ended(&mut self, id: String, end: &Object, out: &mut Output) {
        self.logs_commands = true;
        let Some(mut call) = self.call_of_command(id, end, out) else { return };
        let (exit_code, status) = (end.get("exit_code").exit_code(), end.get("status").text());
        let outcome = match (calls::outcome_of_status(&status), exit_code) {
            (Outcome::Cancelled, _) => Outcome::Cancelled,
            (_, Some(code)) => calls::outcome_of_exit(code),
            (status, None) => status,
        };
        let text = match end.get("aggregated_output").text() {
            text if text.is_empty() => {
                calls::both_streams(&end.get("stdout").text(), &end.get("stderr").text()).into()
            }
            text => text,
        };
        let text = if text.is_empty() { std::mem::take(&mut call.text) } else { with_cuts_marked(&text) };
        if outcome != Outcome::Succeeded {
            call.files.clear();
        }
        let result = match &*status {
            "declined" => calls::refused(call, reason_of(&text), out),
            _ => calls::finished(call, outcome, exit_code, text),
        };
        out.events.push(result);
        self.go_on_with_script(out);
    }

    /// The call that an event ends; `None` if its output has done so.
    fn call_of_command(&mut self, id: String, end: &Object, out: &mut Output) -> Option<Event> {
        let (command, process) = (command_line(end.get("command")), end.get("process_id").id());
        let known = self
            .calls
            .take(&id)
            .or_else(|| self.jobs.take_where(|job, call| job == process || call.call_id == id));
        if known.is_some() || self.finished.take(&id).is_some() {
            return known;
        }
        let directory = directory_in(&end.get("cwd").text());
        let mut scripts = self.scripts.iter_mut().rev();
        let planned =
            scripts.find_map(|(_, script)| script.take_command(&command, &directory, &self.workplace, out));
        // An item's id need not be its call's. Inside a script, equal commands are new runs.
        let is_same = |other: &str| !command.is_empty() && other == command;
        let call = planned
            .or_else(|| self.calls.take_where(|_, call| is_same(&call.command)))
            .or_else(|| self.jobs.take_where(|_, call| is_same(&call.command)));
        if call.is_some()
            || self.scripts.is_empty() && self.finished.take_where(|_, text| is_same(text)).is_some()
        {
            return call;
        }
        self.workplace.call_starts_in(&directory, &id, out);
        Some(Event { command, ..calls::started(id, "exec_command", ToolKind::Shell, &Object::default()) })
    }

    pub fn patch_ended(&mut self, id: String, end: &Object, applied: bool, out: &mut Output) {
        if self.finished.take(&id).is_some() {
            return;
        }
        let changed = changed_files(&end.get("changes").object(), self.workplace.directory());
        let mut call = self.calls.take(&id).unwrap_or_else(|| {
            let planned = self.scripts.iter_mut().rev().find_map(|(_, script)| script.take_patch());
            let unseen = || calls::started(id, "apply_patch", ToolKind::Files, &Object::default());
            Event { files: changed.clone(), ..planned.unwrap_or_else(unseen) }
        });
        if call.files.is_empty() {
            call.files = changed;
        }
        if !call.files.is_empty() {
            call.title = title_of(&call.files, self.workplace.directory());
        }
        let error = || end.get("stderr").string();
        let result = match &*end.get("status").text() {
            _ if applied => calls::finished(call, Outcome::Succeeded, None, String::new()),
            "declined" => calls::refused(call, reason_of(&error()), out),
            _ => Event { files: Vec::new(), ..calls::finished(call, Outcome::Failed, None, error()) },
        };
        out.events.push(result);
        self.go_on_with_script(out);
    }

    fn go_on_with_script(&mut self, out: &mut Output) {
        if let Some((_, script)) = self.scripts.last_mut() {
            script.start_next(&self.workplace, out);
        }
    }
}
