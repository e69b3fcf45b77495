//! What the real agents stored, as it lay under the home folder.

use crate::story::story;
use crate::support::contents;
use mc_rail_tests::artifacts;
use mc_rail_tests::sandbox::Sandbox;
use std::path::{Path, PathBuf};

pub fn folder(name: &str) -> PathBuf {
    artifacts::root().join("tests/fixtures/recorded").join(name)
}

/// A home folder with the recording in it.
pub fn home(name: &str) -> Sandbox {
    let sandbox = Sandbox::default();
    for (path, content) in contents(&folder(name)) {
        sandbox.write(path.strip_prefix(folder(name)).unwrap(), content);
    }
    sandbox
}

/// The log of the one session that is listed.
#[track_caller]
pub fn listed(sandbox: &Sandbox) -> PathBuf {
    let listed = sandbox.run(&["sessions", "--all", "--format", "json"]).json();
    assert_eq!(listed.len(), 1, "{listed:#?}");
    Path::new(listed[0]["path"].as_str().unwrap()).to_owned()
}

/// From the first prompt on.
#[track_caller]
pub fn told(name: &str) -> Vec<String> {
    story(&listed(&home(name))).into_iter().skip_while(|line| !line.starts_with('>')).collect()
}

/// Every recording that is made of logs, not of a database.
pub fn all_with_logs() -> Vec<String> {
    let below = |folder: PathBuf| {
        let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
        entries.filter(|path| path.is_dir() && !path.ends_with("opencode")).collect::<Vec<_>>()
    };
    let scenarios = below(folder("")).into_iter().flat_map(below).flat_map(below);
    let mut names: Vec<_> =
        scenarios.map(|path| path.strip_prefix(folder("")).unwrap().to_str().unwrap().to_owned()).collect();
    names.sort();
    names
}
