//! Claude Code's records.

use super::prompts::{self, PromptChain, Said, without_injected};
use super::tools::Tools;
use crate::disk;
use crate::sessions::agents::format::{Known, Output, Reader};
use crate::sessions::agents::kit::calls::{self, Waiting};
use crate::sessions::agents::kit::text::tagged;
use crate::sessions::agents::kit::turn::Turn;
use crate::sessions::agents::kit::workplace::Workplace;
use crate::sessions::json::{Object, Raw, lossy};
use plugin_api::{Event, EventKind, Outcome, ToolKind};
use std::borrow::Cow;
use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

pub const CONVERSATION: [&str; 5] = ["user", "assistant", "system", "attachment", "progress"];
pub const BOOKKEEPING: [&str; 27] = [
    "agent-color",
    "agent-name",
    "agent-setting",
    "ai-title",
    "api-request",
    "api-request-blob",
    "api-request-route",
    "api-request-shape",
    "atis-latch",
    "attribution-snapshot",
    "bridge-session",
    "call-started",
    "cost-state",
    "custom-title",
    "declined-call",
    "file-history-delta",
    "file-history-snapshot",
    "last-prompt",
    "mode",
    "permission-mode",
    "pr-link",
    "queue-operation",
    "relocated",
    "summary",
    "tag",
    "tools-used",
    "worktree-state",
];
const REMEMBERED_RECORDS: usize = 20_000;

#[derive(Default)]
pub struct ClaudeCodeReader {
    log: PathBuf,
    turn: Turn,
    tools: Tools,
    chain: PromptChain,
    workplace: Workplace,
    /// Where its shell is, which keeps its directory between calls.
    shell_directory: String,
    /// Whole records, with their lines, of results that came before their call.
    early_results: Waiting<(String, u64)>,
    /// A shell command that the person typed, until its output follows.
    typed_command: Option<String>,
    /// A slash command, until the next record shows what kind it is.
    slash_command: Option<String>,
    /// From a Stop hook's feedback until the agent goes on.
    is_sent_back: bool,
    /// From then until the record that would have ended the turn, which a summary log may name.
    has_ended_at_hook: bool,
    /// Whether the latest prompt is from a fork's copy of its parent.
    is_copy: bool,
    is_sidechain: Option<bool>,
    /// Resuming can write earlier records again.
    seen: HashSet<u64>,
    seen_order: VecDeque<u64>,
}

impl Reader for ClaudeCodeReader {
    fn read(&mut self, source: &str, out: &mut Output) -> Option<Known> {
        let (record, [message]) = Object::parse_along(source, ["message"])?;
        let kind = record.get("type").text();
        if !CONVERSATION.contains(&&*kind) {
            if kind == "relocated" && !self.workplace.directory().is_empty() {
                self.relocate(&record.get("relocatedCwd").text(), out);
            }
            return Some(BOOKKEEPING.contains(&&*kind).into());
        }
        let is_sidechain = record.get("isSidechain").is_true();
        if kind == "progress" {
            self.progress(&record, out);
            return Some(Known::Yes);
        }
        if *self.is_sidechain.get_or_insert(is_sidechain) != is_sidechain || self.is_repeat(&record) {
            return Some(Known::Yes);
        }
        out.time_ms = record.get("timestamp").time();
        if self.workplace.directory().is_empty() {
            self.shell_directory = record.get("cwd").string();
            self.workplace.update(&self.shell_directory, &branch_of(&record), out);
        }
        match (&*kind, &*record.get("subtype").text()) {
            ("user", _) => self.user(&record, message.get("content"), source, out),
            ("assistant", _) => self.assistant(&record, &message, out),
            ("system", "stop_hook_summary") => self.stop_hooks_ran(&record, out),
            ("system", "turn_duration") => self.end_turn(out),
            ("system", "local_command") => self.slash_command = None,
            ("system", "compact_boundary") => {
                self.chain.forget();
                out.events.push(Event::new(EventKind::Compacted));
            }
            ("attachment", _) => self.attachment(&record.get("attachment").object(), out),
            _ => {}
        }
        Some(Known::Yes)
    }

    fn is_bare_fork(&self) -> bool {
        self.is_copy
    }
}

impl ClaudeCodeReader {
    pub fn new(log: &Path) -> Self {
        ClaudeCodeReader { log: log.to_owned(), tools: Tools::new(log), ..ClaudeCodeReader::default() }
    }

