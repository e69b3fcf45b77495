//! Whether tests passed. Each rule either decides, or leaves it to the next.

use super::test_run::{Breakage, Gap, Proof, Verdict, Void};
use crate::facts::diagnostics::{self, Certainty};
use crate::runners::{Family, RUNNERS, Report, Runner};
use crate::shell::{Command, Reach, Role, Run, Sight, StepStatus};
use log_text::{pattern, phrases};
use plugin_api::Outcome;

/// What started the tests.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Launch {
    Runner,
    /// A task that is named for tests, such as `npm test`. It says so when any part of it fails.
    TestTask,
    /// A task, script or git hook that does more than test.
    Other,
    /// A shell script, which goes on after a failure unless it was written not to.
    ShellScript,
}

/// All that is known of one run, or of several that cannot be told apart.
pub struct Evidence<'a> {
    pub run: &'a Run<'a>,
    pub commands: Vec<&'a Command>,
    pub launch: Launch,
    pub output: &'a str,
    pub report: &'a Report,
    /// Those that it is known to have used.
    pub runners: &'a [&'static Runner],
    pub status: StepStatus,
    pub reach: Reach,
    pub sight: Sight,
    /// Whether a loop repeats it, or other runs share its filter.
    pub is_pooled: bool,
    pub has_ended: bool,
    pub selects_by_name: bool,
}

