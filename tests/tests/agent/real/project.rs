//! A small project with a failing test, for any real agent to work in.

use mc_rail_tests::sandbox::Sandbox;
use std::path::PathBuf;
use std::{env, fs};

const FILES: &[(&str, &str)] = &[
    ("clock.py", "def minutes(seconds):\n    return seconds // 100\n"),
    ("test_clock.py", TEST),
    ("site/title.txt", "Clokc\n"),
];
const TEST: &str = "import clock, unittest

class Clock(unittest.TestCase):
    def test_zero(self): assert clock.minutes(0) == 0
    def test_hour(self): assert clock.minutes(3600) == 60
";
/// Without `-B`, an edit within the same second can meet the old bytecode.
pub const RUN_TESTS: &str = "python3 -B -m unittest";

pub fn sandbox() -> Sandbox {
    let sandbox = Sandbox::default();
    for (path, content) in FILES {
        sandbox.write(sandbox.project.join(path), content);
    }
    sandbox
        .write(".gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n");
    let mut git = sandbox.program("sh");
    assert!(
        git.args(["-c", "git init -q && git add -A && git commit -qm Begin"]).status().unwrap().success()
    );
    sandbox
}

/// The program that this variable names. Agents look for updates, so there must be no network.
pub fn real_program(variable: &str) -> PathBuf {
    let routes = fs::read_to_string("/proc/net/route").unwrap();
    assert!(
        routes.lines().count() <= 1,
        "run these tests with scripts/real-agent, which cuts off the network"
    );
    env::var_os(variable).expect("run these tests with scripts/real-agent").into()
}
