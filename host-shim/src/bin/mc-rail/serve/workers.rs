//! One process for each session, so that a plugin that crashes or hangs takes no other pane with it.
//!
//! A worker's standard input is a socket that carries one line of JSON each way: a [`Question`], and the
//! lines for the pane. Its standard output would not do, since a plugin may print.

use super::pane::lines;
use rustix::process::{Pid, Signal, kill_process};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

const MAX_WORKERS: usize = 64;
/// Mission Control gives up after 60 seconds, and a socket's timer can be some seconds late.
const PATIENCE: Duration = Duration::from_secs(45);
const GRACE: Duration = Duration::from_secs(5);

#[derive(Serialize, Deserialize)]
pub struct Question {
    pub shown: Vec<String>,
    pub patience: Duration,
}

/// Makes the command that runs the worker of the session with this id.
type Launcher = Box<dyn Fn(&str) -> Command + Send + Sync>;
type Slot = Arc<Mutex<Option<Worker>>>;

pub struct Workers {
    launcher: Launcher,
    slots: Mutex<HashMap<String, Slot>>,
}

impl Workers {
    pub fn new(launcher: impl Fn(&str) -> Command + Send + Sync + 'static) -> Self {
        Workers { launcher: Box::new(launcher), slots: Mutex::default() }
    }

    /// The pane's next lines. `None` when there are too many sessions.
    pub fn ask(&self, session: &str, shown: Vec<String>) -> Option<Vec<String>> {
        let deadline = Instant::now() + PATIENCE;
        let slot = self.slot(session)?;
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        let question = Question { shown, patience: deadline.saturating_duration_since(Instant::now()) };
        let mut attempt = || {
            let mut worker = slot.take().map_or_else(|| Worker::start((self.launcher)(session)), Ok)?;
            match worker.ask(&question) {
                Ok(lines) => {
                    *slot = Some(worker);
                    Ok(lines)
                }
                Err(error) => Err(worker.end(&error)),
            }
        };
        // A worker leaves when it is not needed, which can cross a question.
        let answer = attempt().or_else(|fault| if fault == Fault::Left { attempt() } else { Err(fault) });
        Some(
            answer.unwrap_or_else(|fault| Vec::from_iter(lines::trouble(&fault.sentence(), &question.shown))),
        )
    }

    fn slot(&self, session: &str) -> Option<Slot> {
        let mut slots = self.slots.lock().unwrap_or_else(PoisonError::into_inner);
        let has_ended = |slot: &Slot| {
            slot.try_lock().is_ok_and(|worker| worker.as_ref().is_none_or(|worker| worker.exit.is_finished()))
        };
        slots.retain(|_, slot| Arc::strong_count(slot) > 1 || !has_ended(slot));
        let has_room = slots.len() < MAX_WORKERS || slots.contains_key(session);
        has_room.then(|| slots.entry(session.into()).or_default().clone())
    }
}

#[derive(PartialEq)]
enum Fault {
    NotStarted(String),
    Left,
    Crashed(String),
    Hung,
}

impl Fault {
    fn sentence(&self) -> String {
        let what = match self {
            Fault::NotStarted(cause) => {
                return format!("mc-rail cannot start a process for this session: {cause}. Start it anew.");
            }
            Fault::Left => "ended its process".into(),
            Fault::Crashed(how) => format!("crashed ({how})"),
            Fault::Hung => "stopped answering".into(),
        };
        format!(
            "The plugin {what}. Try `mc-rail plugin check` on its file, or choose another with `mc-rail plugin use`."
        )
    }
}

/// It leaves when the socket closes.
struct Worker {
    socket: BufReader<UnixStream>,
    pid: Pid,
    exit: JoinHandle<io::Result<ExitStatus>>,
}

impl Worker {
    fn start(mut command: Command) -> Result<Self, Fault> {
        let not_started = |error: io::Error| Fault::NotStarted(error.to_string());
        let (ours, theirs) = UnixStream::pair().map_err(not_started)?;
        let mut child =
            command.stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).spawn().map_err(not_started)?;
        Ok(Worker {
            socket: BufReader::new(ours),
            pid: Pid::from_child(&child),
            exit: thread::spawn(move || child.wait()),
        })
    }

    fn ask(&mut self, question: &Question) -> io::Result<Vec<String>> {
        let socket = self.socket.get_mut();
        socket.set_read_timeout(Some(question.patience + GRACE))?;
        socket.set_write_timeout(Some(GRACE))?;
        writeln!(socket, "{}", serde_json::to_string(question)?)?;
        let mut answer = String::new();
        self.socket.read_line(&mut answer)?;
        Ok(serde_json::from_str(&answer)?)
    }

    fn end(self, error: &io::Error) -> Fault {
        drop(self.socket);
        if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) && !self.exit.is_finished() {
            let _ = kill_process(self.pid, Signal::KILL);
            return Fault::Hung;
        }
        match self.exit.join() {
            Ok(Ok(status)) if !status.success() => Fault::Crashed(status.to_string()),
            _ => Fault::Left,
        }
    }
}
