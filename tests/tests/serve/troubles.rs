//! What is wrong reaches the pane as a sentence, once, and nothing is lost meanwhile.

use crate::stock::{Pane, by_rules, serve, symbols};
use mc_rail_tests::artifacts;
use mc_rail_tests::log::Log;
use serde_json::json;

#[test]
fn a_bad_setting_is_told_once_and_its_mending_brings_the_entries() {
    let sandbox = by_rules();
    let (_server, log) = (serve(&sandbox), Log::new(&sandbox, "s"));
    let file = sandbox.project_settings(&json!({"agent": {"summarizer": {"engine": "rulez"}}}));
    let mut pane = Pane::started(&sandbox, &log);
    log.user("Try it").tests_fail("test_total");
    let told = pane.ask();
    assert_eq!(symbols(&told), "!!");
    assert!(
        told[0].contains(file.to_str().unwrap()) && told[0].contains("Did you mean \"rules\"?"),
        "{told:?}"
    );
    assert!(pane.peek(&pane.activity()).unwrap().is_empty());

    sandbox.project_settings(&json!({}));
    assert_eq!(symbols(&pane.ask()), "✗");
}

#[test]
fn a_plugin_that_is_damaged_or_crashes_takes_no_other_pane_with_it() {
    let sandbox = by_rules();
    let faulty =
        |fault: &str| artifacts::c_plugin("tests/test-plugins/faulty.c", &[&format!("-DFAULT=\"{fault}\"")]);
    let (_server, sound) = (serve(&sandbox), Log::new(&sandbox, "sound"));
    for (name, bytes, words) in [
        ("junk", b"no library".to_vec(), "junk.so"),
        ("crashing", faulty("crash-in-hook"), "crashed"),
        ("failing", faulty("observe-fails"), "failing"),
        ("printing", faulty("prints"), "Turn 1 finished"),
    ] {
        sandbox.write(format!("mc/plugins/{name}.so"), bytes);
        let choice = json!({"agent": {"summarizer": {"plugin": name}}});
        sandbox.write(format!("{name}/.magi-code/settings.json"), choice.to_string());
        let mut log = Log::new(&sandbox, name);
        log.cwd = sandbox.root.join(name);
        log.user("Try it").reply("Fine.");
        let mut pane = Pane::started(&sandbox, &log);
        let told = pane.ask();
        assert!(matches!(&*told, [line] if line.contains(words)), "{told:?}");
        assert!(pane.peek(&pane.activity()).unwrap().is_empty());
    }
    sound.user("Try it").tests_pass(3);
    assert_eq!(symbols(&Pane::started(&sandbox, &sound).ask()), "✓");
}

#[test]
fn a_project_s_plugin_runs_only_once_it_is_approved() {
    let sandbox = by_rules();
    sandbox.write(
        "project/.magi-code/plugins/turns.so",
        artifacts::c_plugin("plugin-api/examples/turns.c", &[]),
    );
    sandbox.project_settings(&json!({"agent": {"summarizer": {"plugin": "turns"}}}));
    let (_server, log) = (serve(&sandbox), Log::new(&sandbox, "s"));
    let mut pane = Pane::started(&sandbox, &log);
    log.user("Try it").reply("Fine.");
    let told = pane.ask();
    assert!(symbols(&told) == "!! »" && told[0].contains("mc-rail trust"), "{told:?}");
    sandbox.run(&["trust", "--yes"]).ok();
    assert!(pane.ask().concat().contains("Turn 1 finished"));
}
