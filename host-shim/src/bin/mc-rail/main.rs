//! `mc-rail`: the terminal host and its commands.
//!
//! `cli` reads the arguments, and `commands` do the work. On a `terminal`, the `stage` shows one session's
//! `screen` or the `board`; `agent` speaks to magi-code for the screen. `connect` changes an agent's
//! settings so that it reaches `serve`, which fills stock Mission Control's Summary pane, or the `guard`.
//! `loader` adds the bundled summarizer to the library's plugin loader.

mod agent;
mod board;
mod cli;
mod commands;
mod connect;
mod guard;
mod loader;
mod screen;
mod serve;
mod stage;
mod terminal;

use clap::CommandFactory;
use cli::{Cli, Command};
use host_shim::{Folders, sessions, text};
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

/// The rules make millions of small allocations in a long log, and glibc's would slow a pass by a tenth.
#[cfg(all(feature = "fast-allocator", target_os = "linux"))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let Err(error) = run(Cli::read()) else { return ExitCode::SUCCESS };
    // A reader such as `head` has seen enough.
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    if error.is::<commands::brief::RowFailed>() {
        return ExitCode::from(3);
    }
    commands::notify(&text::one_line(&format!("{error:#}")));
    ExitCode::FAILURE
}

fn run(cli: Cli) -> anyhow::Result<()> {
    let Cli { target, options, command } = cli;
    // That child's parent reports its crashes.
    if !matches!(command, Some(Command::PluginChild { .. })) {
        host_shim::plugins::report_crashes(terminal::restore);
    }
    // No fault of ours may stand in an agent's way, so these two look for the folders themselves.
    match command {
        Some(Command::Hook { agent }) => {
            commands::hook::run(options, agent);
            return Ok(());
        }
        Some(Command::MagiCode { arguments }) => return commands::magi_code::run(&options, &arguments),
        _ => {}
    }
    let folders = Folders::from_env()?;
    let Some(command) = command else {
        let session = target.session.map(|query| sessions::find(&folders, &query)).transpose()?;
        return commands::rail::run(folders, &options, session);
    };
    if let Some(session) = target.session {
        let message =
            format!("unexpected '{}' before the command; a session comes after it", text::one_line(&session));
        Cli::command().error(clap::error::ErrorKind::ArgumentConflict, message).exit();
    }
    match command {
        Command::Demo { board } => commands::demo::run(folders, &options, board),
        Command::Board { since, format } => commands::board::run(folders, &options, since, format),
        Command::Brief { target, format, check } => {
            commands::brief::run(folders, &options, &target, format, check)
        }
        Command::Summarize { fresh: true, .. } if options.engine.as_deref() == Some("model") => {
            let message = "--fresh makes its entries by rules, so it cannot be used with '--engine model'";
            Cli::command().error(clap::error::ErrorKind::ArgumentConflict, message).exit()
        }
        Command::Summarize { target, follow, fresh, format } => {
            commands::summarize::run(folders, &options, &target, follow, fresh, format)
        }
        Command::Files { target, format } => commands::files::run(&folders, &options, &target, format),
        Command::Sessions { all, format } => commands::sessions::run(&folders, all, format),
        Command::Plugin(command) => commands::plugin::run(folders, &options, command),
        Command::Trust { yes, revoke } => commands::trust::run(&folders, yes, revoke),
        Command::Doctor { target } => commands::doctor::run(folders, &options, &target),
        Command::Setup { agent, yes, remove } => commands::setup::run(&folders, agent, yes, remove),
        Command::Judge => guard::apart::answer(),
        Command::Serve => commands::serve::run(folders, &options),
        Command::ServeBeside { parent } => commands::serve::run_beside(folders, &options, parent),
        Command::Pane { id } => commands::serve::run_pane(folders, &options, &id),
        Command::Hook { .. } | Command::MagiCode { .. } => unreachable!("these were run above"),
        Command::PluginChild { task, file } => commands::plugin::run_child(&task, &file),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "mc-rail", &mut script);
            Ok(io::stdout().write_all(&script)?)
        }
    }
}
