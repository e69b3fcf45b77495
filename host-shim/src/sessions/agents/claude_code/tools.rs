//! Claude Code's tool calls, and the background work that outlives them.

use crate::disk;
use crate::sessions::agents::format::Output;
use crate::sessions::agents::kit::calls::{self, Jobs, Waiting};
use crate::sessions::agents::kit::text::{last_line, number_after, opening, tagged};
use crate::sessions::agents::kit::{cuts, edits};
use crate::sessions::json::{Object, lossy};
use crate::sessions::paths;
use plugin_api::{Event, FileAction, FileTouch, Outcome, ToolKind};
use std::path::{Path, PathBuf};

const CUT_MARKS: [&str; 4] = [
    "... [# characters truncated] ...",
    "... [# lines truncated] ...",
    "... [output truncated - *",
    "[Truncated. Full output: *",
];
/// How the result begins of a call that a person, a hook or a rule did not allow.
const REFUSALS: [&str; 8] = [
    "The user doesn't want",
    "User rejected",
    "Permission for ",
    "Permission to ",
    "Claude requested permissions",
    "This command requires approval",
    "PreToolUse",
    "<tool_use_error>Blocked:",
];
/// What it says of a call that was stopped, or dropped with the others of its reply.
const STOPPED: [&str; 4] = [
    "[Request interrupted",
    "<tool_use_error>Sibling tool call errored",
    "<tool_use_error>Cancelled",
    "killed while Claude Code was shutting down",
];
/// A larger file of saved output is not read.
const MAX_SAVED_OUTPUT_MIB: u64 = 64;

pub struct Call {
    pub event: Event,
    /// The file that it names, the directory of its command, the job that it polls, or its answer.
    pub subject: String,
}

#[derive(Default)]
pub struct Tools {
    /// Where the session's long outputs are saved.
    saved_outputs: PathBuf,
    calls: Waiting<Call>,
    jobs: Jobs,
    background_agents: Waiting<()>,
}

impl Tools {
    pub fn new(log: &Path) -> Self {
        let session = log.ancestors().skip(1).take(3).find(|folder| folder.ends_with("subagents"));
        let session = session.and_then(Path::parent).map_or_else(|| log.with_extension(""), Path::to_owned);
        Tools { saved_outputs: session.join("tool-results"), ..Tools::default() }
    }

    pub fn call(&mut self, block: &Object, directory: &str, out: &mut Output) {
        let (name, input) = (block.get("name").text(), block.get("input").object());
        let (kind, subject) = match &*name {
            "Bash" => (ToolKind::Shell, directory.to_owned()),
            "Agent" | "Task" => (ToolKind::Delegate, String::new()),
            "AskUserQuestion" => (ToolKind::Question, String::new()),
            "SendUserMessage" | "PushNotification" => (ToolKind::Message, String::new()),
            "StructuredOutput" => (ToolKind::Other, block.get("input").source().to_owned()),
            name if file_action(name).is_some() => (
                ToolKind::Files,
                paths::resolve(directory, &input.first_text(&["file_path", "notebook_path"])),
            ),
            _ => (ToolKind::Other, input.first_text(&["bash_id", "task_id", "shell_id"])),
        };
        let mut event = calls::started(block.get("id").string(), &name, kind, &input);
        if kind == ToolKind::Files {
            event.title.clone_from(&subject);
            edits::plan_replacements(&event.call_id, &input, out);
        }
        if name == "ExitPlanMode" {
            event.title = plan_title(&input.get("plan").text());
        }
        out.events.push(event.clone());
        if name == "ExitPlanMode" {
            out.events.push(calls::approval_asked(event.call_id.clone(), event.title.clone()));
        }
        self.calls.put(&event.call_id.clone(), Call { event, subject });
    }

    pub fn take_call(&mut self, id: &str) -> Option<Call> {
        self.calls.take(id)
    }

    pub fn result(
        &mut self,
        Call { event, subject }: Call,
        block: &Object,
        record: &Object,
        out: &mut Output,
    ) {
        let (text, detail) = (|| block.get("content").content(), || record.get("toolUseResult").object());
        if block.get("is_error").is_true() {
            let result = self.failure(event, text(), record, out);
            return out.events.push(result);
        }
        let mut event = calls::finished(event, Outcome::Succeeded, None, String::new());
        match (&*event.tool, file_action(&event.tool)) {
            (_, Some(action)) => {
                match subject.rsplit('/').next().and_then(|name| name.strip_suffix(".output")) {
                    Some(job) if action == FileAction::Read && subject.contains("/tasks/") => {
                        out.events.extend(self.job_output_read(job, &detail().get("file").object(), text));
                    }
                    _ => event.files.push(FileTouch::new(action, subject)),
                }
            }
            ("Bash", _) => event = self.shell_success(event, text, &detail()),
            ("Agent" | "Task", _) => {
                let detail = detail();
                let child = detail.get("agentId").string();
                out.events.push(calls::child_started(child.clone(), event.title.clone()));
                if detail.get("status").text() == "async_launched" {
                    self.background_agents.put(&child, ());
                } else {
                    let reply = detail.get("content").or(block.get("content")).content();
                    out.events.push(calls::child_ended(child, Outcome::Succeeded, reply));
                }
            }
            ("BashOutput" | "TaskOutput", _) => self.job_polled(&subject, &event.tool, &text(), out),
            ("KillShell" | "KillBash" | "TaskStop", _) => {
                self.job_ended(&subject, Outcome::Cancelled, "", "", out)
            }
            ("ExitPlanMode", _) => out.events.push(calls::allowed(event.call_id.clone())),
            _ => {}
        }
        out.events.push(event);
    }

