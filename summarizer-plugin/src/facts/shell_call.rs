//! All the facts of one shell call, in the order of its steps.

use super::changes::ShellChanges;
use super::checks::{self, CheckResult};
use super::ci;
use super::commits::{self, Commit};
use super::fact::{Fact, Unseen};
use super::publishing::{self, Publication};
use super::site::Site;
use super::tests::{Breakage, TestFinder, Verdict};
use crate::shell::{self, Effect, Joiner, Reach, Role, Run, Step, StepStatus, is_within};
use log_text::phrases;
use plugin_api::Outcome;

/// Steps beyond this many of one role tell nothing new, and each costs a reading of the output.
const MAX_READ_STEPS: usize = 64;
const MAX_CLONES: usize = 32;

/// What earlier calls leave for later ones.
#[derive(Default)]
pub struct ShellMemory {
    pub tests: TestFinder,
    changes: ShellChanges,
    /// Folders that hold a real repository, wherever they lie.
    clones: Vec<String>,
    /// Whether the commit hook has been seen to run tests.
    hook_tests: bool,
    last_stash_is_prose: bool,
    pub branch: String,
}

/// Facts with the index of the step that each is about.
type Found = Vec<(usize, Fact)>;

impl ShellMemory {
    pub fn read(&mut self, run: &Run, site: &Site) -> Found {
        let mut found = Found::new();
        if run.steps.iter().any(|step| step.role.has_result() || step.role == Role::Other)
            || self.tests.awaits_any()
        {
            found.extend(
                self.tests
                    .find(run, site)
                    .into_iter()
                    .map(|(index, tested)| (index, Fact::Tested(Box::new(tested)))),
            );
        }
        self.add_checks(run, site, &mut found);
        let halted = halted_steps(run, &found);
        let may_have_run = |index: &usize| !halted[*index] && run.reach(*index) != Reach::Skipped;
        // Tests that come after a failed lint never began, and the lint tells why.
        found.retain(|(index, fact)| {
            !halted[*index] || matches!(fact, Fact::Tested(tested) if tested.is_failure())
        });

        for (index, step) in run.steps.iter().enumerate() {
            self.note_clone(step, site);
            let effects = shell::effects(step, || run.output());
            if !effects.is_empty() && may_have_run(&index) && !has_failed(run, index) {
                found.extend(
                    self.of_effects(effects, index, step, site).into_iter().map(|fact| (index, fact)),
                );
            }
            found.extend(out_of_sight(step).iter().map(|unseen| (index, Fact::OutOfSight(*unseen))));
            found.extend((step.role == Role::Format || installs(step)).then_some((index, Fact::Tidied)));
        }
        self.add_commits(run, site, &mut found);
        let with_role = |wanted: fn(Role) -> bool| {
            (0..run.steps.len()).filter(move |&index| wanted(run.steps[index].role))
        };
        let publishes = |role| {
            matches!(role, Role::Push | Role::OpenPullRequest | Role::MergePullRequest | Role::Release)
        };
        for index in with_role(publishes).take(MAX_READ_STEPS) {
            let step = &run.steps[index];
            if step.role == Role::Push
                && self.is_throwaway(step, site)
                && !publishing::reached_a_server(run.output())
            {
                continue;
            }
            for publication in publishing::publications(run, index) {
                let is_news = may_have_run(&index)
                    || !matches!(publication, Publication::Unknown(_) | Publication::Failed { .. });
                let fact = Fact::Publication(publication);
                if is_news && found.iter().all(|(_, known)| *known != fact) {
                    found.push((index, fact));
                }
            }
        }
        // A loop that waits for CI often comes before the look that shows it.
        let views = with_role(|role| role == Role::ViewCi).take(MAX_READ_STEPS).filter(may_have_run);
        let view = views.min_by_key(|&index| !run.sight(index).is_whole());
        found.extend(view.and_then(|index| Some((index, Fact::Ci(ci::report(run, index, &self.branch)?)))));
        let asks_status = run.steps.iter().rposition(|step| {
            step.command.git_subcommand() == Some("status") && site.place_of(step).is_project()
        });
        found.extend(
            asks_status
                .filter(|_| run.output().contains("working tree clean"))
                .map(|index| (index, Fact::TreeIsClean)),
        );
        found.sort_by_key(|(index, _)| *index);
        found
    }

