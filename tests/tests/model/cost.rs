//! When requests leave, how large they are, and the cap on them.

use crate::host::Host;
use crate::support::*;
use mc_rail_tests::artifacts;
use mc_rail_tests::provider::{Answer, Provider};
use plugin_api::State;
use rustix::process::Signal;
use serde_json::json;

#[test]
fn a_second_run_of_a_recording_prints_the_same_and_asks_nothing() {
    each(["0.104.0/subagents", "0.104.0/compaction", "0.81.0/fix-bug"], |name| {
        let case = Case::new(Provider::counting());
        let (log, plugin) = (artifacts::recording(name), artifacts::summarizer());
        let run = || {
            case.sandbox.run(&["summarize", log.to_str().unwrap(), "--plugin", plugin.to_str().unwrap()]).ok()
        };
        let first = run();
        assert_has(&first, &["Entry 1."]);
        assert_eq!((run(), case.requests()), (first, 1));
    });
}

#[test]
fn a_restart_in_mid_turn_repeats_no_activity_or_entry() {
    let case = Case::new(Provider::counting());
    case.log.user("Mend the cart").tests_fail("test_total").edit("cart.py");
    let running = case.follow();
    running.wait_for("Entry 1.");
    running.signal(Signal::KILL);
    case.log.edit("tax.py").tests_pass(3).reply("Mended.");
    let texts = case.summarize().texts();
    let (rules, model): (Vec<_>, Vec<_>) = texts.iter().partition(|text| text.starts_with("Tests"));
    assert_eq!(rules, ["Tests fail: test_total (1 of 3)", "Tests pass (3) after editing tax.py"]);
    assert_eq!(model, ["Entry 1.", "Entry 2."]);
    assert_has(&case.sent(1), &["test_total", "cart.py"]);
    assert_has(&case.sent(2), &["Tests pass (3) after editing tax.py"]);
    assert_lacks(case.sent(2).split_once("Activity of").unwrap().1, &["test_total", "cart.py"]);
}

#[test]
fn reading_and_bookkeeping_cause_no_request() {
    let case = Case::new(Provider::counting());
    case.turn("first");
    let mut host = Host::started(&case);
    host.entry("Entry 1.");
    case.log.record("session_title", json!({"title": "Mending"})).user("Look around").say("I will read.");
    case.log
        .read("cart.py", "body")
        .bash("grep -r total .", 0, "cart.py: total")
        .read("tax.py", "the last body");
    case.log.bash("ls", 0, "the last listing");
    host.pump_to("the last listing");
    // A plugin with a request planned is not settled.
    assert_eq!((host.settled().status.requests, case.requests()), (1, 1));
    drop(host);
    assert_eq!((case.summarize().texts().len(), case.requests()), (1, 1));
}

#[test]
fn a_test_result_is_sent_before_the_turn_ends_with_the_edits_that_wait() {
    let case = Case::new(Provider::counting());
    let mut host = Host::started(&case);
    host.settled();
    case.log.user("Mend the cart").edit("cart.py").tests_fail("test_total");
    host.entry("Entry 1.");
    assert_has(&case.sent(1), &["User: Mend the cart", "test_total", "cart.py"]);
}

#[test]
fn requests_stay_flat_over_a_thousand_events_until_the_cap_pauses_them() {
    const TURNS: usize = 20;
    let mut case = Case::new(Provider::counting());
    case.choose("max_tokens_per_session", TURNS as u64 * Answer::TOKENS);
    let running = case.follow();
    for turn in 1..=TURNS + 1 {
        case.log.user("Go on");
        for _ in 0..25 {
            case.log.read("cart.py", "body");
        }
        case.log.reply("It is read.");
        running.wait_for(&if turn <= TURNS { format!("Entry {turn}.") } else { "its cap is".into() });
    }
    assert_has(&running.wait().failure(), &["24680 tokens", "max_tokens_per_session"]);
    assert_eq!((case.requests(), case.sent(TURNS).matches("- Entry").count()), (TURNS, 12));
    assert!(case.sent(TURNS).len() < 300, "{}", case.sent(TURNS));
}

#[test]
fn start_grants_as_much_again_and_a_mere_restart_does_not() {
    let mut case = Case::new(Provider::counting());
    case.choose("max_tokens_per_session", 1000);
    case.turn("first");
    case.summarize().ok();
    case.turn("second");
    assert_has(&case.summarize().failure(), &["its cap is 1000", "/summarize-start"]);

    let mut host = Host::started(&case);
    host.entry("Entry 2.");
    case.turn("third");
    host.state(State::Paused);
    host.start();
    host.entry("Entry 3.");
    case.turn("fourth");
    host.state(State::Paused);
    case.choose("max_tokens_per_session", 0);
    assert_eq!(host.entry("Entry 4.").len(), 4);
    for (number, file) in [(2, "second.py"), (3, "third.py"), (4, "fourth.py")] {
        assert_has(&case.sent(number), &[file]);
    }
}
