//! A log's first reading, on a thread that then hands its follower over.

use super::batch::{BATCHES_AHEAD, Batch};
use super::follower::Follower;
use crate::Waker;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

/// For how long a log that is large or stuck holds up the next.
const TURN: Duration = Duration::from_millis(50);

/// Disconnects when the reading that was begun last has ended. The threads take turns: one keeps pace with
/// the host, and several would take its core away.
static LATEST: Mutex<Option<Receiver<()>>> = Mutex::new(None);

pub enum Handover {
    Batch(Box<Batch>),
    Follower(Box<Follower>),
}

/// Calls `wake` after each handover. Dropping the receiver ends the thread.
pub fn begin(mut follower: Box<Follower>, wake: Waker) -> Receiver<Handover> {
    let (output, handovers) = mpsc::sync_channel(BATCHES_AHEAD);
    let (turn, ended) = mpsc::channel();
    let before = LATEST.lock().unwrap_or_else(PoisonError::into_inner).replace(ended);
    thread::spawn(move || {
        let _turn = turn;
        before.inspect(|ended| _ = ended.recv_timeout(TURN));
        while let Some(batch) = Batch::read(&mut follower) {
            let Ok(()) = output.send(Handover::Batch(Box::new(batch))) else { return };
            wake();
        }
        if output.send(Handover::Follower(follower)).is_ok() {
            wake();
        }
    });
    handovers
}
