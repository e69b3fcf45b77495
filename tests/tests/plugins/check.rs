//! `plugin check` passes sound plugins, and names the fault of broken ones.

use crate::support::*;
use mc_rail_tests::artifacts;
use mc_rail_tests::sandbox::{Finished, Sandbox};

fn check(bytes: &[u8]) -> Finished {
    let sandbox = Sandbox::default();
    sandbox.write("project/plugin.so", bytes);
    let mut finished = sandbox.run(&["plugin", "check", "plugin.so"]);
    assert_eq!(sandbox.home.join("sessions").read_dir().unwrap().count(), 0);
    finished.stdout =
        finished.stdout.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    finished
}

#[test]
fn the_summarizer_and_the_examples_pass() {
    for plugin in [std::fs::read(artifacts::summarizer()).unwrap(), turns(), commits(), faulty("prints", &[])]
    {
        let report = check(&plugin).ok();
        assert!(report.ends_with("plugin.so passed all 13 checks.\n"), "{report}");
    }
}

#[test]
fn each_fault_fails_the_check_that_is_about_it() {
    for (fault, finding, reason) in [
        ("stop-first", "CRASHED hook-order", "It crashed (SIGABRT) in stop."),
        ("second-start", "FAILED start-stop", "its start hook returned -1."),
        ("ignores-range", "FAILED ranges", "It sent other entries for first_entry 1 and max_entries 2."),
        ("ignores-restart", "FAILED restart", "It had 3 entries before MC_EVENT_RESTART, and 6 after"),
        ("reads-null-text", "CRASHED empty-events", "It crashed (SIGSEGV) in observe."),
        ("huge-event", "CRASHED huge-events", "It crashed (SIGABRT) in observe."),
        ("shared-state", "FAILED instances", "One instance's events changed another's entries."),
        ("million-entries", "FAILED blocking", "it sent more entries than the 128 that were asked for."),
        ("slow-observe", "BLOCKED hook-order", "Hooks must not wait"),
    ] {
        let Finished { code, stdout, stderr } = check(&faulty(fault, &[]));
        let explanation = stdout.lines().skip_while(|line| !line.starts_with(finding)).nth(1);
        assert!(explanation.is_some_and(|line| line.contains(reason)), "{fault}:\n{stdout}");
        assert!(code == Some(1) && stderr.contains("of 13 checks"), "{fault}: {stderr}");
    }
}

#[test]
fn a_plugin_that_cannot_be_stopped_gets_a_warning() {
    let report = check(&faulty("never-stops", &[])).ok();
    assert!(report.contains("warning start-stop"), "{report}");
}

#[test]
fn a_plugin_that_does_not_load_is_told_why() {
    let said = check(&faulty("other-major", &[])).failure();
    assert!(said.contains("plugin.so was built for version 2 of the plugin ABI"), "{said}");
}
