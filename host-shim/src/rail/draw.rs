//! The rail as a widget.

use super::activity::Tree;
use super::kit::{self, Content, look};
use super::{Areas, Focus, Rail, Tab, controls};
use plugin_api::State;
use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};
use ratatui::style::Color;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Block, Widget};
use unicode_width::UnicodeWidthStr;

impl Widget for &mut Rail {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        self.areas = Areas::default();
        let [bar, body] = area.intersection(buffer.area).layout(&Layout::vertical([Length(1), Fill(1)]));
        self.draw_tabs(bar, buffer);
        match self.tab {
            Tab::Activity => self.draw_activity(body, buffer),
            Tab::Summary => self.draw_summary(body, buffer),
        }
        // An earlier pass must not catch the eye while a failure stands.
        if self.brief().is_some_and(|brief| brief.has_failed()) {
            for position in body.positions() {
                if Some(buffer[position].fg) == look::GOOD.fg {
                    buffer[position].fg = Color::Reset;
                }
            }
        }
    }
}

impl Rail {
    fn draw_tabs(&mut self, area: Rect, buffer: &mut Buffer) {
        let label = |tab, name| match self.tab == tab {
            true => Span::styled(format!("[{name}]"), look::SELECTED.bold()),
            false => Span::raw(format!(" {name} ")),
        };
        let activity = Line::from(label(Tab::Activity, "Activity"));
        let mut summary = Line::from(label(Tab::Summary, "Summary"));
        // The state stands right beside its tab, so that nobody takes it for the agent's.
        if self.tab != Tab::Summary {
            summary.extend([Span::styled("· ", look::QUIET), controls::state(&self.view.status)]);
        }
        let [first, second] = area.layout(&Layout::horizontal([Length(activity.width() as u16), Fill(1)]));
        let room = usize::from(second.width).saturating_sub(summary.width());
        if let unread @ 1.. = self.summary.unread() {
            let words = Some(format!(" · {unread} new")).filter(|words| words.width() <= room);
            summary.push_span(Span::styled(words.unwrap_or_else(|| format!(" +{unread}")), look::NEW));
        }
        activity.render(first, buffer);
        summary.render(second, buffer);
        self.areas.tabs = vec![(Tab::Activity, first), (Tab::Summary, second)];
    }

    fn draw_activity(&mut self, area: Rect, buffer: &mut Buffer) {
        let area = put(self.problems(area.width), area.height / 2, area, buffer);
        let (tree_frame, files_frame) = (
            look::frame("Activity Tree", self.focus == Focus::ActivityTree),
            look::frame("Session files", self.focus == Focus::SessionFiles)
                .title_bottom(look::caption("R read  W written  E edited")),
        );
        let [upper, lower] = area.layout(&Layout::vertical([Fill(1), Fill(1)]));
        let upper = self.pane(Focus::ActivityTree, tree_frame, upper, buffer);
        let mut lower = self.pane(Focus::SessionFiles, files_frame, lower, buffer);

        let model = self.model.shown();
        let tree = Tree(&model.activity, &model.names, &self.failures);
        self.tree_scroll.draw(&tree, upper, buffer);
        if tree.count() == 0 {
            hint("No activity yet.", upper, buffer);
        }
        if model.files.omitted() > 0 {
            let text = format!("Paths left out: {}", model.files.omitted());
            lower = put(kit::wrap(&text, look::WARNING, lower.width.into()), 1, lower, buffer);
        }
        self.files_scroll.draw(&model.files, lower, buffer);
        if model.files.count() == 0 {
            hint("No file read or changed yet.", lower, buffer);
        }
    }

    fn draw_summary(&mut self, area: Rect, buffer: &mut Buffer) {
        let focused = self.focus == Focus::Summary;
        let engine = kit::fit(&self.view.status.engine, usize::from(area.width).saturating_sub(4));
        let mut frame = look::frame("Summary", focused).title_bottom(look::caption(&engine));
        if focused && !self.summary.is_empty() {
            frame = frame.title_top(Line::from(look::caption("→ evidence")).right_aligned());
        }
        let inner = self.pane(Focus::Summary, frame, area, buffer);
        let width = usize::from(inner.width);

        let status = &self.view.status;
        let button = controls::button(status.state);
        self.areas.button = Rect { width: button.width() as u16, height: 1, ..inner }.intersection(inner);
        let lead = vec![button, " ".into(), controls::state(status), Span::styled(" · ", look::QUIET)];
        let usage = controls::usage(status).unwrap_or_else(|| "Enter".into());
        let mut header = kit::hang(lead, &usage, look::QUIET, 0, width);
        header.extend(self.problems(inner.width));
        if !status.notice.is_empty() {
            header.extend(kit::wrap(&status.notice, look::PLAIN.italic(), width));
        }
        let reserved = if self.summary.is_empty() { 0 } else { inner.height / 4 };
        let log = put(header, inner.height - reserved, inner, buffer);

        self.summary.draw(&self.model.shown().names, focused, log, buffer);
        match status.state {
            _ if !self.summary.is_empty() => {}
            State::Loading | State::Paused => {}
            State::Stopped => hint("No entries yet. Click Start, or type /summarize-start.", log, buffer),
            _ => hint("No entries yet. Changes, test results and failures will show here.", log, buffer),
        }
    }

    /// Draws a pane's frame, and returns the area inside it.
    fn pane(&mut self, pane: Focus, frame: Block, area: Rect, buffer: &mut Buffer) -> Rect {
        self.areas.panes.push((pane, area));
        frame.render(area, buffer);
        area.inner(Margin::new(1, 1))
    }

    /// What is wrong, for both tabs.
    fn problems(&self, width: u16) -> Vec<Line<'static>> {
        let error = Some(("✗ ", &self.view.status.error, look::BAD));
        let notices =
            self.host_notices.iter().chain(&self.log_notices).map(|text| ("! ", text, look::WARNING));
        let problems = error.into_iter().chain(notices).filter(|(_, text, _)| !text.is_empty());
        let lines = problems.flat_map(|(symbol, text, style)| {
            kit::hang(vec![Span::styled(symbol, style)], text, style.not_bold(), 2, width.into())
        });
        lines.collect()
    }
}

/// Draws at most `max` lines at the top of `area`, and returns the rest of it.
fn put(lines: Vec<Line>, max: u16, area: Rect, buffer: &mut Buffer) -> Rect {
    let height = lines.len().min(max.into()) as u16;
    let [top, rest] = area.layout(&Layout::vertical([Length(height), Fill(1)]));
    Text::from(lines).render(top, buffer);
    rest
}

fn hint(text: &str, area: Rect, buffer: &mut Buffer) {
    Text::from(kit::wrap(text, look::QUIET, area.width.into())).render(area, buffer);
}
