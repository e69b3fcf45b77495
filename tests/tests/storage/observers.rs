//! Several of our own observers on one session.

use crate::support::*;
use mc_rail_tests::provider::{Answer, Provider};
use mc_rail_tests::sandbox::Sandbox;
use mc_rail_tests::terminal::{Terminal, key};
use mc_rail_tests::wait_until;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;
use std::fs;

#[test]
fn a_second_observer_shows_the_firsts_entries_and_takes_over_when_it_dies() {
    let (sandbox, log) = session();
    let first = follow(&sandbox);
    first.wait_for("Tests pass (1)");
    let second = follow(&sandbox);
    second.wait_for("Another mc-rail is summarizing");
    log.tests_pass(2);
    second.wait_for("Tests pass (2)");
    assert_eq!(texts(&sandbox), passes(1..=2));
    first.signal(Signal::KILL);
    log.tests_pass(3);
    second.wait_for("Tests pass (3)");
    assert_eq!(second.terminate().texts(), passes(1..=3));
    assert_eq!(fs::read_to_string(sandbox.summary_log("s")).unwrap().lines().count(), 3);
}

#[test]
fn beside_a_suspended_observer_the_summary_is_whole_and_its_log_untouched() {
    let (sandbox, log) = session();
    (2..=2500).for_each(|count| _ = log.tests_pass(count));
    let holder = follow(&sandbox);
    holder.wait_for("(2500)");
    let signal = |signal| kill_process(Pid::from_raw(holder.pid() as i32).unwrap(), signal).unwrap();
    signal(Signal::STOP);
    let saved = fs::read(sandbox.summary_log("s")).unwrap();
    (2501..=6000).for_each(|count| _ = log.tests_pass(count));
    let finished = sandbox.run(&SUMMARIZE);
    assert!(finished.stderr.contains("The last entries are by rules, and not saved"), "{}", finished.stderr);
    assert!(finished.texts() == passes(1..=6000) && fs::read(sandbox.summary_log("s")).unwrap() == saved);
    signal(Signal::CONT);
    holder.wait_for("(6000)");
    assert!(holder.terminate().texts() == passes(1..=6000));
}

/// A screen whose model has told the first test run, and has met `fault` on the second.
fn screen_after(fault: Answer, state: &str) -> (Sandbox, Provider, Terminal) {
    let (sandbox, log) = session();
    let provider = Provider::scripted([
        Answer::entries(&["Ran the suite."]),
        fault,
        Answer::entries(&["Ran it again."]),
    ]);
    sandbox.global_settings(&provider.settings(json!({})));
    let screen = Terminal::sized(&sandbox, &["s"], 160, 40);
    screen.press(key::ALT_2).submit("/summarize-start").wait_in_rail("Ran the suite.");
    log.tests_pass(2).end("failed", "Stopped");
    screen.wait_for(state);
    (sandbox, provider, screen)
}

#[test]
fn beside_a_screen_that_retries_the_rest_is_told_by_rules() {
    let later = Answer::error(429, "rate_limit", "Slow down").header("retry-after", "300");
    let (sandbox, provider, screen) = screen_after(later, "Slow down");
    assert_eq!(texts(&sandbox)[..2], ["Ran the suite.", &passes([2])[0]]);
    assert_eq!(provider.requests().len(), 2);
    screen.quit();
}

#[test]
fn a_paused_screen_lets_another_observer_go_on() {
    let (sandbox, _provider, screen) = screen_after(Answer::error(401, "invalid_api_key", "No"), "Paused");
    wait_until("the lock to be freed", || !summaries(&sandbox, ".s.rail.lock").exists());
    assert_eq!(texts(&sandbox), ["Ran the suite.", "Turn failed: Stopped", "Ran it again."]);
    screen.wait_in_rail("Ran it again.");
    screen.quit();
}

#[test]
fn racing_observers_all_print_every_entry_once() {
    let (sandbox, log) = session();
    for round in 1..=4 {
        (round * 100 - 98..=round * 100 + 1).for_each(|count| _ = log.tests_pass(count));
        let racers: Vec<_> = (0..4).map(|_| follow(&sandbox)).collect();
        for racer in racers {
            racer.wait_for(&format!("Tests pass ({})", round * 100 + 1));
            assert!(racer.terminate().texts() == passes(1..=round * 100 + 1));
        }
    }
}

#[test]
fn a_stopped_screen_shows_what_another_observer_saves_and_a_stop_holds_for_both() {
    let (sandbox, log) = session();
    let screens = [(); 2].map(|()| Terminal::sized(&sandbox, &["s"], 160, 40));
    screens.iter().for_each(|screen| _ = screen.press(key::ALT_2).wait_in_rail("Stopped"));
    texts(&sandbox);
    screens[0].wait_in_rail("Tests pass (1)");
    screens[0].submit("/summarize-start");
    log.tests_pass(2);
    screens[1].wait_in_rail("Tests pass (2)");
    screens[1].wait_in_rail("Waiting");
    screens[0].submit("/summarize-stop");
    screens[1].wait_in_rail("Stopped");
    screens.into_iter().for_each(Terminal::quit);
    assert_eq!(last_payload(&sandbox.summary_log("s"))["enabled"], false);
}
