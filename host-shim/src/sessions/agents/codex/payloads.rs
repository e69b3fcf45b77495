//! The texts that Codex's tools take and return.

use crate::sessions::agents::kit::text::{number_after, opening};
use crate::sessions::agents::kit::{calls, cuts};
use crate::sessions::json::{Object, Raw};
use crate::sessions::paths;
use plugin_api::{FileAction, FileTouch, Outcome, TEXT_LEFT_OUT};

const CUT_MARKS: [&str; 5] = [
    "…# tokens truncated…",
    "…# chars truncated…",
    "[... omitted # of # lines ...]",
    "[... output truncated to fit # bytes ...]",
    "... # bytes omitted ...",
];

/// A command's output, without the header that tells how it went.
#[derive(Default)]
pub struct CommandReport {
    pub outcome: Outcome,
    pub exit_code: Option<i32>,
    /// The id under which a running command is polled.
    pub job: String,
    pub text: String,
}

impl CommandReport {
    pub fn parse(output: &str) -> Self {
        if let Some(report) = CommandReport::from_json(output) {
            return report;
        }
        let (header, text) =
            output.split_once("\nOutput:\n").or(output.split_once("\nOutput:")).unwrap_or((output, ""));
        // The header can quote the command, which comes before the status.
        let status = |prefix: &str| {
            header
                .lines()
                .rev()
                .find(|line| line.starts_with(prefix))
                .and_then(|line| number_after(line, prefix))
        };
        if let Some(code) = status("Process exited with code").or(status("Exit code:")) {
            CommandReport::exited(code, text)
        } else if let Some(job) = status("Process running with session ID") {
            CommandReport { job: job.to_string(), ..CommandReport::new(Outcome::Running, text) }
        } else if is_refusal(output) || output.starts_with("aborted") {
            CommandReport::new(Outcome::Cancelled, output)
        } else {
            CommandReport::new(Outcome::Unknown, output)
        }
    }

    /// What a script printed of a tool's result: all of it, or only the output.
    pub fn printed(text: &str) -> Self {
        let has_header = || ["Exit code: ", "Chunk ID: "].iter().any(|header| text.starts_with(header));
        CommandReport::from_json(text)
            .or_else(|| has_header().then(|| CommandReport::parse(text)))
            .unwrap_or_else(|| CommandReport::new(Outcome::Unknown, text))
    }

    fn from_json(output: &str) -> Option<Self> {
        let json = Object::parse(output).filter(|json| json.get("output").is_string())?;
        let (text, job) = (json.get("output").text(), json.get("session_id").id());
        match json.get("exit_code").or(json.at(&["metadata", "exit_code"])).exit_code() {
            Some(code) => Some(CommandReport::exited(code, &text)),
            None if job.is_empty() => None,
            None => Some(CommandReport { job, ..CommandReport::new(Outcome::Running, &text) }),
        }
    }

    fn new(outcome: Outcome, text: &str) -> Self {
        CommandReport { outcome, text: with_cuts_marked(text), ..CommandReport::default() }
    }

    fn exited(code: i32, text: &str) -> Self {
        CommandReport { exit_code: Some(code), ..CommandReport::new(calls::outcome_of_exit(code), text) }
    }
}

pub fn with_cuts_marked(output: &str) -> String {
    let mut text = output;
    for header in ["Warning: truncated output", "Total output lines: "] {
        if text.starts_with(header) {
            text = text.split_once('\n').map_or("", |(_, rest)| rest);
        }
    }
    let marked = cuts::replace_marks(text.to_owned(), &CUT_MARKS);
    let is_unmarked = output.starts_with("Warning: truncated") && !marked.contains(TEXT_LEFT_OUT);
    if is_unmarked { cuts::without_end(&marked) } else { marked }
}

/// Whether an error says that a person or a rule did not allow the call.
pub fn is_refusal(error: &str) -> bool {
    let first = error.lines().next().unwrap_or_default();
    // The line can quote the command before its verdict.
    let verdict = first.rsplit('`').next().unwrap_or_default();
    let is_hook = opening(first).contains("blocked by PreToolUse hook");
    is_hook || ["rejected", "Rejected", "blocked by policy"].iter().any(|word| verdict.contains(word))
}

/// The words of a refusal, without the error types around them.
pub fn reason_of(refusal: &str) -> String {
    let reason = refusal
        .split_once("Rejected(")
        .map_or(refusal, |(_, inner)| inner.split(')').next().unwrap_or(inner));
    let reason = reason.trim_matches(['"', '\\', ' ', '\n']);
    if reason.ends_with("rejected by user") { String::new() } else { reason.to_owned() }
}

/// A directory given as a path or a `file://` address.
pub fn directory_in(cwd: &str) -> String {
    let Some(address) = cwd.strip_prefix("file://") else { return cwd.to_owned() };
    let mut pieces = address.split('%');
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        let byte = piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.push(byte.unwrap_or(b'%'));
        bytes.extend(&piece.as_bytes()[if byte.is_some() { 2 } else { 0 }..]);
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// A command given as a list, as shell text.
pub fn command_line(command: Raw) -> String {
    let words: Vec<String> = command.items().into_iter().map(Raw::string).collect();
    match &words[..] {
        [] => command.string(),
        [shell, flag, script] if shell.ends_with("sh") && flag.starts_with('-') && flag.ends_with('c') => {
            script.clone()
        }
        [program, patch] if program == "apply_patch" => format!("{program}\n{patch}"),
        _ => shlex::try_join(words.iter().map(String::as_str)).unwrap_or_else(|_| words.join(" ")),
    }
}

/// The files in the `changes` of an applied patch.
pub fn changed_files(changes: &Object, directory: &str) -> Vec<FileTouch> {
    let touch = |(path, change): (&str, Raw)| {
        let (path, change) = (paths::resolve(directory, path), change.object());
        match (&*change.get("type").text(), &*change.get("move_path").text()) {
            ("add", _) => FileTouch::new(FileAction::Written, path),
            ("delete", _) => FileTouch::new(FileAction::Deleted, path),
            (_, "") => FileTouch::new(FileAction::Edited, path),
            (_, to) => FileTouch { action: FileAction::Moved, path, moved_to: paths::resolve(directory, to) },
        }
    };
    let mut files: Vec<FileTouch> = changes.entries().map(touch).collect();
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files
}
