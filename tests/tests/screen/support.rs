use mc_rail_tests::log::Log;
use mc_rail_tests::sandbox::Sandbox;
use mc_rail_tests::terminal::{Terminal, key};
use serde_json::{Value, json};
use std::ops::RangeInclusive;
use std::path::PathBuf;

/// The start of the transcript's title.
pub const TRANSCRIPT: &str = "Mission Control";

/// A session `s` whose agent has been asked for something, and has done nothing yet.
pub fn asked() -> (Sandbox, Log) {
    let sandbox = Sandbox::default();
    let log = Log::new(&sandbox, "s");
    log.user("Fix the cart total");
    (sandbox, log)
}

/// A Claude Code session with these roles and contents.
pub fn claude_log(sandbox: &Sandbox, messages: &[(&str, Value)]) -> PathBuf {
    let records = messages.iter().enumerate().map(|(index, (role, content))| {
        let record = json!({"type": role, "sessionId": "0a1b2c3d-0000", "uuid": index.to_string(), "cwd": sandbox.project,
            "timestamp": "2026-01-05T10:00:00Z", "message": {"role": role, "content": content}});
        format!("{record}\n")
    });
    sandbox.write("claude.jsonl", records.collect::<String>())
}

/// A commit for each number, with the subject `Step N.`.
pub fn commits(log: &Log, numbers: RangeInclusive<u32>) {
    for number in numbers {
        log.commit(&format!("a{number:06}"), &format!("Step {number}."));
    }
}

/// The newest session, once it is read.
pub fn open(sandbox: &Sandbox) -> Terminal {
    let terminal = Terminal::open(sandbox, &[]);
    terminal.wait_for("Goal:");
    terminal
}

/// The same, summarizing, on the Summary tab.
pub fn summarizing(sandbox: &Sandbox) -> Terminal {
    let terminal = open(sandbox);
    terminal.press(key::ALT_2).wait_for("Stopped");
    terminal.click("[ Start ]").press(key::ESC);
    terminal.wait_until("a start", |screen| !screen.contains("Stopped") && screen.contains("┏ Prompt"));
    terminal
}

pub fn auto_start(sandbox: &Sandbox) {
    sandbox.global_settings(&json!({"agent": {"summarizer": {"auto_start": true}}}));
}

/// Waits until the plugin has taken in the log, by the brief's word on a test run at its end.
pub fn settle(log: &Log, terminal: &Terminal, count: u32) {
    log.tests_pass(count);
    terminal.wait_for(&format!("\n ✓ pytest: {count} tests pass"));
}

pub fn first_row(pane: &str) -> &str {
    pane.lines().next().unwrap_or("")
}

pub fn cells(terminal: &Terminal) -> Vec<vt100::Cell> {
    let screen = terminal.screen();
    let rows = (0..screen.size().0.get())
        .map(|row| (0..).map_while(|column| screen.cell(row, column).cloned()).collect::<Vec<_>>());
    rows.flatten().collect()
}
