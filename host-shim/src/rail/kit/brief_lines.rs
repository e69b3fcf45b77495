//! How a brief looks: in a few rows above the prompt, or whole.

use super::clock::Clock;
use super::layout::{fit, row};
use super::look;
use super::wrapping::hang;
use crate::brief::{self, AgentState, Brief};
use plugin_api::{Location, Row, RowKind, RowStatus};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

/// How many rows of the screen a question or a finding may take where there is room. The goal takes two.
const MAX_WRAPPED: usize = 3;

/// One row of the screen, and the records that it rests on.
pub struct BriefLine {
    pub line: Line<'static>,
    pub evidence: Vec<Location>,
    /// The columns at its end that say how many rows are left out.
    pub remark_width: u16,
}

impl BriefLine {
    fn new<'a>(line: Line<'static>, rows: impl IntoIterator<Item = &'a Row>) -> Self {
        let evidence = rows.into_iter().flat_map(|row| row.evidence.iter().cloned()).collect();
        BriefLine { line, evidence, remark_width: 0 }
    }
}

/// The style of a row's symbol, and of its text.
pub fn row_styles(brief: &Brief, row: &Row) -> (Style, Style) {
    match (row.kind, row.status) {
        (RowKind::Goal, _) => (look::QUIET, look::STRONG),
        (RowKind::Question, _) => (look::WARNING, look::WARNING),
        (_, RowStatus::Failed) => (look::BAD, look::BAD),
        (_, RowStatus::Stale | RowStatus::Unknown) => (look::WARNING, look::WARNING.not_bold()),
        (RowKind::Agent, _) => (look::QUIET, look::PLAIN),
        _ if is_work(row) => (look::ACCENT, look::PLAIN),
        (_, RowStatus::Ok) if !brief.has_failed() => (look::GOOD, look::GOOD),
        _ => (look::PLAIN, look::PLAIN),
    }
}

/// The style of [`Brief::symbol`] and of the state beside it.
pub fn state_style(brief: &Brief) -> Style {
    match brief.state {
        state if state.needs_you() => look::WARNING,
        AgentState::Working => look::ACCENT,
        _ if brief.has_failed() => look::BAD,
        _ if brief.rows.iter().any(brief::is_trouble) => look::WARNING.not_bold(),
        _ if brief.symbol() == "✓" => look::GOOD,
        _ => look::PLAIN,
    }
}

/// What stands before a row's text.
pub fn row_lead(brief: &Brief, row: &Row) -> Span<'static> {
    let lead = if row.kind == RowKind::Goal { "Goal:" } else { brief::symbol(row) };
    Span::styled(format!("{lead} "), row_styles(brief, row).0)
}

/// Every row, wrapped.
pub fn whole(brief: &Brief, width: usize) -> Vec<Line<'static>> {
    brief.rows.iter().flat_map(|row| wrapped(brief, row, width, usize::MAX)).collect()
}

/// At most `height` rows: where and in what state, the goal, and then the worst first.
pub fn glance(brief: &Brief, width: usize, height: usize) -> Vec<BriefLine> {
    let (state, place) = (state(brief), place(brief, width));
    let agent = brief.row(RowKind::Agent);
    let mut rows: Vec<&Row> = brief.rows.iter().collect();
    // The state says it all.
    rows.retain(|&row| Some(row) != agent || brief.state != AgentState::Cancelled);
    let mut lines = match width.checked_sub(place.width() + state.width()).filter(|&gap| gap >= 2) {
        Some(gap) => {
            let spans = place.spans.into_iter().chain([Span::raw(" ".repeat(gap))]).chain(state.spans);
            vec![BriefLine::new(spans.collect(), agent)]
        }
        // The state needs a row of its own, which the agent's step or words may as well share.
        None => {
            // Last words may be the very claim that is false, and must not stand above the failure.
            let may_lead = |agent: &&Row| {
                rows.contains(agent) && (brief.state == AgentState::Working || !brief.has_failed())
            };
            let shared = agent
                .filter(may_lead)
                .filter(|agent| !brief::is_trouble(agent) && state.width() + 12 <= width);
            rows.retain(|&row| Some(row) != shared);
            let state = match shared {
                Some(agent) => {
                    row([state.spans, vec![" · ".into()]].concat(), &agent.text, look::PLAIN, width)
                }
                None => state,
            };
            vec![BriefLine::new(place, None), BriefLine::new(state, agent)]
        }
    };
    lines.extend(condensed(brief, rows, width, height.saturating_sub(lines.len()), "in /brief"));
    lines.truncate(height);
    lines
}

/// The brief's rows alone, in at most `height` rows. The last tells how many more are found `elsewhere`.
pub fn rows(brief: &Brief, width: usize, height: usize, elsewhere: &str) -> Vec<BriefLine> {
    condensed(brief, brief.rows.iter().collect(), width, height, elsewhere)
}

