//! Plays the model: for the agent by a script, and for any summarizer with numbered entries.

use mc_rail_tests::provider::{Answer, Provider, Request};
use mc_rail_tests::wait_until;
use serde_json::{Value, json};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

/// In an edit, stands for the tag with which the agent last showed a file.
const TAG: &str = "TAG?";

/// The model's answer to one of the agent's requests.
#[derive(Clone)]
pub enum Step {
    Call(&'static str, Value),
    Say(&'static str),
    /// The same, but only after [`Model::release`], so that a test can look at a turn under way.
    SayLater(&'static str),
    /// Begins a reply, and never ends it.
    Stall(&'static str),
    Refuse(&'static str),
}

pub fn read(path: &str) -> Step {
    Step::Call("read", json!({"intent": format!("Read {path}"), "paths": [path]}))
}

pub fn write(path: &str) -> Step {
    Step::Call("write", json!({"intent": format!("Write {path}"), "path": path, "content": "Notes\n"}))
}

/// Replaces a line of the file that the last step read.
pub fn edit(path: &str, line: u32, text: &str) -> Step {
    let input = format!("[{path}#{TAG}]\nSWAP {line}.={line}:\n+{text}");
    Step::Call("hash_edit", json!({"intent": format!("Mend {path}"), "input": input}))
}

pub fn bash(command: &str) -> Step {
    Step::Call("bash", json!({"intent": "Run a command", "command": command}))
}

/// The steps that answer each prompt which holds the given words.
pub type Script = Vec<(&'static str, Vec<Step>)>;

pub struct Model {
    pub provider: Provider,
    releases: Arc<AtomicUsize>,
}

impl Model {
    pub fn start(script: Script) -> Self {
        let (releases, summaries) = (Arc::new(AtomicUsize::new(0)), AtomicUsize::new(0));
        let permits = releases.clone();
        let provider = Provider::start(move |number, request| {
            if is_for_a_summary(request) {
                return Answer::entries(&[&format!("Model entry {}.", summaries.fetch_add(1, SeqCst) + 1)]);
            }
            let messages = request.body["messages"].as_array().unwrap();
            match next_step(&script, messages) {
                Step::Call(name, arguments) => call(number, name, &arguments, messages),
                Step::Say(text) => Answer::say(text),
                Step::SayLater(text) => {
                    wait_until("a release", || {
                        permits.fetch_update(SeqCst, SeqCst, |n| n.checked_sub(1)).is_ok()
                    });
                    Answer::say(text)
                }
                Step::Stall(text) => {
                    Answer::events(&[chunk(json!({"content": text}), Value::Null)]).unfinished()
                }
                Step::Refuse(reason) => Answer::error(400, "invalid_request_error", reason),
            }
        });
        Model { provider, releases }
    }

    pub fn release(&self) {
        self.releases.fetch_add(1, SeqCst);
    }

    /// All that was sent with each request for a summary.
    pub fn summary_requests(&self) -> Vec<String> {
        let requests = self.provider.requests().into_iter().filter(is_for_a_summary);
        requests.map(|request| request.body["messages"].to_string()).collect()
    }
}

fn is_for_a_summary(request: &Request) -> bool {
    request.body["tools"].as_array().is_none_or(Vec::is_empty)
}

/// As many steps into the latest prompt's list as the model has answered since that prompt.
fn next_step(script: &Script, messages: &[Value]) -> Step {
    let mut answered = 0;
    for message in messages.iter().rev() {
        answered += usize::from(message["role"] == "assistant");
        let is_prompt = |words| message["role"] == "user" && message["content"].to_string().contains(words);
        if let Some((_, steps)) = script.iter().find(|(words, _)| is_prompt(words)) {
            return steps[answered].clone();
        }
    }
    panic!("the script has no answer to {messages:#?}");
}

fn call(number: usize, name: &str, arguments: &Value, messages: &[Value]) -> Answer {
    let shown = messages.last().unwrap()["content"].to_string();
    let tag: String = shown.split_once('#').map_or("", |(_, rest)| rest).chars().take(4).collect();
    let function = json!({"name": name, "arguments": arguments.to_string().replace(TAG, &tag)});
    let calls =
        json!([{"index": 0, "id": format!("call_{number}"), "type": "function", "function": function}]);
    let chunks = [chunk(json!({"tool_calls": calls}), Value::Null), chunk(json!({}), "tool_calls".into())];
    Answer::raw(200, chunks.map(|chunk| format!("data: {chunk}\n\n")).concat() + "data: [DONE]\n\n")
}

fn chunk(delta: Value, finish_reason: Value) -> Value {
    json!({"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]})
}
