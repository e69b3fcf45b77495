use crate::support::*;
use mc_rail_tests::artifacts;
use mc_rail_tests::sandbox::{Finished, Sandbox};

fn with_plugin(bytes: &[u8]) -> Sandbox {
    let (sandbox, log) = asked();
    log.commit("39e420b", "Round the total").tests_fail("test_total").reply("One test fails.");
    sandbox.write("project/p.so", bytes);
    sandbox
}

fn faulty(fault: &str) -> Sandbox {
    with_plugin(&artifacts::c_plugin("tests/test-plugins/faulty_brief.c", &[&format!("-DFAULT=\"{fault}\"")]))
}

const PLUGIN: &[&str] = &["--plugin", "./p.so"];

#[test]
fn the_examples_give_their_rows_and_pass_the_check() {
    let in_c = artifacts::c_plugin("plugin-api/examples/last-command.c", &["-Wall", "-Wextra", "-Werror"]);
    let in_rust = std::fs::read(artifacts::example_library("commits")).unwrap();
    for (plugin, kind, row) in [
        (in_c, "problem", "failed: The last command exited with status 1"),
        (in_rust, "commit", "info: Last commit: 39e420b Round the total"),
    ] {
        let sandbox = with_plugin(&plugin);
        assert_eq!(rows(&brief(&sandbox, PLUGIN), kind), [row]);
        let report = sandbox.run(&["plugin", "check", "p.so"]).ok();
        assert!(report.contains("brief-instance") && !report.contains("warning brief"), "{report}");
    }
}

#[test]
fn a_plugin_without_the_hook_still_gets_the_goal_and_the_state() {
    let brief = brief(&with_plugin(&artifacts::c_plugin("plugin-api/examples/turns.c", &[])), PLUGIN);
    assert_eq!(rows(&brief, "goal"), ["info: Fix the cart total"]);
    assert!(brief["state"] == "done" && brief["tests"] == "none", "{brief}");
}

#[test]
fn a_hook_that_sends_nothing_leaves_the_last_test_result_of_the_view() {
    let plugin = artifacts::c_plugin("tests/test-plugins/faulty_brief.c", &["-DFAULT=\"silent\""]);
    let brief = brief(&with_plugin(&plugin), PLUGIN);
    assert_eq!(rows(&brief, "tests"), ["stale: 3 pass; files changed since"]);
    assert_eq!(brief["tests"], "stale");
}

#[test]
fn a_row_is_cleaned_and_bounded_and_the_host_s_own_kinds_are_ignored() {
    for fault in ["none", "null-lists"] {
        assert_eq!(
            rows(&brief(&faulty(fault), PLUGIN), "problem")[1],
            "info: a row with password=<redacted>"
        );
    }
    assert!(rows(&brief(&faulty("huge-text"), PLUGIN), "problem")[1].len() < 1000);
    assert_eq!(rows(&brief(&faulty("own-goal"), PLUGIN), "goal"), ["info: Fix the cart total"]);
}

#[test]
fn a_broken_brief_fails_the_command_which_still_prints_what_the_host_knows() {
    for (fault, reason) in [
        ("no-instance", "returned null"),
        ("fails", "its brief hook returned -1"),
        ("no-standing", "rows but no standing"),
        ("invalid-utf8", "not UTF-8"),
        ("null-row", "null pointer"),
        ("endless-rows", "more than 64 rows"),
    ] {
        let Finished { code, stdout, stderr } = faulty(fault).run(&[&["brief"], PLUGIN].concat());
        assert!(code == Some(1) && stderr.contains(reason), "{fault}: {stderr}");
        assert!(
            stdout.contains("Goal: Fix the cart total") && stdout.contains("not checked"),
            "{fault}: {stdout}"
        );
    }
}

#[test]
fn the_check_names_each_fault_of_a_brief() {
    for (fault, reason) in [
        ("only-when-started", "Its brief changed when it was started."),
        ("no-instance", "returned null"),
        ("own-goal", "which the host makes itself"),
    ] {
        let report = faulty(fault).run(&["plugin", "check", "p.so"]).stdout;
        assert!(report.contains(reason), "{fault}: {report}");
    }
}
