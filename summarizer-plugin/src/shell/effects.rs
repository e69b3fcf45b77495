//! What a step plainly does to files, if it runs.

use super::command::Command;
use super::programs::INTERPRETERS;
use super::roles::Role;
use super::scripts;
use super::step::Step;

/// Paths are as the command spells them.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Write(String),
    Edit(String),
    /// An edit in place that keeps the old text under this name.
    Backup {
        of: String,
        to: String,
    },
    Delete {
        path: String,
        is_folder: bool,
    },
    Move {
        from: String,
        to: String,
    },
    Copy {
        from: String,
        to: String,
    },
    /// Puts a file back as git has it.
    Revert(String),
    /// Changes files that the command does not name.
    Unnamed,
    Stash {
        holds_code: bool,
    },
    Unstash,
}

/// Few steps need the call's `output`, which can be long.
pub fn effects<'a>(step: &Step, output: impl Fn() -> &'a str + Copy) -> Vec<Effect> {
    let mut effects = own_effects(&step.command, output);
    for filter in &step.filters {
        match filter.program() {
            "xargs" if runs_an_editor(filter) => effects.push(Effect::Unnamed),
            "git" | "patch" => effects.extend(own_effects(
                &Command { input: step.command.input.clone(), ..(**filter).clone() },
                output,
            )),
            _ => {}
        }
    }
    // What a test or a build prints is a log of it, wherever that goes.
    if !step.role.has_result() || step.role == Role::Task {
        for command in [&step.command].into_iter().chain(step.filters.iter().map(|filter| &**filter)) {
            let teed = if command.program() == "tee" { command.operands(&[]) } else { Vec::new() };
            let appends = command.appends || command.program() == "tee" && command.has_letter('a');
            let files = teed.into_iter().chain(command.output_file.as_deref()).map(str::to_owned);
            effects.extend(files.map(if appends { Effect::Edit } else { Effect::Write }));
        }
    }
    effects
}

fn own_effects<'a>(command: &Command, output: impl Fn() -> &'a str) -> Vec<Effect> {
    match command.program() {
        "sed" | "gsed" | "perl" | "ruby" if edits_in_place(command) => in_place(command),
        "awk" | "gawk" if command.has(&["inplace"]) => {
            edits(command.operands(&["-i", "-v", "-F"]).into_iter().skip(1))
        }
        "ed" | "ex" | "truncate" => {
            edits(command.operands(&["-c", "--size"]).into_iter().filter(|word| word.contains('.')))
        }
        "yq" if command.has(&["-i", "--inplace"]) => edits(command.operands(&[]).pop()),
        "dd" => writes(command.value_of(&["of"])),
        "curl" => writes(command.value_of(&["-o", "--output"])),
        "wget" => writes(command.value_of(&["-O"])),
        "ast-grep" | "sg" | "comby" | "fastmod"
            if command.has(&["-U", "--update-all", "-in-place", "--accept-all"]) =>
        {
            vec![Effect::Unnamed]
        }
        "rsync" if !command.has(&["-n", "--dry-run"]) => {
            edits(command.operands(&["-e", "--exclude"]).pop().filter(|target| !target.contains(':')))
        }
        "find" if command.has(&["-delete"]) => {
            let found = command
                .operands(&[])
                .first()
                .zip(command.value_of(&["-name"]))
                .map(|(folder, name)| format!("{folder}/{name}"));
            deletions(found.as_deref().as_slice(), false)
        }
        "sd" => edits(command.operands(&["-f", "-n"]).into_iter().skip(2)),
        "rm" | "unlink" | "trash" => {
            deletions(&command.operands(&[]), command.has_letter('r') || command.has_letter('R'))
        }
        "mv" => transfers(&command.operands(&[]), |from, to| Effect::Move { from, to }),
        "cp" | "install" | "ln" => {
            transfers(&command.operands(&["-m", "-o", "-g"]), |from, to| Effect::Copy { from, to })
        }
        "patch" | "apply_patch" => patched(command, output()),
        "find" | "fd" if runs_an_editor(command) => vec![Effect::Unnamed],
        "git" => by_git(command, output),
        program if INTERPRETERS.contains(&program) || matches!(program, "bun" | "deno") => {
            let program = command.value_of(&["-c", "-e", "--eval", "-r"]).unwrap_or(&command.input);
            scripts::written_files(program)
                .into_iter()
                .map(|file| file.map_or(Effect::Unnamed, Effect::Edit))
                .collect()
        }
        _ => Vec::new(),
    }
}

