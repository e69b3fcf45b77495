//! The lines that an edit changed, from every agent.

use crate::opencode;
use crate::recorded::{home, listed};
use crate::story::events;
use mc_rail_tests::artifacts;
use plugin_api::{Event, EventKind, FileAction, Outcome};

fn recorded(name: &str) -> Vec<Event> {
    let sandbox = name.strip_prefix("opencode/").map_or_else(|| home(name), |name| opencode::home(name).0);
    events(&listed(&sandbox))
}

/// Each must follow the result that names its file.
fn diffs(events: &[Event]) -> Vec<&Event> {
    let is_diff = |event: &&Event| event.kind == EventKind::LinesChanged;
    for (index, diff) in events.iter().enumerate().filter(|(_, event)| is_diff(event)) {
        let result = events[..index].iter().rfind(|event| event.kind == EventKind::ToolFinished).unwrap();
        assert!(result.files.iter().any(|file| file.path == diff.title && file.action != FileAction::Read));
    }
    events.iter().filter(is_diff).collect()
}

#[track_caller]
fn assert_mends_the_cart(name: &str, events: &[Event]) {
    let has_line =
        |diff: &Event, sign| diff.text.lines().any(|line| line.starts_with(sign) && line.len() > 10);
    let is_it = |diff: &&Event| diff.title.ends_with("cart.py") && has_line(diff, '-') && has_line(diff, '+');
    assert!(diffs(events).iter().any(is_it), "{name}: {:#?}", diffs(events));
}

#[test]
fn every_agent_s_edit_gives_its_lines() {
    for name in [
        "claude-code/2.1.358/fix",
        "codex/0.177.3/stale-pass",
        "copilot-cli/1.0.102/fix-bug",
        "copilot-cli/1.0.102/patch",
        "gemini-cli/0.72.0/fix-bug",
        "opencode/1.19.5/fix-bug",
        "opencode/1.19.5/patch",
        "opencode/2.2.5/fix-bug",
        "opencode/2.2.5/patch",
        "pi/1.10.0/fix-bug",
        "pi/1.10.0/code-mode",
    ] {
        assert_mends_the_cart(name, &recorded(name));
    }
    assert_mends_the_cart("Mission Control", &events(&artifacts::recording("0.104.0/fix-bug")));
}

#[test]
fn an_edit_that_failed_gives_none() {
    for name in ["copilot-cli/1.0.102", "gemini-cli/0.72.0", "opencode/2.2.5", "pi/1.10.0"] {
        let events = recorded(&format!("{name}/tool-errors"));
        assert!(diffs(&events).iter().all(|diff| !diff.text.contains("no such text")), "{name}");
        assert!(events.iter().any(|event| event.outcome == Outcome::Failed));
    }
}
