//! Finds the test runs in a shell call: in its own steps, in hooks and scripts, and in files that it reads.

use super::suite::{Scope, Suite};
use super::test_run::{Gap, TestRun, Verdict};
use super::verdict::{Evidence, Launch};
use crate::facts::diagnostics;
use crate::facts::site::Site;
use crate::runners::{Family, Report, Runner, unlabelled};
use crate::shell::{Command, Reach, Role, Run, Sight, Step, StepStatus};
use plugin_api::Outcome;

const MAX_REMEMBERED: usize = 32;
const MAX_RUNS_IN_A_CALL: usize = 64;
const ENDING_BYTES: usize = 300;
const FILE_READERS: &[&str] = &["cat", "tail", "head", "grep", "egrep", "rg", "less", "bat"];

/// A run whose output went to a file, where a later call may read its result.
struct Logged {
    file: String,
    suite: Suite,
    command: Command,
    launch: Launch,
    runners: Vec<&'static Runner>,
    has_ended: bool,
    began: u64,
}

#[derive(Default)]
pub struct TestFinder {
    /// The runners that each task has been seen to use.
    tasks: Vec<(String, Vec<&'static Runner>)>,
    logged: Vec<Logged>,
}

impl TestFinder {
    /// Each run, with the index of its first step.
    pub fn find(&mut self, run: &Run, site: &Site) -> Vec<(usize, TestRun)> {
        let with_role = |wanted: fn(Role) -> bool| -> Vec<usize> {
            let indices = (0..run.steps.len()).filter(|&index| wanted(run.steps[index].role));
            indices.filter(|&index| run.reach(index) != Reach::Skipped).take(MAX_RUNS_IN_A_CALL).collect()
        };
        let declared = with_role(|role| matches!(role, Role::Test(_)));
        if !declared.is_empty() {
            return self.of_declared(run, &declared, site);
        }
        let hosts = with_role(|role| {
            matches!(role, Role::Task | Role::Commit | Role::Push | Role::Check(_) | Role::Release)
        });
        let host = hosts.iter().find(|&&index| run.steps[index].role == Role::Task).or(hosts.first());
        let hosted = host.filter(|&&index| may_host_tests(&run.steps[index])).and_then(|&index| {
            let found = self.judge(run, &[index], &unlabelled(run.output()), site)?;
            Some((index, found))
        });
        hosted
            .or_else(|| self.read_from_file(run, site))
            .or_else(|| self.of_stranger(run, site))
            .into_iter()
            .collect()
    }

    /// A program that we have not heard of ran tests if it ends as a runner does, in its output and its status.
    fn of_stranger(&mut self, run: &Run, site: &Site) -> Option<(usize, TestRun)> {
        let mut steps = run.steps.iter().enumerate().filter(|(_, step)| step.role != Role::Setup);
        let (index, step) = steps.next().filter(|_| steps.next().is_none())?;
        let has_failed = match run.status(index) {
            _ if step.role != Role::Other || !Role::is_unknown(&step.command) => return None,
            _ if step
                .command
                .words
                .iter()
                .any(|word| FILE_READERS.contains(&word.as_str()) || word.contains("log")) =>
            {
                return None;
            }
            StepStatus::Succeeded => false,
            StepStatus::Failed(_) => true,
            _ => return None,
        };
        let output = run.output();
        let found =
            is_surely_tests(&ending_of(output)).then(|| self.judge(run, &[index], output, site))??;
        (found.is_failure() == has_failed).then_some((index, found))
    }

    pub fn awaits_any(&self) -> bool {
        !self.logged.is_empty()
    }

    pub fn awaits(&self, file: &str) -> bool {
        self.logged.iter().any(|logged| logged.file == file)
    }

