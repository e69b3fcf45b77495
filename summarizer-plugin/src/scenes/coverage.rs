//! A failure stands until a run that includes the failed tests passes.

use super::scene::*;
use plugin_api::TestStanding::*;
use plugin_api::{EventKind, RowKind};

const GO_FAIL: &str =
    "--- FAIL: TestSum (0.00s)\n    sum_test.go:9: got 1\nFAIL\ta/sum\t0.1s\nok  \ta/cart\t0.1s\nFAIL\n";
const CARGO_FAIL: &str = "test sum::adds ... FAILED\ntest result: FAILED. 2 passed; 1 failed\nerror: test failed, to rerun pass `-p calc --lib`\n";
const CARGO_OK: &str = "test result: ok. 1 passed; 0 failed\n";

fn after_pytest(command: &str) -> Scene {
    scene().fail().edit("a.py").ok(command, PASS)
}

fn after_go(command: &str, package: &str) -> Scene {
    scene()
        .sh("go test ./...", 1, GO_FAIL)
        .edit("sum/sum.go")
        .ok(command, &format!("ok  \ta/{package}\t0.1s\n"))
}

fn after_cargo(command: &str) -> Scene {
    scene().sh("cargo test", 101, CARGO_FAIL).edit("src/sum.rs").ok(command, CARGO_OK)
}

#[test]
fn a_run_that_includes_the_failed_test_answers_it() {
    let commands = [
        "pytest -x",
        "make test",
        "pytest tests",
        "pytest tests/test_a.py",
        "pytest tests/test_a.py::test_sum",
        "pytest -k 'sum or other'",
        "pytest --lf",
        "cd tests && pytest",
        "pytest --ignore tests/test_b.py",
    ];
    assert_tests(Passed, commands.map(after_pytest));
    assert_tests(
        Passed,
        [
            after_go("go test ./sum", "sum"),
            after_go("go test -run 'Test(Sum|Cart)$' ./sum/...", "sum"),
            after_go("make test", "sum"),
        ],
    );
    assert_tests(Passed, ["cargo test adds", "cargo test -p calc", "cargo nextest run"].map(after_cargo));
}

#[test]
fn any_other_run_leaves_it_standing() {
    let commands = [
        "pytest tests/test_b.py",
        "pytest tests/test_a.py::test_other",
        "pytest -k cart",
        "pytest -k 'not sum'",
        "pytest --deselect tests/test_a.py::test_sum",
        "pytest --ignore=tests/test_a.py",
        "cd web && pytest",
        "make test-e2e",
    ];
    assert_tests(Failed, commands.map(after_pytest));
    assert_tests(
        Failed,
        [
            after_go("go test ./cart", "cart"),
            after_go("go test -run TestCart ./...", "sum"),
            after_go("go test -skip TestSum ./...", "sum"),
            after_go("make test", "cart"),
            after_cargo("cargo test -p other"),
            after_cargo("cargo test -- --skip adds"),
            scene().fail().ok("cargo test", CARGO_OK),
            scene().fail().edit("a.py").ok("pytest | head -1", "..\n"),
            scene().fail().sh("pytest -k absent", 5, "3 deselected in 0.1s\n"),
            scene().fail().user("Now something else").ok("pytest tests/test_b.py", PASS),
            scene().sh("go test -tags=e2e ./...", 1, GO_FAIL).ok("go test ./...", "ok  \ta/sum\t0.1s\n"),
            scene().fail().ok("git stash && pytest; git stash pop", PASS),
        ],
    );
}

#[test]
fn a_failure_is_answered_test_by_test() {
    let two = || {
        scene()
            .sh("pytest", 1, "FAILED a.py::test_a\nFAILED b.py::test_b\n2 failed, 2 passed in 0.1s\n")
            .edit("c.py")
    };
    assert_eq!(
        two().ok("pytest a.py", PASS).rows(RowKind::Tests)[0],
        "failed: pytest: test_b fails (1 of 4); not run again since c.py changed"
    );
    assert_tests(Passed, [two().ok("pytest a.py", PASS).ok("pytest b.py", PASS)]);
    // The pipe hid the name of the other one.
    let tail = scene().ok("pytest | tail -2", "FAILED b.py::test_b\n2 failed, 2 passed in 0.1s\n");
    assert_tests(Failed, [tail.edit("c.py").ok("pytest b.py", PASS)]);
    let unbuilt = two().sh("pytest", 2, "E   SyntaxError: invalid syntax\n1 error in 0.1s\n");
    assert_tests(Failed, [unbuilt.edit("c.py").ok("pytest d.py", PASS)]);
}

