//! Codex logs no request for approval. Its hook, where that is set up, leaves a note of each; without one
//! we see only the calls that ask to leave the sandbox. Either waits while it has no result and no process.

use super::approval_note::Note;
use crate::Folders;
use crate::disk::Stamp;
use crate::sessions::agents::kit::folders::tail_of;
use crate::sessions::json::{Object, lossy};
use crate::sessions::process::system::{Running, START_SLACK};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// The call is looked for this far from the log's end.
const TAIL_BYTES: u64 = 256 << 10;
/// A call that a rule allows has started by then.
const GRACE: Duration = Duration::from_millis(700);

pub struct Approvals {
    pub note_file: Option<PathBuf>,
    note: Option<Note>,
    /// Of the note, its log, and the session's log.
    stamps: [Option<Stamp>; 3],
    /// When the open call that asks was made and what it is, until it is seen to run.
    asked: Option<(SystemTime, String)>,
}

impl Approvals {
    pub fn of(session: &str) -> Self {
        let note_file = Folders::from_env().ok().and_then(|folders| Note::file(&folders, session));
        Approvals { note_file, note: None, stamps: [None; 3], asked: None }
    }

    /// What the session waits for, if it does.
    pub fn pending(&mut self, log: &Path, writer: Option<u32>) -> Option<String> {
        let note_stamp = self.note_file.as_deref().and_then(Stamp::of);
        if note_stamp != self.stamps[0] {
            self.note = self.note_file.as_deref().and_then(Note::read);
        }
        let stamps = [note_stamp, self.note.as_ref().and_then(|note| Stamp::of(&note.log)), Stamp::of(log)];
        if std::mem::replace(&mut self.stamps, stamps) != stamps {
            let noted = self.note.clone().filter(is_unanswered).map(|note| (note.asked, note.what));
            self.asked = noted.or_else(|| Some((open_escalation(log)?, "permission prompt".into())));
        }
        // A question does not outlive the process that asked it.
        self.asked
            .take_if(|(asked, _)| writer.is_some_and(|writer| Running::since(writer, *asked).is_none()));
        let (asked, what) =
            self.asked.clone().filter(|(asked, _)| asked.elapsed().is_ok_and(|age| age >= GRACE))?;
        let all = Running::all();
        let is_command = |process: &Running| {
            let is_below = |writer| process.descends_from(writer, &all);
            let is_codex = |other: &Running| other.program().starts_with("codex");
            process.started + START_SLACK >= asked
                && !is_codex(process)
                && match writer {
                    Some(writer) => is_below(writer),
                    None => all.iter().any(|other| is_codex(other) && is_below(other.pid)),
                }
        };
        (!all.iter().any(is_command)).then_some(what)
    }
}

/// Any outcome since counts as the answer: a question that stays on the board is worse than one that is missed.
fn is_unanswered(note: &Note) -> bool {
    let asked_ms =
        note.asked.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |since| since.as_millis() as i64);
    let Some(tail) = tail_of(&note.log, TAIL_BYTES) else { return false };
    let tail = lossy(&tail);
    let mut reaches_back = tail.len() < TAIL_BYTES as usize;
    for (record, [payload]) in tail.lines().rev().filter_map(|line| Object::parse_along(line, ["payload"])) {
        let is_later = record.get("timestamp").time() >= asked_ms;
        reaches_back |= !is_later;
        let is_outcome = match &*payload.get("type").text() {
            "task_complete" | "turn_aborted" | "task_started" => true,
            "function_call_output" | "custom_tool_call_output" => !has_only_yielded(&payload),
            "item_completed" => {
                matches!(
                    &*payload.at(&["item", "type"]).text(),
                    "CommandExecution" | "FileChange" | "McpToolCall"
                )
            }
            "" if record.get("type").text() == "turn_context" => return !is_later && !asks_nobody(&payload),
            _ => false,
        };
        if is_later && is_outcome {
            return false;
        }
    }
    reaches_back
}

/// A script that yields goes on, and may still be waiting.
fn has_only_yielded(output: &Object) -> bool {
    output.get("output").content().starts_with("Script running")
}

/// A turn's context says who is asked.
fn asks_nobody(context: &Object) -> bool {
    context.get("approval_policy").text() == "never"
        || !matches!(&*context.get("approvals_reviewer").text(), "" | "user")
}

fn open_escalation(log: &Path) -> Option<SystemTime> {
    let tail = tail_of(log, TAIL_BYTES)?;
    let tail = lossy(&tail);
    let (mut asked, mut answered, mut ended_commands) = (None, Vec::new(), 0);
    for (record, [payload]) in tail.lines().rev().filter_map(|line| Object::parse_along(line, ["payload"])) {
        match &*payload.get("type").text() {
            "task_complete" | "turn_aborted" | "task_started" => break,
            "function_call_output" | "custom_tool_call_output" if !has_only_yielded(&payload) => {
                answered.push(payload.get("call_id").string());
            }
            "item_completed" if payload.at(&["item", "type"]).text() == "CommandExecution" => {
                ended_commands += 1
            }
            "function_call" | "custom_tool_call" if asked.is_none() => {
                let input = payload.get("input").or(payload.get("arguments")).text();
                let is_open = !answered.contains(&payload.get("call_id").string());
                let commands = input.matches("exec_command").count().max(1);
                if is_open && input.contains("require_escalated") && ended_commands < commands {
                    asked = u64::try_from(record.get("timestamp").time()).ok();
                } else if !is_open && payload.get("name").text() == "wait" {
                    break;
                }
            }
            "" if record.get("type").text() == "turn_context" => {
                asked.take_if(|_| asks_nobody(&payload));
                break;
            }
            _ => {}
        }
    }
    asked.map(|ms| SystemTime::UNIX_EPOCH + Duration::from_millis(ms))
}
