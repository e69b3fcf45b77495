//! Which tests a command runs.

use crate::runners::Family;
use crate::shell::{Command, Place, Project, Role, Step};
use log_text::excerpt;

#[rustfmt::skip]
const NAME_OPTIONS: &[&str] = &[
    "-run", "-test.run", "-k", "-t", "--testNamePattern", "--test-name-pattern", "-g", "--grep", "--filter",
    "--tests", "--only", "-R", "-Dtest", "--example", "--gtest_filter", "--name", "--shard", "--changedSince",
];
#[rustfmt::skip]
const TARGET_OPTIONS: &[&str] = &[
    "--testPathPattern", "--testPathPatterns", "--spec", "--package", "--test", "--bin", "-pl", "--workspace", "-w",
];
#[rustfmt::skip]
const EXCLUDING_OPTIONS: &[&str] = &[
    "--deselect", "--ignore", "--ignore-glob", "-skip", "--skip", "--exclude", "--testPathIgnorePatterns",
    "--grep-invert", "--exclude-group", "--test-skip-pattern",
];
const VARIANT_OPTIONS: &[&str] =
    &["-tags", "--tags", "--features", "--project", "--config", "--group", "--tag"];
#[rustfmt::skip]
const OTHER_VALUED_OPTIONS: &[&str] = &[
    "-C", "-c", "-cp", "-o", "-n", "-j", "-W", "-timeout", "--timeout", "-count", "-parallel", "-coverprofile",
    "-coverpkg", "-bench", "-exec", "--cov", "--cov-report", "--junitxml", "--rootdir", "--tb", "--maxfail",
    "--reporter", "--require", "--import", "--loader", "--outputFile", "--format", "--manifest-path", "--target",
    "--target-dir", "--test-dir", "--test-threads", "--prefix", "--dir", "--cwd", "--env", "--color", "--profile",
];
/// Flags after which a bare word is no value of theirs.
#[rustfmt::skip]
const FLAGS: &[&str] = &[
    "--", "-v", "-q", "-x", "--run", "--lib", "--release", "--quiet", "--verbose", "--nocapture", "--all-features",
    "--locked", "--offline", "--exact", "--silent", "--runInBand", "--ci", "--globals",
];
/// Words of a command that say "run the tests", and not which.
const VERBS: &[&str] =
    &["test", "t", "run", "run-script", "task", "nextest", "manage.py", "llvm-cov", "discover", "artisan"];
/// A project keeps all its tests in one of these.
const ALL_TESTS: &[&str] = &["tests", "test", "spec", "src", "__tests__"];
/// A variable with one of these in its name switches more tests on.
const SWITCHES: &[&str] = &["E2E", "INTEGRATION", "SLOW", "LIVE", "RUN_"];

/// What one call ran, which is one scope unless it ran a runner several times over.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Suite {
    /// How it was started, such as `pytest` or `npm test`. Redacted.
    pub launcher: String,
    /// Whether a task or script chose the tests, so that we do not know which they are.
    pub is_task: bool,
    pub family: Option<Family>,
    pub scopes: Vec<Scope>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scope {
    pub directory: Place,
    /// None is everything in the directory.
    pub targets: Vec<Target>,
    /// Filters on the tests' names, of which one must match.
    pub names: Vec<String>,
    /// Names, paths and marks that are left out.
    pub excluded: Vec<String>,
    /// Tags, features and the like, which switch on tests that do not run otherwise.
    pub variants: Vec<String>,
    /// Whether the tests that run without them are left out.
    pub is_only_variants: bool,
    /// Whether Go's race detector was on.
    pub finds_races: bool,
    /// Whether Go's slow tests skip themselves.
    pub is_short: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Path {
        /// As [`Place::path`] gives it.
        path: String,
        as_typed: String,
        /// Go takes the folders below only when it is told to.
        is_deep: bool,
        /// As in `a.py::test_b`.
        test: Option<String>,
    },
    /// A package, a module or part of a path.
    Word(String),
}

impl Suite {
    pub fn directory(&self) -> &Place {
        &self.scopes[0].directory
    }

    pub fn is_narrow(&self) -> bool {
        self.scopes.iter().all(Scope::is_narrow)
    }

    /// Whether its tests run without a check of the code's types.
    pub fn is_interpreted(&self) -> bool {
        matches!(self.family, Some(Family::Python | Family::JavaScript | Family::Ruby | Family::Php))
    }

