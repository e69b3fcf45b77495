//! `mc-rail setup claude-code` and `mc-rail setup codex`.

use crate::turn::{AGENTS, CLAIM, Session};
use mc_rail_tests::artifacts;
use mc_rail_tests::sandbox::{Running, Sandbox};
use serde_json::{Value, json};
use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

const THEIRS: &str = "{\r\n\t\"agent\": \"reviewer\",\r\n\t\"hooks\": {\r\n\t\t\"Stop\": [\r\n\t\t\t{\"hooks\": [{\"type\": \"command\", \"command\": \"say done\"}]}\r\n\t\t]\r\n\t},\r\n\t\"env\": {\"API_TOKEN\": \"abcdef0123456789abcdef\"}\r\n}\r\n";

fn file_of(sandbox: &Sandbox, agent: &str) -> PathBuf {
    sandbox.root.join(if agent == "codex" { ".codex/hooks.json" } else { ".claude/settings.json" })
}

fn values(file: &Path) -> Value {
    serde_json::from_slice(&fs::read(file).unwrap()).unwrap()
}

fn doctor(sandbox: &Sandbox) -> String {
    sandbox.run(&["doctor"]).ok().split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn other_hooks_keys_layout_links_and_permissions_stay() {
    for (agent, label) in AGENTS.into_iter().zip(["Claude Code", "Codex"]) {
        let sandbox = Sandbox::default();
        let (link, target) = (file_of(&sandbox, agent), sandbox.write("dotfiles/settings.json", THEIRS));
        fs::set_permissions(&target, Permissions::from_mode(0o640)).unwrap();
        fs::create_dir(link.parent().unwrap()).unwrap();
        symlink(&target, &link).unwrap();
        assert!(doctor(&sandbox).contains(&format!("{label} not connected")));

        let shown = sandbox.run(&["setup", agent, "--yes"]).ok();
        assert!(shown.contains("trust") && !shown.contains("abcdef0123456789"), "{shown}");
        let after = fs::read_to_string(&target).unwrap();
        assert_eq!(after.matches('\n').count(), after.matches("\r\n\t").count() + 2, "{after}");
        assert_eq!(values(&target)["hooks"]["Stop"][0]["hooks"][0]["command"], "say done");
        assert!(doctor(&sandbox).contains(&format!("{label} connected: Stop hook")));
        assert!(sandbox.run(&["setup", agent, "--yes"]).ok().contains("connected already"));
        assert_eq!(fs::read_to_string(&target).unwrap(), after);

        sandbox.run(&["setup", agent, "--remove", "--yes"]).ok();
        assert_eq!(fs::read_to_string(&target).unwrap(), THEIRS);
        assert!(link.is_symlink() && target.metadata().unwrap().permissions().mode() & 0o777 == 0o640);
        assert_eq!(link.parent().unwrap().read_dir().unwrap().count(), 1);
    }
}

#[test]
fn the_command_runs_from_a_folder_with_any_name_and_is_mended_when_the_program_moves() {
    let session = Session::failing("claude-code");
    let (sandbox, folder) = (&session.sandbox, session.sandbox.root.join("it's $HOME; here"));
    fs::create_dir(&folder).unwrap();
    symlink(artifacts::binary(), folder.join("mc-rail")).unwrap();
    let mut setup = sandbox.command(&["setup", "claude-code", "--yes"]);
    setup.env("PATH", &folder);
    Running::start(setup).wait().ok();
    let command =
        || values(&file_of(sandbox, "claude-code"))["hooks"]["Stop"][0]["hooks"][0]["command"].take();
    let mut shell = sandbox.program("sh");
    shell.args(["-c", command().as_str().unwrap()]);
    shell
        .stdin(File::open(sandbox.write("input", session.say(CLAIM).stop_input(CLAIM).to_string())).unwrap());
    let finished = Running::start(shell).wait();
    assert!(finished.stdout.contains("\"block\"") || finished.stderr.contains("two seconds"), "{finished:?}");

    fs::remove_dir_all(folder).unwrap();
    assert!(sandbox.run(&["doctor"]).failure().contains("mc-rail setup claude-code"));
    sandbox.run(&["setup", "claude-code", "--yes"]).ok();
    assert!(command().as_str().unwrap().contains(artifacts::binary().to_str().unwrap()));
    assert!(doctor(sandbox).contains("Stop hook, status line"));
}

#[test]
fn the_status_line_is_offered_only_where_there_is_none() {
    let sandbox = Sandbox::default();
    let own =
        json!({"statusLine": {"type": "command", "command": "mc-rail brief --format line | cut -c-40"}});
    let file = sandbox.write(file_of(&sandbox, "claude-code"), own.to_string());
    assert!(sandbox.run(&["setup", "claude-code", "--yes"]).ok().contains("Your status line stays"));
    assert_eq!(values(&file)["statusLine"], own["statusLine"]);
    sandbox.run(&["setup", "claude-code", "--remove", "--yes"]).ok();
    assert_eq!(values(&file), own);
}

#[test]
fn our_hook_is_taken_out_of_a_group_that_it_shares() {
    let sandbox = Sandbox::default();
    let hooks = |commands: &[&str]| {
        let list: Vec<_> =
            commands.iter().map(|command| json!({"type": "command", "command": command})).collect();
        json!({"hooks": {"Stop": [{"hooks": list}]}})
    };
    let before = hooks(&["mc-rail hook codex", "say done", "mc-rail hook codex"]);
    let file = sandbox.write(file_of(&sandbox, "codex"), before.to_string());
    sandbox.run(&["setup", "codex", "--remove", "--yes"]).ok();
    assert_eq!(values(&file), hooks(&["say done"]));
}

#[test]
fn each_agent_s_own_variable_names_its_folder() {
    let mut sandbox = Sandbox::default();
    for (agent, variable, file) in
        [("claude-code", "CLAUDE_CONFIG_DIR", "settings.json"), ("codex", "CODEX_HOME", "hooks.json")]
    {
        sandbox.set_env(variable, sandbox.root.join(agent));
        sandbox.run(&["setup", agent, "--yes"]).ok();
        assert!(values(&sandbox.root.join(agent).join(file))["hooks"]["Stop"].is_array());
    }
}

#[test]
fn a_file_that_is_not_understood_or_not_to_be_written_is_left_alone() {
    for (text, mode, words) in [
        ("// Mine\n{}", 0o600, "not valid JSON at line 1"),
        (r#"{"hooks": []}"#, 0o600, "hooks that is not an object"),
        (r#"{"hooks": {"Stop": {}}}"#, 0o600, "hooks.Stop that is not a list"),
        ("{}", 0o444, "read-only"),
    ] {
        let sandbox = Sandbox::default();
        let file = sandbox.write(file_of(&sandbox, "codex"), text);
        fs::set_permissions(&file, Permissions::from_mode(mode)).unwrap();
        assert!(sandbox.run(&["setup", "codex", "--yes"]).failure().contains(words));
        assert_eq!(fs::read_to_string(file).unwrap(), text);
    }
}
