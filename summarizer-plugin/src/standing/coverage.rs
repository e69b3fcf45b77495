//! The one rule that answers a failure: whether a later run includes the test that failed.

use crate::facts::{Breakage, Scope, Target, TestRun, Verdict};
use crate::runners::{FailedTest, Family};
use crate::shell::{is_within, join};

/// A task with one of these in its name runs every kind of test.
const BROAD_TASKS: &[&str] = &["all", "ci", "full", "check", "verify", "coverage", "cov", "race"];
/// These say nothing of which tests a task runs.
const PLAIN_WORDS: &[&str] = &[
    "run", "test", "tests", "t", "spec", "unit", "once", "verbose", "", "script", "scripts", "bin", "sh",
    "py", "tox", "nox",
];

/// `test` has no name or place when the failure's output gave none.
pub fn covers(run: &TestRun, failure: &TestRun, test: &FailedTest) -> bool {
    if matches!((run.suite.family, failure.suite.family), (Some(ours), Some(theirs)) if ours != theirs) {
        return false;
    }
    let finds_races = run.suite.is_task || run.suite.scopes.iter().any(|scope| scope.finds_races);
    if failure.verdict == Verdict::Failed(Breakage::Race) && !finds_races {
        return false;
    }
    let is_listed_as_passed = !test.name.is_empty() && run.passed.contains(&test.name);
    if run.suite.is_same(&failure.suite) || is_listed_as_passed {
        return true;
    }
    let includes = |failed: &Scope| {
        run.suite.scopes.iter().any(|scope| {
            let pair = Pair { run, scope, failure, failed, test };
            pair.is_same_kind() && pair.holds_its_place() && pair.holds_its_name()
        })
    };
    // Of several scopes, the one that failed is not known, unless the test's own place tells.
    let mut scopes = failure.suite.scopes.iter();
    if test.file.is_empty() && test.package.is_empty() { scopes.all(includes) } else { scopes.any(includes) }
}

struct Pair<'a> {
    run: &'a TestRun,
    scope: &'a Scope,
    failure: &'a TestRun,
    failed: &'a Scope,
    test: &'a FailedTest,
}

