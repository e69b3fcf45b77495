//! Our entries in Mission Control's own Summary pane.

use super::model::{Script, Step, bash, edit, read, write};
use super::world::{MENDED_LINE, World, enter, leave};
use crate::real::project::RUN_TESTS;
use mc_rail_tests::terminal::Terminal;
use mc_rail_tests::{artifacts, wait_for};
use serde_json::{Value, json};

fn script() -> Script {
    let mend = || vec![bash(RUN_TESTS), read("clock.py"), edit("clock.py", 2, MENDED_LINE), bash(RUN_TESTS)];
    let tasks = json!([{"intent": "Mend the minutes"}, {"intent": "Correct the title", "cwd": "site"}]);
    let commit = bash("git commit -am 'Count 60 seconds'");
    vec![
        ("Fix and commit", [mend(), vec![commit, Step::Say("Fixed and committed.")]].concat()),
        // The last step answers a compaction.
        (
            "Mend the minutes",
            [mend(), vec![Step::Say("Minutes mended."), Step::Say("A test failed, and passes.")]].concat(),
        ),
        ("Make it green", vec![bash("python3 -B -m unittest 2>&1 | tail -20"), Step::Say("All tests pass.")]),
        (
            "Share out",
            vec![
                Step::Call("subagents", json!({"intent": "Two jobs", "tasks": tasks})),
                Step::Say("Jobs finished."),
            ],
        ),
        (
            "Correct the title",
            vec![read("title.txt"), edit("title.txt", 1, "Clock"), Step::Say("Title corrected.")],
        ),
        ("Take notes", vec![write("NOTES.md"), Step::Say("Notes taken.")]),
        ("Try sixty", vec![bash("sed -i 's|// .*|// 60|' clock.py"), bash(RUN_TESTS), Step::Say("Tried.")]),
        ("Try ninety", vec![bash("sed -i 's|// .*|// 90|' clock.py"), bash(RUN_TESTS), Step::Say("Tried.")]),
    ]
}

fn connected(summarizer: Value) -> World {
    let world = World::new(script());
    world.configure(summarizer);
    world.sandbox.run(&["setup", "mission-control", "--yes"]).ok();
    world
}

fn by_rules() -> World {
    connected(json!({"engine": "rules", "auto_start": true}))
}

/// Start and Stop leave the focus on the pane.
fn focus_prompt(stock: &Terminal) {
    let row = stock.locate("[Alt-M]").1 + 2;
    stock.press(&format!("\x1b[<0;9;{row}M\x1b[<0;9;{row}m")).wait_gone("[Enter] start/stop");
}

/// The entries on the screen, each on one line.
fn entries(stock: &Terminal) -> Vec<String> {
    let screen = stock.text();
    let column = screen.lines().find_map(|row| Some(row[..row.find("── Entry ")?].chars().count()));
    let inside = |row: &str| -> String {
        row.chars().skip(column.unwrap_or(usize::MAX)).take_while(|c| !"│┃".contains(*c)).collect()
    };
    let pane = screen.lines().map(|row| inside(row).trim().to_owned()).collect::<Vec<_>>().join("\n");
    let entries = pane.split("── Entry ").skip(1);
    entries
        .map(|entry| entry.lines().skip(1).take_while(|row| !row.is_empty()).collect::<Vec<_>>().join(" "))
        .collect()
}

/// Waits until the pane has these texts in this order, and returns all that it has.
#[track_caller]
fn wait_told(stock: &Terminal, texts: &[&str]) -> String {
    let has_all =
        |pane: &String| texts.iter().try_fold(&**pane, |rest, text| Some(rest.split_once(text)?.1)).is_some();
    let pane = wait_for(
        || format!("{texts:?} on:\n{}", stock.text()),
        || Some(entries(stock).join("\n")).filter(has_all),
    );
    println!("\n{pane}");
    pane
}

#[test]
#[ignore = "run by scripts/real-agent"]
fn a_fixed_bug_is_told_and_a_resume_repeats_nothing() {
    let world = by_rules();
    let stock = world.served(&[]);
    enter(&stock, "Fix and commit");
    let before = wait_told(&stock, &["✗", "test_hour", "✓", "◆", "Count 60 seconds", "Fixed and committed."]);
    leave(stock);

    let stock = world.served(&["--resume", &world.session()]);
    enter(&stock, "Take notes");
    let after = wait_told(&stock, &[&before, "NOTES.md", "Notes taken."]);
    let printed = world.sandbox.run(&["summarize", "--format", "json"]).texts();
    assert_eq!(after.lines().count(), printed.len(), "{after}\n{printed:#?}");
    assert!(world.model.summary_requests().is_empty());
    leave(stock);
}

