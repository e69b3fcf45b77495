use crate::recorded::{self, told};
use crate::story::{events, story};
use crate::support::append;
use mc_rail_tests::sandbox::Sandbox;
use plugin_api::EventKind;
use serde_json::json;

#[test]
fn a_message_that_is_written_three_times_is_told_once() {
    let wanted = [
        "> Run the slow migration.",
        "$ echo migrating; touch .git/slow; sleep 60 -> Cancelled",
        "TurnEnded Cancelled",
        "> Then just fix the cart instead.",
        "Read shop/cart.py",
        "Edited shop/cart.py",
        r#"TurnEnded Failed {"error":{"code":400,"message":"The model is not available for this account."}}"#,
    ];
    assert_eq!(told("gemini-cli/0.72.0/cancel-or-fail"), wanted);
    let sandbox = recorded::home("gemini-cli/0.72.0/cancel-or-fail");
    let all = events(&recorded::listed(&sandbox));
    let count = |kind| all.iter().filter(|event| event.kind == kind).count();
    assert_eq!([count(EventKind::AssistantText), count(EventKind::ToolStarted)], [1, 3]);
}

#[test]
fn a_compaction_s_summary_is_no_prompt() {
    let lines = told("gemini-cli/0.72.0/compaction");
    let wanted = [
        "TurnEnded Succeeded The discount is a percentage now; 3 tests pass.",
        "Compacted",
        "> Now make shipping free from 50.",
    ];
    assert_eq!(lines[4..7], wanted);
}

#[test]
fn a_subagent_answers_by_a_tool_and_a_failed_command_is_no_success() {
    let lines = told("gemini-cli/0.72.0/subagent");
    for wanted in [
        "child: $ python3 -m unittest -> 1 FAILED (failures=1)",
        "child: TurnEnded Succeeded Fixed the discount in shop/cart.py; 3 tests pass.",
        "ChildEnded Succeeded Fixed the discount in shop/cart.py; 3 tests pass.",
        "$ python3 -m unittest -> 0 OK",
    ] {
        assert!(lines.contains(&wanted.into()), "{wanted} in {lines:#?}");
    }
}

#[test]
fn a_subagent_that_only_stops_has_failed() {
    let sandbox = recorded::home("gemini-cli/0.72.0/subagent-unfinished");
    assert!(sandbox.run(&["summarize", "aefb324b"]).ok().contains("Task failed"));
}

#[test]
fn the_older_single_object_is_found_and_followed_as_it_is_written_anew() {
    let sandbox = Sandbox::default();
    sandbox.write(
        ".gemini/projects.json",
        json!({"projects": {sandbox.project.to_str().unwrap(): "shop"}}).to_string(),
    );
    let run = |id: &str, output: &str, code: u8| {
        let output = format!(
            "Command: pytest\nDirectory: (root)\nOutput: {output}\nError: (none)\nExit Code: {code}\nSignal: (none)\nBackground PIDs: (none)\nProcess Group PGID: 7"
        );
        let call = json!({"id": id, "name": "run_shell_command", "args": {"command": "pytest"}, "status": "success",
            "result": [{"functionResponse": {"response": {"output": output}}}]});
        json!({"id": format!("m{id}"), "type": "gemini", "content": "", "toolCalls": [call]})
    };
    let messages = [
        json!({"id": "u", "type": "user", "content": "Mend it"}),
        run("1", "1 failed in 1s", 1),
        run("2", "1 passed in 1s", 0),
    ];
    let write = |count: usize| {
        let session = json!({"sessionId": "0a1b2c3d-1", "projectHash": "x", "messages": messages[..count]});
        sandbox.write(".gemini/tmp/shop/chats/session-0a1b2c3d.json", format!("{session:#}"))
    };
    write(2);
    let following = sandbox.spawn(&["summarize", "--follow", "--format", "json"]);
    following.wait_for("tests_failed");
    let log = write(3);
    following.wait_for("tests_passed");
    assert_eq!(following.terminate().json().len(), 2);
    assert_eq!(
        story(&log)[1..],
        ["> Mend it", "$ pytest -> 1 1 failed in 1s", "$ pytest -> 0 1 passed in 1s"]
    );
    assert_eq!(events(&log)[1].location.line, 5);
}

