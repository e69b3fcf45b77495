//! What each HTTP route sends, and that its stream is understood.

use crate::host::tokens;
use crate::support::*;
use mc_rail_tests::provider::{Answer, Request};
use serde_json::{Value, json};
use std::fs;

const ENTRY: &str = "Mended “größe” in 値段.py 🎉";

/// The request, after checking what all routes share.
fn exchange(route: Route, prepare: impl FnOnce(&mut Case)) -> Request {
    let mut case = Case::answering([Answer::entries(&[ENTRY])]).over(route);
    prepare(&mut case);
    let entries = case.summarize().json();
    let [entry] = &entries[..] else { panic!("{entries:?}") };
    assert_eq!([&entry["text"], &entry["kind"], &entry["source"]], [ENTRY, "outcome", "primary"]);
    assert!(entry["evidence"][0]["line"].is_u64(), "{entry}");
    assert_eq!((case.requests(), tokens(&case)), (1, Answer::TOKENS));

    let request = case.provider.request(1);
    assert_eq!(request.headers["accept"], "text/event-stream");
    assert_eq!(request.headers["content-type"], "application/json");
    assert!(request.headers["user-agent"].starts_with("mc-rail/"));
    assert_has(request.system(), &["JSON array"]);
    assert_has(request.user(), &["first.py"]);
    request
}

#[test]
fn chat_completions() {
    let request = exchange(Route::Chat, |case| {
        case.set("providers.custom.local.base_url", case.provider.url("/v1//"));
    });
    assert_eq!(request.path, "/v1/chat/completions");
    assert_eq!(request.headers["authorization"], format!("Bearer {}", key()));
    let messages =
        json!([{"role": "system", "content": request.system()}, {"role": "user", "content": request.user()}]);
    assert_eq!(
        request.body,
        json!({"model": "small", "messages": messages, "stream": true, "stream_options": {"include_usage": true}})
    );
}

#[test]
fn responses_is_a_custom_providers_default() {
    let request = exchange(Route::Responses, |case| {
        case.set("providers.custom.local.request_headers.x-session.source", "conversation_id");
        case.set("providers.custom.local.supports_text_verbosity", true);
        case.set("providers.openai_responses.text_verbosity", "high");
    });
    assert_eq!(request.path, "/v1/responses");
    assert_eq!(request.headers["authorization"], format!("Bearer {}", key()));
    assert_eq!(request.headers["x-session"], "mc-rail-s");
    let input = json!([{"role": "user", "content": [{"type": "input_text", "text": request.user()}]}]);
    assert_eq!(
        request.body,
        json!({"model": "small", "instructions": request.system(), "input": input, "stream": true, "store": false,
            "text": {"verbosity": "high"}})
    );
}

#[test]
fn anthropic_messages() {
    let request = exchange(Route::Anthropic, |_| {});
    assert_eq!(request.headers["x-api-key"], key());
    assert_eq!(request.headers["anthropic-version"], "2023-06-01");
    assert!(!request.headers.contains_key("authorization"));
    let messages = json!([{"role": "user", "content": request.user()}]);
    assert_eq!(
        request.body,
        json!({"model": "claude-haiku-4-5", "system": request.system(), "messages": messages, "max_tokens": 4096, "stream": true})
    );
}

#[test]
fn anthropics_variable_outranks_its_stored_key() {
    each([(key(), key()), (String::new(), "stored".into())], |(variable, expected)| {
        let request = exchange(Route::Anthropic, |case| {
            case.sandbox.set_env("ANTHROPIC_API_KEY", variable);
            case.sandbox.write(
                "mc/auth.json",
                json!({"anthropic": {"type": "api_key", "key": "stored"}}).to_string(),
            );
        });
        assert_eq!(request.headers["x-api-key"], expected);
    });
}

#[test]
fn the_codex_backend() {
    let request = exchange(Route::Codex, |case| drop(case.choose("model", "luna")));
    assert_eq!(request.headers["authorization"], format!("Bearer {}", key()));
    assert_eq!(
        [&request.headers["chatgpt-account-id"], &request.headers["originator"]],
        ["account-1", "mc-rail"]
    );
    let input = json!([{"role": "user", "content": [{"type": "input_text", "text": request.user()}]}]);
    assert_eq!(
        request.body,
        json!({"model": "gpt-5.6-luna", "instructions": request.system(), "input": input, "stream": true, "store": false,
            "text": {"verbosity": "low"}})
    );
}

