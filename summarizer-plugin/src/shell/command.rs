use super::programs::TASK_RUNNERS;

/// Global options whose value is not the subcommand.
#[rustfmt::skip]
const OPTIONS_WITH_VALUES: &[&str] = &[
    "-C", "-c", "-f", "-F", "-w", "-R", "--git-dir", "--work-tree", "--prefix", "--filter", "--dir", "--cwd",
    "--workspace", "--repo", "--manifest-path", "--config", "-pl", "workspace",
];

/// One simple command, without wrappers such as `env` or `uv run`.
#[derive(Clone, Debug, Default)]
pub struct Command {
    /// Unquoted. The first is the program, without its folder.
    pub words: Vec<String>,
    /// The program's path, if it was named by one, as a project's own scripts are.
    pub path: Option<String>,
    /// A here-document or here-string.
    pub input: String,
    /// Where standard output goes, if it is redirected.
    pub output_file: Option<String>,
    /// Whether it goes to that file's end.
    pub appends: bool,
    pub hides_errors: bool,
    /// Whether a wrapper such as `timeout` may end it early.
    pub has_time_limit: bool,
    /// Whether it runs behind a program that may shorten its output and swallow its exit status.
    pub is_relayed: bool,
    /// Whether a program such as `xargs` runs it once for each of its inputs.
    pub is_repeated: bool,
    /// Variables set before the program, or alone.
    pub assignments: Vec<String>,
}

impl Command {
    pub fn program(&self) -> &str {
        self.words.first().map_or("", String::as_str)
    }

    pub fn arguments(&self) -> impl Iterator<Item = &str> + Clone {
        self.words.iter().skip(1).map(String::as_str)
    }

    /// The arguments that are no options, apart from the values of `options_with_values`.
    pub fn operands(&self, options_with_values: &[&str]) -> Vec<&str> {
        let is_operand =
            |pair: &&[String]| !pair[1].starts_with('-') && !options_with_values.contains(&&*pair[0]);
        self.words.windows(2).filter(is_operand).map(|pair| pair[1].as_str()).collect()
    }

    pub fn has(&self, flags: &[&str]) -> bool {
        self.arguments().any(|word| flags.contains(&word))
    }

    /// Whether a one-letter option is given, also in a cluster such as `-qam`.
    pub fn has_letter(&self, letter: char) -> bool {
        let clusters = self.arguments().filter_map(|word| word.strip_prefix('-'));
        clusters
            .filter(|letters| letters.chars().all(|c| c.is_ascii_alphanumeric()))
            .any(|letters| letters.contains(letter))
    }

    /// The value of `--name value` or `--name=value`.
    pub fn value_of(&self, names: &[&str]) -> Option<&str> {
        self.words.iter().enumerate().skip(1).find_map(|(index, word)| match word.split_once('=') {
            Some((name, value)) if names.contains(&name) => Some(value),
            _ => self.words.get(index + 1).map(String::as_str).filter(|_| names.contains(&word.as_str())),
        })
    }

    /// The words that are no options: the program, then its subcommands and targets.
    pub fn subcommands(&self) -> Vec<&str> {
        let mut path = Vec::with_capacity(self.words.len());
        path.push(self.program());
        let mut arguments = self.arguments().take_while(|word| *word != "--");
        while let Some(word) = arguments.next() {
            if OPTIONS_WITH_VALUES.contains(&word) {
                arguments.next();
            } else if !word.starts_with(['-', '+']) && !word.contains('=') {
                path.push(word);
            }
        }
        path
    }

    /// Whether the project, and not the command, says which tools it runs.
    pub fn runs_a_task(&self) -> bool {
        TASK_RUNNERS.contains(&self.program())
    }

    /// Whether it runs several suites and goes on after one fails, with no last word that would tell of it.
    pub fn keeps_going(&self) -> bool {
        self.is_repeated
            || self.runs_a_task()
                && self.has(&["--workspaces", "-ws", "--no-bail", "foreach", "-k", "--keep-going"])
            || self.hides_errors && self.has(&["--no-fail-fast"])
    }

    /// What follows `git`, if that is the program.
    pub fn git_subcommand(&self) -> Option<&str> {
        (self.program() == "git").then(|| self.subcommands().get(1).copied())?
    }

    /// The program and its first subcommands, such as `npm run build`.
    pub fn label(&self) -> String {
        let path = self.subcommands();
        // A script's name alone, such as `run`, may say nothing.
        if let (Some(script), [_]) = (&self.path, &path[..]) {
            let start = script.rmatch_indices('/').nth(2).map_or(0, |(index, _)| index + 1);
            return script[start..].trim_start_matches("./").to_owned();
        }
        let is_name = |word: &&&str| word.len() < 40 && !word.contains([' ', '\n']) && !word.starts_with('.');
        let count = if matches!(path.get(1), Some(&("run" | "pr" | "release"))) { 3 } else { 2 };
        let rest = path[1..].iter().take(count - 1).take_while(is_name);
        path[..1].iter().chain(rest).copied().collect::<Vec<_>>().join(" ")
    }
}
