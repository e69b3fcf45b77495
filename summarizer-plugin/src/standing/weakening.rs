//! Tests that were made green by running fewer of them.

use super::changes::{Changes, Touch};
use super::edited_away::{self, is_for_tests};
use crate::facts::{ChangeKind, Fate, Moment, Suite, TestRun};
use crate::runners::{Counts, FailedTest, Family, MAX_NAMES};
use crate::shell::{is_within, join};

/// Files that can say which tests a command runs.
#[rustfmt::skip]
const SETTINGS: &[&str] = &[
    "makefile", "justfile", "taskfile", "rakefile", "package.json", "pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini",
    "conftest.py", "cargo.toml", "mise.toml", "bunfig.toml", ".rspec", "phpunit.xml", "pom.xml", "build.gradle",
    "cmakelists.txt", "jest.config", "vitest.config", "vite.config", "playwright.config", ".mocharc",
];

#[derive(Clone, Debug, PartialEq)]
pub struct Weakening {
    pub suite: Suite,
    /// The tests that had failed.
    pub names: Vec<String>,
    pub loss: Loss,
    /// The suite's numbers before and after, if both are known.
    pub counts: Option<(Counts, Counts)>,
    /// The pass.
    pub moment: Moment,
    pub failed_at: Moment,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Loss {
    Skipped,
    /// The file that held them.
    Deleted(String),
    /// Fewer run since this file changed.
    LeftOut(String),
    /// This edit's own lines show it.
    Edited(Touch, Fate),
}

/// The failed tests that an edit took away before this pass, and the last such edit.
pub fn loss_by_edit<'a>(
    failure: &TestRun,
    pass: &TestRun,
    touches: impl Iterator<Item = &'a Touch> + Clone,
) -> Option<(Vec<String>, Loss)> {
    let files = files_of(failure);
    let unproven =
        failure.failed.iter().filter(|test| !test.name.is_empty() && !pass.passed.contains(&test.name));
    let lost = unproven.filter_map(|test| {
        let holds_it = |path: &str| {
            let folder = path.rsplit_once('/').map(|(folder, _)| format!("/{folder}"));
            holds_any(path, &files)
                || folder.as_ref().is_some_and(|folder| test.package.ends_with(folder))
                || files.is_empty() && (pass.suite.family != Some(Family::Go) || folder.is_none())
        };
        Some((&test.name, edited_away::loss(&test.name, touches.clone(), holds_it)?))
    });
    let lost: Vec<_> = lost.collect();
    let (_, (edit, fate)) = *lost.last()?;
    let names = lost.iter().filter(|(_, (other, same))| other.place == edit.place && *same == fate);
    let mut names: Vec<String> = names.map(|(name, _)| (*name).clone()).collect();
    names.dedup();
    Some((names, Loss::Edited(edit.clone(), fate)))
}

