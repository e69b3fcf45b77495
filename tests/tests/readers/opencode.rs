//! OpenCode's database, in both versions. Each recording is a dump of one.

use crate::properties::{damage, following_equals_a_later_pass};
use crate::recorded;
use crate::story::story;
use crate::support::claude_code_session;
use mc_rail_tests::sandbox::Sandbox;
use rusqlite::types::Value as Cell;
use rusqlite::{Connection, params_from_iter};
use serde_json::{Value, json};
use std::fs;
use std::path::{Path, PathBuf};

const DATABASE: &str = ".local/share/opencode/opencode.db";
const TABLES: [&str; 5] = ["session", "session_v2", "message", "part", "session_message"];

/// A home folder with the recording, and the connection that stands for the agent's.
pub fn home(name: &str) -> (Sandbox, Connection) {
    let sandbox = recorded::home(&format!("opencode/{name}"));
    let agent = Connection::open(database(&sandbox)).unwrap();
    agent.execute_batch("PRAGMA foreign_keys = OFF; PRAGMA synchronous = OFF").unwrap();
    agent.execute_batch(&fs::read_to_string(database(&sandbox).with_extension("sql")).unwrap()).unwrap();
    // Any wait for a reader is an error.
    agent.busy_timeout(std::time::Duration::ZERO).unwrap();
    (sandbox, agent)
}

fn database(sandbox: &Sandbox) -> PathBuf {
    sandbox.root.join(DATABASE)
}

fn told(name: &str) -> Vec<String> {
    let (sandbox, _agent) = home(name);
    story(&database(&sandbox)).split_off(1)
}

fn listed(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.run(&["sessions", "--all", "--format", "json"]).json()
}

fn id_of(sandbox: &Sandbox) -> String {
    listed(sandbox)[0]["id"].as_str().unwrap().to_owned()
}

#[derive(Clone)]
struct Row {
    table: &'static str,
    cells: Vec<(String, Cell)>,
}

impl Row {
    fn all(agent: &Connection) -> Vec<Row> {
        let mut rows = Vec::new();
        for table in TABLES {
            let Ok(mut query) = agent.prepare(&format!("SELECT * FROM {table}")) else { continue };
            let names: Vec<String> = query.column_names().map(String::from).collect();
            let cells = |row: &rusqlite::Row| {
                Ok(names.iter().map(|name| (name.clone(), row.get_unwrap(&**name))).collect())
            };
            rows.extend(
                query.query_map([], cells).unwrap().map(|cells| Row { table, cells: cells.unwrap() }),
            );
        }
        rows
    }

    fn cell(&self, name: &str) -> Option<&Cell> {
        self.cells.iter().find(|(key, _)| key == name).map(|(_, cell)| cell)
    }

    fn time(&self, name: &str) -> i64 {
        let Some(Cell::Integer(time)) = self.cell(name) else { panic!("no {name}") };
        *time
    }

    fn data(&self) -> Option<Value> {
        let Cell::Text(text) = self.cell("data")? else { return None };
        serde_json::from_str(text).ok()
    }

    fn with_data(&self, data: &Value) -> Row {
        let mut row = self.clone();
        row.cells.iter_mut().find(|(key, _)| key == "data").unwrap().1 = Cell::Text(data.to_string());
        row
    }

    fn write(&self, agent: &Connection) {
        let insert =
            format!("REPLACE INTO {} VALUES ({})", self.table, vec!["?"; self.cells.len()].join(","));
        agent.execute(&insert, params_from_iter(self.cells.iter().map(|(_, cell)| cell))).unwrap();
    }

    /// The row as it was at each change, with the change's time.
    fn history(&self) -> Vec<(i64, Row)> {
        let created = self.time("time_created");
        let Some(whole) = self.data().filter(|data| *data != under_way(data)) else {
            return vec![(created, self.clone())];
        };
        let ends = [&whole["time"]["completed"], &whole["time"]["end"], &whole["state"]["time"]["end"]];
        let ended = ends.into_iter().find_map(Value::as_i64).unwrap_or(created);
        vec![(created, self.with_data(&under_way(&whole))), (ended, self.clone())]
    }
}

/// A message or a part while its words are half there and its calls run.
fn under_way(whole: &Value) -> Value {
    let mut data = whole.clone();
    let mut take = |parent: &str, key: &str| data.pointer_mut(parent)?.as_object_mut()?.remove(key);
    for (parent, key) in [("/time", "completed"), ("/state", "output"), ("/state", "content"), ("", "finish")]
    {
        take(parent, key);
    }
    if take("/time", "end").is_some() {
        data["text"] = "Half of".into();
    }
    if data["type"] == "tool" {
        data["state"] =
            json!({"status": "running", "input": whole["state"]["input"], "time": whole["state"]["time"]});
    } else if let Some(parts) = whole["content"].as_array() {
        data["content"] = parts.iter().map(under_way).collect();
    }
    data
}

