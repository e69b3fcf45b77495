//! A pass needs proof that tests ran and that none failed.

use super::scene::*;
use plugin_api::{EntryKind, FileAction, FileTouch, Outcome, TEXT_LEFT_OUT, TestStanding};

const GO_OK: &str = "ok  \ta/cart\t0.1s\n";
const CARGO_OK: &str = "test result: ok. 2 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out\n";

#[track_caller]
fn assert_no_pass(cases: &[(&str, &str)]) {
    let passes = |(command, output): &&(&str, &str)| {
        let scene = scene().ok(command, output);
        scene.tests() == TestStanding::Passed
            || scene.entries().iter().any(|entry| entry.kind == EntryKind::TestsPassed)
    };
    assert_none(cases.iter().filter(passes).map(|(command, output)| format!("$ {command}\n{output}")));
}

#[test]
fn what_was_cut_is_not_proven() {
    assert_no_pass(&[
        ("go test ./... | cat", &format!("{GO_OK}{TEXT_LEFT_OUT}\n")),
        ("make test | cat", &format!("{PASS}{TEXT_LEFT_OUT}\n")),
        ("pytest a; pytest b; pytest c", &format!("{PASS}{TEXT_LEFT_OUT}\n...\n")),
        ("for p in a b; do pytest $p; done | tail -1", PASS),
        ("(pytest a; pytest b) 2>&1 | tail -1", PASS),
        ("./run_tests.sh | tail -1", PASS),
        ("ls -d */ | xargs -n1 pytest | tail -1", PASS),
        ("npm test --workspaces | tail -1", "Tests:       3 passed, 3 total\n"),
        ("make test | head -1", PASS),
        ("cargo test 2>&1 | head -5", &format!("running 2 tests\n\n{CARGO_OK}")),
        ("jest | grep Tests:", "Tests:       3 passed, 3 total\n"),
        ("go test ./... | grep ^ok", GO_OK),
    ]);
    assert_tests(
        TestStanding::Passed,
        [
            scene().ok("go test ./... | tail -1", GO_OK),
            scene().ok("pytest", &format!("{TEXT_LEFT_OUT}\n...\n")),
            scene().ok("for p in a b; do pytest $p | tail -1; done", &PASS.repeat(2)),
        ],
    );
}

#[test]
fn silence_is_a_pass_only_behind_a_filter_that_shows_every_failure_of_this_runner() {
    assert_no_pass(&[
        ("cargo test 2>&1 | grep FAILED", ""),
        ("pytest 2>&1 | grep -i fail", ""),
        ("go test ./... 2>&1 | grep -- '--- FAIL'", ""),
        ("npm test 2>&1 | grep FAIL", ""),
        ("vitest run | grep ●", ""),
        ("go test ./... | head -20 | grep FAIL", ""),
        ("go test ./... 2>/dev/null | grep FAIL", ""),
    ]);
    let silent = |scene: Scene| scene.ok("pytest 2>&1 | grep -iE 'fail|error'", "");
    assert_eq!(silent(scene()).texts(), ["Tests pass (no failures shown)"]);
    assert_tests(TestStanding::Failed, [silent(scene().fail())]);
    assert_tests(TestStanding::Passed, [silent(scene().fail().edit("a.py"))]);
    // What the task ran before tells which words to look for.
    assert_tests(
        TestStanding::Passed,
        [scene().ok("make test", GO_OK).edit("a.go").ok("make test | grep FAIL", "")],
    );
}

#[test]
fn a_run_that_executes_no_test_is_no_pass() {
    assert_no_pass(&[
        ("go test -exec=true ./...", GO_OK),
        ("go test -run '^$' ./...", GO_OK),
        ("go test -run none -bench . ./...", &format!("PASS\n{GO_OK}")),
        ("go test -v -run TestA", &format!("=== RUN   TestA\n--- SKIP: TestA (0.00s)\nPASS\n{GO_OK}")),
        ("go test -run TestB ./... > /dev/null", ""),
        (
            "cargo test absent 2>&1 | tail -1",
            "test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 4 filtered out\n",
        ),
        ("cargo test slow", "test result: ok. 0 passed; 0 failed; 1 ignored; 0 measured; 4 filtered out\n"),
        ("cargo test --no-run", ""),
        ("go test -count=0 ./...", GO_OK),
        ("go test -n ./...", ""),
        ("turbo test", " Tasks:    0 successful, 0 total\n"),
        ("docker run -d app pytest", "3f2a9c\n"),
        ("ssh box cat result.txt", PASS),
        ("pytest --setup-plan", ""),
        ("npm test --if-present", ""),
        ("npm test", "> echo\nNo tests yet\n"),
        ("make test", "make: Nothing to be done for 'test'.\n"),
        ("./gradlew test", "> Task :test NO-SOURCE\nBUILD SUCCESSFUL in 1s\n"),
        ("dotnet test", "  Determining projects to restore...\n"),
        ("playwright test", "\n  3 skipped\n"),
        ("pytest | cat", "!!!!!!! KeyboardInterrupt !!!!!!!\n2 passed in 0.10s\n"),
        ("pytest", "4 skipped in 0.1s\n"),
        ("python -m unittest", "Ran 2 tests in 0.1s\n\nOK (skipped=2)\n"),
        ("mvn package -DskipTests", "[INFO] BUILD SUCCESS\n"),
    ]);
}

#[test]
fn a_status_of_zero_must_be_the_tests_own() {
    assert_no_pass(&[
        ("test -f done || { cd app; pytest; }", ""),
        ("pytest > /dev/null || echo FAILED", "FAILED\n"),
        ("shorten pytest", ""),
    ]);
    assert_tests(
        TestStanding::Passed,
        [
            scene().ok("pytest > /dev/null || echo BROKEN", ""),
            scene().ok("pytest > /dev/null && echo FINE || { echo BROKEN; pytest | tail; }", "FINE\n"),
        ],
    );
}

#[test]
fn tests_count_wherever_they_run() {
    let failed = || scene().fail().edit("a.py");
    let to_a_file = || failed().ok("pytest > /tmp/run.log 2>&1 &", "");
    assert_tests(
        TestStanding::Passed,
        [
            failed().ok("git commit -am x", &format!("{PASS}[main 1a2b3c4] x\n")),
            failed().ok("shorten test pytest", PASS),
            to_a_file().ok("tail -3 /tmp/run.log", PASS),
            to_a_file().touch(FileTouch::new(FileAction::Read, "/tmp/run.log"), &format!("     1\t{PASS}")),
            failed().call("pytest").result("pytest", Outcome::Running, None, "").reply("It runs.").result(
                "pytest",
                Outcome::Succeeded,
                Some(0),
                PASS,
            ),
        ],
    );
    assert_tests(
        TestStanding::Failed,
        [
            scene().pass().sh("frobnicate --all", 1, FAIL),
            scene().pass().sh("git push", 1, &format!("{FAIL}error: failed to push some refs\n")),
            to_a_file().ok("cat /tmp/other.log", PASS),
        ],
    );
    // The result is that of the code as it was when the run began.
    assert_tests(TestStanding::Stale, [to_a_file().edit("b.py").ok("cat /tmp/run.log", PASS)]);
}
