//! `mc-rail magi-code`.
//!
//! This process becomes the agent, so its terminal, signals and exit status are the agent's own. A child
//! serves the Summary pane until the agent ends.

use super::{notify, setup};
use crate::cli::Options;
use crate::connect::{Connectable, mission_control};
use crate::loader::this_program;
use crate::serve::port::{self, Holder};
use anyhow::{bail, ensure};
use host_shim::Folders;
use host_shim::settings::Endpoint;
use std::ffi::OsString;
use std::io::{self, ErrorKind, IsTerminal};
use std::net::TcpListener;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::{self, Command, Stdio};
use std::time::Duration;

/// How long a silent stranger on our port holds up the agent's start.
const HOLDER_PATIENCE: Duration = Duration::from_millis(300);
/// Counts how often this command has led to itself. Once or twice, an agent may have run it.
const DEPTH: &str = "MC_RAIL_LAUNCH_DEPTH";
const MAX_DEPTH: u8 = 3;

/// Returns only if the agent cannot be run.
pub fn run(options: &Options, arguments: &[OsString]) -> anyhow::Result<()> {
    let depth = std::env::var(DEPTH).ok().and_then(|depth| depth.parse().ok()).unwrap_or(0);
    ensure!(
        depth < MAX_DEPTH,
        "The magi-code on the PATH runs `mc-rail magi-code` again. Put the real one first, and use a shell alias."
    );
    if options.engine.is_some() || options.plugin.is_some() || options.no_subagents {
        notify(
            "Options before `magi-code` are ignored, because one server answers all projects. Use the settings.",
        );
    }
    if let Err(error) = Folders::from_env().map_err(Into::into).and_then(|folders| serve(&folders)) {
        notify(&format!("{error:#}"));
    }
    let error = Command::new("magi-code").args(arguments).env(DEPTH, (depth + 1).to_string()).exec();
    if error.kind() == ErrorKind::NotFound {
        bail!("magi-code is not on the PATH. Install it: cargo install magi-code --version 0.104.0 --locked");
    }
    bail!("magi-code cannot be run: {error}. Install it again.")
}

fn serve(folders: &Folders) -> anyhow::Result<()> {
    if !mission_control::is_connected(folders)? {
        if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
            bail!(
                "Mission Control runs with its own summarizer. `mc-rail setup mission-control` connects ours."
            );
        }
        notify("Mission Control is not connected to mc-rail yet.");
        setup::run(folders, Connectable::MissionControl, false, false)?;
    }
    let Some(endpoint) = Endpoint::read(folders)? else { return Ok(()) };
    mission_control::project_problem(folders).inspect(|problem| notify(problem));
    // Taken here, so that the agent's first request cannot come too early.
    let port = TcpListener::bind(endpoint.address()).map(OwnedFd::from);
    if port.is_err() && Holder::of(&endpoint, HOLDER_PATIENCE) == Holder::Stranger {
        notify(&port::held_by_a_stranger(&endpoint));
    }
    let mut server = Command::new(this_program());
    server.arg0("mc-rail").args(["__serve-beside", &process::id().to_string()]).current_dir("/");
    // It has no part in the terminal, neither its screen nor its signals.
    server.stdin(port.map_or(Stdio::null(), Stdio::from)).stdout(Stdio::null()).stderr(Stdio::null());
    server.process_group(0).spawn()?;
    Ok(())
}
