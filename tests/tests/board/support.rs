use jiff::Timestamp;
use mc_rail_tests::artifacts;
use mc_rail_tests::log::Log;
use mc_rail_tests::sandbox::Sandbox;
use mc_rail_tests::terminal::Terminal;
use serde_json::{Value, json};
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

pub const FOCUS_GAINED: &str = "\x1b[I";
pub const FOCUS_LOST: &str = "\x1b[O";

pub fn open(sandbox: &Sandbox) -> Terminal {
    sized(sandbox, 80, 24)
}

/// The board, once it has read all that was there.
pub fn sized(sandbox: &Sandbox, columns: u16, rows: u16) -> Terminal {
    let terminal = Terminal::program(sandbox, &artifacts::binary(), &["board"], columns, rows);
    terminal.wait_until("the board", |screen| screen.contains("Board · ") && !screen.contains("reading"));
    terminal
}

/// A Mission Control session in a directory of its own, both with this name.
pub fn session(sandbox: &Sandbox, name: &str, goal: &str) -> Log {
    let mut log = Log::new(sandbox, name);
    log.cwd = sandbox.root.join(name);
    fs::create_dir_all(&log.cwd).unwrap();
    log.user(goal);
    log
}

/// A session of Claude Code on the branch `main`, whose records have the present time.
pub struct Claude<'a> {
    sandbox: &'a Sandbox,
    name: &'a str,
    path: PathBuf,
}

impl<'a> Claude<'a> {
    pub fn new(sandbox: &'a Sandbox, name: &'a str, goal: &str) -> Self {
        let folder = sandbox.root.join(name).to_str().unwrap().replace(|c: char| !c.is_alphanumeric(), "-");
        let path = sandbox.root.join(format!(".claude/projects/{folder}/{name}.jsonl"));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let claude = Claude { sandbox, name, path };
        claude.record(json!({"role": "user", "content": goal}));
        claude
    }

    pub fn call(&self, tool: &str, input: Value) -> &Self {
        self.record(json!({"role": "assistant", "content": [{"type": "tool_use", "id": tool, "name": tool, "input": input}]}))
    }

    pub fn ask(&self, question: &str) -> &Self {
        self.call("AskUserQuestion", json!({"questions": [{"question": question}]}))
    }

    pub fn reply(&self, text: &str) -> &Self {
        self.record(json!({"role": "assistant", "content": [{"type": "text", "text": text}], "stop_reason": "end_turn"}))
    }

    /// Says, as Claude Code does, that this process has the session and is `busy`, `idle` or `waiting`.
    pub fn runs_as(&self, pid: u32, status: &str) -> &Self {
        let file =
            json!({"pid": pid, "sessionId": self.name, "status": status, "waitingFor": "permission prompt"});
        self.sandbox.write(format!(".claude/sessions/{pid}.json"), file.to_string());
        self
    }

    fn record(&self, message: Value) -> &Self {
        let record = json!({"type": message["role"], "sessionId": self.name, "uuid": fastrand::u64(..).to_string(),
            "cwd": self.sandbox.root.join(self.name), "gitBranch": "main", "timestamp": Timestamp::now().to_string(),
            "message": message});
        let mut file = File::options().create(true).append(true).open(&self.path).unwrap();
        file.write_all(format!("{record}\n").as_bytes()).unwrap();
        self
    }
}

/// One session of each group, named for it.
pub fn crowd(sandbox: &Sandbox) {
    session(sandbox, "finished", "Mend the cart").edit("cart.py").tests_pass(3).reply("Mended.");
    Claude::new(sandbox, "working", "Cache the tiles").call("Bash", json!({"command": "make tiles"}));
    session(sandbox, "trouble", "Round the tax").tests_fail("test_tax").reply("All tests pass.");
    session(sandbox, "asked", "Move the routes").reply("There are two tables. Which one should I keep?");
    Claude::new(sandbox, "blocked", "Add up the invoices").ask("Round up or down?");
}

/// The repository of each row, from the top.
pub fn order(terminal: &Terminal) -> Vec<String> {
    let name = |row: &str| Some(row.split_once(" · ")?.0.rsplit(' ').next()?.to_owned());
    let is_first = |row: &&str| row.chars().nth(1).is_some_and(|symbol| symbol != ' ');
    terminal.pane("Board").lines().filter(is_first).filter_map(name).collect()
}

/// Waits until this session's brief is in view.
#[track_caller]
pub fn wait_selected(terminal: &Terminal, name: &str) {
    terminal.wait_for(&format!("Brief · {name} "));
}

/// The text of each notification so far.
pub fn notifications(terminal: &Terminal) -> Vec<String> {
    let output = String::from_utf8_lossy(&terminal.output()).into_owned();
    output
        .split("\x1b]9;")
        .skip(1)
        .filter_map(|rest| Some(rest.split_once("\x1b\\\x07")?.0.to_owned()))
        .collect()
}

#[track_caller]
pub fn wait_rung(terminal: &Terminal, count: usize) -> Vec<String> {
    let describe = || format!("{count} alerts, not {:?}, on:\n{}", notifications(terminal), terminal.text());
    mc_rail_tests::wait_for(describe, || Some(notifications(terminal)).filter(|all| all.len() >= count))
}
