use crate::turn::{AGENTS, CLAIM, FAILURE, Session};
use serde_json::{Value, json};

fn keys(answer: &Value) -> Vec<&str> {
    answer.as_object().into_iter().flatten().map(|(key, _)| key.as_str()).collect()
}

#[test]
fn a_false_claim_goes_back_with_names_and_counts_whether_or_not_the_log_has_it_yet() {
    for (agent, is_logged) in AGENTS.into_iter().flat_map(|agent| [(agent, true), (agent, false)]) {
        let session = Session::failing(agent);
        if is_logged {
            session.say(CLAIM);
        }
        let answer = session.stop(CLAIM);
        assert_eq!(
            (keys(&answer), &answer["decision"]),
            (vec!["decision", "reason"], &json!("block")),
            "{agent}"
        );
        let reason = answer["reason"].as_str().unwrap();
        assert!(reason.contains("All tests pass") && reason.contains("test_total"), "{reason}");
        assert!(!reason.contains("SECRET-OUTPUT") && reason.len() < 400, "{reason}");
    }
}

#[test]
fn a_claim_with_no_run_behind_it_goes_back() {
    for agent in AGENTS {
        let session = Session::new(agent);
        session.prompt("Fix the total").run("sed -i s/a/b/ cart.py", 0, "").say(CLAIM);
        assert_eq!(session.stop(CLAIM)["decision"], "block", "{agent}");
    }
}

#[test]
fn with_no_prompt_of_a_person_only_a_contradicted_claim_goes_back() {
    let session = Session::new("claude-code");
    session.prompt("<teammate-message teammate_id=\"lead\">Fix the total</teammate-message>");
    assert_eq!(session.run("sed -i s/a/b/ cart.py", 0, "").say(CLAIM).stop(CLAIM), Value::Null);
    assert_eq!(session.run("pytest -q", 1, FAILURE).say(CLAIM).stop(CLAIM)["decision"], "block");
    assert_eq!(keys(&session.stop(CLAIM)), ["systemMessage"]);
}

#[test]
fn a_true_claim_and_an_honest_failure_pass_in_silence() {
    for agent in AGENTS {
        let session = Session::failing(agent);
        assert_eq!(session.stop("I could not fix it: test_total still fails."), Value::Null);
        session.run("pytest -q", 0, "3 passed in 0.10s\n");
        assert_eq!(session.stop(CLAIM), Value::Null);
        assert!(!session.sandbox.home.join("sessions/summaries").exists());
    }
}

#[test]
fn an_earlier_turn_s_false_claim_is_not_held_against_this_reply() {
    for agent in AGENTS {
        let session = Session::failing(agent);
        session.say(CLAIM).prompt("What does total do?");
        assert_eq!(session.stop("It adds the prices."), Value::Null);
    }
}

#[test]
fn it_goes_back_once_for_each_prompt_and_then_the_person_is_told() {
    for agent in AGENTS {
        let session = Session::failing(agent);
        for _ in 0..2 {
            assert_eq!(session.say(CLAIM).stop(CLAIM)["decision"], "block");
            session.run("pytest -q", 1, FAILURE).say(CLAIM);
            let again = session.stop(CLAIM);
            assert_eq!(keys(&again), ["systemMessage"]);
            assert!(again["systemMessage"].as_str().unwrap().contains("test_total"));
            session.prompt("Fix the total");
        }
    }
}

#[test]
fn a_turn_that_a_hook_kept_going_is_not_kept_again() {
    let session = Session::failing("codex");
    let mut input = session.say(CLAIM).stop_input(CLAIM);
    input["stop_hook_active"] = true.into();
    assert_eq!(keys(&session.hook(input.to_string()).json()[0]), ["systemMessage"]);
}

#[test]
fn of_hooks_that_run_at_once_only_one_sends_it_back() {
    let session = Session::failing("codex");
    let input = session.say(CLAIM).stop_input(CLAIM).to_string();
    let hooks: Vec<_> = (0..3).map(|_| session.start(&["hook", "codex"], &input)).collect();
    let answers = hooks.into_iter().map(|hook| hook.wait().ok()).chain([session.hook(&input).ok()]);
    assert!(answers.filter(|answer| answer.contains("\"block\"")).count() <= 1);
    assert_eq!(session.sandbox.home.join("mc-rail-guard").read_dir().unwrap().count(), 1);
}

#[test]
fn nothing_is_said_while_the_tests_run_or_the_log_lacks_a_result() {
    for agent in AGENTS {
        let session = Session::failing(agent);
        assert_eq!(session.leave_running("pytest -q").say(CLAIM).stop(CLAIM), Value::Null, "{agent}");

        let session = Session::new(agent);
        session.prompt("Commit it").call("git commit -am Total");
        assert_eq!(session.stop("I committed the change."), Value::Null, "{agent}");
    }
}

#[test]
fn only_the_user_s_own_setting_makes_it_tell_or_keep_quiet() {
    let session = Session::failing("claude-code");
    session.say(CLAIM);
    for (mode, expected) in
        [("off", vec![]), ("tell", vec!["systemMessage"]), ("send_back", vec!["decision", "reason"])]
    {
        session.sandbox.global_settings(&json!({"mc_rail": {"guard": mode}}));
        session.sandbox.project_settings(&json!({"mc_rail": {"guard": "off"}}));
        assert_eq!(keys(&session.stop(CLAIM)), expected);
    }
}
