//! Claude Code.

mod pid_files;
mod prompts;
mod reader;
mod tools;

use super::format::{Family, Format, Header, Log, Reader, Recognized, Shelf};
use super::kit::folders::{agent_home, entries, logs_in, may_spell, opening_records};
use crate::Folders;
use crate::sessions::json::Object;
use crate::sessions::process::Probe;
use crate::watch::Interest;
use reader::{BOOKKEEPING, CONVERSATION, ClaudeCodeReader};
use std::path::{Path, PathBuf};

/// A project's folder with a longer name is cut here, and gets a hash.
const MAX_FOLDER_NAME: usize = 200;
const CLEAR_WITHIN_RECORDS: usize = 16;

pub struct ClaudeCode;

impl Format for ClaudeCode {
    fn home(&self) -> Option<PathBuf> {
        agent_home("CLAUDE_CONFIG_DIR", ".claude")
    }

    fn shelves(&self, _: &Folders) -> Vec<Shelf> {
        self.home().map(|home| Shelf { root: home.join("projects"), depth: 1 }).into_iter().collect()
    }

    fn may_hold(&self, folder: &str, _: usize, trees: Option<&[PathBuf]>) -> bool {
        let kept = &folder[..folder.floor_char_boundary(MAX_FOLDER_NAME)];
        may_spell(kept, kept.len() < folder.len(), trees)
    }

    fn recognize(&self, record: &Object, log: &Path) -> Option<Recognized> {
        let kind = record.get("type").text();
        if BOOKKEEPING.contains(&&*kind) {
            return Some(Recognized::Bookkeeping);
        }
        if !CONVERSATION.contains(&&*kind)
            || !record.get("sessionId").or(record.get("uuid")).or(record.get("message")).is_present()
        {
            return None;
        }
        // A fork's first records may carry its parent's id, and a subagent's always do.
        let named_by_id = log.file_stem().is_some_and(|stem| stem.len() == 36);
        let id = if named_by_id { String::new() } else { record.first_text(&["agentId", "sessionId"]) };
        let is_subagent = record.get("isSidechain").is_true();
        Some(Recognized::Session(Header { id, directory: record.get("cwd").string(), is_subagent }))
    }

    /// Entering or leaving a worktree moves the log to that directory's folder.
    fn moved_to(&self, log: &Log) -> Option<PathBuf> {
        let home = home_of(&log.path).filter(|_| !log.path.exists())?;
        let name = log.path.file_name()?;
        entries(&home.join("projects"))
            .into_iter()
            .map(|folder| folder.join(name))
            .find(|path| path.is_file())
    }

    fn reader(&self, log: &Log) -> Box<dyn Reader> {
        Box::new(ClaudeCodeReader::new(&log.path))
    }

    fn family(&self, primary: &Log) -> Option<Box<dyn Family>> {
        Some(Box::new(Subagents { primary: primary.path.clone() }))
    }

    fn probe(&self, log: &Log, _: &Path) -> Option<Box<dyn Probe>> {
        Some(Box::new(pid_files::PidFiles::new(home_of(&log.path)?, log)))
    }

    fn running_ids(&self) -> Vec<String> {
        self.home().map(|home| pid_files::session_ids(&home)).unwrap_or_default()
    }

    fn follows_a_clear(&self, log: &Log) -> bool {
        let mut opening = opening_records(&log.path).take(CLEAR_WITHIN_RECORDS);
        opening.any(|record| record.contains("<command-name>/clear</command-name>"))
    }

    fn programs(&self) -> &[&str] {
        &["claude"]
    }
}

/// The agent's own folder, for a log that lies where it was written.
fn home_of(log: &Path) -> Option<&Path> {
    log.ancestors().nth(2).filter(|projects| projects.ends_with("projects"))?.parent()
}

struct Subagents {
    primary: PathBuf,
}

impl Subagents {
    fn own_folder(&self) -> PathBuf {
        self.primary.with_extension("").join("subagents")
    }

    fn folders(&self) -> Vec<PathBuf> {
        let mut folders = entries(&self.own_folder().join("workflows"));
        folders.push(self.own_folder());
        folders
    }
}

impl Family for Subagents {
    fn named(&mut self, id: &str) -> Option<PathBuf> {
        // Older versions keep a subagent's log beside its parent's.
        let folders = self.folders().into_iter().chain(self.primary.parent().map(Path::to_owned));
        folders.map(|folder| folder.join(format!("agent-{id}.jsonl"))).find(|log| log.exists())
    }

    fn unnamed(&mut self, changed: Option<&Path>) -> Vec<Log> {
        let mut logs = logs_in(|| self.folders(), "agent-", changed);
        // These compact the context or suggest prompts; nobody delegated to them.
        logs.retain(|log| !log.id.starts_with("acompact") && !log.id.starts_with("aprompt_suggestion"));
        logs
    }

    fn interests(&self, awaited: &[&str]) -> Vec<Interest> {
        let folders = self.folders().into_iter().chain([self.own_folder().join("workflows")]);
        let beside = self.primary.parent().filter(|_| !awaited.is_empty());
        let beside = beside.map(|folder| Interest::Named(folder.to_owned(), "agent-".into()));
        folders.map(Interest::Folder).chain(beside).collect()
    }
}
