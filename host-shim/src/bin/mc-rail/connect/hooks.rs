//! Adds our hooks to the settings of Claude Code and Codex, whose files have one shape.

use super::change::{Change, Connection, expect};
use anyhow::Context;
use host_shim::sessions::Agent;
use host_shim::settings::Draft;
use serde_json::{Value, json};
use std::env;
use std::path::{Path, PathBuf};

const PROGRAM: &str = "mc-rail";
const STATUS_LINE: &str = "statusLine";
const BRIEF: [&str; 3] = ["brief", "--format", "line"];
/// The guard gives up after two seconds by itself.
const TIMEOUT_SECONDS: u32 = 10;

pub struct Hooks {
    pub agent: Agent,
    /// In the agent's own folder.
    file: &'static str,
    events: &'static [&'static str],
    has_status_line: bool,
    /// What the agent will want to know.
    trust: &'static str,
}

pub static AGENTS: [Hooks; 2] = [
    Hooks {
        agent: Agent::ClaudeCode,
        file: "settings.json",
        events: &["Stop"],
        has_status_line: true,
        trust: "Claude Code runs hooks only in folders that you have trusted, and asks that once for each.",
    },
    Hooks {
        agent: Agent::Codex,
        file: "hooks.json",
        events: &["Stop", "PermissionRequest"],
        has_status_line: false,
        trust: "Codex skips new hooks until you trust them: it asks at its next start, or type /hooks. The one for \
                approvals only tells the board, and never answers.",
    },
];

/// One of our commands in the file.
struct Found {
    /// The keys of the object that has it.
    keys: Vec<String>,
    program: PathBuf,
}

impl Found {
    fn keys(&self) -> Vec<&str> {
        self.keys.iter().map(String::as_str).collect()
    }
}

impl Hooks {
    pub fn connect(&self) -> anyhow::Result<Change> {
        let (mut draft, program) = (self.open()?, own_path()?);
        let command =
            |arguments: &[&str]| shlex::try_join([&*program].into_iter().chain(arguments.iter().copied()));
        let (hook, brief) = (json!(command(&self.arguments())?), json!(command(&BRIEF)?));
        expect(&draft, &["hooks"], Value::is_object, "an object")?;
        for event in self.events {
            expect(&draft, &["hooks", event], Value::is_array, "a list")?;
            if self.find(&draft, event).is_empty() {
                let group =
                    json!({"hooks": [{"type": "command", "command": hook, "timeout": TIMEOUT_SECONDS}]});
                draft.push(&["hooks", event], &group);
            }
        }
        let mut remarks = vec![
            "When a turn ends on a claim that the log does not bear out, the agent is sent back once. Set \
             mc_rail.guard to \"tell\" or \"off\" in Mission Control's settings for less."
                .to_owned(),
            self.trust.to_owned(),
        ];
        if self.has_status_line && draft.get(&[STATUS_LINE]).is_null() {
            draft.set(&[STATUS_LINE], &json!({"type": "command", "command": brief}));
        } else if self.has_status_line && self.status_line(&draft).is_none() {
            remarks.push(
                "Your status line stays. For ours, pipe its input to `mc-rail brief --format line`.".into(),
            );
        }
        // A command that still works stays, because changing it would cost the user's trust in it.
        for found in self.all(&draft).iter().filter(|found| !can_run(&found.program)) {
            let command = if found.keys[0] == STATUS_LINE { &brief } else { &hook };
            draft.set(&[&found.keys()[..], &["command"]].concat(), command);
        }
        Ok(Change { draft, remarks, secrets: Vec::new() })
    }

    pub fn disconnect(&self) -> anyhow::Result<Change> {
        let mut draft = self.open()?;
        // From the end, so that the indexes of the others hold.
        for found in self.all(&draft).iter().rev() {
            draft.remove(&found.keys());
        }
        Ok(Change { draft, remarks: Vec::new(), secrets: Vec::new() })
    }

    pub fn connection(&self) -> Connection {
        let draft = match self.open() {
            Ok(draft) => draft,
            Err(problem) => return Connection::is(format!("unknown: {problem}")),
        };
        let hooked = self.events.iter().filter(|event| !self.find(&draft, event).is_empty());
        let parts: Vec<_> = hooked.map(|event| format!("{event} hook")).collect();
        let parts = [parts, Vec::from_iter(self.status_line(&draft).map(|_| "status line".into()))].concat();
        if parts.is_empty() {
            return Connection::is("not connected");
        }
        let (path, name) = (draft.path().display(), self.agent.name());
        let problem = self.all(&draft).into_iter().find(|found| !can_run(&found.program)).map(|found| {
            format!(
                "{path} runs {}, which is not there. Run `mc-rail setup {name}` again.",
                found.program.display()
            )
        });
        let caveat =
            if draft.get(&["disableAllHooks"]) == true { ", but disableAllHooks is set" } else { "" };
        Connection { state: format!("connected: {}{caveat} (from {path})", parts.join(", ")), problem }
    }

    fn open(&self) -> anyhow::Result<Draft> {
        let folder = self.agent.home().context("There is no home folder. Set HOME.")?;
        Ok(Draft::open(&folder.join(self.file))?)
    }

    fn arguments(&self) -> [&str; 2] {
        ["hook", self.agent.name()]
    }

    fn all(&self, draft: &Draft) -> Vec<Found> {
        self.events.iter().flat_map(|event| self.find(draft, event)).chain(self.status_line(draft)).collect()
    }

    fn find(&self, draft: &Draft, event: &str) -> Vec<Found> {
        let items = |list: &Value| list.as_array().cloned().unwrap_or_default().into_iter().enumerate();
        let mut found = Vec::new();
        for (outer, group) in items(&draft.get(&["hooks", event])) {
            for (inner, hook) in items(&group["hooks"]) {
                let keys =
                    ["hooks", event, &outer.to_string(), "hooks", &inner.to_string()].map(String::from);
                found.extend(
                    ours(&hook, &self.arguments()).map(|program| Found { keys: keys.into(), program }),
                );
            }
        }
        found
    }

    fn status_line(&self, draft: &Draft) -> Option<Found> {
        let program = ours(&draft.get(&[STATUS_LINE]), &BRIEF).filter(|_| self.has_status_line)?;
        Some(Found { keys: vec![STATUS_LINE.into()], program })
    }
}

/// The program, if this runs `mc-rail` with just these arguments. A longer command is the user's own.
fn ours(hook: &Value, arguments: &[&str]) -> Option<PathBuf> {
    let words = shlex::split(hook["command"].as_str()?)?;
    let (program, rest) = words.split_first()?;
    let is_us = Path::new(program).ends_with(PROGRAM) || own_path().is_ok_and(|own| own == *program);
    (is_us && rest == arguments).then(|| program.into())
}

fn on_the_path() -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?)
        .map(|folder| folder.join(PROGRAM))
        .find(|program| program.is_absolute() && program.is_file())
}

/// What is not a full path is for the agent's shell to find.
fn can_run(program: &Path) -> bool {
    !program.is_absolute() || program.is_file()
}

/// In full, since an agent's `PATH` may be another. A link on ours is preferred: it outlasts an upgrade.
fn own_path() -> anyhow::Result<String> {
    let running = env::current_exe()
        .and_then(|path| path.canonicalize())
        .context("mc-rail cannot find its own file")?;
    let path =
        on_the_path().filter(|link| link.canonicalize().is_ok_and(|file| file == running)).unwrap_or(running);
    path.into_os_string()
        .into_string()
        .ok()
        .context("The path of mc-rail is not UTF-8. Move it to another folder.")
}
