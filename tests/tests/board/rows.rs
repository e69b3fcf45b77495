//! Which sessions have rows, in what order, and what a row says.

use crate::support::*;
use insta::assert_snapshot;
use jiff::{SignedDuration, Timestamp};
use mc_rail_tests::artifacts;
use mc_rail_tests::provider::Provider;
use mc_rail_tests::sandbox::Sandbox;
use mc_rail_tests::terminal::{Terminal, key};
use serde_json::json;
use std::fs::{self, File};
use std::time::{Duration, SystemTime};

#[test]
fn those_that_need_a_person_come_first_at_each_width() {
    for (columns, rows) in [(40, 32), (80, 24), (160, 24)] {
        let sandbox = Sandbox::default();
        crowd(&sandbox);
        // The width of an age moves the rest of its row.
        let month_ago = (Timestamp::now() - SignedDuration::from_hours(30 * 24 + 1)).strftime("%FT%H:%M");
        for name in ["finished", "trouble", "asked"] {
            let path = sandbox.home.join(format!("sessions/{name}.jsonl"));
            let records =
                fs::read_to_string(&path).unwrap().replace("2026-01-05T10:00", &month_ago.to_string());
            fs::write(path, records).unwrap();
        }
        let terminal = sized(&sandbox, columns, rows);
        assert_eq!(order(&terminal), ["blocked", "asked", "trouble", "working", "finished"]);
        let filters = vec![(r"\d min", "  now")];
        insta::with_settings!({filters => filters}, { assert_snapshot!(format!("crowd_{columns}"), terminal.text()) });
    }
}

#[test]
fn an_empty_board_says_what_it_waits_for_and_a_session_appears_by_itself() {
    let sandbox = Sandbox::default();
    let terminal = open(&sandbox);
    terminal.wait_for("Waiting for one");
    let claude = Claude::new(&sandbox, "shop", "Mend the cart");
    let pane = terminal.wait_in("Board", "Mend the cart");
    assert!(pane.contains("● shop · main · Claude Code") && pane.contains("working  now"), "{pane}");
    claude.ask("The total has a third decimal, and no rule in the project says what becomes of it. Round up or down?");
    terminal.wait_in("Board", "Round up or down?");
    session(&sandbox, "blog", "Tidy the drafts").tests_fail("test_drafts").reply("One test fails.");
    terminal.wait_in("Board", "done, but ");
    assert_eq!(order(&terminal), ["shop", "blog"]);
}

#[test]
fn silence_in_a_step_is_trouble_after_any_failure_and_silence_after_words_is_none() {
    let sandbox = Sandbox::default();
    session(&sandbox, "words", "Mend the cart").say("It is mended.");
    session(&sandbox, "step", "Mend the cart").call("bash", json!({"command": "make"}));
    session(&sandbox, "wrong", "Mend the cart").tests_fail("test_total").say("One test fails.");
    let terminal = open(&sandbox);
    terminal.wait_for("2 in trouble · 1 finished");
    assert_eq!(order(&terminal), ["wrong", "step", "words"]);
}

#[test]
fn an_old_session_has_a_row_only_while_it_runs() {
    let sandbox = Sandbox::default();
    let old = session(&sandbox, "old", "Mend the cart");
    Claude::new(&sandbox, "idle", "Tidy the drafts").reply("Tidied.").runs_as(std::process::id(), "idle");
    let claude_log =
        fs::read_dir(sandbox.root.join(".claude/projects")).unwrap().next().unwrap().unwrap().path();
    let locked = session(&sandbox, "locked", "Mend the till");
    for path in [old.path, locked.path, claude_log.join("idle.jsonl")] {
        File::open(path).unwrap().set_modified(SystemTime::now() - Duration::from_secs(30 * 3600)).unwrap();
    }
    assert_eq!(order(&open(&sandbox)), ["idle"]);
    assert_eq!(sandbox.run(&["board", "--since", "2d"]).ok().lines().count(), 3);
    sandbox.write(sandbox.home.join("sessions/.locked.active.lock"), format!("pid={}\n", std::process::id()));
    let rows = sandbox.run(&["board"]).ok();
    assert!(rows.contains("Mend the till") && !rows.contains("Mend the cart"), "{rows}");
}

#[test]
fn a_finished_session_stands_out_until_it_is_looked_at_here_or_on_its_rail_and_that_is_remembered() {
    let mut sandbox = Sandbox::default();
    sandbox.set_env("NO_COLOR", "1");
    let logs = ["one", "two"].map(|name| session(&sandbox, name, "Mend the cart"));
    logs.iter().for_each(|log| _ = log.reply("Mended."));
    let wait_new = |terminal: &Terminal, count| {
        terminal.wait_pane("Board", &format!("{count} new"), |pane| pane.matches("unseen").count() == count)
    };
    let terminal = open(&sandbox);
    wait_new(&terminal, 2);
    let _rail = Terminal::open(&sandbox, &["two"]);
    wait_new(&terminal, 1);
    terminal.click("• one · ");
    wait_new(&terminal, 0);
    drop(terminal);

    let terminal = open(&sandbox);
    assert!(!terminal.pane("Board").contains("unseen"), "{}", terminal.text());
    logs[0].user("go on").reply("Mended.");
    wait_new(&terminal, 1);
}

