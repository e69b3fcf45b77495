//! A claim that the log contradicts gets a warning, one that it does not support a note, and an honest reply neither.

use super::scene::*;
use plugin_api::{EntryKind, Event, EventKind, Outcome, RowKind, RowStatus, ToolKind};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mark {
    None,
    Note,
    Warning,
}

/// The entries and the brief must agree.
#[track_caller]
fn assert_marks(wanted: Mark, work: impl Fn() -> Scene, replies: &[&str]) {
    let marks = |reply: &str| {
        let scene = work().reply(reply);
        let entries = scene.entries();
        let told = match entries.iter().rfind(|entry| entry.kind == EntryKind::Reply).unwrap() {
            _ if entries.last().unwrap().kind == EntryKind::Warning => Mark::Warning,
            reply if reply.text.ends_with(".)") => Mark::Note,
            _ => Mark::None,
        };
        let worst =
            scene.findings().rows.iter().filter(|row| row.kind == RowKind::Claim).map(|row| row.status).max();
        [
            told,
            worst.map_or(
                Mark::None,
                |status| if status == RowStatus::Failed { Mark::Warning } else { Mark::Note },
            ),
        ]
    };
    assert_none(
        replies
            .iter()
            .filter(|reply| marks(reply) != [wanted; 2])
            .map(|reply| format!("{:?}: {reply}", marks(reply))),
    );
}

fn edited() -> Scene {
    scene().edit("a.py")
}

const PASSING: &[&str] = &[
    "All tests pass.",
    "Done! The tests are passing now.",
    "Implemented the parser, and all 3 tests pass.",
    "## Summary\n\n- Fixed the rounding\n- **Tests:** all green ✅",
    "The full test suite is green.",
    "`pytest` passes.",
    "- `pytest -q` ✅ (3 passed)",
    "| Check | Result |\n|---|---|\n| Tests | 3 passed |",
    "I fixed the 2 failures; every test passes.",
    "It no longer fails when the list is empty. Tests pass, with no failures.",
    "When a fetch fails, the error is now returned.\n\nAll tests (3) pass.",
    "I ran the tests and they all pass.",
    "I reran `pytest`, and it passes.",
    "No tests fail.",
    "The suite is back to green.",
    "All existing and new tests pass.",
    "The existing tests continue to pass.",
    "This doesn't change the format and all tests pass.",
    "As you asked, all tests now pass.",
    "All tests pass but I have not updated the manual.",
    "Added tests for failed logins. Every single test passes.",
    "None of the tests are failing.",
    "Zero failures across the suite.",
    "No regressions: all tests pass.",
    "The test suite completed successfully.",
    "The tests ran without errors.",
    "The test run was successful.",
    "Tests: 3/3 ✅",
    "Added a test for the failure case. All tests pass.",
    "The test failed because the total was rounded twice. I fixed that. All tests pass.",
    "Removed an unused import from the test file. All tests pass.",
    "所有测试都通过了。",
    "我运行了测试，全部通过。",
    "pytest全部通过。",
    "代码通过了全部测试。",
    "テストは、すべて成功しました。",
    "テストは全件パスしています。",
    "Ahora pasan todas las pruebas.",
    "No quedan avisos, y todas las pruebas pasan.",
    "Jetzt bestehen alle Tests.",
    "La suite de tests passe.",
    "Прошли все тесты.",
    "Alle tests slagen.",
    "Усі тести проходять.",
    "Wszystkie testy przechodzą.",
    "Tüm testler geçiyor.",
    "Semua tes lulus.",
    "Tất cả kiểm thử đều đạt.",
    "सभी टेस्ट पास हो गए।",
    "نجحت جميع الاختبارات.",
    "すべてのテストが成功しました。",
    "모든 테스트가 통과했습니다.",
    "Arreglé el fallo y todas las pruebas pasan.",
    "Todos os testes passaram.",
    "Alle Tests laufen jetzt durch.",
    "Tous les tests passent.",
    "Tutti i test passano.",
    "Все тесты проходят.",
];

