//! `mc-rail setup mission-control`.

use crate::stock::{connected, endpoint, settings};
use mc_rail_tests::sandbox::Sandbox;
use serde_json::json;
use std::fs;

const CONNECT: &[&str] = &["setup", "mission-control", "--yes"];
const REMOVE: &[&str] = &["setup", "mission-control", "--remove", "--yes"];

#[test]
fn twice_is_once_and_removing_gives_the_same_bytes_back() {
    for before in [
        "{}\n",
        r#"{"agent": {"summarizer": {"model": "small", "auto_start": true}}, "ratio": 1.50}"#,
        "{\r\n\t\"agent\": {\r\n\t\t\"summarizer\": {\r\n\t\t\t\"provider\": \"anthropic\",\r\n\t\t\t\"model\": \"small\"\r\n\t\t}\r\n\t},\r\n\t\"mc_rail\": {\"guard\": \"off\"}\r\n}\r\n",
        "{\n    \"providers\": {\n        \"custom\": {\n            \"local\": {\"label\": \"é\"}\n        }\n    }\n}",
    ] {
        let sandbox = Sandbox::default();
        let file = sandbox.write("mc/settings.json", before);
        let shown = sandbox.run(CONNECT).ok();
        assert!(shown.contains("http://127.0.0.1:") && !shown.contains(&endpoint(&sandbox).1), "{shown}");
        let after = fs::read(&file).unwrap();
        assert!(sandbox.run(CONNECT).ok().contains("connected already"));
        assert_eq!(fs::read(&file).unwrap(), after);
        sandbox.run(REMOVE).ok();
        assert_eq!(fs::read_to_string(&file).unwrap(), before);
        assert!(sandbox.run(REMOVE).ok().contains("not connected"));
    }
}

#[test]
fn nothing_is_changed_without_a_yes() {
    let sandbox = Sandbox::default();
    let finished = sandbox.run(&["setup", "mission-control"]);
    assert!(finished.stdout.contains("\"provider\": \"mc-rail\""), "{finished:?}");
    assert!(finished.failure().contains("--yes") && !sandbox.home.join("settings.json").exists());
}

#[test]
fn a_choice_made_since_outlasts_the_removal() {
    let sandbox = connected(&json!({"agent": {"summarizer": {"provider": "anthropic", "model": "old"}}}));
    let mut values = settings(&sandbox);
    values["agent"]["summarizer"] = json!({"provider": "openai-codex", "model": "new"});
    sandbox.global_settings(&values);
    sandbox.run(REMOVE).ok();
    assert_eq!(settings(&sandbox), json!({"agent": values["agent"]}));
}

#[test]
fn a_project_s_approval_stays_as_it_was() {
    let sandbox = Sandbox::default();
    sandbox.project_settings(&json!({"providers": {"custom": null}}));
    sandbox.run(CONNECT).ok();
    assert!(sandbox.run(&["trust"]).ok().contains("nothing that needs approval"));
}

#[test]
fn a_file_that_is_not_understood_is_left_alone() {
    for (text, words) in [
        ("{\"agent\": {},}", "not valid JSON"),
        (r#"{"providers": {"custom": []}}"#, "providers.custom that is not an object"),
        (r#"{"providers": {"custom": {"mc-rail": {"label": "Mine"}}}}"#, "a provider of your own"),
    ] {
        let sandbox = Sandbox::default();
        let file = sandbox.write("mc/settings.json", text);
        assert!(sandbox.run(CONNECT).failure().contains(words));
        assert_eq!(fs::read_to_string(file).unwrap(), text);
    }
}
