//! The board in a pipe.

use crate::support::*;
use mc_rail_tests::sandbox::Sandbox;

#[test]
fn it_prints_once_in_the_board_s_order() {
    let sandbox = Sandbox::default();
    crowd(&sandbox);
    let names = ["blocked", "asked", "trouble", "working", "finished"];
    let text = sandbox.run(&["board"]).ok();
    assert_eq!(text.lines().map(|row| row.split(' ').nth(1).unwrap()).collect::<Vec<_>>(), names);
    let briefs = names.map(|name| sandbox.run(&["brief", name, "--format", "json"]).ok());
    assert_eq!(sandbox.run(&["board", "--format", "json"]).ok(), briefs.concat());
    let counts = "1 blocked · 1 asked · 1 in trouble · 1 working · 1 finished\n";
    assert_eq!(sandbox.run(&["board", "--format", "line"]).ok(), counts);
}

#[test]
fn git_s_rows_are_awaited() {
    let sandbox = Sandbox::default();
    let log = session(&sandbox, "shop", "Mend the cart");
    assert!(
        sandbox.program("git").args(["init", "-q", "-b", "fix"]).arg(&log.cwd).status().unwrap().success()
    );
    sandbox.write("shop/cart.py", "1");
    let printed = sandbox.run(&["board", "--format", "json"]).ok();
    assert!(
        printed.contains(r#""branch":"fix""#) && printed.contains("git: 1 file uncommitted"),
        "{printed}"
    );
}

#[test]
fn with_no_session_a_status_bar_stays_empty_and_a_person_is_told() {
    let sandbox = Sandbox::default();
    assert_eq!(sandbox.run(&["board", "--format", "line"]).ok(), "\n");
    let finished = sandbox.run(&["board", "--since", "90m"]);
    assert!(
        finished.stdout.is_empty() && finished.stderr.contains("active in the last 1h 30m"),
        "{finished:?}"
    );
}

#[test]
fn a_duration_that_makes_no_sense_is_wrong_usage() {
    for since in ["--since=7", "--since=soon", "--since=-1h", "--since=99999999999d"] {
        let finished = Sandbox::default().run(&["board", since]);
        assert!(finished.code == Some(2) && finished.stderr.contains("such as 90m"), "{finished:?}");
    }
}
