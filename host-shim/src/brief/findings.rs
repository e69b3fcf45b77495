//! The plugin's part of the brief, whatever the plugin can do.

use crate::Observer;
use plugin_api::{Findings, Range, Row, RowKind, RowStatus, State, Status, TestStanding, Tests};

/// Not yet sanitized.
pub(super) fn of(observer: &mut Observer) -> Findings {
    if let Some(findings) = observer.findings() {
        return findings;
    }
    let status = observer.view(Range::newest(0)).status;
    match observer.plugin_problem() {
        Some(problem) => {
            let text = format!("Tests and claims are not checked. {problem}");
            let row =
                Row::new(RowKind::Problem, RowStatus::Unknown, text).with_short_text("nothing is checked");
            Findings::new(TestStanding::Unknown, vec![row])
        }
        None => last_test_result(&status),
    }
}

/// All that a plugin without the brief hook tells.
fn last_test_result(status: &Status) -> Findings {
    let (tests, row) = match (status.tests, status.changed_since_tests) {
        (Tests::Failed, _) => (TestStanding::Failed, Some((RowStatus::Failed, "tests fail"))),
        (Tests::Passed, true) => (TestStanding::Stale, Some((RowStatus::Stale, "changed since the tests"))),
        (Tests::Passed, false) => (TestStanding::Passed, Some((RowStatus::Ok, "tests pass"))),
        (Tests::Unknown, _) => (TestStanding::Unknown, Some((RowStatus::Unknown, "no test result shown"))),
        _ => (TestStanding::None, None),
    };
    let row = row.map(|(row_status, short_text)| {
        let result =
            if status.tests_text.is_empty() { short_text } else { status.tests_text.trim_end_matches('.') };
        let since = if status.changed_since_tests { "; files changed since" } else { "" };
        Row::new(RowKind::Tests, row_status, format!("{result}{since}")).with_short_text(short_text)
    });
    let mut findings = Findings::new(tests, row.into_iter().collect());
    findings.standing.settled = status.settled && status.state != State::Loading;
    findings
}
