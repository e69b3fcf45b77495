//! Gemini CLI's tool calls, each of which is written again whenever its message is.

use crate::sessions::agents::format::Output;
use crate::sessions::agents::kit::calls;
use crate::sessions::agents::kit::text::{last_line, number_after, opening, tagged};
use crate::sessions::agents::kit::turn::Turn;
use crate::sessions::agents::kit::workplace::Workplace;
use crate::sessions::agents::kit::{cuts, edits};
use crate::sessions::json::{Object, Raw};
use plugin_api::{Event, FileAction, FileTouch, Outcome, TEXT_LEFT_OUT, ToolKind};
use std::collections::HashMap;
use xxhash_rust::xxh3::xxh3_64;

const CUT_MARKS: [&str; 4] = [
    "... [# characters omitted] ...",
    "... [CONTENT TRUNCATED] ...",
    "... [# lines omitted] ...",
    "[GEMINI_CLI_WARNING: Output truncated*",
];
/// The lines that can follow a command's output.
const TRAILERS: [&str; 5] =
    ["Process Group PGID: ", "Background PIDs: ", "Signal: ", "Exit Code: ", "Error: "];
const REFUSALS: [&str; 4] = ["User denied", "User did not allow", "denied by policy", "execution blocked"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Told {
    Call,
    Result,
}

#[derive(Default)]
pub struct Tools {
    pub workplace: Workplace,
    /// By the hash of each call's id.
    told: HashMap<u64, Told>,
}

impl Tools {
    /// Tells what is new about a call.
    pub fn call(&mut self, record: &Object, turn: &mut Turn, out: &mut Output) {
        let (id, status) = (record.get("id").string(), record.get("status").text());
        let now =
            if matches!(&*status, "success" | "error" | "cancelled") { Told::Result } else { Told::Call };
        let key = xxh3_64(id.as_bytes());
        let before = self.told.get(&key).copied();
        if before >= Some(now) {
            return;
        }
        self.told.insert(key, now);
        let (name, arguments) = (record.get("name").text(), record.get("args").object());
        let call = Event { time_ms: record.get("timestamp").time(), ..self.started(id, &name, &arguments) };
        if before.is_none() {
            if call.tool_kind == ToolKind::Shell {
                self.workplace.call_starts_in(
                    &arguments.first_text(&["dir_path", "directory"]),
                    &call.call_id,
                    out,
                );
            }
            turn.act(call.clone(), out);
            if name == "exit_plan_mode" {
                out.events.push(calls::approval_asked(call.call_id.clone(), "the plan".into()));
            }
        }
        if now == Told::Result {
            edits::plan_replacements(&call.call_id, &arguments, out);
            let result = result(call, record, out);
            let has_answered = name == "complete_task" && result.outcome == Outcome::Succeeded;
            out.events.push(result);
            if has_answered {
                turn.say(
                    answer_in(arguments.entries().next().map(|(_, answer)| answer).unwrap_or_default()),
                    out,
                );
                turn.complete(out);
            }
        }
    }

    fn started(&self, id: String, name: &str, arguments: &Object) -> Event {
        let kind = match name {
            "run_shell_command" => ToolKind::Shell,
            "invoke_agent" | "delegate_to_agent" => ToolKind::Delegate,
            "ask_user" => ToolKind::Question,
            name if file_action(name).is_some() => ToolKind::Files,
            _ => ToolKind::Other,
        };
        let mut call = calls::started(id, name, kind, arguments);
        match kind {
            ToolKind::Files => {
                call.title = self.workplace.resolve(&arguments.first_text(&["file_path", "absolute_path"]))
            }
            ToolKind::Delegate => call.title = arguments.get("agent_name").string(),
            _ => {}
        }
        call
    }
}

fn result(call: Event, record: &Object, out: &mut Output) -> Event {
    let response = record
        .get("result")
        .objects()
        .next()
        .unwrap_or_default()
        .at(&["functionResponse", "response"])
        .object();
    let (status, error) = (record.get("status").text(), response.get("error").string());
    let output = || response.get("output").text();
    if record.get("agentId").is_present() {
        let (child, report) = (record.get("agentId").string(), output());
        let outcome = match &*status {
            "cancelled" => Outcome::Cancelled,
            _ if opening(&report).contains("Termination Reason: GOAL") => Outcome::Succeeded,
            _ => Outcome::Failed,
        };
        let said = report.split_once("Result:\n").map_or(&*error, |(_, said)| said);
        let said = Object::parse(said)
            .map(|answer| answer.get("response").string())
            .filter(|text| !text.is_empty())
            .unwrap_or(said.to_owned());
        let events = [
            calls::child_started(child.clone(), call.title.clone()),
            calls::child_ended(child, outcome, said),
        ];
        out.events.extend(events.map(|event| Event { time_ms: call.time_ms, ..event }));
    }
    match &*status {
        _ if REFUSALS.iter().any(|words| opening(&error).contains(words)) => {
            let reason = if error.starts_with("[Operation Cancelled]") { String::new() } else { error };
            calls::refused(call, reason, out)
        }
        "cancelled" => calls::finished(call, Outcome::Cancelled, None, String::new()),
        _ if call.tool_kind == ToolKind::Shell => {
            command_result(call, &if error.is_empty() { output() } else { error.into() })
        }
        "error" => calls::finished(call, Outcome::Failed, None, error),
        _ => {
            let files = file_action(&call.tool)
                .map(|action| FileTouch::new(action, &call.title))
                .into_iter()
                .collect();
            Event { files, ..calls::finished(call, Outcome::Succeeded, None, String::new()) }
        }
    }
}

fn command_result(call: Event, text: &str) -> Event {
    let report = tagged(text, "untrusted_context").unwrap_or(text);
    let start = opening(report);
    if start.starts_with("Command was") {
        let outcome = if start.contains("timeout") { Outcome::TimedOut } else { Outcome::Cancelled };
        return calls::finished(
            call,
            outcome,
            None,
            cuts::without_end(report.split_once('\n').map_or("", |(_, output)| output)),
        );
    }
    if start.starts_with("Command")
        && start
            .lines()
            .next()
            .is_some_and(|line| line.contains("background (") || line.contains("in background"))
    {
        return calls::finished(call, Outcome::Running, None, String::new());
    }
    // Older versions name the command and its directory first, and give each trailer.
    let found = report.strip_prefix("Output: ").or_else(|| Some(report.split_once("\nOutput: ")?.1));
    let (mut output, mut exit_code, mut has_trailer, mut was_killed) =
        (found.unwrap_or(report), None, false, false);
    for trailer in TRAILERS {
        let (rest, last) = last_line(output);
        let Some(value) =
            last.strip_prefix(trailer).filter(|value| trailer != "Error: " || *value == "(none)")
        else {
            continue;
        };
        exit_code = exit_code.or(number_after(last, "Exit Code: "));
        was_killed |= trailer == "Signal: " && !matches!(value, "0" | "(none)");
        (output, has_trailer) = (rest, true);
    }
    let mut output =
        cuts::replace_marks(if output == "(empty)" { String::new() } else { output.to_owned() }, &CUT_MARKS);
    let is_cut = found.is_none() || opening(text).contains("too large");
    if is_cut && has_trailer && !output.contains(TEXT_LEFT_OUT) {
        output = cuts::without_start(&output);
    }
    match exit_code {
        // It never ran, or did not end by itself.
        _ if was_killed || found.is_none() && !has_trailer => {
            calls::finished(call, Outcome::Cancelled, None, output)
        }
        None if !has_trailer => calls::finished(call, Outcome::Unknown, None, output),
        // Only a status other than 0 is written.
        code => calls::exited(call, code.unwrap_or(0), output),
    }
}

/// The result of a command that the person ran, if that is what a user's message tells.
pub fn typed_command(message: &str, line: u64) -> Option<Event> {
    let report = message.strip_prefix("I ran the following shell command:\n```sh\n")?.strip_suffix("```")?;
    let report = report.replace("\\`", "`").replace("\\\\", "\\");
    let (command, output) = report.split_once("\n```\n\nThis produced the following result:\n```\n")?;
    let call =
        calls::started(format!("line-{line}"), "run_shell_command", ToolKind::Shell, &Object::default());
    let (first, rest) = output.split_once('\n').unwrap_or_default();
    let exit_code = number_after(first, "Command exited with code");
    let (outcome, output) = match exit_code {
        Some(code) => (calls::outcome_of_exit(code), rest),
        None if first.starts_with("Command was cancelled") || first.starts_with("Command terminated") => {
            (Outcome::Cancelled, rest)
        }
        None => (Outcome::Unknown, output),
    };
    let output =
        output.strip_suffix("... (truncated)\n").map_or_else(|| output.to_owned(), cuts::without_end);
    Some(calls::finished(Event { command: command.to_owned(), ..call }, outcome, exit_code, output))
}

/// A subagent's answer: its words, or else its JSON.
fn answer_in(answer: Raw) -> String {
    let words = answer.object().get("response").or(answer);
    if words.is_string() { words.string() } else { answer.source().to_owned() }
}

fn file_action(tool: &str) -> Option<FileAction> {
    match tool {
        "read_file" => Some(FileAction::Read),
        "write_file" => Some(FileAction::Written),
        "replace" => Some(FileAction::Edited),
        _ => None,
    }
}
