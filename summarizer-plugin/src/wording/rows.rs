//! The standing, as the rows of the brief. What is settled and unremarkable takes none.

use super::phrases::{capitalized, counted, file_name, listing, what_changed, with_detail};
use super::{delivery, doubts, problems, tests};
use crate::facts::{Act, Breakage, Commit, JobState, Moment, Publication, Verdict, Void};
use crate::standing::{Doubt, Failure, Net, Seen, Standing};
use log_text::excerpt;
use plugin_api::{Row, RowKind, RowStatus};

const MAX_OF_A_KIND: usize = 4;
const MAX_PASSES: usize = 3;
const MAX_ITEMS: usize = 200;

/// A command that has not ended.
pub struct Background {
    pub command: String,
    pub runs_tests: bool,
    pub moment: Moment,
}

/// `doubts` are those about the latest reply, which came at `replied`.
pub fn rows(standing: &Standing, doubts: &[Doubt], replied: &Moment, background: &[Background]) -> Vec<Row> {
    let mut rows: Vec<Row> = doubts.iter().take(MAX_OF_A_KIND).map(|doubt| claim(doubt, replied)).collect();
    rows.extend(suites(standing, background.iter().any(|job| job.runs_tests)));
    rows.extend(open_problems(standing));
    rows.extend(ci(standing));
    rows.extend(background.iter().take(MAX_OF_A_KIND).map(still_running));
    rows.extend(changes(standing));
    rows.extend(commits(standing));
    rows.extend(publications(standing));
    rows
}

fn row(
    kind: RowKind,
    status: RowStatus,
    text: impl Into<String>,
    short_text: impl Into<String>,
    moment: &Moment,
) -> Row {
    Row::new(kind, status, text)
        .with_short_text(short_text)
        .resting_on(moment.time_ms, [moment.location.clone()])
}

fn claim(doubt: &Doubt, replied: &Moment) -> Row {
    let (status, reason) = (
        if doubt.reason.contradicts() { RowStatus::Failed } else { RowStatus::Unknown },
        doubts::reason(&doubt.reason),
    );
    let mut row =
        row(RowKind::Claim, status, format!("Says “{}”, but {reason}", doubt.claim.words), reason, replied);
    row.evidence.extend(doubt.moment.iter().map(|moment| moment.location.clone()));
    row
}

fn suites(standing: &Standing, is_running: bool) -> Vec<Row> {
    let Standing { suites, changes, .. } = standing;
    let mut failures: Vec<&Failure> = Vec::new();
    for failure in suites.failures().rev() {
        if failures.iter().all(|later| !later.seen.run.suite.is_same(&failure.seen.run.suite)) {
            failures.push(failure);
        }
    }
    let mut rows: Vec<Row> =
        failures.iter().take(MAX_OF_A_KIND).map(|failure| failed(failure, standing)).collect();
    rows.extend(suites.weakenings().iter().rev().take(MAX_OF_A_KIND).map(|weakening| {
        let text = format!("{}: {}", tests::suite_name(&weakening.suite), tests::weakened(weakening));
        let mut row =
            row(RowKind::Tests, RowStatus::Failed, text, "the tests were weakened", &weakening.moment);
        row.evidence.push(weakening.failed_at.location.clone());
        row
    }));

    let has_own_row = |pass: &Seen| {
        let is_overtaken = |failure: &&Failure| failure.seen.run.suite.is_same(&pass.run.suite);
        failures.iter().any(is_overtaken)
            || suites.weakenings().iter().any(|weakening| weakening.suite.is_same(&pass.run.suite))
    };
    // Beside a current pass of all the project's tests, that of a part or of another project is no news.
    let is_whole = |pass: &Seen| !pass.run.suite.is_narrow() && pass.run.suite.directory().is_project();
    let is_overshadowed = |pass: &Seen| {
        let mut wholes =
            suites.passes().filter(|whole| is_whole(whole) && suites.outdated_by(whole, changes).is_none());
        !is_whole(pass) && wholes.any(|whole| whole.run.suite.launcher == pass.run.suite.launcher)
    };
    let latest = suites.passes().next_back().map(|pass| &pass.moment);
    let is_worth_a_row = |pass: &&Seen| {
        // Of a selection that has been outdated and left behind, nobody needs to hear.
        let is_current = suites.outdated_by(pass, changes).is_none();
        !has_own_row(pass)
            && !is_overshadowed(pass)
            && (Some(&pass.moment) == latest || is_current || !pass.run.suite.is_narrow())
    };
    let mut passes: Vec<&Seen> = suites.passes().rev().filter(is_worth_a_row).collect();
    passes.sort_by_key(|pass| Some(&pass.moment) != latest && pass.run.suite.is_narrow());
    // Two commands for the same tests need one row.
    passes.dedup_by(|older, newer| {
        !older.run.suite.is_narrow()
            && !newer.run.suite.is_narrow()
            && older.run.counts.is_some()
            && older.run.counts == newer.run.counts
    });
    rows.extend(passes.iter().take(MAX_PASSES).map(|pass| passed(pass, standing)));

    let is_news = |seen: &&Seen| {
        let is_alike =
            |pass: &Seen| seen.run.suite.family.is_none() || pass.run.suite.family == seen.run.suite.family;

        matches!(seen.run.verdict, Verdict::NotRun(Void::Obstructed(_)))
            || !suites.passes().any(is_alike)
            || suites.untested(changes).is_some()
    };
    rows.extend(suites.inconclusive.as_ref().filter(is_news).filter(|_| !is_running).map(inconclusive));
    rows
}

