//! What the agents keep on disk about their processes. This test's own process stands for the agent.

use crate::recorded;
use crate::support::*;
use mc_rail_tests::log::Log;
use mc_rail_tests::sandbox::Sandbox;
use mc_rail_tests::wait_until;
use serde_json::{Value, json};
use std::fs::{self, File};
use std::path::PathBuf;
use std::time::{Duration, UNIX_EPOCH};

fn state(sandbox: &Sandbox) -> String {
    sandbox.run(&["sessions", "--all", "--format", "json"]).json()[0]["state"].as_str().unwrap().to_owned()
}

#[test]
fn claude_code_s_pid_file_tells_whether_it_works_waits_or_is_gone() {
    let sandbox = Sandbox::default();
    claude_code_session(&sandbox, &sandbox.project, 1, "Work");
    assert_eq!(state(&sandbox), "silent");
    let state_with = |fields| {
        write_pid_file(&sandbox, 1, fields);
        state(&sandbox)
    };
    assert_eq!(state_with(json!({})), "working");
    assert_eq!(state_with(json!({"status": "waiting", "waitingFor": "permission prompt"})), "blocked");
    assert_eq!(state_with(json!({"status": "from-the-future"})), "working");
    // The pid is another process's by now.
    assert_eq!(state_with(json!({"startedAt": 1000, "procStart": "1"})), "gone");
    let container = json!({"startedAt": 1000, "procStart": "1", "pidDomain": "linux:0:pid:[1]"});
    assert_eq!(state_with(container), "silent");
    fs::remove_file(write_pid_file(&sandbox, 1, json!({}))).unwrap();
    assert_eq!(state(&sandbox), "gone");
}

#[test]
fn a_version_that_keeps_no_pid_file_is_not_called_gone() {
    let sandbox = Sandbox::default();
    let log = claude_code_session(&sandbox, &sandbox.project, 1, "Work");
    fs::write(&log, fs::read_to_string(&log).unwrap().replace("2.1.358", "2.1.39")).unwrap();
    write_pid_file(&sandbox, 2, json!({}));
    assert_eq!(state(&sandbox), "silent");
}

const CODEX_ID: &str = "01a2ade6-89fa-7a60-8f34-f923925eb235";

/// A session of Codex in mid-turn, and the request to leave the sandbox that comes next in it.
fn codex_before_its_request() -> (Sandbox, PathBuf, Value) {
    let sandbox = recorded::home("codex/0.177.3/permission");
    let log = recorded::listed(&sandbox);
    let text = fs::read_to_string(&log).unwrap();
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let place = lines.iter().rposition(|line| line.contains("require_escalated")).unwrap();
    fs::write(&log, lines[..place].concat()).unwrap();
    (sandbox, log, serde_json::from_str(lines[place]).unwrap())
}

fn codex_lock(sandbox: &Sandbox, id: &str) -> PathBuf {
    sandbox.write(format!(".codex/thread-writer-locks/{id}.lock"), "")
}

#[test]
fn codex_is_alive_while_its_lock_is_held_and_we_never_take_it() {
    let (sandbox, ..) = codex_before_its_request();
    let path = codex_lock(&sandbox, CODEX_ID);
    assert_eq!(state(&sandbox), "gone");
    let lock = File::open(&path).unwrap();
    lock.lock().unwrap();
    assert_eq!(state(&sandbox), "working");
    fs::remove_file(&path).unwrap();
    assert_eq!(state(&sandbox), "gone");
    assert!(!path.exists());
}

#[cfg(target_os = "linux")]
#[test]
fn a_request_to_leave_codex_s_sandbox_blocks_the_session_also_when_a_subagent_makes_it() {
    for is_subagent in [false, true] {
        let (sandbox, mut log, mut request) = codex_before_its_request();
        // Our own children would pass for the approved command, so another process holds the lock.
        let mut holder = sandbox.program("flock");
        holder
            .arg("--no-fork")
            .arg(codex_lock(&sandbox, CODEX_ID))
            .arg("cat")
            .stdin(std::process::Stdio::piped());
        let _holder = mc_rail_tests::sandbox::Running::start(holder);
        wait_until("work", || state(&sandbox) == "working");
        if is_subagent {
            let id = CODEX_ID.replace("01a2ade6", "01a2ade7");
            let meta = json!({"id": id, "session_id": CODEX_ID, "source": {"subagent": {}}});
            log.set_file_name(format!("rollout-2026-12-25T16-00-00-{id}.jsonl"));
            append(&log, &[json!({"type": "session_meta", "payload": meta})]);
            codex_lock(&sandbox, &id);
        }
        request["timestamp"] = jiff::Timestamp::now().to_string().into();
        append(&log, &[request]);
        wait_until("the wait", || state(&sandbox) == "blocked");
    }
}

#[test]
fn a_lock_file_that_is_older_than_its_pid_s_process_was_left_by_a_crash() {
    let pid = std::process::id();
    let mission_control = Sandbox::default();
    Log::new(&mission_control, "s").user("Work");
    let copilot = recorded::home("copilot-cli/1.0.102/permission");
    let in_use = recorded::listed(&copilot).with_file_name(format!("inuse.{pid}.lock"));
    let active = mission_control.home.join("sessions/.s.active.lock");
    for (sandbox, lock, alive) in [(mission_control, active, "working"), (copilot, in_use, "blocked")] {
        sandbox.write(&lock, format!("pid={pid}\ntoken=t\n"));
        assert_eq!(state(&sandbox), alive);
        File::open(&lock).unwrap().set_modified(UNIX_EPOCH + Duration::from_secs(1000)).unwrap();
        assert_eq!(state(&sandbox), "gone");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_turn_that_was_broken_off_is_not_at_work_because_its_session_is_resumed() {
    let (sandbox, log, _) = codex_before_its_request();
    let program = sandbox.bin.join("codex");
    std::os::unix::fs::symlink("/bin/sh", &program).unwrap();
    let mut holder = sandbox.program("flock");
    holder
        .arg("--no-fork")
        .arg(codex_lock(&sandbox, CODEX_ID))
        .arg(program)
        .stdin(std::process::Stdio::piped());
    let _holder = mc_rail_tests::sandbox::Running::start(holder);
    File::open(&log).unwrap().set_modified(UNIX_EPOCH).unwrap();
    wait_until("an idle agent", || matches!(&*state(&sandbox), "cancelled" | "done"));
    append(&log, &[json!({"type": "event_msg", "payload": {"type": "user_message", "message": "Go on"}})]);
    assert_eq!(state(&sandbox), "working");
}
