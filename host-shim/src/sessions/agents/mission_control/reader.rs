//! Mission Control's records.

use crate::sessions::agents::format::{Known, Output, Reader};
use crate::sessions::agents::kit::calls::{self, Jobs, Waiting};
use crate::sessions::agents::kit::cuts;
use crate::sessions::agents::kit::workplace::Workplace;
use crate::sessions::json::{Object, Raw};
use crate::sessions::limits::MAX_TEXT_BYTES;
use crate::sessions::paths;
use memchr::memmem::Finder;
use once_cell::sync::Lazy;
use plugin_api::{Event, EventKind, FileAction, FileTouch, Outcome, Selection, ToolKind};
use std::collections::VecDeque;

/// A compaction copies the last records into the new file; this many are recognized there.
const REMEMBERED_POSITIONS: usize = 2048;
const REFUSALS: [&str; 2] = ["tool call blocked by", "denied by bash protection"];
const CUT_MARKS: [&str; 1] = ["[output truncated: *"];
const TYPE_KEY: &str = "\"event_type\"";
const BOOKKEEPING: [&str; 6] =
    ["session_", "provider_", "tool_display", "tool_applied", "task_scope", "diagnostic"];
const APPLIED: [&str; 4] =
    ["committed", "committed_but_undurable", "committed_with_error", "destination_written_source_retained"];

#[derive(Default)]
pub struct MissionControlReader {
    workplace: Workplace,
    /// Each with the file that it names.
    calls: Waiting<(Event, Option<String>)>,
    jobs: Jobs,
    recent: VecDeque<u64>,
    /// The previous file's last positions, until this one says something new.
    copied: VecDeque<u64>,
}

impl Reader for MissionControlReader {
    fn read(&mut self, record: &str, out: &mut Output) -> Option<Known> {
        let known = if self.copied.contains(&out.position) { Known::Yes } else { self.record(record, out)? };
        if out.events.iter().any(|event| event.kind != EventKind::Compacted) {
            self.copied.clear();
            if self.recent.len() == REMEMBERED_POSITIONS {
                self.recent.pop_front();
            }
            self.recent.push_back(out.position);
        }
        // Its own summarizer can stop at any record, so each must be named.
        out.keep_position();
        Some(known)
    }

    fn begin_part(&mut self) {
        self.copied = self.recent.clone();
    }
}

impl MissionControlReader {
    fn record(&mut self, record: &str, out: &mut Output) -> Option<Known> {
        let kind = match peek_type(record) {
            Some(kind) => kind.into(),
            None => Object::parse(record)?.get("event_type").text(),
        };
        if kind == "tool_applied_preview" {
            // Saved positions count this record as one that says nothing.
            out.keep_position();
            out.events.extend(
                Object::parse_along(record, ["payload", "preview"])
                    .iter()
                    .flat_map(|(_, [_, preview])| changed_lines(preview)),
            );
            return Some(Known::Yes);
        }
        if is_bookkeeping(&kind) {
            return Some(Known::Yes);
        }
        if matches!(&*kind, "tool_result" | "code_mode_tool_result") {
            let (record, [payload, result, metadata]) =
                Object::parse_along(record, ["payload", "result", "metadata"])?;
            out.time_ms = record.get("timestamp").time();
            self.result(payload.get("call_id"), &result, &metadata, &record.get("cwd").text(), out);
            return Some(Known::Yes);
        }
        let (record, [payload, arguments]) = Object::parse_along(record, ["payload", "arguments"])?;
        out.time_ms = record.get("timestamp").time();
        let text = || payload.get("text").string();
        let event = match &*kind {
            "user_input" => prompt(text()),
            "assistant_chunk" => Event { text: text(), ..Event::new(EventKind::AssistantText) },
            "assistant_output" => {
                Event { text: text(), outcome: Outcome::Succeeded, ..Event::new(EventKind::TurnEnded) }
            }
            "tool_call" | "code_mode_tool_call" => {
                let name = payload.get("name").text();
                let mut call =
                    calls::started(payload.get("id").string(), &name, tool_kind(&name), &arguments);
                if call.title.is_empty() {
                    call.title = arguments
                        .get("paths")
                        .items()
                        .iter()
                        .map(|path| path.text())
                        .collect::<Vec<_>>()
                        .join(", ");
                }
                let named = arguments.get("path").text();
                let is_named = call.tool_kind == ToolKind::Files && !named.is_empty();
                let file = is_named.then(|| paths::resolve(&record.get("cwd").text(), &named));
                self.calls.put(&call.call_id, (call.clone(), file));
                call
            }
            "subagent_session" => calls::child_started(payload.get("session_id").string(), String::new()),
            "turn_status" => {
                let (outcome, fallback) = match &*payload.get("status").text() {
                    "cancelled" => (Outcome::Cancelled, ""),
                    "failed" => (Outcome::Failed, ""),
                    "incomplete" => (Outcome::Failed, "the reply is incomplete"),
                    "compaction_required" => (Outcome::Failed, "the context is full and must be compacted"),
                    // `assistant_output` ends a turn that succeeds.
                    _ => return Some(Known::Yes),
                };
                let error = Some(payload.get("error_summary").string()).filter(|error| !error.is_empty());
                Event { outcome, text: error.unwrap_or(fallback.into()), ..Event::new(EventKind::TurnEnded) }
            }
            "compaction" => {
                out.selection = selection(&payload.get("session_preferences").object());
                Event::new(EventKind::Compacted)
            }
            "session_preferences" => {
                out.selection = selection(&payload);
                return Some(Known::Yes);
            }
            _ => return Some(Known::No),
        };
        if matches!(event.kind, EventKind::UserText | EventKind::ToolStarted) {
            self.workplace.update(&record.get("cwd").text(), "", out);
        }
        out.events.push(event);
        Some(Known::Yes)
    }

