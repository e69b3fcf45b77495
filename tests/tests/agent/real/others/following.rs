//! `mc-rail` beside the agent, reading its log as it is written.

use super::model::Step::{Run, Say};
use super::world::{Agent, MEND, World, prompt};
use crate::real::project::RUN_TESTS;
use mc_rail_tests::wait_for;

fn a_mended_test_is_told(agent: Agent) {
    let steps = vec![Run(RUN_TESTS), Run(MEND), Run(RUN_TESTS), Say("A minute has 60 seconds now.")];
    let world = World::new(agent, vec![("Mend the minutes", steps)]);
    let screen = world.open();
    prompt(&screen, "Mend the minutes");
    println!("{}", screen.wait_for("60 seconds"));
    let entries = || world.sandbox.run(&["summarize", "--format", "json"]).json();
    let is_whole =
        |entries: &Vec<serde_json::Value>| entries.last().is_some_and(|last| last["kind"] == "reply");
    let entries = wait_for(|| format!("the reply in {:#?}", entries()), || Some(entries()).filter(is_whole));
    let results = entries.iter().filter_map(|entry| entry["kind"].as_str()?.strip_prefix("tests_"));
    assert_eq!(results.collect::<Vec<_>>(), ["failed", "passed"]);
}

#[test]
#[ignore = "run by scripts/real-agent"]
fn claude_code_s_mended_test_is_told() {
    a_mended_test_is_told(Agent::ClaudeCode);
}

#[test]
#[ignore = "run by scripts/real-agent"]
fn codex_s_mended_test_is_told() {
    a_mended_test_is_told(Agent::Codex);
}