    /// A command's whole output, or what is left of it with its cuts marked.
    pub fn output_of(&self, text: String) -> String {
        if !text.starts_with("<persisted-output>") {
            return cuts::replace_marks(text, &CUT_MARKS);
        }
        let named = text.split_once("saved to: ").and_then(|(_, rest)| rest.lines().next());
        self.saved_output(named.unwrap_or_default()).unwrap_or_else(|| {
            let preview = text.split_once("):\n").map_or("", |(_, preview)| preview);
            cuts::without_end(preview.rsplit_once("\n...\n").map_or(preview, |(kept, _)| kept))
        })
    }

    /// Only the file's name is taken from the log, and no link is followed.
    fn saved_output(&self, named: &str) -> Option<String> {
        let file = self.saved_outputs.join(Path::new(named.trim()).file_name()?);
        let is_link = |path: &Path| path.is_symlink();
        let bytes =
            (!file.ancestors().take(3).any(is_link)).then(|| disk::read(&file, MAX_SAVED_OUTPUT_MIB))?;
        Some(lossy(&bytes.ok()?).into_owned())
    }

    fn failure(&self, call: Event, text: String, record: &Object, out: &mut Output) -> Event {
        let start = opening(&text);
        let was_stopped = record.get("toolCallEnded").text().starts_with("stopped")
            || STOPPED.iter().any(|words| start.contains(words))
            || opening(last_line(&text).1).contains(STOPPED[3]);
        let was_refused = record.get("toolDenialKind").is_present()
            || REFUSALS.iter().any(|words| start.starts_with(words));
        if was_stopped || was_refused && call.tool_kind == ToolKind::Question {
            return calls::finished(call, Outcome::Cancelled, None, text);
        }
        if was_refused {
            return calls::refused(call, reason_of(&text), out);
        }
        let outcome = match call.tool_kind {
            _ if start.contains("Command timed out") => Outcome::TimedOut,
            // It never ran.
            ToolKind::Shell if start.starts_with("<tool_use_error>") => Outcome::Cancelled,
            _ => Outcome::Failed,
        };
        if call.tool_kind != ToolKind::Shell {
            let message = tagged(&text, "tool_use_error").map(str::to_owned);
            return calls::finished(call, outcome, None, message.unwrap_or(text));
        }
        let Some(rest) = text.strip_prefix("Exit code ") else {
            return calls::finished(call, outcome, None, self.output_of(text));
        };
        let output = self.output_of(rest.split_once('\n').map_or("", |(_, output)| output).to_owned());
        calls::finished(call, outcome, number_after(start, "Exit code "), output)
    }

    fn shell_success(&mut self, mut event: Event, text: impl Fn() -> String, detail: &Object) -> Event {
        let (stdout, stderr) = (detail.get("stdout"), detail.get("stderr").text());
        let text = if stdout.is_present() { String::new() } else { text() };
        let announced = ["Command running in background with ID: ", "moved to the background (ID: "]
            .iter()
            .find_map(|words| opening(&text).split_once(words).filter(|_| text.starts_with("Command ")))
            .and_then(|(_, rest)| rest.split(['.', ' ', '\n', ')']).next());
        let job = Some(detail.get("backgroundTaskId").string()).filter(|id| !id.is_empty());
        if let Some(job) = job.or(announced.map(str::to_owned)) {
            return self.jobs.track(&job, Event { outcome: Outcome::Running, ..event });
        }
        let saved = detail.get("persistedOutputPath").text();
        // The agent adds this line itself.
        let stderr =
            stderr.split("Shell cwd was reset to ").next().unwrap_or_default().trim_start_matches('\n');
        event.text = if !saved.is_empty() {
            let whole = self.saved_output(&saved).unwrap_or_else(|| cuts::without_end(&stdout.text()));
            calls::both_streams(&whole, stderr)
        } else if stdout.is_present() {
            cuts::replace_marks(calls::both_streams(&stdout.text(), stderr), &CUT_MARKS)
        } else if text == "(Bash completed with no output)" {
            String::new()
        } else {
            self.output_of(text)
        };
        if detail.get("interrupted").is_true() {
            event.outcome = Outcome::Cancelled;
        } else {
            // Status 1 from grep, diff and the like is explained instead of being called an error.
            event.exit_code = Some(detail.get("returnCodeInterpretation").is_present().into());
        }
        event
    }

