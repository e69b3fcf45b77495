//! The sample project, and one of the agents set up to work in it with a made-up key.

use super::model::{self, Script};
use crate::real::project;
use mc_rail_tests::provider::Provider;
use mc_rail_tests::sandbox::Sandbox;
use mc_rail_tests::terminal::{Terminal, key};
use mc_rail_tests::wait_for;
use serde_json::json;
use std::path::PathBuf;
use std::time::{Duration, Instant};

const KEY: &str = "made-up-for-a-scripted-model";
pub const MEND: &str = "sed -i s/100/60/ clock.py";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Agent {
    ClaudeCode,
    Codex,
}

pub struct World {
    pub sandbox: Sandbox,
    pub model: Provider,
    pub agent: Agent,
    program: PathBuf,
}

impl World {
    pub fn new(agent: Agent, script: Script) -> Self {
        let program = project::real_program(if agent == Agent::Codex { "CODEX" } else { "CLAUDE_CODE" });
        let mut world = World { sandbox: project::sandbox(), model: model::start(script), agent, program };
        world.sandbox.set_env("LANG", "C.UTF-8");
        world.sandbox.set_env("SHELL", "/bin/bash");
        match agent {
            Agent::ClaudeCode => world.configure_claude_code(),
            Agent::Codex => world.configure_codex(),
        }
        world
    }

    fn configure_claude_code(&mut self) {
        let sandbox = &mut self.sandbox;
        sandbox.set_env("ANTHROPIC_BASE_URL", self.model.url(""));
        sandbox.set_env("ANTHROPIC_API_KEY", KEY);
        sandbox.set_env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
        sandbox.set_env("CLAUDE_CODE_TMPDIR", sandbox.root.join("tmp"));
        let allowed = ["python3", "sed", "git", "sleep", "tail"].map(|program| format!("Bash({program}:*)"));
        let settings = json!({"permissions": {"allow": allowed}});
        sandbox.write(".claude/settings.json", format!("{settings:#}\n"));
        // The answers to what it asks at its first start.
        let answers = json!({"hasCompletedOnboarding": true, "theme": "dark",
            "customApiKeyResponses": {"approved": [KEY[KEY.len() - 20..]]},
            "projects": {sandbox.project.to_str().unwrap(): {"hasTrustDialogAccepted": true}}});
        sandbox.write(".claude.json", answers.to_string());
    }

    fn configure_codex(&mut self) {
        self.sandbox.set_env("SCRIPTED_KEY", KEY);
        let (url, project) = (self.model.url("/v1"), self.sandbox.project.display());
        let settings = format!(
            "model = 'gpt-6-sol'\nmodel_provider = 'scripted'\ncheck_for_update_on_startup = false\n\
             [model_providers.scripted]\nname = 'Scripted'\nbase_url = '{url}'\nenv_key = 'SCRIPTED_KEY'\n\
             [projects.'{project}']\ntrust_level = 'trusted'\n"
        );
        self.sandbox.write(".codex/config.toml", settings);
    }

    /// The agent's own screen, ready for a prompt.
    pub fn open(&self) -> Terminal {
        let (arguments, ready) = match self.agent {
            Agent::ClaudeCode => (&["--permission-mode", "acceptEdits"][..], "accept edits"),
            Agent::Codex => (&[][..], "Ask Codex"),
        };
        let terminal = Terminal::program(&self.sandbox, &self.program, arguments, 140, 50);
        terminal.wait_for(ready);
        terminal
    }

    /// The same after `mc-rail setup`, when Codex first asks whether to trust the hooks.
    pub fn open_with_new_hooks(&self) -> Terminal {
        if self.agent != Agent::Codex {
            return self.open();
        }
        let terminal = Terminal::program(&self.sandbox, &self.program, &[], 140, 50);
        terminal.wait_for("2. Trust all");
        press_until(&terminal, key::DOWN, |screen| screen.contains("› 2. Trust all"));
        press_until(&terminal, key::ENTER, |screen| !screen.contains("Trust all"));
        terminal.wait_for("Ask Codex");
        terminal
    }
}

/// Codex drops the keys that come just after it has asked something.
pub fn press_until(agent: &Terminal, key: &str, has_reacted: impl Fn(&str) -> bool) {
    let mut pressed: Option<Instant> = None;
    let describe = || format!("{key:?} to be taken on:\n{}", agent.text());
    wait_for(describe, || {
        let is_done = has_reacted(&agent.text());
        if !is_done && pressed.is_none_or(|then| then.elapsed() > Duration::from_secs(1)) {
            agent.press(key);
            pressed = Some(Instant::now());
        }
        is_done.then_some(())
    });
}

/// Both take keys that come at once for a paste, in which Enter sends nothing.
pub fn prompt(agent: &Terminal, text: &str) {
    agent.paste(text).wait_for(text);
    agent.press(key::ENTER);
}