/// The suffix for backups, if it is an option such as `-i`, `-pi` or `-i.bak`.
fn in_place_suffix(word: &str) -> Option<&str> {
    let (letters, suffix) =
        word.strip_prefix("--in-place").map(|rest| ("", rest)).or(word.strip_prefix('-')?.split_once('i'))?;
    letters.chars().all(|c| "0Ernpslwz".contains(c)).then(|| suffix.trim_start_matches('='))
}

fn edits_in_place(command: &Command) -> bool {
    command.arguments().any(|word| in_place_suffix(word).is_some())
}

fn runs_an_editor(command: &Command) -> bool {
    command.has(&["sed", "gsed", "perl"]) && edits_in_place(command)
}

fn in_place(command: &Command) -> Vec<Effect> {
    let takes_script = |word: &str| {
        word == "-f"
            || word == "--expression"
            || word.starts_with('-') && word.len() < 6 && word.ends_with('e')
    };
    let options: Vec<&str> = command.arguments().filter(|word| takes_script(word)).collect();
    let mut operands = command.operands(&options);
    // BSD's `sed -i` takes its suffix as a word of its own.
    let apart = command.value_of(&["-i"]).filter(|word| word.is_empty() || matches!(*word, ".bak" | ".orig"));
    operands.retain(|word| Some(*word) != apart);
    let suffix =
        apart.or(command.arguments().find_map(in_place_suffix)).filter(|suffix| suffix.starts_with('.'));
    let files = operands.into_iter().skip(usize::from(options.is_empty()));
    let backup = |path: &str| Some(Effect::Backup { of: path.into(), to: [path, suffix?].concat() });
    files.flat_map(|path| backup(path).into_iter().chain([Effect::Edit(path.into())])).collect()
}

fn stash(command: &Command) -> Effect {
    let operands = command.operands(&["-m", "--message", "-C"]);
    let paths: Vec<&str> =
        operands.into_iter().filter(|word| !matches!(*word, "git" | "stash" | "push")).collect();
    Effect::Stash {
        holds_code: paths.is_empty()
            || command.has(&["save"])
            || paths.iter().any(|path| log_text::is_code(path)),
    }
}

fn edits<'a>(paths: impl IntoIterator<Item = &'a str>) -> Vec<Effect> {
    paths.into_iter().map(|path| Effect::Edit(path.into())).collect()
}

fn writes(path: Option<&str>) -> Vec<Effect> {
    path.filter(|path| *path != "-").map(|path| Effect::Write(path.into())).into_iter().collect()
}

fn deletions(paths: &[&str], is_folder: bool) -> Vec<Effect> {
    paths.iter().map(|path| Effect::Delete { path: (*path).into(), is_folder }).collect()
}

fn transfers(operands: &[&str], effect: fn(String, String) -> Effect) -> Vec<Effect> {
    let Some((target, sources)) = operands.split_last() else { return Vec::new() };
    let name = |path: &str| path.trim_end_matches('/').rsplit('/').next().unwrap_or_default().to_owned();
    let transfer = |source: &&str| {
        let is_file_into_folder =
            name(source).contains('.') && !name(target).contains('.') && !target.starts_with("/tmp/");
        let is_folder = sources.len() > 1 || target.ends_with(['/', '.']) || is_file_into_folder;
        effect(
            (*source).into(),
            if is_folder { format!("{target}/{}", name(source)) } else { (*target).into() },
        )
    };
    sources.iter().map(transfer).collect()
}

