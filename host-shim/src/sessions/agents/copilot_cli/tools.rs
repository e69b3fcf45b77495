//! Copilot CLI's tool calls and their approvals.

use crate::sessions::agents::format::Output;
use crate::sessions::agents::kit::calls::{self, Jobs, Waiting};
use crate::sessions::agents::kit::patch::{patched_files, title_of};
use crate::sessions::agents::kit::text::{last_line, number_after};
use crate::sessions::agents::kit::workplace::Workplace;
use crate::sessions::agents::kit::{cuts, edits};
use crate::sessions::json::Object;
use plugin_api::{Event, FileAction, FileTouch, Outcome, ToolKind};

const CUT_MARKS: [&str; 2] = ["<output too long - dropped *", "[Output truncated*"];

#[derive(Default)]
pub struct Tools {
    /// Each with the files that it means to touch, and the shell that it polls.
    calls: Waiting<(Event, String)>,
    /// The call that each request for approval is about.
    requests: Waiting<String>,
    jobs: Jobs,
}

impl Tools {
    pub fn start(&mut self, data: &Object, workplace: &Workplace, out: &mut Output) {
        let (name, arguments) = (data.get("toolName").text(), data.get("arguments").object());
        let id = data.get("toolCallId").string();
        let named = |action| vec![FileTouch::new(action, workplace.resolve(&arguments.get("path").text()))];
        let files = match (&*name, &*arguments.get("command").text()) {
            ("view", _) | ("str_replace_editor", "view") => named(FileAction::Read),
            ("create", _) | ("str_replace_editor", "create") => named(FileAction::Written),
            ("edit" | "str_replace" | "str_replace_editor", _) => named(FileAction::Edited),
            ("apply_patch", _) => {
                let patch = arguments.get("input").or(arguments.get("patch")).or(data.get("arguments"));
                edits::plan_patch(&id, &patch.text(), workplace.directory(), out);
                patched_files(&patch.text(), workplace.directory())
            }
            _ => Vec::new(),
        };
        let kind = match &*name {
            _ if !files.is_empty() => ToolKind::Files,
            "bash" | "powershell" => ToolKind::Shell,
            "task" => ToolKind::Delegate,
            "ask_user" => ToolKind::Question,
            _ => ToolKind::Other,
        };
        let mut call = calls::started(id, &name, kind, &arguments);
        if kind == ToolKind::Files {
            call.title = title_of(&files, workplace.directory());
            edits::plan_replacements(&call.call_id, &arguments, out);
        }
        out.events.push(call.clone());
        if name == "exit_plan_mode" {
            out.events.push(calls::approval_asked(call.call_id.clone(), "the plan".into()));
        }
        let shell = arguments.get("shellId").or(arguments.get("sessionId")).id();
        self.calls.put(&call.call_id.clone(), (Event { files, ..call }, shell));
    }

    /// A command that the person runs. It begins no turn, so only its result is told.
    pub fn typed_command(&mut self, data: &Object) {
        let (id, arguments) = (data.get("toolCallId").string(), data.get("arguments").object());
        if arguments.get("command").is_present() {
            let call = calls::started(id.clone(), "bash", ToolKind::Shell, &arguments);
            self.calls.put(&id, (Event { title: String::new(), ..call }, String::new()));
        }
    }

    pub fn permission_requested(&mut self, data: &Object, out: &mut Output) {
        let request = data.get("permissionRequest").object();
        let id = request.first_text(&["toolCallId"]);
        let id = if id.is_empty() { data.get("requestId").string() } else { id };
        self.requests.put(&data.get("requestId").text(), id.clone());
        if !data.get("resolvedByHook").is_true() {
            let title =
                request.first_text(&["fullCommandText", "fileName", "path", "url", "toolName", "intention"]);
            out.events.push(calls::approval_asked(id, title));
        }
    }

    /// True if the person refused, and said no more.
    pub fn permission_completed(&mut self, data: &Object, out: &mut Output) -> bool {
        let id = self
            .requests
            .take(&data.get("requestId").text())
            .unwrap_or_else(|| data.get("toolCallId").string());
        let (verdict, reason) =
            (data.at(&["result", "kind"]).text(), data.at(&["result", "feedback"]).string());
        if verdict.starts_with("approved") {
            out.events.push(calls::allowed(id));
            return false;
        }
        let call =
            self.calls.take(&id).map_or_else(|| Event { call_id: id, ..Event::default() }, |(call, _)| call);
        let is_final = verdict == "denied-interactively-by-user" && reason.is_empty();
        let result = calls::refused(call, reason, out);
        out.events.push(result);
        is_final
    }

