use crate::recorded::{self, told};
use crate::story::story;
use crate::support::append;
use serde_json::json;

#[test]
fn a_subagent_in_the_same_log_is_a_source_of_its_own() {
    let lines = told("copilot-cli/1.0.102/subagent");
    let failed = "child: $ python3 -m unittest -> 1 FAILED (failures=1)";
    assert_eq!([&lines[1], &lines[4]], ["ChildStarted fixer", failed]);
    assert_eq!(lines.iter().filter(|line| line.starts_with("TurnEnded")).count(), 1);
    let sandbox = recorded::home("copilot-cli/1.0.102/subagent");
    let entries = |flags: &[&str]| sandbox.run(&[&["summarize", "00b6d415", "--fresh"], flags].concat()).ok();
    assert!(entries(&[]).contains("Subagent fixer: ") && !entries(&["--no-subagents"]).contains("Subagent"));
}

#[test]
fn an_approval_blocks_until_it_is_answered() {
    let sandbox = recorded::home("copilot-cli/1.0.102/permission");
    let log = recorded::listed(&sandbox);
    let state = || sandbox.run(&["sessions", "--all", "--format", "json"]).json()[0]["state"].clone();
    assert_eq!(state(), "blocked");
    let refusal = json!({"toolCallId": "call_5", "result": {"kind": "denied-interactively-by-user"}});
    append(&log, &[json!({"type": "permission.completed", "data": refusal})]);
    assert_eq!(state(), "cancelled");
    let wanted = [
        "ApprovalAsked shop/cart.py",
        "CallAllowed",
        "Edited shop/cart.py",
        "ApprovalAsked python3 -m unittest 2>&1 | tail -20",
        "CallRefused Run a command",
    ];
    assert_eq!(story(&log)[3..8], wanted);
}

#[test]
fn results_come_late_cut_or_failed() {
    let run = "$ sleep 33; python3 -m unittest ->";
    let late = [format!("{run} Running"), format!("{run} 1 FAILED (failures=1)")];
    assert_eq!(told("copilot-cli/1.0.102/late-result")[1..3], late);
    let wanted = [
        "view shop/missing.py -> Failed",
        "Read shop/tax.py",
        "edit shop/tax.py -> Failed",
        "create shop/tax.py -> Failed",
        "$ seq 4500; python3 -m unittest -> 1 [end cut]",
        "$ exit 3 -> 3",
    ];
    assert_eq!(told("copilot-cli/1.0.102/tool-errors")[1..7], wanted);
    assert_eq!(
        told("copilot-cli/1.0.102/patch")[2],
        "Edited shop/cart.py, Written CHANGELOG.md, Deleted shop/tax.py"
    );
}

#[test]
fn turns_end_by_a_cancel_or_an_error_and_a_compaction_retells_nothing() {
    let lines = told("copilot-cli/1.0.102/cancel-or-fail");
    assert_eq!(lines[1], "TurnEnded Cancelled");
    assert_eq!(lines.last().unwrap(), "TurnEnded Failed 400 The model is not available for this account.");
    let lines = told("copilot-cli/1.0.102/compaction");
    assert_eq!((&*lines[5], lines.len()), ("Compacted", 11));
}

#[test]
fn an_exit_in_mid_turn_is_known_from_its_log() {
    let sandbox = recorded::home("copilot-cli/1.0.102/permission");
    let log = recorded::listed(&sandbox);
    let state = || sandbox.run(&["sessions", "--all", "--format", "json"]).json()[0]["state"].clone();
    append(&log, &[json!({"type": "session.shutdown", "data": {}})]);
    assert_eq!(state(), "gone");
    append(&log, &[json!({"type": "session.resume", "data": {}})]);
    assert_eq!(state(), "cancelled");
}

#[test]
fn a_session_that_is_open_stays_on_the_board_however_long_it_waits() {
    let sandbox = recorded::home("copilot-cli/1.0.102/permission");
    let log = recorded::listed(&sandbox);
    std::fs::File::open(&log).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    let board = || sandbox.run(&["board", "--format", "json"]).json();
    assert!(board().is_empty());
    sandbox.write(log.with_file_name(format!("inuse.{}.lock", std::process::id())), "");
    assert_eq!(board()[0]["state"], "blocked");
}

#[test]
fn a_command_that_the_person_ran_counts_and_a_rewind_keeps_the_goal_that_is_left() {
    let sandbox = recorded::home("copilot-cli/1.0.102/patch");
    let request = json!({"toolCallId": "u", "toolName": "local_shell", "arguments": {"command": "pytest"}});
    let result = json!({"toolCallId": "u", "success": false, "shellExecution": {"exitCode": 1}, "error": {"message": "1 failed"}});
    let records = [
        json!({"type": "tool.user_requested", "data": request}),
        json!({"type": "tool.execution_complete", "data": result}),
        json!({"type": "session.info", "data": {"infoType": "rewind"}}),
    ];
    let lines = story(&append(&recorded::listed(&sandbox), &records));
    assert_eq!(lines[lines.len() - 2..], ["$ pytest -> 1 1 failed", "Rewound"]);
    let listed = sandbox.run(&["sessions", "--all", "--format", "json"]).json();
    assert_eq!([&listed[0]["goal"], &listed[0]["state"]], ["Patch the cart and tidy up.", "done"]);
}
