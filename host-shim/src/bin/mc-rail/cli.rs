//! The command line.

use crate::connect::Connectable;
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};
use host_shim::Overrides;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

/// A live summary of a coding agent's session: what changed, whether the tests pass, what failed.
///
/// Reads the sessions of Mission Control (magi-code), Claude Code, Codex, pi, Copilot CLI, OpenCode and
/// Gemini CLI.
#[derive(Parser)]
#[command(name = "mc-rail", version)]
pub struct Cli {
    #[command(flatten)]
    pub target: Target,
    #[command(flatten)]
    pub options: Options,
    #[command(subcommand)]
    pub command: Option<Command>,
}

impl Cli {
    /// Like `parse`, with two exceptions. All that follows `magi-code` is the agent's, our own options too.
    /// And wrong usage of `hook` ends with status 0, because 2 would keep the agent from stopping.
    pub fn read() -> Self {
        let mut ours: Vec<OsString> = std::env::args_os().collect();
        // Describing all commands takes as long as parsing, so it is done only where it can matter.
        let is_exception = |word: &OsString| word == "hook" || word == "magi-code";
        let command = ours.iter().any(is_exception).then(|| command_among(&ours)).flatten();
        let is_hook = command.is_some_and(|at| ours[at] == "hook");
        if let Some(at) = command.filter(|&at| ours[at] == "magi-code") {
            ours.insert(at + 1, "--".into());
        }
        Cli::try_parse_from(ours).unwrap_or_else(|error| {
            let _ = error.print();
            std::process::exit(if is_hook { 0 } else { error.exit_code() })
        })
    }
}

fn command_among(arguments: &[OsString]) -> Option<usize> {
    let mut commands = Cli::command();
    // Adds `help`.
    commands.build();
    (1..arguments.len())
        .find(|&at| arguments[at - 1] != "--plugin" && commands.find_subcommand(&arguments[at]).is_some())
}

#[derive(Args)]
pub struct Target {
    /// An id, a unique start of one, or the path of a log [default: the newest session of this directory]
    pub session: Option<String>,
}

#[derive(Args, Clone)]
pub struct Options {
    /// What writes the entries [default: the settings, else auto]
    #[arg(long, global = true, value_parser = ["auto", "rules", "model"])]
    pub engine: Option<String>,
    /// The plugin to load [default: the settings, else summarizer]
    #[arg(long, global = true, value_name = "NAME|PATH")]
    pub plugin: Option<String>,
    /// Read only the primary session
    #[arg(long, global = true)]
    pub no_subagents: bool,
}

impl Options {
    pub fn overrides(&self) -> Overrides {
        Overrides { engine: self.engine.clone(), plugin: self.plugin.clone(), ignore_files: false }
    }

    /// The demo needs no key, whatever the settings say.
    pub fn demo_overrides(&self) -> Overrides {
        Overrides { engine: Some("rules".into()), ignore_files: true, ..self.overrides() }
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Play a recorded session. Needs no key and no network, and stores nothing
    Demo {
        /// Show several sessions on the board
        #[arg(long)]
        board: bool,
    },
    /// Show every running or recent session on one screen, and ring when one needs you
    Board {
        /// How far back to look, such as 90m, 8h or 7d
        #[arg(long, value_name = "DURATION", default_value = "1d", value_parser = duration)]
        since: Duration,
        /// Print it once, as a pipe also makes it do
        #[arg(long, value_enum)]
        format: Option<BoardFormat>,
    },
    /// Print where a session stands: its goal, state, tests, claims and changes
    Brief {
        #[command(flatten)]
        target: Target,
        #[arg(long, value_enum, default_value = "text")]
        format: BriefFormat,
        /// Exit with status 3 when a row has failed
        #[arg(long)]
        check: bool,
    },
    /// Print all of a session's entries
    Summarize {
        #[command(flatten)]
        target: Target,
        /// Go on printing as the session grows
        #[arg(long)]
        follow: bool,
        /// Make all entries anew by rules, and neither read nor write a summary log
        #[arg(long)]
        fresh: bool,
        #[arg(long, value_enum, default_value = "text")]
        format: EntryFormat,
    },
    /// Print the files that a session read, wrote and edited
    Files {
        #[command(flatten)]
        target: Target,
        #[arg(long, value_enum, default_value = "text")]
        format: Format,
    },
    /// List this directory's sessions, newest first
    Sessions {
        /// List every directory's
        #[arg(long)]
        all: bool,
        #[arg(long, value_enum, default_value = "text")]
        format: Format,
    },
    /// List, install, remove, select and check plugins
    #[command(subcommand)]
    Plugin(PluginCommand),
    /// Show what this project asks for and, once confirmed, approve it
    Trust {
        /// Approve without asking
        #[arg(long)]
        yes: bool,
        /// Withdraw the approval
        #[arg(long, conflicts_with = "yes")]
        revoke: bool,
    },
    /// Show the plugin, engine, provider, model and paths in effect, and where each came from
    Doctor {
        #[command(flatten)]
        target: Target,
    },
    /// Connect an agent: show the change to its settings and, once confirmed, make it
    Setup {
        agent: Connectable,
        /// Make the change without asking
        #[arg(long)]
        yes: bool,
        /// Undo it
        #[arg(long)]
        remove: bool,
    },
    /// Run Mission Control, with the plugin's entries in its own Summary pane
    MagiCode {
        /// Passed on as they are
        arguments: Vec<OsString>,
    },
    /// Only serve Mission Control's Summary pane, as a service would
    Serve,
    /// Take a hook's JSON on standard input, and send the agent back from a false claim
    Hook {
        /// The agent that calls
        #[arg(value_parser = ["claude-code", "codex"])]
        agent: String,
    },
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Runs risky plugin work in a child process.
    #[command(name = "__plugin-child", hide = true)]
    PluginChild { task: String, file: PathBuf },
    /// Runs the plugin for the guard.
    #[command(name = "__judge", hide = true)]
    Judge,
    /// Serves while the process that became magi-code lives.
    #[command(name = "__serve-beside", hide = true)]
    ServeBeside { parent: i32 },
    /// Runs the plugin for one served session.
    #[command(name = "__pane", hide = true)]
    Pane {
        #[arg(value_name = "SESSION")]
        id: String,
    },
}

#[derive(Subcommand)]
pub enum PluginCommand {
    /// Show each plugin's name, version, file and state
    List,
    /// Copy a plugin into your plugins folder
    Install { file: PathBuf },
    /// Delete a plugin from your plugins folder. Its entries stay
    Remove { name: String },
    /// Select a plugin for this project
    Use {
        name: String,
        /// Select it for every project that does not choose its own
        #[arg(long)]
        global: bool,
    },
    /// Test that a plugin keeps the contract. This runs its code
    Check { file: PathBuf },
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum BoardFormat {
    Text,
    Json,
    Line,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum BriefFormat {
    Text,
    Markdown,
    Json,
    Line,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum EntryFormat {
    Text,
    Markdown,
    Json,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    let span = text.trim().parse::<jiff::Span>().ok();
    let duration = span.and_then(|span| span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok());
    duration
        .and_then(|duration| duration.try_into().ok())
        .ok_or("give a number and a unit from seconds to weeks, such as 90m, 8h or 7d")
}
