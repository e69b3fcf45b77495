//! Whether anyone is looking at this terminal.

use ratatui::crossterm::event::Event;
use std::time::{Duration, Instant};

/// A window keeps its focus when its owner walks away, so even focus counts only for so long.
const WITH_FOCUS: Duration = Duration::from_secs(120);
/// For a terminal that does not report focus, as tmux does not by default.
const AFTER_INPUT: Duration = Duration::from_secs(15);

#[derive(Default)]
pub struct Presence {
    has_focus: bool,
    until: Option<Instant>,
}

impl Presence {
    /// Takes a change of focus, a key or a click.
    pub fn notice(&mut self, event: &Event) {
        if *event == Event::FocusLost {
            return self.leave();
        }
        self.has_focus |= *event == Event::FocusGained;
        self.until = Some(Instant::now() + if self.has_focus { WITH_FOCUS } else { AFTER_INPUT });
    }

    pub fn leave(&mut self) {
        *self = Presence::default();
    }

    pub fn is_looking(&self) -> bool {
        self.until.is_some_and(|until| Instant::now() < until)
    }
}
