//! OpenCode 1 and 2, which keep all sessions in one SQLite database. It leaves no sign of its process.

mod reader;
#[cfg(feature = "sqlite")]
mod rows;
#[cfg(feature = "sqlite")]
mod tables;
mod tools;

use super::format::{Format, Header, Log, Reader, Recognized, Shelf, Store};
use super::kit::folders::{agent_home, name_of};
use crate::Folders;
use crate::sessions::json::Object;
use crate::sessions::sources;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use xxhash_rust::xxh3::xxh3_64;

pub struct OpenCode;

impl OpenCode {
    /// The database that the environment names.
    fn named_database(&self) -> Option<PathBuf> {
        Some(self.home()?.join(std::env::var_os("OPENCODE_DB").filter(|name| !name.is_empty())?))
    }
}

impl Format for OpenCode {
    fn home(&self) -> Option<PathBuf> {
        Some(agent_home("XDG_DATA_HOME", ".local/share")?.join("opencode"))
    }

    fn shelves(&self, _: &Folders) -> Vec<Shelf> {
        let beside_named = self.named_database().and_then(|file| file.parent().map(Path::to_owned));
        self.home().into_iter().chain(beside_named).map(|root| Shelf { root, depth: 0 }).collect()
    }

    /// Each release channel has a database. What is new in one is in its journal.
    fn log_of(&self, file: &Path) -> Option<PathBuf> {
        let name = name_of(file).trim_end_matches("-wal");
        let is_usual = name.starts_with("opencode") && name.ends_with(".db");
        Some(file.with_file_name(name))
            .filter(|file| is_usual || Some(file) == self.named_database().as_ref())
    }

    fn recognize(&self, _: &Object, _: &Path) -> Option<Recognized> {
        None
    }

    fn store(&self) -> Option<&dyn Store> {
        Some(self)
    }

    #[cfg(feature = "sqlite")]
    fn source(&self, log: &Log) -> Box<dyn sources::RecordSource> {
        Box::new(rows::Rows::new(log))
    }

    /// A row changes, so a record goes by the key that it opens with.
    fn positions(&self, records: &[&str]) -> Vec<u64> {
        records
            .iter()
            .map(|record| xxh3_64(record.split(',').next().unwrap_or_default().as_bytes()))
            .collect()
    }

    fn reader(&self, _: &Log) -> Box<dyn Reader> {
        Box::<reader::OpenCodeReader>::default()
    }

    #[cfg(feature = "sqlite")]
    fn family(&self, primary: &Log) -> Option<Box<dyn super::format::Family>> {
        Some(Box::new(tables::Subagents(primary.clone())))
    }

    fn programs(&self) -> &[&str] {
        &["opencode", "opencode.exe", "opencode2"]
    }
}

impl Store for OpenCode {
    /// Its own name counts too, so that a database that is empty or damaged is told as one.
    fn is_store(&self, file: &Path) -> bool {
        self.log_of(file).is_some_and(|log| log == file) || sources::is_database(file)
    }

    #[cfg(feature = "sqlite")]
    fn sessions(&self, file: &Path, since: SystemTime) -> Result<Vec<(Header, SystemTime)>, String> {
        tables::primaries(file, since).map_err(|error| error.to_string())
    }

    #[cfg(not(feature = "sqlite"))]
    fn sessions(&self, _: &Path, _: SystemTime) -> Result<Vec<(Header, SystemTime)>, String> {
        Err("this program was built without SQLite; build it with the feature `sqlite`".into())
    }
}
