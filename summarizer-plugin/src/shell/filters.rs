//! What a step's pipes and redirections, and the cuts in its output, let one see.

use super::command::Command;
use super::run::Run;
use regex::{Regex, RegexBuilder};

const PASS_ALL: &[&str] =
    &["cat", "tee", "tr", "sort", "uniq", "less", "more", "bat", "nl", "ts", "xcpretty", "xcbeautify"];
const GREPS: &[&str] = &["grep", "egrep", "fgrep", "rg"];

/// Which of a step's lines are in the log.
#[derive(Debug, Default)]
pub struct Sight {
    /// Lines before those shown may be missing.
    pub lacks_start: bool,
    /// The end, where runners say how it went, may be missing.
    pub lacks_end: bool,
    /// Whether a `grep` got only some of the lines, so that its silence says nothing.
    pub is_searched_in_part: bool,
    searches: Vec<Search>,
}

#[derive(Debug)]
struct Search {
    pattern: Regex,
    is_inverted: bool,
}

impl Sight {
    pub fn is_whole(&self) -> bool {
        !self.lacks_start && !self.lacks_end && !self.is_searched()
    }

    pub fn is_searched(&self) -> bool {
        !self.searches.is_empty()
    }

    /// Whether any of these lines would get through the searches.
    pub fn shows(&self, lines: &str) -> bool {
        lines.lines().any(|line| {
            self.searches.iter().all(|search| search.pattern.is_match(line) != search.is_inverted)
        })
    }

    fn lose_anything(&mut self) {
        (self.lacks_start, self.lacks_end) = (true, true);
    }
}

impl Run<'_> {
    pub fn sight(&self, index: usize) -> Sight {
        let step = &self.steps[index];
        let mut filters: Vec<&Command> = step.filters.iter().map(|filter| &**filter).collect();
        let file = filters.last().copied().unwrap_or(&step.command).output_file.as_deref();
        let mut sight = Sight::default();
        if let Some(file) = file {
            // As in `make test > log; tail log`.
            let is_reader = |command: &Command| file != "/dev/null" && command.has(&[file]);
            match self.steps[index + 1..].iter().take(16).find(|later| is_reader(&later.command)) {
                Some(reader) => filters.extend(
                    [&reader.command].into_iter().chain(reader.filters.iter().map(|filter| &**filter)),
                ),
                None => sight.lose_anything(),
            }
        } else if step.command.hides_errors {
            sight.is_searched_in_part = true;
        }
        self.through(&filters, sight)
    }

    /// What a step such as `tail log` shows of a file.
    pub fn sight_of_file(&self, index: usize) -> Sight {
        let step = &self.steps[index];
        let filters: Vec<&Command> =
            [&step.command].into_iter().chain(step.filters.iter().map(|filter| &**filter)).collect();
        self.through(&filters, Sight::default())
    }

    fn through(&self, filters: &[&Command], mut sight: Sight) -> Sight {
        for (index, filter) in filters.iter().enumerate() {
            let keeps_all = |later: &&Command| PASS_ALL.contains(&later.program());
            let may_have_cut = || !filters[index + 1..].iter().all(keeps_all) || self.may_fill(filter);
            match filter.program() {
                "sort" if filters[index + 1..].iter().any(|later| later.program() == "tail") => {
                    sight.lose_anything()
                }
                _ if keeps_all(filter) => {}
                "sed" if !filter.has_letter('n') && filter.arguments().any(|word| word.starts_with("s/")) => {
                }
                "head" => sight.lacks_end |= may_have_cut(),
                "tail" => sight.lacks_start |= may_have_cut(),
                program if GREPS.contains(&program) => {
                    sight.is_searched_in_part |= sight.lacks_start || sight.lacks_end;
                    match search(filter) {
                        Some(search) => sight.searches.push(search),
                        None => sight.lose_anything(),
                    }
                }
                _ => sight.lose_anything(),
            }
        }
        if let Some(rest) = self.after_last_cut() {
            sight.lacks_start = true;
            sight.lacks_end |= rest.trim().is_empty();
        }
        sight
    }

    /// Whether the output is long enough for this `head` or `tail` to have dropped some.
    fn may_fill(&self, filter: &Command) -> bool {
        let count =
            filter.value_of(&["-n", "--lines"]).or(filter.arguments().find(|word| word.starts_with('-')));
        let is_offset =
            filter.value_of(&["-n", "--lines"]).is_some_and(|count| count.starts_with(['+', '-']));
        let Ok(limit) = count.map_or(Ok(10), |count| count.trim_start_matches(['-', 'n']).parse::<usize>())
        else {
            return true;
        };
        // Agents trim blank lines from both ends.
        let trimmed = if self.output().trim().contains("\n\n") { 2 } else { 0 };
        is_offset || self.output().lines().count() + trimmed >= limit
    }
}

/// `None` for a `grep` that prints no whole lines, stops early, or has a pattern that we cannot read.
fn search(grep: &Command) -> Option<Search> {
    let counts = ['q', 'c', 'l', 'o', 'm'].iter().any(|letter| grep.has_letter(*letter));
    if counts
        || grep.has(&["--count", "--quiet", "--only-matching"])
        || grep.value_of(&["--max-count"]).is_some()
    {
        return None;
    }
    let (mut patterns, mut operands) = (Vec::new(), Vec::new());
    let mut arguments = grep.arguments();
    while let Some(word) = arguments.next() {
        match word {
            "-e" | "--regexp" | "--" => patterns.extend(arguments.next()),
            "-A" | "-B" | "-C" => drop(arguments.next()),
            option if option.starts_with('-') && !option.contains([' ', '|']) => {}
            operand => operands.push(operand),
        }
    }
    if patterns.is_empty() {
        patterns.extend(operands.first());
    }
    let is_extended =
        matches!(grep.program(), "egrep" | "rg") || grep.has_letter('E') || grep.has_letter('P');
    let translate = |pattern: &&str| match grep.program() == "fgrep" || grep.has_letter('F') {
        true => regex::escape(pattern),
        false if is_extended => (*pattern).to_owned(),
        false => from_basic(pattern),
    };
    let pattern = patterns.iter().map(translate).collect::<Vec<_>>().join("|");
    let pattern = match () {
        () if grep.has_letter('x') => format!("^(?:{pattern})$"),
        () if grep.has_letter('w') => format!(r"\b(?:{pattern})\b"),
        () => pattern,
    };
    let ignores_case = grep.has_letter('i') || grep.has(&["--ignore-case"]);
    let pattern =
        RegexBuilder::new(&pattern).case_insensitive(ignores_case).size_limit(1 << 20).build().ok()?;
    Some(Search { pattern, is_inverted: grep.has_letter('v') || grep.has(&["--invert-match"]) })
}

/// In a basic regular expression, a backslash turns these operators on instead of off.
fn from_basic(pattern: &str) -> String {
    let is_operator = |c: char| "|(){}+?".contains(c);
    let (mut extended, mut characters) = (String::new(), pattern.chars());
    while let Some(next) = characters.next() {
        match next {
            '\\' => match characters.next() {
                Some(operator) if is_operator(operator) => extended.push(operator),
                other => extended.extend(['\\'].into_iter().chain(other)),
            },
            literal if is_operator(literal) => extended.extend(['\\', literal]),
            other => extended.push(other),
        }
    }
    extended
}