fn condensed(brief: &Brief, rows: Vec<&Row>, width: usize, room: usize, elsewhere: &str) -> Vec<BriefLine> {
    let overflow = |row: &Row| wrapped(brief, row, width, MAX_WRAPPED).len() - 1;
    let wanted: usize = rows.iter().filter(|row| is_urgent(row)).map(|row| overflow(row)).sum();
    let mut groups = grouped(rows, room.saturating_sub(wanted));
    // The agent's words are in the transcript, and worth neither a cut finding nor a remark.
    let is_words = |row: &Row| row.kind == RowKind::Agent && !brief::is_trouble(row);
    if groups.len() + wanted > room && brief.state != AgentState::Working {
        groups.retain(|group| !is_words(group[0]));
    }
    let left_out = groups.split_off(room.min(groups.len()));
    let more = left_out.iter().flatten().filter(|row| !is_words(row)).count();
    let remark = match width {
        60.. => format!(" +{more} {elsewhere}"),
        _ => format!(" +{more}"),
    };
    let urgent_room = wanted.min(room - groups.len());
    let (mut lines, mut spare, goal_room) = (Vec::new(), urgent_room, room - groups.len() - urgent_room);
    for (index, group) in groups.iter().enumerate() {
        let extra = match group[..] {
            [row] if row.kind == RowKind::Goal => goal_room.min(1),
            [row] if is_urgent(row) => {
                let extra = overflow(row).min(spare);
                spare -= extra;
                extra
            }
            _ => 0,
        };
        if extra > 0 {
            let parts = wrapped(brief, group[0], width, 1 + extra);
            lines.extend(parts.into_iter().map(|line| BriefLine::new(line, [group[0]])));
            continue;
        }
        let remark_width = if more > 0 && index + 1 == groups.len() { remark.width() as u16 } else { 0 };
        let room = width.saturating_sub(remark_width.into());
        let mut line = group_line(brief, group, room);
        if remark_width > 0 {
            let gap = " ".repeat(room.saturating_sub(line.width()));
            line.push_span(Span::styled(gap + &remark, look::NEW));
        }
        lines.push(BriefLine { remark_width, ..BriefLine::new(line, group.iter().copied()) });
    }
    lines
}

/// One row of the brief in at most `height` lines, of which the last shows any cut.
fn wrapped(brief: &Brief, of: &Row, width: usize, height: usize) -> Vec<Line<'static>> {
    let style = row_styles(brief, of).1;
    let wrap = |text| hang(vec![row_lead(brief, of)], text, style, 2, width);
    let mut lines = wrap(&of.text);
    if lines.len() > height && of.kind == RowKind::Question {
        lines = wrap(brief::short_text(of));
    }
    if lines.len() > height {
        let rest: Vec<String> = lines.drain(height - 1..).map(|line| line.to_string()).collect();
        lines.push(row(vec!["  ".into()], &rest.join(" "), style, width));
    }
    lines
}

/// Whether its end matters as much as its start.
fn is_urgent(row: &Row) -> bool {
    row.kind == RowKind::Question || brief::is_trouble(row)
}

fn is_work(row: &Row) -> bool {
    let kinds = [RowKind::Changes, RowKind::Commit, RowKind::Published, RowKind::Git];
    kinds.contains(&row.kind) && !brief::is_trouble(row)
}

/// Each row alone if they fit. Else the work shares one line, and then all that passed does.
fn grouped(rows: Vec<&Row>, room: usize) -> Vec<Vec<&Row>> {
    let mut groups: Vec<Vec<&Row>> = rows.into_iter().map(|row| vec![row]).collect();
    let passed = |row: &Row| row.status == RowStatus::Ok && !is_work(row);
    for belongs in [is_work as fn(&Row) -> bool, passed] {
        if groups.len() > room {
            groups.dedup_by(|next, group| {
                let merges = belongs(next[0]) && belongs(group[0]);
                group.extend(next.iter().filter(|_| merges));
                merges
            });
        }
    }
    groups
}

fn group_line(brief: &Brief, group: &[&Row], width: usize) -> Line<'static> {
    let first = group[0];
    let joined = |text: fn(&Row) -> &str| group.iter().map(|row| text(row)).collect::<Vec<_>>().join(" · ");
    let lead = row_lead(brief, first);
    let mut text = joined(|row| &row.text);
    // A long text has what matters most first, unless it is a question. Several must each get a word in.
    if (group.len() > 1 || first.kind == RowKind::Question) && lead.width() + text.width() > width {
        text = joined(brief::short_text);
    }
    row(vec![lead], &text, row_styles(brief, first).1, width)
}

fn state(brief: &Brief) -> Line<'static> {
    let word = match brief.state {
        _ if !brief.has_begun => return Line::from(Span::styled("no turn yet", look::QUIET)),
        AgentState::Done if brief.has_failed() => "ended",
        state => state.name(),
    };
    let mut line = Line::from(Span::styled(format!("{} {word}", brief.symbol()), state_style(brief).bold()));
    line.extend(Clock::at(brief.since_ms).map(|time| Span::styled(format!(" {}", time.ago()), look::QUIET)));
    line
}

/// The repository, the branch and the agent. The first two share what the agent's name leaves.
pub fn place(brief: &Brief, width: usize) -> Line<'static> {
    let agent = brief.session.agent.label();
    let names = [&brief.repository, &brief.branch];
    let room = width.saturating_sub(agent.width() + 3 * names.iter().filter(|name| !name.is_empty()).count());
    let repository = fit(names[0], room.saturating_sub(names[1].width()).max(room / 2));
    let branch = fit(names[1], room - repository.width());
    let named =
        [(repository, look::STRONG), (branch, look::PLAIN)].into_iter().filter(|(name, _)| !name.is_empty());
    let spans = named.flat_map(|(name, style)| [Span::styled(name, style), Span::styled(" · ", look::QUIET)]);
    spans.chain([Span::raw(agent)]).collect()
}