    pub fn complete(&mut self, data: &Object, workplace: &Workplace, out: &mut Output) {
        let Some((call, shell)) = self.calls.take(&data.get("toolCallId").text()) else { return };
        let report = || ShellReport::of(data);
        // A command that the person ran counts as an error unless it exits with 0.
        let has_exited =
            call.tool_kind == ToolKind::Shell && data.at(&["shellExecution", "exitCode"]).is_present();
        let result = if !data.get("success").is_true() && !has_exited {
            let error = data.at(&["error", "message"]).string();
            match &*data.at(&["error", "code"]).text() {
                "denied" | "rejected" => calls::refused(call, error, out),
                // It never ran.
                _ if call.tool_kind == ToolKind::Shell => {
                    calls::finished(call, Outcome::Cancelled, None, error)
                }
                _ => calls::finished(Event { files: Vec::new(), ..call }, Outcome::Failed, None, error),
            }
        } else if call.tool_kind == ToolKind::Shell {
            let ShellReport { shell, outcome, exit_code, output } = report();
            self.jobs.track(&shell, calls::finished(call, outcome, exit_code, output))
        } else {
            if call.tool.starts_with("read_") || call.tool.starts_with("write_") {
                let ShellReport { outcome, exit_code, output, .. } = report();
                let is_report = !shell.is_empty() && outcome != Outcome::Unknown;
                out.events.extend(
                    is_report.then(|| self.jobs.progress(&shell, outcome, exit_code, &output)).flatten(),
                );
            } else if call.tool.starts_with("stop_") {
                out.events.extend(self.jobs.ended_unseen(&shell, Outcome::Cancelled, None));
            }
            let files =
                if call.files.is_empty() { edited_files(data, workplace) } else { call.files.clone() };
            Event { files, ..calls::finished(call, Outcome::Succeeded, None, String::new()) }
        };
        out.events.push(result);
    }

    pub fn notification(&mut self, about: &Object, out: &mut Output) {
        if matches!(&*about.get("type").text(), "shell_completed" | "shell_detached_completed") {
            let code = about.get("exitCode").exit_code();
            let outcome = code.map_or(Outcome::Unknown, calls::outcome_of_exit);
            out.events.extend(self.jobs.ended_unseen(&about.get("shellId").id(), outcome, code));
        }
    }
}

/// What any tool says that it changed.
fn edited_files(data: &Object, workplace: &Workplace) -> Vec<FileTouch> {
    let touch = |edit: Object| {
        let action = match &*edit.get("kind").text() {
            "create" => FileAction::Written,
            "delete" => FileAction::Deleted,
            _ => FileAction::Edited,
        };
        FileTouch::new(action, workplace.resolve(&edit.get("path").text()))
    };
    data.get("fileEdits").objects().map(touch).collect()
}

/// A command's output, whose last line says in angle brackets how it stands.
struct ShellReport {
    shell: String,
    outcome: Outcome,
    exit_code: Option<i32>,
    output: String,
}

impl ShellReport {
    fn of(data: &Object) -> Self {
        let text = data.at(&["result", "content"]).or(data.at(&["error", "message"])).text();
        let is_status =
            |line: &str| ["<command ", "<shellId", "<exited "].iter().any(|start| line.starts_with(start));
        let (output, status) =
            Some(last_line(&text)).filter(|(_, last)| is_status(last)).unwrap_or((&text, ""));
        let exit_code =
            data.at(&["shellExecution", "exitCode"]).exit_code().or(number_after(status, "exit code"));
        let shell = status.split_once("Id: ").and_then(|(_, rest)| rest.split([' ', '>', ',']).next());
        let outcome = match exit_code {
            Some(code) => calls::outcome_of_exit(code),
            None if status.is_empty() => Outcome::Unknown,
            None => Outcome::Running,
        };
        // The whole is in a temporary file, which is not ours to open.
        let output = match output.strip_prefix("Output too large") {
            Some(rest) => {
                cuts::without_end(rest.split_once("):\n").map_or("", |(_, preview)| preview.trim_end()))
            }
            None if output.is_empty() => String::new(),
            None => cuts::replace_marks(format!("{output}\n"), &CUT_MARKS),
        };
        ShellReport {
            shell: shell.unwrap_or_default().trim_end_matches('.').to_owned(),
            outcome,
            exit_code,
            output,
        }
    }
}
