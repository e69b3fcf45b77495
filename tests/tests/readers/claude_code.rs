use crate::recorded;
use crate::story::story;
use crate::support::*;
use mc_rail_tests::sandbox::Sandbox;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

const ID: &str = "11111111-2222-3333-4444-555555555555";

fn log(sandbox: &Sandbox) -> PathBuf {
    let folder = sandbox.project.to_str().unwrap().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    sandbox.root.join(format!(".claude/projects/{folder}/{ID}.jsonl"))
}

fn write_to(sandbox: &Sandbox, path: &Path, records: &[Value]) {
    let enveloped = |record: &Value| with(record.clone(), json!({"sessionId": ID, "cwd": sandbox.project}));
    append(path, &records.iter().map(enveloped).collect::<Vec<_>>());
}

fn session(records: &[Value]) -> Sandbox {
    let sandbox = Sandbox::default();
    write_to(&sandbox, &log(&sandbox), records);
    sandbox
}

fn with(mut record: Value, fields: Value) -> Value {
    record.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    record
}

fn user(content: impl Into<Value>) -> Value {
    json!({"type": "user", "message": {"role": "user", "content": content.into()}})
}

fn says(text: &str, stop: Option<&str>) -> Value {
    json!({"type": "assistant", "message": {"content": [{"type": "text", "text": text}], "stop_reason": stop}})
}

fn call(id: &str, name: &str, input: Value) -> Value {
    json!({"type": "assistant", "message": {"content": [{"type": "tool_use", "id": id, "name": name, "input": input}]}})
}

fn result(id: &str, is_error: bool, text: &str) -> Value {
    user(json!([{"type": "tool_result", "tool_use_id": id, "is_error": is_error, "content": text}]))
}

fn pytest(id: &str) -> Value {
    call(id, "Bash", json!({"command": "pytest"}))
}

#[test]
fn a_session_is_found_read_and_left_untouched() {
    let sandbox = session(&[
        json!({"type": "file-history-snapshot"}),
        user("Fix the sum"),
        call("1", "Read", json!({"file_path": "a.py"})),
        result("1", false, FAIL),
        call("2", "Edit", json!({"file_path": "refused.py"})),
        result("2", true, "<tool_use_error>String not found</tool_use_error>"),
        pytest("3"),
        result("3", true, &format!("Exit code 1\n{FAIL}")),
        call("4", "Edit", json!({"file_path": "a.py"})),
        result("4", false, "updated"),
        // A result can precede its call.
        result("5", false, PASS),
        pytest("5"),
        says("The sum no longer drops the last item.", Some("end_turn")),
    ]);
    let before = contents(&sandbox.root.join(".claude"));
    let entries = sandbox.run(&["summarize", "--format", "json"]).json();
    assert_eq!(
        texts(&sandbox),
        [FAILED, "Tests pass (3) after editing a.py", "Agent says: “The sum no longer drops the last item.”"]
    );
    assert_eq!(entries[1]["evidence"][0], json!({"source": "primary", "line": 11}));
    assert_eq!(files(&sandbox), json!({"a.py": "RE"}));
    assert_eq!(contents(&sandbox.root.join(".claude")), before);
    assert!(sandbox.summary_log(&format!("claude-code-{ID}")).exists());
}

#[test]
fn injected_text_is_no_prompt_and_a_compaction_retells_nothing() {
    let sandbox = session(&[
        with(user("Caveat: local commands"), json!({"isMeta": true})),
        user("<command-name>/model</command-name>"),
        user("<local-command-stdout>Set model</local-command-stdout>"),
        user("<ide_selection>x = 1</ide_selection> Rename x"),
        json!({"type": "system", "subtype": "compact_boundary"}),
        with(user(format!("Earlier: pytest gave {PASS}")), json!({"isCompactSummary": true})),
        pytest("1"),
        result("1", true, "The user doesn't want to proceed with this tool use."),
        user("[Request interrupted by user for tool use]"),
    ]);
    assert_eq!(sandbox.run(&["sessions", "--format", "json"]).json()[0]["first_prompt"], "Rename x");
    assert_eq!(texts(&sandbox), ["Refused, and never run: pytest", "Turn cancelled"]);
}

#[test]
fn a_background_run_has_no_result_until_it_reports() {
    let started = with(
        result("1", false, "Command running in background"),
        json!({"toolUseResult": {"backgroundTaskId": "b1"}}),
    );
    let sandbox = session(&[user("Test it"), pytest("1"), started]);
    assert_eq!(texts(&sandbox), ["Test result unknown: the log does not show the run's end"]);
    let report = format!("<status>failed</status><exit_code>1</exit_code><output>{FAIL}</output>");
    write_to(
        &sandbox,
        &log(&sandbox),
        &[call("2", "TaskOutput", json!({"task_id": "b1"})), result("2", false, &report)],
    );
    assert_eq!(texts(&sandbox)[1..], [FAILED]);
}

