//! No fault of the guard's keeps the agent from stopping.

use crate::turn::{CLAIM, Session};
use mc_rail_tests::artifacts;
use mc_rail_tests::sandbox::{Finished, Running};
use serde_json::{Value, json};

#[track_caller]
fn lets_stop(finished: Finished, words: &str) {
    assert!(finished.stderr.contains(words), "{finished:?}");
    assert_eq!(finished.ok(), "");
}

fn false_claim() -> (Session, Value) {
    let session = Session::failing("claude-code");
    let input = session.say(CLAIM).stop_input(CLAIM);
    (session, input)
}

#[test]
fn bad_input() {
    let (session, input) = false_claim();
    let with = |key: &str, value: Value| {
        let mut changed = input.clone();
        changed[key] = value;
        changed.to_string().into_bytes()
    };
    let folder = json!(session.sandbox.project);
    for (bytes, words) in [
        (Vec::new(), "no hook's JSON"),
        (b"\xff\x00".to_vec(), "not an agent's JSON"),
        (b"[]".to_vec(), "not an agent's JSON"),
        (with("last_assistant_message", json!(7)), "not an agent's JSON"),
        (with("last_assistant_message", Value::Null), ""),
        (with("hook_event_name", json!("SubagentStop")), ""),
        (with("transcript_path", Value::Null), ""),
        (with("transcript_path", json!("/absent.jsonl")), "absent.jsonl"),
        (with("transcript_path", folder), "unchecked"),
        (
            with("transcript_path", json!(session.sandbox.write("junk.jsonl", "no log\n"))),
            "not a session log",
        ),
        (with("transcript_path", json!(session.sandbox.write("empty.jsonl", ""))), ""),
    ] {
        lets_stop(session.hook(bytes), words);
    }
}

#[test]
fn wrong_usage() {
    let (session, input) = false_claim();
    for arguments in
        [&["hook"][..], &["hook", "pi"], &["hook", "codex", "--what"], &["--engine", "x", "hook", "codex"]]
    {
        lets_stop(session.start(arguments, input.to_string()).wait(), "error");
    }
}

#[test]
fn bad_settings_and_a_count_that_cannot_be_kept() {
    let (mut session, input) = false_claim();
    session.sandbox.global_settings(&json!({"mc_rail": {"guard": "loud"}}));
    lets_stop(session.hook(input.to_string()), "send_back");
    assert!(session.sandbox.run(&["doctor"]).failure().contains("mc_rail.guard"));
    session.sandbox.global_settings(&json!({}));
    session.sandbox.write("mc/mc-rail-guard", "in the way");
    lets_stop(session.hook(input.to_string()), "cannot keep count");
    session.sandbox.set_env("MC_HOME", "relative");
    lets_stop(session.hook(input.to_string()), "MC_HOME");
}

#[test]
fn a_broken_plugin() {
    let (session, input) = false_claim();
    let faulty =
        |fault: &str| artifacts::c_plugin("tests/test-plugins/faulty.c", &[&format!("-DFAULT=\"{fault}\"")]);
    for (bytes, words) in [
        (b"no library".to_vec(), "summarizer.so"),
        (faulty("observe-fails"), "unchecked"),
        (faulty("exit-in-observe"), "exit status: 2"),
        (faulty("prints"), ""),
    ] {
        session.sandbox.write("mc/plugins/summarizer.so", bytes);
        lets_stop(session.hook(input.to_string()), words);
    }
    session.sandbox.write("mc/plugins/summarizer.so", faulty("hang-on-load"));
    lets_stop(session.start(&["hook", "claude-code"], input.to_string()).wait(), "two seconds");
    #[cfg(target_os = "linux")]
    mc_rail_tests::wait_until("no process to be left", || session.sandbox.processes() == 0);
}

#[test]
fn input_that_never_comes() {
    let (session, (reader, _writer)) = (Session::new("codex"), std::io::pipe().unwrap());
    let mut command = session.sandbox.command(&["hook", "codex"]);
    command.stdin(reader);
    lets_stop(Running::start(command).wait(), "two seconds");
}

#[test]
fn a_damaged_log_may_have_held_the_run() {
    let session = Session::new("claude-code");
    session
        .prompt("Fix the total")
        .run("sed -i s/a/b/ cart.py", 0, "")
        .raw("{\"type\": \"user\", \"mess\n")
        .say(CLAIM);
    assert_eq!(session.stop(CLAIM), Value::Null);
}
