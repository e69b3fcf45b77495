//! Commits, including quiet and failed ones.

use super::diagnostics::{self, Certainty};
use crate::shell::{Command, Joiner, Reach, Role, Run, StepStatus};
use log_text::{excerpt, pattern, phrases};

const SUBJECT_CHARACTERS: usize = 120;

#[derive(Clone, Debug, PartialEq)]
pub enum Commit {
    /// The hash is empty when the log does not show it.
    Made {
        hash: String,
        subject: String,
        is_amended: bool,
    },
    Failed {
        cause: String,
    },
    /// It failed because the work is committed already.
    NotNeeded {
        cause: String,
    },
    /// A step before it failed, which another fact tells.
    NotReached,
    /// The log does not show how it went.
    Unknown,
}

/// What came of each of these steps, with its index.
pub fn commits(run: &Run, steps: &[usize], is_explained: bool) -> Vec<(usize, Commit)> {
    let Some(&last) = steps.last() else { return Vec::new() };
    let confirmation = pattern!(r"^\[(?:detached HEAD|\S+)(?: \(.*?\))? ([0-9a-f]{7,40})\] (.*)");
    let mut confirmed: Vec<(&str, &str)> =
        confirmation.captures_iter(run.output()).map(|found| found.extract().1.into()).collect();
    let mut commits = Vec::new();
    for (nth, &index) in steps.iter().enumerate() {
        let command = &run.steps[index].command;
        let subject = subject(command);
        let same =
            confirmed.iter().position(|(_, printed)| !subject.is_empty() && printed.starts_with(subject));
        let is_anothers = |printed: &str| {
            let mut later = steps[nth + 1..].iter().map(|&later| self::subject(&run.steps[later].command));
            later.any(|subject| !subject.is_empty() && printed.starts_with(subject))
        };
        // A message with a variable in it is printed otherwise than it was written.
        let next = || {
            let (_, printed) = confirmed.first()?;
            ((confirmed.len() >= steps.len() - nth || !is_quiet(command)) && !is_anothers(printed))
                .then_some(0)
        };
        let commit = match same.or_else(next).map(|position| confirmed.remove(position)) {
            Some((hash, printed)) => made(command, hash, printed),
            None => Unconfirmed { run, index, subject }.outcome(is_explained),
        };
        commits.push((index, commit));
    }
    // A loop, or a cherry-pick of several.
    commits.extend(confirmed.iter().map(|(hash, printed)| (last, made(&Command::default(), hash, printed))));
    commits
}

fn made(command: &Command, hash: &str, subject: &str) -> Commit {
    let hash = hash[..if hash.len() > 12 { 7 } else { hash.len() }].to_owned();
    Commit::Made {
        hash,
        subject: excerpt(subject, SUBJECT_CHARACTERS),
        is_amended: command.has(&["--amend"]),
    }
}

fn is_quiet(command: &Command) -> bool {
    command.has(&["--quiet"]) || command.has_letter('q') || command.output_file.is_some()
}

/// A commit whose confirmation was not printed, or was filtered out.
struct Unconfirmed<'a> {
    run: &'a Run<'a>,
    index: usize,
    subject: &'a str,
}

