//! An open session has lock files beside its log, which name their holder. A crash leaves them.

use crate::disk;
use crate::sessions::agents::format::Log;
use crate::sessions::process::system::Running;
use crate::sessions::process::{Doing, Probe, Process};
use std::path::{Path, PathBuf};

const ENDINGS: [&str; 2] = [".active.lock", ".writer.lock"];

pub fn id_locked_by(file: &Path) -> Option<String> {
    let name = file.file_name()?.to_str()?.strip_prefix('.')?;
    ENDINGS.iter().find_map(|ending| name.strip_suffix(ending)).map(str::to_owned)
}

pub struct SessionLocks {
    files: [PathBuf; 2],
    log: PathBuf,
    /// Without this, no lock may as well mean a log that was copied here.
    was_alive: bool,
}

impl SessionLocks {
    pub fn of(log: &Log) -> Self {
        let files = ENDINGS.map(|ending| log.path.with_file_name(format!(".{}{ending}", log.id)));
        SessionLocks { files, log: log.path.clone(), was_alive: false }
    }
}

impl Probe for SessionLocks {
    fn sample(&mut self) -> Process {
        let mut is_abandoned = false;
        for file in &self.files {
            let Some(touched) = file.metadata().and_then(|file| file.modified()).ok() else { continue };
            let text = disk::read(file, 1).unwrap_or_default();
            let text = String::from_utf8_lossy(&text);
            let Some(pid) = text.lines().find_map(|line| line.strip_prefix("pid=")?.trim().parse().ok())
            else {
                continue;
            };
            if let Some(process) = Running::since(pid, touched) {
                self.was_alive = true;
                let doing = if process.is_younger_than(&self.log, "magi-code") {
                    Doing::Idle
                } else {
                    Doing::Unknown
                };
                return Process::Alive { pid: Some(pid), doing };
            }
            is_abandoned = true;
        }
        if is_abandoned || self.was_alive { Process::Gone } else { Process::Unknown }
    }
}