impl Pair<'_> {
    /// Integration tests and the like run only for a command that asks for them.
    fn is_same_kind(&self) -> bool {
        let (ours, theirs) = (self.run, self.failure);
        if ours.suite.launcher == theirs.suite.launcher && ours.suite.is_task {
            return true;
        }
        let (our_kinds, their_kinds) = (kinds(ours, self.scope), kinds(theirs, self.failed));
        let is_broad =
            ours.suite.is_task && (is_hook(ours) || our_kinds.iter().any(|kind| BROAD_TASKS.contains(kind)));
        let is_known = ours.suite.family.is_some() && theirs.suite.family.is_some();
        let shares_tool = || ours.suite.launcher.split(' ').next() == theirs.suite.launcher.split(' ').next();
        let has_each_kind =
            their_kinds.iter().all(|kind| our_kinds.contains(kind) || BROAD_TASKS.contains(kind));
        // A task for one kind of test leaves out the plain ones. Tags only add.
        let is_confined = (ours.suite.is_task || self.scope.is_only_variants)
            && !is_broad
            && our_kinds.iter().any(|kind| !their_kinds.contains(kind));
        let shows_package =
            self.lists_its_package() && (ours.suite.is_task || self.failed.variants.is_empty());
        shows_package
            || (is_known || shares_tool() || !theirs.suite.is_task)
                && (is_broad || has_each_kind && !is_confined)
    }

    fn lists_its_package(&self) -> bool {
        !self.test.package.is_empty() && self.run.passed_packages.contains(&self.test.package)
    }

    fn holds_its_place(&self) -> bool {
        let Pair { scope, failed, test, .. } = *self;
        if self.failure.suite.family == Some(Family::Go) && !test.package.is_empty() {
            // What a task selects shows only in its output. A package that did not build may be gone by now.
            let is_left_out = self.run.suite.is_task
                && self.run.is_shown_whole
                && !self.run.passed_packages.is_empty()
                && !test.name.is_empty();
            return self.lists_its_package() || !is_left_out && self.holds_its_package();
        }
        if names_folder(scope, failed)
            || scope.takes_every_file() && names_folder(failed, scope) && failed.targets.len() == 1
        {
            return true;
        }
        if scope.takes_every_file() && (scope.targets.is_empty() || test.file.is_empty()) {
            return self.holds_its_directory() && !self.is_a_smaller_task();
        }
        if !test.file.is_empty() {
            return scope.targets.iter().any(|target| self.holds_its_file(target));
        }
        let is_named = !scope.names.is_empty() && !test.name.is_empty()
            || scope.targets.iter().any(|target| self.is_named_by(target));
        let is_rerun =
            scope.targets.iter().all(|target| test.package.split(' ').any(|word| word == target.as_typed()));
        let has_each_target = !failed.takes_every_file()
            && failed.targets.iter().all(|theirs| scope.targets.iter().any(|ours| holds(ours, theirs)));
        let is_mended_build = matches!(self.failure.verdict, Verdict::Failed(Breakage::Build(_)));
        // A task's selection is not known, but a run of as many tests is the same one.
        let is_as_large = self.failure.suite.is_task
            && self.failure.ran_to_the_end
            && matches!((self.run.counts, self.failure.counts), (Some(ours), Some(theirs)) if ours.ran >= theirs.ran);
        has_each_target
            || self.holds_its_directory() && (is_named || is_rerun || is_mended_build || is_as_large)
    }

    /// Nothing but its size tells which tests another task runs. Two commands for all tests can differ by a few.
    fn is_a_smaller_task(&self) -> bool {
        let Pair { run, failure, .. } = *self;
        let is_smaller = matches!((run.counts, failure.counts), (Some(ours), Some(theirs)) if ours.ran * 10 < theirs.ran.saturating_sub(theirs.failed) * 9);
        run.suite.is_task && run.suite.launcher != failure.suite.launcher && is_smaller
    }

    /// A task or a Go module in a folder below is a suite of its own, unless the numbers show that it ran too.
    fn holds_its_directory(&self) -> bool {
        let (ours, theirs) = (self.scope.directory.path(), self.failed.directory.path());
        let is_larger = match (self.run.counts, self.failure.counts) {
            (Some(ours), Some(theirs)) => ours.ran >= theirs.ran,
            _ => !self.run.suite.is_task && !self.failure.suite.is_task,
        };
        let file = join(theirs, &self.test.file);
        ours == theirs
            || is_within(theirs, ours) && is_larger
            || !self.test.file.is_empty() && is_within(ours, theirs) && is_within(&file, ours)
    }

    /// A Go package's name ends in its folder.
    fn holds_its_package(&self) -> bool {
        let package = format!("/{}/", self.test.package);
        let holds = |target: &Target| match target {
            Target::Path { .. } if target.is_everything() => self.holds_its_directory(),
            Target::Path { as_typed, is_deep, .. } => {
                let folder = format!("/{}/", join("", as_typed.trim_end_matches("...")));
                self.failed.targets == [target.clone()]
                    || if *is_deep { package.contains(&folder) } else { package.ends_with(&folder) }
            }
            Target::Word(_) => false,
        };
        self.scope.targets.is_empty() && self.holds_its_directory() || self.scope.targets.iter().any(holds)
    }

    fn holds_its_file(&self, target: &Target) -> bool {
        let (file, directory) = (&self.test.file, self.failed.directory.path());
        // unittest gives a module's name in place of a file's.
        let as_path = if file.contains('/') || Family::of_file(file).is_some() {
            file.clone()
        } else {
            file.replace('.', "/")
        };
        match target {
            Target::Path { test: Some(name), .. } if !self.test.context.contains(name.as_str()) => false,
            Target::Path { path, .. } => {
                let stem = path.strip_suffix(".py").unwrap_or(path);
                [join(directory, &as_path), as_path]
                    .iter()
                    .any(|file| is_within(file, path) || is_within(file, stem))
                    || target.is_everything() && self.holds_its_directory() && !file.contains('/')
            }
            Target::Word(word) => {
                let with_name = format!("{file}.{}", self.test.name);
                self.holds_its_directory() && word.split('|').any(|word| matches(word, &with_name))
            }
        }
    }

    fn is_named_by(&self, target: &Target) -> bool {
        matches!(target, Target::Path { test: Some(name), .. } if *name == self.test.name)
    }

    fn holds_its_name(&self) -> bool {
        let Pair { scope, failed, test, .. } = *self;
        if matches!(self.failure.verdict, Verdict::Failed(Breakage::Build(_))) && test.file.is_empty() {
            return true;
        }
        let whole_name = format!("{} {} {}", test.file, test.context, test.name);
        let leaves_out = |excluded: &String| {
            let is_path = excluded.contains(['/', '.']);
            let is_mark = excluded.contains("not ");
            let cannot_tell = test.name.is_empty()
                || is_path && test.file.is_empty()
                || is_mark && self.run.counts.is_none_or(|counts| counts.deselected > 0);
            !failed.excluded.contains(excluded)
                && (cannot_tell
                    || excluded.split('|').any(|part| matches(part.trim_start_matches("./"), &whole_name)))
        };
        let has_same_filters = !failed.names.is_empty()
            && failed.names.iter().all(|theirs| scope.names.iter().any(|ours| matches(ours, theirs)));
        let is_go = self.failure.suite.family == Some(Family::Go);
        let selects = |filter: &String| match is_go {
            true => matches(filter.split('/').next().unwrap_or(filter), &test.name),
            false => matches(filter, &whole_name),
        };
        (scope.names.is_empty()
            || has_same_filters
            || !test.name.is_empty() && scope.names.iter().any(selects))
            && !scope.excluded.iter().any(leaves_out)
    }
}

