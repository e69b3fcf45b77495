//! The brief as a widget.

use super::kit::brief_lines::{self, BriefLine};
use super::kit::look;
use crate::brief::Brief;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Line;
use ratatui::widgets::Widget;
use std::borrow::Cow;
use std::sync::{Mutex, PoisonError};

/// So that the panes above do not move with the first steps of a session.
const MIN_ROWS: u16 = 3;
const MAX_ROWS: u16 = 6;

/// Each row as last drawn, for the mouse.
pub(super) type DrawnLines = Mutex<Vec<(Rect, BriefLine)>>;

/// The brief: where the agent works and in what state, its goal, and what stands, the worst first.
///
/// It costs no model call, and works while summarizing is stopped.
pub struct StatusLine<'a> {
    /// `None` while the log is being read.
    pub(super) brief: Option<Cow<'a, Brief>>,
    pub(super) drawn: &'a DrawnLines,
}

impl StatusLine<'_> {
    /// The rows that it fills at most, whatever its width. In fewer it leaves out what matters least.
    pub fn height(&self) -> u16 {
        self.height_at(0)
    }

    /// The rows that it fills at this width.
    pub fn height_at(&self, width: u16) -> u16 {
        let lines = |brief| brief_lines::glance(brief, width.into(), MAX_ROWS.into()).len() as u16;
        self.brief.as_deref().map_or(0, lines).max(MIN_ROWS)
    }

    /// Says that the agent's process is gone, which a log cannot: an open turn then shows as failed.
    pub fn agent_lost(self, agent_lost: bool) -> Self {
        let brief = self.brief.map(|brief| if agent_lost { Cow::Owned(brief.after_exit()) } else { brief });
        StatusLine { brief, ..self }
    }
}

impl Widget for StatusLine<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let mut drawn = self.drawn.lock().unwrap_or_else(PoisonError::into_inner);
        drawn.clear();
        let Some(brief) = self.brief else {
            return Line::styled("Reading the log…", look::QUIET).render(area, buffer);
        };
        drawn.extend(area.rows().zip(brief_lines::glance(
            &brief,
            area.width.into(),
            area.height.min(MAX_ROWS).into(),
        )));
        drawn.iter().for_each(|(row, shown)| (&shown.line).render(*row, buffer));
    }
}
