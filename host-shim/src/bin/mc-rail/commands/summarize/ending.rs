//! What ends a run from outside: a signal, or a reader that has gone.
//!
//! Both only set a flag, so that the plugin can end its request, its child processes and its last save.

use host_shim::Waker;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::{FileType, fstat};
use rustix::io::retry_on_intr;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use std::sync::{Arc, OnceLock};
use std::{io, thread};

#[derive(Clone, Copy)]
pub enum Ending {
    Interrupted,
    ReaderGone,
}

pub fn watch(waker: Waker) -> io::Result<Arc<OnceLock<Ending>>> {
    let ending = Arc::new(OnceLock::new());
    let shared = ending.clone();
    let end = move |how| {
        let is_first = shared.set(how).is_ok();
        waker();
        is_first
    };
    let (mut signals, interrupt) = (Signals::new([SIGHUP, SIGINT, SIGTERM])?, end.clone());
    thread::spawn(move || {
        for signal in signals.forever() {
            // The loop may be stuck on a full pipe, so a second signal ends the program.
            if !interrupt(Ending::Interrupted) {
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        }
    });
    // A write would tell too, but a session at rest gives nothing to write.
    let output = fstat(io::stdout()).map(|status| FileType::from_raw_mode(status.st_mode));
    if let Ok(FileType::Fifo | FileType::Socket) = output {
        thread::spawn(move || reader_leaves() && end(Ending::ReaderGone));
    }
    Ok(ending)
}

/// Waits until it does. False if the system cannot tell.
fn reader_leaves() -> bool {
    let (output, gone) = (io::stdout(), PollFlags::ERR | PollFlags::HUP);
    let mut watched = [PollFd::new(&output, gone)];
    retry_on_intr(|| poll(&mut watched, None)).is_ok() && watched[0].revents().intersects(gone)
}
