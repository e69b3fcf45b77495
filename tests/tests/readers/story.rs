//! A session's events as lines of text, so that readers are tested apart from the plugin's wording.

use host_shim::sessions::{self, Session};
use plugin_api::{Event, EventKind, TEXT_LEFT_OUT, ToolKind};
use std::path::Path;

pub fn events(log: &Path) -> Vec<Event> {
    sessions::events(&Session::open(log).unwrap(), true).collect()
}

/// Without what says little: a call's start, commentary, and records that only keep their place.
pub fn story(log: &Path) -> Vec<String> {
    story_of(&events(log))
}

pub fn story_of(events: &[Event]) -> Vec<String> {
    let is_told = |event: &&Event| {
        !matches!(
            event.kind,
            EventKind::Other | EventKind::ToolStarted | EventKind::AssistantText | EventKind::LinesChanged
        )
    };
    events.iter().filter(is_told).map(line).collect()
}

/// Of a command's output, its last line and where it was cut.
fn line(event: &Event) -> String {
    let Event { kind, outcome, title, text, .. } = event;
    let files: Vec<_> = event.files.iter().map(|file| format!("{:?} {}", file.action, file.path)).collect();
    let told = match kind {
        EventKind::ToolFinished if event.tool_kind == ToolKind::Shell => {
            let ending = event.exit_code.map_or(format!("{outcome:?}"), |code| code.to_string());
            format!("$ {} -> {ending} {}", event.command, output(text))
        }
        EventKind::ToolFinished if !files.is_empty() => files.join(", "),
        EventKind::ToolFinished => format!("{} {title} -> {outcome:?}", event.tool),
        EventKind::TurnEnded | EventKind::ChildEnded => format!("{kind:?} {outcome:?} {text}"),
        EventKind::UserText => format!("> {text}"),
        _ => format!("{kind:?} {text} {title}"),
    };
    let source = if event.is_primary() { "" } else { "child: " };
    format!("{source}{}", told.split_whitespace().collect::<Vec<_>>().join(" "))
}

fn output(text: &str) -> String {
    let lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    let Some((last, before)) = lines.split_last() else { return String::new() };
    let cut = match before.iter().position(|line| *line == TEXT_LEFT_OUT) {
        Some(0) => "[start cut] ",
        Some(_) => "[middle cut] ",
        None => "",
    };
    format!("{cut}{}", last.replace(TEXT_LEFT_OUT, "[end cut]"))
}