    /// Whether it is the same command in the same place, whatever its options for output.
    pub fn is_same(&self, other: &Suite) -> bool {
        self.launcher == other.launcher && self.scopes == other.scopes
    }

    /// The suite of one step, which runs in the absolute `directory`.
    pub fn of(step: &Step, directory: &str, project: &Project) -> Suite {
        let command = &step.command;
        let runner = if let Role::Test(runner) = step.role { runner } else { None };
        let launcher = match runner {
            Some(runner) => {
                let is_own = |name: &&&str| command.program() == name.split(' ').next().unwrap_or_default();
                let mut own = runner.commands.iter().filter(is_own);
                let exact = own.clone().find(|name| name.split(' ').skip(1).all(|word| command.has(&[word])));
                exact.or(own.next()).map_or_else(|| command.label(), |name| (*name).to_owned())
            }
            // An interpreter's script picks the tests, as a runner's file does.
            None if command.subcommands().get(1).is_some_and(|script| Family::of_file(script).is_some()) => {
                command.program().into()
            }
            None => command.label(),
        };
        let mut scope = Scope { directory: project.place(directory), ..Scope::default() };
        let family = runner.and_then(|runner| runner.family);
        if matches!(step.role, Role::Test(_) | Role::Task) {
            scope.read(command, &launcher, family, |path| project.place(&project.absolute(directory, path)));
        }
        Suite { launcher: excerpt(&launcher, 60), is_task: runner.is_none(), family, scopes: vec![scope] }
    }
}

impl Scope {
    pub fn is_narrow(&self) -> bool {
        !self.names.is_empty() || !self.excluded.is_empty() || !self.takes_every_file()
    }

    pub fn takes_every_file(&self) -> bool {
        self.targets.is_empty() || self.targets.iter().any(Target::is_everything)
    }

    fn read(
        &mut self,
        command: &Command,
        launcher: &str,
        family: Option<Family>,
        place: impl Fn(&str) -> Place,
    ) {
        let is_switch = |assignment: &&String| {
            let (name, value) = assignment.split_once('=').unwrap_or_default();
            matches!(value, "1" | "true") && SWITCHES.iter().any(|switch| name.contains(switch))
        };
        self.variants.extend(command.assignments.iter().filter(is_switch).cloned());
        let picks_packages = matches!(command.program(), "pnpm" | "turbo" | "yarn");
        let (mut words, mut follows_option) = (command.arguments().peekable(), false);
        while let Some(word) = words.next() {
            let (option, attached) =
                word.split_once('=').map_or((word, None), |(option, value)| (option, Some(value)));
            let mut value =
                || attached.or_else(|| words.next_if(|next| !next.starts_with('-'))).map(str::to_owned);
            match (option, family) {
                _ if !word.starts_with('-') => {
                    let is_verb =
                        VERBS.contains(&word) && family != Some(Family::Python) || word == "discover";
                    if !(is_verb || launcher.split(' ').any(|part| part == word) || attached.is_some()) {
                        self.add_operand(word, follows_option, family, &place);
                    }
                }
                ("-race", _) => self.finds_races = true,
                ("-short", _) => self.is_short = true,
                ("--lib" | "--doc" | "--bins", Some(Family::Rust)) => {
                    self.targets.push(Target::Word(word.into()))
                }
                ("--ignored" | "--include-ignored", _) => {
                    self.variants.push("ignored".into());
                    self.is_only_variants = option == "--ignored";
                }
                ("--onlyChanged" | "--changed" | "--findRelatedTests", _) => self.names.push(word.into()),
                ("--workspace" | "--test", _)
                    if launcher.starts_with("cargo") == (option == "--workspace") => {}
                ("-p", Some(Family::Rust)) => self.targets.extend(value().map(Target::Word)),
                ("--filter", _) if picks_packages => self.targets.extend(value().map(Target::Word)),
                ("-s", _) if launcher == "unittest" => {
                    value().iter().for_each(|path| self.add_path(path, family, &place))
                }
                ("-p", _) if launcher == "unittest" => {
                    self.targets.extend(value().map(|glob| Target::Word(glob.replace('*', ""))))
                }
                ("-p" | "-t", Some(Family::Python)) | ("-p", _) => drop(value()),
                ("-m", Some(Family::Python)) => match value().unwrap_or_default() {
                    marks if marks.contains("not ") => self.excluded.push(marks),
                    marks => self.names.push(marks),
                },
                ("-e", Some(Family::Ruby)) | ("-E", Some(Family::Rust)) => self.names.extend(value()),
                ("-E", Some(Family::C)) => self.excluded.extend(value()),
                _ if NAME_OPTIONS.contains(&option) => {
                    value().iter().for_each(|filter| self.add_filter(filter))
                }
                _ if TARGET_OPTIONS.contains(&option) => self.targets.extend(value().map(Target::Word)),
                _ if EXCLUDING_OPTIONS.contains(&option) => self.excluded.extend(value()),
                _ if VARIANT_OPTIONS.contains(&option) => self.variants.extend(value()),
                _ if OTHER_VALUED_OPTIONS.contains(&option) => drop(value()),
                _ => {
                    follows_option = attached.is_none() && !FLAGS.contains(&word);
                    continue;
                }
            }
            follows_option = false;
        }
        if family == Some(Family::Go) && self.targets.is_empty() && launcher == "go test" {
            self.add_path(".", family, &place);
        }
    }