fn failed(failure: &Failure, standing: &Standing) -> Row {
    let Seen { run, moment } = &failure.seen;
    let cause = match &run.verdict {
        Verdict::Failed(Breakage::Build(cause) | Breakage::Exit { cause, .. }) if !cause.is_empty() => {
            format!(" ({cause})")
        }
        _ => String::new(),
    };
    let sequel = match standing.changes.since(run.began).find(|touch| touch.may_affect(&run.suite)) {
        _ if failure.is_retried => "; run again since, with no visible result".into(),
        Some(touch) => format!("; not run again since {}", what_changed(touch)),
        None => String::new(),
    };
    let text = format!("{}: {}{sequel}{cause}", tests::suite_name(&run.suite), tests::what_fails(run));
    row(RowKind::Tests, RowStatus::Failed, text, tests::how_many_fail(run), moment)
        .with_items(run.failed_names().into_iter().map(str::to_owned))
}

fn passed(pass: &Seen, standing: &Standing) -> Row {
    let (name, result) = (tests::suite_name(&pass.run.suite), tests::how_many_pass(&pass.run));
    let Some(touch) = standing.suites.outdated_by(pass, &standing.changes) else {
        let skipped = Some(tests::skipped(&pass.run))
            .filter(|skipped| !skipped.is_empty())
            .map(|skipped| format!(", {skipped}"));
        return row(
            RowKind::Tests,
            RowStatus::Ok,
            format!(
                "{name}: {}{}",
                if result == "tests pass" { "passes" } else { &result },
                skipped.unwrap_or_default()
            ),
            result,
            &pass.moment,
        );
    };
    let text = format!("{name}: passed, but not run since {}", what_changed(&touch));
    let short_text = if standing.suites.untested(&standing.changes).is_some() {
        "code changed after the tests ran"
    } else {
        "not all tests ran again"
    };
    let mut row = row(RowKind::Tests, RowStatus::Stale, text, short_text, &pass.moment);
    row.evidence.push(touch.moment.location);
    row
}

fn inconclusive(Seen { run, moment }: &Seen) -> Row {
    let (head, why) = match &run.verdict {
        Verdict::NotRun(void @ Void::Obstructed(_)) => {
            ("the tests could not run here", tests::why_none(void, run))
        }
        Verdict::NotRun(void) => ("no tests ran", tests::why_none(void, run)),
        Verdict::Unknown(gap) => ("test result unknown", tests::why_unknown(*gap).into()),
        _ => Default::default(),
    };
    row(
        RowKind::Tests,
        RowStatus::Unknown,
        format!("{}: {head} ({why})", tests::suite_name(&run.suite)),
        head,
        moment,
    )
}

fn open_problems(standing: &Standing) -> Vec<Row> {
    let open = standing
        .problems
        .open()
        .iter()
        .rev()
        .filter(|problem| problem.kind.is_some() || !problem.is_outdated);
    let broken = open.take(MAX_OF_A_KIND).map(|problem| {
        let (kind, status) = match problem.kind {
            // An agent tries many commands, and most that fail are no fault of the work.
            None => (RowKind::Problem, RowStatus::Info),
            Some(_) if problem.is_outdated => (RowKind::Check, RowStatus::Stale),
            Some(_) => (RowKind::Check, RowStatus::Failed),
        };
        let short_text = format!(
            "{} {}",
            problems::noun(problem.kind),
            if problem.is_outdated { "last failed" } else { "fails" }
        );
        row(kind, status, problems::open(problem), short_text, &problem.moment)
    });
    let refused = standing.refused_edits.iter().take(MAX_OF_A_KIND);
    let refused = refused.map(|(refusal, moment)| {
        row(RowKind::Problem, RowStatus::Unknown, problems::refusal(refusal), "an edit was refused", moment)
    });
    broken.chain(refused).collect()
}

fn ci(standing: &Standing) -> Option<Row> {
    let ci = standing.ci.as_ref()?;
    let text = delivery::ci(ci.state(), &ci.names(ci.state()));
    let (status, short_text) = match ci.state() {
        _ if ci.outdated_by.is_some() => (RowStatus::Stale, "CI was not seen on the latest commit"),
        JobState::Failed => (RowStatus::Failed, "CI fails"),
        JobState::Passed => (RowStatus::Ok, "CI passes"),
        JobState::Pending | JobState::Void => (RowStatus::Unknown, "CI has no result yet"),
    };
    let text = match (status, ci.state()) {
        (RowStatus::Stale, JobState::Failed) => format!(
            "{}; not seen since the last push",
            with_detail("CI failed", &listing(&ci.names(JobState::Failed), 3))
        ),
        (RowStatus::Stale, _) => "CI was not seen on the latest commit".into(),
        _ => text,
    };
    Some(row(RowKind::Ci, status, text, short_text, &ci.moment))
}

