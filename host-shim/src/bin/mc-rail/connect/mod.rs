//! What connects each agent to `mc-rail`: the change to its settings, the undoing of it, and how it stands.

mod change;
mod hooks;
pub mod mission_control;

pub use change::{Change, Connection};

use clap::ValueEnum;
use host_shim::Folders;
use host_shim::sessions::Agent;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Connectable {
    /// Our entries in its own Summary pane
    MissionControl,
    /// The guard, and the brief as its status line
    ClaudeCode,
    /// The guard, and its approvals on the board
    Codex,
}

impl Connectable {
    pub fn name(self) -> &'static str {
        self.agent().name()
    }

    pub fn label(self) -> &'static str {
        self.agent().label()
    }

    pub fn connect(self, folders: &Folders) -> anyhow::Result<Change> {
        self.hooks().map_or_else(|| mission_control::connect(folders), |hooks| hooks.connect())
    }

    pub fn disconnect(self, folders: &Folders) -> anyhow::Result<Change> {
        self.hooks().map_or_else(|| mission_control::disconnect(folders), |hooks| hooks.disconnect())
    }

    pub fn connection(self, folders: &Folders) -> Connection {
        self.hooks().map_or_else(|| mission_control::connection(folders), |hooks| hooks.connection())
    }

    fn agent(self) -> Agent {
        match self {
            Connectable::MissionControl => Agent::MissionControl,
            Connectable::ClaudeCode => Agent::ClaudeCode,
            Connectable::Codex => Agent::Codex,
        }
    }

    fn hooks(self) -> Option<&'static hooks::Hooks> {
        hooks::AGENTS.iter().find(|hooks| hooks.agent == self.agent())
    }
}
