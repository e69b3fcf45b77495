//! A brief in a few words.

use super::joined::Brief;
use super::state::AgentState;
use plugin_api::{Row, RowKind, RowStatus, TestStanding};

/// For a row whose plugin gave it no short text.
const SHORT_CHARACTERS: usize = 60;
const DETAIL_CHARACTERS: usize = 80;

/// Whether the row is a reason to look.
pub fn is_trouble(row: &Row) -> bool {
    row.status >= RowStatus::Unknown
}

/// The row's few words, or all of them where it has none.
pub fn short_text(row: &Row) -> &str {
    if row.short_text.is_empty() { &row.text } else { &row.short_text }
}

/// One column that tells a row's kind and status without colour.
pub fn symbol(row: &Row) -> &'static str {
    match (row.kind, row.status) {
        (RowKind::Question, _) => "?",
        (RowKind::Claim, RowStatus::Failed) => "!",
        (_, RowStatus::Failed) => "✗",
        (_, RowStatus::Stale) => "~",
        (_, RowStatus::Unknown) => "○",
        (RowKind::Agent, _) => "»",
        (RowKind::Changes | RowKind::Git, _) => "±",
        (RowKind::Commit, _) => "◆",
        (RowKind::Published, _) => "↑",
        (_, RowStatus::Ok) => "✓",
        _ => "•",
    }
}

impl Brief {
    /// Such as `shop · fix-discount · Claude Code`.
    pub fn place(&self) -> String {
        let parts = [&self.repository, &self.branch, self.session.agent.label()];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
    }

    /// The worst of what the plugin and git found, if anything is amiss.
    pub fn worst(&self) -> Option<&Row> {
        self.rows.iter().find(|row| is_trouble(row) && row.kind != RowKind::Agent)
    }

    /// The worst finding in a few words, else that the tests pass. Empty when there is neither.
    pub fn finding(&self) -> String {
        let pass =
            || self.row(RowKind::Tests).filter(|_| self.tests == TestStanding::Passed && !self.has_failed());
        match self.worst().or_else(pass) {
            Some(row) if row.short_text.is_empty() => log_text::clip(&row.text, SHORT_CHARACTERS),
            // One suite's count would be taken for that of all.
            Some(row)
                if !is_trouble(row)
                    && self.rows.iter().filter(|row| row.kind == RowKind::Tests).count() > 1 =>
            {
                "tests pass".into()
            }
            Some(row) => row.short_text.clone(),
            None => String::new(),
        }
    }

    /// The state and the finding, such as `done, but 2 tests fail`.
    pub fn verdict(&self) -> String {
        let (state, finding) = (self.state.name(), self.finding());
        match self.state {
            _ if !self.has_begun => "no turn yet".into(),
            _ if finding.is_empty() => state.into(),
            AgentState::Done if self.worst().is_some() => format!("{state}, but {finding}"),
            _ => format!("{state}, {finding}"),
        }
    }

    /// One column for the whole session. It is a tick only when tests pass and nothing is amiss.
    pub fn symbol(&self) -> &'static str {
        match (self.state, self.worst()) {
            (AgentState::Blocked | AgentState::Asked, _) => "?",
            (AgentState::Working, _) => "●",
            (AgentState::Failed | AgentState::Gone, _) => "✗",
            (_, Some(row)) => symbol(row),
            (AgentState::Cancelled, _) => "■",
            (AgentState::Silent, _) => "○",
            (AgentState::Done, _) if self.tests == TestStanding::Passed => "✓",
            (AgentState::Done, _) => "•",
        }
    }

    /// What the agent waits to be told, without what leads up to it.
    pub fn question(&self) -> Option<&str> {
        self.row(RowKind::Question).map(short_text)
    }

    /// The verdict, with what the agent asks, or why its turn failed.
    pub fn headline(&self) -> String {
        let failed_turn = || self.row(RowKind::Agent).filter(|_| self.state == AgentState::Failed);
        let detail = self.question().or_else(|| Some(&failed_turn()?.text));
        let detail = detail.map(|text| format!(" · {}", log_text::clip(text, DETAIL_CHARACTERS)));
        self.verdict() + &detail.unwrap_or_default()
    }

    /// For a status line.
    pub fn line(&self) -> String {
        let line = format!("{} {}", self.symbol(), self.headline());
        // To tmux these open a style, a format and a command.
        line.replace("#[", "# [").replace("#{", "# {").replace("#(", "# (")
    }
}
