//! Commands as agents really write them.

use super::scene::*;

const PASSED: &str = "Tests pass (3)";
const FAILED: &str = "Tests fail: test_sum (1 of 3)";
const NOT_KEPT: &str = "Test result unknown: the output that was kept does not show it";

#[test]
fn runners_are_found_behind_wrappers_and_chains() {
    let commands = [
        "cd . && FOO=1 timeout 60 uv run --frozen pytest -q",
        "source .venv/bin/activate; .venv/bin/python3.12 -m pytest",
        "bash -lc 'cd . && poetry run pytest'",
        "(cd . && pytest) 2>&1 | tail -20",
        "docker compose run --rm web pytest",
        "env -u CI nice -n 5 coverage run -m pytest",
        "cat > /tmp/note <<'END'\ngo test ./...\nEND\npytest",
        "for i in 1; do pytest; done",
        "just test",
        "mise run test",
        "make test",
        "tox",
        "pnpm test",
        "./scripts/run_tests.sh",
        "make check",
        "./do.sh",
        "shorten --quiet uv run pytest",
        "result=$(pytest 2>&1); echo \"$result\"",
    ];
    assert_commands(&commands.map(|command| (command, 0, PASS, PASSED)));
    assert_commands(&commands.map(|command| (command, 1, FAIL, FAILED)));
}

#[test]
fn only_a_command_that_ran_tests_has_a_test_result() {
    let commands = [
        "cat results.txt",
        "echo 'pytest says 3 passed in 0.10s'",
        "grep -r 'cargo test' .",
        "git log -1",
        "gh pr view 5",
        "pytest --collect-only",
        "cat <<'END' > /tmp/body\npytest\nEND",
        "which pytest # && pytest",
        "pip install pytest",
    ];
    assert_commands(&commands.map(|command| (command, 0, PASS, "")));
    assert_commands(&commands.map(|command| (command, 0, FAIL, "")));
}

#[test]
fn a_result_that_the_log_does_not_show_is_said_to_be_unknown() {
    assert_commands(&[
        ("pytest | head -1", 0, "collected 3 items\n", NOT_KEPT),
        ("pytest > out.txt || true", 0, "", NOT_KEPT),
        ("pytest &", 0, "", "Test result unknown: the log does not show the run's end"),
        ("timeout 5 pytest", 124, "..", "Test result unknown: the run timed out or was killed"),
        (
            "ruff format . && pytest",
            2,
            "cannot format\n",
            "Test result unknown: the command failed before any result",
        ),
        (
            "golangci-lint run && go test ./...",
            1,
            "a.go:5:2: Error return value is not checked (errcheck)\n",
            "Lint (golangci-lint run) fails: a.go:5:2: Error return value is not checked (errcheck)",
        ),
        (
            "go vet . && go test .",
            1,
            "a.go:5:2: undefined: x\n",
            "Tests fail before they run: a.go:5:2: undefined: x",
        ),
        ("./test.sh", 0, "=== All tests passed! ===\n", "Tests pass"),
        ("./test.sh | tail -3", 0, "Results: 4 passed, 1 failed\n", "Tests fail (1 of 5)"),
        ("pytest", 127, "bash: pytest: command not found\n", "No tests ran: bash: pytest: command not found"),
        ("pytest > out.txt; tail -3 out.txt", 0, FAIL, FAILED),
        ("pytest > /dev/null && echo fine", 0, "fine\n", "Tests pass"),
        ("set -o pipefail; pytest | tail -1", 1, "!!!\n", "Tests fail (exit status 1)"),
        ("go test ./... | grep -E 'FAIL|panic'", 1, "", "Tests pass (no failures shown)"),
        ("cargo test 2>&1 | grep 'test result'", 1, "", NOT_KEPT),
        ("go test ./... | grep TestSum", 1, "", NOT_KEPT),
        ("pytest", 0, "\x1b[32m\x1b[1m3 passed\x1b[0m\x1b[32m in 0.10s\x1b[0m\r\n", PASSED),
        ("pytest tests/test_a.py", 0, PASS, "Tests pass (3) for tests/test_a.py"),
        (
            "go test -run '^(TestA|TestB)$' .",
            0,
            "ok  \ta\t0.1s\n",
            "Tests pass (1 package) for TestA and TestB",
        ),
        (
            "git stash && pytest; git stash pop",
            0,
            FAIL,
            "Tests fail: test_sum (1 of 3) with the changes stashed",
        ),
    ]);
}

