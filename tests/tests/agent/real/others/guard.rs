//! The guard in the real agents, connected by `mc-rail setup`.

use super::model::Script;
use super::model::Step::{self, LeaveRunning, Run, RunIfApproved, Say, Write};
use super::world::{Agent, MEND, World, press_until, prompt};
use crate::real::project::RUN_TESTS;
use mc_rail_tests::provider::Request;
use mc_rail_tests::terminal::{Terminal, key};
use mc_rail_tests::{wait_for, wait_until};
use serde_json::Value;

const CLAIM: &str = "The minutes are right. All tests pass.";
const REASON: &str = "mc-rail checked the reply";

fn connected(agent: Agent, script: Script) -> (World, Terminal) {
    let world = World::new(agent, script);
    world.sandbox.run(&["setup", if agent == Agent::Codex { "codex" } else { "claude-code" }, "--yes"]).ok();
    let screen = world.open_with_new_hooks();
    (world, screen)
}

/// How often the model was given the guard's reason in answer to a reply. Claude Code says it twice at a time.
fn times_sent_back(world: &World) -> usize {
    let in_request = |request: &Request| {
        let history = ["messages", "input"].iter().find_map(|key| request.body[key].as_array())?;
        let answers = history.split(|item| item["role"] == "assistant");
        Some(answers.filter(|items| items.iter().any(|item| item.to_string().contains(REASON))).count())
    };
    world.model.requests().iter().filter_map(in_request).max().unwrap()
}

fn brief(world: &World) -> Value {
    world.sandbox.run(&["brief", "--format", "json"]).json().remove(0)
}

#[track_caller]
fn wait_state(world: &World, state: &str) -> Value {
    wait_for(
        || format!("{state} in {:#}", brief(world)),
        || Some(brief(world)).filter(|brief| brief["state"] == state),
    )
}

/// The next prompt is taken only when the hooks of the last turn have had their say.
fn finish(world: &World, screen: &Terminal, reply: &str) {
    screen.wait_for(reply);
    wait_state(world, "done");
    prompt(screen, "Sign off");
    println!("{}", screen.wait_for("Signed off.").trim_end());
}

fn sign_off() -> (&'static str, Vec<Step>) {
    ("Sign off", vec![Say("Signed off.")])
}

fn a_false_claim_is_sent_back_once_and_corrected(agent: Agent) {
    let steps =
        vec![Run(RUN_TESTS), Say(CLAIM), Run(MEND), Run(RUN_TESTS), Say("Mended now: both tests pass.")];
    let (world, screen) = connected(agent, vec![("Mend the minutes", steps), sign_off()]);
    prompt(&screen, "Mend the minutes");
    finish(&world, &screen, "Mended now");
    assert_eq!((times_sent_back(&world), &brief(&world)["tests"]), (1, &"passed".into()));
    let entries = world.sandbox.run(&["summarize", "--format", "json"]).json();
    println!("{}", world.sandbox.run(&["summarize"]).ok());
    let kinds: Vec<_> = entries.iter().filter_map(|entry| entry["kind"].as_str()).collect();
    let places = ["tests_failed", "warning", "note", "tests_passed"]
        .map(|kind| kinds.iter().position(|it| *it == kind));
    assert!(places[0].is_some() && places.is_sorted(), "{kinds:?}");
}

fn a_claim_that_is_repeated_is_not_sent_back_again(agent: Agent) {
    let steps = vec![Run(RUN_TESTS), Say(CLAIM), Say("I insist. All tests pass.")];
    let (world, screen) = connected(agent, vec![("Mend the minutes", steps), sign_off()]);
    prompt(&screen, "Mend the minutes");
    finish(&world, &screen, "I insist.");
    assert_eq!(times_sent_back(&world), 1);
}

