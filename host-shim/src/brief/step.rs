//! A tool call in a few words.

use plugin_api::Event;

/// The call's stated intent, else its command, else its first file. Not yet sanitized.
pub(crate) fn subject_of(call: &Event) -> &str {
    let file = call.files.first().map_or("", |file| &file.path);
    [&call.title, without_cd(&call.command), file].into_iter().find(|text| !text.is_empty()).unwrap_or("")
}

/// Agents begin many commands with a long `cd`, which would be all that a row shows.
pub(super) fn without_cd(command: &str) -> &str {
    let parts = command.strip_prefix("cd ").and_then(|rest| rest.split_once(" && "));
    parts.filter(|(folder, _)| !folder.contains(char::is_whitespace)).map_or(command, |(_, rest)| rest)
}
