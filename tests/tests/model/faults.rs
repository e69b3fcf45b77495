//! Passing faults are retried; lasting ones pause with a remedy; neither loses activity.

use crate::host::Host;
use crate::support::*;
use mc_rail_tests::provider::{Answer, Provider};
use plugin_api::State;
use serde_json::json;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

#[test]
fn a_run_of_passing_faults_is_borne_with_doubling_waits() {
    let times = Arc::new(Mutex::new(Vec::new()));
    let arrivals = times.clone();
    let case = Case::new(Provider::start(move |number, _| {
        arrivals.lock().unwrap().push(Instant::now());
        if number <= 3 { Answer::error(503, "server_error", "Overloaded") } else { done() }
    }));
    case.turn("first");
    let finished = case.summarize();
    assert_eq!(finished.stderr, "mc-rail: local failed (HTTP 503: Overloaded). Trying again.\n");
    assert_eq!((finished.texts(), case.sent(4)), (vec!["Done.".to_owned()], case.sent(1)));
    for (pair, seconds) in times.lock().unwrap().windows(2).zip([1, 2, 4]) {
        assert!(pair[1] - pair[0] >= Duration::from_secs(seconds));
    }
}

#[test]
fn an_error_inside_a_200_or_an_early_end_is_retried() {
    let half = json!({"choices": [{"delta": {"content": "[\"Half.\"]"}}]});
    let failed = json!({"error": {"code": "server_error", "message": "Upstream fell"}});
    let cases = [
        (Route::Chat, Answer::events(&[half.clone(), failed.clone()]), "Upstream fell"),
        (
            Route::Chat,
            Answer::raw(200, json!({"error": {"code": 429, "message": "Slow down"}})),
            "limiting requests",
        ),
        (Route::Chat, Answer::raw(200, "error: {\"code\":500,\"message\":\"No slot\"}\n\n"), "No slot"),
        (Route::Chat, Answer::events(&[half]), "ended its reply early"),
        (Route::Chat, Answer::raw(200, "data: {\"cho\n\n"), "garbled"),
        (Route::Chat, Answer::raw(502, "<html>Bad gateway</html>"), "(HTTP 502)"),
        (
            Route::Responses,
            Answer::events(&[json!({"type": "response.failed", "response": failed})]),
            "Upstream fell",
        ),
        (
            Route::Codex,
            Answer::events(&[json!({"type": "error", "code": "server_error", "message": "Oops"})]),
            "Oops",
        ),
        (
            Route::Codex,
            Answer::events(&[json!({"type": "response.output_text.delta", "delta": "[]"})]),
            "early",
        ),
        (
            Route::Anthropic,
            Answer::events(&[json!({"type": "error", "error": {"type": "overloaded_error"}})]),
            "overloaded",
        ),
        (Route::Anthropic, Answer::error(529, "overloaded_error", "Overloaded"), "HTTP 529"),
    ];
    each(cases, |(route, answer, fault)| {
        let case = Case::answering([answer, done()]).over(route);
        let finished = case.summarize();
        assert_has(&finished.stderr, &[fault]);
        assert_eq!((finished.texts(), case.requests()), (vec!["Done.".to_owned()], 2));
    });
}

#[test]
fn retry_after_sets_the_time_shown_and_stop_ends_the_wait() {
    let case =
        Case::answering([Answer::error(429, "rate_limit", "Slow down").header("retry-after", "300"), done()]);
    let began = jiff::Timestamp::now().as_millisecond();
    let mut host = Host::started(&case);
    let status = host.state(State::Retrying).status;
    assert_eq!(status.error, "local is limiting requests (HTTP 429: Slow down)");
    assert!((began..=jiff::Timestamp::now().as_millisecond()).contains(&(status.retry_at_ms - 300_000)));
    host.observer.stop();
    assert_eq!(host.settled().status.error, "");
    host.start();
    assert_eq!(host.entry("Done."), ["Done."]);
}

#[test]
fn after_each_lasting_fault_start_goes_on_with_nothing_lost() {
    let long_wait = Answer::error(429, "rate_limit", "Later").header("retry-after", "7200");
    let cases = [
        (vec![Answer::error(401, "invalid_api_key", "Bad key")], "providers.custom.local.api_key_env_var"),
        (vec![Answer::error(429, "insufficient_quota", "No credit")], "Add credit"),
        (vec![Answer::error(404, "model_not_found", "No such")], "Set agent.summarizer.model"),
        (vec![Answer::raw(404, "404 page not found")], "Check providers.custom.local.base_url"),
        (vec![Answer::raw(200, "<html>Welcome</html>")], "something other than a model's reply"),
        (vec![Answer::error(400, "invalid_request_error", "No")], "rejected the request"),
        (vec![Answer::error(400, "context_length_exceeded", "Long")], "larger context"),
        (vec![long_wait], "a wait of 120 minutes"),
        (vec![Answer::say("Hello"), Answer::say("Hello")], "Choose a stronger"),
    ];
    each(cases, |(faults, remedy)| {
        let tries = faults.len();
        let case = Case::answering([faults, vec![done()]].concat());
        let mut host = Host::started(&case);
        assert_has(&host.state(State::Paused).status.error, &[remedy]);
        case.turn("second");
        host.pump_to("It is mended.");
        assert_eq!((host.settled().status.state, case.requests()), (State::Paused, tries));

        host.start();
        assert_eq!(host.entry("Done."), ["Done."]);
        assert_has(&case.sent(tries + 1), &["first.py", "second.py"]);
        let status = host.settled().status;
        assert_eq!((status.state, status.error.as_str()), (State::Waiting, ""));
    });
}

