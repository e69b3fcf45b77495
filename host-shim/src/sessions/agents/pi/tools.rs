//! pi's tool calls, and those that its scripts make.

use crate::sessions::agents::format::Output;
use crate::sessions::agents::kit::calls::{self, Waiting};
use crate::sessions::agents::kit::text::{last_line, number_after};
use crate::sessions::agents::kit::workplace::Workplace;
use crate::sessions::agents::kit::{cuts, edits};
use crate::sessions::json::Object;
use plugin_api::{Event, FileAction, FileTouch, Outcome, TEXT_LEFT_OUT, ToolKind};

#[derive(Default)]
pub struct Tools {
    pub workplace: Workplace,
    calls: Waiting<Event>,
}

impl Tools {
    pub fn call(&mut self, block: &Object, out: &mut Output) -> Event {
        let call = self.started(block, out);
        self.calls.put(&call.call_id, call.clone());
        call
    }

    pub fn result(&mut self, message: &Object, out: &mut Output) {
        let Some(call) = self.calls.take(&message.get("toolCallId").text()) else { return };
        let text = || message.get("content").content();
        let nested: Vec<Object> = message.at(&["nestedCalls", "calls"]).objects().collect();
        if !nested.is_empty() {
            self.nested_results(&nested, &text(), out);
        }
        let result = match message.get("isError").is_true() {
            true => failure(call, text(), out),
            false => success(call, text),
        };
        out.events.push(result);
    }

    /// A command that the person ran.
    pub fn typed_command(&mut self, message: &Object, out: &mut Output) {
        let exit_code = message.get("exitCode").exit_code();
        let outcome = match message.get("cancelled").is_true() {
            true => Outcome::Cancelled,
            false => exit_code.map_or(Outcome::Unknown, calls::outcome_of_exit),
        };
        let output = message.get("output").string();
        let output = if message.get("truncated").is_true() { cuts::without_start(&output) } else { output };
        let call = calls::started(format!("line-{}", out.line), "bash", ToolKind::Shell, message);
        out.events.push(calls::finished(call, outcome, exit_code, output));
    }

    fn started(&self, block: &Object, out: &mut Output) -> Event {
        let (name, arguments) = (block.get("name").text(), block.get("arguments").object());
        let kind = match &*name {
            "bash" => ToolKind::Shell,
            name if file_action(name).is_some() => ToolKind::Files,
            _ => ToolKind::Other,
        };
        let mut call = calls::started(block.get("id").string(), &name, kind, &arguments);
        if kind == ToolKind::Files {
            call.title =
                self.workplace.resolve(arguments.first_text(&["path", "file_path"]).trim_start_matches('@'));
            edits::plan_replacements(&call.call_id, &arguments, out);
        }
        call
    }

    /// A successful command's output is there only if the script printed it.
    fn nested_results(&self, nested: &[Object], printed: &str, out: &mut Output) {
        let is_command = |call: &&Object| call.get("name").text() == "bash";
        let whole =
            printed.lines().filter_map(Object::parse).filter(|result| result.get("exit_code").is_present());
        let mut whole: Vec<Object> = whole.collect();
        if whole.len() != nested.iter().filter(is_command).count() {
            whole.clear();
        }
        let mut whole = whole.into_iter();
        for block in nested {
            let call = self.started(block, out);
            let shown = is_command(&block).then(|| whole.next()).flatten();
            let result = match (&*block.get("status").text(), shown) {
                (_, Some(shown)) => {
                    let output = shown.get("output").text();
                    let is_cut = shown.get("truncated").is_true();
                    let output = if is_cut { cuts::without_start(&output) } else { output.into_owned() };
                    calls::exited(call, shown.get("exit_code").exit_code().unwrap_or(1), output)
                }
                ("ok", None) if nested.len() == 1 => {
                    let output = printed.split_once("Output:\n").map_or("", |(_, output)| output.trim());
                    success(call, || if output.is_empty() { TEXT_LEFT_OUT.into() } else { output.to_owned() })
                }
                ("ok", None) => success(call, || TEXT_LEFT_OUT.into()),
                ("error", None) => failure(call, block.get("error").string(), out),
                _ => calls::finished(call, Outcome::Cancelled, None, String::new()),
            };
            out.events.push(result);
        }
    }
}

fn success(call: Event, text: impl FnOnce() -> String) -> Event {
    if call.tool_kind == ToolKind::Shell {
        return calls::exited(call, 0, output_in(&text()));
    }
    let files =
        file_action(&call.tool).map(|action| FileTouch::new(action, &call.title)).into_iter().collect();
    Event { files, ..calls::finished(call, Outcome::Succeeded, None, String::new()) }
}

fn failure(call: Event, text: String, out: &mut Output) -> Event {
    let (output, last) = last_line(&text);
    match number_after(last, "Command exited with code") {
        Some(code) => calls::exited(call, code, output_in(output)),
        None if last.starts_with("Command timed out") => {
            calls::finished(call, Outcome::TimedOut, None, output_in(output))
        }
        // An extension did.
        None if output.is_empty()
            && ["Blocked", "Tool execution was blocked"].iter().any(|words| last.starts_with(words)) =>
        {
            calls::refused(call, text, out)
        }
        // With no exit status, the command was stopped or never ran.
        None if call.tool_kind == ToolKind::Shell => calls::finished(call, Outcome::Cancelled, None, text),
        None => calls::finished(call, Outcome::Failed, None, text),
    }
}

/// pi keeps the end of long output, and says so after it.
fn output_in(text: &str) -> String {
    match last_line(text) {
        ("", "(no output)") => String::new(),
        (kept, last) if last.starts_with("[Showing l") && last.ends_with(']') => cuts::without_start(kept),
        _ => text.to_owned(),
    }
}

fn file_action(tool: &str) -> Option<FileAction> {
    match tool {
        "read" => Some(FileAction::Read),
        "write" => Some(FileAction::Written),
        "edit" => Some(FileAction::Edited),
        _ => None,
    }
}
