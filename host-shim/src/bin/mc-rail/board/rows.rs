//! How a session's row looks: one line in a wide window, two in a usual one and three in a narrow one.

use host_shim::board::{Attention, Card, SeenMarks};
use host_shim::brief::Brief;
use host_shim::rail::kit::{self, Content, brief_lines, look};
use plugin_api::RowKind;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use std::time::{Duration, UNIX_EPOCH};
use unicode_width::UnicodeWidthStr;

const ONE_LINE_FROM: usize = 130;
const TWO_LINES_FROM: usize = 64;
/// The selection's bar, the symbol and a space.
const LEAD: usize = 3;
/// Such as ` 12 days`.
const AGE_COLUMNS: usize = 8;

pub struct Rows<'a> {
    pub cards: &'a [Card<'a>],
    pub selected: Option<usize>,
    pub marks: &'a SeenMarks,
}

impl Content for Rows<'_> {
    fn count(&self) -> usize {
        self.cards.len()
    }

    fn lines(&self, index: usize, width: usize) -> Vec<Line<'static>> {
        let (card, room) = (&self.cards[index], width.saturating_sub(LEAD + 1));
        let (brief, is_selected) = (card.brief, self.selected == Some(index));
        let is_new = self.marks.is_new(brief) && !brief.state.needs_you();
        let is_old = !is_new && Attention::of(brief) == Attention::Finished;
        let state = brief_lines::state_style(brief);
        let text =
            |text: &str, style: Style, width: usize| Line::from(Span::styled(kit::fit(text, width), style));
        let place = |width| {
            let place = brief_lines::place(brief, width);
            place
                .spans
                .into_iter()
                .map(|span| if is_old { span.patch_style(Style::new().not_bold()) } else { span })
                .collect()
        };
        let age = Line::from(Span::styled(format!(" {:>7}", age(brief)), look::QUIET));
        let verdict_line = |verdict: &str, width| {
            kit::row(vec![Span::styled(if is_new { "new · " } else { "" }, look::NEW)], verdict, state, width)
        };
        let verdict = if card.notices[0].is_empty() {
            brief.verdict()
        } else {
            format!("{} (log faulty)", brief.verdict())
        };
        let goal = |width| text(brief.goal(), if is_old { look::QUIET } else { look::PLAIN }, width);
        let question = brief.row(RowKind::Question).map(|row| &row.text[..]);

        let mut lines = match width {
            ONE_LINE_FROM.. => {
                let (first, second) = ((room * 3 / 10).min(52), (room * 3 / 10).min(60));
                let verdict = question.map_or(verdict.clone(), |question| format!("{verdict} · {question}"));
                let left = apart(place(first - 2), Line::default(), first);
                let middle = apart(verdict_line(&verdict, second), age, second + AGE_COLUMNS);
                let rest = goal(room.saturating_sub(first + second + AGE_COLUMNS + 2));
                vec![[left.spans, middle.spans, vec!["  ".into()], rest.spans].concat().into()]
            }
            TWO_LINES_FROM.. => {
                let shared = room - age.width() - 2;
                let verdict =
                    verdict_line(&verdict, shared.saturating_sub(brief.place().width()).max(shared * 4 / 9));
                let left = place(shared - verdict.width());
                let question = text(
                    question.unwrap_or(""),
                    state,
                    room.saturating_sub(brief.goal().width() + 2).max(room * 3 / 5),
                );
                let goal =
                    goal(room.saturating_sub(question.width() + if question.width() > 0 { 2 } else { 0 }));
                vec![
                    apart(left, [verdict.spans, age.spans].concat().into(), room),
                    apart(goal, question, room),
                ]
            }
            _ => {
                let verdict = verdict_line(&verdict, room.saturating_sub(age.width()));
                vec![place(room), apart(verdict, age, room), goal(room)]
            }
        };
        for (row, line) in lines.iter_mut().enumerate() {
            let bar = Span::styled(if is_selected { "▌" } else { " " }, look::NEW);
            let symbol =
                Span::styled(format!("{} ", if row == 0 { brief.symbol() } else { " " }), state.bold());
            line.spans.splice(0..0, [bar, symbol]);
        }
        if is_selected {
            lines[0]
                .spans
                .iter_mut()
                .skip(2)
                .take(1)
                .for_each(|name| name.style = name.style.patch(look::SELECTED));
        }
        lines
    }
}

/// Empty if the log has no times.
pub fn age(brief: &Brief) -> String {
    let time_ms = u64::try_from(brief.since_ms).ok().filter(|&time_ms| time_ms > 0);
    time_ms.map(|time_ms| kit::age(UNIX_EPOCH + Duration::from_millis(time_ms))).unwrap_or_default()
}

/// One at each end of `width` columns.
pub fn apart(left: Line<'static>, right: Line<'static>, width: usize) -> Line<'static> {
    let gap = " ".repeat(width.saturating_sub(left.width() + right.width()));
    [left.spans, vec![gap.into()], right.spans].concat().into()
}