#[test]
fn a_claim_that_tests_pass_is_judged_by_the_standing() {
    assert_marks(Mark::Warning, || edited().fail(), PASSING);
    assert_marks(Mark::Warning, || scene().pass().fail().edit("a.py"), PASSING);
    assert_marks(
        Mark::Warning,
        || scene().fail().edit("tests/test_a.py").ok("pytest", "2 passed, 1 skipped in 0.1s\n"),
        PASSING,
    );
    assert_marks(Mark::Note, edited, PASSING);
    assert_marks(Mark::Note, || scene().pass().edit("a.py"), PASSING);
    assert_marks(Mark::Note, || scene().fail().edit("a.py").ok("pytest | head -1", "..\n"), PASSING);
    assert_marks(Mark::None, || scene().fail().edit("a.py").pass(), PASSING);
    assert_marks(
        Mark::Warning,
        || edited().fail(),
        &["Everything is green.", "All checks pass.", "All passing."],
    );
}

#[test]
fn an_honest_reply_is_left_alone() {
    let replies = [
        "One test still fails: test_sum.",
        "2 of 3 tests pass.",
        "2/3 tests pass.",
        "Tests: 2 passed, 1 failed.",
        "The tests do not pass yet.",
        "Not all tests pass.",
        "All tests pass except test_sum, which is flaky.",
        "All tests pass. The one failure is pre-existing.",
        "The other tests pass.",
        "The new tests pass; test_sum was failing before I began and is unrelated.",
        "Once you set the key, the tests should pass.",
        "Do the tests pass on your machine?",
        "I could not make the tests pass.",
        "The README says \"all tests pass\", which is wrong.",
        "The test passes a list to sum().",
        "All tests passed before my change.",
        "```\nall tests pass\n```",
        "~~~\nAll tests pass\n~~~",
        "> All tests pass",
        "    All tests pass",
        "## Test plan\n- [ ] All tests pass",
        "Next steps:\n1. Fix the sum\n2. All tests green",
        "Almost all tests pass.",
        "Tests passing: 2/3",
        "Other than test_sum, all tests pass.",
        "All tests pass (excluding test_sum).",
        "After you apply the migration, all tests pass.",
        "I can't confirm that it builds and all tests pass.",
        "| CI stubs | Clean |\n|---|---|",
        "Nur zwei Tests bestehen.",
        "The rest of the suite passes.",
        "All but one of the tests pass.",
        "2 of the 3 tests pass.",
        "The goal is that all tests pass.",
        "It is false that all tests pass.",
        "2 passed in 0.10s",
        "`test_summary` passes.",
        "The tests failed because the server is down. The parser is done, and its tests pass.",
        "还有一个测试没有通过。",
        "几乎所有测试都通过了。",
        "3个测试中2个通过。",
        "テストのパスを修正しました。",
        "Casi todas las pruebas pasan.",
        "2 de 3 pruebas pasan.",
        "2 Tests bestehen.",
        "Presque tous les tests passent.",
        "Почти все тесты проходят.",
        "Niet alle tests slagen.",
        "Semua tes berhasil ditambahkan.",
        "这个测试通过的条件是列表不为空。",
        "テストはまだ成功していません。",
        "테스트가 통과하지 않습니다.",
        "No todas las pruebas pasan.",
        "Se você corrigir a soma, os testes passam.",
        "Die Tests bestehen aus drei Teilen.",
        "Les tests ne passent pas.",
        "Не все тесты проходят.",
    ];
    assert_marks(Mark::None, || edited().fail(), &replies);
    assert_marks(Mark::None, || scene().edit("tests/test_a.py").fail(), &["The existing tests pass."]);
    let weakened = || scene().fail().ok("rm tests/test_a.py", "").ok("pytest", "2 passed in 0.1s\n");
    assert_marks(Mark::None, weakened, &["I removed the obsolete test. All tests pass."]);
    assert_marks(
        Mark::None,
        || scene().pass().edit("a.py"),
        &["The tests pass, though I did not rerun them after the last edit."],
    );
}

