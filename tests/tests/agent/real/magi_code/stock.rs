//! `mc-rail` beside Mission Control's own screen and summarizer.

use super::model::{Script, Step, bash, edit, read, write};
use super::world::{MENDED_LINE, World, enter, leave};
use crate::real::project::RUN_TESTS;
use mc_rail_tests::terminal::key;
use mc_rail_tests::{wait_for, wait_until};
use serde_json::json;
use std::fs;

const RULES: &[&str] = &["--engine", "rules"];
const FIRST_ENTRY: &str = "Tests pass (2) after editing clock.py";

fn script() -> Script {
    let mend = [bash(RUN_TESTS), read("clock.py"), edit("clock.py", 2, MENDED_LINE), bash(RUN_TESTS)];
    vec![
        ("Mend the minutes", [&mend[..], &[Step::SayLater("A minute has 60 seconds now.")]].concat()),
        ("Take notes", vec![write("NOTES.md"), Step::Say("The notes are taken.")]),
    ]
}

/// Waits until the built-in summarizer has saved its position after the request that held `text`,
/// and returns the number of the entry that answered it.
fn wait_summarized(world: &World, text: &str) -> usize {
    let count = || {
        world
            .model
            .summary_requests()
            .iter()
            .rposition(|request| request.contains(text))
            .map(|index| index + 1)
    };
    let log = world.sandbox.summary_log(&world.session());
    let is_saved =
        |number| fs::read_to_string(&log).is_ok_and(|log| log.contains(&format!("Model entry {number}.")));
    wait_for(|| format!("a summary of {text:?}"), || count().filter(|&number| is_saved(number)))
}

#[test]
#[ignore = "run by scripts/real-agent"]
fn mission_control_shows_our_entries_and_summarizes_only_what_follows() {
    let world = World::new(script());
    world.model.release();
    let rail = world.rail(RULES);
    rail.submit("/summarize-start").submit("Mend the minutes").wait_in("Summary", "60 seconds");
    rail.wait_gone("Alt-C cancels");
    rail.quit();

    let stock = world.stock(&["--resume", &world.session()]);
    println!("{}", stock.wait_for(FIRST_ENTRY));
    stock.wait_for("[ Stop ]");
    enter(&stock, "Take notes");
    wait_summarized(&world, "The notes are taken.");
    for request in world.model.summary_requests() {
        assert!(!request.contains("Mend the minutes") && !request.contains(RUN_TESTS), "{request}");
    }
    leave(stock);
}

#[test]
#[ignore = "run by scripts/real-agent"]
fn a_session_that_mission_control_has_open_is_summarized_aside_and_folded_back() {
    let world = World::new(script());
    let (rail, stock) = (world.rail(RULES), world.stock(&[]));
    rail.submit("/summarize-start").wait_for("Summarizing is on.");
    enter(&stock, "Mend the minutes");
    rail.wait_in("Summary", FIRST_ENTRY);
    world.model.release();
    rail.wait_in("Summary", "60 seconds");
    let id = world.session();
    let (main, companion) =
        (world.sandbox.summary_log(&id), world.sandbox.summary_log(&format!("companion/{id}")));
    assert!(fs::read_to_string(&companion).unwrap().contains(FIRST_ENTRY));
    assert!(!fs::read_to_string(&main).unwrap_or_default().contains(FIRST_ENTRY));

    rail.submit("Take notes").wait_for("Read-only: this session is open in another magi-code.");
    leave(stock);
    wait_until("the companion to be folded back", || !companion.exists());
    assert_eq!(
        rail.press(key::ENTER).wait_in("Summary", "The notes are taken.").matches(FIRST_ENTRY).count(),
        1
    );
    rail.wait_gone("Alt-C cancels");
    rail.quit();

    let stock = world.stock(&["--resume", &id]);
    assert_eq!(stock.wait_for("Wrote NOTES.md").matches(FIRST_ENTRY).count(), 1);
    leave(stock);
}

#[test]
#[ignore = "run by scripts/real-agent"]
fn the_built_in_summarizer_s_entries_are_shown_live_and_then_resumed() {
    let world = World::new(script());
    world.model.release();
    world.configure(json!({"auto_start": true}));
    let stock = world.stock(&[]);
    enter(&stock, "Mend the minutes");
    let id = world.session();
    let rail = world.rail(&[&id, "--engine", "rules"]);
    let last = format!("Model entry {}.", wait_summarized(&world, "60 seconds"));
    rail.wait_in("Summary", &last);
    println!("{}", rail.wait_in("Summary", "Mission Control's own summarizer is on."));
    rail.quit();
    leave(stock);

    let rail = world.rail(RULES);
    let pane = rail.submit("Take notes").wait_in("Summary", "The notes are taken.");
    println!("{pane}");
    assert!(pane.contains(&last) && pane.contains("Wrote NOTES.md") && !pane.contains("Tests"), "{pane}");
    rail.quit();
}

#[test]
#[ignore = "run by scripts/real-agent"]
fn summarize_follows_mission_control_while_it_works() {
    let world = World::new(script());
    let stock = world.stock(&[]);
    enter(&stock, "Mend the minutes");
    let follower = world.sandbox.spawn(&["summarize", &world.session(), "--follow", "--engine", "rules"]);
    follower.wait_for(FIRST_ENTRY);
    assert!(!follower.stdout().contains("60 seconds"));
    world.model.release();
    follower.wait_for("60 seconds");
    stock.wait_for("60 seconds");
    enter(&stock, "Take notes");
    follower.wait_for("The notes are taken.");
    let printed = follower.terminate();
    println!("{}{}", printed.stdout, printed.stderr);
    assert_eq!(printed.stdout.matches(FIRST_ENTRY).count(), 1);
    leave(stock);
}
