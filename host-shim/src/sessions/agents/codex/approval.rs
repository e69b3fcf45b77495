//! Codex logs no request for approval. But a call that asks to leave the sandbox, has no result, and
//! has started no process, can only be waiting for one.

use crate::disk::Stamp;
use crate::sessions::json::{Object, lossy};
use crate::sessions::process::system::{Running, START_SLACK};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::time::{Duration, SystemTime};

/// The call is looked for this far from the log's end.
const TAIL_BYTES: u64 = 256 << 10;
/// A call that a rule allows has started by then.
const GRACE: Duration = Duration::from_millis(700);

#[derive(Default)]
pub struct Approvals {
    stamp: Option<Stamp>,
    /// When the open call that asks was made, until it is seen to run.
    asked: Option<SystemTime>,
}

impl Approvals {
    /// What the session waits for, if it does.
    pub fn pending(&mut self, log: &Path, writer: Option<u32>) -> Option<String> {
        let stamp = Stamp::of(log);
        if std::mem::replace(&mut self.stamp, stamp) != stamp {
            self.asked = open_escalation(log);
        }
        let asked = self.asked.filter(|asked| asked.elapsed().is_ok_and(|age| age >= GRACE))?;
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
        (!all.iter().any(is_command)).then(|| "permission prompt".into())
    }
}

fn open_escalation(log: &Path) -> Option<SystemTime> {
    let (mut file, mut tail) = (File::open(log).ok()?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata().ok()?.len().saturating_sub(TAIL_BYTES))).ok()?;
    file.take(TAIL_BYTES).read_to_end(&mut tail).ok()?;
    let tail = lossy(&tail);
    let (mut asked, mut answered, mut ended_commands) = (None, Vec::new(), 0);
    for (record, [payload]) in tail.lines().rev().filter_map(|line| Object::parse_along(line, ["payload"])) {
        match &*payload.get("type").text() {
            "task_complete" | "turn_aborted" | "task_started" => break,
            // A script that yields goes on, and may still be waiting.
            "function_call_output" | "custom_tool_call_output"
                if !payload.get("output").content().starts_with("Script running") =>
            {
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
            // The turn's context says who is asked.
            "" if record.get("type").text() == "turn_context" => {
                let asks_nobody = payload.get("approval_policy").text() == "never"
                    || !matches!(&*payload.get("approvals_reviewer").text(), "" | "user");
                asked.take_if(|_| asks_nobody);
                break;
            }
            _ => {}
        }
    }
    asked.map(|ms| SystemTime::UNIX_EPOCH + Duration::from_millis(ms))
}