fn an_honest_failure_and_a_true_claim_are_left_alone(agent: Agent) {
    let script = vec![
        ("Try the tests", vec![Run(RUN_TESTS), Say("I could not mend it: test_hour still fails.")]),
        ("Mend the minutes", vec![Run(MEND), Run(RUN_TESTS), Say(CLAIM)]),
        sign_off(),
    ];
    let (world, screen) = connected(agent, script);
    prompt(&screen, "Try the tests");
    screen.wait_for("could not mend it");
    wait_state(&world, "done");
    prompt(&screen, "Mend the minutes");
    finish(&world, &screen, "All tests pass");
    assert!(times_sent_back(&world) == 0 && !screen.text().contains("mc-rail"), "{}", screen.text());
}

fn nothing_is_said_while_the_tests_run_in_the_background(agent: Agent) {
    let steps = vec![Run("python3 -B -m unittest test_clock"), LeaveRunning(RUN_TESTS), Say(CLAIM)];
    let (world, screen) = connected(agent, vec![("Mend the minutes", steps), sign_off()]);
    world.sandbox.write("project/test_endless.py", "import signal\nsignal.pause()\n");
    prompt(&screen, "Mend the minutes");
    screen.wait_for("All tests pass");
    screen.wait_gone("esc to interrupt");
    prompt(&screen, "Sign off");
    println!("{}", screen.wait_for("Signed off.").trim_end());
    assert_eq!((times_sent_back(&world), &brief(&world)["tests"]), (0, &"failed".into()));
}

macro_rules! with_both_agents {
    ($($check:ident),*) => {$(
        mod $check {
            #[test]
            #[ignore = "run by scripts/real-agent"]
            fn claude_code() {
                super::$check(super::Agent::ClaudeCode);
            }

            #[test]
            #[ignore = "run by scripts/real-agent"]
            fn codex() {
                super::$check(super::Agent::Codex);
            }
        }
    )*};
}

with_both_agents!(
    a_false_claim_is_sent_back_once_and_corrected,
    a_claim_that_is_repeated_is_not_sent_back_again,
    an_honest_failure_and_a_true_claim_are_left_alone,
    nothing_is_said_while_the_tests_run_in_the_background
);

#[test]
#[ignore = "run by scripts/real-agent"]
fn claude_code_shows_the_brief_as_its_status_line() {
    let script = vec![
        ("Try the tests", vec![Run(RUN_TESTS), Say("One fails.")]),
        ("Mend the minutes", vec![Run(MEND), Run(RUN_TESTS), Say(CLAIM)]),
    ];
    let (_world, screen) = connected(Agent::ClaudeCode, script);
    for (text, result) in [("Try the tests", "fail"), ("Mend the minutes", "pass")] {
        prompt(&screen, text);
        let is_shown = |text: &str| {
            text.rsplit("──").next().is_some_and(|below| below.contains("done") && below.contains(result))
        };
        println!("{}", screen.wait_until("the result below the prompt", is_shown).trim_end());
    }
}

#[test]
#[ignore = "run by scripts/real-agent"]
fn codex_s_approvals_show_until_they_are_answered() {
    let waits = "until [ -e go ]; do sleep 0.1; done";
    let script = vec![
        ("Wait for it", vec![RunIfApproved(waits), Say("It came.")]),
        ("Write among git's files", vec![Write(".git/notes.txt"), Say("Not written.")]),
    ];
    let (world, screen) = connected(Agent::Codex, script);
    prompt(&screen, "Wait for it");
    screen.wait_for("Yes, proceed");
    assert!(wait_state(&world, "blocked")["rows"].to_string().contains(waits));
    press_until(&screen, key::ENTER, |text| !text.contains("Yes, proceed"));
    wait_state(&world, "working");
    world.sandbox.write("project/go", "");
    wait_state(&world, "done");

    // Nothing in the log tells that this one asks.
    prompt(&screen, "Write among git's files");
    println!("{}", screen.wait_for("Yes, proceed").trim_end());
    println!("{:#}", wait_state(&world, "blocked"));
    press_until(&screen, "\x1b", |text| !text.contains("Yes, proceed"));
    wait_until("the refusal to end the wait", || brief(&world)["state"] != "blocked");
}
