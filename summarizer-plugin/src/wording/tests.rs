//! Test runs, in words.

use super::phrases::{counted, file_name, listing, with_detail};
use crate::facts::{Breakage, Fate, Gap, Proof, Scope, Suite, TestRun, Verdict, Void};
use crate::shell::Place;
use crate::standing::{Loss, Weakening};
use log_text::excerpt;

const NAMES_SHOWN: usize = 3;
const SELECTION_CHARACTERS: usize = 70;

/// A whole sentence, such as `Tests fail: test_total (1 of 3) in api`.
pub fn result(run: &TestRun) -> String {
    let (selection, place) = (selection(&run.suite), place(&run.suite));
    let with_place = |text: String| if place.is_empty() { text } else { format!("{text} in {place}") };
    match &run.verdict {
        Verdict::Passed(proof) => {
            let text = match numbers(run, *proof) {
                numbers if numbers.is_empty() => "Tests pass".into(),
                numbers => format!("Tests pass ({numbers})"),
            };
            with_place(if selection.is_empty() { text } else { format!("{text} for {selection}") })
        }
        Verdict::Failed(Breakage::Build(error)) => {
            format!("{} before they run: {error}", with_place("Tests fail".into()))
        }
        Verdict::Failed(Breakage::Exit { code, cause }) => {
            with_detail(&with_place(format!("Tests fail (exit status {code})")), cause)
        }
        Verdict::Failed(_) => {
            let names = run.failed_names();
            let text = with_detail("Tests fail", &listing(&names, NAMES_SHOWN)) + &share(run);
            with_place(if names.is_empty() && !selection.is_empty() {
                format!("{text} for {selection}")
            } else {
                text
            })
        }
        Verdict::NotRun(Void::Obstructed(cause)) => with_detail("Tests could not run here", cause),
        Verdict::NotRun(void) => with_detail("No tests ran", &why_none(void, run)),
        Verdict::Unknown(gap) => with_detail("Test result unknown", why_unknown(*gap)),
    }
}

/// Whether the sentence ends in a line of output, after which nothing more can be said clearly.
pub fn quotes_output(run: &TestRun) -> bool {
    matches!(run.verdict, Verdict::Failed(Breakage::Build(_) | Breakage::Exit { .. }))
}

fn numbers(run: &TestRun, proof: Proof) -> String {
    let passed = match (run.counts.map_or(0, |counts| counts.ran), run.passed_packages.len()) {
        _ if proof == Proof::NoFailuresShown => "no failures shown".into(),
        (0, packages) if packages > 0 && run.is_shown_whole => counted(packages as u64, "package"),
        (0, _) => String::new(),
        (ran, _) => ran.to_string(),
    };
    [passed, skipped(run)].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("; ")
}

/// `2 skipped: a and b`, or nothing.
pub fn skipped(run: &TestRun) -> String {
    match run.counts.map_or(0, |counts| counts.skipped).max(run.skipped.len() as u64) {
        0 => String::new(),
        count if count > 2 => format!("{count} skipped"),
        count => with_detail(&format!("{count} skipped"), &listing(&run.skipped, 2)),
    }
}

/// ` (1 of 3)`, or nothing.
fn share(run: &TestRun) -> String {
    match run.counts.map(|counts| (counts.failed, counts.ran)) {
        None | Some((0, _)) => String::new(),
        Some((failed, ran)) if ran >= failed => format!(" ({failed} of {ran})"),
        Some((failed, _)) => format!(" ({failed} failed)"),
    }
}

/// A clause of names and counts alone: `test_total fails (1 of 3)`.
pub fn what_fails(run: &TestRun) -> String {
    let names = run.failed_names();
    match (&run.verdict, &names[..]) {
        (Verdict::Failed(Breakage::Build(_)), _) => "the tests do not build".into(),
        // A name that is a sentence would hide the verb.
        (_, [_, ..]) if names.iter().any(|name| name.contains(' ')) => {
            let quoted: Vec<String> = names.iter().map(|name| format!("“{name}”")).collect();
            format!("{} ({})", share_that_fails(run), listing(&quoted, 2))
        }
        (_, [name]) => format!("{name} fails{}", share(run)),
        (_, [_, ..]) => format!("{} fail{}", listing(&names, 2), share(run)),
        _ => share_that_fails(run),
    }
}

/// `2 of 9 tests fail`
fn share_that_fails(run: &TestRun) -> String {
    match run.counts.filter(|counts| counts.failed > 0 && counts.ran > counts.failed) {
        Some(counts) => format!(
            "{} of {} tests fail{}",
            counts.failed,
            counts.ran,
            if counts.failed == 1 { "s" } else { "" }
        ),
        None => how_many_fail(run),
    }
}

/// `2 tests fail`
pub fn how_many_fail(run: &TestRun) -> String {
    match run.counts.map_or(0, |counts| counts.failed).max(run.failed_names().len() as u64) {
        _ if matches!(run.verdict, Verdict::Failed(Breakage::Build(_))) => "the tests do not build".into(),
        0 => "tests fail".into(),
        1 => "1 test fails".into(),
        count => format!("{count} tests fail"),
    }
}

