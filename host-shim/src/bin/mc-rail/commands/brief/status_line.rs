//! An agent's status line names its session on standard input.

use crate::guard::input::Input;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use std::io::{self, IsTerminal};
use std::path::PathBuf;

/// An agent writes at once. Other callers may leave the input open, and never write.
const PATIENCE: Timespec = Timespec { tv_sec: 0, tv_nsec: 300_000_000 };

/// `None` if there is no input, as under tmux.
pub fn log() -> anyhow::Result<Option<PathBuf>> {
    let input = io::stdin();
    if input.is_terminal() || poll(&mut [PollFd::new(&input, PollFlags::IN)], Some(&PATIENCE))? == 0 {
        return Ok(None);
    }
    Ok(Input::read(input.lock())?.and_then(|input| input.transcript_path))
}