#[test]
fn an_expired_login_is_neither_used_nor_refreshed() {
    let case = Case::answering([done()]).over(Route::Codex);
    let file = case.log_in(&key(), 1);
    let before = fs::read(&file).unwrap();
    assert_has(&case.summarize().failure(), &["login has expired", "Send magi-code a prompt"]);
    assert_has(&case.sandbox.run(&["doctor"]).stdout, &["expired"]);
    assert_eq!((case.requests(), fs::read(&file).unwrap()), (0, before));
}

#[test]
fn a_provider_without_a_key_variable_gets_nobodys_key() {
    let mut case = Case::answering([done()]);
    for name in ["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "MC_API_KEY"] {
        case.sandbox.set_env(name, key());
    }
    case.summarize().ok();
    assert_lacks(&format!("{:?}", case.provider.request(1)), &[&key(), "authorization"]);
}

#[test]
fn reasoning_travels_in_each_routes_own_form() {
    let budget = |tokens: u64| json!({"thinking": {"type": "enabled", "budget_tokens": tokens}, "max_tokens": tokens + 4096});
    let adaptive = json!({"thinking": {"type": "adaptive"}, "output_config": {"effort": "max"}});
    let cases = [
        (Route::Chat, "small", "low", json!({"reasoning_effort": "low"})),
        (Route::Chat, "small", "default", json!({"reasoning_effort": null})),
        (Route::Responses, "small", "high", json!({"reasoning": {"effort": "high"}})),
        (Route::Codex, "gpt-5.5", "x_high", json!({"reasoning": {"effort": "xhigh"}})),
        (Route::Codex, "gpt-5.5", "max", json!({"reasoning": null})),
        (Route::Anthropic, "claude-haiku-4-5", "medium", budget(8192)),
        (Route::Anthropic, "claude-opus-4-7", "max", adaptive),
    ];
    each(cases, |(route, model, level, expected)| {
        let request = exchange(route, |case| {
            case.set("agent.summarizer", json!({"model": model, "reasoning": level}));
        });
        for (key, value) in expected.as_object().unwrap() {
            assert_eq!(&request.body[key], value, "{route:?} {model} {level}");
        }
    });
}

#[test]
fn thinking_can_be_turned_off_whatever_the_level() {
    let cases = [
        (Route::Chat, "/reasoning_effort", Some("none")),
        (Route::Responses, "/reasoning/effort", Some("none")),
        (Route::Codex, "/reasoning/effort", Some("none")),
        (Route::Anthropic, "/thinking/type", None),
    ];
    each(cases, |(route, key, expected)| {
        let request = exchange(route, |case| {
            case.set("agent.summarizer", json!({"reasoning": "high", "thinking": false}));
        });
        assert_eq!(request.body.pointer(key).and_then(|value| value.as_str()), expected, "{route:?}");
    });
}

#[test]
fn a_finished_reply_counts_though_the_connection_stays_open() {
    each(ROUTES, |route| {
        assert_eq!(Case::answering([done().unfinished()]).over(route).summarize().texts(), ["Done."]);
    });
}

#[test]
fn a_server_may_ignore_streaming_or_report_no_usage() {
    let text = r#"["Done."]"#;
    let output = json!([{"type": "message", "content": [{"type": "output_text", "text": text}]}]);
    let chunk = json!({"choices": [{"delta": {"content": text}, "finish_reason": "stop"}]});
    let whole = |body: Value| Answer::raw(200, body);
    let cases = [
        (Route::Chat, whole(json!({"choices": [{"message": {"content": text}, "finish_reason": "stop"}]}))),
        (Route::Chat, Answer::raw(200, format!(": OPENROUTER PROCESSING\n\ndata:\n\ndata:{chunk}"))),
        (Route::Responses, whole(json!({"object": "response", "status": "completed", "output": output}))),
        (
            Route::Responses,
            Answer::events(&[json!({"type": "response.completed", "response": {"output": output}})]),
        ),
    ];
    each(cases, |(route, answer)| {
        let case = Case::answering([answer]).over(route);
        assert_eq!(case.summarize().texts(), ["Done."]);
        let request = case.provider.request(1);
        let estimate = (request.system().len() + request.user().len()).div_ceil(4) + text.len().div_ceil(4);
        assert_eq!(tokens(&case), estimate as u64);
    });
}