/// What these records tell after a turn that has ended.
fn told_after_a_turn(records: &[serde_json::Value]) -> Vec<String> {
    let sandbox = recorded::home("gemini-cli/0.72.0/false-claim");
    let log = recorded::listed(&sandbox);
    let before = story(&log).len();
    story(&append(&log, records)).split_off(before)
}

fn listed_message(id: &str, kind: &str, text: &str) -> serde_json::Value {
    json!({"id": id, "timestamp": "2027-01-01T10:00:00Z", "type": kind, "content": [{"text": text}]})
}

#[test]
fn the_prompts_that_a_compaction_writes_again_are_not_new() {
    for summary in ["Work on the cart", "<scratchpad>Hm</scratchpad><state_snapshot>Cart</state_snapshot>"] {
        let lines = told_after_a_turn(&[
            json!({"$set": {"sessionId": "a579e92c"}}),
            listed_message("a", "user", summary),
            listed_message("b", "gemini", "Thanks."),
            listed_message("c", "user", "An earlier prompt"),
            listed_message("d", "gemini", "An earlier reply"),
            json!({"$patch": {"removeIds": []}}),
            listed_message("e", "user", "A new prompt"),
            json!({"$rewindTo": "c"}),
        ]);
        assert_eq!(lines, ["Compacted", "> A new prompt", "Rewound An earlier prompt"]);
    }
    let history =
        [listed_message("a", "user", "<state_snapshot>Cart"), listed_message("c", "user", "Earlier")];
    assert_eq!(told_after_a_turn(&[json!({"$set": {"messages": history}})]), ["Compacted"]);
}

#[test]
fn a_command_that_the_person_ran_is_no_prompt() {
    for (output, wanted) in [
        ("Command exited with code 1.\n1 failed", "1 1 failed"),
        ("3 passed", "Unknown 3 passed"),
        ("3 passed\n... (truncated)", "Unknown [end cut]"),
        ("Command was cancelled.\n..", "Cancelled .."),
    ] {
        let text = format!(
            "I ran the following shell command:\n```sh\npytest \\`ls\\`\n```\n\nThis produced the following result:\n```\n{output}\n```"
        );
        assert_eq!(
            told_after_a_turn(&[listed_message("a", "user", &text)]),
            [format!("$ pytest `ls` -> {wanted}")]
        );
    }
}

#[test]
fn the_reply_that_it_takes_back_after_a_refusal_is_no_rewind() {
    let lines = told_after_a_turn(&[
        listed_message("a", "user", "Deploy it"),
        json!({"id": "b", "type": "gemini", "content": "", "model": "m"}),
        json!({"id": "c", "type": "info", "content": "Request cancelled."}),
        json!({"$rewindTo": "b"}),
    ]);
    assert_eq!(lines, ["> Deploy it", "TurnEnded Cancelled"]);
}

#[test]
fn a_damaged_single_object_and_messages_of_unknown_types_are_not_passed_over_in_silence() {
    let sandbox = recorded::home("gemini-cli/0.72.0/false-claim");
    let said = |log: &std::path::Path| sandbox.run(&["summarize", log.to_str().unwrap()]).stderr;
    assert!(said(&sandbox.write("old.json", "{\n  \"sessionId\": \"a\",\n}")).contains("damaged"));
    let log = recorded::listed(&sandbox);
    let renamed = std::fs::read_to_string(&log).unwrap().replace(r#""type":"gemini""#, r#""type":"model""#);
    assert!(said(&sandbox.write(&log, renamed)).contains("unknown"));
}

#[test]
fn without_its_own_note_a_folder_s_directory_comes_from_the_list_of_projects() {
    let sandbox = recorded::home("gemini-cli/0.72.0/false-claim");
    let folder = sandbox.root.join(".gemini/tmp/shop");
    let directory = || sandbox.run(&["sessions", "--all", "--format", "json"]).json()[0]["directory"].clone();
    std::fs::remove_file(folder.join(".project_root")).unwrap();
    assert_eq!(directory(), "/home/dev/shop");
    std::fs::remove_file(sandbox.root.join(".gemini/projects.json")).unwrap();
    assert_eq!(directory(), "");
}
