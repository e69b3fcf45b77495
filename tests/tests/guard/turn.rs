//! Writes a session as Claude Code or Codex does, and calls the hook as they do.

use mc_rail_tests::sandbox::{Finished, Running, Sandbox};
use serde_json::{Value, json};
use std::cell::Cell;
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

pub const AGENTS: [&str; 2] = ["claude-code", "codex"];
pub const CLAIM: &str = "Fixed the total. All tests pass.";
pub const FAILURE: &str =
    "SECRET-OUTPUT\nFAILED tests/test_all.py::test_total\n1 failed, 2 passed in 0.10s\n";
pub const ID: &str = "01a2aded-02b2-7910-9da7-3e1f4c04dc99";

pub struct Session {
    pub sandbox: Sandbox,
    pub agent: &'static str,
    pub log: PathBuf,
    records: Cell<u32>,
}

impl Session {
    pub fn new(agent: &'static str) -> Self {
        let sandbox = Sandbox::default();
        let path = match agent {
            "codex" => format!(".codex/sessions/2026/01/05/rollout-2026-01-05T10-00-00-{ID}.jsonl"),
            _ => format!(".claude/projects/project/{ID}.jsonl"),
        };
        let session = Session { log: sandbox.write(path, ""), sandbox, agent, records: Cell::new(0) };
        if session.is_codex() {
            session
                .add(json!({"type": "session_meta", "payload": {"id": ID, "cwd": session.sandbox.project}}));
        }
        session
    }

    /// A turn whose one test run failed.
    pub fn failing(agent: &'static str) -> Self {
        let session = Session::new(agent);
        session.prompt("Fix the total").run("pytest -q", 1, FAILURE);
        session
    }

    fn is_codex(&self) -> bool {
        self.agent == "codex"
    }

    fn add(&self, mut record: Value) -> &Self {
        let number = self.records.replace(self.records.get() + 1);
        record["timestamp"] = jiff::Timestamp::now().to_string().into();
        if !self.is_codex() {
            (record["sessionId"], record["uuid"]) = (ID.into(), format!("record-{number}").into());
            record["cwd"] = json!(self.sandbox.project);
        }
        self.raw(&format!("{record}\n"))
    }

    pub fn raw(&self, text: &str) -> &Self {
        File::options().append(true).open(&self.log).unwrap().write_all(text.as_bytes()).unwrap();
        self
    }

    fn message(&self, role: &str, content: Value) -> &Self {
        self.add(json!({"type": role, "message": {"role": role, "content": content}}))
    }

    fn item(&self, payload: Value) -> &Self {
        self.add(json!({"type": "response_item", "payload": payload}))
    }

    fn event(&self, payload: Value) -> &Self {
        self.add(json!({"type": "event_msg", "payload": payload}))
    }

    pub fn prompt(&self, text: &str) -> &Self {
        match self.is_codex() {
            true => self
                .event(json!({"type": "task_started"}))
                .event(json!({"type": "user_message", "message": text})),
            false => self.message("user", text.into()),
        }
    }

    pub fn say(&self, text: &str) -> &Self {
        match self.is_codex() {
            true => self.event(json!({"type": "agent_message", "message": text})).item(json!({"type": "message",
                "role": "assistant", "phase": "final_answer", "content": [{"type": "output_text", "text": text}]})),
            false => self.add(json!({"type": "assistant", "message": {"role": "assistant", "stop_reason": "end_turn",
                "content": [{"type": "text", "text": text}]}})),
        }
    }

    /// Returns the call's id.
    pub fn call(&self, command: &str) -> String {
        let id = format!("call_{}", self.records.get());
        match self.is_codex() {
            true => self.item(json!({"type": "function_call", "name": "exec_command", "call_id": id,
                "arguments": json!({"cmd": command}).to_string()})),
            false => self.message(
                "assistant",
                json!([{"type": "tool_use", "id": id, "name": "Bash", "input": {"command": command}}]),
            ),
        };
        id
    }

    pub fn result(&self, id: &str, exit_code: i32, output: &str) -> &Self {
        if self.is_codex() {
            let output = format!(
                "Chunk ID: 1\nWall time: 0.1 seconds\nProcess exited with code {exit_code}\nOutput:\n{output}"
            );
            return self.item(json!({"type": "function_call_output", "call_id": id, "output": output}));
        }
        let content = if exit_code == 0 { output.into() } else { format!("Exit code {exit_code}\n{output}") };
        self.message("user", json!([{"type": "tool_result", "tool_use_id": id, "is_error": exit_code != 0, "content": content}]))
    }

    pub fn run(&self, command: &str, exit_code: i32, output: &str) -> &Self {
        self.result(&self.call(command), exit_code, output)
    }

    pub fn leave_running(&self, command: &str) -> &Self {
        let id = self.call(command);
        match self.is_codex() {
            true => self.item(json!({"type": "function_call_output", "call_id": id,
                "output": "Chunk ID: 1\nWall time: 1.0 seconds\nProcess running with session ID 7\nOutput:\n"})),
            false => self.add(json!({"type": "user", "toolUseResult": {"stdout": "", "stderr": "", "backgroundTaskId": "b1"},
                "message": {"role": "user", "content": [{"type": "tool_result", "tool_use_id": id,
                    "content": "Command running in background with ID: b1."}]}})),
        }
    }

    /// The ids are new each time, as after a background task's report.
    pub fn stop_input(&self, reply: &str) -> Value {
        let id = format!("id-{}", fastrand::u64(..));
        json!({"session_id": ID, "prompt_id": id, "turn_id": id, "transcript_path": self.log, "cwd": self.sandbox.project,
            "hook_event_name": "Stop", "stop_hook_active": false, "last_assistant_message": reply})
    }

    pub fn start(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Running {
        let mut command = self.sandbox.command(arguments);
        command.stdin(File::open(self.sandbox.write("input", input)).unwrap());
        Running::start(command)
    }

    /// A loaded machine can use up the guard's two seconds, which is no verdict.
    pub fn hook(&self, input: impl AsRef<[u8]>) -> Finished {
        let attempt = || {
            Some(self.start(&["hook", self.agent], &input).wait())
                .filter(|it| !it.stderr.contains("two seconds"))
        };
        mc_rail_tests::wait_for(|| "a verdict in time".into(), attempt)
    }

    /// What the hook prints when the agent wants to stop on this reply; null for nothing.
    pub fn stop(&self, reply: &str) -> Value {
        let finished = self.hook(self.stop_input(reply).to_string());
        assert_eq!(finished.stderr, "");
        finished.json().pop().unwrap_or_default()
    }
}
