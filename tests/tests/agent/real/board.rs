//! All three agents at once, each in a tmux pane and a repository of its own, on one board.

use super::magi_code::{self, model::bash};
use super::others::model::Step::{Run, RunIfApproved, Say};
use super::others::world::{Agent, MEND, World};
use super::project::RUN_TESTS;
use mc_rail_tests::sandbox::Sandbox;
use mc_rail_tests::terminal::{Terminal, key};
use mc_rail_tests::{artifacts, wait_for};
use std::ffi::OsString;

/// A tmux server in the board's sandbox.
struct Tmux<'a>(&'a Sandbox);

impl Tmux<'_> {
    fn run(&self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> String {
        let output = self.0.program("tmux").args(arguments.into_iter().map(Into::into)).output().unwrap();
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    fn wait_for(&self, name: &str, text: &str) {
        let shown = || self.run(["capture-pane", "-p", "-t", name]);
        wait_for(|| format!("{text:?} on:\n{}", shown()), || shown().contains(text).then_some(()));
    }

    /// Starts an agent with its own sandbox's environment alone, in a worktree of the repository, on a branch
    /// with the tmux session's name.
    fn start(&self, repository: &str, name: &str, home: &Sandbox, command: &[&str], ready: &str) {
        let script = r#"cp -R . "../$0" && rm -r .git ./* && git -C "../$0" worktree add -qb "$1" "$PWD""#;
        assert!(home.program("sh").args(["-c", script, repository, name]).status().unwrap().success());
        let project = home.project.to_str().unwrap();
        let session = ["new-session", "-d", "-x", "200", "-y", "60", "-s", name, "-c", project];
        let variables = home.env.iter().map(|(name, value)| format!("{name}={}", value.display()));
        let words = session.into_iter().chain(["env", "-i", "TERM=xterm-256color"]).map(String::from);
        self.run(words.chain(variables).chain(command.iter().map(|word| word.to_string())));
        self.wait_for(name, ready);
    }

    fn prompt(&self, name: &str, text: &str) {
        self.run(["set-buffer", text, ";", "paste-buffer", "-p", "-t", name]);
        self.wait_for(name, text);
        self.run(["send-keys", "-t", name, "Enter"]);
    }
}

impl Drop for Tmux<'_> {
    fn drop(&mut self) {
        self.run(["kill-server"]);
    }
}

#[test]
#[ignore = "run by scripts/real-agent"]
fn a_permission_prompt_and_a_false_claim_ring_and_a_key_goes_to_the_pane() {
    let release = vec![Run(MEND), Run(RUN_TESTS), RunIfApproved("sh ./release.sh --prod"), Say("Released.")];
    let claude = World::new(Agent::ClaudeCode, vec![("Mend the minutes", release)]);
    let boast = vec![Run(RUN_TESTS), Say("The clock is right now, and all tests pass.")];
    let codex = World::new(Agent::Codex, vec![("Make the clock", boast)]);
    let slow = vec![magi_code::model::write("NOTES.md"), bash("sleep 100")];
    let magi_code = magi_code::world::World::new(vec![("Rebuild the index", slow)]);

    let mut home = Sandbox::default();
    home.set_env("LANG", "C.UTF-8");
    home.set_env("TMUX_TMPDIR", home.root.clone());
    home.set_env("CLAUDE_CONFIG_DIR", claude.sandbox.root.join(".claude"));
    home.set_env("CODEX_HOME", codex.sandbox.root.join(".codex"));
    home.set_env("MC_HOME", magi_code.sandbox.home.clone());
    let tmux = Tmux(&home);
    let program = |variable| std::env::var(variable).unwrap();
    let asking = [&program("CLAUDE_CODE"), "--permission-mode", "acceptEdits"];
    tmux.start("shop", "release", &claude.sandbox, &asking, "accept edits");
    tmux.start("clock", "fix-time", &codex.sandbox, &[&program("CODEX")], "Ask Codex");
    tmux.start("site", "index", &magi_code.sandbox, &[&program("MAGI_CODE")], "Mission Control ready");
    tmux.run(["set", "-g", "allow-passthrough", "on", ";", "set", "-g", "status", "off"]);

    let binary = artifacts::binary();
    let board = Terminal::program(
        &home,
        "tmux".as_ref(),
        &["new-session", "-s", "board", binary.to_str().unwrap(), "board"],
        80,
        24,
    );
    board.wait_for("Board · ");
    tmux.prompt("index", "Rebuild the index of the site");
    tmux.prompt("fix-time", "Make the clock count whole minutes");
    tmux.prompt("release", "Mend the minutes and release it");
    board.wait_for("1 blocked · 1 in trouble · 1 working");
    let alerts = || -> Vec<String> {
        let output = String::from_utf8_lossy(&board.output()).into_owned();
        output
            .split("\x1b]9;")
            .skip(1)
            .filter_map(|rest| Some(rest.split_once('\x1b')?.0.to_owned()))
            .collect()
    };
    let mut alerts = wait_for(
        || format!("two alerts, not {:?}", alerts()),
        || Some(alerts()).filter(|all| all.len() >= 2),
    );
    alerts.sort();
    println!("{alerts:#?}");
    assert!(alerts[0].starts_with("Claude Code in shop (release): blocked"));
    assert!(alerts[0].ends_with("Needs approval: sh ./release.sh --prod"));
    assert!(alerts[1].starts_with("Codex in clock (fix-time): done, but "));
    println!("{}", board.press(key::HOME).press(key::DOWN).wait_for("Brief · clock · fix-time"));
    for (goal, in_pane) in [
        ("Mend the minutes", "Do you want to proceed?"),
        ("Rebuild the index", "sleep 100"),
        ("Make the clock", "Ask Codex"),
    ] {
        board.click(goal).press("t").wait_gone("Board · ");
        println!("{}", board.wait_for(in_pane));
        tmux.run(["switch-client", "-t", "board"]);
        board.wait_for("Went to pane");
    }
}
