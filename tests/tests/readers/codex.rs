use crate::recorded;
use crate::story::story;
use crate::support::*;
use mc_rail_tests::sandbox::Sandbox;
use serde_json::{Value, json};
use std::path::PathBuf;

const PARENT: &str = "01900000-1000-7000-8000-000000000001";
const CHILD: &str = "01900000-3000-7000-8000-000000000002";

fn rollout(sandbox: &Sandbox, id: &str, mut meta: Value, records: &[Value]) -> PathBuf {
    (meta["id"], meta["cwd"]) = (id.into(), json!(sandbox.project));
    let path =
        sandbox.root.join(format!(".codex/sessions/2026/01/05/rollout-2026-01-05T10-00-00-{id}.jsonl"));
    append(&path, &[json!({"type": "session_meta", "payload": meta})]);
    append(&path, records)
}

fn session(records: &[Value]) -> Sandbox {
    let sandbox = Sandbox::default();
    rollout(&sandbox, PARENT, json!({"source": "cli"}), records);
    sandbox
}

fn event(payload: Value) -> Value {
    json!({"type": "event_msg", "payload": payload})
}

fn item(payload: Value) -> Value {
    json!({"type": "response_item", "payload": payload})
}

fn message(role: &str, text: &str) -> Value {
    item(json!({"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]}))
}

fn call(id: &str, name: &str, arguments: Value) -> Value {
    item(json!({"type": "function_call", "call_id": id, "name": name, "arguments": arguments.to_string()}))
}

fn custom(id: &str, name: &str, input: &str) -> Value {
    item(
        json!({"type": "custom_tool_call", "call_id": id, "name": name, "input": input, "status": "completed"}),
    )
}

fn output(id: &str, text: &str) -> Value {
    item(json!({"type": "function_call_output", "call_id": id, "output": text}))
}

fn exited(id: &str, code: i32, text: &str) -> Value {
    output(id, &format!("Wall time: 1 seconds\nProcess exited with code {code}\nOutput:\n{text}"))
}

fn completed(item: Value) -> Value {
    event(json!({"type": "item_completed", "item": item}))
}

#[test]
fn legacy_history_with_late_results_and_doubled_messages() {
    let reply = "The sum is right for empty lists now.";
    let sandbox = session(&[
        message("user", "<environment_context>x</environment_context>"),
        event(json!({"type": "task_started"})),
        message("user", "Fix the sum"),
        event(json!({"type": "user_message", "message": "Fix the sum"})),
        call("1", "exec_command", json!({"cmd": "pytest"})),
        output("1", "Process running with session ID 7\nOutput:\n.."),
        call("2", "write_stdin", json!({"session_id": 7})),
        exited("2", 1, &format!("\n{FAIL}")),
        custom("3", "apply_patch", "*** Begin Patch\n*** Update File: refused.py\n*** End Patch"),
        output("3", "apply_patch verification failed: no match"),
        custom(
            "4",
            "apply_patch",
            "*** Begin Patch\n*** Update File: a.py\n*** Add File: b.py\n+x\n*** End Patch",
        ),
        event(json!({"type": "patch_apply_end", "call_id": "4", "success": true})),
        output("4", "Exit code: 0\nOutput:\nSuccess."),
        json!({"type": "compacted", "payload": {"replacement_history": [message("assistant", "All tests pass.")]}}),
        call("5", "shell", json!({"command": ["bash", "-lc", "pytest"]})),
        output("5", &json!({"output": PASS, "metadata": {"exit_code": 0}}).to_string()),
        event(json!({"type": "agent_message", "message": reply, "phase": "final_answer"})),
        message("assistant", reply),
        event(json!({"type": "task_complete", "last_agent_message": reply})),
    ]);
    assert_eq!(
        texts(&sandbox),
        [FAILED, "Tests pass (3) after editing a.py and writing b.py", &format!("Agent says: “{reply}”")]
    );
    assert_eq!(files(&sandbox), json!({"a.py": "E", "b.py": "W"}));
    assert_eq!(sandbox.run(&["sessions", "--format", "json"]).json()[0]["first_prompt"], "Fix the sum");
}

#[test]
fn paginated_history_with_code_mode() {
    let run = |id: &str, code: i32, text: &str| {
        completed(
            json!({"type": "CommandExecution", "id": id, "command": ["/bin/zsh", "-lc", "pytest"], "exit_code": code, "aggregated_output": text}),
        )
    };
    let sandbox = session(&[
        event(json!({"type": "task_started"})),
        completed(json!({"type": "UserMessage", "content": [{"type": "text", "text": "Fix it"}]})),
        custom("1", "exec", "await tools.exec_command({cmd: 'pytest'})"),
        run("exec-a", 1, FAIL),
        completed(
            json!({"type": "FileChange", "id": "exec-b", "status": "completed", "changes": {"/etc/a.conf": {"type": "update"}}}),
        ),
        run("exec-c", 0, PASS),
        output("1", "Script completed"),
        event(json!({"type": "turn_aborted", "reason": "interrupted"})),
    ]);
    assert_eq!(texts(&sandbox), [FAILED, "Tests pass (3) after editing /etc/a.conf", "Turn cancelled"]);
}

#[test]
fn records_on_the_first_line_do_not_hide_its_directory() {
    let sandbox = Sandbox::default();
    let patch = [custom("1", "apply_patch", "*** Add File: a.py"), output("1", "Success")];
    let path = rollout(&sandbox, PARENT, json!({}), &patch);
    sandbox.write(&path, std::fs::read_to_string(&path).unwrap().replace('\n', "\r"));
    assert_eq!(texts(&sandbox), ["Wrote a.py"]);
}

#[test]
fn a_forked_subagent_does_not_retell_its_parent() {
    let started = |turn: &str| {
        event(json!({"type": "task_started", "turn_id": format!("01900000-{turn}-7000-8000-00000000000a")}))
    };
    let history =
        [started("2000"), call("1", "exec_command", json!({"cmd": "pytest"})), exited("1", 1, FAIL)];
    let spawn = [
        call("2", "spawn_agent", json!({})),
        output("2", &json!({"agent_id": CHILD, "nickname": "Ada"}).to_string()),
    ];
    let sandbox = session(&[&history[..], &spawn].concat());
    let own = [started("4000"), call("3", "exec_command", json!({"cmd": "pytest"})), exited("3", 0, PASS)];
    let parents_meta = [json!({"type": "session_meta", "payload": {"id": PARENT}})];
    let source = json!({"source": {"subagent": {"thread_spawn": {"parent_thread_id": PARENT}}}});
    rollout(&sandbox, CHILD, source, &[&parents_meta[..], &history, &own].concat());

    assert_eq!(texts(&sandbox), [FAILED, &format!("Subagent {CHILD}: {PASSED}")]);
    assert!(sandbox.run(&["summarize"]).ok().contains("Subagent Ada: Tests pass"));
    assert_eq!(sandbox.run(&["sessions", "--format", "json"]).json().len(), 1);
}

#[test]
fn a_fork_may_speak_of_tests_that_its_parent_ran_until_it_changes_code() {
    let claims = |meta: Value, work: &[Value]| {
        let sandbox = Sandbox::default();
        let records =
            [&[message("user", "How does it stand?")], work, &[message("assistant", "All tests pass.")]];
        rollout(&sandbox, CHILD, meta, &records.concat());
        sandbox.run(&["brief"]).ok().matches("Says “All tests pass”").count()
    };
    let fork = || json!({"source": "cli", "forked_from_id": PARENT});
    let patch = "*** Begin Patch\n*** Update File: cart.py\n@@\n-a\n+b\n*** End Patch";
    assert_eq!(claims(json!({"source": "cli"}), &[]), 1);
    assert_eq!(claims(fork(), &[]), 0);
    assert_eq!(claims(fork(), &[custom("1", "apply_patch", patch), output("1", "Success.")]), 1);
}

#[test]
fn a_run_that_never_reports_is_unknown_and_another_projects_session_is_not_ours() {
    let mut sandbox = session(&[
        call("1", "exec_command", json!({"cmd": "go test ./..."})),
        output("1", "Process running with session ID 7\nOutput:\nok  \ta\t0.1s\n"),
    ]);
    assert_eq!(texts(&sandbox), ["Test result unknown: the log does not show the run's end"]);
    sandbox.project = sandbox.bin.clone();
    assert!(sandbox.run(&["summarize"]).failure().contains("No session was found"));
    assert_eq!(sandbox.run(&["summarize", &PARENT[..13], "--format", "json"]).texts().len(), 1);
}

fn told(records: &[Value]) -> Vec<String> {
    let sandbox = Sandbox::default();
    let lines = story(&rollout(&sandbox, PARENT, json!({}), records));
    lines[1..].iter().map(|line| line.replace(sandbox.project.to_str().unwrap(), "")).collect()
}

fn printed(id: &str, status: &str, texts: &[&str]) -> Value {
    let heading = format!("{status}\nWall time 1.0 seconds\nOutput:\n");
    let blocks: Vec<_> = [&heading[..]].iter().chain(texts).map(|text| json!({"text": text})).collect();
    item(json!({"type": "custom_tool_call_output", "call_id": id, "output": blocks}))
}

#[test]
fn a_log_that_has_only_scripts_tells_their_commands() {
    let run = |command: &str| {
        format!("text((await tools.exec_command({{cmd: '{command}', workdir: 'web'}})).output);")
    };
    let done = |id, texts: &[&str]| printed(id, "Script completed", texts);
    let lines = told(&[
        custom("1", "exec", &(run("make") + &run("pytest"))),
        done("1", &["built", "1 failed"]),
        custom("2", "exec", "text(await tools.exec_command({cmd: 'go test'}))"),
        done("2", &[r#"{"session_id": 7, "output": "ok a\n"}"#]),
        custom("3", "exec", "text(await tools.write_stdin({session_id: 7}))"),
        done("3", &[r#"{"exit_code": 1, "output": "FAIL b\n"}"#]),
        custom("4", "exec", "await tools.exec_command({cmd: 'tox'})"),
        done("4", &[]),
        custom("5", "exec", "text(await tools.apply_patch('*** Update File: a.py'))"),
        printed("5", "Script failed", &["Script error:\napply_patch verification failed"]),
        custom("6", "exec", "text(await tools.exec_command({cmd: 'rm -r data'}))"),
        printed(
            "6",
            "Script failed",
            &["Script error:\nexec_command failed for `rm`: Rejected(\"rejected by user\")"],
        ),
        custom("7", "exec", "text(1 + 1)"),
        done("7", &["2"]),
    ]);
    let wanted = [
        "CallDirectory /web",
        "$ make -> Unknown built",
        "CallDirectory /web",
        "$ pytest -> Unknown 1 failed",
        "$ go test -> Running ok a",
        "$ go test -> 1 FAIL b",
        "$ tox -> Unknown [end cut]",
        "apply_patch a.py -> Failed",
        "CallRefused",
        "$ rm -r data -> Cancelled",
    ];
    assert_eq!(lines, wanted);
}

#[test]
fn a_script_s_command_is_one_call_however_late_it_ends() {
    let wait = ["Edited cart.py", "$ SLOW=12 python3 -m unittest -> 0 OK", "TurnEnded Succeeded Tests pass."];
    assert_eq!(recorded::told("codex/0.177.3/wait")[1..], wait);
    assert_eq!(story(&recorded::folder("codex/0.177.3/wait.jsonl.zst"))[2..], wait);
    let lines = recorded::told("codex/0.177.3/background");
    let run = "$ sleep 25; python3 -m unittest ->";
    assert_eq!([&lines[1], &lines[3]], [&format!("{run} Running"), &format!("{run} 1 FAILED (failures=1)")]);
}

#[test]
fn it_asks_and_tells_by_tool_and_its_subagents_have_names() {
    let wanted = [
        "request_user_input_async May I drop the orders table? -> Running",
        "send_message_to_user_async Blocked: the staging database is down. -> Succeeded",
        "TurnEnded Succeeded Waiting.",
    ];
    assert_eq!(recorded::told("codex/0.177.3/message-to-user")[1..], wanted);
    let sandbox = recorded::home("codex/0.177.3/subagent");
    assert!(sandbox.run(&["summarize", "01a2ade5-8b3a"]).ok().contains("Subagent repair: "));
}

#[test]
fn cuts_hooks_an_editor_s_context_and_a_rollback() {
    let typed = |text: &str| event(json!({"type": "user_message", "message": text}));
    let cut = "Warning: truncated output (original token count: 9)\nTotal output lines: 3\n\na…12 tokens truncated…z";
    let lines = told(&[
        typed(
            "# Context from my IDE setup:\n\n## Open tabs:\n- a.py\n\n## My request for Codex:\nRound it\n",
        ),
        call("1", "exec_command", json!({"cmd": "pytest"})),
        exited("1", 0, cut),
        message("user", "<hook_prompt hook_run_id=\"1\">Say &lt;why&gt;</hook_prompt>"),
        typed("Use floats"),
        event(json!({"type": "thread_rolled_back", "num_turns": 1})),
    ]);
    let wanted = [
        "> Round it",
        "$ pytest -> 0 [middle cut] z",
        "SentBack Say <why>",
        "> Use floats",
        "Rewound Use floats",
    ];
    assert_eq!(lines, wanted);
}

#[test]
fn a_rewind_s_two_files_are_one_session() {
    let mut lines = recorded::told("codex/0.177.3/rewind");
    lines.retain(|line| line.starts_with(['>', 'R']));
    assert_eq!(lines, ["> SCEN_one", "> SCEN_two", "Rewound SCEN_two", "> SCEN_three"]);
}
