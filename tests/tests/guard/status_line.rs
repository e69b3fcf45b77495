//! `brief --format line` as an agent's status line.

use crate::turn::Session;
use mc_rail_tests::log::Log;
use mc_rail_tests::sandbox::Running;
use serde_json::json;

const LINE: &[&str] = &["brief", "--format", "line"];

#[test]
fn it_is_about_the_session_in_its_input_and_not_the_newest() {
    let session = Session::failing("claude-code");
    Log::new(&session.sandbox, "newer").user("Try it").tests_fail("test_other").reply("It fails.");
    let input = |log| json!({"session_id": "s", "transcript_path": log, "model": {"id": "m"}}).to_string();
    let own = session.sandbox.run(&[LINE, &[session.log.to_str().unwrap()]].concat()).ok();
    assert_eq!(session.start(LINE, input(session.log.clone())).wait().ok(), own);
    assert_ne!(session.sandbox.run(LINE).ok(), own);
    // Until the first prompt there is no log.
    assert_eq!(session.start(LINE, input(session.log.with_file_name("new.jsonl"))).wait().ok(), "");
    assert!(session.start(LINE, "{\"transcript_path\": 1}").wait().failure().contains("not an agent's JSON"));
}

#[test]
fn an_input_that_stays_open_and_silent_is_not_waited_for() {
    let (session, (reader, _writer)) = (Session::new("codex"), std::io::pipe().unwrap());
    Log::new(&session.sandbox, "s").user("Try it").tests_pass(3).reply("Fine.");
    let mut command = session.sandbox.command(LINE);
    command.stdin(reader);
    assert_eq!(Running::start(command).wait().ok(), session.sandbox.run(LINE).ok());
}
