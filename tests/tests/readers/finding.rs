use crate::support::*;
use host_shim::sessions::{self, Session, SourceNames};
use mc_rail_tests::log::Log;
use mc_rail_tests::sandbox::Sandbox;
use plugin_api::{Event, EventKind};
use serde_json::json;
use std::fs;
use std::path::Path;

fn git(sandbox: &Sandbox, script: &str) {
    sandbox.write(".gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n");
    assert!(sandbox.program("sh").args(["-ec", script]).output().unwrap().status.success());
}

fn goals(sandbox: &Sandbox) -> Vec<String> {
    let listed = sandbox.run(&["sessions", "--format", "json"]).json();
    listed.iter().map(|session| session["goal"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_repository_s_sessions_are_found_from_anywhere_in_it_and_the_directory_s_own_come_first() {
    let mut sandbox = Sandbox::default();
    git(
        &sandbox,
        "git init -qb main; git commit -qm A --allow-empty; git worktree add -qb fix ../apart; mkdir web; git init -q inner",
    );
    let (root, apart) = (sandbox.project.clone(), sandbox.root.join("apart"));
    let places =
        [root.join("web"), root.clone(), apart.clone(), root.join("inner"), sandbox.root.join("project-two")];
    for (number, (directory, goal)) in
        places.iter().zip(["Web", "Root", "Apart", "Inner", "Other"]).enumerate()
    {
        let log = claude_code_session(&sandbox, directory, number, goal);
        let time = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1000 + number as u64);
        fs::File::open(log).unwrap().set_modified(time).unwrap();
    }
    assert_eq!(goals(&sandbox), ["Root", "Web", "Apart"]);
    sandbox.project = root.join("web");
    assert_eq!(goals(&sandbox), ["Web", "Root", "Apart"]);
    sandbox.project = apart.join("new");
    fs::create_dir(&sandbox.project).unwrap();
    assert_eq!(goals(&sandbox), ["Apart", "Root", "Web"]);
    assert!(sandbox.run(&["brief"]).ok().contains("Apart"));
    let first = &sandbox.run(&["sessions", "--format", "json"]).json()[0];
    assert_eq!([&first["repository"], &first["state"]], ["project", "silent"]);
}

#[test]
fn a_long_path_and_one_beyond_ascii_are_found() {
    for name in ["büro 🛒 店".to_owned(), "deep/".repeat(50)] {
        let mut sandbox = Sandbox::default();
        sandbox.project = sandbox.project.join(name).components().collect();
        fs::create_dir_all(&sandbox.project).unwrap();
        claude_code_session(&sandbox, &sandbox.project, 1, "Found");
        assert_eq!(goals(&sandbox), ["Found"]);
    }
}

#[test]
fn every_place_that_an_agent_can_be_told_to_use_is_searched() {
    let mut sandbox = Sandbox::default();
    let project = sandbox.project.clone();
    let pi = |goal: &str| {
        vec![
            json!({"type": "session", "id": goal, "cwd": project}),
            json!({"type": "message", "message": {"role": "user", "content": goal}}),
        ]
    };
    let copilot = vec![
        json!({"type": "session.start", "data": {"sessionId": "c", "context": {"cwd": project}}}),
        json!({"type": "user.message", "data": {"content": "Copilot"}}),
    ];
    let gemini = vec![
        json!({"sessionId": "g", "projectHash": "x"}),
        json!({"id": "1", "type": "user", "content": "Gemini"}),
    ];
    sandbox.write(".pi/agent/settings.json", "\u{FEFF}{\"sessionDir\": \"~/mine\"}\r\n");
    sandbox.write("project/.pi/settings.json", r#"{"sessionDir": "logs"}"#);
    sandbox.write("g/.gemini/tmp/p/.project_root", project.to_str().unwrap());
    for (variable, folder) in
        [("PI_CODING_AGENT_SESSION_DIR", "flat"), ("COPILOT_HOME", "c"), ("GEMINI_CLI_HOME", "g")]
    {
        sandbox.set_env(variable, sandbox.root.join(folder));
    }
    for (log, records) in [
        ("flat/1.jsonl", pi("Flat")),
        ("mine/1.jsonl", pi("Mine")),
        ("project/logs/1.jsonl", pi("Local")),
        ("c/session-state/c/events.jsonl", copilot),
        ("g/.gemini/tmp/p/chats/session-g.jsonl", gemini),
    ] {
        append(&sandbox.root.join(log), &records);
    }
    let mut found = goals(&sandbox);
    found.sort();
    assert_eq!(found, ["Copilot", "Flat", "Gemini", "Local", "Mine"]);
}

#[test]
fn the_ids_that_are_shown_are_distinct_and_accepted_back() {
    let sandbox = Sandbox::default();
    for (id, directory) in [
        ("01a2ade5-1111-a", "project"),
        ("01a2ade5-2222-a", "project"),
        ("01a2ade6-1111-a", "project"),
        ("01a2ade6-2222-a", "other"),
    ] {
        let mut log = Log::new(&sandbox, id);
        log.cwd = sandbox.root.join(directory);
        log.user("Work");
    }
    let listed = sandbox.run(&["sessions"]).ok();
    let mut shown: Vec<&str> = listed.lines().skip(1).filter_map(|row| row.split(' ').next()).collect();
    shown.sort();
    assert_eq!(shown, ["01a2ade5-1111", "01a2ade5-2222", "01a2ade6"]);
    let brief = sandbox.run(&["brief", "01a2ade6", "--format", "json"]).json();
    assert_eq!(brief[0]["session"], "01a2ade6-1111-a");

    let mut names = SourceNames::default();
    for (child, title) in [("01a2ade5-1111-a", ""), ("01a2ade5-2222-a", ""), ("c", "Review"), ("d", "Review")]
    {
        let mut event =
            Event { child: child.into(), title: title.into(), ..Event::new(EventKind::ChildStarted) };
        event.location.source = plugin_api::PRIMARY.into();
        names.observe(&event);
    }
    assert_eq!(
        ["01a2ade5-1111-a", "c", "d"].map(|id| names.name(id)),
        ["01a2ade5-1111", "Review", "Review #2"]
    );
}

#[test]
fn a_log_of_mostly_unknown_records_says_so_and_a_real_one_does_not() {
    let sandbox = Sandbox::default();
    let log = claude_code_session(&sandbox, &sandbox.project, 1, "Work");
    append(&log, &[json!({"type": "turn-v9"}), json!({"type": "turn-v9"})]);
    assert!(sandbox.run(&["summarize"]).stderr.contains("Most records in"));
    for name in crate::recorded::all_with_logs() {
        let sandbox = crate::recorded::home(&name);
        let run =
            sandbox.run(&["files", crate::recorded::listed(&sandbox).to_str().unwrap(), "--format", "json"]);
        assert_eq!(run.stderr, "", "{name}");
    }
}

#[test]
fn a_thousand_subagents_come_in_the_order_of_their_times() {
    let sandbox = Sandbox::default();
    let log = claude_code_session(&sandbox, &sandbox.project, 1, "Work");
    for number in 0..1000 {
        let at = |second: usize| format!("2026-01-05T11:{:02}:{:02}Z", second / 60, second % 60);
        let said = |second| json!({"type": "user", "isSidechain": true, "timestamp": at(second), "message": {"content": "Task"}});
        append(
            &log.with_extension("").join(format!("subagents/agent-a{number}.jsonl")),
            &[said(number), said(2000 - number)],
        );
    }
    let times: Vec<i64> =
        sessions::events(&Session::open(Path::new(&log)).unwrap(), true).map(|event| event.time_ms).collect();
    assert!(times.len() == 2002 && times.is_sorted());
}

#[test]
fn a_log_that_names_no_branch_gets_the_one_that_was_checked_out_by_its_end() {
    let sandbox = Sandbox::default();
    git(&sandbox, "git init -qb topic");
    claude_code_session(&sandbox, &sandbox.project, 1, "Work");
    let branch = || sandbox.run(&["sessions", "--format", "json"]).json()[0]["branch"].clone();
    assert_eq!(branch(), "");
    let head = std::fs::File::open(sandbox.project.join(".git/HEAD")).unwrap();
    head.set_modified(std::time::UNIX_EPOCH).unwrap();
    assert_eq!(branch(), "topic");
}

#[test]
fn an_empty_git_folder_makes_no_repository() {
    let sandbox = Sandbox::default();
    fs::create_dir(sandbox.root.join(".git")).unwrap();
    claude_code_session(&sandbox, &sandbox.bin, 1, "Elsewhere");
    assert!(goals(&sandbox).is_empty());
}