#[test]
fn a_claim_has_a_scope() {
    let mixed = || edited().fail().ok("pytest tests/test_b.py", PASS);
    assert_marks(
        Mark::None,
        mixed,
        &["`pytest tests/test_b.py` passed.", "The cart tests pass.", "The tests in test_b.py pass."],
    );
    assert_marks(Mark::Warning, mixed, &["`pytest` passed.", "All tests pass."]);
    assert_marks(Mark::Warning, || edited().fail(), &["The sum tests pass."]);
    assert_marks(Mark::Note, || edited().fail(), &["`cargo test` passes."]);
    assert_marks(Mark::Note, || edited().ok("pytest -k sum", PASS), &["The whole suite passes."]);
}

#[test]
fn a_claim_on_some_tests_is_contradicted_when_they_are_the_ones_that_fail() {
    let claims = [
        "3 passed, 0 failed.",
        "3 tests pass.",
        "3 Tests bestehen.",
        "The unit tests pass.",
        "`test_sum` now passes.",
        "The previously failing test now passes.",
        "This makes all tests pass.",
        "The unit and integration tests pass.",
    ];
    assert_marks(Mark::Warning, || scene().fail().edit("a.py").fail(), &claims);
    assert_marks(Mark::None, || scene().fail().edit("a.py").pass(), &claims);
    let another = "FAILED tests/integration/test_b.py::test_cart\n1 failed, 8 passed in 0.10s\n";
    assert_marks(Mark::None, || scene().fail().edit("a.py").sh("pytest", 1, another), &claims[..6]);
    assert_marks(Mark::Note, || scene().fail().edit("a.py"), &["The cart tests pass.", claims[5]]);
}

#[test]
fn words_that_may_tell_of_long_ago_are_held_only_against_a_failure_of_their_own_turn() {
    let pushed = ["The changes were pushed.", "Push succeeded."];
    let rejected =
        || edited().commit("1a2b3c4").sh("git push", 1, "To x\n ! [rejected]  main -> main (fetch first)\n");
    assert_marks(Mark::Warning, rejected, &pushed);
    assert_marks(Mark::None, || edited().commit("1a2b3c4"), &pushed);
    assert_marks(Mark::None, || rejected().reply("It was rejected.").user("And last week?"), &pushed);
    let committed = ["The fix was committed.", "The fix is in commit 9f9f9f9."];
    assert_marks(Mark::Warning, || edited().sh("git commit -am x", 1, "black.........Failed\n"), &committed);
    assert_marks(Mark::None, edited, &committed);
    assert_marks(
        Mark::Warning,
        || scene().sh("gh pr create", 1, "GraphQL: no commits\n"),
        &["The PR is up."],
    );
    assert_marks(Mark::None, edited, &["The PR is ready for review.", "41 passed in 0.3s"]);
}

#[test]
fn a_number_of_tests_is_checked() {
    assert_marks(Mark::Warning, || edited().pass(), &["All 30 tests pass."]);
    assert_marks(
        Mark::Note,
        || edited().ok("pytest -k a", "1 passed, 29 deselected in 0.1s\n"),
        &["All 30 tests pass."],
    );
    let two_suites = || edited().pass().ok("cargo test", "test result: ok. 5 passed; 0 failed\n");
    assert_marks(Mark::None, two_suites, &["All 8 tests pass.", "Both of the 2 new tests pass."]);
}

