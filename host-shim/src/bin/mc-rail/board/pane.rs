//! From a session to the tmux pane that its agent runs in.

use host_shim::sessions::{Process, Session};
use host_shim::text;
use std::path::Path;
use std::process::{Command, Stdio};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

/// A process has no more ancestors than this.
const MAX_DEPTH: usize = 64;
/// What tmux calls an agent that is a script.
const INTERPRETERS: &[&str] = &["node", "bun"];

struct TmuxPane<'a> {
    id: &'a str,
    pid: u32,
    /// Such as `work:2.0`.
    name: &'a str,
    program: &'a str,
    directory: &'a Path,
}

/// Says where it went, or why it could not.
pub fn jump(session: &Session, process: &Process) -> Result<String, String> {
    let format =
        "#{pane_id}|#{pane_pid}|#{window_index}.#{pane_index}|#{pane_current_command}|#{pane_current_path}";
    let listing = tmux(&["list-panes", "-a", "-F", format])?;
    let panes: Vec<TmuxPane> = listing.lines().filter_map(parse).collect();
    let pane = match process {
        Process::Gone => return Err("This agent has exited, so it has no pane.".into()),
        Process::Alive { pid: Some(pid), .. } => {
            by_process(&panes, *pid).ok_or("This agent does not run in a tmux pane.")?
        }
        _ => by_directory(&panes, session)
            .ok_or("Its pane is unknown: this agent does not say which process has the session.")?,
    };
    tmux(&["select-window", "-t", pane.id, ";", "select-pane", "-t", pane.id])?;
    // Outside tmux there is no client of ours to move.
    if std::env::var_os("TMUX").is_some() && tmux(&["switch-client", "-t", pane.id]).is_ok() {
        return Ok(format!("Went to pane {}.", pane.name));
    }
    Ok(format!("Selected pane {} in tmux. To go there: tmux attach -t {}", pane.name, pane.id))
}

fn parse(line: &str) -> Option<TmuxPane<'_>> {
    let [id, pid, name, program, directory] = line.splitn(5, '|').collect::<Vec<_>>().try_into().ok()?;
    let is_id = id.strip_prefix('%')?.parse::<u32>().is_ok();
    is_id.then_some(TmuxPane { id, pid: pid.parse().ok()?, name, program, directory: directory.as_ref() })
}

fn by_process<'a>(panes: &'a [TmuxPane<'a>], pid: u32) -> Option<&'a TmuxPane<'a>> {
    let mut system = System::new();
    let parent = |pid: &Pid| {
        system.refresh_processes_specifics(
            ProcessesToUpdate::Some(&[*pid]),
            false,
            ProcessRefreshKind::nothing(),
        );
        system.process(*pid)?.parent()
    };
    let mut lineage = std::iter::successors(Some(Pid::from_u32(pid)), parent).take(MAX_DEPTH);
    lineage.find_map(|pid| panes.iter().find(|pane| pane.pid == pid.as_u32()))
}

/// Only when there can be no doubt.
fn by_directory<'a>(panes: &'a [TmuxPane<'a>], session: &Session) -> Option<&'a TmuxPane<'a>> {
    let is_its_agent = |program| program == session.agent.program() || INTERPRETERS.contains(&program);
    let mut there =
        panes.iter().filter(|pane| pane.directory == session.directory && is_its_agent(pane.program));
    there.next().filter(|_| there.next().is_none())
}

fn tmux(arguments: &[&str]) -> Result<String, String> {
    let output = Command::new("tmux").args(arguments).stdin(Stdio::null()).output();
    let output = output.map_err(|_| "tmux is not on the PATH, so there is no pane to go to.")?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => Err(format!(
            "There is no pane to go to. tmux says: {}",
            text::one_line(&String::from_utf8_lossy(&output.stderr))
        )),
    }
}
