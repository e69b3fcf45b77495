//! The line of some output that says what went wrong. All that is returned is redacted.

use crate::runners::unlabelled;
use log_text::{excerpt, pattern, phrases, redact};
use plugin_api::TEXT_LEFT_OUT;

const DETAIL_CHARACTERS: usize = 140;
const OBSTACLE_CHARACTERS: usize = 80;
const LAST_LINES: usize = 8;
const LAST_BYTES: usize = 16 << 10;
const MAX_OBSTACLES: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    /// Only a compiler prints the like.
    Sure,
    /// Any program may log it.
    Likely,
}

/// The first error from a compiler, or from loading the code.
pub fn build_error(output: &str, certainty: Certainty) -> Option<String> {
    let sure = pattern!(
        r"^error\[E\d+\]: \S.*",
        r"^error: \S.*\n\s*--> ",
        r"^error: could not compile .*",
        r"^(vet: )?\S+\.go:\d+:\d+: .*",
        r"^\S+:\d+(:\d+)?:? (- )?(fatal )?error\b.*",
        r"^.*\berror (TS|CS|FS|MSB|NU)\d+.*",
        r"^(\[ERROR\] )?\S+\.(java|kt|scala):\[\d+,\d+\] .*",
        r"^e: \S+\.kts?\b.*",
        r"^\*\* \((Syntax|Compile|TokenMissing)Error\) .*",
        r"^.*(PHP Parse error|Uncaught ParseError|undefined reference to).*",
    );
    let likely = || {
        let errors = pattern!(
            r"^error: \S.*",
            r"^(E?\s+)?(SyntaxError|IndentationError|ImportError|ModuleNotFoundError|RollupError)\b:? \S.*",
            r"^\s*\S+\.rb:\d+: syntax error.*",
            r"^Error: (Failed to (parse|load|resolve)|Transform failed).*",
            r"^\*\* \([\w.]+\) .*",
            r"^.*(cannot load such file|PHP Fatal error|Cannot find (module|package) ).*",
        );
        let is_closing_remark = pattern!(
            r"^error: (test failed|\d+ targets? failed|test run failed|[Rr]ecipe|script|doctest failed|no such command|failed to push|pathspec)"
        );
        errors.find_iter(output).find(|line| !is_closing_remark.is_match(line.as_str()))
    };
    let line = sure
        .find(output)
        .or_else(|| (certainty == Certainty::Likely).then(likely)?)?
        .as_str()
        .lines()
        .next()?;
    Some(excerpt(line.trim_start_matches("E  ").trim_start_matches("[ERROR] "), DETAIL_CHARACTERS))
}

/// Whether the errors are a linter's opinions, which look like a compiler's but stop no build.
pub fn is_lint_finding(output: &str) -> bool {
    let finding = pattern!(
        r"^\S+\.go:\d+:\d+: .* \([a-z0-9]+\)$",
        r"= note: `-D [\w:-]+` implied by",
        r"^\S+\.pyi?:\d+:\d+: [A-Z]+\d+ ",
        r"^(Found [1-9]\d* errors?\.|[1-9]\d* issues:)$",
        r"^✖ \d+ problems? \([1-9]\d* errors?",
        r"^\d+ files? inspected, [1-9]\d* offenses?",
    );
    finding.is_match(output)
        && !output.contains("typecheck)")
        && !output.contains("* typecheck")
        && !output.contains("error[E")
}

pub fn is_type_error(output: &str) -> bool {
    pattern!(
        r"\berror TS\d+",
        r"^Found [1-9]\d* errors? in \d+ files?",
        r"^[1-9]\d* errors?, \d+ warnings?, \d+ informations?"
    )
    .is_match(output)
}

/// Why a program could not even start.
pub fn launch_error(output: &str) -> Option<String> {
    let errors = pattern!(
        r"^.*(command not found|: not found$|No module named '?(pytest|unittest|tox|nox)\b|Missing script|No rule to make target).*",
        r"^.*(no such command|does not contain recipe|no test specified|could not find `Cargo\.toml`|cannot find main module).*",
        r"^.*(\bcd:.*([Nn]o such file|can't cd)|Script not found|no task \S+ found|Failed to spawn|are not trusted).*",
        r"^(\S*sh(: line \d+)?|zsh:\d+): (no such file or directory|no matches found|\S+: (No such file|Permission denied)).*",
        r"^.*([Uu]nrecognized|[Uu]nknown|[Ii]nvalid|[Uu]nexpected|[Ii]llegal) (sub)?(command|option|flag|argument)s?\b.*",
        r"^(flag provided but not defined|ERROR: (file or directory )?not found|go: unsupported|no Go files in|stat .*directory not found).*",
        r"^(no required module provides package|package \S+( is not in|: build constraints exclude)|pattern \S+: ).*",
        // Each tool's way to say that it was started outside its project.
        r"^.*\b(ENOENT:|No|[Cc]ould not find) .*\b(package\.json|pyproject\.toml|pubspec\.yaml|Package\.swift|mix\.exs|makefile found).*",
        r#"^.*(go\.mod file not found|Command "\S+" not found|Cannot locate tasks|Task '\S+' not found|not find python interpreter).*"#,
        r"^(error: .*(not contain this feature|not have these features|none of the selected packages)|g?make: \S+: No such file).*",
        r"^error: (no (test|bin) target named|package ID specification).*",
        r"^.*(invalid value .* for (flag|')|only one is allowed|cannot be used with|error MSB100\d|Could not read package\.json).*",
        r"^(Could not find gem|Could not locate Gemfile|No configuration file provided|.*there is no POM in this directory).*",
    );
    errors.find(output).map(|line| excerpt(line.as_str(), DETAIL_CHARACTERS))
}