#[test]
fn subagents_and_questions_arrive_live() {
    let sandbox = session(&[user("Look into it"), call("1", "Agent", json!({"description": "Run tests"}))]);
    let following = sandbox.spawn(&["summarize", "--follow", "--format", "json"]);
    let child = log(&sandbox).with_extension("").join("subagents/agent-a1.jsonl");
    let records = [user("Run the tests"), pytest("c"), result("c", false, FAIL)];
    write_to(
        &sandbox,
        &child,
        &records.map(|record| with(record, json!({"isSidechain": true, "agentId": "a1"}))),
    );
    following.wait_for(FAILED);
    let ended = with(
        result("1", false, "One test fails."),
        json!({"toolUseResult": {"agentId": "a1", "status": "completed"}}),
    );
    let question = call("2", "AskUserQuestion", json!({"questions": [{"question": "Fix or skip it?"}]}));
    write_to(&sandbox, &log(&sandbox), &[ended, question]);
    following.wait_for("Fix or skip");
    let wanted = [
        &format!("Subagent a1: {FAILED}"),
        "Subagent a1: Reports “One test fails.”",
        "Asked you: Fix or skip it?",
    ];
    assert_eq!(following.terminate().texts(), wanted);
}

#[test]
fn a_turn_with_no_marked_end_ends_at_the_next_prompt_and_repeated_records_count_once() {
    let stamped =
        |record: Value, uuid: &str| with(record, json!({"uuid": uuid, "timestamp": "2026-01-05T10:00:00Z"}));
    let commit = [call("1", "Bash", json!({"command": "git commit -qm One"})), result("1", false, "")];
    let [call, result] = [stamped(commit[0].clone(), "a"), stamped(commit[1].clone(), "b")];
    let sandbox = session(&[
        user("Commit"),
        call.clone(),
        result.clone(),
        says("It is in the main branch now.", None),
        user("Thanks"),
        call,
        result,
    ]);
    assert_eq!(texts(&sandbox), ["Committed: One", "Agent says: “It is in the main branch now.”"]);
}

fn told(records: &[Value]) -> Vec<String> {
    let sandbox = session(records);
    let project = sandbox.project.to_str().unwrap();
    story(&log(&sandbox))[1..].iter().map(|line| line.replace(project, "")).collect()
}

#[test]
fn long_output_is_read_from_the_session_s_own_folder_and_else_ends_in_a_cut() {
    let sandbox = recorded::home("claude-code/2.1.358/long-output");
    let log = recorded::listed(&sandbox);
    let run = || story(&log).remove(2);
    assert!(run().contains("error: test failed"), "{}", run());

    let saved = log.with_extension("").join("tool-results/brb6nepgi.txt");
    std::fs::rename(&saved, sandbox.root.join("elsewhere")).unwrap();
    assert!(run().ends_with("-> 0 [end cut]"), "{}", run());
    std::os::unix::fs::symlink(sandbox.root.join("elsewhere"), &saved).unwrap();
    assert!(run().ends_with("-> 0 [end cut]"), "{}", run());
}

#[test]
fn each_of_its_marks_for_cut_output_becomes_ours() {
    let preview = "<persisted-output>\nOutput too large (40KB). Full output saved to: /etc/hostname\n\nPreview (first 2KB):\nok 1\n...\n</persisted-output>";
    for (is_error, text, wanted) in [
        (true, "Exit code 1\nok 1\n\n... [1200 characters truncated] ...\n\nend", "1 [middle cut] end"),
        (false, "ok 1\n\n... [9 lines truncated] ...", "0 [end cut]"),
        (false, preview, "0 [end cut]"),
        (false, "the table was truncated", "0 the table was truncated"),
    ] {
        assert_eq!(told(&[pytest("1"), result("1", is_error, text)]), [format!("$ pytest -> {wanted}")]);
    }
}

#[test]
fn reading_a_background_run_s_file_gives_its_result() {
    let run = "$ SLOW=1 python3 -m unittest 2>&1 | tail -20 ->";
    let mut lines = recorded::told("claude-code/2.1.358/background-output-read");
    lines.retain(|line| line.starts_with(run));
    assert_eq!(
        lines,
        ["Running", "0 [end cut]", "0 FAILED (failures=1)"].map(|result| format!("{run} {result}"))
    );
}

#[test]
fn a_refused_call_is_told_from_one_that_was_stopped() {
    let refusals = |name| recorded::told(name).iter().filter(|line| line.starts_with("CallRefused")).count();
    assert_eq!(refusals("claude-code/2.1.358/permission-denied"), 1);
    assert_eq!(refusals("claude-code/2.1.358/interrupt"), 0);
    assert!(recorded::told("claude-code/2.1.358/terminal-closed")[1].contains("-> Cancelled"));
    let edit = call("1", "Edit", json!({"file_path": "my rates.py"}));
    assert_eq!(
        told(&[edit, result("1", true, "PreToolUse:Edit hook error: It is frozen")]),
        ["CallRefused It is frozen my rates.py", "Edit my rates.py -> Cancelled"]
    );
}

