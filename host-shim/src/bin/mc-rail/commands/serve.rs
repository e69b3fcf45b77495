//! `mc-rail serve`, and the processes that it and `mc-rail magi-code` serve with.

use super::{Wakes, notify};
use crate::cli::Options;
use crate::loader::this_program;
use crate::serve::http;
use crate::serve::pane::Pane;
use crate::serve::port::{self, Holder};
use crate::serve::workers::{Question, Workers};
use anyhow::{Context, bail};
use host_shim::Folders;
use host_shim::settings::Endpoint;
use rustix::process::{Pid, getppid};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::net::TcpListener;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::Arc;
use std::sync::mpsc::{self, TryRecvError};
use std::time::{Duration, Instant};
use std::{process, thread};

const HOLDER_PATIENCE: Duration = Duration::from_secs(5);
/// A session's process leaves after this long without a request.
const IDLE: Duration = Duration::from_secs(600);

pub fn run(folders: Folders, options: &Options) -> anyhow::Result<()> {
    let endpoint = endpoint(&folders)?;
    // There is nothing to save here: each session's process does that when it loses us.
    for signal in [SIGHUP, SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_shutdown(signal, 0, Arc::new(true.into()))?;
    }
    let listener = match TcpListener::bind(endpoint.address()) {
        Err(error) if error.kind() == ErrorKind::AddrInUse => {
            if Holder::of(&endpoint, HOLDER_PATIENCE) == Holder::Stranger {
                bail!("{}", port::held_by_a_stranger(&endpoint));
            }
            notify("Another mc-rail is serving. This one takes over when that ends.");
            port::take(&endpoint)
        }
        result => result,
    };
    let listener = listener.with_context(|| format!("Nothing can listen on {}", endpoint.address()))?;
    notify(&format!("Serving Mission Control's Summary pane on {}.", endpoint.address()));
    Ok(http::serve(listener, folders, endpoint, workers(options))?)
}

/// Serves for as long as the parent lives. Standard input is the port, if the parent got it.
pub fn run_beside(folders: Folders, options: &Options, parent: i32) -> anyhow::Result<()> {
    leave_with(Pid::from_raw(parent));
    let endpoint = endpoint(&folders)?;
    let given = TcpListener::from(io::stdin().as_fd().try_clone_to_owned()?);
    let listener = if given.local_addr().is_ok() { given } else { port::take(&endpoint)? };
    Ok(http::serve(listener, folders, endpoint, workers(options))?)
}

/// Answers the questions about one session that come over standard input.
pub fn run_pane(folders: Folders, options: &Options, session: &str) -> anyhow::Result<()> {
    let wakes = Wakes::default();
    let mut socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let ((sender, questions), input, waker) = (mpsc::channel(), socket.try_clone()?, wakes.waker());
    thread::spawn(move || {
        for question in
            BufReader::new(input).lines().map_while(|line| serde_json::from_str::<Question>(&line.ok()?).ok())
        {
            let _ = sender.send(question);
            waker();
        }
        drop(sender);
        waker();
        // A plugin that hangs must not keep this process.
        thread::sleep(Duration::from_secs(2));
        process::exit(0);
    });
    let Ok(mut question) = questions.recv() else { return Ok(()) };
    let open =
        || Pane::open(folders.clone(), session, options.overrides(), !options.no_subagents, wakes.waker());
    let mut pane = open();
    loop {
        if pane.has_moved() {
            // The old plugin must let go of its storage first.
            drop(pane);
            pane = open();
        }
        let mut asking = pane.ask(&question.shown, question.patience);
        let lines = loop {
            match pane.answer(&mut asking) {
                Some(lines) => break lines,
                None if questions.try_recv().is_err_and(|why| why == TryRecvError::Disconnected) => {
                    return Ok(());
                }
                None => _ = wakes.wait_until(asking.alarm()),
            }
        };
        writeln!(socket, "{}", serde_json::to_string(&lines)?)?;
        let deadline = Instant::now() + IDLE;
        question = loop {
            match questions.try_recv() {
                Ok(question) => break question,
                Err(TryRecvError::Empty) if pane.follow() && wakes.wait_until(deadline) => {}
                Err(_) => return Ok(()),
            }
        };
    }
}

fn endpoint(folders: &Folders) -> anyhow::Result<Endpoint> {
    Endpoint::read(folders)?
        .context("Mission Control is not connected yet. Run `mc-rail setup mission-control`.")
}

fn workers(options: &Options) -> Workers {
    // A session's process would take a relative path from its own project.
    let in_full = |name: &String| {
        Some(std::path::absolute(name).ok().filter(|_| name.contains('/'))?.to_str()?.to_owned())
    };
    let plugin = options.plugin.as_ref().map(|name| in_full(name).unwrap_or(name.clone()));
    let named = [("--engine", &options.engine), ("--plugin", &plugin)];
    let mut flags: Vec<_> =
        named.iter().filter_map(|(flag, value)| Some(format!("{flag}={}", value.as_ref()?))).collect();
    flags.extend(options.no_subagents.then(|| "--no-subagents".into()));
    Workers::new(move |session| {
        let mut command = Command::new(this_program());
        // In a group of its own, so that Ctrl-C lets it save first.
        command.arg0("mc-rail").args(&flags).args(["__pane", "--", session]).process_group(0);
        command
    })
}

fn leave_with(parent: Option<Pid>) {
    #[cfg(target_os = "linux")]
    if rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL)).is_ok()
        && getppid() == parent
    {
        return;
    }
    thread::spawn(move || {
        while getppid() == parent {
            thread::sleep(Duration::from_millis(200));
        }
        process::exit(0);
    });
}
