//! The line of some output that says what went wrong.

use super::text::{excerpt, pattern};
use log_text::redact;
use std::borrow::Cow;

const DETAIL_CHARACTERS: usize = 140;
const LAST_LINES: usize = 8;

/// The first error from a compiler, or from loading the code.
pub fn build_error(output: &str) -> Option<String> {
    let errors = pattern!(
        r"^error(\[E\d+\])?: \S.*",
        r"^\S+\.go:\d+:\d+: .*",
        r"^\S+:\d+(:\d+)?:? (- )?(fatal )?error\b.*",
        r"^.*\berror (TS|CS|FS|MSB|NU)\d+.*",
        r"^(E?\s+)?(SyntaxError|IndentationError|ImportError|ModuleNotFoundError|RollupError)\b:? \S.*",
        r"^\s*\S+\.rb:\d+: syntax error.*",
        r"^Error: (Failed to (parse|load|resolve)|Transform failed).*",
        r"^\*\* \([\w.]+\) .*",
        r"^(\[ERROR\] )?\S+\.(java|kt|scala):\[\d+,\d+\] .*",
        r"^e: \S+\.kts?\b.*",
        r"^.*(cannot load such file|PHP (Parse|Fatal) error|Cannot find (module|package) |undefined reference to).*",
    );
    let is_closing_remark = pattern!(
        r"^error: (test failed|\d+ targets? failed|test run failed|[Rr]ecipe|script|doctest failed|no such command|failed to push|pathspec)"
    );
    errors
        .find_iter(output)
        .map(|line| line.as_str())
        .find(|line| !is_closing_remark.is_match(line))
        .map(|line| excerpt(line.trim_start_matches("E  ").trim_start_matches("[ERROR] "), DETAIL_CHARACTERS))
}

/// Whether the errors are a linter's opinions, which look like a compiler's but stop no build.
pub fn is_lint_finding(output: &str) -> bool {
    let finding = pattern!(r"^\S+\.go:\d+:\d+: .* \([a-z0-9]+\)$", r"= note: `-D [\w:-]+` implied by");
    finding.is_match(output) && !output.contains("(typecheck)") && !output.contains("error[E")
}

/// Why a program could not even start.
pub fn launch_error(output: &str) -> Option<String> {
    let errors = pattern!(
        r"^.*(command not found|: not found$|No module named '?(pytest|unittest|tox|nox)\b|Missing script|No rule to make target).*",
        r"^.*(no such command|does not contain recipe|no test specified|could not find `Cargo\.toml`|cannot find main module).*",
        r"^.*\bcd:.*([Nn]o such file|can't cd).*",
    );
    errors.find(output).map(|line| excerpt(line.as_str(), DETAIL_CHARACTERS))
}

/// Whether a task runner says that its task failed, which shows even through a pipe.
pub fn task_failed(output: &str) -> bool {
    let closing = pattern!(
        r"^g?make(\[\d+\])?: \*\*\* .*Error \d+$",
        r"^npm (ERR!|error) (Lifecycle script|Test failed|code )",
        r"ELIFECYCLE|ERR_PNPM_RECURSIVE|ERROR task failed|Failed to run task",
        r"^error:? ([Rr]ecipe .* failed|Command failed with exit code|script .* exited with code)",
    );
    closing.is_match(output)
}

/// The best guess at the cause of any failure.
pub fn cause(output: &str) -> String {
    let output = unlabelled(output);
    let named = || {
        let errors = pattern!(
            r"^\s*(fatal|error|Error|ERROR|panic|npm (ERR!|error)|[\w.]+(Error|Exception))\b[: ].*\w{3}.*",
            r"^\s*\S+:\d+:\d+:? .*"
        );
        // A line can be part of a key block, which is recognized only as a whole.
        let output = redact(&output);
        let says_why = |line: &&str| {
            line.contains(char::is_alphabetic) && !line.contains("left out …]") && !task_failed(line)
        };
        let trouble = pattern!(
            r"(?i)\b(error|fail\w*|fatal|cannot|can't|could not|unable|denied|refused|invalid|missing|not|no such)\b"
        );
        let mut last_lines = output.lines().rev().filter(says_why).take(LAST_LINES);
        // A task runner mixes several tasks' lines, so its last one may be a sound task's.
        let last = last_lines.clone().next().filter(|_| !task_failed(&output));
        let named = errors.find_iter(&output).map(|line| line.as_str()).find(says_why);
        let line = named.or_else(|| last_lines.find(|line| trouble.is_match(line))).or(last);
        // Hooks often answer in JSON, whose line breaks are escaped.
        excerpt(&line.unwrap_or_default().replace("\\n", " "), DETAIL_CHARACTERS)
    };
    launch_error(&output).or_else(|| build_error(&output)).unwrap_or_else(named)
}

/// Without the label that a task runner or `grep -n` puts before each line.
pub fn unlabelled(output: &str) -> Cow<'_, str> {
    pattern!(r"^(\[[\w:./@-]+\] |[\w@/.-]+:test[\w:-]*: |[\w@/.-]+ test[\w:-]*: |[\w.-]+-\d+ +\| |\d+:)")
        .replace_all(output, "")
}
