//! The programs that we know, by what they are for. Each is a program, then subcommands that it must have.

#[rustfmt::skip]
pub const SETUP: &[&str] = &[
    "", "cd", "pushd", "popd", "export", "unset", "set", "source", ".", "echo", "printf", "true", ":",
    "mkdir", "rm", "sleep", "clear", "ulimit", "git add", "git stash", "nvm use", "touch", "chmod", "trap",
    "wait", "cp", "mv", "git mv", "git rm", "exit",
];
#[rustfmt::skip]
pub const PROBES: &[&str] = &[
    "ls", "cat", "head", "tail", "grep", "rg", "ag", "find", "fd", "sed", "awk", "wc", "which", "type",
    "command", "test", "[", "[[", "diff", "cmp", "stat", "file", "pwd", "tree", "nl", "jq", "ps", "pgrep",
    "pkill", "kill", "lsof", "du", "df", "date", "less", "bat", "sort", "cut", "curl", "wget", "egrep",
    "git fetch", "git rev-list", "git merge-base", "git reflog", "git ls-remote", "git check-ignore",
    "gh pr list", "gh issue", "git status", "git diff", "git log", "git show", "git grep", "git branch",
    "git blame", "git rev-parse", "git config", "git ls-files", "git remote", "gh pr view", "gh pr diff",
    "gh api", "go doc", "go list", "go env",
];
#[rustfmt::skip]
pub const BUILDS: &[&str] = &[
    "cargo build", "cargo check", "go build", "vite build", "next build", "webpack", "dotnet build",
    "swift build", "mix compile", "cmake --build", "ninja", "javac", "gcc", "g++", "cc", "clang", "clang++",
    "rustc", "docker build", "mvn compile", "mvnw compile", "bazel build",
];
#[rustfmt::skip]
pub const LINTS: &[&str] = &[
    "cargo clippy", "go vet", "golangci-lint run", "staticcheck", "eslint", "biome check", "biome lint",
    "oxlint", "ruff check", "flake8", "pylint", "rubocop", "phpstan", "mix credo", "swiftlint", "shellcheck",
    "biome ci", "stylelint", "deno lint", "ktlint", "actionlint", "markdownlint", "pre-commit run",
];
#[rustfmt::skip]
pub const TYPE_CHECKS: &[&str] = &[
    "tsc", "tsgo", "vue-tsc", "svelte-check", "deno check", "mypy", "pyright", "basedpyright", "ty check",
    "pyre", "mix dialyzer", "srb tc", "flow check",
];
/// They change no behaviour. With an option such as `--check` they are lints.
#[rustfmt::skip]
pub const FORMATTERS: &[&str] = &[
    "cargo fmt", "rustfmt", "gofmt", "go fmt", "goimports", "gofumpt", "prettier", "biome format", "deno fmt",
    "black", "isort", "ruff format", "clang-format", "mix format", "dotnet format", "swiftformat", "shfmt",
    "terraform fmt", "zig fmt", "dart format",
];
#[rustfmt::skip]
pub const CI_VIEWS: &[&str] = &[
    "gh pr checks", "gh pr status", "gh run list", "gh run view", "gh run watch", "glab ci", "glab pipeline",
];
#[rustfmt::skip]
pub const RELEASES: &[&str] = &[
    "gh release create", "cargo publish", "npm publish", "pnpm publish", "yarn publish", "bun publish",
    "twine upload", "uv publish", "poetry publish", "gem push", "mix hex.publish", "dotnet nuget push",
    "docker push", "goreleaser release", "changeset publish",
];
#[rustfmt::skip]
pub const TASK_RUNNERS: &[&str] = &[
    "make", "gmake", "just", "task", "mise", "npm", "pnpm", "yarn", "bun", "deno", "turbo", "nx", "lerna",
    "rake", "composer", "gradle", "gradlew", "mvn", "mvnw", "sbt", "bazel", "poe", "invoke", "nox", "hatch",
    "mage", "meson", "zig", "stack", "cabal", "lein", "dune", "gleam", "rebar3", "forge", "crystal",
];
pub const INTERPRETERS: &[&str] =
    &["sh", "bash", "zsh", "python", "node", "ruby", "php", "tsx", "perl", "Rscript", "lua"];
/// With these, a command only describes what it would do.
#[rustfmt::skip]
pub const DRY: &[&str] = &[
    "--help", "-h", "--version", "--dry-run", "--list", "-list", "--collect-only", "--co", "--listTests",
    "--list-tests", "--gtest_list_tests", "--showConfig", "--fixtures", "--show-only", "--markers", "--setup-plan",
    "--setup-only", "--list-suites", "--list-groups",
];