    /// A background command or agent reports that it ended.
    pub fn notification(&mut self, text: &str, out: &mut Output) {
        let [id, status, summary] =
            ["task-id", "status", "summary"].map(|tag| tagged(text, tag).unwrap_or_default());
        // With no status it is only news from a monitor.
        if !status.is_empty() {
            let outcome = calls::outcome_of_status(status);
            self.job_ended(id, outcome, summary, tagged(text, "result").unwrap_or(summary), out);
        }
        out.keep_position();
    }

    fn job_ended(&mut self, id: &str, outcome: Outcome, summary: &str, reply: &str, out: &mut Output) {
        if self.background_agents.take(id).is_some() {
            return out.events.push(calls::child_ended(id.to_owned(), outcome, reply.to_owned()));
        }
        // The summary quotes the command first.
        let code = summary.rfind("exit code").and_then(|start| number_after(&summary[start..], "exit code"));
        out.events.extend(self.jobs.ended_unseen(id, outcome, code));
    }

    fn job_polled(&mut self, job: &str, tool: &str, text: &str, out: &mut Output) {
        let output = tagged(text, "stdout").or(tagged(text, "output")).unwrap_or_default();
        let outcome = calls::outcome_of_status(tagged(text, "status").unwrap_or("running"));
        if outcome != Outcome::Running && self.background_agents.get(job).is_some() {
            return self.job_ended(job, outcome, "", output, out);
        }
        let output = calls::both_streams(output, tagged(text, "stderr").unwrap_or_default()) + "\n";
        let (output, code) = (cuts::replace_marks(output, &CUT_MARKS), number_after(text, "<exit_code>"));
        out.events.extend(match tool {
            // The older tool gives only what is new.
            "BashOutput" => self.jobs.progress(job, outcome, code, &output),
            _ => self.jobs.shown(job, |known| Event {
                outcome,
                exit_code: code.or(known.exit_code),
                text: output,
                ..known
            }),
        });
    }

    /// The agent read the file that a background command writes to.
    fn job_output_read(&mut self, job: &str, file: &Object, numbered: impl Fn() -> String) -> Option<Event> {
        let mut text = match file.get("content").is_present() {
            true => file.get("content").string(),
            false => without_line_numbers(&numbered()),
        };
        let (output, last) = last_line(&text);
        let code = number_after(last, "[exited with code");
        text.truncate(if code.is_some() { output.len() } else { text.len() });
        let [first, count, total] =
            ["startLine", "numLines", "totalLines"].map(|key| file.get(key).int().unwrap_or(0));
        if code.is_none() && first.max(1).saturating_add(count) <= total {
            text = cuts::without_end(&text);
        }
        if first > 1 {
            text = cuts::without_start(&text);
        }
        self.jobs.shown(job, |known| match code {
            Some(code) => calls::exited(known, code, text),
            None => Event { text, ..known },
        })
    }
}

fn file_action(tool: &str) -> Option<FileAction> {
    match tool {
        "Read" | "NotebookRead" => Some(FileAction::Read),
        "Write" => Some(FileAction::Written),
        "Edit" | "MultiEdit" | "NotebookEdit" => Some(FileAction::Edited),
        _ => None,
    }
}

fn plan_title(plan: &str) -> String {
    match plan.lines().find(|line| !line.trim().is_empty()).and_then(|line| line.strip_prefix('#')) {
        Some(heading) => {
            format!(
                "the plan: {}",
                heading.trim_start_matches(['#', ' ']).trim_start_matches("Plan: ").trim()
            )
        }
        None => "the plan".into(),
    }
}

/// What the person or the hook said, without the instructions for the model.
fn reason_of(refusal: &str) -> String {
    let reason = match refusal.split_once("the user said:") {
        Some((_, words)) => words.split("\n\nNote: ").next().unwrap_or_default(),
        None if refusal.starts_with("The user doesn't want") || refusal.starts_with("User rejected") => "",
        None => tagged(refusal, "tool_use_error").unwrap_or(refusal),
    };
    let reason = reason.split_once(" hook error: ").map_or(reason, |(_, said)| said);
    reason.split(" IMPORTANT: ").next().unwrap_or_default().trim().to_owned()
}

fn without_line_numbers(text: &str) -> String {
    let lines = text.lines().filter_map(|line| {
        line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(['\t', '→'])
    });
    lines.collect::<Vec<_>>().join("\n")
}
