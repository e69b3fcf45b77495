//! With the model engine.

use crate::stock::{Pane, connected, endpoint, serve, settings, symbols};
use mc_rail_tests::log::Log;
use mc_rail_tests::provider::{Answer, Provider};
use mc_rail_tests::wait_until;
use serde_json::json;

#[test]
fn the_provider_and_model_from_before_setup_write_the_entries() {
    let provider = Provider::counting();
    let sandbox = connected(&provider.settings(json!({"provider": "local", "model": "chosen"})));
    let (_server, log) = (serve(&sandbox), Log::new(&sandbox, "s"));
    log.user("Write it").write("notes.md").reply("Written.");
    let told = Pane::started(&sandbox, &log).ask();
    assert!(told.iter().any(|line| line.ends_with("Entry 1.")), "{told:?}");
    assert_eq!(provider.request(1).body["model"], "chosen");
    assert!(sandbox.run(&["summarize", "s"]).ok().contains("Entry 1."));
    assert_eq!(provider.requests().len(), 1);
}

#[test]
fn no_name_for_our_own_address_makes_the_engine_ask_itself() {
    let sandbox = connected(&json!({}));
    let mut values = settings(&sandbox);
    values["providers"]["custom"]["copy"] = values["providers"]["custom"]["mc-rail"].clone();
    for name in ["mc-rail", "copy"] {
        values["agent"]["model"] = json!({"provider": name, "model": "summarizer"});
        values["mc_rail"] = json!({"summarizer": {"provider": "mc-rail"}});
        sandbox.global_settings(&values);
        let report = sandbox.run(&["doctor"]).ok();
        assert!(
            report.contains("rules (unknown provider)") && !report.contains(&endpoint(&sandbox).1),
            "{report}"
        );
    }
}

#[test]
fn after_stop_the_model_is_sent_nothing() {
    let provider = Provider::counting();
    let sandbox = connected(&provider.settings(json!({})));
    let (_server, log) = (serve(&sandbox), Log::new(&sandbox, "s"));
    let mut pane = Pane::started(&sandbox, &log);
    log.user("Write it").write("a.md").reply("Written.");
    pane.ask();
    pane.press(false);
    log.user("Another").write("b.md").reply("Written too.");
    wait_until("the session to be let go", || {
        !sandbox.home.join("sessions/summaries/served/.s.rail.lock").exists()
    });
    assert_eq!(provider.requests().len(), 1);

    pane.press(true);
    assert!(pane.ask().concat().contains("Entry 2."));
}

#[test]
fn a_paused_engine_says_why_and_the_pane_s_own_start_resumes_it() {
    let provider =
        Provider::scripted([Answer::error(404, "not_found", "No such model"), Answer::entries(&["Back."])]);
    let sandbox = connected(&provider.settings(json!({})));
    let (_server, log) = (serve(&sandbox), Log::new(&sandbox, "s"));
    let mut pane = Pane::started(&sandbox, &log);
    log.user("Write it").write("a.md").reply("Written.");
    let told = pane.ask();
    assert!(symbols(&told) == "!!" && told[0].contains("No such model"), "{told:?}");
    assert!(pane.ask().is_empty());
    assert_eq!(provider.requests().len(), 1);

    pane.press(true);
    assert!(pane.ask().concat().contains("Back."));
}

#[test]
fn the_cap_holds_until_start_is_pressed() {
    let provider = Provider::counting();
    let sandbox = connected(&provider.settings(json!({"max_tokens_per_session": 10})));
    let (_server, log) = (serve(&sandbox), Log::new(&sandbox, "s"));
    let mut pane = Pane::started(&sandbox, &log);
    for page in ["a.md", "b.md", "c.md"] {
        log.user("Write one").write(page).reply("Written.");
        pane.ask();
    }
    assert!(pane.entries.last().unwrap().contains("/summarize-start"), "{:?}", pane.entries);
    assert_eq!(provider.requests().len(), 1);
    pane.press(true);
    assert!(pane.ask().concat().contains("Entry 2."));
}