#[test]
fn a_plan_waits_for_approval() {
    let plan = |id| call(id, "ExitPlanMode", json!({"plan": "# Split the module\n1. Move it"}));
    let no = "The user doesn't want to proceed. To tell you how to proceed, the user said:\nKeep one file";
    let lines = told(&[plan("1"), result("1", true, no), plan("2"), result("2", false, "Approved")]);
    let asked = "ApprovalAsked the plan: Split the module";
    assert_eq!([&lines[0], &lines[3], &lines[4]], [asked, asked, "CallAllowed"]);
    assert!(lines[1].starts_with("CallRefused Keep one file"));
}

#[test]
fn its_shell_keeps_its_directory_and_a_worktree_is_a_new_workplace() {
    let sandbox =
        session(&[user("Test the web app"), call("1", "Bash", json!({"command": "cd web"})), pytest("2")]);
    let web = sandbox.project.join("web");
    let in_web = |record| with(record, json!({"cwd": web}));
    append(&log(&sandbox), &[result("1", false, ""), result("2", false, PASS), pytest("3")].map(in_web));
    let mut directories = crate::story::events(&log(&sandbox));
    directories.retain(|event| event.kind == plugin_api::EventKind::CallDirectory);
    let found: Vec<_> = directories.iter().map(|event| (&*event.call_id, Path::new(&event.text))).collect();
    assert_eq!(found, [("2", &*web), ("3", &*web)]);

    let lines = recorded::told("claude-code/2.1.358/entered-a-worktree");
    assert!(
        lines.contains(&"Workplace /home/dev/shop/.claude/worktrees/feat worktree-feat".into()),
        "{lines:#?}"
    );
    assert!(!lines.iter().any(|line| line.starts_with("CallDirectory")));
}

#[test]
fn only_what_a_person_typed_is_a_prompt() {
    let queued = |prompt: &str, sender: &str| json!({"type": "attachment", "attachment": {"type": "queued_command", "prompt": prompt, "origin": {"kind": sender}}});
    let lines = told(&[
        user("<command-name>/tidy</command-name><command-args>src</command-args>"),
        with(user("Base directory for this skill: /skills/tidy"), json!({"isMeta": true})),
        queued("Leave the tests alone", "human"),
        queued("From a colleague", "peer"),
        says("Tidied.", Some("end_turn")),
        with(user("Stop hook feedback:\nRun the tests"), json!({"isMeta": true})),
        json!({"type": "system", "subtype": "stop_hook_summary"}),
        says("They pass.", Some("end_turn")),
        user("<teammate-message teammate_id=\"a\">Idle</teammate-message>"),
    ]);
    let wanted = [
        "> /tidy src",
        "> Leave the tests alone",
        "InjectedText From a colleague",
        "TurnEnded Succeeded Tidied.",
        "SentBack Run the tests",
        "TurnEnded Succeeded They pass.",
        "InjectedText <teammate-message teammate_id=\"a\">Idle</teammate-message>",
    ];
    assert_eq!(lines, wanted);
}

#[test]
fn a_prompt_in_the_place_of_an_answered_one_is_a_rewind() {
    let linked =
        |record, uuid: &str, parent: Option<&str>| with(record, json!({"uuid": uuid, "parentUuid": parent}));
    let lines = told(&[
        linked(user("One"), "a", None),
        linked(says("First.", Some("end_turn")), "b", Some("a")),
        linked(user("Twoo"), "c", Some("b")),
        linked(user("Two"), "d", Some("b")),
        linked(says("Second.", Some("end_turn")), "e", Some("d")),
        linked(user("Three"), "f", Some("b")),
    ]);
    assert_eq!(lines[2..], ["> Twoo", "> Two", "TurnEnded Succeeded Second.", "Rewound Two", "> Three"]);
}

#[test]
fn a_structured_answer_is_the_reply() {
    let lines = told(&[
        user("Review"),
        call("1", "StructuredOutput", json!({"findings": []})),
        result("1", false, "Taken"),
    ]);
    assert_eq!(lines.last().unwrap(), r#"TurnEnded Succeeded {"findings":[]}"#);
}

#[test]
fn the_start_of_a_stop_hook_ends_a_turn_once() {
    let hook =
        |event: &str| json!({"type": "progress", "data": {"type": "hook_progress", "hookEvent": event}});
    let mut records = vec![user("Work"), says("Done.", None), hook("PreToolUse")];
    assert!(told(&records).iter().all(|line| !line.starts_with("TurnEnded")));
    for next in [hook("Stop"), hook("Stop"), json!({"type": "system", "subtype": "stop_hook_summary"})] {
        records.push(next);
        assert_eq!(told(&records).iter().filter(|line| *line == "TurnEnded Succeeded Done.").count(), 1);
    }
}

#[test]
fn a_fork_with_nothing_of_its_own_says_so() {
    let copy = with(user("Work"), json!({"forkedFrom": {"sessionId": "parent"}}));
    let says_so = |records: &[Value]| session(records).run(&["summarize"]).stderr.contains("is a fork");
    assert!(says_so(std::slice::from_ref(&copy)) && !says_so(&[copy, user("More")]));
}
