//! Entries as Markdown.

use crate::commands::markdown::{inline, mark};
use host_shim::brief::{self, Brief};
use plugin_api::{EntryKind, RowKind};

const STANDING_ROWS: usize = 5;

/// With a brief, it says how the session stands: the list below tells only how it got there.
pub fn heading(brief: Option<&Brief>) -> String {
    let mut text = "## Session summary\n\n".to_owned();
    if let Some(brief) = brief {
        text += &format!("**Standing:** {}.\n\n", inline(&brief.verdict()));
        let rows = brief.rows.iter().filter(|row| brief::is_trouble(row) || row.kind == RowKind::Tests);
        text.extend(rows.take(STANDING_ROWS).map(|row| format!("{}{}\n\n", mark(row), inline(&row.text))));
    }
    text
}

pub fn item(kind: EntryKind, text: &str) -> String {
    let mark = match kind {
        EntryKind::TestsPassed | EntryKind::Recovered => "✅ ",
        EntryKind::TestsFailed | EntryKind::Failure => "❌ ",
        EntryKind::Warning => "⚠️ ",
        _ => "",
    };
    format!("- {mark}{}", inline(text))
}
