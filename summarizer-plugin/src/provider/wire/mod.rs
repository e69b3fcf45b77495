//! The three HTTP dialects: what each sends, and what its stream's events mean.

mod anthropic;
mod chat;
mod responses;

use super::credentials::Login;
use super::failure::Failure;
use super::{Api, Completion, Custom, Prompt, Thinking};
use reqwest::header::HeaderMap;
use serde_json::{Value, json};
use url::Url;

pub use anthropic::{read_usage as read_anthropic_usage, request as anthropic, stop as anthropic_stop};
pub use responses::codex;

pub struct HttpRequest {
    pub url: Url,
    pub headers: HeaderMap,
    /// Headers that carry credentials.
    pub secrets: Vec<(&'static str, String)>,
    pub body: Value,
    /// Adds one event, or a whole unstreamed body, to the reply.
    pub decode: fn(&Value, &mut Completion) -> Result<Next, Failure>,
}

#[derive(Debug, PartialEq)]
pub enum Next {
    More,
    End,
}

/// What every dialect is asked.
pub struct Inquiry<'a> {
    pub model: &'a str,
    pub thinking: Thinking,
    pub login: &'a Login,
    pub prompt: &'a Prompt,
}

pub fn custom(custom: &Custom, inquiry: &Inquiry) -> HttpRequest {
    let mut request = match custom.api {
        Api::Chat => chat::request(&custom.url, inquiry),
        Api::Responses => responses::request(&custom.url, inquiry, custom.verbosity.as_deref()),
    };
    request.headers.extend(custom.headers.clone());
    request.secrets.extend(bearer(inquiry.login));
    add_budget(&mut request.body, inquiry.thinking);
    request
}

impl HttpRequest {
    fn new(url: &Url, body: Value, decode: fn(&Value, &mut Completion) -> Result<Next, Failure>) -> Self {
        HttpRequest { url: url.clone(), headers: HeaderMap::new(), secrets: Vec::new(), body, decode }
    }
}

fn bearer(login: &Login) -> Option<(&'static str, String)> {
    login.key.as_ref().map(|key| ("authorization", format!("Bearer {key}")))
}

fn add_budget(body: &mut Value, thinking: Thinking) {
    if let Some(budget) = thinking.budget {
        body["thinking"] = json!({"type": "enabled", "budget_tokens": budget});
        body["max_tokens"] = thinking.max_tokens.into();
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
