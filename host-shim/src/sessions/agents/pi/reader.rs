//! pi's records, which form a tree.

use super::tools::Tools;
use crate::sessions::agents::format::{Known, Output, Reader};
use crate::sessions::agents::kit::prompts::Prompts;
use crate::sessions::agents::kit::turn::Turn;
use crate::sessions::json::Object;
use plugin_api::{Event, EventKind, Outcome};
use xxhash_rust::xxh3::xxh3_64;

const BOOKKEEPING: [&str; 7] =
    ["model_change", "thinking_level_change", "branch_summary", "custom", "label", "session_info", "usage"];

#[derive(Default)]
pub struct PiReader {
    /// A fork opens with copies of its parent's entries, which are older than the fork.
    forked_at: Option<i64>,
    has_own_message: bool,
    turn: Turn,
    tools: Tools,
    /// The ids of the entries on the way to the newest.
    path: Vec<u64>,
    /// The prompts among them, by their place in it.
    prompts: Prompts<usize>,
}

impl Reader for PiReader {
    fn read(&mut self, record: &str, out: &mut Output) -> Option<Known> {
        let (record, [message]) = Object::parse_along(record, ["message"])?;
        let kind = record.get("type").text();
        out.time_ms = record.get("timestamp").time();
        if kind == "session" {
            self.tools.workplace.update(&record.get("cwd").text(), "", out);
            let is_fork = record.get("parentSession").or(record.get("branchedFrom")).is_present();
            self.forked_at = is_fork.then_some(out.time_ms);
            return Some(Known::Yes);
        }
        self.follow_branch(&record, out);
        match &*kind {
            _ if self.forked_at.is_some_and(|forked_at| (1..forked_at).contains(&out.time_ms)) => {}
            "message" => self.message(&message, out),
            // It takes an error out of the context in order to try again.
            "context_edit" if self.turn.is_holding() && !record.get("replacement").is_present() => {
                self.turn.go_on()
            }
            "compaction" => {
                self.turn.release(out);
                out.events.push(Event::new(EventKind::Compacted));
            }
            "context_edit" | "custom_message" => {}
            kind => return Some(BOOKKEEPING.contains(&kind).into()),
        }
        Some(Known::Yes)
    }

    fn is_holding(&self) -> bool {
        self.turn.is_holding()
    }

    fn release(&mut self, out: &mut Output) {
        self.turn.release(out);
    }

    fn is_bare_fork(&self) -> bool {
        self.forked_at.is_some() && !self.has_own_message
    }
}

impl PiReader {
    /// An entry whose parent is not the newest leaves what came after that.
    fn follow_branch(&mut self, entry: &Object, out: &mut Output) {
        if !entry.get("id").is_present() {
            return;
        }
        let [id, parent] = ["id", "parentId"].map(|key| xxh3_64(entry.get(key).text().as_bytes()));
        let kept = match entry.entries().find(|(key, _)| *key == "parentId") {
            Some((_, named)) if !named.is_present() && entry.get("type").text() != "message" => None,
            Some((_, named)) if !named.is_present() => Some(0),
            _ => self.path.iter().rposition(|known| *known == parent).map(|index| index + 1),
        };
        let kept = kept.unwrap_or(self.path.len());
        self.path.truncate(kept);
        self.path.push(id);
        let has_left = self.prompts.last_key().is_some_and(|place| *place >= kept);
        if let Some((_, prompt)) = has_left.then(|| self.prompts.take_back(|place| *place >= kept)).flatten()
        {
            self.turn.rewind(prompt, out);
        }
    }

    fn message(&mut self, message: &Object, out: &mut Output) {
        let role = message.get("role").text();
        self.has_own_message |= role != "system";
        match &*role {
            "user" => {
                let prompt = typed(message.get("content").content());
                if let Some(place) = self.path.len().checked_sub(1) {
                    self.prompts.push(place, &prompt);
                }
                self.turn.prompt(prompt, out);
            }
            "assistant" => self.assistant(message, out),
            "toolResult" => self.tools.result(message, out),
            // The person kept it from the model, so it is kept from ours too.
            "bashExecution" if message.get("excludeFromContext").is_true() => {}
            "bashExecution" => {
                self.turn.release(out);
                self.tools.typed_command(message, out);
            }
            _ => {}
        }
    }

    fn assistant(&mut self, message: &Object, out: &mut Output) {
        let stop = message.get("stopReason").text();
        // With no prompt in between, an error before this was retried.
        self.turn.go_on();
        self.turn.say(message.get("content").content(), out);
        let calls = message.get("content").objects().filter(|block| block.get("type").text() == "toolCall");
        for block in calls {
            self.turn.act(self.tools.call(&block, out), out);
        }
        match &*stop {
            "stop" => self.turn.complete(out),
            "aborted" => self.turn.abort(Outcome::Cancelled, String::new(), out),
            "error" => self.turn.may_end(Outcome::Failed, message.get("errorMessage").string(), out),
            "length" => {
                self.turn.abort(Outcome::Failed, "the reply reached the model's length limit".into(), out)
            }
            _ => {}
        }
    }
}

/// What a person typed, without the skill that it was expanded with.
fn typed(prompt: String) -> String {
    let skill = prompt.strip_prefix("<skill name=\"").and_then(|rest| rest.split_once('"'));
    match skill.and_then(|(name, rest)| Some((name, rest.rsplit_once("</skill>")?.1.trim()))) {
        Some((name, "")) => format!("/skill:{name}"),
        Some((_, request)) => request.to_owned(),
        None => prompt,
    }
}
