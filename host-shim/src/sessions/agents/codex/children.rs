//! What Codex's records say of subagents.

use crate::sessions::agents::format::Output;
use crate::sessions::agents::kit::calls;
use crate::sessions::agents::kit::turn::Turn;
use crate::sessions::json::{Object, Raw};
use plugin_api::Outcome;
use std::collections::HashMap;

#[derive(Default)]
pub struct Subagents {
    /// Messages name an agent by its path, such as `/root/repair`.
    id_by_path: HashMap<String, String>,
}

impl Subagents {
    pub fn spawned(&mut self, event: &Object, out: &mut Output) {
        let (id, name) = (event.get("new_thread_id").string(), event.get("new_agent_nickname").string());
        out.events.push(calls::child_started(id, name));
    }

    pub fn activity(&mut self, activity: &Object, out: &mut Output) {
        let (id, path) = (activity.get("agent_thread_id").string(), activity.get("agent_path").string());
        let name = name_in(&path).to_owned();
        match (&*activity.get("kind").text(), self.id_by_path.insert(path, id.clone())) {
            ("interrupted", _) => out.events.push(calls::child_ended(id, Outcome::Cancelled, String::new())),
            // A subagent's own messages to the primary are activity too.
            (kind, known) if kind == "started" || kind.is_empty() && known.as_ref() != Some(&id) => {
                out.events.push(calls::child_started(id, name));
            }
            _ => out.keep_position(),
        }
    }

    /// One agent writes to another: a task, or an answer.
    pub fn message(&mut self, message: &Object, turn: &mut Turn, out: &mut Output) {
        let text = message.get("content").content();
        let body = text.split_once("Payload:").map_or("", |(_, body)| body.trim()).to_owned();
        if text.starts_with("Message Type: NEW_TASK") {
            turn.interject(body, out);
            if let Some(task) = out.events.last_mut() {
                task.title = name_in(&message.get("recipient").text()).to_owned();
            }
        } else if text.starts_with("Message Type: FINAL_ANSWER")
            && let Some(id) = self.id_by_path.get(&*message.get("author").text())
        {
            out.events.push(calls::child_ended(id.clone(), Outcome::Succeeded, body));
        }
    }

    pub fn notification(&mut self, json: &str, out: &mut Output) {
        let notification = Object::parse(json).unwrap_or_default();
        let named = notification.first_text(&["agent_id", "agent_path"]);
        ended(self.id_by_path.get(&named).unwrap_or(&named), notification.get("status"), out);
    }
}

/// The subagents that the output of `spawn_agent` or `wait_agent` names.
pub fn reported(report: &Object, out: &mut Output) {
    if report.get("agent_id").is_present() {
        out.events
            .push(calls::child_started(report.get("agent_id").string(), report.get("nickname").string()));
    }
    report.get("status").object().entries().for_each(|(id, status)| ended(id, status, out));
}

fn ended(id: &str, status: Raw, out: &mut Output) {
    for (state, text) in status.object().entries() {
        out.events.push(calls::child_ended(id.to_owned(), calls::outcome_of_status(state), text.string()));
    }
}

fn name_in(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}