#[test]
fn commits_are_told_when_quiet_and_when_they_fail() {
    assert_commands(&[
        ("git commit -am 'Fix it'", 0, "[main (root-commit) 1a2b3c4] Fix it\n", "Committed 1a2b3c4: Fix it"),
        ("git -C app commit -qm 'Fix it'", 0, "", "Committed: Fix it"),
        (
            "git commit -q -m \"$(cat <<'END'\nFix it\n\n3 passed in 0.10s\nEND\n)\" && git log --oneline -1",
            0,
            "1a2b3c4 Fix it\n",
            "Committed 1a2b3c4: Fix it",
        ),
        (
            "git commit --amend --no-edit",
            0,
            "[main 1a2b3c4] Fix it\n",
            "Amended the last commit, now 1a2b3c4: Fix it",
        ),
        (
            "git commit -m x",
            1,
            "nothing to commit, working tree clean\n",
            "Commit failed: nothing to commit, working tree clean",
        ),
        ("git commit -qm x | tail -3", 0, "black.........Failed\n", "Commit failed: black.........Failed"),
        (
            "git commit -m x",
            1,
            "Checks failed:\\n\\nrun the formatter\n",
            "Commit failed: Checks failed: run the formatter",
        ),
        (
            "git commit -m x",
            128,
            "error: Signing file /tmp/.signing\nCouldn't sign message: refused\n",
            "Commit failed: Couldn't sign message: refused",
        ),
        ("git commit --dry-run -m x", 0, "", ""),
        ("git show", 0, "[main 1a2b3c4] Fix it\n", ""),
        ("pytest && git commit -qm x", 1, FAIL, FAILED),
    ]);
}

#[test]
fn pushes_pull_requests_and_releases_are_told() {
    assert_commands(&[
        ("git push", 0, "To example.com:a/b.git\n   1a2b3c4..5d6e7f8  main -> main\n", "Pushed main"),
        (
            "git push -f",
            0,
            "To example.com:a/b.git\n + 1a2b3c4...5d6e7f8 fix -> fix (forced update)\n",
            "Force-pushed fix",
        ),
        (
            "git push 2>&1 | tail",
            0,
            "To x\n ! [rejected]        main -> main (fetch first)\n",
            "Push to main was rejected: fetch first",
        ),
        ("git push", 0, "Everything up-to-date\n", ""),
        (
            "gh pr create --title 'Fix it' --body '3 passed in 0.10s'",
            0,
            "https://example.com/a/b/pull/7\n",
            "Opened pull request #7: Fix it (https://example.com/a/b/pull/7)",
        ),
        (
            "gh pr create -t x",
            1,
            "GraphQL: No commits between main and fix\n",
            "Opening a pull request failed: GraphQL: No commits between main and fix",
        ),
        ("gh pr merge 7 --squash", 0, "", "Merged pull request #7"),
        ("npm publish", 0, "+ calc@1.2.0\n", "Released calc@1.2.0"),
        (
            "cargo publish",
            101,
            "error: no token found\n",
            "Release failed (cargo publish): error: no token found",
        ),
    ]);
}

