//! The words for the summarizer's state.

use super::kit::{Clock, look};
use plugin_api::{State, Status};
use ratatui::text::Span;

/// Whether the button stops. After a pause it starts, which tries again.
pub(super) fn is_on(state: State) -> bool {
    matches!(state, State::Waiting | State::Running | State::Retrying)
}

pub(super) fn button(state: State) -> Span<'static> {
    Span::styled(if is_on(state) { "[ Stop ]" } else { "[ Start ]" }, look::STRONG)
}

pub(super) fn state(status: &Status) -> Span<'static> {
    match status.state {
        State::Waiting => Span::styled("Waiting", look::ACCENT),
        State::Running => Span::styled("Running", look::NEW),
        State::Retrying => match Clock::at(status.retry_at_ms) {
            Some(time) => Span::styled(format!("Retry {}", time.second()), look::WARNING),
            None => Span::styled("Retrying", look::WARNING),
        },
        State::Paused => Span::styled("Paused", look::BAD),
        State::Loading => Span::styled("Loading", look::QUIET),
        _ => Span::raw("Stopped"),
    }
}

/// What summarizing has cost, once it has cost anything.
pub(super) fn usage(status: &Status) -> Option<String> {
    let tokens = match status.tokens {
        tokens @ ..1_000 => tokens.to_string(),
        tokens @ ..100_000 => format!("{:.1}k", tokens as f64 / 1e3),
        tokens @ ..1_000_000 => format!("{}k", tokens / 1_000),
        tokens => format!("{:.1}M", tokens as f64 / 1e6),
    };
    (status.requests > 0 || status.tokens > 0).then(|| format!("{} req {tokens} tok", status.requests))
}
