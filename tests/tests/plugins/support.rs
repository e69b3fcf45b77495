//! Builds C plugins, and runs a [`Setup`] in a sandbox.

use host_shim::plugins::{Loader, Probe};
use host_shim::{Folders, Overrides, Setup};
use mc_rail_tests::log::Log;
use mc_rail_tests::sandbox::Sandbox;
use mc_rail_tests::{artifacts, wait_for};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub const USER_PLUGINS: &str = "mc/plugins";
pub const PROJECT_PLUGINS: &str = "project/.magi-code/plugins";

pub fn turns() -> Vec<u8> {
    artifacts::c_plugin("plugin-api/examples/turns.c", &[])
}

pub fn commits() -> Vec<u8> {
    std::fs::read(artifacts::example_library("commits")).unwrap()
}

pub fn faulty(fault: &str, flags: &[&str]) -> Vec<u8> {
    artifacts::c_plugin("tests/test-plugins/faulty.c", &[flags, &[&format!("-DFAULT=\"{fault}\"")]].concat())
}

pub fn mirror_with(flags: &[&str]) -> Vec<u8> {
    artifacts::c_plugin("tests/test-plugins/first-release/mirror.c", flags)
}

pub fn mirror(version: &str) -> Vec<u8> {
    mirror_with(&[&format!("-DVERSION=\"{version}\"")])
}

/// Puts a plugin into the user's folder.
pub fn drop_in(sandbox: &Sandbox, file_name: &str, bytes: &[u8]) -> PathBuf {
    sandbox.write(Path::new(USER_PLUGINS).join(file_name), bytes)
}

pub fn choose(plugin: impl Into<Value>) -> Value {
    json!({"agent": {"summarizer": {"plugin": plugin.into()}}})
}

pub fn arg(path: &Path) -> &str {
    path.to_str().unwrap()
}

/// One turn, in which each of the three implementations finds something else.
pub fn session(sandbox: &Sandbox, id: &str) -> Log {
    let log = Log::new(sandbox, id);
    log.user("Fix the total")
        .edit("cart.py")
        .tests_pass(3)
        .commit("39e420b", "Round the total")
        .reply("Done.");
    log
}

pub const TURN_ENTRY: &str = "Turn 1 finished (tool calls: 3, file changes: 1)";

pub fn entries(sandbox: &Sandbox, log: &Log, options: &[&str]) -> Vec<String> {
    sandbox.run(&[&["summarize", log.arg(), "--format", "json"], options].concat()).texts()
}

/// The rows of `plugin list`, each with single spaces and without the sandbox's own path.
pub fn listing(sandbox: &Sandbox) -> Vec<String> {
    let table = sandbox.run(&["plugin", "list"]).ok().replace(&format!("{}/", sandbox.root.display()), "");
    let table = table.replace(arg(&artifacts::summarizer()), "BESIDE");
    table.lines().skip(1).map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

/// The value of a row of `doctor`.
#[track_caller]
pub fn row<'a>(report: &'a str, label: &str) -> &'a str {
    let value = report.lines().find_map(|line| line.strip_prefix(label)?.strip_prefix("  "));
    value.unwrap_or_else(|| panic!("no {label} in:\n{report}")).trim()
}

/// A setup that watches the sandbox, as an embedding program would make it.
pub fn watching(sandbox: &Sandbox) -> Setup {
    let folders = Folders { home: sandbox.home.clone(), project: sandbox.project.clone() };
    let loader = Loader::default().with_probe(Probe::new(artifacts::binary(), ["__plugin-child"]));
    let mut setup = Setup::new(folders, Overrides::default(), loader);
    setup.watch(Arc::new(|| {}));
    setup
}

/// Waits for a refresh that reports a change, and after which `reached` holds.
#[track_caller]
pub fn refresh_until(setup: &mut Setup, what: &str, reached: impl Fn(&mut Setup) -> bool) {
    wait_for(|| what.to_owned(), || (setup.refresh() && reached(setup)).then_some(()));
}

pub fn version(setup: &Setup) -> Option<&str> {
    setup.plugin().ok().map(|library| library.version())
}