impl Evidence<'_> {
    pub fn verdict(&self) -> Verdict {
        let rules = [
            Self::obstructed,
            Self::failure_shown,
            Self::not_started,
            Self::broken_build,
            Self::unfinished,
            Self::nothing_ran,
            Self::by_status,
            Self::pass_shown,
            Self::silence,
        ];
        rules.iter().find_map(|rule| rule(self)).unwrap_or(Verdict::Unknown(match self.status {
            StepStatus::ChainFailed => Gap::ChainFailed,
            _ => Gap::NotKept,
        }))
    }

    fn obstructed(&self) -> Option<Verdict> {
        let may_have_failed =
            self.report.has_failure || self.status != StepStatus::Succeeded && !self.shows_pass();
        let obstacles = may_have_failed.then(|| diagnostics::obstacles(self.output))?;
        let cross_compiles = |command: &&Command| {
            command
                .assignments
                .iter()
                .any(|variable| variable.starts_with("GOOS=") || variable.starts_with("GOARCH="))
        };
        let is_foreign = self.commands.iter().all(cross_compiles);
        // One test that a sandbox stopped must not excuse another that really failed.
        let failed = self.report.failed.len().max(self.report.counts.failed as usize);
        let cause = match obstacles.first() {
            Some(first) if obstacles.len() >= failed && !diagnostics::has_failed_assertion(self.output) => {
                first.clone()
            }
            _ if is_foreign && !self.report.has_failed_test => {
                diagnostics::build_error(self.output, Certainty::Sure)?
            }
            _ => return None,
        };
        Some(Verdict::NotRun(Void::Obstructed(cause)))
    }

    fn failure_shown(&self) -> Option<Verdict> {
        let report = self.report;
        let is_overruled =
            self.status == StepStatus::Succeeded && self.shows_pass() && self.launch == Launch::Runner
                || report.summaries.len() >= self.commands.len() && !self.is_pooled;
        if !(report.has_failure || report.has_failed_test && !is_overruled) {
            return None;
        }
        let has_names = report.failed.iter().any(|test| !test.name.is_empty());
        // Go fails a package that it cannot find.
        let is_misnamed =
            !has_names && self.output.contains("[setup failed]") && !self.output.contains("[build failed]");
        if let Some(cause) = is_misnamed.then(|| diagnostics::launch_error(self.output)).flatten() {
            return Some(Verdict::NotRun(Void::NotStarted(cause)));
        }
        let some_passed = report.counts.ran > report.counts.failed;
        let error =
            (!has_names && !some_passed).then(|| diagnostics::build_error(self.output, Certainty::Likely));
        Some(Verdict::Failed(match error.flatten() {
            Some(error) => Breakage::Build(error),
            None if self.output.contains("WARNING: DATA RACE") => Breakage::Race,
            None => Breakage::Tests,
        }))
    }

    fn not_started(&self) -> Option<Verdict> {
        let may_apply = self.status != StepStatus::Succeeded && !self.shows_pass();
        Some(Verdict::NotRun(Void::NotStarted(may_apply.then(|| diagnostics::launch_error(self.output))??)))
    }

    fn broken_build(&self) -> Option<Verdict> {
        let has_checks = self.run.steps.iter().any(|step| matches!(step.role, Role::Check(_)));
        // Beside a finished pass, an error is a lint's, unless there was no lint to print it.
        let may_be_ours = !self.shows_pass()
            || !self.has_ended && !self.report.has_summary()
            || self.commands.len() > 1 && !has_checks;
        if self.status == StepStatus::Succeeded
            || !may_be_ours
            || has_checks && diagnostics::is_lint_finding(self.output)
        {
            return None;
        }
        // A test that passes may log anything, so a mere `error:` needs a run that ended with no result.
        let ended_badly = self.status != StepStatus::Hidden
            || self.has_ended && !self.sight.lacks_end && !self.sight.is_searched();
        let certainty = if ended_badly && !self.shows_pass() { Certainty::Likely } else { Certainty::Sure };
        Some(Verdict::Failed(Breakage::Build(diagnostics::build_error(self.output, certainty)?)))
    }

    fn unfinished(&self) -> Option<Verdict> {
        let gap = match self.run.outcome {
            _ if self.output.contains("! KeyboardInterrupt !") => Gap::Stopped,
            _ if self.has_ended => return None,
            Outcome::Cancelled => Gap::Stopped,
            _ if self.run.is_finished() || self.run.outcome == Outcome::Running => Gap::NotEnded,
            _ => Gap::Killed,
        };
        Some(Verdict::Unknown(gap))
    }

    fn nothing_ran(&self) -> Option<Verdict> {
        let report = self.report;
        if self.commands.iter().all(|command| wants_no_tests(command)) {
            return Some(Verdict::NotRun(Void::NoneWanted));
        }
        let shows_tests = report.has_summary() || report.has_part;
        if !shows_tests
            && self.status != StepStatus::ChainFailed
            && self.sight.is_whole()
            && diagnostics::has_nothing_to_run(self.output)
        {
            return Some(Verdict::NotRun(Void::NoneFound));
        }
        // Go says `ok` for a package whose every test was skipped.
        let only_skips =
            report.counts.ran == 0 && !report.skipped.is_empty() && !self.output.contains("--- PASS");
        if only_skips && !report.is_counted && self.output.contains("=== RUN") && !self.sight.is_searched() {
            return Some(if self.sight.is_whole() {
                Verdict::NotRun(Void::AllSkipped)
            } else {
                Verdict::Unknown(Gap::NotKept)
            });
        }
        let is_empty = (report.says_no_tests || report.is_counted)
            && report.counts.ran == 0
            && report.passed_packages.is_empty();
        let counts_all = report.has_summary() || report.has_whole_count || self.sight.is_whole();
        match (report.counts.skipped, report.counts.deselected) {
            _ if !is_empty => None,
            (1.., 0) if counts_all && !self.commands.iter().any(|command| command.has(&["-t"])) => {
                Some(Verdict::NotRun(Void::AllSkipped))
            }
            _ if counts_all => Some(Verdict::NotRun(Void::NoneFound)),
            // What was cut may have run some, or none.
            (_, 1..) => Some(Verdict::Unknown(Gap::NotKept)),
            _ if self.output.contains("no tests to run") => Some(Verdict::Unknown(Gap::NotKept)),
            _ => None,
        }
    }

    fn by_status(&self) -> Option<Verdict> {
        let is_testing_only = matches!(self.launch, Launch::Runner | Launch::TestTask);
        match self.status {
            StepStatus::Succeeded if is_testing_only && (self.shows_pass() || !self.may_be_empty()) => {
                Some(Verdict::Passed(Proof::Shown))
            }
            StepStatus::Failed(code) if is_testing_only => {
                Some(Verdict::Failed(Breakage::Exit { code, cause: diagnostics::cause(self.output) }))
            }
            _ => None,
        }
    }

    /// Whether the command would also have succeeded with no test to run.
    fn may_be_empty(&self) -> bool {
        let is = |family| self.runners.iter().any(|runner| runner.family == Some(family));
        let is_lenient = |command: &&Command| command.has(&["--if-present", "--passWithNoTests"]);
        // A name filter that matches nothing is a success to most runners, and so is no test project to .NET.
        self.selects_by_name && !is(Family::Python)
            || is(Family::DotNet) && self.sight.is_whole()
            || self.commands.iter().any(is_lenient)
    }

    fn pass_shown(&self) -> Option<Verdict> {
        if !self.shows_pass() || self.may_have_crashed() {
            return None;
        }
        let task_failed =
            matches!(self.status, StepStatus::Failed(_)) || diagnostics::task_failed(self.output);
        if self.launch != Launch::Runner && task_failed && !self.another_task_failed() {
            return Some(Verdict::Unknown(Gap::TaskFailed));
        }
        let each_has_summary = !self.is_pooled && self.report.summaries.len() >= self.commands.len();
        let each_shows_its_end = !self.is_pooled
            && self.run.after_last_cut().is_none()
            && self.report.passed_packages.len() >= self.commands.len();
        let (sight, is_single) = (&self.sight, self.commands.len() == 1 && !self.is_pooled);
        let counts_all = self.runners.iter().all(|runner| self.counts_every_failure(runner));
        let keeps_failures = !sight.is_searched()
            || self.searches_for(|runner| runner.prints_on_failure)
                && (counts_all || self.searches_for(|runner| runner.prints_when_broken));
        let is_proven = match self.launch {
            Launch::Runner if each_has_summary && counts_all => true,
            Launch::Other if self.status == StepStatus::Succeeded => true,
            Launch::ShellScript => !sight.lacks_start && !sight.lacks_end && keeps_failures,
            _ => {
                !sight.lacks_end
                    && keeps_failures
                    && (is_single || each_has_summary || each_shows_its_end || !sight.lacks_start)
            }
        };
        is_proven.then_some(Verdict::Passed(Proof::Shown))
    }

    /// A file that does not load is a failure of Jest's and Vitest's that their count of tests leaves out.
    fn counts_every_failure(&self, runner: &Runner) -> bool {
        let counts_files = runner
            .prints_when_broken
            .iter()
            .any(|form| form.contains("Test Suites:") || form.contains("Test Files"));
        !counts_files || self.output.contains("Test Suites:") || self.output.contains("Test Files")
    }

    /// Whether the task that failed is plainly not the tests', but a later one.
    fn another_task_failed(&self) -> bool {
        let named = diagnostics::failed_tasks(self.output);
        let is_testing =
            |task: &str| task.contains("test") || self.commands.iter().any(|command| command.has(&[task]));
        let is_in_hook =
            self.launch == Launch::Other && self.commands.iter().all(|command| command.program() == "git");
        !named.iter().any(|task| is_testing(task))
            && (!named.is_empty() || is_in_hook && self.report.has_summary())
    }

    /// A run that was filtered down to its failures, surely ran, and shows none.
    fn silence(&self) -> Option<Verdict> {
        let sight = &self.sight;
        let is_candidate = self.status == StepStatus::Hidden
            && sight.is_searched()
            && !(sight.lacks_start || sight.lacks_end || sight.is_searched_in_part || self.is_pooled)
            && self.run.exit_code.is_none_or(|code| code <= 1)
            && (self.reach == Reach::Ran || self.run.exit_code == Some(0));
        if !is_candidate
            || !self.searches_for(|runner| runner.prints_on_failure)
            || !self.searches_for(|runner| runner.prints_when_broken)
        {
            return None;
        }
        let echoes = self.run.echoes();
        let trouble = phrases!(
            r"(?i)\b(errors?|fail\w*|panic\w*|fatal|cannot|denied|not found|no such|traceback|killed)\b"
        );
        let is_calm =
            self.output.lines().all(|line| echoes.iter().any(|echo| echo == line) || !trouble.is_match(line));
        // A filter that would have shown a pass says nothing good by its silence.
        let seeks_passes = (sight.shows("ok 1 - a") || sight.shows("1 passed")) && !sight.shows("any line");
        let shows_passes = self.runners.iter().any(|runner| sight.shows(runner.prints_on_pass));
        (is_calm && !seeks_passes && !shows_passes && !self.may_have_crashed())
            .then_some(Verdict::Passed(Proof::NoFailuresShown))
    }

    /// Whether the searches would show each of these forms: of any runner, if none is known.
    fn searches_for(&self, forms: fn(&Runner) -> &'static [&'static str]) -> bool {
        let shows = |runner: &Runner| forms(runner).iter().all(|form| self.sight.shows(form));
        if self.runners.is_empty() {
            RUNNERS.iter().all(shows)
        } else {
            self.runners.iter().all(|runner| shows(runner))
        }
    }

    fn shows_pass(&self) -> bool {
        let builds_only = self.launch == Launch::Other
            && self.runners.iter().any(|runner| runner.family == Some(Family::Java));
        self.report.has_summary() || self.report.has_part || self.report.tool_succeeded && !builds_only
    }

    /// Parts can pass and the run still die before the rest.
    fn may_have_crashed(&self) -> bool {
        let death = || {
            pattern!(
                r"^(panic: |fatal error: |Segmentation fault|Killed|Terminated|Aborted|BUILD FAIL)|signal: \d+, SIG"
            )
        };
        let has_time_limit = self.commands.iter().any(|command| command.has_time_limit);
        !self.report.has_summary() && (has_time_limit || death().is_match(self.output))
    }
}

/// Go has no command to only build tests for another platform or to only run benchmarks, but has idioms.
fn wants_no_tests(command: &Command) -> bool {
    let filter = command.value_of(&["-run"]);
    command.value_of(&["-exec"]).is_some_and(|program| program.ends_with("true"))
        || filter == Some("^$")
        || command.value_of(&["-count"]) == Some("0")
        || command.value_of(&["-bench"]).is_some() && filter.is_some_and(|filter| !filter.contains("Test"))
}
