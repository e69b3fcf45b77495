//! A session is followed wherever it goes.

use crate::recorded;
use crate::support::*;
use mc_rail_tests::sandbox::{Running, Sandbox};
use mc_rail_tests::wait_until;
use serde_json::json;
use std::fs;
use std::path::Path;

fn commit(log: &Path, subject: &str) {
    let call = json!({"type": "tool_use", "id": subject, "name": "Bash", "input": {"command": format!("git commit -m {subject}")}});
    let result = json!({"type": "tool_result", "tool_use_id": subject, "content": format!("[main 1a2b3c4] {subject}")});
    let record = |kind, block| json!({"type": kind, "message": {"content": [block]}});
    append(log, &[record("assistant", call), record("user", result)]);
}

fn follow(sandbox: &Sandbox, log: &Path) -> Running {
    commit(log, "First");
    let following = sandbox.spawn(&["summarize", "--follow", "--format", "json"]);
    following.wait_for("First");
    following
}

#[test]
fn a_log_that_moves_to_a_worktree_s_folder_is_followed_there() {
    let sandbox = Sandbox::default();
    let log = claude_code_session(&sandbox, &sandbox.project, 1, "Work");
    let following = follow(&sandbox, &log);
    let moved = sandbox.root.join(".claude/projects/-worktree").join(log.file_name().unwrap());
    fs::create_dir(moved.parent().unwrap()).unwrap();
    fs::rename(&log, &moved).unwrap();
    commit(&moved, "Second");
    following.wait_for("Second");
    commit(&moved, "Third");
    following.wait_for("Third");
    assert_eq!(following.stderr(), "");
    assert_eq!(following.terminate().texts().len(), 3);
}

#[test]
fn codex_is_followed_into_the_file_that_a_rewind_begins_on_another_day() {
    let sandbox = recorded::home("codex/0.177.3/rewind");
    let second = recorded::listed(&sandbox);
    let content = fs::read(&second).unwrap();
    fs::remove_file(&second).unwrap();
    let following = sandbox.spawn(&["summarize", "01a2ade9", "--follow", "--format", "json"]);
    following.wait_for("Second answer");
    sandbox.write(Path::new(".codex/sessions/2027/01/01").join(second.file_name().unwrap()), content);
    following.wait_for("Fixed after the edit");
    let live = following.terminate().texts();
    assert_eq!(live, sandbox.run(&["summarize", "01a2ade9", "--fresh", "--format", "json"]).texts());
}

#[test]
fn growth_that_the_system_does_not_report_is_noticed_while_a_turn_is_open() {
    let sandbox = Sandbox::default();
    let log = claude_code_session(&sandbox, &sandbox.project, 1, "Work");
    // A write through a name in another folder is not reported in this one.
    let other_name = sandbox.bin.join("log");
    fs::hard_link(&log, &other_name).unwrap();
    let following = follow(&sandbox, &log);
    commit(&other_name, "Second");
    following.wait_for("Second");
}

#[test]
fn follow_stays_with_its_session_and_says_which_has_replaced_it() {
    let sandbox = Sandbox::default();
    let log = claude_code_session(&sandbox, &sandbox.project, 1, "Work");
    write_pid_file(&sandbox, 1, json!({}));
    let following = follow(&sandbox, &log);
    let next = claude_code_session(&sandbox, &sandbox.project, 3, "In its place");
    write_pid_file(&sandbox, 3, json!({}));
    following.wait_for(&format!("Session {} has replaced this one", claude_code_id(3)));
    commit(&next, "Other");
    commit(&log, "Second");
    following.wait_for("Second");
    assert_eq!(following.terminate().texts().len(), 2);
}

