//! Where each part goes.

use super::app::{App, ScreenMode};
use host_shim::rail::Focus;
use host_shim::rail::kit::{self, look};
use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Clear, Widget};

/// Below this, the rail and the transcript take turns.
const BOTH_FIT: u16 = 70;
const FOLDED_HINT_FITS: u16 = 42;

const WAITING: &str = "No session here yet. The first one that an agent starts in \
    this directory will open by itself.\n\nType a prompt to run magi-code, or quit and try `mc-rail demo`.";

pub fn draw(app: &mut App, screen: Rect, buffer: &mut Buffer) {
    let message = message_lines(app, usize::from(screen.width) - 2);
    let status = app.rail.status_line().agent_lost(app.agent_lost.is_some());
    // Until it is used, a prompt that takes only commands is not worth a frame.
    let is_folded = app.prompt.is_empty() && app.read_only().is_some();
    let [body, status_area, message_area, prompt_area] = screen.layout(&Layout::vertical([
        Fill(1),
        Length(status.height_at(screen.width - 2).min(screen.height * 2 / 5)),
        Length(message.len().min(usize::from(screen.height / 3)) as u16),
        Length(if is_folded { 1 } else { app.prompt.height(screen.width).min(screen.height / 3) }),
    ]));
    status.render(status_area.inner(Margin::new(1, 0)), buffer);
    Text::from(message).render(message_area.inner(Margin::new(1, 0)), buffer);
    draw_panes(app, body, buffer);
    draw_prompt(app, prompt_area, buffer);

    let above_prompt = Rect { height: prompt_area.y - screen.y, ..screen };
    if let Some(approval) = &mut app.approval {
        approval.draw(above_prompt, buffer);
    } else if let Some(dialog) = &mut app.dialog {
        dialog.draw(0, above_prompt, buffer);
    } else if app.rail.focus() == Focus::Prompt && app.message.is_none() {
        draw_completions(app.prompt.completion_lines(screen.width.into()), above_prompt, buffer);
    }
}

fn draw_panes(app: &mut App, area: Rect, buffer: &mut Buffer) {
    let focused = app.rail.focus() == Focus::Transcript;
    let rail_width = match area.width {
        _ if app.rail_hidden => 0,
        ..BOTH_FIT if focused => 0,
        ..BOTH_FIT => area.width,
        width => (width / 2).min(76),
    };
    let [left, right] = area.layout(&Layout::horizontal([Fill(1), Length(rail_width)]));
    if right.is_empty() {
        app.rail.hide();
    } else {
        app.rail.render(right, buffer);
    }
    let title = match app.session() {
        _ if app.context.mode == ScreenMode::Demo => "Demo recording".into(),
        Some(session) => format!("{} · {}", session.agent.label(), id_start(session.own_id())),
        None => "New session".into(),
    };
    let placeholder = if app.is_waiting() { WAITING } else { "Nothing has happened in this session yet." };
    let frame = look::frame(&kit::fit(&title, usize::from(left.width).saturating_sub(4)), focused);
    app.transcript.draw(frame, placeholder, app.rail.failures(), focused, left, buffer);
}

fn draw_prompt(app: &mut App, area: Rect, buffer: &mut Buffer) {
    let focused = app.rail.focus() == Focus::Prompt && app.dialog.is_none() && app.approval.is_none();
    let title = match app.agent.doing() {
        Some(doing) => format!("Prompt · {doing}"),
        None if app.read_only().is_some() => "Prompt · read-only".into(),
        None => "Prompt".into(),
    };
    // One row must hold the title too.
    let is_tight = area.height == 1 && area.width < FOLDED_HINT_FITS;
    let hint = match (app.returns_to_board, is_tight) {
        (true, true) => "Esc: board",
        (true, false) => "/help · Esc: board",
        (false, true) => "/help",
        (false, false) => "/help · Ctrl-C quits",
    };
    let hint = Line::from(look::caption(hint)).right_aligned();
    if area.height == 1 {
        app.prompt.area = area;
        (&hint).render(area, buffer);
        return Span::styled(format!(" {title} "), if focused { look::STRONG } else { look::QUIET })
            .render(area, buffer);
    }
    app.prompt.draw(look::frame(&title, focused).title_bottom(hint), focused, area, buffer);
}

fn message_lines(app: &App, width: usize) -> Vec<Line<'static>> {
    match &app.message {
        Some(message) => message.lines(width),
        // The transcript, which would say this, does not fit.
        None if app.is_waiting() && width + 2 < BOTH_FIT.into() => kit::wrap(
            "Waiting for a session in this directory. To look around, run `mc-rail demo`.",
            look::ACCENT,
            width,
        ),
        None => Vec::new(),
    }
}

fn draw_completions(lines: Vec<Line>, room: Rect, buffer: &mut Buffer) {
    for (row, line) in room.rows().rev().zip(lines.into_iter().rev()) {
        Clear.render(row, buffer);
        line.render(row, buffer);
    }
}

/// Enough of an id to name its session. Only a random UUID is told from all others by its first group:
/// other ids begin with the time.
fn id_start(id: &str) -> &str {
    let is_random = id.len() == 36 && id.get(13..15) == Some("-4");
    kit::head(id, if is_random { 8 } else { 18 })
}