    fn result(&mut self, call_id: Raw, result: &Object, metadata: &Object, cwd: &str, out: &mut Output) {
        let name = result.get("tool_name").text();
        let call = self.calls.take(&call_id.text());
        let unseen = || (calls::started(call_id.string(), &name, tool_kind(&name), &Object::default()), None);
        let (call, file) = call.unwrap_or_else(unseen);
        let succeeded = result.get("success").is_true();
        let outcome = if succeeded { Outcome::Succeeded } else { Outcome::Failed };
        let mut event = calls::finished(call, outcome, None, String::new());
        match event.tool_kind {
            _ if !succeeded && was_refused(metadata, &result.get("content").text()) => {
                event.title = file.unwrap_or(event.title);
                let result = calls::refused(event, result.get("content").string(), out);
                return out.events.push(result);
            }
            ToolKind::Shell => return out.events.push(self.shell_result(event, result, metadata)),
            ToolKind::Files => event.files = files(&event.tool, metadata, succeeded, cwd),
            ToolKind::Delegate => {
                let content = result.get("content").text();
                for child in Object::parse(&content).unwrap_or_default().get("results").objects() {
                    let outcome = calls::outcome_of_status(&child.get("status").text());
                    let ended = calls::child_ended(
                        child.get("session_id").string(),
                        outcome,
                        child.first_text(&["error", "output"]),
                    );
                    out.events.push(Event { title: child.get("id").string(), ..ended });
                }
            }
            _ if event.tool == "bash_job" => {
                if let Some(report) = JobReport::of(result) {
                    out.events.extend(self.jobs.progress(
                        &report.job,
                        report.outcome,
                        report.exit_code,
                        &report.output,
                    ));
                }
            }
            _ => {}
        }
        if !succeeded {
            event.text = result.get("content").string();
            if event.tool_kind == ToolKind::Files {
                let named = Some(metadata.get("path").text()).filter(|path| !path.is_empty());
                event.title = named.map(|path| paths::resolve(cwd, &path)).or(file).unwrap_or(event.title);
            }
            if was_cancelled(&event.text) {
                event.outcome = Outcome::Cancelled;
            }
        }
        out.events.push(event);
    }

    fn shell_result(&mut self, mut event: Event, result: &Object, metadata: &Object) -> Event {
        event.exit_code = metadata.get("exit_code").exit_code();
        if (event.exit_code.is_none() || metadata.get("job_id").is_present())
            && let Some(JobReport { job, outcome, exit_code, output }) = JobReport::of(result)
        {
            return self.jobs.track(&job, calls::finished(event, outcome, exit_code, output));
        }
        let stream = |name: &str, cut: &str| match metadata.get(cut).is_true() {
            true => cuts::without_end(&metadata.get(name).text()).into(),
            false => metadata.get(name).text(),
        };
        event.text = match metadata.get("stdout").or(metadata.get("stderr")).is_present() {
            true => calls::both_streams(
                &stream("stdout", "stdout_truncated"),
                &stream("stderr", "stderr_truncated"),
            ),
            false => cuts::replace_marks(result.get("content").string(), &CUT_MARKS),
        };
        event.outcome = match event.exit_code {
            _ if metadata.get("timed_out").is_true() => Outcome::TimedOut,
            Some(code) => calls::outcome_of_exit(code),
            // With no exit status, a failed call was refused or stopped.
            None if event.outcome == Outcome::Failed => Outcome::Cancelled,
            None => event.outcome,
        };
        event
    }
}

/// What `bash` with `background`, or `bash_job`, says about a job.
struct JobReport {
    job: String,
    outcome: Outcome,
    exit_code: Option<i32>,
    output: String,
}

impl JobReport {
    fn of(result: &Object) -> Option<Self> {
        let content = result.get("content").text();
        let report = Object::parse(&content).filter(|report| report.get("job_id").is_present())?;
        let exit_code = report.get("exit_code").exit_code();
        let unfinished =
            if report.get("status").text() == "running" { Outcome::Running } else { Outcome::Cancelled };
        let mut output = calls::both_streams(&report.get("stdout").text(), &report.get("stderr").text());
        if report.get("output_truncated").is_true() {
            output = cuts::without_start(&output);
        }
        if exit_code.is_some()
            && (!report.get("stdout").is_present() || report.get("has_more_output").is_true())
        {
            output = cuts::without_end(&output);
        }
        let outcome = exit_code.map_or(unfinished, calls::outcome_of_exit);
        Some(JobReport { job: report.get("job_id").id(), outcome, exit_code, output })
    }
}

