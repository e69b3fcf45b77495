//! Plays the model by a script, over Anthropic's Messages for Claude Code and over Responses for Codex.

use mc_rail_tests::provider::{Answer, Provider};
use serde_json::{Value, json};

/// The model's answer to one request.
#[derive(Clone, Copy)]
pub enum Step {
    /// A shell command that needs no approval.
    Run(&'static str),
    /// One that the person must approve first.
    RunIfApproved(&'static str),
    /// One that goes on in the background.
    LeaveRunning(&'static str),
    /// Makes a file with the agent's own tool.
    Write(&'static str),
    /// Asks the person by the agent's own tool.
    Ask(&'static str),
    /// Only Claude Code can.
    EnterWorktree(&'static str),
    /// The final reply.
    Say(&'static str),
}

/// The steps that follow each prompt which holds the given words. A hook that sends the agent back is
/// answered by the step after the reply.
pub type Script = Vec<(&'static str, Vec<Step>)>;

pub fn start(script: Script) -> Provider {
    Provider::start(move |number, request| {
        let body = &request.body;
        if request.path.contains("count_tokens") {
            return Answer::raw(200, json!({"input_tokens": 100}));
        }
        let is_messages = body["messages"].is_array();
        let history = body[if is_messages { "messages" } else { "input" }].as_array().unwrap();
        // Both ask for a title on the side: Claude Code with no tools, Codex in a fixed format.
        let is_aside =
            if is_messages { body["tools"][0].is_null() } else { body["text"]["format"].is_object() };
        let step = next_step(&script, history).filter(|_| !is_aside).unwrap_or(Step::Say("Nothing to add."));
        Answer::events(&if is_messages {
            message(number, step, &body["model"])
        } else {
            response(number, step, history)
        })
    })
}

/// As many steps into the latest prompt's list as the model has answered since that prompt.
fn next_step(script: &Script, history: &[Value]) -> Option<Step> {
    let mut answered = 0;
    for item in history.iter().rev() {
        let is_call = item["type"].as_str().is_some_and(|kind| kind.ends_with("_call"));
        answered += usize::from(is_call || item["role"] == "assistant");
        let is_prompt = |words| item["role"] == "user" && item["content"].to_string().contains(words);
        if let Some((_, steps)) = script.iter().find(|(words, _)| is_prompt(words)) {
            return steps.get(answered).copied();
        }
    }
    None
}

fn message(number: usize, step: Step, model: &Value) -> Vec<Value> {
    let call = |name: &str, input: Value| {
        let block = json!({"type": "tool_use", "id": format!("toolu_{number}"), "name": name, "input": {}});
        (block, json!({"type": "input_json_delta", "partial_json": input.to_string()}), "tool_use")
    };
    let (block, delta, ending) = match step {
        Step::Say(text) => {
            (json!({"type": "text", "text": ""}), json!({"type": "text_delta", "text": text}), "end_turn")
        }
        Step::Run(command) | Step::RunIfApproved(command) => call("Bash", json!({"command": command})),
        Step::LeaveRunning(command) => call("Bash", json!({"command": command, "run_in_background": true})),
        Step::Ask(question) => {
            let options = ["Yes", "No"].map(|label| json!({"label": label, "description": label}));
            let asked =
                json!({"question": question, "header": "Choice", "multiSelect": false, "options": options});
            call("AskUserQuestion", json!({"questions": [asked]}))
        }
        Step::EnterWorktree(name) => call("EnterWorktree", json!({"name": name})),
        Step::Write(path) => call("Write", json!({"file_path": path, "content": "Notes\n"})),
    };
    let usage = json!({"input_tokens": 100, "output_tokens": 10});
    vec![
        json!({"type": "message_start", "message": {"id": format!("msg_{number}"), "type": "message",
            "role": "assistant", "model": model, "content": [], "usage": usage}}),
        json!({"type": "content_block_start", "index": 0, "content_block": block}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": ending}, "usage": usage}),
        json!({"type": "message_stop"}),
    ]
}

fn response(number: usize, step: Step, history: &[Value]) -> Vec<Value> {
    // Newer models get one tool, which runs a script that calls the others.
    let by_script = history.iter().any(|item| item["type"] == "additional_tools");
    let shell = |arguments: Value| match by_script {
        true => json!({"type": "custom_tool_call", "name": "exec", "call_id": format!("call_{number}"),
            "input": format!("text(await tools.exec_command({arguments}));")}),
        false => json!({"type": "function_call", "name": "exec_command", "call_id": format!("call_{number}"),
            "arguments": arguments.to_string()}),
    };
    let item = match step {
        Step::Run(command) => shell(json!({"cmd": command, "yield_time_ms": 30_000})),
        Step::LeaveRunning(command) => shell(json!({"cmd": command, "yield_time_ms": 300})),
        Step::RunIfApproved(command) => shell(json!({"cmd": command, "yield_time_ms": 30_000,
            "sandbox_permissions": "require_escalated", "justification": "May I?"})),
        Step::Ask(question) => json!({"type": "function_call", "name": "request_user_input_async",
            "call_id": format!("call_{number}"),
            "arguments": json!({"questions": [{"title": question, "options": ["Yes", "No"]}]}).to_string()}),
        Step::EnterWorktree(_) => unreachable!("Codex has no such tool"),
        Step::Write(path) => {
            let patch = format!("*** Begin Patch\n*** Add File: {path}\n+Notes\n*** End Patch\n");
            let script = format!("text(await tools.apply_patch({}));", json!(patch));
            let (name, input) = if by_script { ("exec", script) } else { ("apply_patch", patch) };
            json!({"type": "custom_tool_call", "name": name, "call_id": format!("call_{number}"), "input": input})
        }
        Step::Say(text) => json!({"type": "message", "id": format!("msg_{number}"), "role": "assistant",
            "phase": "final_answer", "content": [{"type": "output_text", "text": text}]}),
    };
    let id = format!("resp_{number}");
    vec![
        json!({"type": "response.created", "response": {"id": id}}),
        json!({"type": "response.output_item.done", "output_index": 0, "item": item}),
        json!({"type": "response.completed", "response": {"id": id,
            "usage": {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}}}),
    ]
}
