//! The child's side of a [`Probe`](super::Probe).

use super::check;
use super::probe::{ChildMessage, LOAD, NAMED_LATER};
use super::table::CheckedTable;
use rustix::process::{self, Resource, Rlimit, Signal};
use serde::Serialize;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::thread;

/// Does what a [`Probe`](super::Probe) asks for. Call it in a process that has no other work.
pub fn run_child(task: &str, file: &Path) -> io::Result<()> {
    let parent = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    // Fails unless there is a probe at the other end.
    parent.peer_addr()?;
    // A crash is expected here, and must leave no core file in the project.
    process::setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
    let file = &if file == NAMED_LATER { receive_path(&parent)? } else { file.to_owned() };
    let mut lifeline = parent.try_clone()?;
    thread::spawn(move || {
        // The parent writes no more, so this returns when it is gone. A plugin that hangs must not outlive it.
        let _ = lifeline.read_exact(&mut [0]);
        process::kill_process(process::getpid(), Signal::KILL)
    });
    if task == LOAD {
        return send(&parent, &ChildMessage::Done(CheckedTable::open(file).map(drop)));
    }
    // If the parent is gone, the lifeline ends this process.
    let entering = |place: &str| _ = send(&parent, &ChildMessage::<()>::Entering(place.into()));
    let verdict = check::run_case(task, file, &entering).ok_or(io::ErrorKind::InvalidInput)?;
    send(&parent, &ChildMessage::Done(verdict))
}

fn receive_path(parent: &UnixStream) -> io::Result<PathBuf> {
    let mut bytes = Vec::new();
    BufReader::new(parent).read_until(0, &mut bytes)?;
    // Half a path, from a parent that is gone, could name another file.
    bytes.pop_if(|last| *last == 0).ok_or(io::ErrorKind::UnexpectedEof)?;
    Ok(OsString::from_vec(bytes).into())
}

fn send<T: Serialize>(mut parent: &UnixStream, message: &ChildMessage<T>) -> io::Result<()> {
    parent.write_all((serde_json::to_string(message)? + "\n").as_bytes())
}
