use crate::support::*;
use mc_rail_tests::artifacts;
use mc_rail_tests::log::Log;
use mc_rail_tests::sandbox::Sandbox;
use mc_rail_tests::terminal::{Terminal, key};
use std::fs;
use std::os::unix::fs::PermissionsExt;

#[test]
fn a_second_run_prints_the_same_and_writes_nothing() {
    for log in artifacts::recordings() {
        let (sandbox, arguments) =
            (Sandbox::default(), ["summarize", log.to_str().unwrap(), "--format", "json"]);
        let saved = || fs::read(sandbox.summary_log(log.file_stem().unwrap().to_str().unwrap())).unwrap();
        let first = (sandbox.run(&arguments).ok(), saved());
        assert!(first == (sandbox.run(&arguments).ok(), saved()), "{log:?}");
    }
}

#[test]
fn files_are_private_and_no_lock_is_left() {
    let (sandbox, _log) = session();
    texts(&sandbox);
    let mode = |name: &str| summaries(&sandbox, name).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(""), mode("s.jsonl")), (0o700, 0o600));
    assert_eq!(summaries(&sandbox, "").read_dir().unwrap().count(), 1);
    assert_eq!(last_payload(&sandbox.summary_log("s"))["enabled"], false);
}

#[test]
fn what_was_closed_at_the_inputs_end_is_not_told_again() {
    let (sandbox, log) = session();
    log.edit("a.py");
    texts(&sandbox);
    log.read("b.py", "").child("c", "g1", "Work").tests_pass(2);
    texts(&sandbox);
    log.record("provider_usage", serde_json::json!({})).edit("b.py").tests_pass(3);
    assert_eq!(
        texts(&sandbox),
        ["Tests pass (1)", "Edited a.py", "Subagent c: Tests pass (2)", "Tests pass (3) after editing b.py"]
    );
}

#[test]
fn identical_records_are_each_told_once() {
    let sandbox = Sandbox::default();
    let log = Log::new(&sandbox, "s");
    let lines = fs::read(&log.tests_pass(1).tests_pass(2).path).unwrap();
    log.raw(&lines);
    assert_eq!(texts(&sandbox), passes([1, 2, 1, 2]));
    log.raw(&lines);
    assert_eq!(texts(&sandbox), passes([1, 2, 1, 2, 1, 2]));
}

#[test]
fn the_log_is_never_capped_and_a_late_start_on_a_long_session_loses_nothing() {
    let (sandbox, log) = session();
    (2..=6000).for_each(|count| _ = log.tests_pass(count));
    let terminal = Terminal::sized(&sandbox, &["s"], 160, 40);
    terminal.wait_for("6000 tests pass");
    terminal.press(key::ALT_2).submit("/summarize-start").wait_in_rail("Tests pass (6000)");
    terminal.quit();
    assert!(texts(&sandbox) == passes(1..=6000));
    let saved = fs::read_to_string(sandbox.summary_log("s")).unwrap();
    assert!(saved.lines().all(|line| line.len() < 1 << 20));
    assert_eq!(last_payload(&sandbox.summary_log("s"))["enabled"], true);
}

/// Each released format has a frozen sample, written from the `subagents` recording.
#[test]
fn every_released_format_opens_whole() {
    let log = artifacts::recording("0.104.0/subagents");
    let folder = artifacts::root().join("tests/fixtures/summary-logs");
    let (sandbox, stored) = (Sandbox::default(), fs::read(folder.join("version-1.jsonl")).unwrap());
    let path = sandbox.write(sandbox.summary_log(log.file_stem().unwrap().to_str().unwrap()), &stored);
    let printed = sandbox.run(&["summarize", log.to_str().unwrap(), "--format", "json"]).ok();
    assert_eq!(printed, fs::read_to_string(folder.join("version-1.entries.jsonl")).unwrap());
    assert_eq!(fs::read(path).unwrap(), stored);
}
