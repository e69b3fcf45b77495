/// Runners of one family test the same code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Rust,
    Go,
    Python,
    JavaScript,
    Java,
    DotNet,
    Ruby,
    Php,
    Elixir,
    Swift,
    C,
    Dart,
}

impl Family {
    /// The family whose tests alone a source file can affect. `None` for a file that any may read.
    pub fn of_file(path: &str) -> Option<Family> {
        Some(match path.rsplit_once('.')?.1 {
            "go" => Family::Go,
            "py" | "pyi" => Family::Python,
            "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "vue" | "svelte" | "css" | "scss" => {
                Family::JavaScript
            }
            "java" | "kt" | "scala" => Family::Java,
            "cs" | "fs" => Family::DotNet,
            "rb" => Family::Ruby,
            "php" => Family::Php,
            "ex" | "exs" => Family::Elixir,
            "swift" => Family::Swift,
            "dart" => Family::Dart,
            // Rust and C are also linked into other languages.
            _ => return None,
        })
    }
}

#[derive(Debug)]
pub struct Runner {
    /// `None` for a format that programs in any language print.
    pub family: Option<Family>,
    /// A program, then subcommands or options that it must have.
    pub commands: &'static [&'static str],
    /// Output with none of these is not this runner's, so its patterns need not even be compiled.
    pub hints: &'static [&'static str],
    pub lines: &'static [(Line, &'static str)],
    /// The rest is to try a `grep` on. First, what every passing run prints.
    pub prints_on_pass: &'static str,
    /// What it always prints when a test fails: one text for each form that this can take.
    pub prints_on_failure: &'static [&'static str],
    /// The same for code that does not build or load.
    pub prints_when_broken: &'static [&'static str],
}

impl PartialEq for Runner {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Line {
    /// The result of the whole run: a pass, unless it counts failures.
    Summary,
    /// The same for one package or binary, of which more may follow.
    Part,
    /// A part that passed and counts as a package, because it does not count tests.
    Package,
    /// How many passed in the whole run. Failures, if any, are on another line.
    Passes,
    /// The build tool succeeded, which is a pass only if it was asked to test.
    ToolSucceeded,
    /// Only numbers.
    Count,
    /// The run failed. A `package` is that of the failed tests above the line.
    Failure,
    /// One test failed. A passing test can print the like.
    FailedTest,
    PassedTest,
    SkippedTest,
    /// The `file` of the tests below the line.
    Heading,
    /// The `file` of a test that failed nearby.
    Trace,
    /// The run ended at a failure, with tests left.
    StoppedEarly,
    NoTests,
}
