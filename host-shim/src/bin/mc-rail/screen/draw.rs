//! Where each part goes.

use super::app::{App, Message, Mode};
use super::menus;
use host_shim::rail::Focus;
use host_shim::rail::kit::{self, look};
use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Clear, Widget};

/// Below this, the rail and the transcript take turns.
const BOTH_FIT: u16 = 70;
const SMALLEST: (u16, u16) = (20, 10);

const WAITING: &str = "No session here yet. The first one that Mission Control, Claude Code, Codex or pi starts in \
    this directory will open by itself.\n\nType a prompt to run magi-code, or quit and try `mc-rail demo`.";

impl App {
    pub fn draw(&mut self, screen: Rect, buffer: &mut Buffer) {
        if screen.width < SMALLEST.0 || screen.height < SMALLEST.1 {
            self.rail.hide();
            let text = format!("Enlarge the window to {}x{}.", SMALLEST.0, SMALLEST.1);
            return Text::from(kit::wrap(&text, look::PLAIN, screen.width.into())).render(screen, buffer);
        }
        let message = self.message_lines(usize::from(screen.width) - 2);
        let status = self.rail.status_line().agent_lost(self.agent_lost.is_some());
        let [body, status_area, message_area, prompt_area] = screen.layout(&Layout::vertical([
            Fill(1),
            Length(status.height_at(screen.width - 2).min(screen.height / 3)),
            Length(message.len().min(usize::from(screen.height / 3)) as u16),
            Length(self.prompt.height(screen.width).min(screen.height / 3)),
        ]));
        status.render(status_area.inner(Margin::new(1, 0)), buffer);
        Text::from(message).render(message_area.inner(Margin::new(1, 0)), buffer);
        self.draw_panes(body, buffer);
        self.draw_prompt(prompt_area, buffer);

        let above_prompt = Rect { height: prompt_area.y - screen.y, ..screen };
        if let Some(approval) = &mut self.approval {
            approval.draw(above_prompt, buffer);
        } else if let Some(dialog) = &mut self.dialog {
            dialog.draw(0, above_prompt, buffer);
        } else if self.rail.focus() == Focus::Prompt && self.message.is_none() {
            draw_completions(self.prompt.completion_lines(screen.width.into()), above_prompt, buffer);
        }
    }

    fn draw_panes(&mut self, area: Rect, buffer: &mut Buffer) {
        let focused = self.rail.focus() == Focus::Transcript;
        let rail_width = match area.width {
            _ if self.rail_hidden => 0,
            ..BOTH_FIT if focused => 0,
            ..BOTH_FIT => area.width,
            width => (width / 2).min(76),
        };
        let [left, right] = area.layout(&Layout::horizontal([Fill(1), Length(rail_width)]));
        if right.is_empty() {
            self.rail.hide();
        } else {
            self.rail.render(right, buffer);
        }
        let title = match self.session() {
            _ if self.context.mode == Mode::Demo => "Demo recording".into(),
            Some(session) => format!("{} · {}", session.agent.label(), menus::short_id(session)),
            None => "New session".into(),
        };
        let placeholder =
            if self.lookout.is_some() { WAITING } else { "Nothing has happened in this session yet." };
        let frame = look::frame(&kit::fit(&title, usize::from(left.width).saturating_sub(4)), focused);
        self.transcript.draw(frame, placeholder, self.rail.failures(), focused, left, buffer);
    }

    fn draw_prompt(&mut self, area: Rect, buffer: &mut Buffer) {
        let focused = self.rail.focus() == Focus::Prompt && self.dialog.is_none() && self.approval.is_none();
        let title = match self.agent.doing() {
            Some(doing) => format!("Prompt · {doing}"),
            None if self.read_only().is_some() => "Prompt · read-only".into(),
            None => "Prompt".into(),
        };
        let hint = Line::from(look::caption("/help · Ctrl-C quits")).right_aligned();
        self.prompt.draw(look::frame(&title, focused).title_bottom(hint), focused, area, buffer);
    }

    fn message_lines(&self, width: usize) -> Vec<Line<'static>> {
        match &self.message {
            Some(Message::Info(text)) => kit::wrap(text, look::ACCENT, width),
            Some(Message::Problem(text)) => {
                kit::hang(vec![Span::styled("! ", look::WARNING)], text, look::WARNING, 2, width)
            }
            // The transcript, which would say this, does not fit.
            None if self.lookout.is_some() && width + 2 < BOTH_FIT.into() => kit::wrap(
                "Waiting for a session in this directory. To look around, run `mc-rail demo`.",
                look::ACCENT,
                width,
            ),
            None => Vec::new(),
        }
    }
}

fn draw_completions(lines: Vec<Line>, room: Rect, buffer: &mut Buffer) {
    for (row, line) in room.rows().rev().zip(lines.into_iter().rev()) {
        Clear.render(row, buffer);
        line.render(row, buffer);
    }
}
