//! What an agent runs on every turn: the guard and the status line.

use crate::measure::{self, Row, time};
use mc_rail_tests::artifacts;
use mc_rail_tests::sandbox::Sandbox;
use serde_json::{Value, json};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

const BYTES: usize = 1_000_000;
/// Processor time is counted in hundredths of a second, so it is taken over batches of runs.
const BATCH: u32 = 20;
const ROUNDS: u32 = 5;
/// The last one ends on a false claim.
const RECORDINGS: [&str; 2] = ["fix", "false-claim"];

fn logs_below(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { logs_below(&path) } else { vec![path] }).collect()
}

/// Claude Code's recordings as one session, round after round with fresh ids.
fn generate(sandbox: &Sandbox) -> PathBuf {
    let folder = artifacts::root().join("tests/fixtures/recorded/claude-code/2.1.358");
    let logs = RECORDINGS.iter().flat_map(|name| logs_below(&folder.join(name)));
    let recorded: String = logs.map(|log| fs::read_to_string(log).unwrap()).collect();
    let mut text = String::new();
    for round in (0..).take(BYTES.div_ceil(recorded.len())) {
        for line in recorded.lines() {
            let mut record: Value = line
                .replace("\"toolu_", &format!("\"toolu_{round}"))
                .replace("\"msg_", &format!("\"msg_{round}"))
                .parse()
                .unwrap();
            for (key, value) in record.as_object_mut().unwrap() {
                match (key.as_str(), value.as_str()) {
                    ("sessionId", _) => *value = "long".into(),
                    ("uuid" | "parentUuid" | "promptId", Some(id)) => *value = format!("{round}{id}").into(),
                    _ => {}
                }
            }
            text += &format!("{record}\n");
        }
    }
    sandbox.write(".claude/projects/shop/long.jsonl", text)
}

pub fn run() -> Vec<Row> {
    let sandbox = Sandbox::default();
    let log = generate(&sandbox);
    let input = json!({"transcript_path": log, "hook_event_name": "Stop", "last_assistant_message": "Fixed the discount. All tests pass."});
    let input = sandbox.write("input.json", input.to_string());
    // With no plugin file beside it, the program uses its bundled copy, as after `cargo install`.
    let (beside, alone) = (artifacts::binary(), sandbox.bin.join("mc-rail"));
    fs::copy(&beside, &alone).unwrap();
    let (hook, line) = (&["hook", "claude-code"][..], &["brief", "--format", "line"][..]);
    let command = |(program, arguments): (&Path, &[&str])| -> Command {
        let mut command = sandbox.program(program);
        command.args(arguments).stdin(File::open(&input).unwrap());
        command
    };
    let answer = command((&alone, hook)).output().unwrap().stdout;
    assert!(String::from_utf8_lossy(&answer).contains("block"), "the guard must have had to judge");

    let jq = (Path::new("jq"), &["-c", ".type", log.to_str().unwrap()][..]);
    let runs = [jq, (&alone, hook), (&alone, line), (&beside, hook), (&beside, line)];
    let mut spent = [Duration::ZERO; 5];
    // In turns, so that a change in the machine's load falls on all.
    for (who, run) in (0..ROUNDS).flat_map(|_| runs.into_iter().enumerate()) {
        let before = measure::children_s_processor_time();
        (0..BATCH).for_each(|_| _ = measure::run(&mut command(run)));
        spent[who] += measure::children_s_processor_time() - before;
    }
    let [jq, hook, line, hook_by_file, line_by_file] = spent.map(|all| all / (BATCH * ROUNDS));
    let row = |work, bundled: Duration, by_file: Duration| Row {
        work,
        result: format!("{}; with the plugin file {}", time(bundled), time(by_file)),
        peer: format!("`jq -c .type` {}", time(jq)),
        target: "no more than `jq`",
        met: bundled.max(by_file) <= jq,
    };
    vec![
        row("Processor time of the guard, on a 1 MB log of Claude Code", hook, hook_by_file),
        row("The same for `brief --format line`", line, line_by_file),
    ]
}