    fn add_checks(&self, run: &Run, site: &Site, found: &mut Found) {
        let test_failure = found.iter().find_map(|(_, fact)| match fact {
            Fact::Tested(tested) if tested.is_failure() => Some(tested.verdict.clone()),
            _ => None,
        });
        let mut is_explained = test_failure.is_some();
        let is_unbuilt = matches!(test_failure, Some(Verdict::Failed(Breakage::Build(_))));
        let is_check = |index: &usize| match run.steps[*index].role {
            _ if self.is_throwaway(&run.steps[*index], site) => false,
            Role::Check(_) => true,
            Role::Task | Role::Other => run.outcome != Outcome::Succeeded || index + 1 == run.steps.len(),
            _ => false,
        };
        for index in (0..run.steps.len()).filter(is_check).take(MAX_READ_STEPS) {
            let Some(mut check) =
                checks::check(run, index, is_explained).filter(|_| run.reach(index) != Reach::Skipped)
            else {
                continue;
            };
            if is_unbuilt && check.result == CheckResult::Calm {
                check.result = CheckResult::Unknown;
            }
            is_explained |= matches!(check.result, CheckResult::Failed(_));
            found.push((index, Fact::Checked(check)));
        }
    }

    fn of_effects(&mut self, effects: Vec<Effect>, index: usize, step: &Step, site: &Site) -> Vec<Fact> {
        let is_ours = site.place_of(step).is_project();
        let fact = |effect| match effect {
            Effect::Stash { .. } | Effect::Unstash if !is_ours => None,
            Effect::Stash { holds_code } => {
                self.last_stash_is_prose = !holds_code;
                holds_code.then_some(Fact::SetAside)
            }
            Effect::Unstash => (!std::mem::take(&mut self.last_stash_is_prose)).then_some(Fact::BroughtBack),
            effect => self.changes.of(effect, step, site.order_of(index), site).map(Fact::Changed),
        };
        effects.into_iter().filter_map(fact).collect()
    }

    fn add_commits(&mut self, run: &Run, site: &Site, found: &mut Found) {
        let steps: Vec<usize> =
            (0..run.steps.len()).filter(|&index| run.steps[index].role == Role::Commit).collect();
        let is_explained = found.iter().any(|(_, fact)| is_failure(fact));
        for (index, commit) in
            commits::commits(run, &steps[..steps.len().min(MAX_READ_STEPS * 16)], is_explained)
        {
            let step = &run.steps[index];
            if self.is_throwaway(step, site) || is_cleared_away(run, index, site) {
                continue;
            }
            let shows_tests = found.iter().any(|(at, fact)| *at == index && matches!(fact, Fact::Tested(_)));
            self.hook_tests |= shows_tests;
            if matches!(commit, Commit::Made { .. })
                && !step.command.has(&["--no-verify"])
                && !step.command.has_letter('n')
            {
                let is_hidden =
                    step.command.is_relayed || run.after_last_cut().is_some() || !step.filters.is_empty();
                let shows_checks = || {
                    phrases!(r"(?i)lint|\bcheck|\btsc\b|\.{5}Passed")
                        .is_match(run.output().split("\n[").next().unwrap_or_default())
                };
                found.extend(
                    (self.hook_tests && !shows_tests).then_some((index, Fact::OutOfSight(Unseen::Tests))),
                );
                let has_own_settings = !step.command.assignments.is_empty() || step.command.has(&["-c"]);
                found.extend(
                    (is_hidden && !shows_tests && !has_own_settings).then_some((index, Fact::PassedTheHook)),
                );
                found.extend(
                    (is_hidden || shows_tests || shows_checks())
                        .then_some((index, Fact::OutOfSight(Unseen::Checks))),
                );
            }
            found.push((index, Fact::Commit(commit)));
        }
    }

    fn note_clone(&mut self, step: &Step, site: &Site) {
        if step.command.program() != "git" && step.command.program() != "gh" {
            return;
        }
        let operands = step.command.operands(&["-b", "-B", "-C", "--branch", "--depth"]);
        let folder = match operands[..] {
            ["worktree", "add", folder, ..] | ["repo", "clone", _, folder] => folder,
            ["clone", remote, folder] if remote.contains(':') && !remote.starts_with("file:") => folder,
            _ => return,
        };
        self.clones.drain(..self.clones.len().saturating_sub(MAX_CLONES));
        self.clones.push(site.file(step, folder));
    }

    fn is_throwaway(&self, step: &Step, site: &Site) -> bool {
        let place = site.place_of(step);
        let is_temporary = place.is_temporary()
            || ["$tmp", "${tmp", "$temp", "$scratch"]
                .iter()
                .any(|name| place.path().to_lowercase().contains(name));
        is_temporary && !self.clones.iter().any(|clone| is_within(place.path(), clone))
    }
}

