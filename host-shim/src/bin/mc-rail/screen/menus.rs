//! What the dialogs say: help, the brief, sessions and plugins.

use super::action::Action;
use super::dialog::{Dialog, DialogItem};
use super::plugins::PluginRequest;
use super::slash;
use host_shim::Folders;
use host_shim::brief::Brief;
use host_shim::plugins::{Finding, Listing, ListingState, Verdict};
use host_shim::rail::kit::{self, brief_lines, look};
use host_shim::sessions;
use host_shim::text::counted;
use plugin_api::Row;

pub type Menu = Dialog<Action>;

const KEYS: &[(&str, &str)] = &[
    ("Alt-1, Alt-2", "Activity tab, Summary tab"),
    ("Tab, Shift-Tab", "Next pane, previous pane; Esc returns to the prompt"),
    ("↑ ↓ PgUp PgDn", "Scroll the pane; also Home, End and the wheel"),
    ("Enter", "In Summary: start or stop. At the prompt: send"),
    ("→ or a click", "On an entry or a row of the brief: show its evidence"),
    ("Ctrl-J", "A new line in the prompt; ↑ recalls earlier ones"),
    ("Ctrl-C", "Clear the prompt; if it is empty, quit"),
];
/// Of the files or commits that a row of the brief sums up.
const LISTED_ITEMS: usize = 12;

pub const LOOKING: &str = "Looking… · Type to filter · Esc closes";
pub const CHOOSING: &str = "Type to filter · Enter opens · Esc closes";

pub fn help() -> Menu {
    let lines = KEYS.iter().copied().chain(slash::commands());
    Menu::new(
        "Help",
        "Esc closes",
        lines.map(|(name, text)| DialogItem::new(&format!("{name:18}"), text)).collect(),
        None,
    )
}

pub fn brief(brief: &Brief) -> Menu {
    let item = |row: &Row| {
        // One item only repeats the row.
        let listed = row.items.iter().take(if row.items.len() > 1 { LISTED_ITEMS } else { 0 });
        let mut details: Vec<_> = listed.map(|item| ("    ", item.clone())).collect();
        if let rest @ 1.. = row.items.len().saturating_sub(LISTED_ITEMS) {
            details.push(("    ", format!("and {}", counted(rest, "other"))));
        }
        DialogItem {
            label: brief_lines::row_lead(brief, row),
            text: row.text.clone(),
            style: brief_lines::row_styles(brief, row).1,
            details,
            choice: (!row.evidence.is_empty()).then(|| Action::ShowEvidence(row.evidence.clone())),
        }
    };
    let title = format!("Brief · {} · {}", brief.verdict(), brief.place());
    let selected = (!brief.rows.is_empty()).then_some(0);
    Menu::new(&title, "Enter shows evidence · Esc closes", brief.rows.iter().map(item).collect(), selected)
}

/// Reads each session only when its item is asked for.
pub fn sessions(
    folders: &Folders,
    everywhere: bool,
    current: Option<String>,
) -> impl Iterator<Item = DialogItem<Action>> + use<> {
    let previews = sessions::list(folders, everywhere);
    let ids = sessions::short_ids(&previews.iter().map(|preview| &preview.session).collect::<Vec<_>>());
    previews.into_iter().zip(ids).map(move |(preview, id)| {
        let brief = Brief::outline(&preview.session, true);
        let label = format!("{}{} ", bullet(current.as_ref() == Some(&preview.session.id)), brief.place());
        let text = format!("· {} · {} · {id}", brief.verdict(), kit::age(preview.modified));
        DialogItem {
            details: vec![("  › ", brief.goal().to_owned()), ("  » ", preview.latest_entry)],
            choice: Some(Action::OpenSession(preview.session)),
            ..DialogItem::new(&label, text)
        }
    })
}

pub fn plugins(mut listings: Vec<Listing>) -> Menu {
    // A choice is by name, so a copy that another of its name hides is none.
    listings.retain(|plugin| plugin.state != ListingState::Shadowed);
    let selected = listings.iter().position(|plugin| plugin.selected).or((!listings.is_empty()).then_some(0));
    let items = listings.into_iter().map(|plugin| {
        let label = format!("{}{} ", bullet(plugin.selected), plugin.name);
        DialogItem {
            style: if plugin.state == ListingState::Ready { look::PLAIN } else { look::BAD },
            details: vec![
                ("  ", plugin.description),
                ("  ", plugin.file.map_or("built in".into(), |file| file.display().to_string())),
            ],
            choice: Some(Action::Plugins(PluginRequest::Use { name: plugin.name, global: false })),
            ..DialogItem::new(&label, format!("{} · {}", plugin.version, plugin.state))
        }
    });
    Menu::new("Plugins", "Enter uses it here · Esc closes", items.collect(), selected)
}

pub fn plugin_check(findings: Vec<Finding>) -> Menu {
    let fails = findings.iter().any(|finding| finding.verdict.is_failure());
    let items = findings.into_iter().map(|Finding { name, description, verdict, .. }| {
        let (symbol, style, text) = match verdict {
            Verdict::Passed => ('✓', look::PLAIN, description.to_owned()),
            Verdict::Warning(text) => ('!', look::WARNING, text),
            Verdict::Failed(text) | Verdict::Hung(text) | Verdict::Crashed(text) => ('✗', look::BAD, text),
            _ => ('○', look::QUIET, "Skipped.".into()),
        };
        DialogItem { style, ..DialogItem::new(&format!("{symbol} {name} "), text) }
    });
    Menu::new(
        if fails { "The plugin fails" } else { "The plugin passes" },
        "Esc closes",
        items.collect(),
        None,
    )
}

fn bullet(in_use: bool) -> &'static str {
    if in_use { "● " } else { "  " }
}
