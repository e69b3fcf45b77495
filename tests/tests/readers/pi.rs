use crate::recorded;
use crate::story::story;
use crate::support::*;
use mc_rail_tests::sandbox::Sandbox;
use serde_json::{Value, json};
use std::fs;
use std::path::PathBuf;

fn session(sandbox: &Sandbox, mut header: Value, records: &[Value]) -> PathBuf {
    (header["type"], header["id"], header["cwd"]) = ("session".into(), "abc".into(), json!(sandbox.project));
    let folder = sandbox.project.to_str().unwrap()[1..].replace('/', "-");
    let path =
        append(&sandbox.root.join(format!(".pi/agent/sessions/--{folder}--/2026_abc.jsonl")), &[header]);
    append(&path, records)
}

fn message(message: Value) -> Value {
    json!({"type": "message", "message": message})
}

fn tool(name: &str, arguments: Value, is_error: bool, text: &str) -> Vec<Value> {
    let call = json!({"type": "toolCall", "id": "1", "name": name, "arguments": arguments});
    vec![
        message(json!({"role": "assistant", "content": [call], "stopReason": "toolUse"})),
        message(
            json!({"role": "toolResult", "toolCallId": "1", "isError": is_error, "content": [{"type": "text", "text": text}]}),
        ),
    ]
}

fn pytest(is_error: bool, text: &str) -> Vec<Value> {
    tool("bash", json!({"command": "pytest"}), is_error, text)
}

#[test]
fn tools_typed_commands_and_a_failed_turn() {
    let sandbox = Sandbox::default();
    let typed = |hidden: bool, output: &str| {
        message(
            json!({"role": "bashExecution", "command": "pytest", "output": output, "exitCode": 0, "excludeFromContext": hidden}),
        )
    };
    let records = [
        tool("read", json!({"path": sandbox.project.join("a.py")}), false, "x"),
        tool("edit", json!({"path": "refused.py"}), true, "Could not find the text"),
        pytest(true, &format!("{FAIL}\nCommand exited with code 1")),
        tool("edit", json!({"path": "./a.py"}), false, "Replaced"),
        vec![json!({"type": "compaction", "summary": PASS, "details": {"modifiedFiles": ["old.py"]}})],
        vec![message(
            json!({"role": "assistant", "content": [], "stopReason": "error", "errorMessage": "overloaded"}),
        )],
        vec![typed(true, "9 passed in 1s"), typed(false, PASS)],
    ];
    session(&sandbox, json!({"version": 3}), &records.concat());
    assert_eq!(texts(&sandbox), [FAILED, "Edited a.py", "Turn failed: overloaded", PASSED]);
    assert_eq!(files(&sandbox), json!({"a.py": "RE"}));
}

#[test]
fn a_fork_does_not_retell_its_parent() {
    let sandbox = Sandbox::default();
    let header = json!({"parentSession": "/parent.jsonl", "timestamp": "2026-01-05T10:00:03Z"});
    session(&sandbox, header, &[pytest(false, FAIL), pytest(false, PASS)].concat());
    assert_eq!(texts(&sandbox), [PASSED]);
}

#[test]
fn an_upgrade_that_rewrites_every_record_repeats_nothing() {
    let sandbox = Sandbox::default();
    let path = session(&sandbox, json!({}), &pytest(false, FAIL));
    let following = sandbox.spawn(&["summarize", "--follow", "--format", "json"]);
    following.wait_for(FAILED);
    fs::write(
        &path,
        fs::read_to_string(&path).unwrap().replace(r#"{"type":"message""#, r#"{"id":"n","type":"message""#),
    )
    .unwrap();
    append(&path, &pytest(false, PASS));
    following.wait_for(PASSED);
    assert_eq!(following.terminate().texts(), [FAILED, PASSED]);
    assert_eq!(texts(&sandbox), [FAILED, PASSED]);
}

#[test]
fn a_retried_error_ends_no_turn() {
    let mut lines = recorded::told("pi/1.10.0/retry");
    lines.retain(|line| line.starts_with("TurnEnded"));
    assert_eq!(lines, ["TurnEnded Succeeded The discount is a percentage now; 3 tests pass."]);
}

#[test]
fn a_script_s_calls_count_and_long_output_has_lost_its_start() {
    let wanted = [
        "Read shop/cart.py",
        "Edited shop/cart.py",
        "Written NOTES.md",
        "$ python3 -m unittest -> 1 FAILED (failures=1)",
    ];
    assert_eq!(recorded::told("pi/1.10.0/code-mode")[1..5], wanted);
    let long = "$ seq 4500; python3 -m unittest -> 1 [start cut] FAILED (failures=1)";
    assert!(recorded::told("pi/1.10.0/tool-errors").contains(&long.into()));
}

#[test]
fn a_skill_is_no_prompt_and_another_branch_is_a_rewind() {
    let entry = |id: &str, parent: Option<&str>, content: &str| json!({"type": "message", "id": id, "parentId": parent, "message": {"role": "user", "content": content}});
    let sandbox = Sandbox::default();
    let records = [
        entry("a", None, "<skill name=\"tidy\" location=\"/x\">\nBe brief.\n</skill>\n\nRound it"),
        entry("b", Some("a"), "Use floats"),
        entry("c", Some("a"), "Use cents"),
    ];
    let lines = story(&session(&sandbox, json!({}), &records));
    assert_eq!(lines[1..], ["> Round it", "> Use floats", "Rewound Use floats", "> Use cents"]);
}

#[test]
fn a_fork_with_nothing_of_its_own_says_so() {
    let sandbox = Sandbox::default();
    let header = json!({"parentSession": "/parent.jsonl", "timestamp": "2026-01-05T11:00:00Z"});
    session(&sandbox, header, &pytest(false, FAIL));
    assert!(
        sandbox.run(&["summarize"]).stderr.contains("is a fork of another, and has nothing of its own yet")
    );
}