impl Unconfirmed<'_> {
    fn outcome(&self, is_explained: bool) -> Commit {
        let Unconfirmed { run, index, .. } = *self;
        let step = &run.steps[index];
        if step.command.git_subcommand() != Some("commit") || !run.is_finished() {
            return Commit::Unknown;
        }
        let refusal = self.refusal();
        let is_cut = run.after_last_cut().is_some();
        let would_confirm =
            !is_quiet(&step.command) && step.filters.is_empty() && !is_cut && !step.command.is_relayed;
        match (run.status(index), refusal) {
            // Git confirms what it commits, so a status of 0 beside a refusal is a wrapper's.
            (StepStatus::Succeeded, Some(line)) if !is_quiet(&step.command) => self.failure(Some(line)),
            (StepStatus::Succeeded, _) if step.command.is_relayed && is_cut => Commit::Unknown,
            (StepStatus::Succeeded, _) => self.success(),
            (StepStatus::Failed(_), refusal) => self.failure(refusal),
            _ if self.is_shown_by_later_steps(refusal) => self.success(),
            (_, Some(line)) => self.failure(Some(line)),
            _ if is_explained && run.reach(index) != Reach::Ran => Commit::NotReached,
            (StepStatus::ChainFailed, _) if would_confirm || index + 1 == run.steps.len() => {
                self.failure(None)
            }
            (StepStatus::Hidden, _) if self.is_quiet_and_calm() => self.success(),
            _ => Commit::Unknown,
        }
    }

    fn refusal(&self) -> Option<&str> {
        let refusals = pattern!(
            r"^(nothing to commit|nothing added to commit|no changes added to commit|Aborting commit|Author identity unknown).*",
            r"^(fatal|error): .*(commit|index\.lock|pathspec|gpg|\bsign\b|identity|not a git repository).*",
            r"^Couldn't sign .*",
            r"^.*(pre-commit|commit-msg) (hook|script) (failed|exited).*",
            r"^.*\.{5,}Failed$",
            r"^(?i:failed|error):? git commit\b.*",
        );
        // After a commit, `git status` also says that there is nothing to commit.
        let shows_status = self.run.steps[self.index + 1..]
            .iter()
            .any(|step| step.command.git_subcommand() == Some("status"));
        let lines = refusals.find_iter(self.run.output()).map(|line| line.as_str());
        lines.filter(|line| !(shows_status && line.starts_with("no"))).last()
    }

    fn listed(&self) -> Option<[&str; 2]> {
        let listing = pattern!(r"^(?:\* )?([0-9a-f]{7,40}) (?:\(.*?\) )?(.*)");
        let mut lines = listing.captures_iter(self.run.output()).map(|found| found.extract::<2>().1);
        lines.find(|[_, listed]| listed.starts_with(self.subject))
    }

    fn is_shown_by_later_steps(&self, refusal: Option<&str>) -> bool {
        let (step, output) = (&self.run.steps[self.index], self.run.output());
        let mut chained =
            self.run.steps[self.index + 1..].iter().take_while(|later| later.joiner == Joiner::And);
        let push_followed = step.filters.is_empty()
            && chained.any(|later| later.role == Role::Push)
            && pattern!(
                r"^To \S+$|failed to push|^fatal: .*(remote|unable to access|upstream|push destination)"
            )
            .is_match(output);
        let shows_stat = !is_quiet(&step.command)
            && !step.filters.is_empty()
            && pattern!(r"^ (\d+ files? changed|(create|delete) mode \d+)").is_match(output);
        let was_listed =
            !self.subject.is_empty() && !step.command.has(&["--amend"]) && self.listed().is_some();
        push_followed || refusal.is_none() && (shows_stat || was_listed)
    }

    /// A quiet commit that fails still says so, before any later step has printed.
    fn is_quiet_and_calm(&self) -> bool {
        let Unconfirmed { run, index, .. } = *self;
        let step = &run.steps[index];
        let is_first_to_print = run.steps[..index]
            .iter()
            .all(|earlier| earlier.role == Role::Setup || earlier.command.output_file.is_some());
        let lines = if is_first_to_print && index + 1 < run.steps.len() { 2 } else { usize::MAX };
        let is_troubled =
            |line: &str| phrases!(r"(?i)\b(errors?|fatal|fail\w*|nothing to commit)\b").is_match(line);
        is_quiet(&step.command)
            && !step.command.hides_errors
            && !step.indirect
            && run.reach(index) == Reach::Ran
            && !run.output().lines().take(lines).any(is_troubled)
    }

    fn success(&self) -> Commit {
        let command = &self.run.steps[self.index].command;
        let bare_hash =
            || pattern!(r"^(?:commit )?([0-9a-f]{7,40})\b(?: \(.*\))?$").captures(self.run.output());
        match self.listed() {
            Some([hash, listed]) => made(command, hash, listed),
            None => made(command, bare_hash().map_or("", |found| found.extract::<1>().1[0]), self.subject),
        }
    }

    fn failure(&self, refusal: Option<&str>) -> Commit {
        let output = self.run.output();
        let in_hook = refusal
            .filter(|line| line.contains("pre-commit"))
            .and_then(|_| diagnostics::build_error(output, Certainty::Sure));
        let cause =
            in_hook.or(refusal.map(|line| excerpt(line, 120))).unwrap_or_else(|| diagnostics::cause(output));
        match refusal.is_some_and(|line| line.contains("working tree clean")) {
            true => Commit::NotNeeded { cause },
            false => Commit::Failed { cause },
        }
    }
}

/// The first line of the message that the command gives.
fn subject(command: &Command) -> &str {
    let is_flag = |word: &str| {
        word == "--message"
            || word.starts_with('-') && word.len() < 6 && !word.starts_with("--") && word.ends_with('m')
    };
    let separate = command.arguments().skip_while(|word| !is_flag(word)).nth(1);
    let attached =
        || command.arguments().find_map(|word| word.strip_prefix("--message=").or(word.strip_prefix("-m")));
    let message = separate.or_else(attached).unwrap_or(&command.input);
    message.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default()
}
