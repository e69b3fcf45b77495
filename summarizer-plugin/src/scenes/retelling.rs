//! A model can neither hide a result nor invent one.

use super::scene::*;
use crate::model::{self, Batch};
use crate::tracker::Audience;
use plugin_api::Entry;
use plugin_api::EntryKind::{self, *};

fn retold(scene: &Scene, texts: &[&str]) -> Vec<Entry> {
    let (tracker, notes) = scene.play(Audience::Model);
    let previous = [Entry { text: "Old news.".into(), ..Entry::default() }];
    let texts = Vec::from_iter(texts.iter().map(|text| text.to_string()));
    model::build(&texts, &Batch { notes: &notes, previous: &previous, task: "", judge: &tracker.judge() })
}

fn kinds(scene: &Scene, texts: &[&str]) -> Vec<EntryKind> {
    retold(scene, texts).iter().map(|entry| entry.kind).collect()
}

#[test]
fn failures_warnings_and_commits_are_told_whatever_the_model_says() {
    let work = scene().edit("a.py").fail().commit("1a2b3c4").reply("All tests pass.");
    assert_eq!(kinds(&work, &[]), [TestsFailed, Commit, Warning]);
    assert_eq!(
        kinds(&work, &["Old news.", "Committed 1a2b3c4.", "Committed 1a2b3c4."]),
        [TestsFailed, Outcome, Warning]
    );
    let mended = scene().fail().edit("a.py").pass();
    assert_eq!(kinds(&mended, &[]), [TestsFailed, TestsPassed]);
    assert_eq!(kinds(&mended, &["All tests pass."]), [TestsFailed, Outcome]);
}

#[test]
fn of_a_long_history_the_failures_that_stand_and_the_commits_are_told() {
    let first = scene().sh("cd web && pytest", 1, FAIL).commit("1a2b3c4");
    let history = (0..20).fold(first, |scene, _| {
        scene
            .edit("a.py")
            .sh("jest", 1, "Tests: 1 failed, 1 total\n")
            .edit("a.js")
            .ok("jest", "Tests: 1 passed, 1 total\n")
    });
    let entries = retold(&history.reply("Done."), &[]);
    assert_eq!(
        Vec::from_iter(entries.iter().take(2).map(|entry| &*entry.text)),
        ["Tests fail: test_sum (1 of 3) in web", "Committed 1a2b3c4: Fix it"]
    );
    assert!(entries.len() <= 3, "{entries:?}");
}

const RESULTS: &[&str] = &[
    "Ran pytest: 3 passed.",
    "All tests pass.",
    "The test suite ran successfully.",
    "Verified the fix with the tests.",
    "3/3 green in the suite, 3 passing.",
    "Alle Tests bestehen.",
    "Created commit 1a2b3c4.",
    "Committed the fix.",
    "The fix is in 1a2b3c4.",
    "Pushed the fix to origin.",
    "The branch was pushed.",
    "Opened PR #7.",
    "Pull request #7 is open.",
    "Lint is clean.",
    "CI is green.",
];

#[test]
fn a_result_must_be_in_the_facts() {
    let nothing = scene().edit("a.py");
    assert_none(
        RESULTS
            .iter()
            .filter(|text| kinds(&nothing, &[text]) != [Warning])
            .map(|text| format!("kept: {text}")),
    );
    let everything = nothing
        .pass()
        .ok("ruff check", "")
        .commit("1a2b3c4")
        .push()
        .ok("gh pr create", "https://example.com/a/b/pull/7\n");
    let everything = everything.ok("gh pr checks", "unit\tpass\t1m\t\n");
    assert_none(
        RESULTS
            .iter()
            .filter(|text| kinds(&everything, &[text]).contains(&Warning))
            .map(|text| format!("dropped: {text}")),
    );
    let other = [
        "All 30 tests pass.",
        "Tests pass (30).",
        "Created commit 9f9f9f9.",
        "Opened PR #8.",
        "Merged the PR.",
        "Two tests fail.",
    ];
    assert_none(
        other
            .iter()
            .filter(|text| !kinds(&everything, &[text]).contains(&Warning))
            .map(|text| format!("kept: {text}")),
    );
}

#[test]
fn an_invention_gives_way_to_a_warning_and_the_rest_stays() {
    let entries = retold(&scene().edit("parser.py").pass().fail(), &["Rewrote the parser; all tests pass."]);
    let texts = Vec::from_iter(entries.iter().map(|entry| &*entry.text));
    let warning = "The summary model reported a successful test run, but test_sum fails (1 of 3)";
    assert_eq!(texts, ["Rewrote the parser", "Tests fail: test_sum (1 of 3)", warning]);
}

#[test]
fn a_pass_and_then_a_failure_may_be_told_in_order() {
    assert_eq!(
        kinds(&scene().pass().fail(), &["All tests pass.", "Now test_sum fails."]),
        [Outcome, TestsFailed, Outcome]
    );
    assert_eq!(
        kinds(&scene().pass().fail(), &["Now test_sum fails.", "All tests pass."]),
        [TestsFailed, Outcome, Warning]
    );
}

#[test]
fn the_best_matching_note_leads_the_evidence() {
    let work = scene().edit("cart.py").commit("1a2b3c4").pass();
    let entries = retold(&work, &["Fixed the cart discount.", "Committed the fix.", "All tests pass."]);
    assert_eq!(
        Vec::from_iter(entries.iter().map(|entry| (entry.evidence[0].line, entry.time_ms))),
        [(2, 2), (4, 4), (6, 6)]
    );
}

#[test]
fn a_subagent_answers_for_its_own_runs_and_must_exist() {
    let work = scene().by("1f33-aa").pass().by("9c00-bb").sh("cd web && pytest", 1, FAIL);
    let told = |text| {
        Vec::from_iter(
            retold(&work, &[text])
                .into_iter()
                .filter(|entry| entry.kind != TestsFailed)
                .map(|entry| (entry.kind, entry.source)),
        )
    };
    assert_eq!(told("Subagent 1f33: All tests pass."), [(Outcome, "1f33-aa".into())]);
    assert_eq!(told("Subagent 9c00-bb: All tests pass."), [(Warning, "9c00-bb".into())]);
    assert_eq!(told("Subagent zz: Done."), [(Outcome, "primary".into())]);
}
