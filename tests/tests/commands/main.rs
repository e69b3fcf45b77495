//! `summarize`, `files`, `sessions` and `demo`: their output, their errors and their exit status.

use mc_rail_tests::artifacts;
use mc_rail_tests::log::Log;
use mc_rail_tests::provider::Provider;
use mc_rail_tests::sandbox::{Running, Sandbox};
use serde_json::json;
use std::fs::{self, File};
use std::time::{Duration, SystemTime};

#[test]
fn json_has_one_entry_a_line_with_its_evidence() {
    let (sandbox, plugin) = (Sandbox::default(), artifacts::summarizer());
    Log::new(&sandbox, "s").user("Fix it").tests_fail("test_sum");
    let printed = sandbox.run(&["summarize", "--format", "json", "--plugin", plugin.to_str().unwrap()]).ok();
    let wanted = r#"{"text":"Tests fail: test_sum (1 of 3)","kind":"tests_failed","source":"primary","time":"2026-01-05T10:00:00Z","evidence":[{"source":"primary","line":3}]}"#;
    assert_eq!(printed, format!("{wanted}\n"));
}

#[test]
fn fresh_makes_every_entry_by_rules_and_leaves_the_summary_log_alone() {
    let (sandbox, provider) = (Sandbox::default(), Provider::counting());
    sandbox.global_settings(&provider.settings(json!({})));
    let log = Log::new(&sandbox, "s");
    log.user("Fix it").tests_pass(3);
    let fresh = || sandbox.run(&["summarize", "--fresh", "--format", "json"]).texts();
    let by_rules = fresh();
    assert!(by_rules.len() == 1 && by_rules[0].contains('3'), "{by_rules:?}");
    assert!(provider.requests().is_empty() && !sandbox.home.join("sessions/summaries").exists());

    assert_ne!(sandbox.run(&["summarize", "--format", "json"]).texts(), by_rules);
    let saved = fs::read(sandbox.summary_log("s")).unwrap();
    assert_eq!((fresh(), fs::read(sandbox.summary_log("s")).unwrap()), (by_rules.clone(), saved));

    fs::remove_dir_all(sandbox.home.join("sessions/summaries")).unwrap();
    sandbox.write("mc/sessions/summaries", "no folder can be made here");
    assert!(sandbox.run(&["summarize"]).failure().contains("--fresh"));
    assert_eq!(fresh(), by_rules);
    assert_eq!(sandbox.run(&["summarize", "--fresh", "--engine", "model"]).code, Some(2));
}