    fn of_declared(&mut self, run: &Run, steps: &[usize], site: &Site) -> Vec<(usize, TestRun)> {
        let output = unlabelled(run.output());
        let parts = split(run, steps, &output);
        let mut found = Vec::new();
        for (steps, output) in parts {
            let Some(together) = self.judge(run, &steps, output, site) else { continue };
            // Of two runs of the same tests, one whose own status is known needs no output.
            let succeeded: Vec<usize> =
                steps.iter().copied().filter(|&index| run.status(index) == StepStatus::Succeeded).collect();
            let is_unclear = matches!(together.verdict, Verdict::Unknown(_)) && !succeeded.is_empty();
            let speaks_for_all = |proven: &TestRun| {
                let includes = |scope: &Scope| {
                    proven
                        .suite
                        .scopes
                        .iter()
                        .any(|own| own == scope || !own.is_narrow() && own.directory == scope.directory)
                };
                proven.is_pass() && together.suite.scopes.iter().all(includes)
            };
            let proven =
                is_unclear.then(|| self.judge(run, &succeeded, "", site)).flatten().filter(speaks_for_all);
            found.push(proven.map_or((steps[0], together), |proven| (succeeded[0], proven)));
        }
        found
    }

    /// `None` for a task or hook that shows no tests.
    fn judge(&mut self, run: &Run, indices: &[usize], output: &str, site: &Site) -> Option<TestRun> {
        let steps: Vec<&Step> = indices.iter().map(|&index| &run.steps[index]).collect();
        let mut suite = Suite::of(steps[0], &site.directory_of(steps[0]), site.project);
        for step in &steps[1..] {
            let other = Suite::of(step, &site.directory_of(step), site.project);
            suite.scopes.extend(
                other.scopes.into_iter().filter(|scope| !suite.scopes.contains(scope)).collect::<Vec<_>>(),
            );
        }
        let (launch, began) = (launch_of(steps[0]), site.order_of(indices[0]));
        let named: Option<Vec<&Runner>> = steps.iter().map(|step| runner_of(step)).collect();
        // Go counts no tests, so only their names can show that one is gone.
        let wants_names = suite.is_narrow() || output.contains("--- PASS");
        let report = Report::read(output, named.as_deref().unwrap_or_default(), wants_names);
        let runners = named.unwrap_or_else(|| self.runners_behind(&suite.launcher, &report));
        suite.family = suite.family.or(runners.iter().find_map(|runner| runner.family));

        let file = steps[0]
            .filters
            .iter()
            .find(|filter| filter.program() == "tee")
            .and_then(|tee| tee.operands(&[]).pop());
        let file = file.or(steps[0].command.output_file.as_deref()).filter(|file| *file != "/dev/null");
        let has_ended = has_ended(run, &steps, &suite, &report);
        if let Some(file) =
            file.filter(|_| steps.len() == 1 && !steps[0].is_pooled).map(|file| site.file(steps[0], file))
        {
            self.logged.retain(|logged| logged.file != file);
            self.logged.drain(..self.logged.len().saturating_sub(MAX_REMEMBERED));
            let (suite, command, runners) = (suite.clone(), steps[0].command.clone(), runners.clone());
            self.logged.push(Logged { file, suite, command, launch, runners, has_ended, began });
        }
        if matches!(launch, Launch::Other | Launch::ShellScript) && !is_surely_tests(&report) {
            return None;
        }
        let sights = indices.iter().map(|&index| run.sight(index));
        let evidence = Evidence {
            run,
            commands: steps.iter().map(|step| &step.command).collect(),
            launch,
            output,
            report: &report,
            runners: &runners,
            status: status(run, indices, output),
            reach: indices.iter().map(|&index| run.reach(index)).min().unwrap_or(Reach::Maybe),
            sight: sights
                .max_by_key(|sight| (sight.lacks_end, sight.is_searched(), sight.lacks_start))
                .unwrap_or_default(),
            is_pooled: steps.iter().any(|step| step.is_pooled),
            has_ended,
            selects_by_name: suite.scopes.iter().any(|scope| !scope.names.is_empty()),
        };
        let (verdict, sight) = (evidence.verdict(), evidence.sight);
        Some(conclude(suite, verdict, report, &sight, began))
    }

    /// The runners that a task's output shows, or else those that it used before.
    fn runners_behind(&mut self, launcher: &str, report: &Report) -> Vec<&'static Runner> {
        let known = self.tasks.iter().position(|(task, _)| task == launcher);
        if !report.has_result() {
            return known.map(|index| self.tasks[index].1.clone()).unwrap_or_default();
        }
        self.tasks.retain(|(task, _)| task != launcher);
        self.tasks.drain(..self.tasks.len().saturating_sub(MAX_REMEMBERED));
        self.tasks.push((launcher.into(), report.runners.clone()));
        report.runners.clone()
    }

