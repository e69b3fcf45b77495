use crate::support::*;
use mc_rail_tests::log::Log;
use mc_rail_tests::sandbox::Sandbox;
use serde_json::json;
use std::fs;

fn follow(sandbox: &Sandbox, log: &Log) -> mc_rail_tests::sandbox::Running {
    log.user("Work").commit("aaaaaaa", "First");
    let following = sandbox.spawn(&["summarize", log.arg(), "--follow", "--format", "json"]);
    following.wait_for("First");
    following
}

#[test]
fn nested_subagents_are_followed_and_their_paths_resolve_against_their_own_folder() {
    let sandbox = Sandbox::default();
    let log = Log::new(&sandbox, "s");
    let following = follow(&sandbox, &log);
    let mut grandchild = log.child("c1", "g1", "Split").child("c2", "g1", "Edit");
    grandchild.cwd = sandbox.project.join("web");
    grandchild.edit("price.js").tests_pass(3);
    following.wait_for(PASSED);
    log.child_ended("c1", "failed", "out of turns");
    following.wait_for("out of turns");
    let wanted = [
        "Subagent c2: Tests pass (3) in web after editing web/price.js",
        "Subagent c1: Task failed: out of turns",
    ];
    assert_eq!(following.terminate().texts()[1..], wanted);
    assert_eq!(files(&sandbox), json!({"web/price.js": "E"}));
    assert!(sandbox.run(&["summarize"]).ok().contains("Subagent g1/g1: Tests pass"));
    assert_eq!(sandbox.run(&["summarize", "--no-subagents", "--format", "json"]).texts().len(), 1);
}

#[test]
fn subagents_at_once_and_in_turn_lose_no_fact() {
    let sandbox = Sandbox::default();
    let log = Log::new(&sandbox, "s");
    let following = follow(&sandbox, &log);
    let children: Vec<Log> = (0..32).map(|n| log.child(&format!("at-once-{n}"), "g", "Work")).collect();
    std::thread::scope(|scope| {
        for child in &children {
            scope.spawn(|| (1..=10).for_each(|count| _ = child.tests_pass(count)));
        }
    });
    for id in (0..100).map(|n| format!("in-turn-{n}")) {
        log.child(&id, "g", "Work").tests_pass(1);
        log.child_ended(&id, "cancelled", "");
    }
    mc_rail_tests::wait_until("every entry", || following.stdout().lines().count() == 1 + 320 + 200);
    let live = following.terminate().texts();
    assert_eq!(texts(&sandbox), live);

    let saved = fs::read_to_string(sandbox.summary_log("s")).unwrap();
    let last: serde_json::Value = serde_json::from_str(saved.lines().last().unwrap()).unwrap();
    let size = |key: &str| {
        last["payload"][key]
            .as_array()
            .map_or_else(|| last["payload"][key].as_object().unwrap().len(), Vec::len)
    };
    assert_eq!([size("cursors"), size("children"), size("entries")], [33, 32, 200]);
}

#[test]
fn a_compaction_while_following_repeats_nothing_and_evidence_names_the_old_file() {
    let sandbox = Sandbox::default();
    let log = Log::new(&sandbox, "s");
    let following = follow(&sandbox, &log);
    log.edit("a.py");
    let old = fs::read_to_string(&log.path).unwrap();
    sandbox.write("mc/sessions/.history/s/1.jsonl", &old);
    let opening = json!({"event_type": "compaction", "cwd": sandbox.project, "payload": {"summary": "Committed First"}});
    let kept: Vec<&str> = old.lines().skip(1).collect();
    sandbox.write(&log.path, format!("{opening}\n{}\n", kept.join("\n")));
    log.reopened().tests_pass(3);
    following.wait_for(PASSED);
    assert_eq!(
        following.terminate().texts(),
        ["Committed aaaaaaa: First", "Tests pass (3) after editing a.py"]
    );
    let entries = sandbox.run(&["summarize", "s", "--format", "json"]).json();
    assert_eq!(
        entries[1]["evidence"],
        json!([{"source": "primary", "line": 7}, {"source": "primary", "line": 5, "history": 1}])
    );
    assert_eq!(files(&sandbox), json!({"a.py": "E"}));
}

#[test]
fn a_log_that_is_truncated_or_deleted_keeps_its_entries_and_is_followed_on() {
    let sandbox = Sandbox::default();
    let log = Log::new(&sandbox, "s");
    let following = follow(&sandbox, &log);
    fs::write(&log.path, "").unwrap();
    log.commit("bbbbbbb", "Second");
    following.wait_for("Second");
    fs::remove_file(&log.path).unwrap();
    following.wait_for("s.jsonl was deleted");
    log.reopened().commit("ccccccc", "Third");
    following.wait_for("Third");
    let wanted = ["Committed aaaaaaa: First", "Committed bbbbbbb: Second", "Committed ccccccc: Third"];
    assert_eq!(following.terminate().texts(), wanted);
    assert_eq!(texts(&sandbox), wanted);
}

#[cfg(target_os = "linux")]
#[test]
fn an_append_reads_only_what_was_appended() {
    let sandbox = Sandbox::default();
    let log = Log::new(&sandbox, "s");
    (0..50).for_each(|_| _ = log.read("big.txt", &"x".repeat(100_000)));
    let following = follow(&sandbox, &log);
    let bytes_read = || {
        let counters = fs::read_to_string(format!("/proc/{}/io", following.pid())).unwrap();
        counters.lines().next().unwrap().strip_prefix("rchar: ").unwrap().parse::<u64>().unwrap()
    };
    let before = bytes_read();
    log.tests_pass(3);
    following.wait_for(PASSED);
    assert!(bytes_read() - before < 20_000);
}

#[test]
fn the_file_tree_is_bounded_and_says_so() {
    let sandbox = Sandbox::default();
    let log = Log::new(&sandbox, "s");
    let paths =
        ["x".repeat(5000), "d/".repeat(129) + "f"].into_iter().chain((0..4100).map(|n| format!("f{n}")));
    let results: Vec<_> = paths.map(|path| json!({"path": path, "success": true})).collect();
    log.tool("read", json!({}), true, "", json!({"results": results}));
    let tree = &sandbox.run(&["files", "--format", "json"]).json()[0];
    assert_eq!((tree["files"].as_object().unwrap().len(), &tree["omitted"]), (4096, &json!(6)));
    assert!(sandbox.run(&["files"]).stderr.contains("6 more"));
}
