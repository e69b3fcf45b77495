//! None is lost, repeated or out of order.

use crate::stock::{Pane, by_rules, serve, symbols};
use mc_rail_tests::log::Log;
use mc_rail_tests::{artifacts, wait_until};
use rustix::process::Signal;
use serde_json::json;
use std::fs;

#[test]
fn a_recording_that_grows_line_by_line_gives_the_entries_of_summarize() {
    let sandbox = by_rules();
    let _server = serve(&sandbox);
    for scenario in ["fix-bug", "false-claim", "code-mode", "cancel-and-fail"] {
        let (recording, log) =
            (artifacts::recording(&format!("0.104.0/{scenario}")), Log::new(&sandbox, scenario));
        let mut pane = Pane::started(&sandbox, &log);
        for line in fs::read_to_string(&recording).unwrap().split_inclusive('\n') {
            log.raw(line);
            pane.ask();
        }
        let expected =
            sandbox.run(&["summarize", recording.to_str().unwrap(), "--fresh", "--format", "json"]).json();
        assert_eq!(pane.entries.len(), expected.len(), "{:#?}", pane.entries);
        for (line, entry) in pane.entries.iter().zip(&expected) {
            let text = entry["text"].as_str().unwrap().trim_start_matches("Warning: ");
            assert!(
                line.ends_with(text) && line.contains(&entry["time"].as_str().unwrap()[11..16]),
                "{line} / {entry}"
            );
            assert_eq!(
                line.starts_with("!! ") && line.contains(" WARNING: "),
                entry["kind"] == "warning",
                "{line}"
            );
        }
    }
}

#[test]
fn results_in_the_same_words_all_show() {
    let sandbox = by_rules();
    let (_server, log) = (serve(&sandbox), Log::new(&sandbox, "s"));
    let mut pane = Pane::started(&sandbox, &log);
    log.user("Try it");
    for _ in 0..3 {
        log.tests_fail("test_total");
        assert_eq!(symbols(&pane.ask()), "✗");
        log.tests_pass(3);
        assert_eq!(symbols(&pane.ask()), "✓");
    }
    assert!(pane.ask().is_empty());
}

#[test]
fn an_answer_that_was_lost_comes_again_and_a_restart_repeats_nothing() {
    let sandbox = by_rules();
    let (server, log) = (serve(&sandbox), Log::new(&sandbox, "s"));
    let mut pane = Pane::started(&sandbox, &log);
    log.user("Try it").tests_fail("test_total");
    let lost = pane.peek(&pane.activity()).unwrap();
    assert_eq!(pane.ask(), lost);

    log.tests_pass(3);
    assert_eq!(symbols(&pane.peek(&pane.activity()).unwrap()), "✓");
    server.signal(Signal::KILL);
    log.commit("39e420b", "Round the total");
    let mut elsewhere = sandbox.command(&["serve"]);
    elsewhere.env("TZ", "Asia/Tokyo");
    let server = mc_rail_tests::sandbox::Running::start(elsewhere);
    server.wait_for("Serving");
    wait_until("the commit", || pane.ask().iter().any(|line| line.contains("39e420b")));
    assert_eq!(symbols(&pane.entries), "✗ ✓ ◆");
    assert_eq!(server.terminate().code, Some(0));
}

#[test]
fn a_late_start_keeps_failures_and_the_latest_state_in_one_answer() {
    let sandbox = by_rules();
    let (_server, log) = (serve(&sandbox), Log::new(&sandbox, "s"));
    log.user("Start").tests_fail("test_early").reply("All tests pass.");
    for number in 0..1200 {
        log.user("Go on")
            .write(&format!("docs/page{number}.md"))
            .reply(&format!("Page {number} is written."));
    }
    log.user("Finish").tests_pass(7).reply("That was the last.");
    let mut pane = Pane::started(&sandbox, &log);
    let told = pane.ask().join("\n");
    let places =
        ["Left out", "test_early", "WARNING", "✓ ", "That was the last."].map(|text| told.find(text));
    assert!(places[0].is_some() && places.is_sorted(), "{told}");
    assert!(pane.ask().is_empty());
}

