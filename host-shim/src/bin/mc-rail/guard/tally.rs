//! Our own count of the prompts for which an agent was sent back. Codex keeps none, and would go on for ever.

use super::claims::Prompt;
use std::fs::{DirBuilder, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::Path;
use std::time::Duration;

const FOLDER: &str = "mc-rail-guard";
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// True the first time for a prompt, also when two hooks ask at once: each prompt is one empty file.
pub fn count(home: &Path, session: &str, prompt: Prompt) -> io::Result<bool> {
    let folder = home.join(FOLDER);
    DirBuilder::new().recursive(true).mode(0o700).create(&folder)?;
    host_shim::remove_older(&folder, KEPT_FOR);
    let mark = folder.join(format!("{session}.{}.{:016x}", prompt.number, prompt.position));
    match File::options().write(true).create_new(true).mode(0o600).open(mark) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        made => made.map(|_| true),
    }
}