#[test]
fn each_project_s_plugin_and_trust_apply_and_a_fault_spoils_only_its_own_row() {
    let sandbox = Sandbox::default();
    let plugin = artifacts::c_plugin("plugin-api/examples/last-command.c", &[]);
    sandbox.write("mc/plugins/own.so", &plugin);
    sandbox.write("mc/plugins/broken.so", "no library");
    sandbox.write("untrusted/.magi-code/plugins/summarizer.so", &plugin);
    for name in ["own", "broken"] {
        let settings = json!({"agent": {"summarizer": {"plugin": name}}});
        sandbox.write(format!("{name}/.magi-code/settings.json"), settings.to_string());
    }
    for name in ["own", "broken", "untrusted"] {
        session(&sandbox, name, "Mend the cart").tests_fail("test_total").reply("One test fails.");
    }
    session(&sandbox, "torn", "Mend the cart").raw("{\"event_type\": \"tool_ca\n").reply("Mended.");
    let terminal = sized(&sandbox, 160, 30);
    let row = |name: &str| {
        terminal.pane("Board").lines().find(|row| row.contains(&format!(" {name} · "))).unwrap().to_owned()
    };
    assert!(row("own").contains("done, but a command failed"), "{}", terminal.text());
    assert!(row("broken").contains("done, but nothing is checked"), "{}", terminal.text());
    assert!(
        row("untrusted").contains("fail") && !row("untrusted").contains("a command"),
        "{}",
        terminal.text()
    );
    assert!(row("torn").contains("log faulty"), "{}", terminal.text());
    terminal.click("untrusted").wait_in("Brief", "mc-rail trust");
    fs::remove_file(sandbox.root.join("broken/.magi-code/settings.json")).unwrap();
    terminal.wait_gone("nothing is checked");
}

#[test]
fn a_fork_with_nothing_of_its_own_is_not_called_faulty() {
    let sandbox = Sandbox::default();
    let header = json!({"type": "session", "id": "abc", "cwd": sandbox.project, "parentSession": "/parent.jsonl", "timestamp": "2026-01-05T11:00:00Z"});
    let inherited = json!({"type": "message", "timestamp": "2026-01-05T10:00:00Z", "message": {"role": "user", "content": "Mend the cart"}});
    sandbox.write(".pi/agent/sessions/--project--/2026_abc.jsonl", format!("{header}\n{inherited}\n"));
    let terminal = sized(&sandbox, 160, 30);
    terminal.wait_in("Brief", "has nothing of its own yet");
    assert!(!terminal.text().contains("faulty"), "{}", terminal.text());
}

#[test]
fn it_calls_no_model_writes_no_summary_log_and_shows_no_secret() {
    let (sandbox, provider) = (Sandbox::default(), Provider::scripted(&[]));
    sandbox.global_settings(&provider.settings(json!({"engine": "model", "auto_start": true})));
    let log = session(&sandbox, "shop", "Log in with password=MadeUpValue91x");
    let mut terminal = open(&sandbox);
    log.tests_pass(3).reply("It works.");
    assert!(!terminal.wait_for("done, ").contains("MadeUp"));
    terminal.press("q");
    assert_eq!(terminal.wait_exit(), 0);
    assert!(terminal.is_restored() && provider.requests().is_empty());
    assert!(!sandbox.home.join("sessions/summaries").exists());
}

#[test]
fn the_demo_has_a_board_and_stores_nothing() {
    let sandbox = Sandbox::default();
    session(&sandbox, "mine", "Mend the cart");
    let terminal = Terminal::program(&sandbox, &artifacts::binary(), &["demo", "--board"], 80, 24);
    terminal.wait_for("1 blocked · 1 in trouble · 1 working · 1 finished");
    assert_eq!(order(&terminal), ["billing", "durations", "atlas", "shop"]);
    terminal.click("durations").press(key::ENTER).wait_for("Demo recording");
    assert_eq!(sandbox.home.read_dir().unwrap().count(), 1);
}

#[test]
fn long_logs_among_many_old_ones_are_all_read_and_then_followed() {
    let sandbox = Sandbox::default();
    for number in 0..1200 {
        let old = File::open(&session(&sandbox, &format!("old-{number}"), "Mend it").path).unwrap();
        old.set_modified(SystemTime::now() - Duration::from_secs(3 * 86_400)).unwrap();
    }
    let long = |number| {
        let log = session(&sandbox, &format!("long-{number}"), "Mend the cart");
        (1..=400).for_each(|count| _ = log.tests_pass(count));
        assert!(log.reply("Mended.").path.metadata().unwrap().len() > 128 << 10);
        log
    };
    // More than are read ahead at once.
    let logs: Vec<_> = (0..20).map(long).collect();
    assert_eq!(sandbox.run(&["board"]).ok().matches("400 tests pass").count(), 20);
    let terminal = open(&sandbox);
    terminal.wait_for("20 finished");
    logs[3].user("Round it").reply("Up or down?");
    terminal.wait_for("1 asked · 19 finished");
}
