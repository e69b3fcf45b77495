//! Selecting, filtering, and going to a rail or a pane.

use crate::support::*;
use mc_rail_tests::sandbox::Sandbox;
use mc_rail_tests::terminal::{Terminal, key};
use mc_rail_tests::{artifacts, wait_until};

fn crowded() -> (Sandbox, Terminal) {
    let sandbox = Sandbox::default();
    crowd(&sandbox);
    let terminal = open(&sandbox);
    (sandbox, terminal)
}

#[test]
fn keys_the_wheel_and_clicks_select_and_the_brief_follows() {
    let (_sandbox, terminal) = crowded();
    terminal.wait_in("Brief", "? Round up or down?");
    for (key, name) in [(key::DOWN, "asked"), (key::END, "finished"), (key::UP, "working"), ("k", "trouble")]
    {
        wait_selected(terminal.press(key), name);
    }
    terminal.wait_in("Brief", "test_tax");
    wait_selected(terminal.wheel("Move the routes", -1), "asked");
    wait_selected(terminal.click("Cache the tiles"), "working");
    terminal.click("working · main · Claude Code   ").wait_for("Activity Tree");
}

#[test]
fn the_selection_stays_with_its_session_when_the_order_changes() {
    let (sandbox, terminal) = crowded();
    wait_selected(terminal.press(key::DOWN), "asked");
    Claude::new(&sandbox, "newcomer", "Drop the tables").ask("All of them?");
    terminal.wait_for("All of them?");
    assert_eq!(order(&terminal)[..3], ["newcomer", "blocked", "asked"]);
    terminal.press(key::ENTER).wait_in("Mission Control", "Move the routes");
}

#[test]
fn enter_opens_the_rail_and_esc_returns() {
    let (_sandbox, terminal) = crowded();
    terminal.press(key::ENTER).wait_in("Claude Code", "Add up the invoices");
    terminal.wait_for("Esc: board");
    terminal.press(key::TAB).press(key::ESC).press("x").wait_draft("x");
    wait_selected(terminal.press(key::ESC), "blocked");
    terminal.press(key::ENTER).wait_draft("x");
}

#[test]
fn a_rail_opens_the_board_and_esc_goes_back_to_it() {
    let sandbox = Sandbox::default();
    crowd(&sandbox);
    let terminal = Terminal::open(&sandbox, &["finished"]);
    terminal.submit("/board").wait_for("1 blocked · 1 asked · 1 in trouble · 1 working · 1 finished");
    terminal.press(key::ENTER).wait_in("Claude Code", "Add up the invoices");
    terminal.press(key::ESC).wait_for("Esc back");
    terminal.press(key::ESC).wait_in("Mission Control", "Mend the cart");
    terminal.press(key::ESC).press("x").wait_draft("x");
}

#[test]
fn typing_after_a_slash_filters_by_any_words_of_a_row() {
    let (_sandbox, terminal) = crowded();
    terminal.press("/claude TILES").wait_gone("invoices");
    assert_eq!(order(&terminal), ["working"]);
    terminal.press(" quit").wait_for("No session has these words");
    terminal.press(key::ENTER).press(key::DOWN).press(key::ESC).wait_for("invoices");
    assert_eq!(order(&terminal).len(), 5);
}

#[test]
fn every_key_survives_the_smallest_window() {
    let (_sandbox, mut terminal) = crowded();
    terminal.resize(20, 10);
    terminal.wait_for("┌ Board · 1 block… ┐");
    let keys = [key::END, key::PAGE_UP, key::PAGE_DOWN, "t", "a", key::ENTER, key::ESC, "/zz", key::ESC, "q"];
    terminal.press(&keys.concat());
    assert_eq!(terminal.wait_exit(), 0);
}

/// A tmux server of the sandbox's own.
struct Tmux<'a>(&'a Sandbox);

impl Tmux<'_> {
    fn run(&self, arguments: &[&str]) -> String {
        let output = self.0.program("tmux").args(arguments).output().expect("these tests need tmux");
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }
}

impl Drop for Tmux<'_> {
    fn drop(&mut self) {
        self.run(&["kill-server"]);
    }
}

#[test]
fn t_goes_to_the_agent_s_pane_or_says_why_not() {
    let mut sandbox = Sandbox::default();
    sandbox.set_env("TMUX_TMPDIR", sandbox.root.clone());
    sandbox.set_env("LANG", "C.UTF-8");
    let tmux = Tmux(&sandbox);
    // The agent is a child of the pane's shell.
    tmux.run(&["new-session", "-d", "-s", "agents", "echo AGENT PANE; sleep 600 & echo $! > pid; wait"]);
    let pid = || std::fs::read_to_string(sandbox.project.join("pid")).ok()?.trim().parse().ok();
    wait_until("the agent", || pid().is_some());
    Claude::new(&sandbox, "shop", "Mend the cart").ask("Round up?").runs_as(pid().unwrap(), "waiting");
    session(&sandbox, "blog", "Tidy the drafts").reply("Tidied.");

    let arguments = ["new-session", artifacts::binary().to_str().unwrap(), "board"].map(str::to_owned);
    let terminal =
        Terminal::program(&sandbox, "tmux".as_ref(), &arguments.each_ref().map(String::as_str), 100, 30);
    terminal.wait_for("1 blocked · 1 finished");
    terminal.press(key::END).press("t").wait_for("! ");
    terminal.press(key::HOME).press("t").wait_for("AGENT PANE");
}
