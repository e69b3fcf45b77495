//! Which engine and model the settings choose, also when they change.

use crate::host::{Host, texts};
use crate::support::*;
use mc_rail_tests::provider::{Answer, Provider};
use plugin_api::{Selection, State};
use serde_json::json;

#[test]
fn nothing_is_sent_until_started_and_a_saved_stop_outranks_auto_start() {
    let mut case = Case::answering([done()]);
    let mut host = Host::open(&case);
    assert_eq!((host.settled().status.state, case.requests()), (State::Stopped, 0));
    drop(host);

    case.choose("auto_start", true);
    case.sandbox.run(&["doctor"]).ok();
    assert_eq!(case.requests(), 0);
    let mut host = Host::open(&case);
    host.entry("Done.");
    host.observer.stop();
    host.settled();
    drop(host);
    case.turn("second");
    assert_eq!((Host::open(&case).settled().status.state, case.requests()), (State::Stopped, 1));
}

#[test]
fn the_model_follows_the_agents_until_one_is_chosen() {
    let mut case = Case::new(Provider::counting());
    let mut host = Host::started(&case);
    let expect = |case: &Case, host: &mut Host, model: &str| {
        host.until(model, |view| view.status.engine == format!("model {model}"));
        let number = case.requests() + 1;
        case.turn(model);
        host.entry(&format!("Entry {number}."));
        assert_eq!(case.provider.request(number).body["model"], model);
    };
    expect(&case, &mut host, "small");
    case.set("agent.model.model", "medium");
    expect(&case, &mut host, "medium");
    case.log.record("session_preferences", json!({"provider": "local", "model": "logged"}));
    expect(&case, &mut host, "logged");
    host.observer.set_selection(Selection {
        provider: "local".into(),
        model: "told".into(),
        ..Selection::default()
    });
    expect(&case, &mut host, "told");
    case.sandbox.project_settings(&json!({"agent": {"summarizer": {"model": "chosen"}}}));
    expect(&case, &mut host, "chosen");
}

#[test]
fn another_provider_brings_its_default_model_and_inherits_the_reasoning() {
    let mut case = Case::answering([done()]);
    case.log_in(&key(), FAR_FUTURE);
    case.set("agent.model.thinking_level", "high");
    case.choose("provider", "openai-codex");
    case.summarize().ok();
    let body = case.provider.request(1).body;
    assert_eq!([&body["model"], &body["reasoning"]["effort"]], ["gpt-5.5", "high"]);
}

#[test]
fn auto_falls_back_to_the_rules_without_credentials() {
    let mut case = Case::answering([done()]).over(Route::Chat);
    case.sandbox.set_env("LOCAL_KEY", "");
    assert_eq!(case.summarize().texts()[0], "Edited first.py");
    case.turn("second");
    let said = case.sandbox.run(&["summarize", case.log.arg(), "--engine", "model"]).failure();
    assert_has(&said, &["LOCAL_KEY is not set"]);
    assert_eq!(case.requests(), 0);
}

#[test]
fn another_agents_session_is_sent_only_on_request() {
    let case = Case::new(Provider::counting());
    let message = |role: &str, text: &str| json!({"type": "message", "message": {"role": role, "content": [{"type": "text", "text": text}], "stopReason": "stop"}});
    let run = |id: &str, engine: &str| {
        let lines = [
            json!({"type": "session", "id": id}),
            message("user", "Mend it"),
            message("assistant", "It is mended."),
        ];
        let log = case.sandbox.write(format!("{id}.jsonl"), lines.map(|line| format!("{line}\n")).concat());
        case.sandbox.run(&["summarize", log.to_str().unwrap(), "--engine", engine]).ok()
    };
    assert_has(&run("a", "auto"), &["It is mended."]);
    assert_eq!(case.requests(), 0);
    assert_has(&run("b", "model"), &["Entry 1."]);
}

#[test]
fn a_change_of_engine_affects_only_what_has_no_entry_yet() {
    let mut case = Case::answering([done(), Answer::stalled(), Answer::entries(&["Back."])]);
    let mut host = Host::started(&case);
    host.entry("Done.");
    case.turn("second");
    host.state(State::Running);
    case.provider.request(2);
    case.choose("engine", "rules");
    assert_eq!(host.entry("Edited second.py")[..2], ["Done.", "Edited second.py"]);
    case.provider.wait_for_hang_up();

    case.choose("engine", "model");
    host.until("the model", |view| view.status.engine == "model small");
    case.turn("third");
    assert_eq!(host.entry("Back.").len(), 4);
    assert_lacks(case.sent(3).split_once("Activity of").unwrap().1, &["first", "second"]);
}

#[test]
fn a_bad_setting_pauses_until_it_is_mended_and_loses_nothing() {
    let cases = [
        ("prompt", json!("  "), "is blank"),
        ("reasoning", json!("xhigh"), "Did you mean \"x_high\"?"),
        ("provider", json!("locl"), "Did you mean \"local\"?"),
        ("max_tokens_per_session", json!("1000"), "without quotes"),
    ];
    each(cases, |(key, value, remedy)| {
        let mut case = Case::answering([done()]);
        let file = case.choose(key, value);
        let mut host = Host::started(&case);
        let error = host.state(State::Paused).status.error;
        assert_has(&error, &[&format!("{}: agent.summarizer.{key} ", file.display()), remedy]);
        case.choose(key, json!(null));
        assert_eq!(host.entry("Done."), ["Done."]);
        assert_has(&case.sent(1), &["first.py"]);
    });
}

#[test]
fn a_syntax_error_names_its_place_and_a_bom_or_crlf_is_none() {
    let case = Case::answering([done()]);
    let file = case.sandbox.write("mc/settings.json", "{\r\n  \"agent\": {},\r\n}\r\n");
    let mut host = Host::started(&case);
    let view = host.state(State::Paused);
    assert_has(&view.status.error, &[file.to_str().unwrap(), "line 3, column 1"]);
    assert_eq!(texts(&view), [""; 0]);
    let settings = format!("\u{FEFF}{:#}", case.provider.settings(json!({})));
    case.sandbox.write(file, settings.replace('\n', "\r\n"));
    assert_eq!(host.entry("Done."), ["Done."]);
}

#[test]
fn doctor_tells_each_choice_and_where_it_came_from() {
    let mut case = Case::answering([done()]).over(Route::Chat);
    let global = case.choose("reasonning", "low").display().to_string();
    let project = case.sandbox.project_settings(&json!({"agent": {"summarizer": {"model": "big"}}}));
    let report = case.sandbox.run(&["doctor"]).ok();
    let rows: Vec<_> =
        report.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    let expected = [
        "Engine model big (from the default)".to_owned(),
        format!("Provider local (from {global})"),
        "Credentials $LOCAL_KEY".into(),
        format!("Route Chat Completions at {} (from {global})", case.provider.url("/v1/chat/completions")),
        format!("Model big (from {})", project.display()),
        "Reasoning default (from the default)".into(),
        "Prompt built-in (from the default)".into(),
        "Token cap 500000 (from the default)".into(),
        "Auto start false (from the default)".into(),
        format!("Ignored agent.summarizer.reasonning; did you mean reasoning? (from {global})"),
    ];
    assert!(rows.windows(expected.len()).any(|rows| rows == expected), "{report}");
}