fn all_recordings() -> Vec<String> {
    let names = |folder: &Path| {
        let entries = folder.read_dir().unwrap();
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect::<Vec<_>>()
    };
    let root = recorded::folder("opencode");
    let below = |version: String| {
        names(&root.join(&version)).into_iter().map(move |name| format!("{version}/{name}"))
    };
    let mut all: Vec<String> = names(&root).into_iter().flat_map(below).collect();
    all.sort();
    all
}

#[test]
fn both_versions_tell_a_subagent_and_a_failed_command() {
    for version in ["1.19.5", "2.2.5"] {
        let lines = told(&format!("{version}/subagent"));
        assert_eq!(lines[0], "> Delegate the discount fix, then check it.");
        let of_child: Vec<_> = lines.iter().filter_map(|line| line.strip_prefix("child: ")).skip(1).collect();
        let wanted = [
            "> Make the discount in shop/cart.py a percentage.",
            "Read shop/cart.py",
            "$ python3 -m unittest -> 1 FAILED (failures=1)",
            "Edited shop/cart.py",
            "$ python3 -m unittest -> 0 OK",
            "TurnEnded Succeeded Fixed the discount in shop/cart.py; 3 tests pass.",
        ];
        assert_eq!(of_child, wanted, "{version}");
    }
}

#[test]
fn turns_end_by_a_cancel_or_an_error_and_a_compaction_retells_nothing() {
    for version in ["1.19.5", "2.2.5"] {
        let mut ends = told(&format!("{version}/cancel-or-fail"));
        ends.retain(|line| line.starts_with("TurnEnded"));
        let wanted = ["TurnEnded Cancelled", "TurnEnded Failed The model is not available for this account."];
        assert_eq!(ends, wanted, "{version}");
    }
    let lines = told("2.2.5/compaction");
    assert_eq!((&*lines[5], lines.len()), ("Compacted", 11));
}

#[test]
fn results_come_late_or_cut_and_a_patch_names_its_files() {
    let has = |name, line: &str| assert!(told(name).contains(&line.to_owned()), "{:#?}", told(name));
    has("2.2.5/late-result", "$ sleep 33; python3 -m unittest -> 1 FAILED (failures=1)");
    has("2.2.5/tool-errors", "$ seq 4500; python3 -m unittest -> 1 [start cut] FAILED (failures=1)");
    has("1.19.5/patch", "Edited shop/cart.py, Written CHANGELOG.md, Deleted shop/tax.py");
}

#[test]
fn followed_as_its_rows_change_and_killed_equals_a_later_pass() {
    for (seed, name) in (0..).zip(all_recordings()) {
        let (sandbox, agent) = home(&name);
        let id = id_of(&sandbox);
        let mut changes: Vec<(i64, Row)> = Row::all(&agent).iter().flat_map(Row::history).collect();
        changes.sort_by_key(|(time, row)| (row.cell("id") != Some(&Cell::Text(id.clone())), *time));
        for table in TABLES {
            _ = agent.execute(&format!("DELETE FROM {table}"), []);
        }
        let mut changes = changes.into_iter().map(|(_, row)| row);
        changes.next().unwrap().write(&agent);
        let agent = &agent;
        let steps = changes.map(|row| Box::new(move || row.write(agent)) as Box<dyn FnOnce()>);
        following_equals_a_later_pass(&sandbox, &id, seed, steps.collect());
    }
}

#[test]
fn rows_that_are_damaged_give_located_events_and_no_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    for name in all_recordings() {
        let (sandbox, agent) = home(&name);
        let session = host_shim::sessions::Session::open(&database(&sandbox)).unwrap();
        let rows = Row::all(&agent);
        for _ in 0..20 {
            for (row, mut data) in rows.iter().filter_map(|row| Some((row, row.data()?))) {
                (0..random.u8(0..3)).for_each(|_| damage(&mut data, &mut random));
                row.with_data(&data).write(&agent);
            }
            for event in host_shim::sessions::events(&session, true) {
                assert!(event.location.line > 0 && !event.location.source.is_empty(), "{name}: {event:?}");
            }
        }
    }
}

