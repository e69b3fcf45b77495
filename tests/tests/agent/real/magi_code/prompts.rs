//! Prompts typed in `mc-rail`.

use super::model::{Step, bash, edit, read};
use super::world::{MENDED_LINE, World};
use crate::real::project::RUN_TESTS;
use crate::stand_in::TRANSCRIPT;
use mc_rail_tests::terminal::key;
use mc_rail_tests::wait_until;
use rustix::process::Signal;
use serde_json::json;
use std::fs;

/// The processes whose working directory is the project.
fn processes(world: &World) -> usize {
    let places =
        fs::read_dir("/proc").unwrap().flatten().flat_map(|entry| fs::read_link(entry.path().join("cwd")));
    places.filter(|place| *place == world.sandbox.project).count()
}

#[test]
#[ignore = "run by scripts/real-agent"]
fn the_entries_and_files_of_subagents_arrive_while_they_work() {
    let tasks = json!([{"intent": "Mend the minutes"}, {"intent": "Correct the title", "cwd": "site"}]);
    let mend = [bash(RUN_TESTS), read("clock.py"), edit("clock.py", 2, MENDED_LINE), bash(RUN_TESTS)];
    let delegate = Step::Call("subagents", json!({"intent": "Two jobs", "tasks": tasks}));
    let world = World::new(vec![
        ("Share out", vec![delegate, Step::Say("Both jobs are finished.")]),
        ("Mend the minutes", [&mend[..], &[Step::SayLater("A minute has 60 seconds now.")]].concat()),
        (
            "Correct the title",
            vec![read("title.txt"), edit("title.txt", 1, "Clock"), Step::Say("The title is right.")],
        ),
    ]);
    let terminal = world.rail(&["--engine", "rules"]);
    terminal.submit("/summarize-start").submit("Share out the clock and the title");

    terminal.wait_in("Summary", "Subagent g1: Tests fail: test_hour (1 of 2)");
    terminal.wait_in("Summary", "Subagent g1: Tests pass (2) after editing clock.py");
    terminal.wait_in("Summary", "Subagent g2: Edited site/title.txt");
    terminal.press(key::ALT_1).wait_in("Session files", "clock.py R E\nsite/\n  title.txt R E");
    terminal.wait_in("Activity Tree", "✓ g2 Correct the title");
    let screen = terminal.wait_in("Activity Tree", "● g1 Mend the minutes");
    println!("{}", terminal.wait_for("● working"));
    assert!(screen.starts_with("● Share out"), "{screen}");

    world.model.release();
    terminal.press(key::ALT_2).wait_in("Summary", "Both jobs are finished.");
    terminal.wait_gone("Alt-C cancels");
    println!("{}", terminal.wait_for("✓ done"));
    terminal.quit();
    assert_eq!(processes(&world), 0);
}

#[test]
#[ignore = "run by scripts/real-agent"]
fn a_turn_is_cancelled_the_next_one_fails_and_leaving_stops_a_third() {
    let world = World::new(vec![
        ("Rebuild the index", vec![bash("touch started; sleep 600")]),
        (
            "Mend it instead",
            vec![read("clock.py"), edit("clock.py", 2, MENDED_LINE), Step::Refuse("No such model.")],
        ),
        // Over Chat Completions the agent passes nothing on before the end of the thinking.
        ("Explain the clock", vec![Step::Stall("<think>Hm.</think>It counts whole minutes.\n")]),
    ]);
    let started = world.sandbox.project.join("started");
    let terminal = world.rail(&["--engine", "rules"]);
    terminal.submit("/summarize-start").submit("Rebuild the index");
    wait_until("the command to run", || started.exists());
    terminal.press(key::ALT_C).wait_in("Summary", "cancelled");
    terminal.wait_for(" cancelled ");
    terminal.wait_gone("cancelling");

    terminal.submit("Mend it instead").wait_in("Summary", "Turn failed: No such model.");
    terminal.wait_in("Summary", "Edited clock.py");
    terminal.wait_gone("Alt-C cancels");
    println!("{}", terminal.wait_for("✗ failed"));

    terminal.submit("Explain the clock").wait_in(TRANSCRIPT, "It counts whole minutes");
    terminal.press(key::ALT_C).wait_for("cancelled just now");
    terminal.wait_gone("Alt-C cancels");
    terminal.wait_gone("cancelling");
    fs::remove_file(&started).unwrap();
    terminal.submit("Rebuild the index");
    wait_until("the command to run again", || started.exists());
    terminal.quit();
    wait_until("the agent and its command to end", || processes(&world) == 0);
}

#[test]
#[ignore = "run by scripts/real-agent"]
fn the_summarizer_takes_the_agent_s_model_and_even_a_kill_leaves_no_process() {
    let mut world = World::new(vec![(
        "Mend it",
        vec![read("clock.py"), edit("clock.py", 2, MENDED_LINE), Step::Say("Mended.")],
    )]);
    world.sandbox.set_env("MC_MODEL", "large");
    let terminal = world.rail(&[]);
    terminal.submit("/summarize-start").submit("Mend it").wait_in("Summary", "Model entry 1.");
    assert!(world.model.provider.requests().iter().all(|request| request.body["model"] == "large"));

    terminal.signal(Signal::KILL);
    wait_until("the agent to notice that it is alone", || processes(&world) == 0);
}

#[test]
#[ignore = "run by scripts/real-agent"]
fn an_agent_with_no_provider_returns_the_prompt() {
    let world = World::new(Vec::new());
    world.sandbox.global_settings(&json!({}));
    let terminal = world.rail(&[]);
    terminal.submit("Mend it").wait_for("magi-code has no provider ready.");
    terminal.wait_draft("Mend it");
}
