//! What a key, a click or a slash command asks for.

use super::plugins::PluginRequest;
use host_shim::rail::kit::Motion;
use host_shim::rail::{Focus, Tab};
use host_shim::sessions::Session;
use plugin_api::Location;
use ratatui::crossterm::event::KeyEvent;

pub enum Action {
    Press(KeyEvent),
    Paste(String),
    ClearDraft,
    /// Acts on the draft: a command, or a prompt for the agent.
    Submit,
    CancelTurn,
    /// Allows or refuses what the agent asked for.
    Answer(bool),

    Focus(Focus),
    ShowTab(Tab),
    ShowRail,
    ToggleRail,
    ScrollTranscript(Motion),
    ShowEvidence(Vec<Location>),
    /// From the evidence back to the Summary.
    LeaveEvidence,
    /// One step out: of the evidence, of a scrolled transcript, and at last of this rail.
    Escape,

    CloseDialog,
    ShowHelp,
    ShowBrief,
    ListSessions {
        everywhere: bool,
    },
    FindSession(String),
    OpenSession(Session),
    NewSession,
    Plugins(PluginRequest),

    Leave(Exit),
}

/// Where the person wants to go instead of this rail.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Board,
    /// To the board, if that is where they came from.
    Back,
    /// Nowhere: alerts belong to the whole program.
    ToggleAlerts,
    /// By a key that is easily pressed, so an agent at work is not stopped without asking.
    MaybeQuit,
    Quit,
}
