//! GitHub Copilot CLI.

mod in_use;
mod reader;
mod tools;

use super::format::{Format, Header, Log, Reader, Recognized, Shelf};
use super::kit::folders::{agent_home, name_of};
use crate::Folders;
use crate::sessions::json::Object;
use crate::sessions::process::Probe;
use std::path::{Path, PathBuf};

const SESSIONS: &str = "session-state";
/// Each session has a folder, named by its id, with a log of this name.
const LOG_NAME: &str = "events.jsonl";

pub struct CopilotCli;

impl Format for CopilotCli {
    fn home(&self) -> Option<PathBuf> {
        agent_home("COPILOT_HOME", ".copilot")
    }

    /// Older versions have a log in the place of each folder.
    fn shelves(&self, _: &Folders) -> Vec<Shelf> {
        let shelves = |home: PathBuf| [0, 1].map(|depth| Shelf { root: home.join(SESSIONS), depth });
        self.home().into_iter().flat_map(shelves).collect()
    }

    fn recognize(&self, record: &Object, log: &Path) -> Option<Recognized> {
        if !reader::is_known(&record.get("type").text()) || !record.get("data").is_present() {
            return None;
        }
        let data = record.get("data").object();
        let by_folder = folder_of(log).map(|folder| name_of(folder).to_owned());
        let id = Some(data.get("sessionId").string())
            .filter(|id| !id.is_empty())
            .or(by_folder)
            .unwrap_or_default();
        Some(Recognized::Session(Header {
            id,
            directory: data.at(&["context", "cwd"]).string(),
            is_subagent: false,
        }))
    }

    fn reader(&self, _: &Log) -> Box<dyn Reader> {
        Box::<reader::CopilotCliReader>::default()
    }

    fn probe(&self, log: &Log, _: &Path) -> Option<Box<dyn Probe>> {
        Some(Box::new(in_use::InUse::new(folder_of(&log.path)?, &log.path)))
    }

    fn running_ids(&self) -> Vec<String> {
        self.home().map(|home| in_use::ids_in_use(&home.join(SESSIONS))).unwrap_or_default()
    }

    fn programs(&self) -> &[&str] {
        &["copilot"]
    }
}

fn folder_of(log: &Path) -> Option<&Path> {
    log.parent().filter(|_| name_of(log) == LOG_NAME)
}
