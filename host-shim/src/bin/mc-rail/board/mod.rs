//! The board's screen: every recent session, and the selected one's brief.
//!
//! `input` turns a key or click into an `action`, `view` carries that out on the state, and `draw` shows
//! it with the `rows`. `pane` finds a session in tmux.

mod action;
mod draw;
mod input;
mod pane;
mod rows;
mod view;

pub use action::Departure;
pub use draw::{Footing, draw};
pub use rows::age;
pub use view::{BoardView, nothing_found};

use host_shim::board::SeenMarks;
use ratatui::crossterm::event::Event;

/// Takes a key, a click, a turn of the wheel or a paste.
pub fn handle(view: &mut BoardView, event: &Event, marks: &mut SeenMarks) -> Option<Departure> {
    view.message = None;
    let action = input::action(view, event)?;
    view.apply(action, marks)
}
