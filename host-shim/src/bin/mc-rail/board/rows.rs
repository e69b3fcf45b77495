//! How a session's row looks: one line in a wide window, two in a usual one and three in a narrow one.

use host_shim::board::{Attention, Card, SeenMarks};
use host_shim::brief::Brief;
use host_shim::rail::kit::{self, Content, brief_lines, look};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use std::time::{Duration, UNIX_EPOCH};
use unicode_width::UnicodeWidthStr;

const ONE_LINE_FROM: usize = 150;
const TWO_LINES_FROM: usize = 64;
/// The selection's bar, the symbol and a space.
const LEAD: usize = 3;

pub struct Rows<'a> {
    cards: &'a [Card<'a>],
    selected: Option<usize>,
    marks: &'a SeenMarks,
    /// Of the longest age, so that the verdicts line up.
    age_columns: usize,
}

impl<'a> Rows<'a> {
    pub fn new(cards: &'a [Card<'a>], selected: Option<usize>, marks: &'a SeenMarks) -> Self {
        let age_columns = cards.iter().map(|card| age(card.brief).len()).max().unwrap_or(0);
        Rows { cards, selected, marks, age_columns }
    }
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
        let age = Line::from(Span::styled(format!("  {:>1$}", age(brief), self.age_columns), look::QUIET));
        let verdict =
            if card.has_faulty_log() { format!("{} (log faulty)", brief.verdict()) } else { brief.verdict() };
        let question = brief.question();
        // The goal, and at the far end what the agent asks or that nobody has looked yet.
        let details = |question: Option<&str>, width: usize| {
            let aside = match question {
                Some(question) => {
                    text(question, state, width.saturating_sub(brief.goal().width() + 2).max(width * 3 / 5))
                }
                None => text(if is_new { "unseen" } else { "" }, look::NEW, width),
            };
            let taken = aside.width() + if aside.width() > 0 { 2 } else { 0 };
            let style = if is_old { look::QUIET } else { look::PLAIN };
            apart(text(brief.goal(), style, width.saturating_sub(taken)), aside, width)
        };

        let mut lines = match width {
            ONE_LINE_FROM.. => {
                let (first, second) = ((room * 28 / 100).min(56), (room * 3 / 10).min(52));
                let left = apart(place(first - 2), Line::default(), first);
                let middle = apart(text(&verdict, state, second - age.width()), age, second);
                let rest = details(question, room - first - second - 2);
                vec![[left.spans, middle.spans, vec!["  ".into()], rest.spans].concat().into()]
            }
            TWO_LINES_FROM.. => {
                let shared = room - age.width() - 2;
                let verdict =
                    text(&verdict, state, shared.saturating_sub(brief.place().width()).max(shared / 2));
                let left = place(shared - verdict.width());
                vec![apart(left, [verdict.spans, age.spans].concat().into(), room), details(question, room)]
            }
            _ => {
                let verdict = question.map_or(verdict.clone(), |question| format!("{verdict} · {question}"));
                let verdict = text(&verdict, state, room.saturating_sub(age.width()));
                vec![place(room), apart(verdict, age, room), details(None, room)]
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
