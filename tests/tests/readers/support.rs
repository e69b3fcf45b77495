use mc_rail_tests::sandbox::Sandbox;
use serde_json::{Value, json};
use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

pub const PASS: &str = "3 passed in 0.10s\n";
pub const FAIL: &str = "FAILED tests/a.py::test_sum\n1 failed, 2 passed in 0.10s\n";
pub const PASSED: &str = "Tests pass (3)";
pub const FAILED: &str = "Tests fail: test_sum (1 of 3)";

/// Appends records. One with no time is a second later than the line before, from 10:00 on.
pub fn append(path: &Path, records: &[Value]) -> PathBuf {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let lines = fs::read_to_string(path).unwrap_or_default().lines().count();
    let mut file = OpenOptions::new().create(true).append(true).open(path).unwrap();
    for (line, record) in (lines..).zip(records) {
        let mut record = record.clone();
        let time = format!("2026-01-05T10:{:02}:{:02}Z", line / 60, line % 60);
        record.as_object_mut().unwrap().entry("timestamp").or_insert(time.into());
        file.write_all(format!("{record}\n").as_bytes()).unwrap();
    }
    path.to_owned()
}

/// The entries of the project's newest session.
#[track_caller]
pub fn texts(sandbox: &Sandbox) -> Vec<String> {
    sandbox.run(&["summarize", "--format", "json"]).texts()
}

#[track_caller]
pub fn files(sandbox: &Sandbox) -> Value {
    sandbox.run(&["files", "--format", "json"]).json()[0]["files"].clone()
}

/// Every file below a folder, with its content.
pub fn contents(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
        .into_iter()
        .flat_map(
            |path| {
                if path.is_dir() { contents(&path) } else { vec![(path.clone(), fs::read(path).unwrap())] }
            },
        )
        .collect()
}

/// A session of Claude Code with one prompt, in the folder that it would make for the directory.
pub fn claude_code_session(sandbox: &Sandbox, directory: &Path, number: usize, prompt: &str) -> PathBuf {
    let units = directory.to_str().unwrap().encode_utf16().map(|unit| u8::try_from(unit).unwrap_or(b'-'));
    let mut folder: String =
        units.map(|byte| if byte.is_ascii_alphanumeric() { byte.into() } else { '-' }).collect();
    if folder.len() > 200 {
        folder.replace_range(200.., "-9k2x1q");
    }
    let id = claude_code_id(number);
    let record = json!({"type": "user", "sessionId": id, "cwd": directory, "version": "2.1.358", "message": {"content": prompt}});
    append(&sandbox.root.join(format!(".claude/projects/{folder}/{id}.jsonl")), &[record])
}

pub fn claude_code_id(number: usize) -> String {
    format!("{number:08}-2222-3333-4444-555555555555")
}

/// Says that this test's process runs that session.
pub fn write_pid_file(sandbox: &Sandbox, number: usize, fields: Value) -> PathBuf {
    let (pid, now) = (std::process::id(), jiff::Timestamp::now().as_millisecond());
    let mut entry =
        json!({"pid": pid, "sessionId": claude_code_id(number), "startedAt": now, "status": "busy"});
    entry.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    sandbox.write(format!(".claude/sessions/{pid}.json"), entry.to_string())
}
