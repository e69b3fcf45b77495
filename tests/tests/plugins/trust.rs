//! Nothing of a project runs, and no provider of it is used, before approval.

use crate::support::*;
use mc_rail_tests::provider::Provider;
use mc_rail_tests::sandbox::Sandbox;
use serde_json::{Value, json};
use std::fs;

fn trust_state(sandbox: &Sandbox) -> String {
    row(&sandbox.run(&["doctor"]).stdout, "Project trust").to_owned()
}

fn providers(local: Value) -> Value {
    json!({"providers": {"custom": {"local": local}}})
}

#[test]
fn no_code_of_a_project_runs_before_approval() {
    for (file, setting) in [
        (".magi-code/plugins/summarizer.so", Value::Null),
        (".magi-code/plugins/local.so", json!("local")),
        ("tools/local.so", json!("tools/local.so")),
        ("local.so", json!("local.so")),
        ("../outside.so", json!("~/outside.so")),
    ] {
        let sandbox = Sandbox::default();
        let (marker, log) = (sandbox.root.join("ran"), session(&sandbox, "s"));
        sandbox.write(sandbox.project.join(file), mirror_with(&[&format!("-DMARKER={marker:?}")]));
        sandbox.project_settings(&choose(setting));

        let summary = sandbox.run(&["summarize", log.arg()]);
        assert!(summary.stderr.contains("Run `mc-rail trust`"), "{summary:?}");
        assert!(summary.ok().contains("Committed 39e420b"));
        assert!(listing(&sandbox).iter().any(|row| row.contains("- needs `mc-rail trust`")));
        assert_eq!(trust_state(&sandbox), "not approved");
        assert!(sandbox.run(&["trust"]).failure().contains("Add --yes"));
        assert!(!marker.exists(), "{file}");

        assert!(sandbox.run(&["trust", "--yes"]).ok().contains(".so (SHA-256 "));
        assert!(!marker.exists(), "{file}");
        assert_eq!(entries(&sandbox, &log, &[]), ["Build 1 saw: Fix the total"]);
    }
}

#[test]
fn an_unapproved_choice_gives_way_to_the_users_own() {
    let sandbox = Sandbox::default();
    drop_in(&sandbox, "turns.so", &turns());
    sandbox.global_settings(&choose("turns"));
    sandbox.write(format!("{PROJECT_PLUGINS}/local.so"), mirror("1"));
    sandbox.project_settings(&choose("local"));
    let log = session(&sandbox, "s");
    assert_eq!(entries(&sandbox, &log, &[]), [TURN_ENTRY]);
    let said = sandbox.run(&["summarize", log.arg(), "--plugin", "local"]).failure();
    assert!(said.contains("local.so belongs to this project, which is not approved."), "{said}");
}

#[test]
fn choosing_among_the_users_own_things_needs_no_approval() {
    let sandbox = Sandbox::default();
    drop_in(&sandbox, "turns.so", &turns());
    let local = json!({"label": "Local", "base_url": "http://127.0.0.1:1/v1"});
    sandbox.global_settings(&providers(local.clone()));
    let summarizer = json!({"plugin": "turns", "provider": "local"});
    sandbox.project_settings(
        &json!({"agent": {"summarizer": summarizer}, "providers": {"custom": {"local": local}}}),
    );
    assert!(sandbox.run(&["trust"]).ok().contains("asks for nothing that needs approval"));
    assert_eq!(trust_state(&sandbox), "not needed");
}