    fn read_from_file(&mut self, run: &Run, site: &Site) -> Option<(usize, TestRun)> {
        if self.logged.is_empty() {
            return None;
        }
        let readers =
            run.steps.iter().enumerate().filter(|(_, step)| FILE_READERS.contains(&step.command.program()));
        let (index, at) = readers.take(MAX_RUNS_IN_A_CALL).find_map(|(index, step)| {
            let files: Vec<String> =
                step.command.operands(&[]).iter().map(|file| site.file(step, file)).collect();
            Some((index, self.logged.iter().position(|logged| files.contains(&logged.file))?))
        })?;
        let (logged, output) = (&self.logged[at], unlabelled(run.output()));
        let report = Report::read(&output, &logged.runners, logged.suite.is_narrow());
        if logged.launch != Launch::Runner && logged.launch != Launch::TestTask && !is_surely_tests(&report) {
            return None;
        }
        let runners = if logged.runners.is_empty() { &report.runners } else { &logged.runners };
        let waits = run.steps.iter().any(|step| step.command.program() == "wait");
        let evidence = Evidence {
            run,
            commands: vec![&logged.command],
            launch: logged.launch,
            output: &output,
            report: &report,
            runners,
            status: StepStatus::Hidden,
            reach: Reach::Ran,
            sight: run.sight_of_file(index),
            is_pooled: false,
            has_ended: logged.has_ended || waits || shows_end(&logged.suite, &report),
            selects_by_name: false,
        };
        let (verdict, sight) = (evidence.verdict(), evidence.sight);
        // A second look that shows less than the first, or no more, is no news.
        if matches!(verdict, Verdict::Unknown(_)) {
            return None;
        }
        let family = logged.suite.family.or(runners.iter().find_map(|runner| runner.family));
        let Logged { suite, began, .. } = self.logged.remove(at);
        Some((index, conclude(Suite { family, ..suite }, verdict, report, &sight, began)))
    }
}

fn runner_of(step: &Step) -> Option<&'static Runner> {
    if let Role::Test(runner) = step.role { runner } else { None }
}

fn launch_of(step: &Step) -> Launch {
    let is_shell = |word: &str| word.ends_with(".sh") || matches!(word, "sh" | "bash" | "zsh");
    match step.role {
        Role::Test(Some(_)) => Launch::Runner,
        Role::Test(None) => Launch::TestTask,
        _ if is_shell(step.command.program()) => Launch::ShellScript,
        _ => Launch::Other,
    }
}

/// A compiler runs no tests, and a program given inline may print any text that it has read.
fn may_host_tests(step: &Step) -> bool {
    let command = &step.command;
    let inline = command.value_of(&["-c", "-e"]).or(Some(&*command.input).filter(|input| !input.is_empty()));
    match step.role {
        Role::Check(_) => matches!(command.program(), "make" | "just" | "pre-commit" | "gradlew" | "gradle"),
        Role::Task => inline.is_none_or(|program| {
            ["pytest", "unittest", "subprocess", "::test"].iter().any(|word| program.contains(word))
        }),
        _ => true,
    }
}

/// A lone `PASS` or `FAIL` is any script's word.
pub fn ends_in_a_pass(text: &str) -> bool {
    let ending =
        (text.contains('\n') && text.contains(|c: char| c.is_ascii_digit())).then(|| ending_of(text));
    ending.is_some_and(|ending| is_surely_tests(&ending) && !ending.has_failure && !ending.has_failed_test)
}

fn ending_of(text: &str) -> Report {
    Report::read(&text[text.ceil_char_boundary(text.len().saturating_sub(ENDING_BYTES))..], &[], false)
}

fn is_surely_tests(report: &Report) -> bool {
    report.has_result()
        && (report.is_counted
            || report.has_whole_count
            || !report.passed_packages.is_empty()
            || !report.failed.is_empty())
}

