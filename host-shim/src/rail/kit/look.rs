//! Styles by meaning. They use the terminal's own colours, and each has a symbol or weight that
//! carries the meaning without colour.

use plugin_api::{EntryKind, Outcome};
use ratatui::style::Style;
use ratatui::text::Span;
use ratatui::widgets::{Block, BorderType};

pub const PLAIN: Style = Style::new();
pub const QUIET: Style = Style::new().dim();
pub const STRONG: Style = Style::new().bold();
pub const GOOD: Style = Style::new().green();
pub const BAD: Style = Style::new().red().bold();
/// Not yellow, which is unreadable on white.
pub const WARNING: Style = Style::new().magenta().bold();
pub const ACCENT: Style = Style::new().cyan();
pub const NEW: Style = Style::new().cyan().bold();
pub const SELECTED: Style = Style::new().reversed();

/// How something ended, as a symbol and a space. Green is kept for what was checked.
pub fn mark(outcome: Outcome) -> Span<'static> {
    match outcome {
        Outcome::Succeeded => Span::styled("✓ ", QUIET),
        Outcome::Failed | Outcome::TimedOut => Span::styled("✗ ", BAD),
        Outcome::Cancelled => Span::styled("■ ", PLAIN),
        Outcome::Running => Span::styled("● ", ACCENT),
        _ => Span::styled("○ ", QUIET),
    }
}

/// An entry's symbol, its style, and the style of the text.
pub fn entry(kind: EntryKind) -> (&'static str, Style, Style) {
    match kind {
        EntryKind::Change => ("±", ACCENT, PLAIN),
        EntryKind::TestsPassed | EntryKind::Recovered => ("✓", GOOD, GOOD),
        EntryKind::TestsFailed | EntryKind::Failure => ("✗", BAD, BAD),
        EntryKind::TestsUnknown => ("○", PLAIN, PLAIN),
        EntryKind::Commit => ("◆", ACCENT, PLAIN),
        EntryKind::Published => ("↑", ACCENT, PLAIN),
        EntryKind::Reply => ("»", QUIET, PLAIN.italic()),
        EntryKind::Warning => ("!", WARNING, WARNING),
        EntryKind::Question => ("?", WARNING, WARNING),
        EntryKind::Cancelled => ("■", PLAIN, PLAIN),
        _ => ("•", PLAIN, PLAIN),
    }
}

pub fn word(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Succeeded => "Done",
        Outcome::Failed => "Failed",
        Outcome::TimedOut => "Timed out",
        Outcome::Cancelled => "Cancelled",
        Outcome::Running => "Working",
        _ => "Ended",
    }
}

/// A pane's border, which is heavy while the pane has focus.
pub fn frame(title: &str, focused: bool) -> Block<'static> {
    let (kind, style) = if focused { (BorderType::Thick, ACCENT) } else { (BorderType::Plain, QUIET) };
    Block::bordered()
        .border_type(kind)
        .border_style(style)
        .title(Span::styled(format!(" {title} "), STRONG.not_dim()))
}

/// A remark for a pane's border.
pub fn caption(text: &str) -> Span<'static> {
    if text.is_empty() { Span::raw("") } else { Span::styled(format!(" {text} "), QUIET) }
}
