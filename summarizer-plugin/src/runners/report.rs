//! What a runner's output says, by the table.

use super::runner::{Line, Runner};
use super::table::RUNNERS;
use log_text::pattern::compile;
use log_text::{excerpt, pattern};
use once_cell::sync::{Lazy, OnceCell};
use regex::{Captures, Regex};
use std::borrow::Cow;

pub const MAX_NAMES: usize = 200;
const NAME_CHARACTERS: usize = 70;
const CONTEXT_CHARACTERS: usize = 300;

/// Each pattern is compiled when it is first needed.
static COMPILED: Lazy<Vec<Vec<OnceCell<Regex>>>> = Lazy::new(|| {
    RUNNERS.iter().map(|runner| runner.lines.iter().map(|_| OnceCell::new()).collect()).collect()
});

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Tests that passed or failed.
    pub ran: u64,
    pub failed: u64,
    /// Also those that are expected to fail.
    pub skipped: u64,
    /// Left out by the command's own selection.
    pub deselected: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FailedTest {
    /// Empty when only its package or file is known.
    pub name: String,
    /// The line that names it, with the groups that it is in, to try a name filter on.
    pub context: String,
    pub file: String,
    pub package: String,
}

#[derive(Debug, Default)]
pub struct Report {
    /// Where each summary's line ends in the output.
    pub summaries: Vec<usize>,
    pub has_part: bool,
    /// Whether a line counts the whole run, though it may not show how that ended.
    pub has_whole_count: bool,
    pub tool_succeeded: bool,
    pub has_failure: bool,
    pub has_failed_test: bool,
    pub stopped_early: bool,
    pub says_no_tests: bool,
    /// Whether any line gave numbers, so that a total of 0 means no tests.
    pub is_counted: bool,
    pub counts: Counts,
    pub passed_packages: Vec<String>,
    pub failed: Vec<FailedTest>,
    pub passed: Vec<String>,
    pub skipped: Vec<String>,
    /// Files of failed tests, where the output does not say of which.
    pub traced_files: Vec<String>,
    /// Those whose lines were found.
    pub runners: Vec<&'static Runner>,
}

