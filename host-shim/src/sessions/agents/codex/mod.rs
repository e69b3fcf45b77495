//! Codex CLI, in its legacy and its paginated history mode.

mod approval;
pub(super) mod approval_note;
mod children;
mod payloads;
mod reader;
mod rollouts;
mod running_children;
mod script;
mod script_run;
mod tools;
mod writer_lock;

use super::format::{Family, Format, Header, Log, Reader, Recognized, Shelf};
use super::kit::folders::{agent_home, name_of};
use crate::Folders;
use crate::sessions::json::Object;
use crate::sessions::process::Probe;
use crate::watch::Interest;
use std::path::{Path, PathBuf};

pub struct Codex;

impl Format for Codex {
    fn home(&self) -> Option<PathBuf> {
        agent_home("CODEX_HOME", ".codex")
    }

    fn shelves(&self, _: &Folders) -> Vec<Shelf> {
        let Some(home) = self.home() else { return Vec::new() };
        vec![
            Shelf { root: home.join("sessions"), depth: 3 },
            Shelf { root: home.join("archived_sessions"), depth: 0 },
        ]
    }

    fn log_of(&self, file: &Path) -> Option<PathBuf> {
        rollouts::stem_of(name_of(file)).map(|_| file.to_owned())
    }

    fn recognize(&self, record: &Object, _: &Path) -> Option<Recognized> {
        let kind = record.get("type").text();
        if !matches!(&*kind, "session_meta" | "turn_context" | "response_item" | "event_msg")
            || !record.get("payload").is_present()
        {
            return None;
        }
        let payload = record.get("payload").object();
        let id = if kind == "session_meta" { payload.get("id").string() } else { String::new() };
        let is_subagent = payload.at(&["source", "subagent"]).is_present();
        Some(Recognized::Session(Header { id, directory: payload.get("cwd").string(), is_subagent }))
    }

    fn earlier_parts(&self, log: &Log) -> Vec<(u32, PathBuf)> {
        (1..).zip(rollouts::before(log)).collect()
    }

    fn moved_to(&self, log: &Log) -> Option<PathBuf> {
        rollouts::latest(log).filter(|latest| *latest != log.path)
    }

    fn sequel_interests(&self, log: &Log) -> Vec<Interest> {
        rollouts::new_files(&log.path, &[&log.id])
    }

    fn reader(&self, _: &Log) -> Box<dyn Reader> {
        Box::<reader::CodexReader>::default()
    }

    fn family(&self, primary: &Log) -> Option<Box<dyn Family>> {
        Some(Box::new(rollouts::SubagentFiles::of(primary)))
    }

    fn probe(&self, log: &Log, directory: &Path) -> Option<Box<dyn Probe>> {
        Some(Box::new(writer_lock::WriterLock::new(rollouts::home_of(&log.path)?, log, directory)))
    }

    fn running_ids(&self) -> Vec<String> {
        self.home().map(|home| writer_lock::locked_ids(&home)).unwrap_or_default()
    }

    fn programs(&self) -> &[&str] {
        &["codex"]
    }
}