#[test]
fn following_ends_when_its_reader_has_gone_though_the_session_rests() {
    let sandbox = Sandbox::default();
    Log::new(&sandbox, "s").user("Fix it").tests_pass(3);
    let mut pipeline = sandbox.program("sh");
    pipeline
        .args(["-c", r#"{ "$0" summarize --follow; echo "$?" >&2; } | head -1"#])
        .arg(artifacts::binary());
    let finished = Running::start(pipeline).wait();
    assert_eq!((finished.stdout.lines().count(), finished.stderr.as_str()), (1, "0\n"));
    assert_eq!(sandbox.home.join("sessions/summaries").read_dir().unwrap().count(), 1, "a lock is left");
}

#[test]
fn markdown_says_how_the_session_stands_and_holds_no_markup_from_the_log() {
    let sandbox = Sandbox::default();
    Log::new(&sandbox, "s")
        .edit("src/sum.py")
        .tests_pass(3)
        .commit("1a2b3c4", "Fix <b>#12</b> for @team")
        .write("src/news.py");
    let wanted = "## Session summary

**Standing:** silent, code changed after the tests ran.

⚠️ pytest: passed, but not run since `news.py` changed

⚠️ Nothing logged after: write `src/news.py`

- ✅ Tests pass (3) after editing `src/sum.py`
- Committed 1a2b3c4: Fix \\<b\\>`#12`\\<`/b`\\> for `@team`
- Wrote `src/news.py`
";
    assert_eq!(sandbox.run(&["summarize", "--format", "markdown"]).ok(), wanted);
}

#[test]
fn no_output_holds_an_escape_or_a_direction_override() {
    let sandbox = Sandbox::default();
    let nasty = "a\x1b]0;title\x07\x1b[2J\u{9b}\u{202e}\rb";
    Log::new(&sandbox, "s").user(nasty).write(nasty).commit("1a2b3c4", nasty).reply(nasty);
    for command in ["summarize", "files", "sessions"] {
        for format in
            ["text", "json", "markdown"].into_iter().take(if command == "summarize" { 3 } else { 2 })
        {
            let printed = sandbox.run(&[command, "--format", format]).ok();
            let is_unsafe = |c: char| c.is_control() && c != '\n' || c == '\u{202e}';
            assert!(!printed.is_empty() && !printed.contains(is_unsafe), "{command} {format}: {printed:?}");
        }
    }
}

#[test]
fn files_prints_a_tree_and_stores_nothing() {
    let sandbox = Sandbox::default();
    let log = Log::new(&sandbox, "s");
    log.read("src/b.py", "")
        .edit("src/b.py")
        .write("A.md")
        .change("delete", "src/a.py", None)
        .read("/etc/hosts", "");
    log.bash("cat c.py", 0, "");
    let wanted = "A.md       W\nsrc/\n  a.py     E  deleted\n  b.py     RE\n/\n  etc/\n    hosts  R\n";
    assert_eq!(sandbox.run(&["files"]).ok(), wanted);
    let tree =
        json!({"files": {"/etc/hosts": "R", "A.md": "W", "src/a.py": "E", "src/b.py": "RE"}, "omitted": 0});
    assert_eq!(sandbox.run(&["files", "--format", "json"]).json(), [tree]);
    assert!(!sandbox.home.join("sessions/summaries").exists());
}

#[test]
fn sessions_are_listed_newest_first_and_chosen_by_the_start_of_an_id() {
    let sandbox = Sandbox::default();
    let old = Log::new(&sandbox, "abcdefgh-1-x");
    old.user("Old task").tests_pass(1);
    File::open(&old.path).unwrap().set_modified(SystemTime::now() - Duration::from_secs(3 * 3600)).unwrap();
    Log::new(&sandbox, "abcdefgh-2-x").user("New task").tests_pass(2);
    let mut elsewhere = Log::new(&sandbox, "other");
    elsewhere.cwd = "/elsewhere".into();
    elsewhere.user("Not ours");

    assert!(sandbox.run(&["summarize"]).ok().contains("Tests pass (2)"));
    let listed = sandbox.run(&["sessions"]).ok();
    let rows: Vec<String> =
        listed.lines().map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    assert!(
        rows[1].starts_with("abcdefgh-2 Mission Control") && rows[1].ends_with("New task Tests pass (2)"),
        "{listed}"
    );
    assert_eq!(rows[2..], ["abcdefgh-1 Mission Control 3 h silent project Old task"]);
    assert_eq!(sandbox.run(&["sessions", "--all", "--format", "json"]).json().len(), 3);
    assert!(sandbox.run(&["summarize", "abcdefgh-1"]).ok().contains("Tests pass (1)"));
    assert!(sandbox.run(&["summarize", "abc"]).failure().contains("is the start of several ids"));
}

#[test]
fn each_failure_is_one_line_with_a_remedy() {
    let sandbox = Sandbox::default();
    assert!(sandbox.run(&["summarize"]).failure().contains("try `mc-rail demo`"));
    Log::new(&sandbox, "s").user("Hello");
    for (name, content) in
        [("notes.txt", &b"hello\n"[..]), ("image.png", b"\x89PNG\0\x01"), ("old.jsonl.zst", b"x")]
    {
        sandbox.write(sandbox.project.join(name), content);
    }
    for (arguments, wanted) in [
        (&["summarize", "./missing.jsonl"][..], "There is no session or log named"),
        (&["files", "notes.txt"], "is not a session log"),
        (&["summarize", "image.png"], "is not a session log"),
        (&["summarize", "old.jsonl.zst"], "is compressed"),
        (&["summarize", "./"], "cannot be read"),
        (&["summarize", "--plugin", "nothing"], "There is no plugin named nothing"),
        (&["summarize", "--follow", "--plugin", "./nothing.so"], "nothing.so"),
    ] {
        let said = sandbox.run(arguments).failure();
        assert!(said.contains(wanted) && said.lines().count() == 1, "{arguments:?}: {said}");
    }
    assert_eq!(sandbox.run(&["summarize", "--format", "yaml"]).code, Some(2));
}

#[test]
fn an_empty_log_is_a_session_with_nothing_in_it_yet() {
    let sandbox = Sandbox::default();
    let log = Log::new(&sandbox, "s");
    assert_eq!(sandbox.run(&["summarize", log.arg()]).ok(), "");
    let following = sandbox.spawn(&["summarize", log.arg(), "--follow"]);
    log.user("Test it").tests_pass(3);
    following.wait_for("Tests pass");
    assert_eq!(following.terminate().ok(), "2026-01-05 10:00  Tests pass (3)\n");
}

#[test]
fn a_reader_that_stops_early_is_no_error() {
    let sandbox = Sandbox::default();
    let log = Log::new(&sandbox, "s");
    (1..3000).for_each(|count| _ = log.tests_pass(count));
    let script =
        format!("set -o pipefail; {} summarize --format json | head -1", artifacts::binary().display());
    let run = sandbox.program("bash").args(["-c", &script]).output().unwrap();
    assert!(run.status.success() && run.stderr.is_empty() && !run.stdout.is_empty(), "{run:?}");
}

#[test]
fn the_demo_ignores_the_settings_and_stores_nothing() {
    let sandbox = Sandbox::default();
    sandbox.write("mc/settings.json", "{broken");
    let printed = sandbox.run(&["demo"]).ok();
    assert!(printed.contains("tests::empty") && printed.contains("“all tests pass”"), "{printed}");
    assert_eq!(fs::read_dir(sandbox.home.join("sessions")).unwrap().count(), 0);
}