/// How a pass that seems to answer a failure does not. `before` is what the pass's own suite last counted, and
/// `touches` are the changes in between.
pub fn loss<'a>(
    failure: &TestRun,
    pass: &TestRun,
    before: Option<Counts>,
    touches: impl DoubleEndedIterator<Item = &'a Touch> + Clone,
) -> Option<Loss> {
    let names = failure.failed_names();
    if names.iter().any(|name| pass.skipped.iter().any(|skipped| skipped == name)) {
        return Some(Loss::Skipped);
    }
    if !names.is_empty() && names.iter().all(|name| pass.passed.iter().any(|passed| passed == name)) {
        return None;
    }
    let files = files_of(failure);
    let holds_a_failed_test = |path: &str| holds_any(path, &files);
    let last_of_each = touches.clone().rev().filter(|touch| holds_a_failed_test(touch.place.path()));
    let last_touch = last_of_each.take(1).find(|touch| is_for_tests(touch.place.path()));
    let deleted = last_touch.filter(|touch| touch.kind == ChangeKind::Deleted);
    // Another command that finds as many tests finds the same ones.
    let total = |counts: Counts| counts.ran + counts.skipped;
    let before = before
        .or(failure.counts.filter(|counts| pass.counts.is_some_and(|now| total(now) == total(*counts))));
    let is_hollow = before.is_some()
        && pass.suite.is_task
        && pass.is_shown_whole
        && pass.counts.is_none()
        && pass.passed_packages.is_empty();
    if let Some(changed) = touches.clone().rev().find(|touch| is_hollow && is_a_setting(touch)) {
        return Some(Loss::LeftOut(changed.place.path().into()));
    }
    let is_short = |run: &TestRun| run.suite.scopes.iter().any(|scope| scope.is_short);
    if is_short(pass) && !is_short(failure) && touches.clone().next().is_none() {
        return Some(Loss::Skipped);
    }
    let (before, now) = before.zip(pass.counts).unzip();
    let has_as_many =
        before.zip(now).is_some_and(|(before, now)| now.ran >= before.ran && before.ran > before.failed);
    if let Some(deleted) = deleted.filter(|_| !has_as_many) {
        return Some(Loss::Deleted(deleted.place.path().into()));
    }
    // Go counts no tests, but lists each package that has any.
    let is_unlisted = |test: &FailedTest| {
        !test.name.is_empty() && !test.package.is_empty() && !pass.passed_packages.contains(&test.package)
    };
    let lacks_a_package =
        pass.is_shown_whole && !pass.passed_packages.is_empty() && failure.failed.iter().any(is_unlisted);
    let lists_fewer = [failure, pass].iter().all(|run| run.is_shown_whole && run.counts.is_none())
        && pass.suite.is_same(&failure.suite)
        && !failure.passed.is_empty()
        && pass.passed.len() < MAX_NAMES
        && pass.passed.len() == failure.passed.len();
    if let Some(emptied) =
        last_touch.filter(|touch| (lacks_a_package || lists_fewer) && touch.kind == ChangeKind::Edited)
    {
        return Some(Loss::LeftOut(emptied.place.path().into()));
    }
    let (before, now) = (before?, now?);
    if now.ran >= before.ran
        && (now.skipped <= before.skipped || now.skipped - before.skipped != before.failed)
    {
        return None;
    }
    if now.skipped > before.skipped || now.deselected > before.deselected && touches.clone().next().is_none()
    {
        return Some(Loss::Skipped);
    }
    // Fewer tests are a loss only with a cause: a stray copy that was cleared away has none.
    let is_cause = |touch: &&Touch| {
        let path = touch.place.path();
        let may_hold_tests = if files.is_empty() {
            is_for_tests(path) || pass.suite.family == Some(Family::Rust)
        } else {
            holds_a_failed_test(path)
        };
        touch.place.is_project() && (may_hold_tests || is_a_setting(touch))
    };
    let cause = touches.rev().find(is_cause)?;
    Some(if cause.kind == ChangeKind::Deleted { Loss::Deleted } else { Loss::LeftOut }(
        cause.place.path().into(),
    ))
}

/// `files` may be paths, bare names or Python's modules.
fn holds_any(path: &str, files: &[String]) -> bool {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    files.iter().any(|file| {
        is_within(file, path)
            || path.ends_with(&format!("/{file}"))
            || is_within(&file.replace('.', "/"), stem)
    })
}

fn is_a_setting(touch: &Touch) -> bool {
    let name = touch.place.path().rsplit('/').next().unwrap_or_default().to_ascii_lowercase();
    SETTINGS.iter().any(|setting| name.starts_with(setting))
}

/// The files of a run's failed tests: within the project, or only their names where that is all that is known.
pub fn files_of(failure: &TestRun) -> Vec<String> {
    let files = failure
        .failed
        .iter()
        .map(|test| &test.file)
        .filter(|file| !file.is_empty())
        .chain(&failure.traced_files);
    files
        .map(
            |file| {
                if file.contains('/') { join(failure.suite.directory().path(), file) } else { file.clone() }
            },
        )
        .collect()
}

impl Weakening {
    /// Whether a later pass has the lost tests again.
    pub fn is_mended_by(&self, pass: &TestRun, changes: &Changes) -> bool {
        let are_named = !self.names.is_empty() && self.names.iter().all(|name| pass.passed.contains(name));
        if let Loss::Edited(edit, _) = &self.loss {
            let is_back =
                |name: &String| edited_away::is_back(name, edit, changes.since(self.failed_at.order));
            let takes_it_in =
                self.suite.is_same(&pass.suite) || !pass.suite.is_narrow() && edit.affects(&pass.suite);
            return are_named || takes_it_in && self.names.iter().all(is_back);
        }
        let are_counted = self
            .counts
            .zip(pass.counts)
            .is_some_and(|((before, _), now)| now.ran >= before.ran && now.skipped <= before.skipped);
        are_named || are_counted && self.suite.is_same(&pass.suite)
    }
}
