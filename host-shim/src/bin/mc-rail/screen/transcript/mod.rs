//! The transcript pane: the session as it happened, and the evidence for an entry.

mod history;
mod item_lines;
mod markdown;

use history::History;
use host_shim::rail::kit::{self, Content, Failures, Motion, Rebuilt, Scroll, look};
use item_lines::ItemLines;
use plugin_api::{Event, EventKind, Location};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Text};
use ratatui::widgets::{Block, Widget};

pub struct Transcript {
    history: Rebuilt<History>,
    scroll: Scroll,
    streamed: String,
    evidence: Vec<Location>,
    /// The items that hold the evidence, the deciding one first.
    marked: Vec<usize>,
    /// The move to the evidence waits for a draw, because a hidden pane has no size.
    jump: bool,
    /// As last drawn; empty while hidden.
    pub area: Rect,
}

impl Default for Transcript {
    fn default() -> Self {
        Transcript {
            history: Rebuilt::default(),
            scroll: Scroll::from_end(),
            streamed: String::new(),
            evidence: Vec::new(),
            marked: Vec::new(),
            jump: false,
            area: Rect::ZERO,
        }
    }
}

impl Transcript {
    pub fn observe(&mut self, event: &Event) {
        self.history.target(event).observe(event);
        if event.kind == EventKind::CaughtUp {
            self.mark();
        }
    }

    /// Shows the reply that the agent is writing, until the log has it.
    pub fn stream(&mut self, text: &str) {
        text.clone_into(&mut self.streamed);
    }

    pub fn scroll(&mut self, motion: Motion) {
        // A call's mark does not change its height.
        let failures = Failures::default();
        self.scroll
            .apply(&ItemLines::new(self.history.shown(), &failures, &self.marked, &self.streamed), motion);
    }

    /// Marks these records and goes to the first. Returns whether any was found.
    pub fn show(&mut self, evidence: &[Location]) -> bool {
        self.evidence = evidence.to_vec();
        self.mark();
        self.jump = self.shows_evidence();
        self.jump
    }

    pub fn shows_evidence(&self) -> bool {
        !self.marked.is_empty()
    }

    pub fn is_at_end(&self) -> bool {
        self.scroll.is_following()
    }

    pub fn show_end(&mut self) {
        self.show(&[]);
        self.scroll(Motion::Bottom);
    }

    pub fn draw(
        &mut self,
        frame: Block,
        placeholder: &str,
        failures: &Failures,
        focused: bool,
        area: Rect,
        buffer: &mut Buffer,
    ) {
        self.area = area;
        if area.is_empty() {
            return;
        }
        let (items, inner) =
            (ItemLines::new(self.history.shown(), failures, &self.marked, &self.streamed), frame.inner(area));
        self.scroll.place(inner);
        if let Some(&item) = self.marked.first().filter(|_| std::mem::take(&mut self.jump)) {
            self.scroll.pin(&items, item);
        }
        let hint = match (self.shows_evidence(), focused) {
            (true, true) => "Evidence · ← back to Summary",
            (true, false) => "Evidence · Esc closes",
            (false, true) if !self.scroll.is_following() => "End goes to the newest",
            (false, _) => "",
        };
        frame.title_bottom(Line::from(look::caption(hint))).render(area, buffer);
        self.scroll.draw(&items, inner, buffer);
        if items.count() == 0 {
            Text::from(kit::wrap(placeholder, look::PLAIN, inner.width.into())).render(inner, buffer);
        }
    }

    fn mark(&mut self) {
        self.marked =
            self.evidence.iter().filter_map(|location| self.history.shown().find(location)).collect();
    }
}
