//! The subscription route, against a stand-in for `claude`.

use crate::host::tokens;
use crate::support::*;
use mc_rail_tests::provider::{Claude, Provider};
use mc_rail_tests::terminal::Terminal;
use mc_rail_tests::wait_until;
use rustix::process::{Pid, test_kill_process};
use serde_json::{Value, json};
use std::fs;
use std::path::Path;

/// Never answers, and has a child of its own.
const HANG: &str = "sleep 600 & echo $$ $! > \"$notes/new\"; mv \"$notes/new\" \"$notes/pids\"; wait";

fn subscribed() -> Case {
    let mut case = Case::new(Provider::counting());
    case.choose("provider", "claude-subscription");
    case.turn("first");
    case
}

fn result(text: &str) -> Value {
    let usage = json!({"input_tokens": 3, "cache_creation_input_tokens": 200, "output_tokens": 10});
    json!({"type": "result", "subtype": "success", "is_error": false, "result": text, "stop_reason": "end_turn", "usage": usage})
}

fn wait_for_their_end(pids: &str) {
    for pid in pids.split_whitespace() {
        wait_until("claude's processes to end", || {
            // In a container, nothing may collect an orphan that has ended.
            let is_zombie =
                fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| stat.contains(") Z "));
            is_zombie || test_kill_process(Pid::from_raw(pid.parse().unwrap()).unwrap()).is_err()
        });
    }
}

#[test]
fn it_runs_with_no_tools_attachments_session_or_api_key() {
    let mut case = subscribed();
    case.choose("reasoning", "x_high");
    let billing = [
        "ANTHROPIC_API_KEY",
        "ANTHROPIC_FEDERATION_RULE_ID",
        "ANTHROPIC_PROFILE",
        "CLAUDE_CODE_API_KEY_FILE_DESCRIPTOR",
        "CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST",
        "CLAUDE_CODE_SIMPLE",
        "CLAUDE_CODE_USE_ANTHROPIC_AWS",
        "CLAUDE_CODE_USE_BEDROCK",
        "CLAUDE_CODE_USE_MANTLE",
    ];
    let kept = ["ANTHROPIC_BASE_URL", "CLAUDE_CODE_OAUTH_TOKEN"];
    billing.iter().chain(&kept).for_each(|name| case.sandbox.set_env(name, key()));
    let claude = Claude::answering(&case.sandbox, &result("```json\n[\"Done.\"]\n```"));
    assert_eq!(case.summarize().texts(), ["Done."]);

    let arguments = claude.note("arguments").replace('\n', " ");
    let wanted = [
        "-p --model claude-opus-5-5 --output-format json ",
        "--tools  --setting-sources  --strict-mcp-config",
        "--max-turns 1 ",
        "--no-session-persistence",
        "--effort xhigh",
    ];
    assert_has(&arguments, &wanted);
    assert_lacks(&arguments, &["first.py"]);
    assert_has(&claude.note("input"), &["first.py"]);
    assert_has(&claude.note("system"), &["JSON array"]);
    assert_has(&claude.note("environment"), &["CLAUDE_CODE_DISABLE_ATTACHMENTS=1"]);
    assert_lacks(&claude.note("environment"), &billing);
    assert_has(&claude.note("environment"), &kept);
    assert_eq!(claude.note("listing"), "");
    assert!(!Path::new(claude.note("directory").trim()).exists());
    assert_eq!((case.requests(), tokens(&case)), (0, 213));
}

#[test]
fn an_error_that_calls_itself_a_success_is_no_reply() {
    let cases = [
        (json!(429), "You've hit your limit · resets 3pm", "quota at claude-subscription is used up"),
        (json!(429), "5-hour limit reached ∙ resets 3pm", "quota at claude-subscription is used up"),
        (Value::Null, "Weekly limit reached ∙ resets Monday", "quota at claude-subscription is used up"),
        (Value::Null, "Not logged in · Please run /login", "Run `claude` and log in"),
        (json!(404), "There's an issue with the selected model", "Set agent.summarizer.model"),
    ];
    each(cases, |(status, text, remedy)| {
        let (case, mut result) = (subscribed(), result(text));
        (result["is_error"], result["api_error_status"]) = (true.into(), status);
        Claude::answering(&case.sandbox, &result);
        assert_has(&case.summarize().failure(), &[text, remedy]);
    });
}

#[test]
fn a_usage_notice_that_comes_as_a_reply_says_when_to_go_on() {
    let case = subscribed();
    Claude::answering(&case.sandbox, &result("Claude AI usage limit reached|1800000000"));
    assert_has(&case.summarize().failure(), &["is used up", "Wait until 2027-01-15 08:00 UTC"]);
}

#[test]
fn thinking_is_turned_off_by_its_variable() {
    let mut case = subscribed();
    case.choose("model", "claude-haiku-4-5");
    case.choose("thinking", false);
    let claude = Claude::answering(&case.sandbox, &result("[]"));
    case.summarize().ok();
    assert_has(&claude.note("environment"), &["MAX_THINKING_TOKENS=0"]);
    assert_lacks(&claude.note("arguments"), &["--effort"]);
}

#[test]
fn a_missing_or_outdated_program_is_named() {
    let mut case = subscribed();
    Claude::running(&case.sandbox, "echo \"error: unknown option '--tools'\" >&2; exit 1");
    assert_has(&case.summarize().failure(), &["unknown option '--tools'", "Update Claude Code"]);
    case.sandbox.set_env("PATH", case.sandbox.project.clone());
    assert_has(&case.summarize().failure(), &["no `claude` on the PATH"]);
}

#[test]
fn stopping_ends_its_processes() {
    let case = subscribed();
    let claude = Claude::running(&case.sandbox, HANG);
    let terminal = Terminal::open(&case.sandbox, &[case.log.arg()]);
    terminal.submit("/summarize-start");
    let pids = claude.note("pids");
    terminal.submit("/summarize-stop");
    wait_for_their_end(&pids);
    terminal.quit();
}

#[test]
fn closing_the_host_ends_its_processes() {
    let case = subscribed();
    let claude = Claude::running(&case.sandbox, HANG);
    let running = case.follow();
    let pids = claude.note("pids");
    running.terminate().ok();
    wait_for_their_end(&pids);
    assert!(!Path::new(claude.note("directory").trim()).exists());
}
