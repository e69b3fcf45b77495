//! OpenAI's Chat Completions.

use super::dialect::{HttpRequest, Inquiry, Next, items, text};
use crate::provider::Completion;
use crate::provider::failure::Failure;
use crate::provider::rejection::Rejection;
use serde_json::{Value, json};
use url::Url;

/// No length cap is sent: servers disagree on its name, and the reply's size is limited anyway.
pub fn request(url: &Url, inquiry: &Inquiry) -> HttpRequest {
    let mut body = json!({
        "model": inquiry.model,
        "messages": [
            {"role": "system", "content": inquiry.prompt.system},
            {"role": "user", "content": inquiry.prompt.user},
        ],
        "stream": true,
        "stream_options": {"include_usage": true},
    });
    if let Some(level) = inquiry.thinking.effort {
        body["reasoning_effort"] = level.wire_name().into();
    }
    HttpRequest::new(url, body, decode)
}

/// Usage follows the finish reason, so only `[DONE]` or the end of the body ends this stream.
fn decode(event: &Value, reply: &mut Completion) -> Result<Next, Failure> {
    reply.input_tokens = event["usage"]["prompt_tokens"].as_u64().or(reply.input_tokens);
    reply.output_tokens = event["usage"]["completion_tokens"].as_u64().or(reply.output_tokens);
    let choice = &event["choices"][0];
    let delta = choice.get("delta").unwrap_or(&choice["message"]);
    reply.thinking_bytes += text(&delta["reasoning"]).len().max(text(&delta["reasoning_content"]).len());
    reply.push(text(&delta["content"]))?;
    for part in items(&delta["content"]) {
        reply.push(text(&part["text"]))?;
    }
    match text(&choice["finish_reason"]) {
        _ if !text(&delta["refusal"]).is_empty() => return Err(Failure::REFUSED),
        "content_filter" => return Err(Failure::filtered()),
        "length" => return Err(Failure::TRUNCATED),
        "error" => return Err(Failure::Rejected(Rejection::from_json(choice))),
        "" => {}
        _ => reply.complete = true,
    }
    Ok(Next::More)
}
