//! The parent's side of work in a child process.

use super::error::Defect;
use crate::disk;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::Duration;

/// How long a child may stay silent.
const PATIENCE: Duration = Duration::from_secs(10);
const MAX_MESSAGE: u64 = 1 << 20;

/// The task that only opens a library.
pub(super) const LOAD: &str = "load";
/// In place of the file: its path comes over the socket, and ends with a NUL.
pub(super) const NAMED_LATER: &str = "-";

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

    /// Starts a child that will try to load a library. It gets ready while that is being copied.
    pub(super) fn stand_by(&self) -> Result<Trial, Defect> {
        self.spawn(LOAD, Path::new(NAMED_LATER)).map(Trial).map_err(no_child)
    }

    pub(super) fn run<T: DeserializeOwned>(
        &self,
        task: &str,
        file: &Path,
    ) -> Result<Result<T, Death>, Defect> {
        self.spawn(task, file).and_then(|mut child| child.outcome()).map_err(no_child)
    }

    fn spawn(&self, task: &str, file: &Path) -> io::Result<Running> {
        let (socket, theirs) = UnixStream::pair()?;
        socket.set_read_timeout(Some(PATIENCE))?;
        let child = Command::new(&self.program)
            .args(&self.arguments)
            .arg(task)
            .arg(file)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Running { child, socket })
    }
}

/// A child that waits to be told which library to load.
pub(super) struct Trial(Running);

impl Trial {
    pub(super) fn begin(self, private_copy: &Path) -> Self {
        // Fails only if the child has died, which its outcome tells.
        let _ = (&self.0.socket).write_all(&[private_copy.as_os_str().as_bytes(), b"\0"].concat());
        self
    }

    pub(super) fn outcome(mut self) -> Result<(), Defect> {
        let outcome = self.0.outcome();
        // Taking the child down lasts as long as its trial did.
        thread::spawn(move || drop(self));
        outcome.map_err(no_child)?.unwrap_or_else(|death| Err(Defect::Died(death.how)))
    }
}

struct Running {
    child: Child,
    socket: UnixStream,
}

impl Running {
    fn outcome<T: DeserializeOwned>(&mut self) -> io::Result<Result<T, Death>> {
        let mut place = None;
        let hung = match listen(&self.socket, &mut place) {
            Ok(Some(result)) => return Ok(Ok(result)),
            Ok(None) => false,
            Err(error) => matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut),
        };
        let how = if hung { format!("hung for {} seconds", PATIENCE.as_secs()) } else { ending(self.end()?) };
        Ok(Err(Death { how, hung, place }))
    }

    fn end(&mut self) -> io::Result<ExitStatus> {
        // Fails only if it has ended already, and then its status stands.
        let _ = self.child.kill();
        self.child.wait()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.end();
    }
}

fn no_child(error: io::Error) -> Defect {
    Defect::NoChild(disk::cause(&error))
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