fn is_bookkeeping(kind: &str) -> bool {
    kind != "session_preferences" && BOOKKEEPING.iter().any(|prefix| kind.starts_with(prefix))
}

/// The record's type without parsing it, where that is plain. Bookkeeping is never parsed, so its line
/// must also plainly hold one whole record.
fn peek_type(record: &str) -> Option<&str> {
    static KEY: Lazy<Finder> = Lazy::new(|| Finder::new(TYPE_KEY));
    let (before, rest) = record.split_at(KEY.find(record.as_bytes())?);
    let rest =
        rest[TYPE_KEY.len()..].trim_ascii_start().strip_prefix(':')?.trim_ascii_start().strip_prefix('"')?;
    let (kind, rest) = rest.split_at(rest.bytes().position(|byte| byte == b'"')?);
    let is_outermost = memchr::memrchr(b'{', before.as_bytes()) == Some(0);
    let is_alone = || record.starts_with('{') && rest.ends_with("}}") && KEY.find(rest.as_bytes()).is_none();
    (is_outermost && !is_bookkeeping(kind) || is_alone()).then_some(kind)
}

/// One event for each file of an edit's preview.
fn changed_lines(preview: &Object) -> Vec<Event> {
    let of_file = |section: &str| {
        let (path, hunks) = section.split_once("\n+++ b/")?.1.split_once('\n')?;
        Some(Event { title: path.into(), text: hunks.into(), ..Event::new(EventKind::LinesChanged) })
    };
    let diff = preview.get("diff").text();
    let is_whole = !preview.get("truncated").is_true() && diff.len() <= MAX_TEXT_BYTES;
    diff.split("\ndiff --git ").filter(|_| is_whole).filter_map(of_file).collect()
}

fn tool_kind(name: &str) -> ToolKind {
    match name {
        "bash" | "shell" | "cmd" => ToolKind::Shell,
        "read" | "write" | "hash_edit" => ToolKind::Files,
        "subagents" => ToolKind::Delegate,
        _ => ToolKind::Other,
    }
}

/// By a hook, or by the person when Bash protection asked.
fn was_refused(metadata: &Object, error: &str) -> bool {
    let first = error.lines().next().unwrap_or_default();
    !metadata.get("exit_code").or(metadata.get("stdout")).is_present()
        && REFUSALS.iter().any(|words| first.contains(words))
}

fn was_cancelled(error: &str) -> bool {
    error.len() < 80 && error.contains("cancel")
}

/// A subagent's first prompt opens with a line that holds its short name.
fn prompt(text: String) -> Event {
    let heading = text.strip_prefix("Subagent ").and_then(|rest| rest.split_once(" task intent:\n"));
    let (title, text) = match heading.filter(|(name, _)| !name.contains(char::is_whitespace)) {
        Some((name, task)) => (name.to_owned(), task.trim().to_owned()),
        None => (String::new(), text),
    };
    Event { title, text, ..Event::new(EventKind::UserText) }
}

fn selection(preferences: &Object) -> Option<Selection> {
    let [provider, model, reasoning] =
        ["provider", "model", "requested_thinking"].map(|key| preferences.get(key).string());
    (!provider.is_empty()).then_some(Selection { provider, model, reasoning })
}

fn files(tool: &str, metadata: &Object, succeeded: bool, cwd: &str) -> Vec<FileTouch> {
    let touch = |action, path: Raw| {
        let path = path.text();
        (!path.is_empty() && !path.contains("://"))
            .then(|| FileTouch::new(action, paths::resolve(cwd, &path)))
    };
    match tool {
        "read" if metadata.get("results").is_present() => {
            let read = metadata.get("results").objects().filter(|item| item.get("success").is_true());
            read.filter_map(|item| touch(FileAction::Read, item.get("path"))).collect()
        }
        "read" if succeeded => touch(FileAction::Read, metadata.get("path")).into_iter().collect(),
        "write" if succeeded || metadata.get("outcome").text() == "committed_but_undurable" => {
            touch(FileAction::Written, metadata.get("path")).into_iter().collect()
        }
        "hash_edit" => {
            let mut touches = Vec::new();
            for file in metadata.get("files").objects() {
                let (operation, status) = (file.get("operation").text(), file.get("status").text());
                if operation == "noop" || !APPLIED.contains(&&*status) {
                    continue;
                }
                let action = if operation == "delete" { FileAction::Deleted } else { FileAction::Edited };
                match (touch(action, file.get("path")), touch(FileAction::Edited, file.get("destination"))) {
                    (Some(from), Some(to)) if status != "destination_written_source_retained" => {
                        touches.push(FileTouch { action: FileAction::Moved, moved_to: to.path, ..from });
                    }
                    (from, to) => touches.extend(from.into_iter().chain(to)),
                }
            }
            touches
        }
        _ => Vec::new(),
    }
}
