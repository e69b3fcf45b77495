//! Gemini CLI's records. It writes a message again as it grows, and marks neither a turn's end nor a
//! compaction.

use super::projects;
use super::tools::{Tools, typed_command};
use crate::sessions::agents::format::{Known, Output, Reader};
use crate::sessions::agents::kit::prompts::Prompts;
use crate::sessions::agents::kit::turn::Turn;
use crate::sessions::json::{Object, Raw};
use plugin_api::{Event, EventKind, Outcome};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::xxh3_64;

/// How a part of a user's message begins that no person typed.
const INJECTED: [&str; 4] = ["<session_context", "<hook_context", "This is the Gemini CLI.", "System: "];
/// A model puts a compaction's summary in this tag, if it does as it is told.
const SUMMARY: &str = "<state_snapshot>";
/// The messages that a compaction keeps are written again in one go, under new ids.
const COPYING_MS: u64 = 1000;
/// The files that a prompt names follow it after this line.
const ATTACHED: &str = "--- Content from referenced files ---";

#[derive(Default)]
pub struct GeminiCliReader {
    log: PathBuf,
    is_subagent: bool,
    turn: Turn,
    tools: Tools,
    /// The ids of the messages whose text has been told.
    told: HashSet<u64>,
    prompts: Prompts<u64>,
    latest_reply: Option<u64>,
    /// Whether the history was just begun anew, as for a compaction or on resuming.
    has_restarted: bool,
    /// The user's message after that. It is a compaction's summary if a made-up reply follows at once.
    doubtful: Option<Event>,
    /// The time of a compaction, until its copies have ended.
    compacted_ms: Option<i64>,
}

impl Reader for GeminiCliReader {
    fn read(&mut self, record: &str, out: &mut Output) -> Option<Known> {
        let record = Object::parse(record)?;
        if let Some(summary) = self.doubtful.take_if(|_| is_made_up(&record)) {
            self.prompts.take_back_last(1);
            self.compacted_ms = Some(summary.time_ms);
            out.events.push(Event { kind: EventKind::Compacted, text: String::new(), ..summary });
        }
        self.confirm_prompt(out);
        if record.get("type").is_present() {
            return Some(self.message(&record, out));
        }
        if record.get("$rewindTo").is_present() {
            let id = hash(record.get("$rewindTo"));
            // The program itself takes back a reply whose calls were refused.
            if self.latest_reply != Some(id) {
                let gone = self.prompts.take_back(|prompt| *prompt == id);
                self.turn.rewind(gone.map(|(_, prompt)| prompt).unwrap_or_default(), out);
            }
            return Some(Known::Yes);
        }
        let is_header = record.get("projectHash").is_present();
        if is_header {
            self.is_subagent = record.get("kind").text() == "subagent";
            out.time_ms = record.get("startTime").time();
            self.tools.workplace.update(&projects::directory_of(&record, &self.log), "", out);
        }
        let change = record.get("$set").object();
        if change.entries().map(|(key, _)| key).eq(["lastUpdated"]) {
            return Some(Known::Filler);
        }
        self.has_restarted |= change.get("sessionId").is_present();
        for message in record.get("messages").or(change.get("messages")).objects() {
            self.message(&message, out);
        }
        self.compacted_ms.take_if(|_| record.get("$patch").or(change.get("messages")).is_present());
        Some((is_header || record.get("$set").or(record.get("$patch")).is_present()).into())
    }

    fn is_holding(&self) -> bool {
        self.turn.is_holding() || self.doubtful.is_some()
    }

    fn release(&mut self, out: &mut Output) {
        self.confirm_prompt(out);
        self.turn.release(out);
    }
}

impl GeminiCliReader {
    pub fn new(log: &Path) -> Self {
        GeminiCliReader { log: log.to_owned(), ..GeminiCliReader::default() }
    }