/// Whether the call makes the repository that this step works in, and then deletes it.
fn is_cleared_away(run: &Run, index: usize, site: &Site) -> bool {
    let (before, after) = run.steps.split_at(index);
    let deletes_it = |step: &Step| {
        let holds_it = |path: &&str| is_within(&site.directory_of(&after[0]), &site.file(step, path));
        step.command.program() == "rm" && step.command.operands(&[]).iter().any(holds_it)
    };
    before.iter().take(MAX_READ_STEPS).any(|step| step.command.git_subcommand() == Some("init"))
        && after.iter().any(deletes_it)
}

fn installs(step: &Step) -> bool {
    step.role != Role::Setup
        && matches!(
            step.command.subcommands()[..],
            [_, "install" | "sync", ..]
                | ["go", "get" | "mod", ..]
                | ["npm", "i" | "ci", ..]
                | ["cargo" | "yarn" | "pnpm" | "bun" | "uv", "add", ..]
        )
}

fn is_failure(fact: &Fact) -> bool {
    match fact {
        Fact::Tested(tested) => tested.is_failure(),
        Fact::Checked(check) => matches!(check.result, CheckResult::Failed(_)),
        _ => false,
    }
}

/// The steps that `&&` kept from running, after one whose output shows that it failed.
fn halted_steps(run: &Run, found: &Found) -> Vec<bool> {
    let mut halted = vec![false; run.steps.len()];
    for (index, _) in found.iter().filter(|(_, fact)| is_failure(fact)) {
        let step = &run.steps[*index];
        if !step.indirect
            && (step.filters.is_empty() || step.pipefail)
            && run.status(*index) != StepStatus::Succeeded
        {
            let chained =
                (index + 1..run.steps.len()).take_while(|&later| run.steps[later].joiner == Joiner::And);
            chained.for_each(|later| halted[later] = run.reach(later) != Reach::Ran);
        }
    }
    halted
}

/// Whether a step that changes files gave up instead.
fn has_failed(run: &Run, index: usize) -> bool {
    let program = run.steps[index].command.program();
    let complains = |line: &str| match program {
        "python" => line.starts_with("Traceback (most"),
        "git" => {
            line.starts_with("fatal: ")
                || line.starts_with("error: pathspec")
                || line.starts_with("error: patch failed")
        }
        _ => line.strip_prefix(program).is_some_and(|rest| rest.starts_with(": ")),
    };
    match run.status(index) {
        StepStatus::Succeeded => false,
        // A merge that ends in conflicts has changed files all the same.
        StepStatus::Failed(_) => !run.output().contains("CONFLICT"),
        _ => run.outcome == Outcome::Cancelled || run.output().lines().next().is_some_and(complains),
    }
}

/// What a step may do without our seeing it.
fn out_of_sight(step: &Step) -> &'static [Unseen] {
    let command = &step.command;
    let names = |parts: &[&str]| {
        let script = command.path.as_deref().into_iter();
        script
            .chain(command.words.iter().take(3).map(String::as_str))
            .any(|word| word.len() < 200 && parts.iter().any(|part| word.contains(part)))
    };
    match step.role {
        Role::Task | Role::Release
            if names(&["release", "publish", "ship", "deploy", "version", "bump", "commit", "push"]) =>
        {
            &[Unseen::Commits, Unseen::Publications, Unseen::Checks]
        }
        Role::Task if names(&["test", "spec", "e2e", "verify", "ci", "check", "validate", "all"]) => {
            &[Unseen::Tests, Unseen::Checks]
        }
        Role::Task if command.runs_a_task() => &[Unseen::Checks],
        Role::Other | Role::Task if matches!(command.program(), "jj" | "gt" | "hg" | "sl" | "svn" | "cz") => {
            &[Unseen::Commits, Unseen::Publications]
        }
        Role::Other
            if matches!(command.git_subcommand(), Some("merge" | "am" | "ci" | "cm" | "rebase" | "pull")) =>
        {
            &[Unseen::Commits]
        }
        Role::Other | Role::Task if matches!(command.program(), "claude" | "codex" | "gemini" | "aider") => {
            &Unseen::ALL
        }
        Role::Other if names(&["test"]) => &[Unseen::Tests],
        Role::Other if names(&["lint", "check"]) => &[Unseen::Checks],
        Role::ViewCi => &[],
        Role::Probe if names(&["api"]) => &[Unseen::Ci, Unseen::Publications],
        _ => &[],
    }
}
