//! Finds the session that a request is about. Many name only a subagent, whose log does not name its parent.

use super::request::Source;
use host_shim::Folders;
use host_shim::sessions::Session;
use memchr::memmem;
use serde::Deserialize;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};

const MAX_DEPTH: usize = 16;
const MAX_REMEMBERED: usize = 4096;
/// The record that starts a subagent is far shorter.
const LINE_BYTES: u64 = 64 << 10;
/// A parent writes of its child at about the time of the child's first record.
const CLOCK_SLACK: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Owners(Mutex<HashMap<String, String>>);

impl Owners {
    /// The primary session's id, if its log exists.
    pub fn find(&self, folders: &Folders, source: &Source) -> Option<String> {
        let id = match source {
            Source::Primary(id) => id.clone(),
            Source::Subagent(child) => {
                let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
                if known.len() > MAX_REMEMBERED {
                    known.clear();
                }
                let id = known
                    .get(child)
                    .cloned()
                    .or_else(|| primary_of(&folders.sessions(), child, MAX_DEPTH))?;
                known.insert(child.clone(), id.clone());
                id
            }
        };
        Session::mission_control(folders, &id).path.is_file().then_some(id)
    }
}

fn primary_of(sessions: &Path, child: &str, depth: usize) -> Option<String> {
    let subagents = sessions.join("subagents");
    let own_log = subagents.join(format!("{child}.jsonl")).metadata().ok().filter(|_| depth > 0)?;
    let born = own_log.created().ok().and_then(|born| born.checked_sub(CLOCK_SLACK));
    let mut logs: Vec<_> = [sessions, &subagents].into_iter().flat_map(logs_in).collect();
    logs.retain(|(modified, _)| born.is_none_or(|born| *modified >= born));
    logs.sort_by_key(|(modified, _)| Reverse(*modified));
    let (_, parent) = logs.into_iter().find(|(_, log)| {
        let history = log.with_file_name(".history").join(log.file_stem().unwrap_or_default());
        starts(log, child) || logs_in(&history).any(|(_, earlier)| starts(&earlier, child))
    })?;
    let id = parent.file_stem()?.to_str()?;
    if parent.starts_with(&subagents) { primary_of(sessions, id, depth - 1) } else { Some(id.into()) }
}

fn logs_in(folder: &Path) -> impl Iterator<Item = (SystemTime, PathBuf)> + use<> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.filter(|entry| entry.path().extension().is_some_and(|ending| ending == "jsonl")).filter_map(
        |entry| Some((entry.metadata().ok().filter(|log| log.is_file())?.modified().ok()?, entry.path())),
    )
}

/// Whether the log has the record that starts this subagent. A mention of its id is not enough.
fn starts(log: &Path, child: &str) -> bool {
    #[derive(Deserialize)]
    struct Record {
        event_type: String,
        payload: Payload,
    }
    #[derive(Deserialize)]
    struct Payload {
        session_id: String,
    }
    let Ok(file) = File::open(log) else { return false };
    let (mut reader, mut line, id) = (BufReader::new(file), Vec::new(), memmem::Finder::new(child));
    while reader.by_ref().take(LINE_BYTES).read_until(b'\n', &mut line).is_ok_and(|read| read > 0) {
        let record = id.find(&line).and_then(|_| serde_json::from_slice::<Record>(&line).ok());
        if record.is_some_and(|it| it.event_type == "subagent_session" && it.payload.session_id == child) {
            return true;
        }
        line.clear();
    }
    false
}
