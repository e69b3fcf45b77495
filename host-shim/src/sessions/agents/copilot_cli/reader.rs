//! Copilot CLI's records. Those of its subagents are in the same log.

use super::tools::Tools;
use crate::sessions::agents::format::{Known, Output, Reader};
use crate::sessions::agents::kit::calls;
use crate::sessions::agents::kit::turn::Turn;
use crate::sessions::agents::kit::workplace::Workplace;
use crate::sessions::json::Object;
use crate::sessions::paths;
use plugin_api::{Event, EventKind, Outcome, PRIMARY};
use std::collections::HashMap;

/// What comes before the dot in a record's type.
const FAMILIES: [&str; 12] = [
    "session",
    "user",
    "assistant",
    "tool",
    "permission",
    "subagent",
    "system",
    "model",
    "hook",
    "skill",
    "external_tool",
    "exit_plan_mode",
];

pub fn is_known(kind: &str) -> bool {
    kind == "abort" || kind.split_once('.').is_some_and(|(family, _)| FAMILIES.contains(&family))
}

#[derive(Default)]
pub struct CopilotCliReader {
    workplace: Workplace,
    tools: Tools,
    /// By subagent; the primary's id is empty.
    turns: HashMap<String, Turn>,
}

impl Reader for CopilotCliReader {
    fn read(&mut self, record: &str, out: &mut Output) -> Option<Known> {
        let (record, [data]) = Object::parse_along(record, ["data"])?;
        let (kind, mut agent) = (record.get("type").text(), record.get("agentId").string());
        if !agent.is_empty() && (!paths::is_plain_id(&agent) || agent == PRIMARY) {
            return Some(Known::No);
        }
        out.time_ms = record.get("timestamp").time();
        if kind.starts_with("subagent.") {
            self.subagent(&kind, std::mem::take(&mut agent), &data, out);
        } else {
            self.record(&kind, &agent, &data, out);
        }
        out.events.iter_mut().for_each(|event| event.location.source.clone_from(&agent));
        Some(is_known(&kind).into())
    }
}

impl CopilotCliReader {
    fn record(&mut self, kind: &str, agent: &str, data: &Object, out: &mut Output) {
        let turn = self.turns.entry(agent.to_owned()).or_default();
        let content = || data.get("content").string();
        match kind {
            "session.start" | "session.resume" | "session.context_changed" => {
                let context = data.get("context").object();
                let [directory, branch] =
                    ["cwd", "branch"].map(|key| context.get(key).or(data.get(key)).text());
                self.workplace.update(&directory, &branch, out);
                // What was under way at the exit does not go on, unless the record says so.
                let goes_on = ["continuePendingWork", "sessionWasActive", "alreadyInUse"]
                    .iter()
                    .any(|key| data.get(key).is_true());
                if kind == "session.resume" && turn.is_open() && !goes_on {
                    turn.abort(Outcome::Cancelled, String::new(), out);
                }
            }
            "user.message" => match &*data.get("source").text() {
                source if source.is_empty() || source == "user" || !agent.is_empty() => {
                    turn.interject(content(), out)
                }
                _ if turn.is_open() => {}
                _ => turn.inject(content(), out),
            },
            "assistant.message" => {
                turn.say(content(), out);
                let goes_on =
                    !data.get("toolRequests").items().is_empty() || data.get("phase").text() == "commentary";
                if !goes_on && turn.has_reply() {
                    turn.complete(out);
                }
            }
            "tool.execution_start" => {
                turn.go_on();
                self.tools.start(data, &self.workplace, out);
            }
            "tool.user_requested" => self.tools.typed_command(data),
            // It has cut the turns out of the log, so nothing tells which they were.
            "session.info" if data.get("infoType").text() == "rewind" => turn.rewind(String::new(), out),
            "tool.execution_complete" => self.tools.complete(data, &self.workplace, out),
            "permission.requested" => self.tools.permission_requested(data, out),
            "permission.completed" => {
                // Unless they say what to do instead, the agent stops.
                let is_stop = self.tools.permission_completed(data, out);
                if is_stop {
                    turn.abort(Outcome::Cancelled, String::new(), out);
                }
            }
            "system.notification" => self.tools.notification(&data.get("kind").object(), out),
            "session.task_complete" => {
                turn.say(data.get("summary").string(), out);
                turn.complete(out);
            }
            "abort" if turn.is_open() => turn.abort(Outcome::Cancelled, String::new(), out),
            "session.error" if turn.is_open() => {
                turn.abort(Outcome::Failed, data.get("message").string(), out)
            }
            "session.compaction_complete" => out.events.push(Event::new(EventKind::Compacted)),
            _ => {}
        }
        if agent.is_empty() && matches!(kind, "abort" | "session.shutdown") {
            let mut stopped: Vec<_> =
                self.turns.extract_if(|id, turn| !id.is_empty() && turn.is_open()).collect();
            stopped.sort_by(|a, b| a.0.cmp(&b.0));
            out.events.extend(
                stopped.into_iter().map(|(id, _)| calls::child_ended(id, Outcome::Cancelled, String::new())),
            );
        }
    }

    /// Told as the primary's, though the record has the subagent's id.
    fn subagent(&mut self, kind: &str, id: String, data: &Object, out: &mut Output) {
        let outcome = match kind {
            "subagent.started" => {
                return out
                    .events
                    .push(calls::child_started(id, data.first_text(&["agentDisplayName", "agentName"])));
            }
            "subagent.completed" if data.get("cancelled").is_true() => Outcome::Cancelled,
            "subagent.completed" => Outcome::Succeeded,
            "subagent.failed" => Outcome::Failed,
            _ => return,
        };
        if !id.is_empty() {
            self.turns.remove(&id);
        }
        out.events.push(calls::child_ended(id, outcome, data.get("error").string()));
    }
}
