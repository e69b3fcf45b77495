//! Where each part of the board goes.

use super::rows::{Rows, apart};
use super::view::{BoardView, filtered};
use crate::terminal::Footnote;
use host_shim::board::{Attention, Card, SeenMarks};
use host_shim::rail::kit::{self, Content, brief_lines, look};
use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::Widget;
use std::time::Instant;

/// What the board's footer tells of things that are not the board's own.
pub struct Footing<'a> {
    pub marks: &'a SeenMarks,
    pub alerts_are_on: bool,
    pub can_go_back: bool,
}

pub fn draw(view: &mut BoardView, footing: Footing, screen: Rect, buffer: &mut Buffer) {
    view.ages = (Instant::now(), view.ages_now());
    let (cards, width) = (filtered(&view.board, &view.filter), usize::from(screen.width));
    let selected = view.position(&cards);
    let mut foot: Vec<Line> = view.message.iter().flat_map(|message| message.lines(width - 2)).collect();
    foot.extend(
        view.board.notices().into_iter().flat_map(|notice| Footnote::Problem(notice).lines(width - 2)),
    );
    foot.truncate(usize::from(screen.height / 5));
    foot.extend(keys(view, &footing, width - 2));
    // Its height never depends on the selection, so that moving that moves no row.
    let brief_height = if cards.is_empty() { 0 } else { (screen.height / 3).clamp(3, 14) };
    let [list, brief, foot_area] =
        screen.layout(&Layout::vertical([Fill(1), Length(brief_height), Length(foot.len() as u16)]));
    Text::from(foot).render(foot_area.inner(Margin::new(1, 0)), buffer);

    let title = match view.board.unread() {
        0 => counts(&view.board.cards(), width),
        unread => format!("reading {unread} more…"),
    };
    let frame = look::frame(&kit::fit(&format!("Board · {title}"), width - 4), false);
    let inner = frame.inner(list);
    frame.render(list, buffer);
    let rows = Rows::new(&cards, selected, footing.marks);
    view.scroll.place(inner);
    selected.iter().for_each(|&index| view.scroll.reveal(&rows, index));
    view.scroll.draw(&rows, inner, buffer);
    if rows.count() == 0 {
        let text = match view.board.unread() {
            0 if view.filter.is_empty() => &view.waiting_for[..],
            0 => "No session has these words. Esc shows all again.",
            _ => "",
        };
        let inner = inner.inner(Margin::new(1, 0));
        Text::from(kit::wrap(text, look::PLAIN, inner.width.into())).render(inner, buffer);
    }
    if rows.count() > 0 {
        view.room = (usize::from(inner.height) / rows.lines(0, inner.width.into()).len()).max(1);
    }
    selected.iter().for_each(|&index| draw_brief(&cards[index], brief, buffer));
    view.drawn = cards.iter().map(|card| card.brief.session.id.clone()).collect();
}

/// Such as `1 blocked · 2 working`. What matters least is at the end, where a narrow window cuts it.
fn counts(cards: &[Card], width: usize) -> String {
    let counts = Attention::counted(cards.iter().map(|card| card.brief));
    if counts.is_empty() { "no session".into() } else { counts.join(if width < 60 { ", " } else { " · " }) }
}

fn draw_brief(card: &Card, area: Rect, buffer: &mut Buffer) {
    let inner = area.inner(Margin::new(2, 1));
    let (width, height) = (usize::from(inner.width), usize::from(inner.height));
    let notices = card.notices.iter().copied().flatten();
    let mut lines: Vec<Line> = notices
        .map(|text| kit::row(vec![Span::styled("! ", look::WARNING)], text, look::WARNING, width))
        .collect();
    lines.truncate(height / 3 + 1);
    let (whole, room) = (brief_lines::whole(card.brief, width), height.saturating_sub(lines.len()));
    match whole.len() <= room {
        true => lines.extend(whole),
        false => lines.extend(
            brief_lines::rows(card.brief, width, room, "in its rail").into_iter().map(|row| row.line),
        ),
    }
    look::frame(&kit::fit(&format!("Brief · {}", card.brief.place()), width), false).render(area, buffer);
    Text::from(lines).render(inner, buffer);
}

fn keys(view: &BoardView, footing: &Footing, width: usize) -> Vec<Line<'static>> {
    if view.is_typing {
        let typed = Line::from(vec![
            "/".into(),
            kit::fit(&view.filter, width / 2).into(),
            Span::styled(" ", look::SELECTED),
        ]);
        return vec![apart(typed, Line::from(Span::styled("Esc clears", look::QUIET)), width)];
    }
    let filter = if view.filter.is_empty() {
        "filter".into()
    } else {
        format!("“{}”", kit::fit(&view.filter, 12))
    };
    let escape = if view.filter.is_empty() {
        footing.can_go_back.then_some(("Esc", "back"))
    } else {
        Some(("Esc", "all"))
    };
    let alerts = if footing.alerts_are_on { "mute" } else { "unmute" };
    let keys = [("↑↓", "select"), ("Enter", "rail"), ("t", "tmux pane"), ("/", &filter), ("a", alerts)];
    let mut lines = vec![Line::default()];
    for (key, meaning) in keys.into_iter().chain(escape).chain([("q", "quit")]) {
        let spans = [Span::styled(key, look::STRONG), Span::styled(format!(" {meaning}  "), look::QUIET)];
        let needed = spans.iter().map(Span::width).sum::<usize>() - 2;
        match lines.last_mut().filter(|line| line.width() + needed <= width) {
            Some(line) => line.extend(spans),
            None => lines.push(spans.into_iter().collect()),
        }
    }
    lines
}
