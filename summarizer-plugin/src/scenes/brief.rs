//! The rows of the brief.

use super::scene::*;
use crate::tracker::Audience;
use plugin_api::{Outcome, RowKind};

#[test]
fn each_suite_has_its_row() {
    let scene = scene().ok("cd web && npm test", "Tests:       12 passed, 12 total\n").fail().edit("cart.py");
    let rows = [
        "failed: pytest: test_sum fails (1 of 3); not run again since cart.py changed",
        "ok: npm test in web: 12 tests pass",
    ];
    assert_eq!(scene.rows(RowKind::Tests), rows);
}

#[test]
fn a_selection_does_not_vouch_for_the_whole() {
    let scene = scene().pass().edit("a.py").ok("pytest tests/test_a.py", PASS);
    assert_eq!(
        scene.rows(RowKind::Tests),
        ["ok: pytest tests/test_a.py: 3 tests pass", "stale: pytest: passed, but not run since a.py changed"]
    );
    assert_eq!(scene.pass().rows(RowKind::Tests), ["ok: pytest: 3 tests pass"]);
}

#[test]
fn changes_are_net_and_only_the_projects() {
    let scene = scene()
        .edit("a.py")
        .write("try.py")
        .edit("/home/dev/notes.py")
        .ok("rm try.py old.py; mv b.py c.py", "");
    let row = scene.findings().rows.remove(0);
    assert_eq!(row.text, "3 files changed: a.py, c.py and old.py");
    assert_eq!(row.items, ["a.py", "c.py (moved from b.py)", "old.py (deleted)"]);
}

#[test]
fn what_is_mended_takes_no_row() {
    let broken = || {
        scene().sh("ruff check .", 1, "a.py:3:1: F401 unused\n").sh(
            "git commit -m x",
            1,
            "black.......Failed\n",
        )
    };
    assert_eq!(broken().rows(RowKind::Check), ["failed: Lint (ruff check) fails: a.py:3:1: F401 unused"]);
    assert_eq!(broken().rows(RowKind::Commit), ["failed: Commit failed: black.......Failed"]);
    assert!(broken().edit("a.py").rows(RowKind::Check)[0].starts_with("stale: "));
    assert_eq!(broken().ok("flake8", "").rows(RowKind::Check).len(), 1);
    let mended = broken().ok("ruff check .", "").commit("1a2b3c4");
    assert_eq!(Vec::from_iter(mended.findings().rows.into_iter().map(|row| row.text)), ["1 commit: Fix it"]);
}

#[test]
fn a_run_that_has_not_ended_is_said_to_run() {
    let started = || scene().call("pytest").result("pytest", Outcome::Running, None, "").reply("It runs.");
    let findings = started().live(Audience::Nobody).0.findings();
    assert!(findings.standing.tests_running && findings.rows[0].text == "Tests are still running: pytest");
    assert!(!started().result("pytest", Outcome::Failed, Some(1), FAIL).findings().standing.tests_running);
}
