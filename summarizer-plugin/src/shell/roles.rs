//! What a command is for.

use super::command::Command;
use super::programs::*;
use crate::runners::{RUNNERS, Runner};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CheckKind {
    Build,
    Lint,
    Types,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    /// Runs tests: with this runner, or behind a task such as `make test`.
    Test(Option<&'static Runner>),
    /// A task or script, which ran tests only if its output says so.
    Task,
    Check(CheckKind),
    Format,
    Commit,
    Push,
    OpenPullRequest,
    MergePullRequest,
    Release,
    /// Looks at the results of continuous integration.
    ViewCi,
    /// Prepares the next step, and hardly ever fails.
    Setup,
    /// Looks at something. Its failure is an answer, not a problem.
    Probe,
    #[default]
    Other,
}

#[rustfmt::skip]
const CHORES: &[&str] = &[
    "build", "lint", "clean", "setup", "prepare", "install", "deps", "format", "fmt", "types", "typecheck", "up",
    "down", "db", "data", "env", "compile",
];
const ERRANDS: &[&str] = &[
    "view", "info", "ls", "list", "why", "outdated", "audit", "logs", "add", "i", "install", "dev", "start",
];
/// Their arguments can name any program without running it.
const NO_WRAPPERS: &[&str] =
    &["git", "gh", "glab", "go", "cargo", "pip", "pip3", "uv", "brew", "code", "vim", "ln"];

impl Role {
    pub fn of(command: &Command) -> Role {
        let path = command.subcommands();
        let is_any = |names: &[&str]| names.iter().any(|name| is_named(command, &path, name));
        let program = command.program();
        if is_any(SETUP) {
            return Role::Setup;
        }
        if shows_ci(command, &path) {
            return Role::ViewCi;
        }
        if is_any(PROBES)
            || is_dry(command, &path)
            || is_any(&["cargo nextest list", "vitest list", "swift test list"])
        {
            return Role::Probe;
        }
        if let Some(runner) = RUNNERS.iter().find(|runner| is_any(runner.commands)) {
            let only_builds = command.has(&["--no-run"]) || program == "go" && command.has(&["-c"]);
            return if only_builds { Role::Check(CheckKind::Build) } else { Role::Test(Some(runner)) };
        }
        let only_checks =
            command.has(&["--check", "--check-only", "--verify-no-changes", "--check-formatted"]);
        let named = [
            (&["git commit", "git cherry-pick", "git revert"][..], Role::Commit),
            (&["git push"], Role::Push),
            (&["gh pr create", "glab mr create"], Role::OpenPullRequest),
            (&["gh pr merge", "glab mr merge"], Role::MergePullRequest),
            (RELEASES, Role::Release),
            (BUILDS, Role::Check(CheckKind::Build)),
            (TYPE_CHECKS, Role::Check(CheckKind::Types)),
            (LINTS, Role::Check(CheckKind::Lint)),
            (FORMATTERS, if only_checks { Role::Check(CheckKind::Lint) } else { Role::Format }),
        ];
        if let Some((_, role)) = named.into_iter().find(|(names, _)| is_any(names)) {
            return role;
        }
        if program == "tox" && command.value_of(&["-e"]).is_none_or(|name| !has_part(name, CHORES)) {
            return Role::Test(None);
        }
        if TASK_RUNNERS.contains(&program) {
            return task_role(command, &path);
        }
        let is_junit = program == "java" && command.arguments().any(|word| word.contains("junit"));
        let is_script = command.path.is_some() || INTERPRETERS.contains(&program);
        if is_script || is_junit || path.get(1) == Some(&"test") { Role::Task } else { Role::Other }
    }

    /// Whether it may be a wrapper that we have not heard of.
    pub fn is_unknown(command: &Command) -> bool {
        let is_any = |programs: &[&str]| programs.contains(&command.program());
        !(is_any(NO_WRAPPERS) || is_any(TASK_RUNNERS) || is_any(INTERPRETERS))
            && matches!(Role::of(command), Role::Other | Role::Task)
    }

    /// Whether its output is worth reading.
    pub fn has_result(self) -> bool {
        !matches!(self, Role::Setup | Role::Probe | Role::Format | Role::Other)
    }
}

/// Whether the command is `name`: a program, then subcommands or options that it must have.
#[inline]
fn is_named(command: &Command, path: &[&str], name: &str) -> bool {
    // Nearly every name is turned away here, without a call.
    (path[0].is_empty() || name.as_bytes().first() == path[0].as_bytes().first())
        && has_all_parts(command, path, name)
}

fn has_all_parts(command: &Command, path: &[&str], name: &str) -> bool {
    name.starts_with(path[0])
        && name.split(' ').enumerate().all(|(index, part)| {
            if part.starts_with('-') { command.has(&[part]) } else { path.get(index) == Some(&part) }
        })
}

/// Whether the command only describes what it would do.
fn is_dry(command: &Command, path: &[&str]) -> bool {
    let own_flag = match path {
        ["make" | "just", ..] | ["git", "push", ..] | ["go", "test", ..] => "-n",
        ["ctest", ..] => "-N",
        ["gradle" | "gradlew", ..] => "-m",
        _ => "--dry-run",
    };
    let option = |word| {
        str::split_once(word, '=').filter(|(_, value)| *value != "false").map_or(word, |(name, _)| name)
    };
    command.arguments().map(option).any(|option| option == own_flag || DRY.contains(&option))
}

fn shows_ci(command: &Command, path: &[&str]) -> bool {
    let asks_for =
        |parts: &[&str]| command.arguments().any(|word| parts.iter().any(|part| word.contains(part)));
    match path {
        ["gh", "pr", "view", ..] => asks_for(&["statusCheckRollup"]),
        ["gh" | "glab", "api", ..] => {
            asks_for(&["check-runs", "actions/runs", "actions/jobs", "/pipelines", ".conclusion"])
        }
        ["gh" | "glab", ..] => CI_VIEWS.iter().any(|name| is_named(command, path, name)),
        _ => false,
    }
}

fn has_part(name: &str, wanted: &[&str]) -> bool {
    name.split([':', '_', '-', '.', '/'])
        .any(|part| wanted.iter().any(|word| part.eq_ignore_ascii_case(word)))
}

fn task_role(command: &Command, path: &[&str]) -> Role {
    let takes_several = matches!(
        path[0],
        "make" | "gmake" | "gradle" | "gradlew" | "mvn" | "mvnw" | "turbo" | "rake" | "sbt" | "zig"
    );
    let targets = path[1..]
        .iter()
        .copied()
        .filter(|word| !matches!(*word, "run" | "run-script" | "run-many" | "task" | "r"));
    // The argument of `bun -e` is a program, not a task's name.
    let targets: Vec<&str> =
        targets.take(if takes_several { 8 } else { 1 }).filter(|word| !word.contains([' ', '('])).collect();
    let any = |words: &[&str]| targets.iter().any(|target| has_part(target, words));
    // In `yarn jest`, the package manager runs the program itself.
    let words = command.words.iter().skip_while(|word| Some(&word.as_str()) != targets.first());
    let inner = Command { words: words.cloned().collect(), ..Command::default() };
    if !takes_several
        && !TASK_RUNNERS.contains(&inner.program())
        && let role @ (Role::Test(_) | Role::Check(_) | Role::Format) = Role::of(&inner)
    {
        return role;
    }
    let is_test = |target: &&str| {
        let is_gradle_test =
            path[0].starts_with("gradle") && (target.ends_with("Test") && !target.contains("compile"));
        (*target == "t" || is_gradle_test || has_part(target, &["test", "tests", "spec", "runtest", "eunit"]))
            && !has_part(target, CHORES)
    };
    let skips_tests = path[0].starts_with("gradle")
        && command.value_of(&["-x"]).is_some_and(|task| task.ends_with("test"))
        || command
            .arguments()
            .any(|word| word.starts_with("-DskipTests") || word.starts_with("-Dmaven.test.skip"));
    let is_file = targets.iter().any(|target| target.contains(['/', '.']));
    if targets.iter().any(is_test) && !skips_tests && (takes_several || !is_file) {
        Role::Test(None)
    } else if is_file {
        Role::Task
    } else if any(&["publish", "release", "deploy"])
        && !any(&["build", "check", "notes", "dry"])
        && !path[0].ends_with("make")
    {
        Role::Release
    } else if any(&["typecheck", "types", "type", "tsc"]) && !any(&["generate", "gen", "build"]) {
        Role::Check(CheckKind::Types)
    } else if any(&["lint", "clippy", "vet"]) || any(&["format", "fmt"]) && any(&["check"]) {
        Role::Check(CheckKind::Lint)
    } else if any(&["format", "fmt"]) {
        Role::Format
    } else if any(&["build", "compile"]) || skips_tests || targets.is_empty() && path[0].ends_with("make") {
        Role::Check(CheckKind::Build)
    } else if any(ERRANDS) && !path[0].starts_with("mvn") {
        Role::Other
    } else {
        Role::Task
    }
}