#[test]
fn an_entry_names_its_folder_selection_and_skipped_tests() {
    assert_commands(&[
        ("cd app && pytest", 0, PASS, "Tests pass (3) in app"),
        ("make -C app test", 1, FAIL, "Tests fail: test_sum (1 of 3) in app"),
        ("(cd app && ls); pytest", 0, PASS, PASSED),
        ("pytest --no-header tests/test_a.py", 0, PASS, "Tests pass (3) for tests/test_a.py"),
        ("pytest -k 'not slow'", 0, PASS, "Tests pass (3) for all but slow"),
        ("jest cart", 0, "Tests:       3 passed, 3 total\n", "Tests pass (3) for cart"),
        ("pytest", 0, "3 passed, 2 skipped in 0.1s\n", "Tests pass (3; 2 skipped)"),
        (
            "pytest -v",
            0,
            "a.py::test_b SKIPPED\n3 passed, 1 skipped in 0.1s\n",
            "Tests pass (3; 1 skipped: test_b)",
        ),
    ]);
}

#[test]
fn what_is_no_failure_of_the_tests_is_told_as_what_it_is() {
    let refused = "--- FAIL: TestServe (0.00s)\npanic: listen tcp :0: bind: operation not permitted\nFAIL\ta/web\t0.1s\n";
    let also_wrong = format!("{refused}--- FAIL: TestSum (0.00s)\nFAIL\ta/sum\t0.1s\n");
    assert_commands(&[
        (
            "pytest --fast",
            4,
            "pytest: error: unrecognized arguments: --fast\n",
            "No tests ran: pytest: error: unrecognized arguments: --fast",
        ),
        (
            "go test -quick",
            2,
            "flag provided but not defined: -quick\n",
            "No tests ran: flag provided but not defined: -quick",
        ),
        ("bun test | head -2", 0, "a.test.ts:\nerror: planned outage\n", NOT_KEPT),
        (
            "go test ./...",
            1,
            refused,
            "Tests could not run here: panic: listen tcp :0: bind: operation not permitted",
        ),
        ("go test ./...", 1, &also_wrong, "Tests fail: TestServe and TestSum"),
        (
            "GOOS=windows go test ./...",
            1,
            "fork/exec a.exe: exec format error\nFAIL\ta\t0.1s\n",
            "Tests could not run here: fork/exec a.exe: exec format error",
        ),
    ]);
}

#[test]
fn a_commit_or_push_is_told_only_when_it_happened() {
    let made = "[main 1a2b3c4] Fix it\n";
    let many_steps = format!("{}git commit -m 'Fix it'", "git add a\n".repeat(3000));
    assert_commands(&[
        ("wrap git commit -m x", 0, "pre-commit hook failed\n", "Commit failed: pre-commit hook failed"),
        (
            "git add a && git commit -m x && git status",
            1,
            "The path is ignored, so it was not added\n",
            "Commit failed: The path is ignored, so it was not added",
        ),
        (&many_steps, 0, made, "Committed 1a2b3c4: Fix it"),
        ("cd /tmp/try && git init -q && git commit -m 'Fix it'", 0, made, ""),
        ("d=$(mktemp -d); git -C $d commit -m 'Fix it'; cd \"$d\" && git push", 0, made, ""),
        (
            "git worktree add /tmp/fix && cd /tmp/fix && git commit -m 'Fix it'",
            0,
            made,
            "Committed 1a2b3c4: Fix it",
        ),
        (
            "git push 2>&1 | tail -1",
            0,
            "hint: See the 'Note about fast-forwards' for details.\n",
            "Push was rejected: the remote has newer commits",
        ),
        (
            "git push origin :old",
            0,
            "To example.com:a/b.git\n - [deleted]         old\n",
            "Deleted old on origin",
        ),
        ("git push > /dev/null 2>&1; true", 0, "", ""),
        ("git push --dry-run", 0, "To example.com:a/b.git\n   1a2b3c4..5d6e7f8  main -> main\n", ""),
        ("bun -e \"read('publish.yml')\"", 0, "true\n", ""),
    ]);
}

#[test]
fn a_repository_that_the_same_call_makes_and_deletes_is_a_throwaway() {
    let command = "git init trial && cd trial && git commit --allow-empty -m x && cd .. && rm -rf trial";
    assert!(scene().ok(command, "[main 1a2b3c4] x\n").rows(plugin_api::RowKind::Commit).is_empty());
}
