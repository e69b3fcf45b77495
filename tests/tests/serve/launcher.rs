//! `mc-rail magi-code`, with a shell script as the agent.

use crate::stock::{Pane, by_rules, endpoint, settings, symbols};
use mc_rail_tests::log::Log;
use mc_rail_tests::sandbox::{Running, Sandbox};
use mc_rail_tests::terminal::Terminal;
use mc_rail_tests::{artifacts, wait_until};
use rustix::process::Signal;
use serde_json::json;
use std::fs::{self, Permissions};
use std::io::Write;
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;

const STAYS: &str = "echo started; exec sleep 600";

fn install(sandbox: &Sandbox, script: &str) {
    let program = sandbox.write("bin/magi-code", format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(program, Permissions::from_mode(0o700)).unwrap();
}

fn launch(sandbox: &Sandbox) -> Running {
    let agent = sandbox.spawn(&["magi-code"]);
    agent.wait_for("started");
    agent
}

#[test]
fn arguments_and_the_exit_status_pass_through() {
    let sandbox = by_rules();
    install(&sandbox, r#"printf '[%s]' "$@"; exit 7"#);
    let finished = sandbox.run(&["magi-code", "--help", "--", "--engine", "", "two words"]);
    assert_eq!(
        (finished.code, &*finished.stdout, &*finished.stderr),
        (Some(7), "[--help][--][--engine][][two words]", "")
    );
}

#[test]
fn a_signal_reaches_the_agent_and_its_end_leaves_no_process() {
    let sandbox = by_rules();
    let log = Log::new(&sandbox, "s");
    log.user("Try it").tests_pass(3);
    for (script, signal, code) in [
        ("trap 'exit 5' TERM; echo started; while :; do sleep 0.05; done", Signal::TERM, Some(5)),
        (STAYS, Signal::KILL, None),
    ] {
        install(&sandbox, script);
        let agent = launch(&sandbox);
        assert_eq!(symbols(&Pane::started(&sandbox, &log).ask()), "✓");
        assert_eq!(agent.signal(signal).code, code);
        wait_until("the port to be free", || TcpStream::connect(endpoint(&sandbox).0).is_err());
        #[cfg(target_os = "linux")]
        wait_until("no process to be left", || sandbox.processes() == 0);
    }
}

#[test]
fn when_the_holder_of_the_port_leaves_another_goes_on() {
    let sandbox = by_rules();
    install(&sandbox, STAYS);
    let (first, second, log) = (launch(&sandbox), launch(&sandbox), Log::new(&sandbox, "s"));
    let mut pane = Pane::started(&sandbox, &log);
    log.user("Try it").tests_fail("test_total");
    pane.ask();
    first.terminate();
    log.tests_pass(3).reply("Fine.");
    wait_until("an answer", || pane.peek(&pane.activity()).is_ok_and(|lines| symbols(&lines) == "✓ »"));
    assert!(second.stdout().contains("started"));
}

#[test]
fn the_agent_starts_whatever_is_wrong() {
    let mut sandbox = by_rules();
    install(&sandbox, "echo started");
    let starts_after = |sandbox: &Sandbox, words: &str| {
        let finished = sandbox.run(&["magi-code"]);
        assert!(finished.stderr.contains(words), "{finished:?}");
        assert_eq!(finished.ok(), "started\n");
    };
    let _stranger = TcpListener::bind(endpoint(&sandbox).0).unwrap();
    starts_after(&sandbox, "Another program holds port");
    sandbox.project_settings(&json!({"agent": {"summarizer": {"provider": "anthropic"}}}));
    starts_after(&sandbox, "uses its own summarizer here");
    sandbox.write("mc/settings.json", "{");
    starts_after(&sandbox, "not valid JSON");
    sandbox.global_settings(&json!({}));
    starts_after(&sandbox, "mc-rail setup mission-control");
    sandbox.set_env("MC_HOME", "relative");
    starts_after(&sandbox, "MC_HOME");
}

#[test]
fn a_stranger_that_never_stops_sending_does_not_hold_the_agent_up() {
    let sandbox = by_rules();
    install(&sandbox, "echo started");
    let stranger = TcpListener::bind(endpoint(&sandbox).0).unwrap();
    let launcher = sandbox.spawn(&["magi-code"]);
    let (mut caller, _) = stranger.accept().unwrap();
    let mut sent = 0;
    wait_until("the caller to hang up", || {
        sent += 1;
        caller.write_all(b".").is_err()
    });
    assert!(sent < 1024, "it must not wait for a whole head");
    assert_eq!(launcher.wait().ok(), "started\n");
}

#[test]
fn a_wrapper_that_leads_back_here_is_refused() {
    let sandbox = by_rules();
    install(&sandbox, &format!("exec '{}' magi-code", artifacts::binary().display()));
    assert!(sandbox.run(&["magi-code"]).failure().contains("use a shell alias"));
}

#[test]
fn on_a_terminal_setup_is_offered_and_the_agent_gets_the_terminal() {
    for (answer, provider) in [("n", json!(null)), ("y", json!("mc-rail"))] {
        let sandbox = Sandbox::default();
        sandbox.global_settings(&json!({}));
        install(&sandbox, r#"test -t 0 && test -t 1 && echo Ready && read -r line && echo "Got $line""#);
        let mut terminal = Terminal::program(&sandbox, &artifacts::binary(), &["magi-code"], 100, 40);
        terminal.wait_for("Make this change?");
        terminal.submit(answer).wait_for("Ready");
        terminal.submit("hello").wait_for("Got hello");
        assert_eq!(terminal.wait_exit(), 0);
        assert_eq!(settings(&sandbox)["agent"]["summarizer"]["provider"], provider);
    }
}

#[test]
fn a_missing_agent_is_named_with_its_remedy() {
    assert!(by_rules().run(&["magi-code"]).failure().contains("cargo install magi-code"));
}