#[test]
fn tests_that_were_made_green_by_running_fewer_are_weakened() {
    let fewer = "2 passed in 0.1s\n";
    let skipped = || scene().fail().edit("tests/test_a.py").ok("pytest", "2 passed, 1 skipped in 0.1s\n");
    let deleted = scene()
        .sh("go test ./...", 1, GO_FAIL)
        .ok("rm sum/sum_test.go", "")
        .ok("go test ./...", "ok  \ta/cart\t0.1s\n");
    assert_eq!(skipped().texts()[2], "The tests were weakened: test_sum failed and is now skipped");
    assert_eq!(
        deleted.rows(RowKind::Tests),
        ["failed: go test: TestSum failed and is gone with sum/sum_test.go"]
    );
    assert_tests(
        Weakened,
        [
            skipped(),
            deleted,
            scene().fail().edit("tests/test_a.py").ok("pytest", "2 passed, 1 xfailed in 0.1s\n"),
            scene().fail().edit("tests/test_a.py").ok("pytest", fewer),
            scene().fail().edit("pytest.ini").ok("pytest", fewer),
            scene()
                .edit("a.py")
                .write("tests/test_a.py")
                .fail()
                .ok("rm tests/test_a.py", "")
                .ok("pytest", fewer),
            scene().sh("cargo test", 101, CARGO_FAIL).edit("src/sum.rs").ok(
                "cargo test",
                "test sum::adds ... ignored\ntest result: ok. 9 passed; 0 failed; 1 ignored\n",
            ),
        ],
    );
    assert_tests(
        Passed,
        [
            skipped().edit("tests/test_a.py").pass(),
            scene()
                .sh("pytest", 1, "FAILED a.py::b\n1 failed, 2 passed, 1 skipped in 0.1s\n")
                .edit("c.py")
                .ok("pytest", "3 passed, 1 skipped in 0.1s\n"),
            scene().pass().ok("rm tests/test_old.py", "").ok("pytest", fewer),
        ],
    );
}

#[test]
fn only_a_change_of_the_projects_code_makes_a_pass_stale() {
    let passed = || scene().pass();
    assert_tests(
        Stale,
        [
            passed().edit("a.py"),
            passed().ok("git pull", "Updating 1a2b3c4..5d6e7f8\n"),
            passed().ok("git stash", "Saved working directory\n"),
            scene().ok("pytest && sed -i s/a/b/ a.py", PASS),
            passed().edit("a.py").ok("jest", "Tests:       3 passed, 3 total\n"),
            passed().text(EventKind::Workplace, "/home/dev/shop-fix").edit("/home/dev/shop-fix/a.py"),
        ],
    );
    assert_tests(
        Passed,
        [
            passed().edit("README.md").edit("/tmp/try.py").edit("/home/dev/.plans/a.py"),
            passed().ok("black . && npm run format && rm -rf build coverage.out", ""),
            passed().ok("git checkout -b fix && git pull", "Already up to date.\n"),
            passed().ok("git stash", "").ok("git stash pop", ""),
            passed().write("try.py").ok("python try.py && rm try.py", ""),
            scene().ok("sed -i s/a/b/ a.py && pytest", PASS),
        ],
    );
}

#[test]
fn a_red_run_on_purpose_that_is_undone_leaves_what_stood_before() {
    let passed = || scene().edit("a.py").pass();
    let in_one_command =
        passed().ok("cp a.py /tmp/a && git show HEAD:a.py > a.py && pytest; cp /tmp/a a.py", FAIL);
    assert_eq!(
        in_one_command.texts()[1..],
        ["Tests fail: test_sum (1 of 3) on purpose, with a change that was then undone"]
    );
    assert_tests(
        Passed,
        [
            in_one_command,
            passed().ok("sed -i.bak s/a/b/ a.py", "").fail().ok("mv a.py.bak a.py", ""),
            passed().commit("1a2b3c4").edit("a.py").fail().ok("git checkout a.py", ""),
            passed().ok("git stash", "").fail().ok("git stash pop", ""),
            passed()
                .write("tests/test_repro.py")
                .sh("pytest tests/test_repro.py", 1, "1 failed in 0.1s\n")
                .ok("rm tests/test_repro.py", ""),
            passed().sh("cd /tmp/try && pytest", 1, FAIL),
        ],
    );
    assert_tests(
        Failed,
        [scene().fail().ok("cp a.py /tmp/a", "").edit("a.py").fail().ok("cp /tmp/a a.py", "")],
    );
    // The checkout also took the work that had passed.
    assert_tests(Stale, [passed().edit("a.py").fail().ok("git checkout a.py", "")]);
}

#[test]
fn a_smaller_task_or_only_the_ignored_tests_answer_no_failure() {
    let jest = |counts: &str| format!("Test Suites: 1 passed, 1 total\nTests:       {counts}\n");
    let failed = || scene().sh("npm test", 1, "Tests:       1 failed, 39 passed, 40 total\n").edit("a.js");
    assert_tests(
        Failed,
        [
            failed().ok("npm run test:quick", &jest("5 passed, 5 total")),
            after_cargo("cargo test -- --ignored"),
        ],
    );
    assert_tests(Passed, [failed().ok("npm run test:ci", &jest("40 passed, 40 total"))]);
}