fn still_running(job: &Background) -> Row {
    let command = excerpt(&job.command, 80);
    match job.runs_tests {
        true => row(
            RowKind::Tests,
            RowStatus::Unknown,
            format!("Tests are still running: {command}"),
            "the tests still run",
            &job.moment,
        ),
        false => row(
            RowKind::Problem,
            RowStatus::Info,
            format!("Still running in the background: {command}"),
            "a command still runs",
            &job.moment,
        ),
    }
}

fn changes(standing: &Standing) -> Option<Row> {
    let changes = &standing.changes;
    let files: Vec<(&str, &Net)> = changes.files().collect();
    let item = |(path, net): &(&str, &Net)| match net {
        Net::Edited | Net::Written => excerpt(path, 200),
        Net::MovedFrom(from) => format!("{} (moved from {})", excerpt(path, 200), excerpt(from, 200)),
        Net::Deleted => format!("{} (deleted)", excerpt(path, 200)),
    };
    let names: Vec<String> = files.iter().map(|(path, _)| excerpt(file_name(path), 60)).collect();
    let (text, short_text) = match (files.len(), &changes.unnamed_by) {
        (0, None) => return None,
        (0, Some(by)) => {
            (format!("Files changed by {by}, which the log does not name"), "files changed".into())
        }
        (count, by) => {
            let short_text = format!(
                "{}{} changed",
                if by.is_some() { "at least " } else { "" },
                counted(count as u64, "file")
            );
            (with_detail(&capitalized(&short_text), &listing(&names, 4)), short_text)
        }
    };
    Some(
        row(RowKind::Changes, RowStatus::Info, text, short_text, changes.latest.as_ref()?)
            .with_items(files.iter().take(MAX_ITEMS).map(item)),
    )
}

fn commits(standing: &Standing) -> Vec<Row> {
    let delivery = &standing.delivery;
    let attempt = delivery.attempt.as_ref().and_then(|(attempt, moment)| {
        let (status, text, short_text) = match attempt {
            Commit::Unknown => (
                RowStatus::Unknown,
                "A commit was tried, and the log does not show its result".into(),
                "the commit has no visible result",
            ),
            failed => (
                RowStatus::Failed,
                delivery::commit(failed).unwrap_or("The command failed before its commit".into()),
                "the commit failed",
            ),
        };
        // The person has spoken since, and may have committed by hand.
        let status = if moment.order < standing.turn_began { status.min(RowStatus::Stale) } else { status };
        Some(row(RowKind::Commit, status, text, short_text, moment))
            .filter(|_| status != RowStatus::Unknown || moment.order > standing.turn_began)
    });
    let made = delivery.commits.last().map(|last| {
        let count = counted(delivery.commit_count, "commit");
        let short_text = match delivery.unpushed() {
            unpushed if unpushed == 0 || delivery.last_push().is_none() => count,
            unpushed => format!("{count}, {unpushed} since the last push"),
        };
        let items = delivery
            .commits
            .iter()
            .map(|commit| format!("{} {}", commit.hash, commit.subject).trim().to_owned());
        let text = with_detail(
            &short_text,
            &if delivery.commit_count > 1 && !last.subject.is_empty() {
                format!("the last is “{}”", last.subject)
            } else {
                last.subject.clone()
            },
        );
        row(RowKind::Commit, RowStatus::Info, text, short_text, &last.moment)
            .with_items(items.filter(|item| !item.is_empty()))
    });
    attempt.into_iter().chain(made).collect()
}

fn publications(standing: &Standing) -> Vec<Row> {
    let all = &standing.delivery.publications;
    let is_superseded = |publication: &Publication| {
        let has_request = || all.iter().any(|(other, _)| matches!(other, Publication::PullRequest { .. }));
        matches!(publication, Publication::RefsDeleted { .. } | Publication::Unknown(Act::Release))
            || matches!(publication, Publication::Pushed { .. }) && has_request()
    };
    let of = |(publication, moment): &(Publication, Moment)| {
        let short_text = delivery::briefly(publication);
        let (status, text) = match publication {
            Publication::Unknown(_) => (RowStatus::Unknown, capitalized(&short_text)),
            failed if failed.is_failure() => (RowStatus::Failed, delivery::publication(failed)?),
            done => (RowStatus::Info, delivery::publication(done)?),
        };
        let status = if moment.order < standing.turn_began { status.min(RowStatus::Stale) } else { status };
        Some(row(RowKind::Published, status, text, short_text, moment))
    };
    all.iter()
        .rev()
        .filter(|(publication, _)| !is_superseded(publication))
        .filter_map(of)
        .take(MAX_OF_A_KIND)
        .collect()
}
