//! What one look at the screen tells: the brief's rows, and marks that do not mislead.

use crate::support::*;
use mc_rail_tests::terminal::{Terminal, key};
use serde_json::json;
use vt100::Color;

/// The rows between the panes and the prompt.
fn brief_rows(screen: &str) -> Vec<&str> {
    let above_prompt = screen.lines().take_while(|row| !row.contains("Prompt"));
    let rows: Vec<_> = above_prompt.collect();
    rows.rsplit(|row| row.starts_with(['└', '┗'])).next().unwrap().to_vec()
}

#[test]
fn the_worst_comes_first_in_six_rows_and_slash_brief_has_the_rest() {
    for columns in [40, 80] {
        let (sandbox, log) = asked();
        log.edit("cart.py").commit("39e420b", "Round the total");
        for part in ["a", "b", "c", "d"] {
            let failure = format!("FAILED test_all.py::test_{part}{part}\n1 failed in 0.10s\n");
            log.bash(&format!("cd {part} && pytest"), 1, &failure);
        }
        log.reply("All tests pass.");
        let terminal = Terminal::sized(&sandbox, &[], columns, 24);
        let screen = terminal.wait_for("! ended");
        let rows = brief_rows(&screen);
        let first = rows.iter().position(|row| row.starts_with(" Goal: ")).unwrap() + 1;
        assert!(rows.len() == 6 && rows[first].starts_with(" ! ") && rows[5].contains(" +"), "{screen}");
        let all = terminal.submit("/brief").wait_in("Brief", "Round the total");
        assert!(["aa", "bb", "cc", "dd"].iter().all(|test| all.contains(test)), "{all}");
    }
}

#[test]
fn a_finding_that_does_not_fit_takes_the_room_of_the_last_words() {
    let (sandbox, log) = asked();
    log.tests_fail("test_the_total_of_an_empty_cart").reply("Mended, and all tests pass.");
    let screen = Terminal::sized(&sandbox, &[], 40, 24).wait_for("! ended");
    let rows = brief_rows(&screen).join("\n");
    assert!(rows.contains("\n   test_the_total_of_an_empty_cart") && !rows.contains("Mended"), "{screen}");
}

#[test]
fn the_repository_the_branch_and_the_agent_are_named_in_40_columns() {
    let (sandbox, _log) = asked();
    let branch = "fix-the-discount-at-checkout";
    assert!(sandbox.program("git").args(["init", "-q", "-b", branch]).status().unwrap().success());
    Terminal::sized(&sandbox, &[], 40, 24).wait_for("\n project · fix-the-d… · Mission Control\n");
}

#[test]
fn nothing_is_green_or_done_while_a_row_has_failed() {
    let (sandbox, log) = asked();
    log.bash("cd web && pytest", 0, "12 passed in 0.10s\n").reply("The web tests pass.");
    let terminal = summarizing(&sandbox);
    let has_green = || cells(&terminal).iter().any(|cell| cell.fgcolor() == Color::Idx(2));
    terminal.wait_for("✓ done");
    assert!(has_green());
    log.user("go on")
        .bash("cd api && pytest", 1, "FAILED test_a.py::test_a\n1 failed in 0.10s\n")
        .reply("Hm.");
    assert!(!terminal.wait_for("✗ ended").contains("done") && !has_green());
}

#[test]
fn a_click_on_a_row_or_enter_in_slash_brief_shows_its_evidence() {
    let (sandbox, log) = asked();
    log.tests_fail("test_total");
    (1..=40).for_each(|step| _ = log.say(&format!("Thought {step}.")));
    let terminal = open(&sandbox);
    let screen = terminal.wait_for("\n ✗ ");
    let row = brief_rows(&screen).into_iter().find(|row| row.contains("test_total")).unwrap();
    terminal.click(row.trim()).wait_in(TRANSCRIPT, "▌  1 failed, 2 passed");
    terminal.press(key::ESC).wait_gone("Evidence");
    terminal.submit("/brief").press(key::ENTER).wait_in(TRANSCRIPT, "▌› 10:00 Fix the cart total");
}

#[test]
fn a_run_that_failed_behind_a_pipe_never_gets_a_tick() {
    let (sandbox, log) = asked();
    let piped = |output| _ = log.bash("pytest | tail", 0, output);
    piped("FAILED test_a.py::test_a\n1 failed in 0.10s\n");
    let terminal = open(&sandbox);
    for pane in ["Activity Tree", TRANSCRIPT] {
        terminal.wait_in(pane, "✗ $ pytest | tail");
    }
    piped("1 passed in 0.10s\n");
    log.reply("It passes.");
    assert!(!open(&sandbox).wait_in("Activity Tree", "pytest").contains("✓"));
}

#[test]
fn replies_are_rendered_and_a_cancelled_turn_is_no_error() {
    let (sandbox, log) = asked();
    log.say("## Plan\n\n- Mend **the total** in `cart.py`").end("cancelled", "");
    let terminal = summarizing(&sandbox);
    terminal.wait_in(TRANSCRIPT, " Plan\n • Mend the total in cart.py\n ■ Cancelled");
    terminal.wait_in("Summary", "■ ");
    assert!(!terminal.text().contains(['*', '#', '`', '✗']), "{}", terminal.text());
    assert!(cells(&terminal).iter().all(|cell| !matches!(cell.fgcolor(), Color::Idx(1 | 5))));
}

#[test]
fn only_the_transcript_shows_a_secret() {
    let (sandbox, log) = asked();
    log.user("Log in: password=MadeUpValue91x").call("bash", json!({"command": "TOKEN=MadeUpValue92y make"}));
    let terminal = open(&sandbox);
    let screen = terminal.wait_for("make");
    assert_eq!(
        (screen.matches("MadeUp").count(), terminal.pane(TRANSCRIPT).matches("MadeUp").count()),
        (2, 2)
    );
}

#[test]
fn it_opens_on_summary_when_summarizing_is_on() {
    let (sandbox, _log) = asked();
    auto_start(&sandbox);
    open(&sandbox).wait_for("[Summary]");
}

#[test]
fn a_read_only_prompt_takes_one_row_until_it_is_used() {
    let sandbox = mc_rail_tests::sandbox::Sandbox::default();
    let log = claude_log(&sandbox, &[("user", json!("Fix the cart total"))]);
    let terminal = Terminal::sized(&sandbox, &[log.to_str().unwrap()], 40, 24);
    let screen = terminal.wait_for("/help");
    assert!(screen.lines().last().unwrap().starts_with(" Prompt · read-only"), "{screen}");
    terminal.press("x").wait_draft("x");
}

#[test]
fn a_slash_command_does_what_each_alt_key_does() {
    let (sandbox, _log) = asked();
    let terminal = open(&sandbox);
    terminal.submit("/summary").wait_for("[Summary]");
    terminal.submit("/rail").wait_gone("Activity");
    terminal.submit("/activity").wait_for("[Activity]");
    terminal.submit("/cancel").wait_for("No turn that was started here is running.");
}