/// Each run's steps with their part of the output. Runs of one runner come apart only at their summaries.
fn split<'a>(run: &Run, steps: &[usize], output: &'a str) -> Vec<(Vec<usize>, &'a str)> {
    let runners: Option<Vec<&Runner>> = steps.iter().map(|&index| runner_of(&run.steps[index])).collect();
    let is_apart =
        |&index: &usize| !run.steps[index].in_loop && run.steps[index].command.output_file.is_none();
    if steps.len() > 1 && steps.iter().all(is_apart) {
        let mut ends = Report::read(output, runners.as_deref().unwrap_or_default(), false).summaries;
        ends.sort_unstable();
        if ends.len() == steps.len() {
            // What a task runner says of a run follows its summary, and the next run's failures do not.
            let cut = |end: usize| output[end..].find('\n').map_or(output.len(), |rest| end + rest + 1);
            let cuts: Vec<usize> = ends[..ends.len() - 1].iter().map(|&end| cut(end)).collect();
            let ranges =
                [0].into_iter().chain(cuts.iter().copied()).zip(cuts.iter().copied().chain([output.len()]));
            return steps
                .iter()
                .zip(ranges)
                .map(|(&index, (start, end))| (vec![index], &output[start..end]))
                .collect();
        }
    }
    let family = |index: usize| runner_of(&run.steps[index]).and_then(|runner| runner.family);
    let mut groups: Vec<(Vec<usize>, &str)> = Vec::new();
    for &index in steps {
        match groups.iter_mut().find(|(group, _)| runners.is_none() || family(group[0]) == family(index)) {
            Some((group, _)) => group.push(index),
            None => groups.push((vec![index], output)),
        }
    }
    groups
}

/// All the steps' status as one.
fn status(run: &Run, steps: &[usize], output: &str) -> StepStatus {
    let rank = |status: &StepStatus| match status {
        StepStatus::Succeeded => 0,
        StepStatus::Hidden => 1,
        StepStatus::ChainFailed => 2,
        StepStatus::Failed(_) => 3,
    };
    let own = |&index: &usize| match run.status(index) {
        StepStatus::Succeeded if run.steps[index].command.is_relayed => StepStatus::Hidden,
        status => status,
    };
    let is_alone = || {
        run.steps.iter().enumerate().all(|(index, step)| steps.contains(&index) || step.role == Role::Setup)
    };
    match steps.iter().map(own).max_by_key(rank).unwrap_or(StepStatus::Hidden) {
        StepStatus::ChainFailed if is_alone() => StepStatus::Failed(run.exit_code.unwrap_or(1)),
        StepStatus::Hidden if is_alone() && diagnostics::task_failed(output) => StepStatus::Failed(1),
        status => status,
    }
}

fn has_ended(run: &Run, steps: &[&Step], suite: &Suite, report: &Report) -> bool {
    let waits = || run.steps.iter().any(|step| step.command.program() == "wait");
    let is_awaited = run.is_finished() && (steps.iter().all(|step| !step.in_background) || waits());
    let may_show_end = run.is_finished() || run.outcome == Outcome::Running;
    is_awaited || may_show_end && steps.len() == 1 && !steps[0].in_loop && shows_end(suite, report)
}

/// Whether the output is that of a run that is over, though the log has not said so.
fn shows_end(suite: &Suite, report: &Report) -> bool {
    let targets = &suite.scopes[0].targets;
    let names_each_package =
        suite.family == Some(Family::Go) && !targets.iter().any(|target| target.as_typed().ends_with("..."));
    report.has_summary()
        || names_each_package && !targets.is_empty() && report.passed_packages.len() == targets.len()
}

fn conclude(suite: Suite, verdict: Verdict, report: Report, sight: &Sight, began: u64) -> TestRun {
    // Parts that a filter dropped would make the sum wrong, but a part that failed is whole.
    let is_counted = report.is_counted
        && (report.has_summary() || report.has_whole_count || sight.is_whole())
        || report.counts.failed > 0;
    let is_open = verdict == Verdict::Unknown(Gap::NotEnded);
    TestRun {
        suite,
        counts: is_counted.then_some(report.counts),
        is_shown_whole: sight.is_whole() && !is_open,
        ran_to_the_end: !report.stopped_early && !is_open,
        verdict,
        failed: report.failed,
        traced_files: report.traced_files,
        passed: report.passed,
        skipped: report.skipped,
        passed_packages: report.passed_packages,
        began,
    }
}
