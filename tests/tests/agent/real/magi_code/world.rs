//! Both programs, set up to work in the sample project.

use super::model::{Model, Script};
use crate::real::project;
use mc_rail_tests::sandbox::Sandbox;
use mc_rail_tests::terminal::{Terminal, key};
use mc_rail_tests::wait_for;
use serde_json::{Value, json};

pub const MENDED_LINE: &str = "    return seconds // 60";

pub struct World {
    pub sandbox: Sandbox,
    pub model: Model,
}

impl World {
    pub fn new(script: Script) -> Self {
        let program = project::real_program("MAGI_CODE");
        let (sandbox, model) = (project::sandbox(), Model::start(script));
        std::os::unix::fs::symlink(program, sandbox.bin.join("magi-code")).unwrap();
        let world = World { sandbox, model };
        world.configure(json!({}));
        world
    }

    pub fn configure(&self, summarizer: Value) {
        let mut settings = self.model.provider.settings(summarizer);
        settings["interface"] = json!({"tui": {"panel_layout": {"open": ["summary"], "pinned": true}}});
        self.sandbox.global_settings(&settings);
    }

    /// `mc-rail` on the Summary tab, with room for every entry.
    pub fn rail(&self, arguments: &[&str]) -> Terminal {
        let terminal = Terminal::sized(&self.sandbox, arguments, 160, 50);
        terminal.press(key::ALT_2).wait_for("[Summary]");
        terminal
    }

    /// Mission Control itself, with its Summary panel open.
    pub fn stock(&self, arguments: &[&str]) -> Terminal {
        let terminal =
            Terminal::program(&self.sandbox, &self.sandbox.bin.join("magi-code"), arguments, 200, 60);
        terminal.wait_for("Mission Control ready");
        terminal
    }

    /// The same, as `mc-rail magi-code`.
    pub fn served(&self, arguments: &[&str]) -> Terminal {
        // Through `env`, because the screen is not drawn in `mc-rail`'s frames.
        let program = mc_rail_tests::artifacts::binary();
        let arguments = [&[program.to_str().unwrap(), "magi-code"], arguments].concat();
        let terminal = Terminal::program(&self.sandbox, "/usr/bin/env".as_ref(), &arguments, 200, 100);
        terminal.wait_for("Mission Control ready");
        terminal
    }

    /// Waits for the one session, and returns its id.
    pub fn session(&self) -> String {
        let listed = || self.sandbox.run(&["sessions", "--format", "json"]).json().pop();
        wait_for(|| "a session".into(), listed)["id"].as_str().unwrap().to_owned()
    }
}

/// Mission Control takes keys that come at once for a paste, in which Enter sends nothing. The space
/// closes its list of completions, where Enter would only complete.
pub fn enter(stock: &Terminal, line: &str) {
    stock.paste(&format!("{line} ")).wait_for(line);
    stock.press(key::ENTER);
}

pub fn leave(mut stock: Terminal) {
    enter(&stock, "/quit");
    assert_eq!(stock.wait_exit(), 0);
}
