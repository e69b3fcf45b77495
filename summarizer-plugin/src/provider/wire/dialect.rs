//! What the dialects have in common.

use crate::provider::credentials::Login;
use crate::provider::failure::Failure;
use crate::provider::{Completion, Prompt, Thinking};
use reqwest::header::HeaderMap;
use serde_json::{Value, json};
use url::Url;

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

impl HttpRequest {
    pub(super) fn new(
        url: &Url,
        body: Value,
        decode: fn(&Value, &mut Completion) -> Result<Next, Failure>,
    ) -> Self {
        HttpRequest { url: url.clone(), headers: HeaderMap::new(), secrets: Vec::new(), body, decode }
    }
}

pub(super) fn bearer(login: &Login) -> Option<(&'static str, String)> {
    login.key.as_ref().map(|key| ("authorization", format!("Bearer {key}")))
}

pub(super) fn add_budget(body: &mut Value, thinking: Thinking) {
    if let Some(budget) = thinking.budget {
        body["thinking"] = json!({"type": "enabled", "budget_tokens": budget});
        body["max_tokens"] = thinking.max_tokens.into();
    }
}

pub(super) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub(super) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
