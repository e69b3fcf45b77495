//! Codex's records.

use super::children::Subagents;
use super::tools::Tools;
use crate::sessions::agents::format::{Known, Output, Reader};
use crate::sessions::agents::kit::prompts::Prompts;
use crate::sessions::agents::kit::text::tagged;
use crate::sessions::agents::kit::turn::Turn;
use crate::sessions::json::{Object, Raw};
use plugin_api::{Event, EventKind, Outcome};

/// Response items that say nothing about the work.
const SILENT_ITEMS: [&str; 9] = [
    "message",
    "reasoning",
    "additional_tools",
    "web_search_call",
    "image_generation_call",
    "tool_search_call",
    "tool_search_output",
    "ghost_snapshot",
    "compaction",
];
/// An editor puts its context before this heading.
const REQUEST_HEADING: &str = "## My request for Codex:";
const BOOKKEEPING: [&str; 3] = ["world_state", "token_usage_record", "inter_agent_communication_metadata"];
/// A fork's copy of its parent is written in one go.
const COPYING_MS: i64 = 1000;

#[derive(Default)]
pub struct CodexReader {
    /// From the first `session_meta`; a second one is the parent's.
    meta: Option<Meta>,
    /// Whether the records are still a fork's copy of its parent's history.
    inherited: bool,
    turn: Turn,
    tools: Tools,
    subagents: Subagents,
    /// The prompt of each turn that stands, with its record's ordinal.
    turns: Prompts<Option<i64>>,
    /// That of the record being read.
    ordinal: Option<i64>,
    /// Whether the turn under way has had its prompt.
    has_prompt: bool,
    prompts: Layers,
    replies: Layers,
    marks_turns: bool,
}

struct Meta {
    id: String,
    time_ms: i64,
    first_own_ordinal: Option<i64>,
    /// Whether the copied turns have ids that tell their age, which is surer than the records' times.
    has_timed_turns: bool,
    is_fork: bool,
}

/// Each message is stored as an event and as a response item, in either order.
#[derive(Default)]
struct Layers {
    has_events: bool,
    from_item: Option<String>,
}

impl Layers {
    fn is_new_event(&mut self, text: &str) -> bool {
        self.has_events = true;
        self.from_item.take().is_none_or(|item| !item.contains(text.trim()))
    }

    fn is_new_item(&mut self, text: &str) -> bool {
        if !self.has_events {
            self.from_item = Some(text.to_owned());
        }
        !self.has_events
    }
}

impl Reader for CodexReader {
    fn read(&mut self, record: &str, out: &mut Output) -> Option<Known> {
        let (record, [payload]) = Object::parse_along(record, ["payload"])?;
        let kind = record.get("type").text();
        out.time_ms = record.get("timestamp").time();
        if kind == "session_meta" {
            self.session_meta(&payload, out);
            return Some(Known::Yes);
        }
        self.inherited = self.inherited && !self.is_own(&record, &payload, out.time_ms);
        self.ordinal = record.get("ordinal").int();
        match &*kind {
            _ if self.inherited => {}
            "turn_context" => self.tools.workplace.update(&payload.get("cwd").text(), "", out),
            "event_msg" => self.event(&payload, out),
            "response_item" => return Some(self.response_item(&payload, out)),
            "compacted" => out.events.push(Event::new(EventKind::Compacted)),
            kind if BOOKKEEPING.contains(&kind) => {}
            _ => return Some(Known::No),
        }
        Some(Known::Yes)
    }

    fn is_bare_fork(&self) -> bool {
        self.meta.as_ref().is_some_and(|meta| meta.is_fork) && self.turns.is_empty() && !self.marks_turns
    }
}

impl CodexReader {
    fn session_meta(&mut self, payload: &Object, out: &mut Output) {
        let id = payload.get("id").string();
        if let Some(meta) = &mut self.meta {
            let kept_until = payload.at(&["history_base", "end_ordinal_exclusive"]).int();
            if meta.id != id {
                self.inherited = true;
                if !std::mem::replace(&mut meta.is_fork, true) {
                    out.events.push(Event::new(EventKind::Inherited));
                }
            } else if kept_until.is_some()
                && let Some((_, prompt)) = self.turns.take_back(|ordinal| *ordinal >= kept_until)
            {
                self.turn.rewind(prompt, out);
            }
            return;
        }
        let first_own_ordinal = payload.get("subagent_history_start_ordinal").int();
        self.inherited = first_own_ordinal.is_some();
        self.tools.logs_commands = payload.get("history_mode").text() == "paginated";
        self.tools.workplace.update(&payload.get("cwd").text(), &payload.at(&["git", "branch"]).text(), out);
        let is_fork = payload.get("forked_from_id").is_present();
        out.events.extend(is_fork.then(|| Event::new(EventKind::Inherited)));
        self.meta =
            Some(Meta { id, time_ms: out.time_ms, first_own_ordinal, has_timed_turns: false, is_fork });
    }

    fn is_own(&mut self, record: &Object, payload: &Object, time_ms: i64) -> bool {
        let Some(meta) = &mut self.meta else { return true };
        if let (Some(first), Some(ordinal)) = (meta.first_own_ordinal, record.get("ordinal").int()) {
            return ordinal >= first;
        }
        // Version 7 UUIDs sort by the time they were made, and a fork's own turns are younger than it.
        let turn = payload.get("turn_id").text();
        let is_timed = |id: &str| id.len() == 36 && id.as_bytes()[14] == b'7';
        if is_timed(&turn) && is_timed(&meta.id) {
            meta.has_timed_turns = true;
            return turn.as_bytes()[..13] >= meta.id.as_bytes()[..13];
        }
        let announced = payload.get("output").text().starts_with("You are the newly spawned agent");
        announced || !meta.has_timed_turns && time_ms > meta.time_ms + COPYING_MS
    }

