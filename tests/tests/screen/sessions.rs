//! Finding, awaiting and choosing sessions.

use crate::support::*;
use mc_rail_tests::log::Log;
use mc_rail_tests::sandbox::Sandbox;
use mc_rail_tests::terminal::{Terminal, key};
use serde_json::json;
use std::fs::File;
use std::time::{Duration, SystemTime};

/// `s` is the newest; `older` has a saved entry; `away` is another directory's.
pub fn three() -> Sandbox {
    let (sandbox, _) = asked();
    let (older, mut away) = (Log::new(&sandbox, "older"), Log::new(&sandbox, "away"));
    older.user("Write the manual").commit("39e420b", "Add the manual");
    sandbox.run(&["summarize", "older"]).ok();
    away.cwd = "/srv/blog".into();
    away.user("Tidy the drafts");
    for (id, minutes) in [("s", 90), ("older", 200), ("away", 5000)] {
        let log = File::open(sandbox.home.join(format!("sessions/{id}.jsonl"))).unwrap();
        log.set_modified(SystemTime::now() - Duration::from_secs(minutes * 60)).unwrap();
    }
    sandbox
}

#[test]
fn the_picker_opens_a_session_by_key_or_click_with_its_saved_entries() {
    let sandbox = three();
    let terminal = open(&sandbox);
    terminal.press(key::ALT_2).submit("/sessions").wait_in("Sessions", "Write the manual");
    terminal.press(key::DOWN).press(key::ENTER).wait_for("Goal: Write the manual");
    terminal.wait_in("Summary", "Committed 39e420b");
    assert!(!terminal.pane(TRANSCRIPT).contains("cart"));
    terminal.submit("/sessions").click("› Fix the cart total").wait_for("Goal: Fix the cart total");
    terminal.wait_in("Summary", "No entries yet");
}

#[test]
fn the_picker_lists_what_the_command_lists() {
    let sandbox = three();
    let terminal = open(&sandbox);
    for (arguments, count) in [(&["sessions"][..], 2), (&["sessions", "--all"], 3)] {
        let listed = sandbox.run(&[arguments, &["--format", "json"]].concat()).json();
        terminal.submit(&format!("/{}", arguments.join(" "))).wait_for("Enter opens");
        let pane = terminal.pane("Sessions");
        assert_eq!((listed.len(), pane.matches("Mission Control").count()), (count, count));
        for field in
            listed.iter().flat_map(|session| ["id", "first_prompt", "latest_entry"].map(|key| &session[key]))
        {
            assert!(pane.contains(field.as_str().unwrap()), "{field} in:\n{pane}");
        }
        terminal.press(key::ESC).wait_gone("Sessions");
    }
}

#[test]
fn the_picker_filters_as_one_types() {
    let sandbox = three();
    let terminal = open(&sandbox);
    terminal
        .submit("/sessions --all")
        .press("drafts tidy")
        .wait_in("Sessions with “drafts tidy”", "Tidy the drafts");
    terminal.press("x").wait_for("None has these words.");
    terminal.press(key::ENTER).press(key::BACKSPACE).press(key::ENTER).wait_for("Goal: Tidy the drafts");
}

#[test]
fn an_unknown_id_changes_nothing() {
    let (sandbox, _log) = asked();
    let screen =
        open(&sandbox).submit("/sessions nowhere").wait_for("There is no session or log named nowhere");
    assert!(screen.contains("Goal: Fix the cart total"), "{screen}");
}

#[test]
fn with_no_session_it_points_to_the_demo_and_opens_the_first_that_appears() {
    for columns in [40, 100] {
        let sandbox = Sandbox::default();
        let terminal = Terminal::sized(&sandbox, &[], columns, 24);
        terminal.wait_for("mc-rail demo");
        terminal.submit("/sessions").wait_for("No session was found.");
        Log::new(&sandbox, "s").user("Fix the cart total").write("cart.py");
        terminal.wait_in("Session files", "cart.py W");
        terminal.press("x").wait_draft("x");
        assert!(!terminal.text().contains("demo"));
    }
}

#[test]
fn a_screen_with_no_session_named_follows_a_clear_and_announces_other_sessions() {
    let sandbox = Sandbox::default();
    let begin = |id: &str, prompt: &str| {
        let folder = sandbox.project.to_str().unwrap().replace(|c: char| !c.is_alphanumeric(), "-");
        let record = json!({"type": "user", "sessionId": id, "uuid": id, "cwd": sandbox.project,
            "message": {"role": "user", "content": prompt}});
        let process = json!({"pid": std::process::id(), "sessionId": id, "status": "busy"});
        sandbox.write(format!(".claude/sessions/{}.json", std::process::id()), process.to_string());
        sandbox.write(format!(".claude/projects/{folder}/{id}.jsonl"), format!("{record}\n"));
    };
    begin("first", "Fix the cart total");
    let (following, fixed) = (open(&sandbox), Terminal::open(&sandbox, &["first"]));
    begin("second", "Write the manual");
    following.wait_for("Goal: Write the manual");
    Log::new(&sandbox, "beside").user("Tidy the drafts");
    let screen = following.wait_for("Mission Control began another session here. /sessions beside opens it.");
    assert!(screen.contains("Goal: Write the manual") && !fixed.text().contains("manual"), "{screen}");
}
