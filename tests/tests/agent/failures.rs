//! A prompt that does not run comes back with the reason, and is never sent twice.

use crate::stand_in::*;
use mc_rail_tests::log::Log;
use mc_rail_tests::sandbox::Sandbox;
use mc_rail_tests::terminal::{Terminal, key};
use serde_json::json;

#[track_caller]
fn returned(terminal: &Terminal, reason: &str) {
    terminal.wait_for(reason);
    terminal.wait_draft(PROMPT);
}

#[test]
fn a_missing_or_unrunnable_agent_is_named() {
    let mut sandbox = Sandbox::default();
    sandbox.set_env("PATH", sandbox.bin.clone());
    let terminal = Terminal::open(&sandbox, &[]);
    returned(terminal.submit(PROMPT), "magi-code is not on the PATH. Install 0.104 or later");
    sandbox.write("bin/magi-code", "");
    returned(terminal.press(key::ENTER), "magi-code did not start: Permission denied");
}

#[test]
fn an_agent_too_old_to_serve_is_quoted() {
    let mut sandbox = sandbox();
    sandbox.set_env("COMPLAINT", "error: unrecognized subcommand 'serve'");
    let (terminal, agent) = prompt(&sandbox);
    drop(agent);
    returned(&terminal, "unrecognized subcommand 'serve'). Prompts need version 0.104 or later.");
}

#[test]
fn an_agent_that_speaks_anything_else_is_shut_down() {
    let newer = r#"{"protocol":"magi-code.local-agent","version":2,"type":"response","id":"r1","result":{}}"#;
    for line in ["Welcome!", newer] {
        let sandbox = sandbox();
        let (terminal, agent) = prompt(&sandbox);
        agent.print(line);
        returned(&terminal, "does not speak the protocol that mc-rail knows");
        agent.wait_gone();
    }
}

#[test]
fn an_unconfigured_agent_is_explained_and_the_next_try_starts_afresh() {
    let sandbox = sandbox();
    let terminal = Terminal::sized(&sandbox, &[], 160, 30);
    terminal.press(PROMPT);
    let cases = [
        ("provider_unavailable", "magi-code has no provider ready. Run it once to sign in"),
        ("configuration_invalid", "magi-code rejects its settings."),
        ("something_new", "magi-code reported something_new."),
    ];
    for (index, (code, reason)) in cases.into_iter().enumerate() {
        terminal.press(key::ENTER);
        let agent = Agent::started(&sandbox, index + 1);
        agent.refuse("initialize", code);
        returned(&terminal, reason);
        agent.expect("shutdown");
    }
}

#[test]
fn a_session_that_is_open_elsewhere_is_read_only_and_still_followed() {
    let sandbox = sandbox();
    let log = Log::new(&sandbox, "s");
    log.user("Look around");
    let (terminal, agent) = prompt(&sandbox);
    agent.answer("initialize", json!({}));
    agent.refuse("session.open", "session_busy");
    returned(&terminal, "Read-only: this session is open in another magi-code.");
    agent.expect("shutdown");
    log.say("Still looking.");
    terminal.wait_in(TRANSCRIPT, "Still looking.");
}

#[test]
fn a_session_id_that_is_no_plain_name_is_refused() {
    let sandbox = sandbox();
    let (terminal, agent) = prompt(&sandbox);
    agent.attach("session.create", "../settings");
    returned(&terminal, "does not speak the protocol");
}

#[test]
fn a_prompt_during_a_turn_or_over_the_size_limit_is_kept_and_not_sent() {
    let sandbox = sandbox();
    let (terminal, agent, log) = running(&sandbox);
    returned(terminal.submit(PROMPT), "The agent is still working.");
    agent.finish("completed");
    terminal.wait_gone("Alt-C cancels");
    terminal.paste(&" word".repeat(4000)).press(key::ENTER).wait_for("magi-code takes 16384");
    terminal.wait_in("Prompt", "word word");
    terminal.press(key::CTRL_C).submit("Something else");
    agent.begin(&log, "Something else");
}

#[test]
fn a_crash_before_the_prompt_is_logged_returns_it_before_the_new_draft_and_sends_nothing_again() {
    let sandbox = sandbox();
    let (terminal, agent) = prompt(&sandbox);
    agent.attach("session.create", "s");
    agent.answer("status", json!({}));
    agent.expect("turn.start");
    terminal.press("and the tax").wait_draft("and the tax");
    drop(agent);
    terminal.wait_for("Check the transcript before you send the prompt again.");
    terminal.wait_draft(&format!("{PROMPT}\nand the tax"));
    terminal.press(key::CTRL_C);
    terminal.quit();
    assert_eq!(starts(&sandbox), 1);
}

#[test]
fn a_crash_in_mid_turn_shows_as_a_failure_and_the_next_prompt_resumes_the_session() {
    let sandbox = sandbox();
    let (terminal, agent, log) = running(&sandbox);
    terminal.press("Carry on").wait_draft("Carry on");
    drop(agent);
    let screen = terminal.wait_for("Your next prompt starts it again");
    assert!(screen.contains("✗ gone") && screen.contains("The agent exited in mid-turn"), "{screen}");
    terminal.wait_draft("Carry on");

    terminal.press(key::ENTER);
    let agent = Agent::started(&sandbox, 2);
    agent.attach("session.open", "s");
    agent.begin(&log, "Carry on");
    terminal.wait_gone("✗ gone");
}

#[test]
fn a_run_that_ends_without_logging_the_prompt_returns_it() {
    let sandbox = sandbox();
    let (terminal, agent) = prompt(&sandbox);
    agent.attach("session.create", "s");
    agent.answer("status", json!({}));
    agent.answer("turn.start", json!({"run_id": "run"}));
    let ending =
        json!({"outcome": "failed", "persistence": "not_started", "error_code": "persistence_failed"});
    agent.event("run.finished", ending);
    returned(&terminal, "magi-code could not write the session's log.");
}

#[test]
fn alt_c_takes_a_prompt_back_from_an_agent_that_never_gets_ready() {
    let sandbox = sandbox();
    let (terminal, agent) = prompt(&sandbox);
    agent.expect("initialize");
    returned(terminal.press(key::ALT_C), "Cancelled before the prompt was sent.");
    agent.wait_gone();
}

#[test]
fn no_agent_starts_in_a_project_that_redirects_its_provider_without_approval() {
    let sandbox = sandbox();
    sandbox.project_settings(
        &json!({"providers": {"custom": {"local": {"label": "L", "base_url": "http://127.0.0.1:9"}}}}),
    );
    let terminal = Terminal::sized(&sandbox, &[], 160, 30);
    returned(terminal.submit(PROMPT), "Read-only: this project changes magi-code's providers.");
    assert_eq!(starts(&sandbox), 0);
    sandbox.run(&["trust", "--yes"]).ok();
    terminal.wait_gone("Prompt · read-only");
    terminal.press(key::ENTER);
    Agent::started(&sandbox, 1).expect("initialize");
}