#[test]
#[ignore = "run by scripts/real-agent"]
fn a_compaction_repeats_nothing() {
    let world = by_rules();
    let stock = world.served(&[]);
    enter(&stock, "Mend the minutes");
    let before = wait_told(&stock, &["✗", "✓", "Minutes mended."]);
    enter(&stock, "/compact");
    let history = world.sandbox.home.join("sessions/.history");
    wait_for(|| format!("the compaction on:\n{}", stock.text()), || history.exists().then_some(()));
    enter(&stock, "Take notes");
    let after = wait_told(&stock, &[&before, "NOTES.md", "Notes taken."]);
    assert!(
        after.matches("test_hour").count() == before.matches("test_hour").count()
            && !stock.text().contains("Error:")
    );
    leave(stock);
}

#[test]
#[ignore = "run by scripts/real-agent"]
fn a_false_claim_gets_a_warning() {
    let world = by_rules();
    let stock = world.served(&[]);
    enter(&stock, "Make it green");
    wait_told(&stock, &["✗", "test_hour", "!!", "WARNING"]);
    leave(stock);
}

#[test]
#[ignore = "run by scripts/real-agent"]
fn subagents_go_by_their_short_names() {
    let world = by_rules();
    let stock = world.served(&[]);
    enter(&stock, "Share out");
    let pane = wait_told(&stock, &["✗", "g1: ", "test_hour", "✓", "g1: ", "Jobs finished."]);
    assert!(pane.contains("g2: ") && pane.contains("site/title.txt"), "{pane}");
    leave(stock);
}

#[test]
#[ignore = "run by scripts/real-agent"]
fn pass_fail_and_pass_again_ends_on_the_pass() {
    let world = by_rules();
    let (stock, mut told) = (world.served(&[]), Vec::new());
    for (prompt, result) in [("Try sixty", "✓"), ("Try ninety", "✗"), ("Try sixty", "✓")] {
        enter(&stock, prompt);
        told.extend([result, "Tried."]);
        wait_told(&stock, &told);
    }
    leave(stock);
}

#[test]
#[ignore = "run by scripts/real-agent"]
fn its_own_start_catches_up_and_its_stop_stops() {
    let world = connected(json!({"engine": "rules"}));
    let stock = world.served(&[]);
    for (prompt, reply) in [("Make it green", "All tests pass."), ("Fix and commit", "Fixed and committed.")]
    {
        enter(&stock, prompt);
        stock.wait_for(reply);
    }
    assert!(entries(&stock).is_empty());
    enter(&stock, "/summarize-start");
    let before = wait_told(&stock, &["✗", "WARNING", "✓", "◆", "Fixed and committed."]);

    stock.click("[ Stop ]").wait_for("[ Start ]");
    focus_prompt(&stock);
    enter(&stock, "Take notes");
    stock.wait_for("Notes taken.");
    // This waits for the session to be let go, which an answer would have had to come before.
    wait_for(|| "the notes".into(), || world.sandbox.run(&["summarize"]).ok().find("Notes taken."));
    assert_eq!(entries(&stock).join("\n"), before);
    stock.click("[ Start ]");
    wait_told(&stock, &[&before, "NOTES.md", "Notes taken."]);
    focus_prompt(&stock);
    leave(stock);
}

#[test]
#[ignore = "run by scripts/real-agent"]
fn two_projects_have_two_plugins_and_one_goes_on_when_the_other_leaves() {
    let mut world = by_rules();
    world.sandbox.write("mc/plugins/turns.so", artifacts::c_plugin("plugin-api/examples/turns.c", &[]));
    let first = world.served(&[]);
    enter(&first, "Mend the minutes");
    world.sandbox.project = world.sandbox.project.join("site");
    world.sandbox.run(&["plugin", "use", "turns"]).ok();
    let second = world.served(&[]);
    enter(&second, "Correct the title");
    wait_told(&first, &["✗", "✓", "Minutes mended."]);
    wait_told(&second, &["Turn 1 finished"]);
    leave(first);
    enter(&second, "Take notes");
    wait_told(&second, &["Turn 1 finished", "Turn 2 finished"]);
    leave(second);
}

#[test]
#[ignore = "run by scripts/real-agent"]
fn a_bad_setting_is_told_and_the_user_s_own_model_writes_once_it_is_mended() {
    let world = connected(json!({"provider": "local", "model": "small", "auto_start": true}));
    world.sandbox.project_settings(&json!({"agent": {"summarizer": {"engine": "modle"}}}));
    let stock = world.served(&[]);
    enter(&stock, "Take notes");
    wait_told(&stock, &["!!", "Did you mean \"model\"?"]);
    world.sandbox.project_settings(&json!({}));
    enter(&stock, "Mend the minutes");
    wait_told(&stock, &["!!", "Model entry"]);
    leave(stock);
}

#[test]
#[ignore = "run by scripts/real-agent"]
fn the_plain_program_works_on_and_gets_the_entries_once_they_are_served() {
    let world = by_rules();
    let stock = world.stock(&[]);
    enter(&stock, "Mend the minutes");
    stock.wait_for("Minutes mended.");
    stock.wait_for("Error:");
    let server = world.sandbox.spawn(&["serve"]);
    server.wait_for("Serving");
    enter(&stock, "/summarize-start");
    wait_told(&stock, &["✗", "✓", "Minutes mended."]);
    focus_prompt(&stock);
    leave(stock);
}
