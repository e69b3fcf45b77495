//! Plugins come and go on a live screen.

use crate::support::*;
use mc_rail_tests::sandbox::Sandbox;
use mc_rail_tests::terminal::{Terminal, key};
use mc_rail_tests::{artifacts, wait_until};
use std::fs;

fn started(sandbox: &Sandbox, session: &str) -> Terminal {
    let terminal = Terminal::sized(sandbox, &[session], 180, 40);
    terminal.press(key::ALT_2).submit("/summarize-start");
    terminal
}

#[test]
fn rust_is_swapped_for_c_and_back() {
    let sandbox = Sandbox::default();
    let log = session(&sandbox, "s");
    let terminal = started(&sandbox, log.arg());
    terminal.wait_in_rail("Committed 39e420b");

    drop_in(&sandbox, "turns.so", &turns());
    // The list is a snapshot, and the new file may be noticed a moment after the keys.
    wait_until("the new plugin to be listed", || {
        terminal.submit("/plugins").wait_for("Esc closes");
        let is_listed = terminal.text().contains("One entry for each turn");
        terminal.press(key::ESC);
        wait_until("the list to close", || !terminal.text().contains("Esc closes"));
        is_listed
    });
    terminal.submit("/plugins use turns");
    assert!(!terminal.wait_in_rail(TURN_ENTRY).contains("Committed"));
    log.user("Again").commit("0badc0d", "Fix the tax").reply("Done again.");
    terminal.wait_in_rail("Turn 2 finished");
    assert!(!fs::read_to_string(sandbox.summary_log("s")).unwrap().contains("0badc0d"));

    terminal.submit("/plugins use summarizer");
    let rail = terminal.wait_in_rail("Committed 0badc0d");
    assert!(rail.matches("Committed 39e420b").count() == 1 && !rail.contains("Turn 1"), "{rail}");
    terminal.quit();
}

#[test]
fn a_plugin_that_never_ends_its_loading_does_not_keep_the_log_from_being_read() {
    let sandbox = Sandbox::default();
    let log = session(&sandbox, "s");
    log.user("Round the fares").reply("Rounded down.");
    drop_in(&sandbox, "slow.so", &faulty("stays-loading", &[]));
    let terminal = Terminal::sized(&sandbox, &[log.arg(), "--plugin", "slow"], 120, 40);
    terminal.wait_until("the reply", |screen| screen.contains("Rounded down.") && screen.contains("Loading"));
}

#[test]
fn a_native_crash_gives_the_terminal_back_and_names_the_plugin() {
    for (fault, what) in [
        ("crash-in-hook", "crashed (SIGSEGV)"),
        ("crash-in-worker", "crashed (SIGSEGV)"),
        ("endless-recursion", "crashed (SIG"),
        ("abort-in-hook", "crashed (SIGABRT)"),
        ("exit-in-hook", "ended the program"),
    ] {
        let sandbox = Sandbox::default();
        let file = drop_in(&sandbox, "faulty.so", &faulty(fault, &[]));
        sandbox.project_settings(&choose("faulty"));
        let (log, said) = (session(&sandbox, "s"), format!("The plugin faulty ({}) {what}", file.display()));
        let mut terminal = started(&sandbox, log.arg());
        assert_ne!(terminal.wait_exit(), 0, "{fault}");
        assert!(terminal.is_restored() && terminal.text().contains(&said), "{fault}: {}", terminal.text());

        // A worker's crash could come after the end of a run that does not follow.
        let finished = sandbox.run(&["summarize", log.arg(), "--follow"]);
        assert!(finished.code != Some(0) && finished.stderr.contains(&said), "{fault}: {finished:?}");
    }
}

#[test]
fn a_rebuilt_plugin_takes_over_by_itself() {
    let sandbox = Sandbox::default();
    sandbox.project_settings(&choose("mirror"));
    let log = session(&sandbox, "s");
    let terminal = started(&sandbox, log.arg());
    terminal.wait_in_rail("There is no plugin named mirror");

    let file = drop_in(&sandbox, "mirror.so", &mirror("1"));
    terminal.wait_in_rail("Build 1 saw: Fix the total");
    fs::write(&file, mirror("2")).unwrap();
    terminal.wait_in_rail("Build 2 saw: Fix the total");
    fs::remove_file(&file).unwrap();
    log.user("Still there?");
    terminal.wait_in_rail("Build 2 saw: Still there?");
    terminal.quit();
}

#[test]
fn the_screen_outlives_a_panic_and_takes_another_plugin() {
    let sandbox = Sandbox::default();
    drop_in(&sandbox, "panicky.so", &fs::read(artifacts::example_library("panicky")).unwrap());
    sandbox.project_settings(&choose("panicky"));
    let log = session(&sandbox, "worker");
    let terminal = started(&sandbox, log.arg());
    terminal.wait_in_rail("The plugin panicky failed");
    log.user("Carry on");
    terminal.wait_for("Carry on");
    assert!(!String::from_utf8_lossy(&terminal.output()).contains("panicked at"));

    terminal.submit("/plugins use summarizer").submit("/summarize-start");
    terminal.wait_in_rail("Committed 39e420b");
    terminal.quit();
}

#[test]
fn trust_asks_on_a_terminal_and_only_yes_approves() {
    let sandbox = Sandbox::default();
    sandbox.write(format!("{PROJECT_PLUGINS}/local.so"), "x");
    for (answer, status, state) in [("", 1, "not approved"), ("y", 0, "approved")] {
        let mut terminal = Terminal::program(&sandbox, &artifacts::binary(), &["trust"], 140, 20);
        terminal.wait_for("Approve? [y/N]");
        terminal.submit(answer);
        assert_eq!(terminal.wait_exit(), status);
        assert_eq!(row(&sandbox.run(&["doctor"]).stdout, "Project trust"), state);
    }
}