    fn event(&mut self, payload: &Object, out: &mut Output) {
        match &*payload.get("type").text() {
            "user_message" => self.prompt_event(payload.get("message").string(), out),
            "agent_message" => self.reply_event(payload.get("message").string(), payload.get("phase"), out),
            "task_started" | "turn_started" => (self.marks_turns, self.has_prompt) = (true, false),
            "task_complete" | "turn_complete" => {
                let error = payload.get("error").object().get("message").or(payload.get("error")).string();
                if !error.is_empty() {
                    return self.turn.abort(Outcome::Failed, error, out);
                }
                if !self.turn.has_reply() {
                    self.turn.say(payload.get("last_agent_message").string(), out);
                }
                self.turn.complete(out);
            }
            "thread_rolled_back" => {
                let count = payload.get("num_turns").int().and_then(|count| usize::try_from(count).ok());
                let gone = self.turns.take_back_last(count.unwrap_or(1));
                self.turn.rewind(gone.map(|(_, prompt)| prompt).unwrap_or_default(), out);
            }
            "exited_review_mode" => self.review(payload, out),
            "sub_agent_activity" => self.subagents.activity(payload, out),
            "turn_aborted" => self.turn.abort(Outcome::Cancelled, String::new(), out),
            "exec_command_end" => self.tools.command_ended(payload.get("call_id").string(), payload, out),
            "patch_apply_end" => {
                let applied = payload.get("success").is_true();
                self.tools.patch_ended(payload.get("call_id").string(), payload, applied, out);
            }
            "collab_agent_spawn_end" => self.subagents.spawned(payload, out),
            "item_completed" => self.item(&payload.get("item").object(), out),
            _ => {}
        }
    }

    fn item(&mut self, item: &Object, out: &mut Output) {
        match &*item.get("type").text() {
            "UserMessage" => self.prompt_event(item.get("content").content(), out),
            // It repeats a question or a message that was sent by a tool.
            "AgentMessage" if item.get("delivery").text() == "async" => out.keep_position(),
            "ExitedReviewMode" => self.review(item, out),
            "AgentMessage" => self.reply_event(item.get("content").content(), item.get("phase"), out),
            "CommandExecution" => self.tools.command_ended(item.get("id").string(), item, out),
            "FileChange" => {
                let applied = matches!(&*item.get("status").text(), "completed" | "");
                self.tools.patch_ended(item.get("id").string(), item, applied, out);
            }
            "SubAgentActivity" => self.subagents.activity(item, out),
            _ => {}
        }
    }

    fn response_item(&mut self, payload: &Object, out: &mut Output) -> Known {
        match (&*payload.get("type").text(), &*payload.get("role").text()) {
            ("message", "user") => self.user_item(payload.get("content").content(), out),
            ("message", "assistant") => {
                let text = payload.get("content").content();
                if self.replies.is_new_item(&text) {
                    self.reply(text, payload.get("phase"), out);
                }
            }
            ("agent_message", _) => self.subagents.message(payload, &mut self.turn, out),
            ("function_call" | "custom_tool_call" | "local_shell_call", _) => {
                self.turn.go_on();
                self.tools.call(payload, out);
                out.keep_position();
            }
            ("function_call_output" | "custom_tool_call_output", _) => {
                self.tools.output(payload, out);
                out.keep_position();
            }
            (kind, _) => return SILENT_ITEMS.contains(&kind).into(),
        }
        Known::Yes
    }

    fn user_item(&mut self, text: String, out: &mut Output) {
        if text.starts_with("<hook_prompt") {
            let reason = tagged(&text, "hook_prompt").unwrap_or_default();
            let reason = reason.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"");
            self.turn.send_back(reason.replace("&apos;", "'").replace("&amp;", "&"), out);
        } else if text.starts_with("<subagent_notification>") {
            self.subagents.notification(tagged(&text, "subagent_notification").unwrap_or_default(), out);
        } else if !text.starts_with('<')
            && !text.starts_with("# AGENTS.md")
            && self.prompts.is_new_item(&text)
        {
            self.prompt(&text, false, out);
        }
    }

    fn prompt_event(&mut self, text: String, out: &mut Output) {
        if text.starts_with("<hook_prompt") {
            out.keep_position();
        } else if self.prompts.is_new_event(&text) {
            self.prompt(&text, self.marks_turns, out);
        }
    }

    fn prompt(&mut self, text: &str, joins_turn: bool, out: &mut Output) {
        let request = text.rsplit_once(REQUEST_HEADING).map_or(text, |(_, request)| request.trim());
        if !std::mem::replace(&mut self.has_prompt, self.marks_turns) {
            self.turns.push(self.ordinal, request);
        }
        match joins_turn {
            true => self.turn.interject(request.to_owned(), out),
            false => self.turn.prompt(request.to_owned(), out),
        }
    }

    /// A review's findings are its answer.
    fn review(&mut self, exited: &Object, out: &mut Output) {
        if exited.get("review_output").is_present() {
            self.turn.say(exited.get("review_output").source().to_owned(), out);
        }
    }

    fn reply_event(&mut self, text: String, phase: Raw, out: &mut Output) {
        if self.replies.is_new_event(&text) {
            self.reply(text, phase, out);
        }
    }

    fn reply(&mut self, text: String, phase: Raw, out: &mut Output) {
        self.turn.say(text, out);
        if phase.text() == "final_answer" && !self.marks_turns {
            self.turn.complete(out);
        }
    }
}
