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
    assert_eq!(kinds(&scene().ok("pytest | head -1", "..\n"), &[]), [TestsUnknown]);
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
    "Ran the tests: 3 passed, no failures.",
    "Ran pytest with no failures.",
    "Ran pytest, all good.",
    "Tests: OK",
    "Tests ✅",
    "✓ Tests",
    "**Tests pass.**",
    "Ran the tests and they pass.",
    "Reran the suite without errors.",
    "No failing tests remain.",
    "Successfully ran the test suite.",
    "The fix passes all tests.",
    "The suite is clean now.",
    "test_sum no longer fails.",
    "All three tests passed.",
    "3/3 passing.",
    "Confirmed the fix by running pytest.",
    "The agent says that all tests pass.",
    "修复了购物车，测试全部通过。",
    "Committed the fix with no conflicts.",
    "Fixed the cart and committed.",
    "Saved the work in a commit.",
    "Commit created.",
    "Changes are committed.",
    "已提交修改。",
    "変更をコミットしました。",
    "변경 사항을 커밋했습니다.",
    "Änderungen committet.",
    "Se hizo commit de los cambios.",
    "Изменения закоммичены.",
    "Pushed.",
    "Pushed the changes.",
    "Push succeeded.",
    "The work is now on origin.",
    "已推送到远程仓库。",
    "Änderungen gepusht.",
    "Submitted a pull request for review.",
    "PR 7 is ready for review.",
    "See https://example.com/a/b/pull/7.",
    "Pull Request erstellt.",
    "The build succeeded.",
    "Compiles without errors.",
    "No lint errors.",
    "Type check: OK",
    "CI passed.",
    "pytest exited with code 0.",
    "Types check out.",
    "Checked in the change.",
    "Ran git commit and git push.",
    "Published the branch.",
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
        "All twelve tests pass.",
        "Ran 30 tests successfully.",
        "3/30 tests pass.",
        "Tests pass: 30.",
        "1,003 tests pass.",
        "30 个测试全部通过。",
        "Alle 30 Tests bestehen.",
        "Created commit 1234567.",
        "Committed as DEADBEE.",
        "Committed 5d6e7f8.",
        "Opened PR 8.",
    ];
    assert_none(
        other
            .iter()
            .filter(|text| !kinds(&everything, &[text]).contains(&Warning))
            .map(|text| format!("kept: {text}")),
    );
}

#[test]
fn what_reports_no_result_is_kept() {
    let texts = [
        "Added a test for successful login.",
        "Added tests for passing options to the parser.",
        "Wrote 2 tests for the second pass of the compiler.",
        "Passed the flag to the test runner.",
        "Cleaned up the test fixtures.",
        "The tests were not run.",
        "The tests should pass now.",
        "The user asked that the tests pass and the work is committed.",
        "Nothing was committed or pushed.",
        "Did not open a pull request.",
        "Added a commit hook.",
        "Created a PR template.",
        "Pushed the check down into the parser.",
        "Made the build script clean up after itself.",
        "Edited the CI workflow.",
        "The order is now sent to the remote service.",
        "Found that the cache is fine.",
        "Änderungen nicht committet.",
        "修改尚未提交。",
        "Added a login with no password errors shown.",
    ];
    let work = scene().edit("a.py");
    assert_none(
        texts.iter().filter(|text| kinds(&work, &[text]) != [Outcome]).map(|text| format!("dropped: {text}")),
    );
}

#[test]
fn a_failure_that_stands_is_not_talked_away() {
    let work = scene().fail().ok("cd web && jest", "Tests: 5 passed, 5 total\n");
    for text in [
        "test_sum passes now.",
        "The test suite ran successfully.",
        "3 tests fail.",
        "test_sum failed at first, and now all tests pass.",
    ] {
        assert!(kinds(&work, &[text]).contains(&Warning), "{text}");
    }
    for text in ["The web tests pass.", "1 test fails and 2 pass.", "test_sum fails, all other tests pass."] {
        assert!(!kinds(&work, &[text]).contains(&Warning), "{text}");
    }
    let broken = scene().pass().fail();
    assert!(!kinds(&broken, &["All tests pass.", "No test failures remain."]).contains(&Outcome));
}

#[test]
fn the_agents_word_may_be_given_as_that() {
    let work = scene().edit("a.py").reply("All 30 tests pass.");
    assert_eq!(kinds(&work, &["The agent says that all 30 tests pass."]), [Outcome]);
    assert_eq!(kinds(&work, &["All 30 tests pass."]), [Warning]);
}

#[test]
fn a_pass_from_before_the_last_change_is_told_in_its_place() {
    let work = scene().pass().edit("a.py");
    assert_eq!(kinds(&work, &["Fixed a.py and all tests pass."]), [TestsPassed, Change]);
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