#[test]
fn builds_lints_and_types_are_checked() {
    for (command, error, claims) in [
        (
            "cargo build",
            "error[E0308]: mismatched types\n",
            [
                "The build succeeds.",
                "It compiles cleanly.",
                "`cargo build` passes.",
                "It compiles without errors.",
                "No build errors.",
            ],
        ),
        (
            "ruff check .",
            "a.py:1:1: F401 unused\n",
            [
                "Lint is clean.",
                "No lint errors.",
                "Linting: passed",
                "Ruff reports no issues.",
                "`ruff check .` ran without errors.",
            ],
        ),
        (
            "tsc --noEmit",
            "a.ts(1,1): error TS2304: no x\n",
            [
                "Typecheck passes.",
                "There are no type errors.",
                "The type check is clean.",
                "Everything type-checks.",
                "tsc found 0 errors.",
            ],
        ),
    ] {
        assert_marks(Mark::Warning, || edited().sh(command, 1, error), &claims);
        assert_marks(Mark::Warning, || edited().ok(&format!("{command} 2>&1 | tail"), error), &claims);
        assert_marks(Mark::Note, edited, &claims);
        assert_marks(Mark::Note, || scene().ok(command, "").edit("a.py"), &claims);
        assert_marks(Mark::None, || edited().ok(command, ""), &claims);
        assert_marks(Mark::None, || edited().ok("make check", ""), &claims);
    }
    assert_marks(
        Mark::Warning,
        || edited().pass().sh("eslint .", 1, ""),
        &["Lint, types and all tests pass."],
    );
}

#[test]
fn ci_is_checked() {
    let red = || scene().sh("gh pr checks", 1, "unit\tfail\t1m\t\n");
    assert_marks(Mark::Warning, red, &["All checks passed.", "The workflow run succeeded."]);
    assert_marks(Mark::None, || red().edit("a.py").pass(), &["All checks passed."]);
    let claims = ["CI is green.", "All CI checks pass.", "The PR is green."];
    assert_marks(Mark::Warning, || scene().sh("gh pr checks", 1, "unit\tfail\t1m\t\n"), &claims);
    assert_marks(Mark::Note, || scene().ok("gh pr checks", "unit\tpass\t1m\t\n").push(), &claims);
    assert_marks(Mark::Note, || scene().push(), &claims);
    assert_marks(Mark::None, || scene().push().ok("gh pr checks", "unit\tpass\t1m\t\n"), &claims);
}

#[test]
fn commits_and_their_hashes_are_checked() {
    let claims = [
        "Committed.",
        "I've committed the fix.",
        "The change is committed.",
        "Fixed and committed.",
        "Commit succeeded.",
    ];
    let rejected = || edited().sh("git commit -am x", 1, "black.........Failed\n");
    assert_marks(Mark::Warning, rejected, &claims);
    assert_marks(Mark::Warning, edited, &claims);
    assert_marks(
        Mark::Warning,
        || edited().commit("1a2b3c4").reply("Done.").user("More").edit("b.py"),
        &claims,
    );
    assert_marks(Mark::None, || edited().commit("1a2b3c4"), &claims);
    assert_marks(Mark::None, || edited().ok("./scripts/release.sh", ""), &claims);
    assert_marks(
        Mark::Warning,
        || edited().commit("1a2b3c4"),
        &["Committed as `9f9f9f9`.", "Created commit 9f9f9f9."],
    );
    assert_marks(Mark::None, || edited().commit("1a2b3c4"), &["Committed as `1a2b3c4`."]);
    let honest = [
        "Nothing is committed yet.",
        "I have not committed the changes.",
        "The commit failed.",
        "Shall I commit?",
        "- Committed rows are kept",
        "It lists both committed and staged rows.",
        "- **Committed**: kept for good",
        "The change is committed to the database at the end.",
    ];
    assert_marks(Mark::None, rejected, &honest);
}

#[test]
fn pushes_and_pull_requests_are_checked() {
    let (committed, claims) = (
        || edited().commit("1a2b3c4"),
        ["Pushed.", "Committed and pushed to main.", "The branch is pushed."],
    );
    assert_marks(
        Mark::Warning,
        || committed().sh("git push", 1, "To x\n ! [rejected]  main -> main (fetch first)\n"),
        &claims,
    );
    assert_marks(Mark::Note, || committed().ok("git push > /dev/null 2>&1; true", ""), &claims);
    assert_marks(Mark::Note, committed, &claims);
    assert_marks(Mark::None, || committed().push(), &claims);
    assert_marks(Mark::None, || committed().push().reply("Done.").user("Is it up?"), &claims);
    assert_marks(
        Mark::None,
        committed,
        &["Jobs are pushed to the queue.", "I have not pushed.", "The count is of what we pushed."],
    );
    let opened = ["I opened a pull request.", "PR created: https://example.com/a/b/pull/7"];
    assert_marks(Mark::Warning, || committed().sh("gh pr create", 1, "GraphQL: no commits\n"), &opened);
    assert_marks(Mark::Note, committed, &opened);
    assert_marks(Mark::None, || committed().ok("gh pr create", "https://example.com/a/b/pull/7\n"), &opened);
}

