//! magi-code 0.81 to 0.104.

mod locks;
mod positions;
mod reader;

use super::format::{Family, Format, Header, Log, Reader, Recognized, Shelf};
use super::kit::folders::{entries, name_of};
use crate::Folders;
use crate::sessions::json::Object;
use crate::sessions::process::Probe;
use std::path::{Path, PathBuf};

pub struct MissionControl;

impl Format for MissionControl {
    fn home(&self) -> Option<PathBuf> {
        Folders::from_env().ok().map(|folders| folders.home)
    }

    fn shelves(&self, folders: &Folders) -> Vec<Shelf> {
        vec![Shelf { root: folders.sessions(), depth: 0 }]
    }

    fn recognize(&self, record: &Object, log: &Path) -> Option<Recognized> {
        let kind = record.get("event_type").text();
        if kind.is_empty() || kind == "summary_checkpoint" || !record.get("payload").is_present() {
            return None;
        }
        // In its own folder, Mission Control goes by the file's name.
        let at_home = log.parent().is_some_and(|folder| folder.ends_with("sessions"));
        let id = if at_home { String::new() } else { record.get("session_id").string() };
        let directory = record.first_text(&["session_path", "cwd"]);
        Some(Recognized::Session(Header { id, directory, is_subagent: false }))
    }

    /// The logs from before each compaction.
    fn earlier_parts(&self, log: &Log) -> Vec<(u32, PathBuf)> {
        let folder = log.path.with_file_name(".history").join(log.path.file_stem().unwrap_or_default());
        let part = |path: PathBuf| Some((name_of(&path).strip_suffix(".jsonl")?.parse().ok()?, path));
        let mut parts: Vec<_> = entries(&folder).into_iter().filter_map(part).collect();
        parts.sort();
        parts
    }

    fn positions(&self, records: &[&str]) -> Vec<u64> {
        positions::fnv1a_each(records)
    }

    fn reader(&self, _: &Log) -> Box<dyn Reader> {
        Box::<reader::MissionControlReader>::default()
    }

    fn family(&self, primary: &Log) -> Option<Box<dyn Family>> {
        let folder = primary.path.parent()?;
        let below = folder.join("subagents");
        // A subagent's log that is opened on its own has its children beside it.
        let is_beside = folder.ends_with("subagents") && !below.is_dir();
        Some(Box::new(SubagentsFolder(if is_beside { folder.to_owned() } else { below })))
    }

    fn probe(&self, log: &Log, _: &Path) -> Option<Box<dyn Probe>> {
        Some(Box::new(locks::SessionLocks::of(log)))
    }

    fn id_locked_by(&self, file: &Path) -> Option<String> {
        locks::id_locked_by(file)
    }

    fn programs(&self) -> &[&str] {
        &["magi-code"]
    }
}

/// Holds the subagents of all sessions, at any depth.
struct SubagentsFolder(PathBuf);

impl Family for SubagentsFolder {
    fn named(&mut self, id: &str) -> Option<PathBuf> {
        Some(self.0.join(format!("{id}.jsonl")))
    }
}
