//! pi, formats 1 to 3. It leaves no sign of its process.

mod reader;
mod tools;

use super::format::{Format, Header, Log, Reader, Recognized, Shelf};
use super::kit::folders::{agent_home, may_spell, name_of, named_by};
use crate::sessions::json::{Object, lossy, split};
use crate::{Folders, disk};
use std::path::{Path, PathBuf};

pub struct Pi;

impl Format for Pi {
    fn home(&self) -> Option<PathBuf> {
        agent_home("PI_CODING_AGENT_DIR", ".pi/agent")
    }

    /// A folder that pi is told to use holds the logs themselves.
    fn shelves(&self, folders: &Folders) -> Vec<Shelf> {
        let own = self.home().map(|home| Shelf { root: home.join("sessions"), depth: 1 });
        let settings =
            self.home().into_iter().chain(folders.project.ancestors().map(|folder| folder.join(".pi")));
        let set = settings.filter_map(|folder| session_folder(&folder, &folders.project));
        let told = named_by("PI_CODING_AGENT_SESSION_DIR").into_iter().chain(set);
        own.into_iter().chain(told.map(|root| Shelf { root, depth: 0 })).collect()
    }

    fn may_hold(&self, folder: &str, _: usize, trees: Option<&[PathBuf]>) -> bool {
        may_spell(folder, false, trees)
    }

    fn recognize(&self, record: &Object, _: &Path) -> Option<Recognized> {
        let is_header =
            record.get("type").text() == "session" && record.get("id").or(record.get("cwd")).is_present();
        // With a damaged header, the messages still show whose log it is.
        let is_message =
            record.get("type").text() == "message" && record.at(&["message", "role"]).is_present();
        let id = if is_header { record.get("id").string() } else { String::new() };
        let header = || Header { id, directory: record.get("cwd").string(), is_subagent: false };
        (is_header || is_message).then(header).map(Recognized::Session)
    }

    fn reader(&self, _: &Log) -> Box<dyn Reader> {
        Box::<reader::PiReader>::default()
    }

    fn programs(&self) -> &[&str] {
        &["pi"]
    }
}

/// The `sessionDir` of the settings in a folder. A relative one starts where pi was started.
fn session_folder(settings: &Path, project: &Path) -> Option<PathBuf> {
    let bytes = disk::read(&settings.join("settings.json"), 1).ok()?;
    let named = Object::parse(split::trim(&lossy(&bytes)))?.get("sessionDir").string();
    let start = settings.parent().filter(|_| name_of(settings) == ".pi").unwrap_or(project);
    match named.strip_prefix("~/") {
        Some(rest) => Some(std::env::home_dir()?.join(rest)),
        None => (!named.is_empty()).then(|| start.join(named)),
    }
}
