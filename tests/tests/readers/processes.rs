//! What the agents keep on disk about their processes. This test's own process stands for the agent.

use crate::recorded;
use crate::support::*;
use mc_rail_tests::log::Log;
use mc_rail_tests::sandbox::Sandbox;
use mc_rail_tests::wait_until;
use serde_json::json;
use std::fs::{self, File};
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

#[test]
fn codex_is_alive_while_its_lock_is_held_and_we_never_take_it() {
    let sandbox = recorded::home("codex/0.177.3/permission");
    let (log, id) = (recorded::listed(&sandbox), "01a2ade6-89fa-7a60-8f34-f923925eb235");
    let path = sandbox.write(format!(".codex/thread-writer-locks/{id}.lock"), "");
    assert_eq!(state(&sandbox), "gone");

    let lock = File::open(&path).unwrap();
    lock.lock().unwrap();
    // The request to leave the sandbox is this process's own.
    let text = fs::read_to_string(&log).unwrap();
    let mut request: serde_json::Value = serde_json::from_str(text.lines().last().unwrap()).unwrap();
    request["timestamp"] = jiff::Timestamp::now().to_string().into();
    request["payload"]["call_id"] = "now".into();
    append(&log, &[request]);
    // Other tests' processes are this one's children, and pass for the approved command while they run.
    wait_until("a living state", || matches!(&*state(&sandbox), "blocked" | "working"));
    fs::remove_file(&path).unwrap();
    assert_eq!(state(&sandbox), "gone");
    assert!(!path.exists());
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
