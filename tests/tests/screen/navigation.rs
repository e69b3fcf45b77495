//! Tabs, focus and scrolling.

use crate::support::*;
use mc_rail_tests::log::Log;
use mc_rail_tests::sandbox::Sandbox;
use mc_rail_tests::terminal::{Terminal, key};

/// Every pane has more than it can show.
fn crowded() -> (Sandbox, Log, Terminal) {
    let (sandbox, log) = asked();
    for number in 10..50 {
        log.read(&format!("file{number}.py"), "x");
    }
    commits(&log, 1..=60);
    let terminal = summarizing(&sandbox);
    terminal.wait_in("Summary", "Step 60.");
    (sandbox, log, terminal)
}

#[test]
fn keys_and_clicks_select_a_tab_and_leave_focus_on_the_prompt() {
    let (sandbox, _log) = asked();
    let terminal = open(&sandbox);
    let shows = |tab: &str, pane: &str| {
        let screen = terminal.wait_for(tab);
        assert!(screen.contains(pane) && screen.contains("┏ Prompt"), "{screen}");
    };
    shows("[Activity]", "Session files");
    terminal.press(key::TAB).press(key::ALT_2);
    shows("[Summary]", "┌ Summary");
    terminal.press(key::ALT_1);
    shows("[Activity]", "Activity Tree");
    terminal.click("Summary");
    shows("[Summary]", "┌ Summary");
    terminal.click("Activity");
    shows("[Activity]", "Activity Tree");
}

#[test]
fn tab_cycles_the_panes_of_each_tab_and_shift_tab_goes_back() {
    let (sandbox, _log) = asked();
    let terminal = open(&sandbox);
    for (tab, panes) in [(key::ALT_1, &["Activity Tree", "Session files"][..]), (key::ALT_2, &["Summary"])] {
        let cycle = [&["Prompt", TRANSCRIPT], panes, &["Prompt"]].concat();
        terminal.press(tab);
        for pane in &cycle[1..] {
            terminal.press(key::TAB).wait_focus(pane);
        }
        for pane in cycle.iter().rev().skip(1) {
            terminal.press(key::SHIFT_TAB).wait_focus(pane);
        }
    }
}

#[test]
fn a_letter_types_into_the_prompt_from_any_pane() {
    let (sandbox, _log) = asked();
    let terminal = open(&sandbox);
    terminal.click("No file read").wait_focus("Session files");
    terminal.press("f").wait_draft("f");
    terminal.press(key::TAB).press("1").wait_draft("f1");
    terminal.press(key::ALT_2).click("No entries yet").wait_focus("Summary");
    terminal.press("Q").wait_draft("f1Q");
    let screen = terminal.wait_focus("Prompt");
    assert!(screen.contains("[Summary]") && screen.contains("Stopped"), "{screen}");
}

#[test]
fn keys_scroll_the_focused_pane() {
    let (_sandbox, _log, terminal) = crowded();
    terminal.press(key::ALT_1).click("file10.py").wait_focus("Session files");
    let moves = [
        (key::DOWN, 11),
        (key::PAGE_DOWN, 19),
        (key::UP, 18),
        (key::END, 41),
        (key::PAGE_UP, 33),
        (key::HOME, 10),
    ];
    for (key, first) in moves {
        let file = format!("file{first}.py R");
        terminal.press(key).wait_pane("Session files", &file, |pane| first_row(pane) == file);
    }
    for pane in ["Activity Tree", TRANSCRIPT] {
        terminal.press(key::SHIFT_TAB).press(key::HOME).wait_in(pane, "Fix the cart total");
        terminal.press(key::END).wait_in(pane, "Step 60.");
    }
    terminal.press(key::ALT_2).press(key::SHIFT_TAB).press(key::PAGE_UP);
    terminal.wait_pane("Summary", "an earlier page", |pane| {
        pane.contains("Step 30.") && !pane.contains("Step 60.")
    });
    terminal.press(key::HOME).wait_in("Summary", "Step 1.");
    terminal
        .press(key::DOWN)
        .wait_pane("Summary", "the second entry first", |pane| !pane.contains("Step 1."));
    terminal.press(key::END).wait_in("Summary", "Step 60.");
}

#[test]
fn the_wheel_scrolls_the_pane_under_the_pointer_and_each_keeps_its_place() {
    let (_sandbox, _log, terminal) = crowded();
    let transcript = terminal.pane(TRANSCRIPT);
    terminal.wheel("Committed", -2);
    terminal.wait_pane("Summary", "six lines earlier", |pane| pane.ends_with("Step 54."));
    terminal.press(key::ALT_1).wheel("file10.py", 1);
    terminal.wait_pane("Session files", "three lines on", |pane| first_row(pane) == "file13.py R");
    assert_eq!(terminal.pane(TRANSCRIPT), transcript);
    terminal
        .wheel("1 file changed", -1)
        .wait_pane(TRANSCRIPT, "an earlier end", |pane| !pane.contains("Step 60."));

    assert!(terminal.press(key::ALT_2).wait_in("Summary", "Committed").ends_with("Step 54."));
    assert_eq!(first_row(&terminal.press(key::ALT_1).wait_in("Session files", "file")), "file13.py R");
    terminal.wait_focus("Prompt");
}

#[test]
fn summary_holds_only_its_controls_and_the_latest_128_entries() {
    let (sandbox, log) = asked();
    log.read("cart.py", "x");
    commits(&log, 1..=140);
    let terminal = summarizing(&sandbox);
    terminal.wait_in("Summary", "Step 140.");
    let pane = terminal.press(key::SHIFT_TAB).press(key::HOME).wait_in("Summary", "Step 13.");
    let others: Vec<_> =
        pane.lines().filter(|row| !row.contains("Committed") && !row.starts_with("── ")).collect();
    assert_eq!(others, ["[ Stop ] Waiting · Enter", "Jan 5"]);
    assert!(!pane.contains("Step 12.") && !terminal.rail().contains("cart.py"), "{pane}");
}

#[test]
fn alt_a_hides_the_rail_and_choosing_a_tab_brings_it_back() {
    let (sandbox, _log) = asked();
    let terminal = open(&sandbox);
    terminal.press(key::ALT_A).wait_gone("Activity");
    terminal.press(key::ALT_A).wait_for("Activity Tree");
    terminal.press(key::ALT_A).wait_gone("Activity");
    terminal.press(key::ALT_2).wait_for("[Summary]");
}

#[test]
fn a_session_of_100_000_events_scrolls_from_end_to_end() {
    let (sandbox, log) = asked();
    for step in 1..=33_334 {
        log.say(&format!("Step {step}.")).read("cart.py", "x");
    }
    log.reply("That was all.");
    let terminal = Terminal::open(&sandbox, &[]);
    let screen = terminal.wait_for("Goal:");
    assert!(screen.contains("• done") && screen.contains("Step 33334."), "{screen}");
    terminal.press(key::TAB).press(&key::PAGE_UP.repeat(200)).wait_in(TRANSCRIPT, "Step 31932.");
    terminal.press(key::HOME).wait_in(TRANSCRIPT, "Step 1.");
    terminal.press(key::END).wait_in(TRANSCRIPT, "That was all.");
}
