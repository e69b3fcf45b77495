//! The subagents of a session that are open now. Each has a lock of its own, and asks in its own log.

use super::approval::Approvals;
use super::rollouts::SubagentFiles;
use crate::sessions::agents::format::{Family, Log};
use crate::sessions::agents::kit::folders::opening_records;
use crate::sessions::json::Object;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A subagent's log is begun with its lock. A session that has had no prompt has only the lock.
const LOG_WITHIN: Duration = Duration::from_secs(10);

pub struct RunningChildren {
    session: String,
    files: SubagentFiles,
    /// By the id of each lock; `None` for another session's.
    known: HashMap<String, Option<(PathBuf, Approvals)>>,
}

impl RunningChildren {
    pub fn of(primary: &Log) -> Self {
        RunningChildren {
            session: primary.id.clone(),
            files: SubagentFiles::of(primary),
            known: HashMap::new(),
        }
    }

    /// What one of them waits for. `locks` are all sessions' ids, with their lock files.
    pub fn pending(&mut self, locks: &[(String, PathBuf)], writer: Option<u32>) -> Option<String> {
        self.known.retain(|known, _| locks.iter().any(|(id, _)| id == known));
        self.files.list_again();
        for (id, lock) in locks {
            // Ids begin with the time.
            if *id > self.session && !self.known.contains_key(id) {
                self.learn(id, lock);
            }
        }
        self.known.values_mut().flatten().find_map(|(log, approvals)| approvals.pending(log, writer))
    }

    fn learn(&mut self, id: &str, lock: &Path) {
        let log = self.files.named(id);
        let first = log.as_deref().and_then(|log| opening_records(log).next());
        let age = || lock.metadata().ok()?.modified().ok()?.elapsed().ok();
        if first.is_none() && age().is_some_and(|age| age < LOG_WITHIN) {
            return;
        }
        let first = first.unwrap_or_default();
        let meta = Object::parse(&first).unwrap_or_default().get("payload").object();
        let is_ours = meta.at(&["source", "subagent"]).is_present()
            && ["session_id", "parent_thread_id"].iter().any(|key| meta.get(key).text() == self.session);
        self.known.insert(id.to_owned(), log.filter(|_| is_ours).map(|log| (log, Approvals::of(id))));
    }
}
