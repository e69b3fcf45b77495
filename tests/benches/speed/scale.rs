//! Whether the cost keeps in step with the number of sessions and of subagents.

use crate::measure::{Row, medians, processor_time, time};
use mc_rail_tests::sandbox::Sandbox;
use mc_rail_tests::terminal::Terminal;
use serde_json::{Value, json};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;
use std::time::Duration;

const RUNS: usize = 5;
/// How far above proportional still counts as linear: sorting and caches take their share.
const SLACK: f64 = 1.3;
const WAITING_TIME: Duration = Duration::from_secs(10);

/// A session of Claude Code in the directory `/work/project-N`.
struct ClaudeSession {
    id: String,
    directory: String,
    path: PathBuf,
}

impl ClaudeSession {
    fn new(sandbox: &Sandbox, number: usize) -> Self {
        let (id, directory) =
            (format!("{number:08x}-0000-4000-8000-000000000000"), format!("/work/project-{}", number % 50));
        let folder = sandbox.root.join(".claude/projects").join(directory.replace('/', "-"));
        fs::create_dir_all(&folder).unwrap();
        let session = ClaudeSession { path: folder.join(format!("{id}.jsonl")), id, directory };
        session.append(&session.path, 0, "user", "Mend the cart".into(), json!({}));
        session
    }

    fn append(&self, file: &Path, second: usize, role: &str, content: Value, mut record: Value) {
        let time = jiff::Timestamp::from_second(1_767_607_200 + second as i64).unwrap();
        let shared = json!({"type": role, "message": {"role": role, "content": content}, "cwd": self.directory,
            "sessionId": self.id, "uuid": format!("{:032x}", fastrand::u128(..)), "timestamp": time.to_string()});
        record.as_object_mut().unwrap().extend(shared.as_object().unwrap().clone());
        let mut file = File::options().create(true).append(true).open(file).unwrap();
        file.write_all(format!("{record}\n").as_bytes()).unwrap();
    }

    fn call(&self, file: &Path, second: usize, (id, tool, input): (&str, &str, Value), record: Value) {
        self.append(
            file,
            second,
            "assistant",
            json!([{"type": "tool_use", "id": id, "name": tool, "input": input}]),
            record,
        );
    }

    fn result(&self, file: &Path, second: usize, (id, text): (&str, &str), record: Value) {
        self.append(
            file,
            second,
            "user",
            json!([{"type": "tool_result", "tool_use_id": id, "content": text}]),
            record,
        );
    }

    /// It makes one commit, and ends.
    fn subagent(&self, number: usize) {
        let (agent, call, second) = (format!("a{number:016x}"), format!("toolu_{number}"), number * 5);
        let folder = self.path.with_extension("").join("subagents");
        fs::create_dir_all(&folder).unwrap();
        let meta = json!({"agentType": "general-purpose", "description": "Commit", "toolUseId": call});
        fs::write(folder.join(format!("agent-{agent}.meta.json")), meta.to_string()).unwrap();
        self.call(
            &self.path,
            second + 1,
            (&call, "Agent", json!({"description": "Commit", "prompt": "Commit"})),
            json!({}),
        );
        let (file, own) =
            (folder.join(format!("agent-{agent}.jsonl")), || json!({"isSidechain": true, "agentId": agent}));
        self.append(&file, second + 2, "user", "Commit".into(), own());
        self.call(&file, second + 3, ("commit", "Bash", json!({"command": "git commit -am Mend"})), own());
        self.result(&file, second + 4, ("commit", &format!("[main c{number:06x}] Mend")), own());
        let ended = json!({"toolUseResult": {"status": "completed", "agentId": agent}});
        self.result(&self.path, second + 5, (&call, "Done."), ended);
    }
}

fn home_with(sessions: usize) -> Sandbox {
    let sandbox = Sandbox::default();
    (0..sessions).for_each(|number| _ = ClaudeSession::new(&sandbox, number));
    sandbox
}

/// Times a command on a small and a large home, beside reading all their logs with `cat`.
fn growth(work: &'static str, homes: [(usize, &Sandbox); 2], arguments: &[&str], wanted: &str) -> Row {
    for (size, home) in homes {
        assert_eq!(home.run(arguments).ok().matches(wanted).count(), size, "{work}");
    }
    let cat = |home: &Sandbox| -> Command {
        let mut find = home.program("find");
        find.arg(home.root.join(".claude")).args(["-name", "*.jsonl", "-exec", "cat", "{}", "+"]);
        find
    };
    let [(few, small), (many, large)] = homes;
    let [ours, ours_large, peer, peer_large] =
        medians(RUNS, || [small.command(arguments), large.command(arguments), cat(small), cat(large)]);
    let compare = |small: Duration, large: Duration| {
        format!("{} against {}: {:.1} times", time(large), time(small), large.div_duration_f64(small))
    };
    Row {
        work,
        result: compare(ours, ours_large),
        peer: format!("`find` and `cat` {}", compare(peer, peer_large)),
        target: "linear, within 30%",
        met: ours_large.div_duration_f64(ours) <= SLACK * many as f64 / few as f64,
    }
}

pub fn sessions() -> Vec<Row> {
    let (small, large) = (home_with(2_000), home_with(20_000));
    let (work, homes) =
        ("`sessions --all`, 20,000 sessions against 2,000", [(2_000, &small), (20_000, &large)]);
    vec![growth(work, homes, &["sessions", "--all", "--format", "json"], "\n"), waiting(&large)]
}

pub fn subagents() -> Vec<Row> {
    let [small, large] = [1_000, 5_000].map(|count| {
        let sandbox = Sandbox::default();
        let session = ClaudeSession::new(&sandbox, 0);
        (0..count).for_each(|number| session.subagent(number));
        sandbox
    });
    let (work, homes) = ("5,000 subagents of Claude Code against 1,000", [(1_000, &small), (5_000, &large)]);
    vec![growth(work, homes, &["summarize", "00000000", "--fresh", "--format", "json"], r#""kind":"commit""#)]
}

/// A screen in a directory that has no session, while an agent elsewhere writes 20 records a second.
fn waiting(crowded: &Sandbox) -> Row {
    let share = |home: &Sandbox| {
        let (busy, terminal) = (ClaudeSession::new(home, 1 << 20), Terminal::open(home, &[]));
        terminal.wait_for("No session");
        thread::sleep(Duration::from_secs(2));
        let (before, pause) = (processor_time(terminal.pid()), Duration::from_millis(50));
        for second in 0..WAITING_TIME.div_duration_f64(pause) as usize {
            busy.append(&busy.path, second, "assistant", "Working".into(), json!({}));
            thread::sleep(pause);
        }
        100.0 * (processor_time(terminal.pid()) - before).div_duration_f64(WAITING_TIME)
    };
    let (among_many, alone) = (share(crowded), share(&Sandbox::default()));
    Row {
        work: "Waiting for a first session while another project's agent writes",
        result: format!("{among_many:.1}% of a core, among 20,000 sessions"),
        peer: format!("{alone:.1}% with no other session"),
        target: "no rescan: at most 1% more",
        met: among_many <= alone + 1.0,
    }
}