#[test]
fn a_store_that_cannot_be_read_takes_one_line_and_hides_no_other_agent() {
    let check = |sandbox: &Sandbox, cause: &str| {
        claude_code_session(sandbox, &sandbox.project, 1, "Work");
        let listing = sandbox.run(&["sessions", "--all", "--format", "json"]);
        let said = listing.stderr.clone();
        assert!(said.lines().count() == 1 && said.contains(DATABASE) && said.contains(cause), "{said}");
        assert_eq!(listing.json().len(), 1);
        assert!(sandbox.run(&["brief", database(sandbox).to_str().unwrap()]).failure().contains(cause));
    };
    for (change, cause) in [
        ("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; DELETE FROM kv", "locked"),
        ("CREATE TABLE session_v3 (id)", "version"),
        ("ALTER TABLE session_v2 RENAME TO threads", "version"),
        ("ALTER TABLE session_v2 RENAME COLUMN directory TO place", "version"),
        ("ALTER TABLE session_message RENAME COLUMN data TO body", "version"),
    ] {
        let (sandbox, agent) = home("2.2.5/subagent");
        agent.execute_batch(change).unwrap();
        check(&sandbox, cause);
    }
    let (sandbox, agent) = home("2.2.5/subagent");
    drop(agent);
    let whole = fs::read(database(&sandbox)).unwrap();
    for content in [&whole[..whole.len() / 2], &whole[100..]] {
        sandbox.write(DATABASE, content);
        check(&sandbox, "damaged");
    }
}

#[test]
fn a_copy_is_recognized_whatever_its_name_and_a_log_is_no_database_by_its_name() {
    let (sandbox, agent) = home("1.19.5/patch");
    drop(agent);
    let copy = sandbox.write("opencode.db.bak", fs::read(database(&sandbox)).unwrap());
    assert_eq!(story(&copy), story(&database(&sandbox)));
    let log = fs::read(claude_code_session(&sandbox, &sandbox.project, 1, "Work")).unwrap();
    assert_eq!(story(&sandbox.write("session.db", log)).last().unwrap(), "> Work");
}

#[test]
fn only_the_tables_of_sessions_are_queried_and_nothing_is_written() {
    let (sandbox, agent) = home("2.2.5/subagent");
    let entries = || sandbox.run(&["summarize", &id_of(&sandbox), "--fresh", "--format", "json"]).texts();
    let before = entries();
    let mut names = agent.prepare("SELECT name FROM sqlite_master WHERE type = 'table'").unwrap();
    let names: Vec<String> = names.query_map([], |row| row.get(0)).unwrap().flatten().collect();
    for other in names.iter().filter(|name| !TABLES.contains(&name.as_str())) {
        // Any query of such a view fails.
        agent
            .execute_batch(&format!("DROP TABLE {other}; CREATE VIEW {other} AS SELECT * FROM nowhere"))
            .unwrap();
    }
    let version = || agent.query_row("PRAGMA data_version", [], |row| row.get::<_, i64>(0)).unwrap();
    let unchanged = version();
    assert_eq!((entries(), version()), (before, unchanged));
}

#[cfg(target_os = "linux")]
#[test]
fn a_change_rereads_neither_the_session_nor_its_subagents_nor_other_sessions() {
    let (sandbox, agent) = home("2.2.5/subagent");
    let id = id_of(&sandbox);
    let grow = format!(
        "CREATE TEMP TABLE n AS WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 300) SELECT i FROM n;
         INSERT INTO session_v2 (id, project_id, parent_id, slug, directory, version, time_created, time_updated)
           SELECT 'ses_' || i, '', iif(i > 200, '{id}', NULL), '', '/elsewhere', '', 1, 1 FROM n;
         INSERT INTO session_message SELECT 'other' || i, 'ses_' || i, 'system', 1, 1, 1, json_object('text', hex(zeroblob(50000))) FROM n;
         INSERT INTO session_message SELECT 'own' || i, '{id}', 'system', -i, 1, 1, json_object('text', hex(zeroblob(50000))) FROM n;
         PRAGMA wal_checkpoint(TRUNCATE)"
    );
    agent.execute_batch(&grow).unwrap();
    let following = sandbox.spawn(&["summarize", &id, "--follow", "--format", "json"]);
    let commit = |number: i64| {
        let state = json!({"status": "completed", "input": {"command": "git commit -m x"}, "metadata": {"exit": 0},
            "content": [{"type": "text", "text": format!("[main 1a2b3c{number}] Step {number}")}]});
        let part = json!({"type": "tool", "id": format!("c{number}"), "name": "shell", "state": state});
        let data = json!({"time": {"completed": 1}, "content": [part]}).to_string();
        let insert = "INSERT INTO session_message VALUES (?1, ?2, 'assistant', 1000 + ?1, 1, 1, ?3)";
        agent.execute(insert, (number, &id, data)).unwrap();
        following.wait_for(&format!("Step {number}"));
        let counters = fs::read_to_string(format!("/proc/{}/io", following.pid())).unwrap();
        counters.lines().next().unwrap().strip_prefix("rchar: ").unwrap().parse::<u64>().unwrap()
    };
    let read: Vec<u64> = (0..6).map(commit).collect();
    // The session has 30 MB, its subagents 10, and the others 20.
    assert!(read[5] - read[1] < 4_000_000, "{read:?}");
}

