//! One module for each subcommand, and what they share.

pub mod board;
pub mod brief;
mod confirm;
pub mod demo;
pub mod doctor;
mod evidence;
pub mod files;
pub mod hook;
pub mod magi_code;
mod markdown;
mod output;
pub mod plugin;
pub mod rail;
pub mod serve;
pub mod sessions;
pub mod setup;
pub mod summarize;
pub mod trust;

pub use output::notify;

use crate::cli::Target;
use anyhow::Context;
use host_shim::sessions::Session;
use host_shim::{Folders, Waker};
use output::{print_table, write_json};
use plugin_api::{State, Status};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Instant;

fn choose_session(folders: &Folders, target: &Target) -> anyhow::Result<Session> {
    match &target.session {
        Some(query) => Ok(host_shim::sessions::find(folders, query)?),
        None => host_shim::sessions::newest(folders).with_context(|| {
            let project = folders.project.display();
            format!("No session was found for {project}. Name a log, see `mc-rail sessions --all`, or try `mc-rail demo`.")
        }),
    }
}

/// What a plugin says is wrong; empty if nothing is.
fn problem_of(status: &Status) -> &str {
    let is_silent = status.state == State::Paused && status.error.is_empty();
    if is_silent { "The plugin is paused, and gives no reason." } else { &status.error }
}

/// Lets a command sleep until there is work.
struct Wakes(SyncSender<()>, Receiver<()>);

impl Default for Wakes {
    fn default() -> Self {
        let (sender, receiver) = mpsc::sync_channel(1);
        Wakes(sender, receiver)
    }
}

impl Wakes {
    fn waker(&self) -> Waker {
        let sender = self.0.clone();
        // A full channel holds a wake already.
        Arc::new(move || _ = sender.try_send(()))
    }

    fn wait(&self) {
        let _ = self.1.recv();
    }

    /// False once the deadline has passed.
    fn wait_until(&self, deadline: Instant) -> bool {
        deadline.checked_duration_since(Instant::now()).is_some_and(|left| self.1.recv_timeout(left).is_ok())
    }
}