/// How a sandbox or the platform stopped a program, once for each line that tells of it.
pub fn obstacles(output: &str) -> Vec<String> {
    let obstacle = pattern!(
        r"^.*((bind|listen|socket|connect|dial)\b.*|[Cc]ache.*|\[Errno 1\] )[Oo]peration not permitted",
        r"^.*(listen EPERM|[Ee]xec format error|Cannot connect to the Docker daemon|[Rr]ead-only file system|sandbox-exec: .*|bwrap: .*)",
        r"^.*(failed to initialize build cache|\.(cargo|gradle|m2)/.*([Pp]ermission denied|not permitted))",
        // What the tests depend on could not be fetched.
        r#"^(error: failed to (get|download) .*|.*Could not transfer artifact \S+|.*Executable doesn't exist at|(go: |\S+\.go:\d+:\d+: ).*Get "https:.*)"#,
    );
    // The cause comes last, after a chain of contexts.
    let ending = |line: &str| {
        let line = redact(line);
        let mut endings =
            [0].into_iter().chain(line.match_indices(": ").map(|(at, _)| at + 2)).map(|at| &line[at..]);
        excerpt(
            endings.find(|ending| ending.len() <= OBSTACLE_CHARACTERS).unwrap_or(&line),
            DETAIL_CHARACTERS,
        )
    };
    obstacle.find_iter(output).take(MAX_OBSTACLES).map(|line| ending(line.as_str())).collect()
}

/// Whether a test found the code wrong, which no sandbox causes.
pub fn has_failed_assertion(output: &str) -> bool {
    pattern!(r"\bAssertionError\b|^E\s+assert |\.py::\S+ - assert |^assertion .*failed|expect\(received\)")
        .is_match(output)
}

/// Whether a task or a runner says, in words that many share, that it had no tests to run.
pub fn has_nothing_to_run(output: &str) -> bool {
    let empty = pattern!(
        r"(?i)^(\w+: )?no (matching )?(tests?|test cases|specs)( (were|was|to))? ?(found|run|ran|executed|yet|defined|configured|specified|\.?$)",
        r"matched 0 tests|Tasks:\s+0 successful, 0 total|^g?make: (Nothing to be done for|.* is up to date)|^> (exit 0|true)$",
    );
    // Gradle lists a task for each module, and some modules have no tests.
    let mut gradle_tasks =
        pattern!(r"^> Task \S*:test( \S+)?$").find_iter(output).map(|line| line.as_str()).peekable();
    empty.is_match(output)
        || gradle_tasks.peek().is_some()
            && gradle_tasks.all(|line| line.ends_with("NO-SOURCE") || line.ends_with("SKIPPED"))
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

/// The names of the tasks that are said to have failed.
pub fn failed_tasks(output: &str) -> Vec<&str> {
    let named = pattern!(
        r"^g?make(?:\[\d+\])?: \*\*\* \[(?:.*: )?([^\]\n]+)\] Error \d+$",
        r"^npm (?:ERR!|error) Lifecycle script `([^`\n]+)`",
        r"^\[([^\]\n]+)\] ERROR task failed",
        r#"^error:? (?:[Rr]ecipe|script) [`"]([^`"\n]+)[`"]"#,
    );
    named
        .captures_iter(output)
        .filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str()))
        .collect()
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
        let output = redact(&output[output.ceil_char_boundary(output.len().saturating_sub(LAST_BYTES))..]);
        let says_why =
            |line: &&str| line.contains(char::is_alphabetic) && *line != TEXT_LEFT_OUT && !task_failed(line);
        let trouble = phrases!(
            r"(?i)\b(errors?|fail\w*|fatal|cannot|can't|could not|unable|denied|refused|invalid|missing|not|no such)\b"
        );
        let mut last_lines = output.lines().rev().filter(says_why).take(LAST_LINES);
        // A task runner mixes several tasks' lines, so its last one may be a sound task's.
        let last = last_lines.clone().next().filter(|_| !task_failed(&output));
        let named = errors.find_iter(&output).map(|line| line.as_str()).find(says_why);
        let line = named.or_else(|| last_lines.find(|line| trouble.is_match(line))).or(last);
        // Hooks often answer in JSON, whose line breaks are escaped.
        excerpt(&line.unwrap_or_default().replace("\\n", " ").replace('━', ""), DETAIL_CHARACTERS)
    };
    build_error(&output, Certainty::Sure)
        .or_else(|| launch_error(&output))
        .or_else(|| build_error(&output, Certainty::Likely))
        .unwrap_or_else(named)
}