#[test]
fn what_is_undone_no_longer_counts_and_no_entry_repeats() {
    let (sandbox, agent) = home("2.2.5/compaction");
    let id = id_of(&sandbox);
    let brief = || sandbox.run(&["brief", &id]).ok();
    let following = sandbox.spawn(&["summarize", &id, "--follow", "--format", "json"]);
    following.wait_for("Shipping is free");
    let before = following.stdout().lines().count();
    let undo = "UPDATE session_v2 SET time_updated = 1898213880000,
        revert = (SELECT json_object('messageID', max(id)) FROM session_message WHERE type = 'user')";
    agent.execute_batch(undo).unwrap();
    following.wait_for("Now make shipping free");
    assert_eq!(story(&database(&sandbox)).last().unwrap(), "Rewound Now make shipping free from 50.");
    assert!(brief().contains("Goal: First fix") && !brief().contains("Shipping"), "{}", brief());

    let reply = json!({"time": {"completed": 1898213880002_i64}, "finish": "stop", "content": [{"type": "text", "text": "Left as it was."}]});
    let go_on = format!(
        r#"BEGIN; UPDATE session_v2 SET revert = NULL;
        DELETE FROM session_message WHERE seq >= (SELECT max(seq) FROM session_message WHERE type = 'user');
        INSERT INTO session_message VALUES ('p', '{id}', 'user', 900, 1898213880001, 1, '{{"text":"Leave it"}}');
        INSERT INTO session_message VALUES ('r', '{id}', 'assistant', 901, 1898213880001, 1, '{reply}'); COMMIT"#
    );
    agent.execute_batch(&go_on).unwrap();
    following.wait_for("Left as it was");
    assert_eq!(following.terminate().texts().len(), before + 2);
}

#[test]
fn a_row_that_is_damaged_or_past_the_limit_is_skipped_and_counted() {
    for (name, table) in [("1.19.5/patch", "part"), ("2.2.5/tool-errors", "session_message")] {
        let (sandbox, agent) = home(name);
        let id = id_of(&sandbox);
        for (data, said) in
            [("'{\"type\": '", "1 damaged line"), ("zeroblob(129 << 20)", "longer than 128 MiB")]
        {
            let second = format!("SELECT id FROM {table} ORDER BY id LIMIT 1 OFFSET 1");
            agent.execute_batch(&format!("UPDATE {table} SET data = {data} WHERE id = ({second})")).unwrap();
            let summary = sandbox.run(&["summarize", &id, "--fresh"]);
            assert!(
                summary.stderr.contains(said) && summary.stdout.contains("Agent says"),
                "{}",
                summary.stderr
            );
        }
    }
}

#[test]
fn a_command_that_the_person_ran_begins_no_turn() {
    let (sandbox, agent) = home("1.19.5/patch");
    let id = id_of(&sandbox);
    let preface =
        json!({"type": "text", "text": "The following tool was executed by the user", "synthetic": true});
    let state = json!({"status": "running", "input": {"command": "pytest"}});
    let call = json!({"type": "tool", "tool": "bash", "callID": "c", "state": state});
    for (time, (role, part)) in (1898213880000_i64..).zip([("user", preface), ("assistant", call)]) {
        let message = json!({"role": role, "time": {"completed": time}}).to_string();
        agent.execute("INSERT INTO message VALUES (?, ?, ?, 1, ?)", (role, &id, time, message)).unwrap();
        agent
            .execute("INSERT INTO part VALUES (?1, ?1, ?2, 1, 1, ?3)", (role, &id, part.to_string()))
            .unwrap();
    }
    let following = sandbox.spawn(&["summarize", &id, "--follow"]);
    following.wait_for("Agent says");
    let end = "UPDATE part SET data = json_set(data, '$.state.status', 'completed', '$.state.output', '1 failed in 0.1s')
        WHERE id = 'assistant'";
    agent.execute_batch(end).unwrap();
    following.wait_for("Tests fail");
    assert_eq!(story(&database(&sandbox)).last().unwrap(), "$ pytest -> Unknown 1 failed in 0.1s");
    assert_eq!(listed(&sandbox)[0]["state"], "done");
}

#[test]
fn a_fork_with_nothing_of_its_own_says_so() {
    let says_so = |sandbox: &Sandbox| sandbox.run(&["brief", &id_of(sandbox)]).stderr.contains("is a fork");
    assert!(all_recordings().iter().all(|name| !says_so(&home(name).0)));
    let (sandbox, agent) = home("2.2.5/patch");
    agent.execute_batch("UPDATE session_v2 SET time_created = time_updated + 1000").unwrap();
    assert!(says_so(&sandbox));
}
