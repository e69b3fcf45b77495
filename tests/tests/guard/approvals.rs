//! Codex's approvals, which only its hook tells of.

use crate::turn::{ID, Session};
use mc_rail_tests::sandbox::Running;
use mc_rail_tests::{wait_for, wait_until};
use serde_json::{Value, json};

fn brief(session: &Session) -> Value {
    session.sandbox.run(&["brief", session.log.to_str().unwrap(), "--format", "json"]).json().remove(0)
}

/// A stand-in that holds Codex's lock, and starts a command when a line comes through the pipe.
fn waiting() -> (Session, String, Running, std::io::PipeWriter) {
    let (session, (reader, writer)) = (Session::new("codex"), std::io::pipe().unwrap());
    let lock = session.sandbox.write(format!(".codex/thread-writer-locks/{ID}.lock"), "");
    let mut command = session.sandbox.program("flock");
    command.arg("--no-fork").arg(lock).args(["sh", "-c", "echo locked; read -r yes; cat; :"]).stdin(reader);
    let codex = Running::start(command);
    codex.wait_for("locked");
    let call = session.prompt("Publish it").call("./release.sh --prod");
    assert_eq!(brief(&session)["state"], "working");

    let input = json!({"session_id": ID, "transcript_path": session.log, "hook_event_name": "PermissionRequest",
        "tool_name": "Bash", "tool_input": {"command": "./release.sh --prod"}});
    assert_eq!(session.hook(input.to_string()).ok(), "");
    let blocked =
        wait_for(|| "blocked".into(), || Some(brief(&session)).filter(|it| it["state"] == "blocked"));
    assert!(blocked["rows"].to_string().contains("./release.sh --prod"), "{blocked}");
    (session, call, codex, writer)
}

#[test]
fn a_yes_ends_the_wait_while_the_command_still_runs() {
    let (session, _, _codex, mut answer) = waiting();
    std::io::Write::write_all(&mut answer, b"yes\n").unwrap();
    wait_until("working", || brief(&session)["state"] == "working");
}

#[test]
fn an_outcome_in_the_log_ends_the_wait() {
    let (session, call, _codex, _answer) = waiting();
    session.result(&call, 1, "rejected by user").call("ls");
    assert_eq!(brief(&session)["state"], "working");
}

#[test]
fn the_wait_ends_with_the_process() {
    let (session, _, codex, _answer) = waiting();
    codex.terminate();
    assert_eq!(brief(&session)["state"], "gone");
}
