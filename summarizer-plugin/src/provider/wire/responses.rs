//! OpenAI's Responses API, which the Codex backend also speaks.

use super::dialect::{HttpRequest, Inquiry, Next, bearer, items, text};
use crate::provider::Completion;
use crate::provider::failure::Failure;
use crate::provider::rejection::Rejection;
use reqwest::header::HeaderValue;
use serde_json::{Value, json};
use url::Url;

pub fn request(url: &Url, inquiry: &Inquiry, verbosity: Option<&str>) -> HttpRequest {
    let mut body = json!({
        "model": inquiry.model,
        "instructions": inquiry.prompt.system,
        "input": [{"role": "user", "content": [{"type": "input_text", "text": inquiry.prompt.user}]}],
        "stream": true,
        "store": false,
    });
    if let Some(level) = inquiry.thinking.effort {
        body["reasoning"] = json!({"effort": level.wire_name()});
    }
    if let Some(verbosity) = verbosity {
        body["text"] = json!({"verbosity": verbosity});
    }
    HttpRequest::new(url, body, decode)
}

pub fn codex(url: &Url, inquiry: &Inquiry) -> HttpRequest {
    let mut request = request(url, inquiry, Some("low"));
    request.headers.insert("openai-beta", HeaderValue::from_static("responses=experimental"));
    request.headers.insert("originator", HeaderValue::from_static("mc-rail"));
    if let Ok(hint) = format!("model={}", inquiry.model).parse() {
        request.headers.insert("x-codex-routing-hint", hint);
    }
    request.secrets.extend(bearer(inquiry.login));
    request.secrets.extend(inquiry.login.account.clone().map(|id| ("chatgpt-account-id", id)));
    request
}

fn decode(event: &Value, reply: &mut Completion) -> Result<Next, Failure> {
    let delta = text(&event["delta"]);
    match text(&event["type"]) {
        "response.output_text.delta" => reply.push(delta)?,
        "response.refusal.delta" => return Err(Failure::REFUSED),
        "response.reasoning_text.delta" | "response.reasoning_summary_text.delta" => {
            reply.thinking_bytes += delta.len();
        }
        kind @ ("response.completed" | "response.incomplete" | "response.failed") => {
            return finish(&event["response"], kind.trim_start_matches("response."), reply);
        }
        _ if event["object"] == "response" => return finish(event, text(&event["status"]), reply),
        _ => {}
    }
    Ok(Next::More)
}

fn finish(response: &Value, status: &str, reply: &mut Completion) -> Result<Next, Failure> {
    reply.input_tokens = response["usage"]["input_tokens"].as_u64();
    reply.output_tokens = response["usage"]["output_tokens"].as_u64();
    match status {
        "completed" => reply.complete = true,
        "incomplete" if response["incomplete_details"]["reason"] == "content_filter" => {
            return Err(Failure::filtered());
        }
        "incomplete" => return Err(Failure::TRUNCATED),
        _ => return Err(Failure::Rejected(Rejection::from_json(response))),
    }
    // Some servers send the text only here, and Codex only as deltas.
    if reply.text.is_empty() {
        for part in items(&response["output"]).iter().flat_map(|item| items(&item["content"])) {
            match text(&part["type"]) {
                "output_text" => reply.push(text(&part["text"]))?,
                "refusal" => return Err(Failure::REFUSED),
                _ => {}
            }
        }
    }
    Ok(Next::End)
}