#[test]
fn a_wrong_key_names_each_routes_remedy_and_the_next_run_goes_on() {
    let remedies = ["LOCAL_KEY", "LOCAL_KEY", "ANTHROPIC_API_KEY", "Log in again"];
    each(ROUTES.into_iter().zip(remedies), |(route, remedy)| {
        let case = Case::answering([Answer::raw(401, json!({"detail": "Unauthorized"})), done()]).over(route);
        let said = case.summarize().failure();
        assert_has(&said, &["refused the credentials (HTTP 401: Unauthorized)", remedy]);
        assert_eq!((case.summarize().texts(), case.sent(2)), (vec!["Done.".to_owned()], case.sent(1)));
    });
}

#[test]
fn a_spent_subscription_says_when_it_resets() {
    let spent = json!({"error": {"type": "usage_limit_reached", "resets_at": 1_800_000_000}});
    let said = Case::answering([Answer::raw(429, spent)]).over(Route::Codex).summarize().failure();
    assert_has(&said, &["quota at openai-codex is used up", "Wait until 2027-01-15 08:00 UTC"]);
}

#[test]
fn a_lasting_error_under_status_200_is_not_retried() {
    let failed = |code: &str| {
        let response = json!({"error": {"code": code, "message": "No."}});
        Answer::events(&[json!({"type": "response.failed", "response": response})])
    };
    let cases = [
        (Route::Responses, failed("credit_balance_exhausted"), "Add credit"),
        (Route::Codex, failed("cyber_policy"), "a refusal under its policy (No)"),
        (
            Route::Chat,
            Answer::say("You've hit your weekly limit · resets Monday"),
            "quota at local is used up",
        ),
    ];
    each(cases, |(route, answer, remedy)| {
        let case = Case::answering([answer, done()]).over(route);
        assert_has(&case.summarize().failure(), &[remedy]);
        assert_eq!(case.requests(), 1);
    });
}

#[test]
fn a_missing_key_pauses_and_counts_as_no_request() {
    let mut case = Case::answering([done()]);
    case.choose("provider", "local");
    case.set("providers.custom.local.api_key_env_var", "MC_RAIL_TEST_UNSET");
    let status = Host::started(&case).state(State::Paused).status;
    assert_has(&status.error, &["MC_RAIL_TEST_UNSET is not set"]);
    assert_eq!((status.requests, case.requests()), (0, 0));
}

#[test]
fn a_small_context_gets_a_shorter_digest() {
    let vllm =
        json!({"message": "The prompt (length 9000) is longer than the maximum model length of 4096."});
    let metadata = json!({"raw": vllm.to_string()});
    let open_router =
        json!({"error": {"message": "Provider returned error", "code": 400, "metadata": metadata}});
    let llama = json!({"error": {"type": "exceed_context_size_error"}});
    each([vllm, open_router, llama], shortens_its_digest_on);
}

fn shortens_its_digest_on(error: serde_json::Value) {
    let case = Case::new(Provider::start(move |_, request| match request.user().len() {
        ..3000 => done(),
        _ => Answer::raw(400, &error),
    }));
    case.log.user("Mend the cart").commit("1a2b3c4", "Mend the cart");
    for number in 0..100 {
        case.log.tests_fail(&format!("test_{number}"));
    }
    let told = ["Committed 1a2b3c4: Mend the cart", "Tests fail: test_99 (1 of 3)", "Done."];
    assert_eq!(case.summarize().texts(), told);
    assert_has(&case.sent(2), &["left out", "User: Mend the cart", "1a2b3c4", "test_99"]);
}

#[test]
fn nothing_is_paid_for_while_it_cannot_be_saved() {
    let case = Case::answering([done()]);
    let obstacle = case.sandbox.write("mc/sessions/summaries", "");
    let mut host = Host::started(&case);
    let view = host.state(State::Paused);
    assert_has(&view.status.error, &[obstacle.to_str().unwrap()]);
    assert_eq!((view.entries.len(), case.requests()), (0, 0));
    std::fs::remove_file(obstacle).unwrap();
    host.start();
    assert_eq!(host.entry("Done."), ["Done."]);
}