    fn is_repeat(&mut self, record: &Object) -> bool {
        let uuid = record.get("uuid").text();
        if uuid.is_empty() {
            return false;
        }
        let key = xxh3_64_with_seed(uuid.as_bytes(), xxh3_64(record.get("timestamp").text().as_bytes()));
        if !self.seen.insert(key) {
            return true;
        }
        self.seen_order.push_back(key);
        if self.seen_order.len() > REMEMBERED_RECORDS
            && let Some(oldest) = self.seen_order.pop_front()
        {
            self.seen.remove(&oldest);
        }
        false
    }

    fn relocate(&mut self, directory: &str, out: &mut Output) {
        self.workplace.update(directory, "", out);
        directory.clone_into(&mut self.shell_directory);
    }

    /// Only the user's records are sure to be written between two commands.
    fn note_place(&mut self, record: &Object, out: &mut Output) {
        let directory = record.get("cwd").text();
        if !directory.is_empty() && directory != self.shell_directory {
            self.shell_directory = directory.into_owned();
        }
        self.workplace.update("", &branch_of(record), out);
    }

    fn user(&mut self, record: &Object, content: Raw, source: &str, out: &mut Output) {
        let (mut texts, mut has_result) = (vec![content.string()], false);
        for block in content.objects() {
            if block.get("type").text() != "tool_result" {
                texts.push(block.get("text").string());
                continue;
            }
            has_result = true;
            if !self.result(&block, record, out) {
                self.early_results.put(&block.get("tool_use_id").text(), (source.to_owned(), out.line));
            }
        }
        self.note_place(record, out);
        let texts: Vec<&str> =
            texts.iter().map(|text| without_injected(text)).filter(|text| !text.is_empty()).collect();
        if has_result && texts.is_empty() {
            return;
        }
        if let Some(gone) = self.chain.rewind_to(record) {
            self.turn.rewind(gone, out);
        }
        let (text, slash_command) = (texts.join("\n"), self.slash_command.take());
        match prompts::classify(&text, record) {
            Said::Nothing | Said::LocalOutput => {}
            Said::Prompt(prompt) => {
                self.is_copy = record.get("forkedFrom").is_present();
                self.chain.push(record, &prompt);
                self.prompt(prompt, out);
            }
            Said::Command(command) => self.slash_command = Some(command),
            Said::Expansion => slash_command.into_iter().for_each(|command| self.turn.prompt(command, out)),
            Said::Injected(text) => self.turn.inject(text, out),
            Said::HookFeedback(reason) => self.send_back(reason, out),
            Said::Notification => {
                self.tools.notification(&text, out);
                self.turn.inject(tagged(&text, "summary").unwrap_or_default().to_owned(), out);
            }
            Said::Interruption => self.turn.abort(Outcome::Cancelled, String::new(), out),
            Said::ShellInput(command) => self.typed_command = Some(command),
            Said::ShellOutput => self.typed_command_ended(record.get("uuid").string(), &text, out),
        }
    }

    fn prompt(&mut self, text: String, out: &mut Output) {
        self.turn.prompt(text, out);
        // Its parent names a subagent only once it has ended.
        if self.is_sidechain == Some(true)
            && let Some(task) = out.events.last_mut()
            && let Ok(about) = disk::read(&self.log.with_extension("meta.json"), 1)
        {
            task.title =
                Object::parse(&lossy(&about)).unwrap_or_default().first_text(&["name", "description"]);
        }
    }

    fn typed_command_ended(&mut self, id: String, text: &str, out: &mut Output) {
        let Some(command) = self.typed_command.take() else { return };
        let [stdout, stderr] =
            ["bash-stdout", "bash-stderr"].map(|tag| tagged(text, tag).unwrap_or_default());
        let call = Event { command, ..calls::started(id, "Bash", ToolKind::Shell, &Object::default()) };
        let output = self.tools.output_of(calls::both_streams(stdout, stderr));
        self.workplace.call_starts_in(&self.shell_directory, &call.call_id, out);
        out.events.push(calls::finished(call, Outcome::Unknown, None, output));
    }

    /// Text that came while the agent was at work.
    fn attachment(&mut self, attachment: &Object, out: &mut Output) {
        if attachment.get("type").text() != "queued_command" {
            return;
        }
        let text = attachment.get("prompt").content();
        if attachment.get("commandMode").text() == "task-notification" {
            return self.tools.notification(&text, out);
        }
        match prompts::classify(without_injected(&text), attachment) {
            Said::Prompt(prompt) => self.turn.interject(prompt, out),
            Said::Injected(text) => out.events.push(Event { text, ..Event::new(EventKind::InjectedText) }),
            _ => out.keep_position(),
        }
    }