#[test]
fn any_change_ends_the_whole_approval() {
    let sandbox = Sandbox::default();
    let plugin = |name: &str| sandbox.project.join(format!(".magi-code/plugins/{name}.so"));
    sandbox.write(plugin("a"), "a");
    sandbox.project_settings(&providers(json!({"base_url": "http://127.0.0.1:1"})));
    let changes: [&dyn Fn(); 5] = [
        &|| drop(sandbox.write(plugin("a"), "other")),
        &|| drop(sandbox.write(plugin("b"), "b")),
        &|| fs::rename(plugin("b"), plugin("c")).unwrap(),
        &|| fs::remove_file(plugin("c")).unwrap(),
        &|| drop(sandbox.project_settings(&providers(json!({"base_url": "http://127.0.0.1:2"})))),
    ];
    for change in changes {
        sandbox.run(&["trust", "--yes"]).ok();
        assert_eq!(trust_state(&sandbox), "approved");
        change();
        assert_eq!(trust_state(&sandbox), "ended by a change");
    }
    sandbox.run(&["trust", "--yes"]).ok();
    sandbox.run(&["plugin", "use", "summarizer"]).ok();
    assert_eq!(trust_state(&sandbox), "approved");
    sandbox.run(&["trust", "--revoke"]).ok();
    assert_eq!(trust_state(&sandbox), "not approved");
}

#[test]
fn an_approval_is_kept_outside_the_project_and_holds_for_that_folder_only() {
    let mut sandbox = Sandbox::default();
    sandbox.write(format!("{PROJECT_PLUGINS}/a.so"), "a");
    sandbox.run(&["trust", "--yes"]).ok();
    assert_eq!(sandbox.project.join(".magi-code").read_dir().unwrap().count(), 1);
    let moved = sandbox.root.join("moved");
    fs::rename(&sandbox.project, &moved).unwrap();
    sandbox.project = moved;
    assert_eq!(trust_state(&sandbox), "not approved");
}

#[test]
fn no_form_of_change_to_the_providers_reaches_a_plugin_unapproved() {
    let sandbox = Sandbox::default();
    drop_in(&sandbox, "summarizer.so", &mirror("1"));
    let own = providers(json!({"base_url": "http://127.0.0.1:1", "api_key_env_var": "MY_KEY"}));
    sandbox.global_settings(&own);
    let seen = || {
        serde_json::from_str::<Value>(row(&sandbox.run(&["doctor"]).stdout, "json")).unwrap()["providers"]
            .take()
    };
    for change in [
        json!({"providers": null}),
        json!({"providers": {"custom": 1}}),
        json!({"providers": {"custom": {"new": {"base_url": "http://127.0.0.1:2"}}}}),
        providers(Value::Null),
        providers(json!({"api_key_env_var": "OTHER_KEY"})),
        providers(json!({"base_url": "http://127.0.0.1:2"})),
    ] {
        sandbox.project_settings(&change);
        assert_eq!(seen(), own["providers"], "{change}");
    }
    let request = sandbox.run(&["trust", "--yes"]).ok();
    assert!(
        request.contains("local.base_url = \"http://127.0.0.1:2\"") && request.contains("\"MY_KEY\""),
        "{request}"
    );
    assert_eq!(seen()["custom"]["local"]["base_url"], "http://127.0.0.1:2");
}

#[test]
fn an_unapproved_address_gets_neither_a_request_nor_a_key() {
    let (own, projects) = (Provider::counting(), Provider::counting());
    let mut sandbox = Sandbox::default();
    sandbox.set_env("MY_KEY", "the-users-own-key");
    let mut settings = own.settings(json!({"engine": "model"}));
    settings["providers"]["custom"]["local"]["api_key_env_var"] = json!("MY_KEY");
    sandbox.global_settings(&settings);
    sandbox.project_settings(&providers(json!({"base_url": projects.url("/v1")})));

    assert!(entries(&sandbox, &session(&sandbox, "before"), &[]).contains(&"Entry 1.".into()));
    assert_eq!(own.request(1).headers["authorization"], "Bearer the-users-own-key");
    assert!(projects.requests().is_empty());

    sandbox.run(&["trust", "--yes"]).ok();
    entries(&sandbox, &session(&sandbox, "after"), &[]);
    assert_eq!(projects.request(1).headers["authorization"], "Bearer the-users-own-key");
}