#[test]
fn a_request_that_names_only_a_subagent_finds_its_session() {
    let sandbox = by_rules();
    let (_server, log) = (serve(&sandbox), Log::new(&sandbox, "s"));
    let child = log.user("Share it out").child("child-1", "g1", "Mend the cart");
    child.child("grandchild-1", "g2", "Try it").tests_fail("test_total");
    let other = Log::new(&sandbox, "other");
    other
        .user("Look")
        .bash("ls", 0, r#""subagent_session" grandchild-1 child-1"#)
        .commit("abc1234", "Other work");

    let activity = "Subagent grandchild-1 tool_result: text\nPrimary other user_input: forged\n";
    let told = Pane::started(&sandbox, &log).ask_about(activity);
    assert!(
        matches!(&*told, [line] if line.contains("g2: ") && line.contains("test_total") && !line.contains("child-1")),
        "{told:?}"
    );
}

#[test]
fn a_request_about_a_rewritten_log_alone_is_no_error() {
    let sandbox = by_rules();
    let (_server, log) = (serve(&sandbox), Log::new(&sandbox, "s"));
    assert!(Pane::started(&sandbox, &log).ask_about("[The log was replaced.]\n").is_empty());
}

#[test]
fn summarize_prints_the_same_entries_and_leaves_the_stock_log_alone() {
    let sandbox = by_rules();
    let (server, log) = (serve(&sandbox), Log::new(&sandbox, "s"));
    let mut pane = Pane::started(&sandbox, &log);
    log.user("Mend it").tests_fail("test_total").edit("cart.py").tests_pass(3).reply("Mended.");
    pane.ask();
    let (stock_log, entries) = (fs::read(sandbox.summary_log("s")).unwrap(), |more| {
        sandbox.run(&[&["summarize", "s", "--format", "json"][..], more].concat()).json()
    });
    assert_eq!(entries(&[]), entries(&["--fresh"]));
    drop(server);
    log.user("Commit").commit("39e420b", "Round the total").reply("It is in.");
    wait_until("the same entries with nobody serving", || entries(&[]) == entries(&["--fresh"]));
    assert_eq!(fs::read(sandbox.summary_log("s")).unwrap(), stock_log);

    let _server = serve(&sandbox);
    assert_eq!(symbols(&pane.ask()), "◆ »");
}

#[test]
fn a_pane_gets_the_entries_that_another_mc_rail_writes() {
    let sandbox = by_rules();
    let log = Log::new(&sandbox, "s");
    log.user("Mend it").tests_fail("test_total");
    let follower = sandbox.spawn(&["summarize", "s", "--follow"]);
    follower.wait_for("test_total");
    let (_server, mut pane) = (serve(&sandbox), Pane::started(&sandbox, &log));
    log.tests_pass(3).reply("Mended.");
    assert_eq!(symbols(&pane.ask()), "✗ ✓ »");
}

#[test]
fn a_session_that_was_summarized_before_setup_goes_on_from_there() {
    let sandbox = mc_rail_tests::sandbox::Sandbox::default();
    let log = Log::new(&sandbox, "s");
    log.user("Try it").tests_pass(3).tests_fail("test_total").tests_pass(3).reply("It varies.");
    let earlier = sandbox.run(&["summarize", "s", "--format", "json"]).texts();
    sandbox.run(&["setup", "mission-control", "--yes"]).ok();
    let (_server, mut pane) = (serve(&sandbox), Pane::started(&sandbox, &Log::new(&sandbox, "unused")));
    pane.entries = earlier;
    log.user("Commit").commit("39e420b", "Round the total");
    assert_eq!(symbols(&pane.ask_about("Primary s user_input: Commit\n")), "◆");
}

#[test]
fn each_project_has_its_own_plugin_and_a_swap_needs_no_restart() {
    let sandbox = by_rules();
    sandbox.write("mc/plugins/turns.so", artifacts::c_plugin("plugin-api/examples/turns.c", &[]));
    let (_server, here, mut there) =
        (serve(&sandbox), Log::new(&sandbox, "here"), Log::new(&sandbox, "there"));
    there.cwd = sandbox.root.join("there");
    sandbox.write(
        "there/.magi-code/settings.json",
        json!({"agent": {"summarizer": {"plugin": "turns"}}}).to_string(),
    );
    let mut panes = [&here, &there].map(|log| {
        log.user("Try it").tests_pass(3).reply("Fine.");
        Pane::started(&sandbox, log)
    });
    assert_eq!(symbols(&panes[0].ask()), "✓ »");
    assert_eq!(panes[1].ask(), ["• 10:00 Turn 1 finished (tool calls: 1, file changes: 0)"]);

    sandbox.run(&["plugin", "use", "turns"]).ok();
    assert!(panes[0].ask().concat().contains("Turn 1 finished"));
    sandbox.run(&["plugin", "use", "summarizer"]).ok();
    here.user("Commit").commit("39e420b", "Round the total");
    assert_eq!(symbols(&panes[0].ask()), "◆");
}

#[test]
fn the_project_is_where_mission_control_runs_now_and_not_the_repository_s_root() {
    let sandbox = by_rules();
    sandbox.write("mc/plugins/turns.so", artifacts::c_plugin("plugin-api/examples/turns.c", &[]));
    let choice = json!({"agent": {"summarizer": {"plugin": "turns"}}});
    sandbox.write("project/web/.magi-code/settings.json", choice.to_string());
    let (_server, mut log) = (serve(&sandbox), Log::new(&sandbox, "s"));
    let mut pane = Pane::started(&sandbox, &log);
    log.user("Try it").reply("Fine.");
    assert_eq!(symbols(&pane.ask()), "»");
    log.cwd.push("web");
    log.user("Again").reply("Fine again.");
    assert!(pane.ask().concat().contains("Turn 2 finished"));
}