/// `12 tests pass`
pub fn how_many_pass(run: &TestRun) -> String {
    match (run.counts.map_or(0, |counts| counts.ran), run.passed_packages.len()) {
        _ if run.verdict == Verdict::Passed(Proof::NoFailuresShown) => "no failures shown".into(),
        (0, packages) if packages > 1 && run.is_shown_whole => format!("{packages} packages pass"),
        (0, _) => "tests pass".into(),
        (1, _) => "1 test passes".into(),
        (ran, _) => format!("{ran} tests pass"),
    }
}

pub fn why_none(void: &Void, run: &TestRun) -> String {
    match void {
        Void::NoneFound => "the command found none to run".into(),
        Void::AllSkipped => match run.counts.map_or(0, |counts| counts.skipped).max(run.skipped.len() as u64)
        {
            1 if !run.skipped.is_empty() => format!("{} was skipped", run.skipped[0]),
            1 => "the only one was skipped".into(),
            count => format!("all {count} were skipped"),
        },
        Void::NoneWanted => "the command only builds them or runs benchmarks".into(),
        Void::NotStarted(cause) | Void::Obstructed(cause) => cause.clone(),
    }
}

pub fn why_unknown(gap: Gap) -> &'static str {
    match gap {
        Gap::NotKept => "the output that was kept does not show it",
        Gap::NotEnded => "the log does not show the run's end",
        Gap::Stopped => "the run was stopped",
        Gap::Killed => "the run timed out or was killed",
        Gap::ChainFailed => "the command failed before any result",
        Gap::TaskFailed => "the tests shown pass, but their task failed",
    }
}

/// A clause: `test_a failed and is now skipped`.
pub fn weakened(weakening: &Weakening) -> String {
    let Weakening { names, loss, counts, .. } = weakening;
    let (who, is_one) = match names.len() {
        0 => ("the tests that".to_owned(), false),
        count => (listing(names, NAMES_SHOWN), count == 1),
    };
    let (and, are) = (if names.is_empty() { "" } else { " and" }, if is_one { "is" } else { "are" });
    let shrunk = counts.filter(|(before, now)| now.ran < before.ran);
    let numbers = shrunk
        .map_or(String::new(), |(before, now)| format!(" ({} of {} tests still run)", now.ran, before.ran));
    match loss {
        Loss::Skipped | Loss::Edited(_, Fate::Skipped) => format!("{who} failed{and} {are} now skipped"),
        Loss::Edited(edit, _) => {
            let (were, file) =
                (if is_one { "was" } else { "were" }, excerpt(file_name(edit.place.path()), 60));
            format!("{who} failed and {were} removed from {file}{numbers}")
        }
        Loss::Deleted(path) => format!("{who} failed{and} {are} gone with {}{numbers}", excerpt(path, 80)),
        Loss::LeftOut(path) => {
            let ran = shrunk
                .map_or("fewer tests".into(), |(before, now)| format!("{} of {} tests", now.ran, before.ran));
            let failed = if names.is_empty() { "some".into() } else { who };
            format!(
                "the same command runs {ran} since {} changed, after {failed} failed",
                excerpt(file_name(path), 60)
            )
        }
    }
}

/// What a suite is called: `pytest tests/test_a.py in api`.
pub fn suite_name(suite: &Suite) -> String {
    let launcher = match suite.launcher.strip_prefix("git ") {
        Some(hooked) => format!("The {hooked} hook"),
        None => suite.launcher.clone(),
    };
    let place = Some(place(suite)).filter(|place| !place.is_empty()).map(|place| format!("in {place}"));
    [Some(launcher), Some(selection(suite)).filter(|selection| !selection.is_empty()), place]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" ")
}

/// The paths and names by which a command picks some of the tests, or nothing.
pub fn selection(suite: &Suite) -> String {
    if suite.scopes.iter().any(|scope| !scope.is_narrow()) {
        return String::new();
    }
    let picked = |scope: &Scope| -> Vec<String> {
        let targets =
            scope.targets.iter().filter(|target| !target.is_everything()).map(|target| {
                match target.as_typed() {
                    absolute if absolute.starts_with('/') => file_name(absolute).to_owned(),
                    relative => relative.to_owned(),
                }
            });
        if scope.names.is_empty() { targets.collect() } else { scope.names.clone() }
    };
    let mut names: Vec<String> = suite.scopes.iter().flat_map(picked).collect();
    names.dedup();
    let excluded: Vec<&str> =
        suite.scopes[0].excluded.iter().map(|name| name.trim_start_matches("not ")).collect();
    let text = match (names.is_empty(), excluded.is_empty()) {
        (_, true) => listing(&names, 2),
        (true, false) => format!("all but {}", listing(&excluded, 2)),
        (false, false) => format!("{} without {}", listing(&names, 2), listing(&excluded, 2)),
    };
    excerpt(&text, SELECTION_CHARACTERS)
}

/// The suite's folder, unless it is the project's. Of one outside it, only the name is fit to share.
fn place(suite: &Suite) -> String {
    let others = suite.scopes.iter().any(|scope| scope.directory != *suite.directory());
    match suite.directory() {
        place if others || place.path().contains('$') => String::new(),
        Place::Project(path) => excerpt(path, 60),
        Place::Temporary(_) => "a temporary folder".into(),
        Place::Elsewhere(path) => excerpt(file_name(path), 60),
    }
}