impl Report {
    /// With no `known` runner, any may have written it. Passed tests' names are many, and read only on request.
    pub fn read(output: &str, known: &[&'static Runner], with_passed_names: bool) -> Self {
        let mut report = Report::default();
        let is_hinted = |hint: &&str| output.contains(hint);
        for (runner, compiled) in RUNNERS.iter().zip(COMPILED.iter()) {
            if !(known.contains(&runner) || known.is_empty() && runner.hints.iter().any(is_hinted)) {
                continue;
            }
            let matches = |wanted: &dyn Fn(Line) -> bool| {
                let lines = runner.lines.iter().zip(compiled).filter(|((line, _), _)| wanted(*line));
                let found = lines.flat_map(|((line, pattern), regex)| {
                    regex
                        .get_or_init(|| compile(pattern))
                        .captures_iter(output)
                        .map(|captures| (*line, captures))
                });
                found.collect::<Vec<_>>()
            };
            let is_detail = |line| {
                matches!(
                    line,
                    Line::PassedTest | Line::SkippedTest | Line::Heading | Line::Trace | Line::StoppedEarly
                )
            };
            let mut found = matches(&|line| !is_detail(line));
            if found.is_empty() {
                continue;
            }
            let may_have_failed =
                found.iter().any(|(line, _)| matches!(line, Line::Failure | Line::FailedTest));
            found.extend(matches(&|line| match line {
                Line::PassedTest => with_passed_names,
                Line::SkippedTest => true,
                line => is_detail(line) && may_have_failed,
            }));
            found.sort_by_key(|(_, captures)| captures.get_match().start());
            report.add_lines(&found);
            report.runners.push(runner);
        }
        report
    }

    pub fn has_summary(&self) -> bool {
        !self.summaries.is_empty()
    }

    /// Whether any line speaks of tests that ended, or of a run that did.
    pub fn has_result(&self) -> bool {
        self.has_summary() || self.has_part || self.has_failure
    }

    fn add_lines(&mut self, found: &[(Line, Captures)]) {
        let (mut heading, mut unplaced) = ("", self.failed.len());
        let (mut ran, mut skipped_among_them) = (0, 0);
        for (line, captures) in found {
            let text = |name: &str| captures.name(name).map_or("", |found| found.as_str());
            let numbers = Numbers::of(captures);
            self.is_counted |=
                numbers.passed.or(numbers.total).is_some() || captures.name("counts").is_some();
            self.counts.failed += numbers.failed;
            self.counts.skipped += numbers.skipped;
            self.counts.deselected += numbers.deselected;
            self.has_failure |= numbers.failed > 0;
            match (numbers.passed, numbers.total) {
                (Some(passed), _) => ran += passed + numbers.failed,
                (None, Some(total)) => {
                    (ran, skipped_among_them) = (ran + total, skipped_among_them + numbers.skipped)
                }
                // A line with neither completes another, which has counted its tests or has not.
                _ if captures[0].starts_with("FAILED (") || captures[0].starts_with("OK (") => {
                    skipped_among_them += numbers.skipped
                }
                _ => ran += numbers.failed,
            }
            match line {
                Line::Summary => self.summaries.push(captures.get_match().end()),
                Line::Part => self.has_part = true,
                Line::Package => {
                    self.has_part = true;
                    self.passed_packages.push(text("package").into());
                }
                Line::Passes => (self.has_part, self.has_whole_count) = (true, true),
                Line::ToolSucceeded => self.tool_succeeded = true,
                Line::Count => {}
                Line::Failure => {
                    self.has_failure = true;
                    self.place_in(text("package"), &mut unplaced);
                }
                Line::FailedTest => {
                    self.has_failed_test = true;
                    let file = if text("file").is_empty() { heading } else { text("file") };
                    self.add_failed(text("name"), &captures[0], file);
                }
                Line::PassedTest => add_name(&mut self.passed, text("name")),
                Line::SkippedTest => add_name(&mut self.skipped, text("name")),
                Line::Heading => heading = text("file"),
                Line::Trace => add_name(&mut self.traced_files, text("file")),
                Line::StoppedEarly => self.stopped_early = true,
                Line::NoTests => self.says_no_tests = true,
            }
        }
        self.counts.ran += ran.saturating_sub(skipped_among_them);
    }

    /// Gives a package to the failed tests that have none yet. With none of those, the package itself failed.
    fn place_in(&mut self, package: &str, unplaced: &mut usize) {
        if package.is_empty() || self.failed.len() > MAX_NAMES {
            return;
        }
        if *unplaced == self.failed.len() {
            self.failed.push(FailedTest::default());
        }
        self.failed[*unplaced..].iter_mut().for_each(|test| test.package = package.into());
        *unplaced = self.failed.len();
    }

    fn add_failed(&mut self, name: &str, line: &str, file: &str) {
        if name.is_empty() || self.failed.len() >= MAX_NAMES {
            return;
        }
        let test = FailedTest {
            name: excerpt(name, NAME_CHARACTERS),
            context: line.chars().take(CONTEXT_CHARACTERS).collect(),
            file: file.into(),
            package: String::new(),
        };
        // Runners name a test once as it fails and again in their summary, and only one of them has its file.
        let is_same = |known: &&mut FailedTest| {
            known.name == test.name
                && known.package.is_empty()
                && (known.file.is_empty() || file.is_empty() || known.file == file)
        };
        match self.failed.iter_mut().find(is_same) {
            Some(known) if known.file.is_empty() => *known = test,
            Some(_) => {}
            None => self.failed.push(test),
        }
    }
}

fn add_name(names: &mut Vec<String>, name: &str) {
    if names.len() < MAX_NAMES {
        let name = excerpt(name, NAME_CHARACTERS);
        names.extend((!names.contains(&name)).then_some(name));
    }
}

/// What one line counts.
#[derive(Default)]
struct Numbers {
    passed: Option<u64>,
    /// Skipped tests are among these.
    total: Option<u64>,
    failed: u64,
    skipped: u64,
    deselected: u64,
}

impl Numbers {
    fn of(captures: &Captures) -> Self {
        if let Some(list) = captures.name("counts") {
            return Numbers::of_list(list.as_str());
        }
        let number = |name: &str| {
            captures.name(name).and_then(|found| found.as_str().parse::<u32>().ok()).map(u64::from)
        };
        let count = |name: &str| number(name).unwrap_or(0);
        Numbers {
            passed: number("passed"),
            total: number("total"),
            failed: count("failed") + count("errors"),
            skipped: count("skipped"),
            deselected: count("deselected"),
        }
    }

    fn of_list(list: &str) -> Self {
        let mut numbers = Numbers::default();
        let words: Vec<&str> =
            list.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        for pair in words.windows(2) {
            let Ok(number) = pair[0].parse::<u32>().map(u64::from) else { continue };
            *match pair[1] {
                "passed" | "xpassed" | "risky" | "deprecated" => numbers.passed.get_or_insert(0),
                "failed" | "failure" | "failures" | "error" | "errors" | "invalid" | "timed" => {
                    &mut numbers.failed
                }
                "total" | "test" | "tests" | "doctest" | "doctests" | "property" | "properties"
                | "feature" | "features" => numbers.total.get_or_insert(0),
                "skipped" | "excluded" | "todo" | "xfailed" => &mut numbers.skipped,
                "deselected" => &mut numbers.deselected,
                _ => continue,
            } += number;
        }
        numbers
    }
}

/// Without the label that a task runner, `grep -n` or a tool that reads files puts before each line.
pub fn unlabelled(output: &str) -> Cow<'_, str> {
    pattern!(r"^(\[[\w:./@-]+\] |[\w@/.-]+:test[\w:-]*: |[\w@/.-]+ test[\w:-]*: |[\w.-]+-\d+ +\| |\d+:| *\d+(\t|→))")
        .replace_all(output, "")
}