fn patched(command: &Command, output: &str) -> Vec<Effect> {
    if command.has(&["--check", "--stat", "--cached", "--dry-run"]) {
        return Vec::new();
    }
    let named = |line: &str| {
        let path = |prefix| {
            Some(line.strip_prefix(prefix)?.split('\t').next()?.trim_matches(['\'', ' ']).to_owned())
        };
        let edited = path("+++ b/").or(path("*** Update File: ")).or(path("patching file "));
        let deleted = || Some(Effect::Delete { path: path("*** Delete File: ")?, is_folder: false });
        edited.map(Effect::Edit).or(path("*** Add File: ").map(Effect::Write)).or_else(deleted)
    };
    let patch = command.arguments().find(|word| word.contains('\n')).unwrap_or(&command.input);
    let reported = output.lines().filter(|line| line.starts_with("patching file "));
    let effects: Vec<Effect> = patch.lines().chain(reported).filter_map(named).collect();
    if effects.is_empty() { vec![Effect::Unnamed] } else { effects }
}

fn by_git<'a>(command: &Command, output: impl Fn() -> &'a str) -> Vec<Effect> {
    let path = command.subcommands();
    let Some((subcommand, operands)) = path[1..].split_first() else { return Vec::new() };
    let after_dashes: Vec<&str> = command.arguments().skip_while(|word| *word != "--").skip(1).collect();
    let named = [operands, &after_dashes].concat();
    let has_ending = |word: &&str| {
        let ending = word.rsplit_once('.').map(|(_, ending)| ending);
        *word == "."
            || ending.is_some_and(|ending| ending.len() <= 5 && ending.starts_with(char::is_alphabetic))
    };
    let each = |paths: &[&str], effect: fn(String) -> Effect| {
        paths.iter().map(|path| effect((*path).into())).collect()
    };
    let changed_nothing = ["Already up to date", "Already up-to-date", "Already on '", "is up to date."];
    match (*subcommand, operands) {
        ("rm", _) if !command.has(&["--cached"]) => deletions(
            &command.operands(&["git", "-C"]).into_iter().filter(|word| *word != "rm").collect::<Vec<_>>(),
            true,
        ),
        ("mv", _) => transfers(&named, |from, to| Effect::Move { from, to }),
        ("apply", _) => patched(command, output()),
        ("stash", _) if output().contains("No local changes to save") && !command.has(&["pop", "apply"]) => {
            Vec::new()
        }
        ("stash", [] | ["push" | "save", ..]) => vec![stash(command)],
        ("stash", _) if command.has(&["-m"]) => vec![stash(command)],
        ("stash", ["pop" | "apply", ..]) => vec![Effect::Unstash],
        ("restore", _) if command.has(&["--staged", "-S"]) && !command.has(&["--worktree", "-W"]) => {
            Vec::new()
        }
        ("restore", _) if command.value_of(&["--source", "-s"]).is_none() => each(&named, Effect::Revert),
        ("checkout", [] | ["HEAD"]) if !after_dashes.is_empty() => each(&after_dashes, Effect::Revert),
        ("checkout", _) if !after_dashes.is_empty() => each(&after_dashes, Effect::Edit),
        ("checkout", [_, ..]) if operands.iter().all(has_ending) => each(operands, Effect::Revert),
        ("checkout" | "switch", _) if command.has(&["-b", "-B", "-c", "-C", "--create"]) => Vec::new(),
        ("reset", _) if !command.has(&["--hard"]) => Vec::new(),
        (
            "checkout" | "switch" | "restore" | "reset" | "merge" | "pull" | "rebase" | "cherry-pick"
            | "revert" | "am",
            _,
        ) => {
            if changed_nothing.iter().any(|words| output().contains(words)) {
                Vec::new()
            } else {
                vec![Effect::Unnamed]
            }
        }
        _ => Vec::new(),
    }
}
