//! Judges in a process of its own, because the hook's output and exit status are orders to the agent. A
//! plugin may print, or exit with 2 as Go's runtime does on a panic, which would send the agent back for ever.
//!
//! The child's standard input is a socket that carries one line of JSON each way.

use super::claims::{self, Case, Doubt};
use crate::loader::this_program;
use anyhow::{Context, anyhow};
use rustix::process::{Signal, kill_current_process_group, setpgid};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::thread;

type Answer = Result<Option<Doubt>, String>;

pub fn doubt(case: &Case) -> anyhow::Result<Option<Doubt>> {
    let (socket, theirs) = UnixStream::pair()?;
    let mut child = Command::new(this_program())
        .arg0("mc-rail")
        .arg("__judge")
        .stdin(OwnedFd::from(theirs))
        .stdout(Stdio::null())
        .spawn()
        .context("The guard cannot start a process")?;
    let answer = send(&socket, case).and_then(|()| receive::<Answer>(&socket));
    drop(socket);
    let status = child.wait()?;
    let ended =
        |_| anyhow!("The plugin ended its process ({status}). Try `mc-rail plugin check` on its file");
    answer.map_err(ended)?.map_err(anyhow::Error::msg)
}

/// The child's side. When the hook hangs up, it ends with all that it has started.
pub fn answer() -> anyhow::Result<()> {
    setpgid(None, None)?;
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let (case, mut hook) = (receive(&socket)?, socket.try_clone()?);
    thread::spawn(move || {
        let _ = hook.read(&mut [0]);
        kill_current_process_group(Signal::KILL)
    });
    let answer: Answer = claims::doubt(&case).map_err(|error| format!("{error:#}"));
    Ok(send(&socket, &answer)?)
}

fn send(mut socket: &UnixStream, message: &impl serde::Serialize) -> io::Result<()> {
    writeln!(socket, "{}", serde_json::to_string(message)?)
}

fn receive<T: serde::de::DeserializeOwned>(socket: &UnixStream) -> io::Result<T> {
    let mut line = String::new();
    BufReader::new(socket).read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}