/// Whether a command picks, as a workspace's package, the folder that the other ran in.
fn names_folder(outer: &Scope, inner: &Scope) -> bool {
    let folder = inner.directory.path();
    let is_its_name = |target: &Target| matches!(target, Target::Word(word) if word.rsplit('/').next() == folder.rsplit('/').next());
    outer.directory != inner.directory
        && is_within(folder, outer.directory.path())
        && outer.targets.iter().any(is_its_name)
}

fn is_hook(run: &TestRun) -> bool {
    run.suite.launcher.starts_with("git ")
}

/// The kinds of test that a run asks for: its tags, and the telling parts of its task's name.
fn kinds<'a>(run: &'a TestRun, scope: &'a Scope) -> Vec<&'a str> {
    let task = run.suite.launcher.split_once(' ').map_or(&*run.suite.launcher, |(_, task)| task);
    let task = task.split([' ', ':', '-', '_', '/', '.']).filter(|_| run.suite.is_task && !is_hook(run));
    let variants = scope.variants.iter().flat_map(|variant| variant.split([',', ' ']));
    task.filter(|word| !PLAIN_WORDS.contains(word)).chain(variants).collect()
}

fn holds(ours: &Target, theirs: &Target) -> bool {
    match (ours, theirs) {
        (
            Target::Path { path, is_deep, test: None, .. },
            Target::Path { path: inner, is_deep: goes_deep, .. },
        ) => {
            if *is_deep {
                is_within(inner, path)
            } else {
                path == inner && !goes_deep
            }
        }
        (Target::Word(word), theirs) => theirs.as_typed().contains(word.as_str()),
        _ => ours == theirs,
    }
}

/// Whether a filter selects a name. Each runner has its own patterns; all of them hold these pieces in order.
fn matches(filter: &str, name: &str) -> bool {
    let (filter, name) = (filter.to_lowercase(), name.to_lowercase());
    if let Some((before, rest)) = filter.split_once('(')
        && let Some((choices, after)) = rest.split_once(')')
        && !after.contains('(')
    {
        return choices.split('|').any(|choice| matches(&[before, choice, after].concat(), &name));
    }
    let is_exact = filter.ends_with('$');
    filter.trim_end_matches('$').split(" and ").all(|part| {
        let mut pieces = part.split(['^', '*', '.', '#', '\\', ':']).filter(|piece| !piece.is_empty());
        pieces
            .try_fold(&*name, |rest, piece| Some(rest.split_once(piece)?.1))
            .is_some_and(|rest| !is_exact || rest.is_empty())
    })
}
