//! What someone sees who looked away: what is new, where things stand, and the evidence.

use crate::support::*;
use jiff::{SignedDuration, Timestamp};
use mc_rail_tests::artifacts::recording;
use mc_rail_tests::log::Log;
use mc_rail_tests::sandbox::Sandbox;
use mc_rail_tests::terminal::{Terminal, key};
use serde_json::json;

/// A call that began so many seconds ago, and has no result.
fn running(log: &Log, intent: &str, seconds: i64) {
    let time = (Timestamp::now() - SignedDuration::from_secs(seconds)).to_string();
    let payload = json!({"id": intent, "name": "bash", "arguments": {"intent": intent, "command": "make"}});
    log.raw(format!("{}\n", json!({"event_type": "tool_call", "timestamp": time, "payload": payload})));
}

#[test]
fn a_new_entry_never_moves_a_view_that_was_scrolled_up() {
    let (sandbox, log) = asked();
    commits(&log, 1..=128);
    let terminal = summarizing(&sandbox);
    terminal.wait_in("Summary", "Step 128.");
    terminal.press(key::SHIFT_TAB).press(key::HOME);
    let before = terminal.wait_in("Summary", "Step 1.");
    commits(&log, 129..=131);
    terminal.wait_for("[Summary] · 3 new");
    assert_eq!(terminal.pane("Summary"), before);

    let pane = terminal.press(key::END).wait_in("Summary", "Step 131.");
    let below_divider = pane.split_once("── new").unwrap().1;
    assert_eq!(below_divider.matches("Committed").count(), 3, "{pane}");
    terminal.wait_gone("3 new");
}

#[test]
fn what_arrives_while_the_user_is_away_is_counted_until_a_key_is_pressed_on_summary() {
    let (sandbox, log) = asked();
    commits(&log, 1..=1);
    let terminal = summarizing(&sandbox);
    terminal.wait_in("Summary", "Step 1.");
    terminal.press(key::ALT_1).wait_for("[Activity]");
    commits(&log, 2..=3);
    terminal.wait_for("Summary · Waiting · 2 new");
    terminal.press("x").wait_draft("x");
    let pane = terminal.press(key::ALT_2).wait_in("Summary", "── 2 new ──");
    let (old, new) = pane.split_once("2 new").unwrap();
    assert!(old.contains("◆ 10:00 Committed a000001") && new.matches("Committed").count() == 2, "{pane}");
    terminal.press(key::BACKSPACE).wait_gone("2 new");
}

#[test]
fn failures_and_warnings_stand_out_with_and_without_colour() {
    for no_color in ["", "1"] {
        let (mut sandbox, log) = asked();
        sandbox.set_env("NO_COLOR", no_color);
        commits(&log, 1..=1);
        log.tests_fail("test_total").reply("All tests pass.");
        let terminal = summarizing(&sandbox);
        terminal.wait_in("Summary", "! 10:00 The reply says");
        terminal.wait_in("Summary", "✗ 10:00 Tests fail: test_total");
        for text in ["Tests fail", "The reply says"] {
            let cell = terminal.cell(text);
            assert!(cell.bold() && (cell.fgcolor() == vt100::Color::Default) == (no_color == "1"), "{text}");
        }
        assert!(!terminal.cell("Committed").bold());
    }
}

fn with_buried_failure() -> (Sandbox, Log) {
    let (sandbox, log) = asked();
    let noise: String = (1..=60).map(|line| format!("log line {line}\n")).collect();
    log.bash(
        "pytest -q",
        1,
        &format!("{noise}FAILED tests/test_all.py::test_total\n1 failed, 2 passed in 0.10s\n"),
    );
    for step in 1..=40 {
        log.say(&format!("Thought {step}."));
    }
    commits(&log, 1..=1);
    (sandbox, log)
}

#[test]
fn a_click_on_an_entry_shows_its_evidence_down_to_the_verdict() {
    let (sandbox, log) = with_buried_failure();
    let terminal = summarizing(&sandbox);
    terminal.wait_in("Summary", "Step 1.");
    let evidence = terminal.click("Tests fail").wait_in(TRANSCRIPT, "▌  1 failed, 2 passed");
    commits(&log, 2..=2);
    terminal.wait_in("Summary", "Step 2.");
    assert_eq!(terminal.pane(TRANSCRIPT), evidence);
    assert!(!terminal.press(key::ESC).wait_in(TRANSCRIPT, "Step 2.").contains('▌'));
}

#[test]
fn right_shows_the_evidence_of_the_selected_entry() {
    let (sandbox, _log) = with_buried_failure();
    let terminal = summarizing(&sandbox);
    terminal.wait_in("Summary", "Step 1.");
    terminal.press(key::SHIFT_TAB).press(key::RIGHT).wait_in(TRANSCRIPT, "▌  [main a000001] Step 1.");
    terminal.press(key::UP).press(key::RIGHT).wait_in(TRANSCRIPT, "▌  1 failed, 2 passed");
    assert!(terminal.cell("Tests fail").inverse());
}

