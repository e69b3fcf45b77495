//! The parent's side of work in a child process.

use super::error::Defect;
use crate::disk;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

/// How long a child may stay silent.
const PATIENCE: Duration = Duration::from_secs(10);
const MAX_MESSAGE: u64 = 1 << 20;

/// The task that only opens a library.
pub(super) const LOAD: &str = "load";

/// One line from the child. They travel over its standard input, a socket, because a plugin may print.
#[derive(Serialize, Deserialize)]
pub(super) enum ChildMessage<T> {
    /// What the child does next, so that a crash can be placed.
    Entering(String),
    Done(T),
}

/// A child that gave no result.
pub(super) struct Death {
    /// Such as `crashed (SIGSEGV)`.
    pub how: String,
    pub hung: bool,
    /// Such as `in observe`.
    pub place: Option<String>,
}

/// A command that passes its last two arguments to [`run_child`](super::run_child). It is usually
/// the host's own program, with a hidden subcommand.
#[derive(Clone, Debug)]
pub struct Probe {
    program: PathBuf,
    arguments: Vec<OsString>,
}

impl Probe {
    pub fn new(
        program: impl Into<PathBuf>,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Self {
        Probe { program: program.into(), arguments: arguments.into_iter().map(Into::into).collect() }
    }

    pub(super) fn try_loading(&self, private_copy: &Path) -> Result<(), Defect> {
        self.run(LOAD, private_copy)?.unwrap_or_else(|death| Err(Defect::Died(death.how)))
    }

    pub(super) fn run<T: DeserializeOwned>(
        &self,
        task: &str,
        file: &Path,
    ) -> Result<Result<T, Death>, Defect> {
        self.supervise(task, file).map_err(|error| Defect::NoChild(disk::cause(&error)))
    }

    fn supervise<T: DeserializeOwned>(&self, task: &str, file: &Path) -> io::Result<Result<T, Death>> {
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(PATIENCE))?;
        let mut child = Command::new(&self.program)
            .args(&self.arguments)
            .arg(task)
            .arg(file)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let mut place = None;
        let result = listen(&ours, &mut place);
        // Fails only if it has ended already, and then its status stands.
        let _ = child.kill();
        let status = child.wait();
        let hung = match result {
            Ok(Some(result)) => return Ok(Ok(result)),
            Ok(None) => false,
            Err(error) => matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut),
        };
        let how = if hung { format!("hung for {} seconds", PATIENCE.as_secs()) } else { ending(status?) };
        Ok(Err(Death { how, hung, place }))
    }
}

fn listen<T: DeserializeOwned>(socket: &UnixStream, place: &mut Option<String>) -> io::Result<Option<T>> {
    let mut reader = BufReader::new(socket);
    while let Some(line) = reader.by_ref().take(MAX_MESSAGE).lines().next() {
        match serde_json::from_str(&line?)? {
            ChildMessage::Entering(next) => *place = Some(next),
            ChildMessage::Done(result) => return Ok(Some(result)),
        }
    }
    Ok(None)
}

fn ending(status: ExitStatus) -> String {
    match status.signal().map(signal_hook::low_level::signal_name) {
        Some(name) => format!("crashed ({})", name.unwrap_or("an unknown signal")),
        None => format!("ended the process with status {}", status.code().unwrap_or_default()),
    }
}