#[cfg(target_os = "linux")]
#[test]
fn hundreds_of_sessions_share_one_watcher_and_each_is_woken_for_its_own_log() {
    use host_shim::sessions::{Feed, FeedOptions, Session};
    use host_shim::{Folders, Observer};
    use std::sync::{Arc, Mutex};

    let sandbox = Sandbox::default();
    let woken = Arc::new(Mutex::new(Vec::new()));
    let observe = |number: usize| {
        let log = claude_code_session(&sandbox, &sandbox.project, number, "Work");
        append(&log, &[json!({"type": "system", "subtype": "turn_duration"})]);
        log
    };
    let logs: Vec<_> = (0..200).map(observe).collect();
    let follow = |(number, log): (usize, &std::path::PathBuf)| {
        let (session, woken) = (Session::open(log).unwrap(), woken.clone());
        let waker = Arc::new(move || woken.lock().unwrap().push(number));
        let feed = Feed::inline(&session, FeedOptions { follow: true, subagents: true }, waker);
        let folders = Folders { home: sandbox.home.clone(), project: sandbox.project.clone() };
        let mut observer = Observer::new(session, feed, folders, Arc::new(|| {}));
        wait_until("the log's end", || {
            observer.pump(|_| {});
            observer.is_caught_up()
        });
        observer
    };
    let _observers: Vec<_> = logs.iter().enumerate().map(follow).collect();
    commit(&logs[77], "First");
    wait_until("a wake", || !woken.lock().unwrap().is_empty());
    assert!(woken.lock().unwrap().iter().all(|number| *number == 77));
    let files = fs::read_dir("/proc/self/fd").unwrap().flatten().flat_map(|file| fs::read_link(file.path()));
    assert_eq!(files.filter(|file| file.ends_with("anon_inode:inotify")).count(), 1);
}

#[cfg(target_os = "linux")]
#[test]
fn waiting_for_a_first_session_reads_no_log_of_another_project_again() {
    let sandbox = Sandbox::default();
    let mut busy = mc_rail_tests::log::Log::new(&sandbox, "busy");
    busy.cwd = "/elsewhere".into();
    busy.user(&"x".repeat(100_000));
    let screen = mc_rail_tests::terminal::Terminal::open(&sandbox, &[]);
    let bytes_read = || {
        let counters = fs::read_to_string(format!("/proc/{}/io", screen.pid())).unwrap();
        counters.lines().next().unwrap().strip_prefix("rchar: ").unwrap().parse::<u64>().unwrap()
    };
    screen.wait_for("No session here yet");
    let before = bytes_read();
    (0..200).for_each(|_| _ = busy.user("More"));
    claude_code_session(&sandbox, &sandbox.project, 1, "Ours at last");
    screen.wait_for("Ours at last");
    // Once, to find the newest session.
    assert!(bytes_read() - before < 600_000, "{}", bytes_read() - before);
}

#[test]
fn going_back_to_a_session_of_a_moment_ago_replaces_this_one_too() {
    let sandbox = Sandbox::default();
    let [earlier, log] = [3, 1].map(|number| claude_code_session(&sandbox, &sandbox.project, number, "Work"));
    write_pid_file(&sandbox, 1, json!({}));
    let following = follow(&sandbox, &log);
    write_pid_file(&sandbox, 3, json!({}));
    wait_until("the news", || {
        commit(&earlier, "Other");
        following.stderr().contains(&format!("Session {} has replaced this one", claude_code_id(3)))
    });
    assert_eq!(following.stderr().lines().count(), 1);
}

#[test]
fn the_session_after_a_clear_is_the_newest_though_the_old_log_was_written_last() {
    let sandbox = Sandbox::default();
    let logs = [1, 2].map(|number| claude_code_session(&sandbox, &sandbox.project, number, "Work"));
    write_pid_file(&sandbox, 2, json!({}));
    let newest_with_lag = |seconds: u64| {
        for (log, time) in logs.iter().zip([1000 + seconds, 1000]) {
            let time = std::time::UNIX_EPOCH + std::time::Duration::from_secs(time);
            fs::File::open(log).unwrap().set_modified(time).unwrap();
        }
        sandbox.run(&["brief", "--format", "json"]).json()[0]["session"].as_str().unwrap().to_owned()
    };
    assert!(newest_with_lag(1).ends_with(&claude_code_id(2)));
    assert!(newest_with_lag(60).ends_with(&claude_code_id(1)));
}
