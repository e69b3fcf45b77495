use crate::support::*;
use mc_rail_tests::log::Log;
use mc_rail_tests::sandbox::Sandbox;
use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

#[track_caller]
fn sh(sandbox: &Sandbox, script: &str) {
    let output = sandbox.program("sh").args(["-ec", script]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

fn set_modified(path: &Path, time: SystemTime) {
    File::open(path).unwrap().set_modified(time).unwrap();
}

/// A pushed branch `fix`, whose files are older than the session's passing test run.
fn repository() -> (Sandbox, Log) {
    let (sandbox, log) = asked();
    sandbox.write(".gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n");
    sh(&sandbox, "git init -q --bare ../remote; git init -q -b fix; git remote add origin ../remote");
    sh(&sandbox, "echo 1 > cart.py; git add .; git commit -qm Begin; git push -q origin fix");
    set_modified(&sandbox.project.join("cart.py"), UNIX_EPOCH + Duration::from_secs(1_700_000_000));
    log.tests_pass(3).reply("Fine.");
    (sandbox, log)
}

#[test]
fn git_tells_the_branch_and_what_is_not_committed_or_pushed() {
    let (sandbox, _log) = repository();
    let clean = brief(&sandbox, &[]);
    assert!(clean["branch"] == "fix" && rows(&clean, "git").is_empty(), "{clean}");
    sh(
        &sandbox,
        "echo 1 > README.md; git add .; git commit -qm Explain; echo 2 > README.md; echo 1 > 'to do.md'",
    );
    let later = brief(&sandbox, &[]);
    assert_eq!(rows(&later, "git"), ["info: git: 2 files uncommitted, 1 commit not pushed"]);
    assert_eq!(later["tests"], "passed");
}

#[test]
fn code_that_changed_behind_the_log_s_back_makes_a_pass_stale_but_changes_no_entry() {
    let (sandbox, _log) = repository();
    let entries = || sandbox.run(&["summarize", "--fresh"]).ok();
    let before = entries();
    for step in ["echo 2 > cart.py", "git commit -qam Change; git push -q origin fix"] {
        sh(&sandbox, step);
        let brief = brief(&sandbox, &[]);
        assert_eq!(rows(&brief, "git")[0], "stale: git: cart.py changed after the last test run");
        assert!(brief["tests"] == "stale" && rows(&brief, "tests")[0].starts_with("stale"), "{brief}");
    }
    assert_eq!(entries(), before);
}

#[test]
fn only_the_newest_session_of_a_work_tree_gets_git_s_rows() {
    let (sandbox, log) = repository();
    sh(&sandbox, "echo 2 > cart.py");
    assert_eq!(rows(&brief(&sandbox, &["s"]), "git").len(), 2);
    set_modified(&log.path, SystemTime::now() - Duration::from_secs(3600));
    Log::new(&sandbox, "newer").user("Change the cart");
    let older = brief(&sandbox, &["s"]);
    assert!(rows(&older, "git").is_empty() && older["tests"] == "passed", "{older}");
}

#[test]
fn asking_git_writes_nothing_and_runs_no_program_of_the_repository_s() {
    let (sandbox, _log) = repository();
    sh(
        &sandbox,
        r#"printf '#!/bin/sh\ntouch "$HOME/ran"; cat\n' > .git/hooks/post-index-change; chmod +x .git/hooks/*
        for key in core.fsmonitor core.pager filter.a.clean filter.b.process gpg.program diff.external; do
            git config $key "$PWD/.git/hooks/post-index-change"
        done
        git config filter.a.required true; git config log.showSignature true
        echo '* filter=a' > .git/info/attributes; echo 2 > cart.py"#,
    );
    let index = || fs::read(sandbox.project.join(".git/index")).unwrap();
    let before = index();
    assert_eq!(rows(&brief(&sandbox, &[]), "git")[1], "info: git: 1 file uncommitted");
    assert!(index() == before && !sandbox.root.join("ran").exists());
    // The same repository does run them for an ordinary look.
    sh(&sandbox, "git status");
    assert!(sandbox.root.join("ran").exists());
}

#[test]
fn an_empty_git_folder_further_up_is_no_repository() {
    let (sandbox, _log) = asked();
    fs::create_dir(sandbox.root.join(".git")).unwrap();
    assert_eq!(brief(&sandbox, &[])["repository"], "project");
}

#[test]
fn without_git_the_rest_of_the_brief_stands() {
    let (mut sandbox, _log) = repository();
    sh(&sandbox, "echo 2 > cart.py");
    sandbox.set_env("PATH", sandbox.bin.clone());
    let brief = brief(&sandbox, &[]);
    assert!(rows(&brief, "git").is_empty() && brief["tests"] == "passed", "{brief}");
}
