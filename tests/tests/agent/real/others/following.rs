//! `mc-rail` beside the agent, reading its log as it is written.

use super::model::Step::{Ask, EnterWorktree, Run, RunIfApproved, Say};
use super::world::{Agent, MEND, World, press_until, prompt};
use crate::real::project::RUN_TESTS;
use mc_rail_tests::terminal::{Terminal, key};
use mc_rail_tests::wait_for;
use rustix::process::{Pid, Signal, kill_process};
use std::fs;
use std::os::unix::fs::MetadataExt;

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

/// Waits until the rail's heading has this state, with these words on the screen.
#[track_caller]
fn shows(rail: &Terminal, state: &str, words: &str) {
    let is_heading = |row: &str| row.starts_with(" project") && row.contains(&format!(" {state}"));
    println!(
        "{}",
        rail.wait_until(&format!("{state}: {words}"), |screen| screen.lines().any(is_heading)
            && screen.contains(words))
    );
}

/// The process that holds a lock in this world's folder.
fn codex_server(world: &World) -> Pid {
    let files = world.sandbox.root.join(".codex/thread-writer-locks").read_dir().unwrap();
    let inodes: Vec<_> = files.map(|file| format!(":{} ", file.unwrap().metadata().unwrap().ino())).collect();
    let locks = fs::read_to_string("/proc/locks").unwrap();
    let held = locks.lines().find(|lock| inodes.iter().any(|inode| lock.contains(inode))).unwrap();
    Pid::from_raw(held.split_whitespace().nth(4).unwrap().parse().unwrap()).unwrap()
}

/// One screen, opened with no session, through all that a day brings.
fn the_state_is_right_at_each_moment(agent: Agent) {
    let is_codex = agent == Agent::Codex;
    let apart = if is_codex { Run("git status") } else { EnterWorktree("apart") };
    let script = vec![
        ("Release it", vec![RunIfApproved("touch ~/released; /bin/sleep 4"), Say("It is released.")]),
        ("Round the minutes", vec![Ask("Round half up?"), Say("I go by your answer.")]),
        ("Work apart", vec![apart, Run(RUN_TESTS), Say("One test is red.")]),
        ("Migrate the data", vec![Run("python3 -c 'import time; time.sleep(300)'")]),
    ];
    let mut world = World::new(agent, script);
    let rail = Terminal::open(&world.sandbox, &[]);
    if is_codex {
        let add = ["worktree", "add", "-qb", "worktree-apart", "../apart"];
        assert!(world.sandbox.program("git").args(add).status().unwrap().success());
        world.sandbox.project = world.sandbox.root.join("apart");
    }
    let mut screen = world.open();

    prompt(&screen, "Release it");
    shows(&rail, "blocked", "Needs approval: touch ~/released");
    press_until(&screen, key::ENTER, |_| world.sandbox.root.join("released").exists());
    shows(&rail, "working", "");
    shows(&rail, "done", "It is released.");

    prompt(&screen, "Round the minutes");
    // Codex goes on without the answer.
    shows(&rail, if is_codex { "asked" } else { "blocked" }, "Round half up?");
    if !is_codex {
        press_until(&screen, key::ENTER, |screen| screen.contains("I go by your answer."));
        shows(&rail, "done", "I go by your answer.");
    }

    prompt(&screen, "/clear");
    screen.wait_gone("I go by your answer.");
    prompt(&screen, "Work apart");
    // Over a failure the heading does not say "done".
    shows(&rail, "ended", "One test is red.");
    shows(&rail, "ended", "worktree-apart");
    assert!(!rail.text().contains("Release it"));

    prompt(&screen, "Migrate the data");
    shows(&rail, "working", "time.sleep(300)");
    screen.signal(Signal::HUP);
    if is_codex {
        // The turn goes on in a server that the agent has started, until that ends too.
        screen.wait_exit();
        assert_eq!(world.sandbox.run(&["brief", "--format", "json"]).json()[0]["state"], "working");
        kill_process(codex_server(&world), Signal::KILL).unwrap();
    }
    shows(&rail, "gone", "");
}

#[test]
#[ignore = "run by scripts/real-agent"]
fn claude_code_s_state_is_right_at_each_moment() {
    the_state_is_right_at_each_moment(Agent::ClaudeCode);
}

#[test]
#[ignore = "run by scripts/real-agent"]
fn codex_s_state_is_right_at_each_moment() {
    the_state_is_right_at_each_moment(Agent::Codex);
}