    fn send_back(&mut self, reason: String, out: &mut Output) {
        if !std::mem::replace(&mut self.is_sent_back, true) {
            self.turn.send_back(reason, out);
        }
    }

    fn stop_hooks_ran(&mut self, summary: &Object, out: &mut Output) {
        let context: Vec<_> =
            summary.get("hookAdditionalContext").items().into_iter().map(Raw::text).collect();
        if !context.is_empty() && !summary.get("preventedContinuation").is_true() {
            self.send_back(context.join("\n"), out);
        }
        if self.is_sent_back { out.keep_position() } else { self.end_turn(out) }
    }

    /// Older versions give no stop reason, and a log that a Stop hook has copied ends with that hook's start.
    fn progress(&mut self, record: &Object, out: &mut Output) {
        if self.turn.has_reply() && record.at(&["data", "hookEvent"]).text() == "Stop" {
            out.time_ms = record.get("timestamp").time();
            self.has_ended_at_hook = true;
            self.turn.complete(out);
        }
    }

    fn end_turn(&mut self, out: &mut Output) {
        self.turn.complete(out);
        if std::mem::take(&mut self.has_ended_at_hook) {
            out.keep_position();
        }
    }

    fn assistant(&mut self, record: &Object, message: &Object, out: &mut Output) {
        let content = message.get("content");
        self.is_sent_back = false;
        if record.get("isApiErrorMessage").is_true() {
            return self.turn.abort(Outcome::Failed, content.content(), out);
        }
        if message.get("model").text() == "<synthetic>" {
            return;
        }
        self.chain.answer(record);
        let before = out.events.len();
        self.turn.say(content.string(), out);
        for block in content.objects() {
            match &*block.get("type").text() {
                "text" => self.turn.say(block.get("text").string(), out),
                "tool_use" => self.call(&block, out),
                _ => {}
            }
        }
        // Every line of a reply can carry the stop reason, its thinking included.
        if self.turn.has_reply()
            && out.events.len() > before
            && matches!(&*message.get("stop_reason").text(), "end_turn" | "stop_sequence")
        {
            self.turn.complete(out);
        }
    }

    fn call(&mut self, block: &Object, out: &mut Output) {
        let id = block.get("id").text();
        if block.get("name").text() == "Bash" {
            self.workplace.call_starts_in(&self.shell_directory, &id, out);
        }
        self.turn.go_on();
        self.tools.call(block, &self.shell_directory, out);
        let Some((source, line)) = self.early_results.take(&id) else { return };
        let record = Object::parse(&source).unwrap_or_default();
        let mut blocks = record.at(&["message", "content"]).objects();
        if let Some(result) = blocks.find(|block| block.get("tool_use_id").text() == id) {
            let first = out.events.len();
            self.result(&result, &record, out);
            out.events[first..].iter_mut().for_each(|event| event.location.line = line);
        }
    }

    /// False if its call has not been seen.
    fn result(&mut self, block: &Object, record: &Object, out: &mut Output) -> bool {
        let Some(call) = self.tools.take_call(&block.get("tool_use_id").text()) else { return false };
        // The commands of one reply run in turn, and an earlier one may have moved the shell.
        if call.event.tool_kind == ToolKind::Shell && call.subject != self.shell_directory {
            let (text, call_id) = (self.shell_directory.clone(), call.event.call_id.clone());
            out.events.push(Event { text, call_id, ..Event::new(EventKind::CallDirectory) });
        }
        let succeeded = !block.get("is_error").is_true();
        let answer = (succeeded && call.event.tool == "StructuredOutput").then(|| call.subject.clone());
        let has_moved = succeeded && matches!(&*call.event.tool, "EnterWorktree" | "ExitWorktree");
        self.tools.result(call, block, record, out);
        if has_moved {
            self.relocate(&record.get("cwd").text(), out);
        }
        if let Some(answer) = answer {
            self.turn.say(answer, out);
            self.turn.complete(out);
        }
        true
    }
}

/// Empty for a detached head.
fn branch_of<'a>(record: &Object<'a>) -> Cow<'a, str> {
    Some(record.get("gitBranch").text()).filter(|branch| branch != "HEAD").unwrap_or_default()
}