    fn message(&mut self, message: &Object, out: &mut Output) -> Known {
        let id = hash(message.get("id"));
        let is_new = self.told.insert(id) || !message.get("id").is_present();
        let text = || message.get("content").content();
        out.time_ms = message.get("timestamp").time();
        match &*message.get("type").text() {
            "gemini" if is_made_up(message) => {}
            "gemini" => {
                self.latest_reply = Some(id);
                self.reply(message, is_new, out);
            }
            "user" if is_new => self.user(id, message, out),
            "info" if is_new && self.turn.is_open() && text().starts_with("Request cancelled") => {
                self.turn.abort(Outcome::Cancelled, String::new(), out);
            }
            "error" if is_new => {
                if let Some(error) = text().strip_prefix("[API Error:") {
                    let error = error.trim();
                    self.turn.abort(
                        Outcome::Failed,
                        error.strip_suffix(']').unwrap_or(error).to_owned(),
                        out,
                    );
                }
            }
            "user" | "info" | "warning" | "error" => {}
            _ => return Known::No,
        }
        Known::Yes
    }

    fn user(&mut self, id: u64, message: &Object, out: &mut Output) {
        let content = message.get("displayContent").or(message.get("content"));
        let parts = content.objects().map(|part| part.get("text").string()).chain([content.string()]);
        let typed: Vec<String> =
            parts.filter(|part| !INJECTED.iter().any(|start| part.trim_start().starts_with(start))).collect();
        let text = typed.concat();
        let text = text.split(ATTACHED).next().unwrap_or_default().trim().to_owned();
        // A command such as /stats starts no turn.
        if text.is_empty() || text.starts_with('/') && !text[1..].contains([' ', '/']) {
            return;
        }
        if self.compacted_ms.is_some_and(|time| out.time_ms.abs_diff(time) < COPYING_MS) {
            // A rewind would name the copy.
            return self.prompts.push(id, &text);
        }
        if text.starts_with(SUMMARY) || self.has_restarted && text.contains(SUMMARY) {
            (self.compacted_ms, self.has_restarted) = (Some(out.time_ms), false);
            self.turn.release(out);
            return out.events.push(Event::new(EventKind::Compacted));
        }
        if let Some(result) = typed_command(&text, out.line) {
            self.turn.release(out);
            return out.events.push(result);
        }
        if self.is_subagent && !self.prompts.is_empty() {
            return self.turn.inject(text, out);
        }
        self.prompts.push(id, &text);
        if !std::mem::take(&mut self.has_restarted) {
            return self.turn.prompt(text, out);
        }
        self.turn.release(out);
        let mut doubtful =
            Event { text, position: out.position, time_ms: out.time_ms, ..Event::new(EventKind::UserText) };
        doubtful.location.line = out.line;
        self.doubtful = Some(doubtful);
    }

    fn confirm_prompt(&mut self, out: &mut Output) {
        if let Some(prompt) = self.doubtful.take() {
            self.turn.act(prompt, out);
        }
    }

    fn reply(&mut self, message: &Object, is_new: bool, out: &mut Output) {
        let (text, calls) = (message.get("content").content(), message.get("toolCalls").items());
        if is_new {
            (self.has_restarted, self.compacted_ms) = (false, None);
            self.turn.go_on();
            self.turn.say(text.clone(), out);
            // Its calls, if it has any, follow in a copy. A subagent ends only by a call.
            if calls.is_empty() && !self.is_subagent && self.turn.has_reply() {
                self.turn.may_end(Outcome::Succeeded, text, out);
            }
        }
        for call in calls {
            self.tools.call(&call.object(), &mut self.turn, out);
        }
    }
}

/// The program writes replies of its own, to keep the history in turns.
fn is_made_up(message: &Object) -> bool {
    message.get("type").text() == "gemini"
        && message.get("content").source().starts_with('[')
        && !message.get("model").or(message.get("toolCalls")).is_present()
}

fn hash(id: Raw) -> u64 {
    xxh3_64(id.text().as_bytes())
}
