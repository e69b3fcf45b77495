//! Turns that go as they should.

use crate::stand_in::*;
use mc_rail_tests::log::Log;
use mc_rail_tests::provider::Provider;
use mc_rail_tests::terminal::{Terminal, key};
use serde_json::json;

#[test]
fn a_prompt_runs_in_a_new_session_whose_entries_and_files_arrive_live() {
    let sandbox = sandbox();
    let terminal = Terminal::open(&sandbox, &[]);
    terminal.submit("/summarize-start").wait_for("Summarizing is on.");
    assert_eq!(starts(&sandbox), 0);
    terminal.submit(PROMPT).wait_for("starting magi-code");
    let agent = Agent::started(&sandbox, 1);
    assert_eq!(agent.facts[2..], [sandbox.project.to_str().unwrap(), "serve --stdio"]);
    agent.attach("session.create", "s");
    let log = Log::new(&sandbox, "s");
    agent.begin(&log, PROMPT);

    log.edit("cart.py").tests_pass(3);
    terminal.press(key::ALT_1).wait_in("Session files", "cart.py E");
    terminal.press(key::ALT_2).wait_in("Summary", "Tests pass (3) after editing cart.py");
    log.reply("Fixed.");
    agent.finish("completed");
    terminal.wait_gone("Alt-C cancels");
    terminal.wait_draft("");
}

#[test]
fn an_idle_session_is_resumed_and_one_agent_takes_prompt_after_prompt() {
    let sandbox = sandbox();
    let log = Log::new(&sandbox, "idle");
    log.user("Look around").reply("Seen.");
    let (terminal, agent) = prompt(&sandbox);
    assert_eq!(agent.attach("session.open", "idle"), json!({"session_id": "idle"}));
    agent.begin(&log, PROMPT);
    terminal.wait_for("Alt-C cancels");
    agent.finish("completed");
    terminal.wait_gone("Alt-C cancels");

    terminal.paste("Now this:\n\"日本\"").press(key::ENTER);
    agent.begin(&log, "Now this:\n\"日本\"");
    terminal.wait_in(TRANSCRIPT, "\"日本\"");
    assert_eq!(starts(&sandbox), 1);
}

#[test]
fn a_reply_streams_into_the_transcript_and_shows_once_when_the_log_has_it() {
    let sandbox = sandbox();
    let (terminal, agent, log) = running(&sandbox);
    agent.delta(0, "The total ");
    agent.delta(1, "was \x1b[31mwrong");
    terminal.wait_in(TRANSCRIPT, "The total was wrong");
    let whole = json!({"message_id": "m", "part": 0, "last_part": true, "text": "The total is right now."});
    agent.event("message.reconcile", whole);
    assert!(!terminal.wait_in(TRANSCRIPT, "The total is right now.").contains("wrong"));

    log.reply("The total is right now.");
    terminal.wait_for(" done ");
    assert_eq!(terminal.pane(TRANSCRIPT).matches("The total").count(), 1);
}

#[test]
fn only_the_log_gives_activity_and_entries() {
    let sandbox = sandbox();
    let (terminal, agent, log) = running(&sandbox);
    let activity = json!({"activity_id": "a", "kind": "tool", "state": "completed", "name": "write ghost.py", "summary": ""});
    agent.event("activity", activity);
    agent.delta(0, "Wrote a phantom.");
    terminal.submit("/summarize-start").wait_in(TRANSCRIPT, "phantom");
    log.write("real.py").reply("Logged reply.");
    agent.finish("completed");
    terminal.wait_gone("phantom");
    assert_eq!(terminal.wait_in("Session files", "real.py"), "real.py W");
    let summary = terminal.press(key::ALT_2).wait_in("Summary", "Logged reply.");
    assert!(!summary.contains("phantom") && !terminal.text().contains("ghost"), "{summary}");
}

#[test]
fn the_summarizer_follows_the_agent_s_provider_model_and_reasoning() {
    let (sandbox, configured, chosen) = (sandbox(), Provider::counting(), Provider::counting());
    let mut settings = configured.settings(json!({"auto_start": true}));
    settings["providers"]["custom"]["other"] =
        chosen.settings(json!({}))["providers"]["custom"]["local"].take();
    sandbox.global_settings(&settings);
    let model =
        |name| json!({"model": name, "supports_reasoning": true, "reasoning_efforts": ["low", "xhigh"]});
    sandbox.write(
        "mc/cache/model-catalog/other.json",
        json!({"entries": [model("large"), model("huge")]}).to_string(),
    );
    let (terminal, agent) = prompt(&sandbox);
    agent.attach("session.create", "s");
    let log = Log::new(&sandbox, "s");

    for (number, name, effort) in [(1, "large", "xhigh"), (2, "huge", "low")] {
        agent.answer(
            "status",
            json!({"provider": "other", "model": name, "selection": {"requested_effort": effort}}),
        );
        agent.accept(&log, PROMPT);
        log.edit(&format!("{name}.py")).reply("Fixed.");
        let body = chosen.request(number).body;
        assert_eq!((&body["model"], &body["reasoning_effort"]), (&json!(name), &json!(effort)));
        terminal.press(key::ALT_2).wait_in("Summary", &format!("Entry {number}."));
        agent.finish("completed");
        terminal.wait_gone("Alt-C cancels");
        terminal.submit(PROMPT);
    }
    assert!(configured.requests().is_empty());
}

#[test]
fn alt_c_cancels_the_turn() {
    let sandbox = sandbox();
    let (terminal, agent, log) = running(&sandbox);
    terminal.press(key::ALT_C).wait_for("cancelling");
    assert_eq!(agent.answer("turn.cancel", json!({})), json!({"session_id": "s", "run_id": "run"}));
    log.end("cancelled", "");
    agent.finish("cancelled");
    terminal.wait_for("■ cancelled");
    terminal.wait_gone("cancelling");
    terminal.press(key::ALT_C).wait_for("No turn that was started here is running.");
}

#[test]
fn a_cancel_that_comes_before_the_run_has_an_id_is_sent_when_it_has() {
    let sandbox = sandbox();
    let (terminal, agent) = prompt(&sandbox);
    agent.attach("session.create", "s");
    agent.answer("status", json!({}));
    mc_rail_tests::wait_until("the prompt", || agent.requests().len() == 4);
    terminal.press(key::ALT_C).wait_for("cancelling");
    agent.accept(&Log::new(&sandbox, "s"), PROMPT);
    assert_eq!(agent.expect("turn.cancel")["run_id"], "run");
}

#[test]
fn new_starts_another_session_once_the_turn_is_over() {
    let sandbox = sandbox();
    let (terminal, first, log) = running(&sandbox);
    terminal.submit("/new").wait_for("The agent is working in this session.");
    log.reply("Fixed.");
    first.finish("completed");
    terminal.wait_gone("Alt-C cancels");
    assert!(!terminal.press(key::ENTER).wait_for("New session").contains(PROMPT));
    first.expect("shutdown");
    first.wait_gone();

    terminal.submit("Write the manual");
    let second = Agent::started(&sandbox, 2);
    second.attach("session.create", "next");
    second.begin(&Log::new(&sandbox, "next"), "Write the manual");
    assert!(terminal.wait_for("Goal: Write the manual").contains("Mission Control · next"));
}