#[test]
fn in_a_narrow_window_the_evidence_takes_the_rail_s_place_until_left_is_pressed() {
    let (sandbox, _log) = with_buried_failure();
    auto_start(&sandbox);
    let terminal = Terminal::sized(&sandbox, &[], 40, 24);
    terminal.press(key::ALT_2).wait_in("Summary", "a000001");
    terminal.click("10:00 Tests fail").wait_in(TRANSCRIPT, "▌  1 failed, 2 passed");
    terminal.press(key::LEFT).wait_focus("Summary");
}

#[test]
fn evidence_is_found_in_a_subagent_s_log_and_before_a_compaction() {
    let cases = [
        ("0.104.0/subagents", "Subagent g2: Tests fail", "▌g2 ✗ bash Run web tests"),
        ("0.104.0/compaction", "The discount is a percentage now", "▌The discount is a percentage now"),
    ];
    for (name, entry, evidence) in cases {
        let sandbox = Sandbox::default();
        auto_start(&sandbox);
        let terminal = Terminal::sized(&sandbox, &[recording(name).to_str().unwrap()], 160, 70);
        terminal.press(key::ALT_2).wait_in("Summary", entry);
        terminal.click(entry).wait_in(TRANSCRIPT, evidence);
    }
}

#[test]
fn the_status_line_follows_the_work_while_summarizing_is_stopped() {
    let (sandbox, log) = asked();
    let terminal = open(&sandbox);
    terminal.wait_for("\n Goal: Fix the cart total\n");
    running(&log, "Build everything", 0);
    assert!(terminal.wait_for("\n » Build everything\n").contains("● working just now\n"));
    log.tests_fail("test_total");
    terminal.wait_for("\n Goal: Fix the cart total\n ✗ ");
    log.edit("cart.py").reply("I could not mend it.");
    assert!(terminal.wait_for("✗ ended Jan 5 10:00\n").contains("\n » “I could not mend it.”\n"));

    log.user("yes, please commit").tests_pass(3).end("cancelled", "");
    terminal.wait_for("■ cancelled Jan 5 10:00\n Goal: Fix the cart total\n");
    log.user("Now add the tax")
        .end("failed", r#"request failed with 400: {"error": {"message": "No such model."}}"#);
    let screen = terminal
        .wait_for("✗ failed Jan 5 10:00\n Goal: Now add the tax\n ✗ The turn failed: No such model.\n");
    assert!(screen.contains("Summary · Stopped"), "{screen}");
}

#[test]
fn an_agent_that_writes_nothing_for_ten_minutes_is_called_silent_without_a_key_press() {
    let (sandbox, log) = asked();
    let terminal = open(&sandbox);
    running(&log, "Build everything", 598);
    terminal.wait_until("silence", |screen| {
        screen.contains("○ silent 10 min ago") && screen.contains("Nothing logged after: Build everything")
    });
    running(&log, "Link it", 0);
    terminal.wait_for("● working");
}

#[test]
fn an_agent_that_waits_for_an_answer_needs_you_however_long_ago_it_asked() {
    let sandbox = Sandbox::default();
    let input = json!({"questions": [{"question": "Round up or down?"}]});
    let call = json!([{"type": "tool_use", "id": "q", "name": "AskUserQuestion", "input": input}]);
    let log = claude_log(&sandbox, &[("user", json!("Fix the cart total")), ("assistant", call)]);
    Terminal::open(&sandbox, &[log.to_str().unwrap()])
        .wait_for("? blocked Jan 5 10:00\n Goal: Fix the cart total\n ? Round up or down?\n");
}

#[test]
fn the_activity_tree_shows_each_subagent_s_state() {
    let (sandbox, log) = asked();
    let terminal = open(&sandbox);
    running(&log, "Hand it over", 0);
    let (first, second) = (log.child("one", "g1", "Mend the cart"), log.child("two", "g2", "Check the tax"));
    first.edit("cart.py");
    second.call("bash", json!({"command": "make check"}));
    let tree = [
        "● Fix the cart total",
        "  ● bash Hand it over",
        "  ● g1 Mend the cart",
        "    ✓ hash_edit cart.py",
        "  ● g2 Check the tax",
        "    ● $ make check",
    ];
    terminal.wait_in("Activity Tree", &tree.join("\n"));
    terminal.wait_for("2 subagents");
    first.reply("Mended.");
    log.child_ended("two", "failed", "Out of time");
    terminal.wait_in("Activity Tree", "✓ g1 Mend the cart");
    terminal.wait_in("Activity Tree", "✗ g2 Check the tax\n    ○ $ make check");
}
