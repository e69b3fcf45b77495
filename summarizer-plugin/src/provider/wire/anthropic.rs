//! Anthropic's Messages API.

use super::dialect::{HttpRequest, Inquiry, Next, add_budget, text};
use crate::provider::Completion;
use crate::provider::failure::Failure;
use reqwest::header::HeaderValue;
use serde_json::{Value, json};
use url::Url;

pub fn request(url: &Url, inquiry: &Inquiry) -> HttpRequest {
    let mut body = json!({
        "model": inquiry.model,
        "system": inquiry.prompt.system,
        "messages": [{"role": "user", "content": inquiry.prompt.user}],
        "max_tokens": inquiry.thinking.max_tokens,
        "stream": true,
    });
    if let Some(level) = inquiry.thinking.effort {
        body["thinking"] = json!({"type": "adaptive"});
        body["output_config"] = json!({"effort": level.wire_name()});
    }
    add_budget(&mut body, inquiry.thinking);
    let mut request = HttpRequest::new(url, body, decode);
    request.headers.insert("anthropic-version", HeaderValue::from_static("2023-06-01"));
    request.secrets.extend(inquiry.login.key.clone().map(|key| ("x-api-key", key)));
    request
}

fn decode(event: &Value, reply: &mut Completion) -> Result<Next, Failure> {
    let delta = &event["delta"];
    match text(&event["type"]) {
        "message_start" => read_usage(&event["message"]["usage"], reply),
        "content_block_delta" => {
            reply.thinking_bytes += text(&delta["thinking"]).len();
            reply.push(text(&delta["text"]))?;
        }
        "message_delta" => {
            read_usage(&event["usage"], reply);
            stop(&delta["stop_reason"])?;
        }
        "message_stop" => {
            reply.complete = true;
            return Ok(Next::End);
        }
        _ => {}
    }
    Ok(Next::More)
}

/// Counts are totals so far, and cached input is counted apart from the rest.
pub fn read_usage(usage: &Value, reply: &mut Completion) {
    let inputs = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];
    let input = inputs.iter().filter_map(|key| usage[key].as_u64()).reduce(u64::saturating_add);
    reply.input_tokens = reply.input_tokens.max(input);
    reply.output_tokens = reply.output_tokens.max(usage["output_tokens"].as_u64());
}

pub fn stop(reason: &Value) -> Result<(), Failure> {
    match text(reason) {
        "max_tokens" | "model_context_window_exceeded" => Err(Failure::TRUNCATED),
        "refusal" => Err(Failure::REFUSED),
        _ => Ok(()),
    }
}
