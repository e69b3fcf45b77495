use crate::support::*;
use mc_rail_tests::log::Log;
use mc_rail_tests::sandbox::Sandbox;
use serde_json::json;

#[test]
fn json_has_the_goal_and_then_the_worst_first_each_with_its_evidence() {
    let (sandbox, log) = asked();
    log.edit("cart.py").tests_fail("test_total").reply("All tests pass.");
    let brief = brief(&sandbox, &[]);
    let head = ["session", "agent", "directory", "state", "tests"].map(|key| brief[key].clone());
    assert_eq!(json!(head), json!(["s", "mission-control", sandbox.project, "done", "failed"]));
    let rows = brief["rows"].as_array().unwrap().iter();
    let rows: Vec<_> =
        rows.map(|row| json!([row["kind"], row["status"], row["evidence"][0]["line"]])).collect();
    assert_eq!(rows[0], json!(["goal", "info", 1]));
    assert!(rows[1][0] == "claim" && rows[1][1] == "failed", "{brief}");
    assert_eq!(
        rows[2..],
        [json!(["tests", "failed", 5]), json!(["changes", "info", 3]), json!(["agent", "info", 7])]
    );
}

#[test]
fn check_exits_with_3_only_while_a_row_has_failed() {
    let (sandbox, log) = asked();
    let status = || sandbox.run(&["brief", "--check"]).code;
    log.tests_fail("test_total").reply("One test fails.");
    assert_eq!((status(), sandbox.run(&["brief"]).code), (Some(3), Some(0)));
    log.user("go on").edit("cart.py").tests_pass(3).end("cancelled", "");
    assert_eq!(status(), Some(0));
    log.user("go on").end("failed", "No such model");
    assert_eq!(status(), Some(3));
}

#[test]
fn the_line_ticks_only_a_pass_with_nothing_amiss() {
    let (sandbox, log) = asked();
    let line = || sandbox.run(&["brief", "--format", "line"]).ok();
    log.reply("It is right already.");
    assert_eq!(line(), "• done\n");
    log.user("go on").tests_fail("test_total").reply("One test fails.");
    assert!(line().starts_with("✗ done, but "), "{}", line());
    log.user("go on").edit("cart.py").tests_pass(3).reply("Mended.");
    assert!(line().starts_with("✓ done, "), "{}", line());
    log.user("go on").edit("cart.py").reply("Tidied. Shall I commit it?");
    assert!(line().starts_with("? asked, ") && line().ends_with(" · Shall I commit it?\n"), "{}", line());
}

#[test]
fn the_line_gives_tmux_no_style_or_command() {
    let (sandbox, log) = asked();
    log.reply("Shall I run #(date) in #{pane_id} for issue #12?");
    let line = sandbox.run(&["brief", "--format", "line"]).ok();
    assert_eq!(line, "? asked · Shall I run # (date) in # {pane_id} for issue #12?\n");
}

#[test]
fn markdown_has_at_most_30_lines_and_nothing_from_outside_the_project() {
    let sandbox = Sandbox::default();
    let log = Log::new(&sandbox, "s");
    log.user(&format!(
        "Port {}/cart.py as /home/ann/notes/plan.md says, for @team",
        sandbox.project.display()
    ));
    for number in 0..60 {
        log.write(&format!("src/part{number}.py"))
            .write("/home/ann/scratch.py")
            .commit(&format!("a{number:06}"), "Port <b>");
        let failure = format!("FAILED test_{number}.py::test_it\n1 failed in 0.10s\n");
        log.bash(&format!("cd part{number} && pytest"), 1, &failure);
    }
    log.reply("Ported.");
    let markdown = sandbox.run(&["brief", "--format", "markdown"]).ok();
    assert!(
        markdown.starts_with("**Goal:** Port `cart.py` as `…/plan.md` says, for `@team`\n"),
        "{markdown}"
    );
    assert!(
        markdown.lines().count() <= 30 && !markdown.contains("/home/") && !markdown.contains("<b>"),
        "{markdown}"
    );
    let headings: Vec<_> = markdown.lines().filter_map(|line| line.strip_prefix("### ")).collect();
    assert_eq!(headings, ["Changes", "Commits", "Open"]);
    assert!(markdown.contains("- … in all, 60 files changed\n"), "{markdown}");
}

#[test]
fn markdown_also_gives_the_first_request_of_a_session_that_changed_files() {
    let (sandbox, log) = asked();
    let markdown = || sandbox.run(&["brief", "--format", "markdown"]).ok();
    log.reply("Which cart?").user("Explain the checkout page").reply("It adds.");
    assert!(!markdown().contains("cart"), "{}", markdown());
    log.user("Rename the tax helper").edit("tax.py").reply("Renamed.");
    let both = "**Goal:** Rename the tax helper\n\n**Began with:** Fix the cart total\n";
    assert!(markdown().starts_with(both), "{}", markdown());
}

#[test]
fn markdown_says_what_was_not_verified() {
    let (sandbox, log) = asked();
    log.edit("cart.py").reply("The total is right now.");
    let markdown = sandbox.run(&["brief", "--format", "markdown"]).ok();
    assert!(
        markdown.contains("### Not verified\n- No test run") && !markdown.contains("right now"),
        "{markdown}"
    );
}

#[test]
fn no_format_shows_a_secret_or_an_escape() {
    let sandbox = Sandbox::default();
    let evil = |text| format!("{text} with\x1b]0;owned\x07 pass\u{202e}word=MadeUpValue91x");
    Log::new(&sandbox, "s").user(&evil("Log in")).call("bash", json!({"command": evil("curl")}));
    for format in ["text", "markdown", "json", "line"] {
        let printed = sandbox.run(&["brief", "--format", format]).ok();
        assert!(!printed.contains("MadeUp") && !printed.contains(['\x1b', '\x07', '\u{202e}']), "{printed}");
    }
}

#[test]
fn it_stores_nothing_and_works_beside_a_summarizer_whatever_the_settings_say() {
    let (sandbox, log) = asked();
    log.tests_pass(3).reply("Fine.");
    sandbox.global_settings(&json!({"agent": {"summarizer": {"auto_start": true, "engine": "model"}}}));
    assert_eq!(brief(&sandbox, &[])["tests"], "passed");
    assert!(!sandbox.home.join("sessions/summaries").exists());
    let follower = sandbox.spawn(&["summarize", "--follow", "--engine", "rules"]);
    follower.wait_for("Fine.");
    assert_eq!(brief(&sandbox, &[])["tests"], "passed");
}
