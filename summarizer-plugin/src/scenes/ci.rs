//! The results of CI that the agent looks at.

use super::scene::*;
use plugin_api::{Event, EventKind, RowKind};

const RED: &str = "unit\tfail\t2m\thttps://example.org/1\nlint\tpass\t20s\thttps://example.org/2\n";
const GREEN: &str = "unit\tpass\t2m\thttps://example.org/1\nlint\tpass\t20s\thttps://example.org/2\n";

#[test]
fn each_way_to_look_tells_the_job_that_fails() {
    for (command, output) in [
        ("gh pr checks 7", RED),
        (
            "gh pr view --json statusCheckRollup",
            r#"{"statusCheckRollup":[{"name":"unit","conclusion":"FAILURE"},{"context":"lint","state":"SUCCESS"}]}"#,
        ),
        (
            "gh pr checks --json name,state --jq '.[] | \"\\(.name): \\(.state)\"'",
            "unit: FAILURE\nlint: SUCCESS\n",
        ),
        ("gh run view 5", "JOBS\n✓ lint in 20s (ID 1)\nX unit in 2m3s (ID 2)\n"),
        ("gh run view 5 --log-failed | tail -1", "unit\tRun tests\t2026-01-02T03:04:05Z exit status 1\n"),
        (
            "gh run list",
            "completed\tfailure\tFix\tunit\tfix\tpush\t2\t1m\t\ncompleted\tsuccess\tOld\tunit\tfix\tpush\t1\t1m\t\n",
        ),
        ("gh pr checks", "X  unit  2m3s  https://example.org/1\n✓  lint  20s  https://example.org/2\n"),
        ("glab ci status", "(failed) • 01m 02s\ttest\t\tunit\n(success) • 00m 20s\ttest\t\tlint\n"),
    ] {
        let scene = scene().ok(command, output);
        assert_eq!(
            (scene.texts(), scene.rows(RowKind::Ci)),
            (vec!["CI fails: unit".into()], vec!["failed: CI fails: unit".into()]),
            "{command}"
        );
    }
}

#[test]
fn a_result_is_told_once_and_is_stale_after_a_push() {
    let red = || scene().sh("gh pr checks", 1, RED).sh("gh pr checks", 1, RED);
    assert_eq!(red().commit("1a2b3c4").rows(RowKind::Ci), ["failed: CI fails: unit"]);
    assert_eq!(red().push().rows(RowKind::Ci), ["stale: CI failed: unit; not seen since the last push"]);
    assert_eq!(
        red().push().ok("gh pr checks", GREEN).texts(),
        ["CI fails: unit", "Pushed main", "CI passes (2 checks)"]
    );
}

#[test]
fn a_part_of_the_jobs_or_another_branch_is_no_result() {
    assert_eq!(
        scene().ok("gh pr checks | grep lint", "lint\tpass\t20s\t\n").rows(RowKind::Ci),
        ["unknown: CI was seen only in part"]
    );
    assert_eq!(
        scene().sh("gh pr checks", 8, "unit\tpending\t0\t\n").rows(RowKind::Ci),
        ["unknown: CI had not finished: unit"]
    );
    let on_a_branch = scene().event(Event { title: "fix".into(), ..Event::new(EventKind::Workplace) });
    assert!(
        on_a_branch
            .ok("gh run list", "completed\tfailure\tOld\tunit\tmain\tpush\t1\t1m\t\n")
            .rows(RowKind::Ci)
            .is_empty()
    );
}

#[test]
fn a_bare_conclusion_or_an_exit_status_is_a_result() {
    for (command, code, output, wanted) in [
        ("gh run watch 5 --exit-status > /dev/null", 1, "", "failed: CI fails"),
        ("gh run watch 5 --exit-status > /dev/null", 0, "", "ok: CI passes"),
        ("gh run view 5 --json conclusion -q .conclusion", 0, "failure\n", "failed: CI fails"),
        ("gh pr checks | tail -1", 0, "lint\tpass\t20s\t\n", "unknown: CI was seen only in part"),
    ] {
        assert_eq!(scene().sh(command, code, output).rows(RowKind::Ci), [wanted], "{command}");
    }
}

#[test]
fn the_look_after_a_wait_is_the_one_that_counts() {
    let command = "until gh pr checks | grep -q pass; do sleep 9; done; gh pr checks | head";
    assert_eq!(scene().ok(command, GREEN).rows(RowKind::Ci), ["ok: CI passes (2 checks)"]);
}
