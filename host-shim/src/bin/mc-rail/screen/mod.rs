//! One session's screen: the rail beside a transcript, above the brief and a prompt.
//!
//! `input` and `slash` turn what the person does into an `action`, `apply` carries it out on the state
//! in `app`, and `draw` shows that. The other modules are its parts.

mod action;
mod app;
mod apply;
mod approval;
mod background;
mod dialog;
mod draw;
mod input;
mod menus;
mod plugins;
mod prompt;
mod slash;
mod transcript;

pub use action::Exit;
pub use app::{App, Context, ScreenMode};
pub use draw::draw;

use ratatui::crossterm::event::Event;

/// Takes a key, a click, a turn of the wheel or a paste.
pub fn handle(app: &mut App, event: &Event) -> Option<Exit> {
    app.message = None;
    let action = input::action(app, event)?;
    apply::apply(app, action)
}
