//! Gemini CLI, with a line for each record and, before 0.39, one object for a session. It leaves no sign
//! of its process.

mod projects;
mod reader;
mod tools;

use super::format::{Family, Format, Header, Log, Reader, Recognized, Shelf};
use super::kit::folders::{logs_in, name_of, named_by};
use crate::Folders;
use crate::sessions::json::Object;
use crate::watch::Interest;
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::xxh3_64;

pub struct GeminiCli;

impl Format for GeminiCli {
    /// Its variable stands for the user's home, not for its own folder.
    fn home(&self) -> Option<PathBuf> {
        Some(named_by("GEMINI_CLI_HOME").or_else(std::env::home_dir)?.join(".gemini"))
    }

    fn shelves(&self, _: &Folders) -> Vec<Shelf> {
        let Some(home) = self.home() else { return Vec::new() };
        // Under macOS's sandbox.
        let cached = Some(home.with_file_name(".cache").join(".gemini")).filter(|folder| folder.is_dir());
        [home].into_iter().chain(cached).map(|home| Shelf { root: home.join("tmp"), depth: 2 }).collect()
    }

    fn may_hold(&self, folder: &str, level: usize, _: Option<&[PathBuf]>) -> bool {
        level == 1 || folder == "chats"
    }

    fn log_of(&self, file: &Path) -> Option<PathBuf> {
        file.extension().is_some_and(|ending| ending == "jsonl" || ending == "json").then(|| file.to_owned())
    }

    fn recognize(&self, record: &Object, log: &Path) -> Option<Recognized> {
        if record.get("sessionId").is_present() && record.get("projectHash").is_present() {
            let (id, directory) = (record.get("sessionId").string(), projects::directory_of(record, log));
            return Some(Recognized::Session(Header {
                id,
                directory,
                is_subagent: record.get("kind").text() == "subagent",
            }));
        }
        // With a damaged header, the replies still show whose log it is.
        let header = || Header { directory: projects::directory_of(record, log), ..Header::default() };
        (record.get("type").text() == "gemini").then(header).map(Recognized::Session)
    }

    /// Resuming copies a session of the older form into one of the newer.
    fn moved_to(&self, log: &Log) -> Option<PathBuf> {
        Some(log.path.with_extension("jsonl")).filter(|newer| *newer != log.path && newer.is_file())
    }

    fn sequel_interests(&self, log: &Log) -> Vec<Interest> {
        let newer = log.path.with_extension("jsonl");
        (newer != log.path).then_some(Interest::File(newer)).into_iter().collect()
    }

    /// A message is the same in each of its copies, so it goes by its id.
    fn positions(&self, records: &[&str]) -> Vec<u64> {
        let id = |record: &str| {
            let rest = record.strip_prefix('{')?.trim_start().strip_prefix("\"id\"")?;
            Some(xxh3_64(rest.split('"').nth(1)?.as_bytes()))
        };
        records.iter().map(|record| id(record).unwrap_or_else(|| xxh3_64(record.as_bytes()))).collect()
    }

    fn reader(&self, log: &Log) -> Box<dyn Reader> {
        Box::new(reader::GeminiCliReader::new(&log.path))
    }

    fn family(&self, primary: &Log) -> Option<Box<dyn Family>> {
        let chats = primary.path.parent()?;
        // A subagent's own are beside it.
        let is_subagent = chats.parent().is_some_and(|folder| name_of(folder) == "chats");
        (!is_subagent).then(|| Box::new(Subagents(chats.join(&primary.id))) as Box<dyn Family>)
    }

    fn programs(&self) -> &[&str] {
        &["gemini", "gemini.js"]
    }
}

/// The folder that has a session's id for its name.
struct Subagents(PathBuf);

impl Family for Subagents {
    fn named(&mut self, id: &str) -> Option<PathBuf> {
        Some(self.0.join(format!("{id}.jsonl")))
    }

    fn unnamed(&mut self, changed: Option<&Path>) -> Vec<Log> {
        logs_in(|| vec![self.0.clone()], "", changed)
    }

    fn interests(&self, _: &[&str]) -> Vec<Interest> {
        vec![Interest::Folder(self.0.clone())]
    }
}