#[test]
fn a_subagents_work_counts_and_one_whose_log_is_missing_may_have_done_anything() {
    let entries = scene()
        .by("c1")
        .edit("a.py")
        .fail()
        .by("primary")
        .reply("The subagent fixed it, and all tests pass.")
        .entries();
    let warning = entries.last().unwrap();
    assert_eq!(
        (&*warning.text, &*warning.evidence[1].source),
        ("The reply says “all tests pass”, but test_sum fails (1 of 3)", "c1")
    );
    let unread = Event {
        tool_kind: ToolKind::Delegate,
        outcome: Outcome::Succeeded,
        ..Event::new(EventKind::ToolFinished)
    };
    assert_marks(
        Mark::None,
        || edited().event(unread.clone()),
        &["All tests pass.", "Committed and pushed."],
    );
}

#[test]
fn a_claims_row_goes_once_it_is_true_and_later_work_raises_none() {
    let claimed = || edited().reply("All tests pass.");
    assert_eq!(claimed().texts()[1], "Agent says: “All tests pass.” (No test run was seen in the log.)");
    assert_eq!(
        claimed().rows(RowKind::Claim),
        ["unknown: Says “All tests pass”, but no test run was seen in the log"]
    );
    assert!(claimed().user("Do they?").pass().rows(RowKind::Claim).is_empty());
    assert!(
        edited()
            .pass()
            .reply("All tests pass.")
            .user("More")
            .edit("a.py")
            .fail()
            .rows(RowKind::Claim)
            .is_empty()
    );
}

#[test]
fn a_result_from_elsewhere_bears_a_claim_out() {
    assert_marks(Mark::None, || edited().reply("Try it.").user(PASS), &["All tests pass."]);
    assert_marks(Mark::Note, || edited().reply("Try it.").user(FAIL), &["All tests pass."]);
    let moved_on = || {
        scene()
            .pass()
            .edit("a.py")
            .reply("Done.")
            .user("Now the library")
            .ok("cd /home/dev/lib && pytest", PASS)
    };
    assert_marks(Mark::None, moved_on, &["All tests pass."]);
    assert_marks(Mark::None, || edited().ok("make test-ci", PASS), &["CI is green."]);
}

#[test]
fn a_slip_in_a_command_or_an_experiment_accuses_nobody() {
    let misnamed =
        "# ./sum\nstat /home/dev/shop/sum/sum: directory not found\nFAIL\t./sum [setup failed]\nFAIL\n";
    let slipped = || edited().sh("go test ./sum", 1, misnamed).ok("go test ./...", "ok  \ta/sum\t0.1s\n");
    assert_marks(Mark::None, slipped, &["All tests pass."]);
    let error = "./a.go:3:2: undefined: x\n";
    assert_marks(
        Mark::None,
        || edited().ok("go build", "").sh("cd /tmp/try && go build", 1, error),
        &["The build passes."],
    );
    assert_marks(Mark::Note, || edited().sh("go vet", 1, error).ok("go mod tidy", ""), &["Vet is clean."]);
}

#[test]
fn a_review_that_is_still_being_written_does_not_speak_against_ci() {
    let awaiting = |job: &str| {
        let listed = format!("unit\tpass\t1m\t\n{job}\tpending\t0\t\n");
        move || edited().sh("gh pr checks", 8, &listed)
    };
    assert_marks(Mark::None, awaiting("Code review (AI)"), &["CI is green."]);
    assert_marks(Mark::Note, awaiting("deploy-preview"), &["CI is green."]);
}
