//! Programs that only run another.

use super::command::Command;
use super::roles::Role;

/// Each is followed by its own options, and then by the command that matters.
#[rustfmt::skip]
const WRAPPERS: &[&str] = &[
    "env", "time", "timeout", "gtimeout", "nice", "ionice", "nohup", "sudo", "exec", "stdbuf", "unbuffer",
    "xvfb-run", "caffeinate", "cross-env", "dotenv", "rtk proxy", "rtk test", "rtk err", "rtk", "npx", "bunx", "pnpx", "uvx", "corepack", "xcrun",
    "valgrind", "c8", "nyc", "spring", "uv run", "poetry run", "pipenv run", "pdm run", "hatch run",
    "rye run", "pixi run", "pipx run", "conda run", "mamba run", "micromamba run", "coverage run",
    "bundle exec", "composer exec", "npm exec", "pnpm exec", "pnpm dlx", "yarn exec", "yarn dlx", "bun x",
    "mise exec", "mise x", "asdf exec", "direnv exec", "nix develop", "nix shell", "rustup run", "devbox run",
    "docker run", "docker exec", "docker compose", "docker-compose", "podman run", "podman exec",
    "kubectl exec", "ssh",
];
/// Their options take values, so their command is the first word that is a program with a result.
const SEARCHED: &[&str] =
    &["docker", "docker-compose", "podman", "kubectl", "ssh", "nix", "rustup", "direnv"];
#[rustfmt::skip]
const OPTIONS_WITH_VALUES: &[&str] = &[
    "-u", "-k", "-s", "-n", "-p", "-e", "-f", "-C", "--with", "--python", "--project", "--directory",
    "--extra", "--group", "--package", "--from", "--env-file", "--name", "--source", "--signal",
];
/// These shorten the output for an agent, and may answer with an exit status of their own.
const RELAYS: &[&str] = &["rtk"];
/// After one of these, a runner's name is that of a package or a page.
const NAMING_WORDS: &[&str] =
    &["install", "uninstall", "add", "remove", "show", "info", "help", "man", "update"];
const SHELLS: &[&str] = &["sh", "bash", "zsh", "dash"];
const MAX_SEARCHED_WORDS: usize = 40;
const MAX_RELAY_WORDS: usize = 8;
const MAX_LAYERS: usize = 8;

pub fn unwrap(command: &mut Command) {
    for _ in 0..MAX_LAYERS {
        let count = command.words.iter().take_while(|word| is_assignment(word)).count();
        command.assignments.extend(command.words.drain(..count));
        if let Some(first) = command.words.first_mut() {
            command.path = first.contains('/').then(|| first.clone());
            *first = program_name(first).to_owned();
        }
        command.has_time_limit |= command.program().ends_with("timeout");
        let repeats = matches!(command.program(), "xargs" | "parallel");
        let known = wrapped_at(command);
        let Some(start) = known.or_else(|| relayed_at(command)) else { return };
        command.is_relayed |= known.is_none() || RELAYS.contains(&command.program());
        command.is_repeated |= repeats;
        command.words.drain(..start);
    }
}

/// The script that a command such as `bash -c` runs.
pub fn inner_script(command: &Command) -> Option<&str> {
    if command.program() == "ssh" {
        return command.words.last().map(String::as_str).filter(|last| last.contains(' '));
    }
    if !SHELLS.contains(&command.program()) {
        return None;
    }
    let is_flag = |word: &&str| word.starts_with('-') && !word.starts_with("--") && word.contains('c');
    command
        .arguments()
        .skip_while(|word| !is_flag(word))
        .nth(1)
        .or(Some(command.input.as_str()).filter(|input| !input.is_empty()))
}

fn is_assignment(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, _)| {
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    })
}

/// `python` for `.venv/bin/python3.12`, `jest` for `jest@29`.
fn program_name(word: &str) -> &str {
    let name = word.rsplit('/').next().unwrap_or(word);
    let name = name.split_once('@').map_or(name, |(name, _)| name).trim_end_matches(".exe");
    match name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
        "python" | "py" | "pypy" => "python",
        _ => name,
    }
}

/// Where the wrapped command starts, if this is a wrapper.
fn wrapped_at(command: &Command) -> Option<usize> {
    let (words, program) = (&command.words, command.program());
    if program == "python" {
        let options = command.arguments().take_while(|word| word.starts_with('-') || !word.contains('.'));
        return options.take(6).position(|word| word == "-m").map(|index| index + 2);
    }
    if program == "php" && words.get(1).is_some_and(|script| script.contains("bin/")) {
        return Some(1);
    }
    let matches = |wrapper: &&&str| {
        wrapper.as_bytes().first() == program.as_bytes().first()
            && wrapper
                .split(' ')
                .enumerate()
                .all(|(index, part)| words.get(index).is_some_and(|word| word == part))
    };
    let mut start = WRAPPERS.iter().find(matches)?.split(' ').count();
    if SEARCHED.contains(&program) {
        // A container that is left running gives no result.
        let end = words.iter().position(|word| word == "-d" || word == "--detach").unwrap_or(words.len());
        return (start + 1..end.min(MAX_SEARCHED_WORDS)).find(|&index| {
            let inner = starting_at(words, index);
            let is_value = OPTIONS_WITH_VALUES.contains(&words[index - 1].as_str());
            let is_wrapper = !SEARCHED.contains(&inner.program()) && wrapped_at(&inner).is_some();
            !is_value
                && (SHELLS.contains(&inner.program())
                    || is_wrapper
                    || matches!(Role::of(&inner), Role::Test(_) | Role::Check(_)))
        });
    }
    while let Some(word) = words.get(start) {
        let is_setting =
            word.starts_with(|c: char| c.is_ascii_digit()) || program == "mise" && word.contains('@');
        match word.as_str() {
            "--" | "-m" => return Some(start + 1),
            option if OPTIONS_WITH_VALUES.contains(&option) => start += 2,
            option if option.starts_with('-') || is_setting => start += 1,
            _ => return Some(start),
        }
    }
    None
}

/// Where a test command or a commit starts among the arguments of a program that we do not know.
fn relayed_at(command: &Command) -> Option<usize> {
    let words = &command.words;
    if words.len() < 2 || !Role::is_unknown(command) {
        return None;
    }
    let candidates = 1..words.len().min(MAX_RELAY_WORDS);
    candidates.take_while(|index| !NAMING_WORDS.contains(&&*words[index - 1])).find(|&index| {
        let inner = starting_at(words, index);
        matches!(Role::of(&inner), Role::Test(_) | Role::Commit | Role::Push)
            || wrapped_at(&inner).is_some_and(|start| {
                start < inner.words.len()
                    && matches!(Role::of(&starting_at(&inner.words, start)), Role::Test(_))
            })
    })
}

fn starting_at(words: &[String], index: usize) -> Command {
    let rest = words[index + 1..].iter().take(8).cloned();
    Command {
        words: [program_name(&words[index]).to_owned()].into_iter().chain(rest).collect(),
        ..Command::default()
    }
}