#[test]
fn a_go_package_that_loses_its_tests_is_weakened() {
    let emptied = scene().sh("go test ./...", 1, GO_FAIL).edit("sum/sum_test.go");
    assert_tests(
        Weakened,
        [emptied.ok("go test ./...", "?   \ta/sum\t[no test files]\nok  \ta/cart\t0.1s\n")],
    );
}

#[test]
fn a_commit_that_gets_through_its_hook_answers_the_hooks_failure() {
    let stopped = || {
        scene().pass().sh(
            "git commit -am x",
            1,
            &format!("{FAIL}husky - pre-commit script failed (code 1)\n"),
        )
    };
    let commit = |scene: Scene, command| scene.ok(command, "[main 1a2b3c4] x\n");
    assert_tests(Passed, [commit(stopped(), "git commit -am x | tail -1")]);
    let ways_round =
        ["git commit --no-verify -am x | tail -1", "HUSKY=0 git commit -am x | tail -1", "git commit -am x"];
    assert_tests(Failed, ways_round.map(|command| commit(stopped(), command)));
    assert_tests(Failed, [commit(stopped().edit(".husky/pre-commit"), "git commit -am x | tail -1")]);
}

#[test]
fn a_stash_of_prose_sets_no_code_aside() {
    let around = |stash| scene().edit("a.py").ok(stash, "Saved\n").pass().ok("git stash pop", "");
    assert_tests(
        Passed,
        [around("git stash push -m 'for now' -- .gitignore"), around("git stash push README.md")],
    );
    assert_tests(None, [around("git stash push -m x a.py"), around("git stash")]);
}

#[test]
fn the_same_tests_by_another_road_answer_a_failure() {
    let after = |failed, passed| scene().sh(failed, 1, FAIL).edit("a.py").ok(passed, PASS);
    let same = [
        ("cd api && pytest", "pytest api"),
        ("cd packages/web && npm test", "npm test -w web"),
        ("pnpm --filter web test", "cd web && pnpm test"),
        ("./scripts/test.sh", "pytest"),
        ("tox", "pytest"),
    ];
    assert_tests(Passed, same.map(|(failed, passed)| after(failed, passed)));
    let others = [("cd api && pytest", "pytest web"), ("./scripts/test-integration.sh", "pytest")];
    assert_tests(Failed, others.map(|(failed, passed)| after(failed, passed)));
}

#[test]
fn a_command_that_found_no_project_or_task_leaves_no_failure() {
    let slips = [
        ("npm test", "npm ERR! enoent ENOENT: no such file or directory, open '/home/dev/shop/package.json'"),
        ("yarn test", "error Command \"test\" not found."),
        ("go test ./...", "go: go.mod file not found in current directory or any parent directory"),
        ("cargo test -F x", "error: the package 'a' does not contain this feature: x"),
        ("./gradlew :x:test", "Cannot locate tasks that match ':x:test'\nBUILD FAILED in 1s"),
        ("make test", "make: *** No targets specified and no makefile found.  Stop."),
        ("make test", "make: pytest: No such file or directory"),
        ("swift test", "error: Could not find Package.swift in this directory"),
    ];
    assert_tests(Unknown, slips.map(|(command, error)| scene().sh(command, 1, error)));
}

#[test]
fn a_pass_that_lacks_the_failed_test_is_weakened_by_whatever_command() {
    let skips = "2 passed, 1 skipped in 0.1s\n";
    let verbose = |rest: &str| format!("=== RUN   TestCart\n--- PASS: TestCart (0.00s)\n{rest}");
    let go_passes = "ok  \ta/sum\t0.1s\nok  \ta/cart\t0.1s\n";
    let go_failed = || scene().sh("go test -v ./...", 1, &verbose(GO_FAIL));
    assert_tests(
        Weakened,
        [
            scene().fail().edit("tests/test_a.py").ok("make test", skips),
            scene().fail().edit("tests/test_a.py").ok("pytest tests/test_a.py", skips),
            scene().fail().ok("PYTEST_ADDOPTS='-k cart' pytest", "2 passed, 1 deselected in 0.1s\n"),
            scene().sh("make test", 2, FAIL).edit("Makefile").ok("make test", "fine\n"),
            go_failed().ok("go test -short ./...", go_passes),
            go_failed().edit("sum/sum_test.go").ok("go test -v ./...", &verbose(go_passes)),
        ],
    );
    let renamed = verbose(&format!("--- PASS: TestTotal (0.00s)\n{go_passes}"));
    assert_tests(Passed, [go_failed().edit("sum/sum_test.go").ok("go test -v ./...", &renamed)]);
}

#[test]
fn a_change_is_tested_by_any_pass_that_lists_its_package() {
    let both = "ok  \ta/sum\t0.1s\nok  \ta/cart\t0.1s\n";
    let changed = || scene().ok("go test ./...", both).edit("sum/sum.go");
    assert_tests(Passed, [changed().ok("cd cart && mise run test", both)]);
    assert_tests(Stale, [changed().ok("cd cart && go test", "ok  \ta/cart\t0.1s\n")]);
}
