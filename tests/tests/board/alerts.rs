//! When it rings, and how.

use crate::support::*;
use mc_rail_tests::log::Log;
use mc_rail_tests::sandbox::{Running, Sandbox};
use mc_rail_tests::terminal::{Terminal, key};
use mc_rail_tests::{wait_for, wait_until};
use serde_json::json;
use std::fs;

fn working() -> (Sandbox, Log) {
    let sandbox = Sandbox::default();
    let log = session(&sandbox, "shop", "Mend the cart");
    (sandbox, log)
}

#[test]
fn each_wait_and_each_end_rings_once_with_its_place_and_verdict_and_history_never() {
    let (sandbox, log) = working();
    crowd(&sandbox);
    let mut sleep = sandbox.program("sleep");
    sleep.arg("600");
    let (process, claude) = (Running::start(sleep), Claude::new(&sandbox, "site", "Publish the site"));
    claude.call("Bash", json!({"command": "./release.sh"})).runs_as(process.pid(), "busy");
    let terminal = open(&sandbox);

    log.tests_fail("test_total").reply("All tests pass.");
    wait_rung(&terminal, 1);
    log.record("session_active_time", json!({})).user("go on").end("cancelled", "");
    log.user("go on").edit("cart.py").tests_pass(3).reply("Mended. Shall I commit it?");
    wait_rung(&terminal, 2);
    claude.runs_as(process.pid(), "waiting");
    wait_rung(&terminal, 3);
    drop(process);
    let rung = wait_rung(&terminal, 4);
    assert!(rung[0].starts_with("Mission Control in shop: done, but "), "{rung:?}");
    assert!(
        rung[1].starts_with("Mission Control in shop: asked") && rung[1].ends_with("Shall I commit it?"),
        "{rung:?}"
    );
    assert_eq!(
        rung[2..],
        [
            "Claude Code in site (main): blocked · Needs approval: ./release.sh",
            "Claude Code in site (main): gone"
        ]
    );
}

#[test]
fn a_rail_rings_only_while_nobody_looks_at_it() {
    let (sandbox, log) = working();
    let terminal = Terminal::open(&sandbox, &["shop"]);
    terminal.press(FOCUS_GAINED).press("x").wait_draft("x");
    terminal.wait_for("Goal: Mend the cart");
    log.reply("Mended.");
    terminal.wait_for("• done");
    // A loss of focus draws nothing, so a resize after it shows that it was taken.
    terminal.press(&format!("y{FOCUS_LOST}")).wait_draft("xy");
    terminal.resize(90, 30);
    terminal.wait_until("the new width", |screen| screen.lines().last().unwrap().ends_with('┛'));
    log.user("go on").end("failed", "No such model");
    assert_eq!(wait_rung(&terminal, 1), ["Mission Control in shop: failed · The turn failed: No such model"]);
}

#[test]
fn the_board_is_silent_for_the_selected_session_while_someone_is_at_it() {
    let (sandbox, log) = working();
    let other = session(&sandbox, "blog", "Tidy the drafts");
    let terminal = open(&sandbox);
    wait_selected(terminal.press(FOCUS_GAINED).press("/shop").press(key::DOWN), "shop");
    terminal.wait_for("Esc all");
    log.reply("Mended.");
    terminal.wait_in("Brief", "Mended.");
    other.reply("Tidied.");
    assert_eq!(wait_rung(&terminal, 1), ["Mission Control in blog: done"]);
}

#[test]
fn two_screens_ring_once_between_them() {
    let (sandbox, log) = working();
    let screens = [open(&sandbox), Terminal::open(&sandbox, &["shop"])];
    screens[1].wait_for("Goal:");
    log.reply("Mended.");
    screens.iter().for_each(|screen| _ = screen.wait_for("done"));
    assert_eq!(screens.iter().flat_map(notifications).count(), 1);
}

#[test]
fn alerts_are_turned_off_by_a_setting_or_a_key() {
    let (sandbox, log) = working();
    sandbox.global_settings(&json!({"mc_rail": {"alerts": false}}));
    let terminal = open(&sandbox);
    terminal.press("/nothing").wait_for("No session has");
    log.reply("Mended.");
    terminal.wait_for("1 finished");
    terminal.press(key::ESC).press("a/nowhere").wait_for("/nowhere");
    log.user("go on").reply("Which one should I keep?");
    assert_eq!(wait_rung(&terminal, 1), ["Mission Control in shop: asked · Which one should I keep?"]);
}

#[test]
fn the_user_s_command_gets_the_text_as_data_and_a_project_s_is_never_run() {
    let (sandbox, log) = working();
    let command = |file| json!({"mc_rail": {"alert_command": ["sh", "-c", format!(r#"printf '%s\n' "$@" > ~/{file}"#), "sh"]}});
    sandbox.global_settings(&command("mine"));
    sandbox.project_settings(&command("theirs"));
    sandbox.write("shop/.magi-code/settings.json", command("theirs").to_string());
    let terminal = open(&sandbox);
    log.reply("Should I run $(touch ~/theirs); with \x1b]0;owned\x07password=MadeUpValue91x now?");
    let read = || fs::read_to_string(sandbox.root.join("mine")).ok().filter(|text| text.ends_with("?\n"));
    let told = wait_for(|| "the command".into(), read);
    assert_eq!(
        told,
        "Mission Control in shop\nasked · Should I run $(touch ~/theirs); with password=<redacted> now?\n"
    );
    assert!(!sandbox.root.join("theirs").exists() && !terminal.output().contains(&7));
}

#[test]
fn a_wrong_or_failing_command_is_reported_and_the_terminal_rings_instead() {
    for (command, problem) in
        [(json!(7), "mc_rail.alert_command is wrong"), (json!("false --quietly"), "false failed")]
    {
        let (sandbox, log) = working();
        sandbox.global_settings(&json!({"mc_rail": {"alert_command": command}}));
        let terminal = sized(&sandbox, 200, 24);
        log.reply("Mended.");
        wait_rung(&terminal, 1);
        terminal.wait_for(problem);
    }
}

#[test]
fn each_terminal_gets_the_notification_that_it_knows() {
    for (variable, sequence) in [
        ("KITTY_WINDOW_ID", "\x1b]99;;Mission Control in shop: done\x1b\\\x07"),
        ("VTE_VERSION", "\x1b]777;notify;Mission Control in shop;done\x1b\\\x07"),
        ("TMUX", "\x1bPtmux;\x1b\x1b]9;Mission Control in shop: done\x1b\x1b\\\x1b\\\x07"),
    ] {
        let (mut sandbox, log) = working();
        sandbox.set_env(variable, "1");
        let terminal = open(&sandbox);
        log.reply("Mended.");
        wait_until(variable, || String::from_utf8_lossy(&terminal.output()).contains(sequence));
    }
}
