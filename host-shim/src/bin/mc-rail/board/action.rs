//! What a key or a click on the board asks for.

use host_shim::rail::kit::Motion;
use host_shim::sessions::Session;

pub enum BoardAction {
    Move(Motion),
    /// The session with this id.
    Select(String),
    Open,
    JumpToPane,
    BeginFilter,
    Type(String),
    Erase,
    ClearFilter,
    Depart(Departure),
}

/// What the board leaves to whoever shows it.
pub enum Departure {
    Rail(Session),
    /// To the rail that the board was opened from, if there is one.
    Back,
    /// The person has gone to another pane.
    Pane,
    ToggleAlerts,
    Quit,
}