    fn add_operand(
        &mut self,
        word: &str,
        follows_option: bool,
        family: Option<Family>,
        place: &impl Fn(&str) -> Place,
    ) {
        let is_module = !word.contains('/')
            && word.contains('.')
            && Family::of_file(word.split(':').next().unwrap_or(word)).is_none();
        match family {
            _ if word.starts_with(|c: char| c.is_ascii_digit()) => {}
            Some(Family::Rust) if !follows_option || word.contains("::") => self.names.push(word.into()),
            _ if word.contains('/') || word.starts_with('.') || ALL_TESTS.contains(&word) => {
                self.add_path(word, family, place)
            }
            _ if word.contains('.') && !is_module => self.add_path(word, family, place),
            _ if !follows_option => self.targets.push(Target::Word(word.into())),
            _ => {}
        }
    }

    fn add_path(&mut self, word: &str, family: Option<Family>, place: &impl Fn(&str) -> Place) {
        let (file, test) =
            word.split_once(':').map_or((word, None), |(file, rest)| (file, rest.rsplit(':').next()));
        let folder = file.strip_suffix("...");
        let is_deep = folder.is_some() || family != Some(Family::Go);
        let path = place(folder.unwrap_or(file)).path().to_owned();
        // RSpec and ExUnit select by a line's number, which tells nothing of the name.
        let test = test.filter(|test| !test.starts_with(char::is_numeric)).map(str::to_owned);
        self.targets.push(Target::Path { path, as_typed: word.into(), is_deep, test });
    }

    /// Takes a filter such as `^(a|b)$`, `a or b` or `not a and not b`.
    fn add_filter(&mut self, filter: &str) {
        let bare = filter.trim_start_matches('^').trim_end_matches('$');
        let bare = bare.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(bare);
        if let Some(negated) =
            bare.strip_prefix("not (").or(bare.strip_prefix("(?!")).or(bare.strip_prefix(['-', '!']))
        {
            let names = negated.split(['|', ')', '(', ':']).flat_map(|part| part.split(" or "));
            return self.excluded.extend(
                names
                    .map(|name| name.trim_matches(['.', '*', ' ']).to_owned())
                    .filter(|name| !name.is_empty()),
            );
        }
        for alternative in bare.split(|c| c == '|' && !bare.contains('(')).flat_map(|part| part.split(" or "))
        {
            // .NET's `FullyQualifiedName~a` and `Name!=a`.
            if let Some((property, name)) = alternative.split_once(['~', '=']) {
                if property.ends_with('!') { &mut self.excluded } else { &mut self.names }.push(name.into());
                continue;
            }
            let (negated, wanted): (Vec<&str>, Vec<&str>) =
                alternative.split(" and ").partition(|part| part.starts_with("not "));
            self.excluded.extend(negated.iter().map(|part| part["not ".len()..].to_owned()));
            self.names.extend(Some(wanted.join(" and ")).filter(|name| !matches!(&**name, "" | "." | ".*")));
        }
    }
}

impl Target {
    pub fn is_everything(&self) -> bool {
        let Target::Path { as_typed, is_deep, .. } = self else { return false };
        let bare = as_typed.trim_start_matches("./").trim_end_matches(['.', '/']);
        *is_deep && (bare.is_empty() || ALL_TESTS.contains(&bare))
    }

    pub fn as_typed(&self) -> &str {
        let (Target::Path { as_typed: text, .. } | Target::Word(text)) = self;
        text
    }
}
