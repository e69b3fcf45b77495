use crate::brief::{AgentState, Brief, is_trouble};
use plugin_api::RowKind;
use std::cmp::Reverse;

/// How much a session wants a person, the most first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Attention {
    Blocked,
    Asked,
    /// It is not at work, and it failed, vanished, fell silent in a step or left a failed row.
    InTrouble,
    /// A failing test is part of the work for as long as that goes on.
    Working,
    Finished,
}

impl Attention {
    const ALL: [Self; 5] = [Self::Blocked, Self::Asked, Self::InTrouble, Self::Working, Self::Finished];

    pub fn of(brief: &Brief) -> Self {
        match brief.state {
            AgentState::Blocked => Self::Blocked,
            AgentState::Asked => Self::Asked,
            AgentState::Working => Self::Working,
            // Silence after words may only be a log that marks no end of a turn.
            AgentState::Silent if brief.row(RowKind::Agent).is_some_and(is_trouble) => Self::InTrouble,
            _ if brief.has_failed() => Self::InTrouble,
            _ => Self::Finished,
        }
    }

    /// Such as `1 blocked` and `2 working`, for each group that has a session.
    pub fn counted<'a>(briefs: impl Iterator<Item = &'a Brief>) -> Vec<String> {
        let mut counts = [0; Self::ALL.len()];
        briefs.for_each(|brief| counts[Self::of(brief) as usize] += 1);
        let groups = Self::ALL.into_iter().zip(counts).filter(|(_, count)| *count > 0);
        groups.map(|(group, count)| format!("{count} {}", group.label())).collect()
    }

    fn label(self) -> &'static str {
        match self {
            Self::Blocked => "blocked",
            Self::Asked => "asked",
            Self::InTrouble => "in trouble",
            Self::Working => "working",
            Self::Finished => "finished",
        }
    }
}

/// The newest first within each group. Those at work go by name, or each step would reorder them.
pub(super) fn rank(brief: &Brief) -> impl Ord + use<'_> {
    let attention = Attention::of(brief);
    let time_ms = if attention == Attention::Working { 0 } else { brief.since_ms };
    (
        attention,
        !brief.has_begun,
        attention == Attention::InTrouble && !brief.has_failed(),
        Reverse(time_ms),
        &brief.repository,
        &brief.session.id,
    )
}
