//! An error that a server reported, whichever dialect it speaks.

use jiff::Timestamp;
use log_text::excerpt;
use reqwest::header::HeaderMap;
use serde_json::Value;
use std::time::Duration;

const MAX_MESSAGE_CHARS: usize = 200;

#[derive(Debug, Default, PartialEq)]
pub struct Rejection {
    /// Absent for most errors inside a stream.
    pub status: Option<u16>,
    /// The error's `type` and `code`.
    pub codes: Vec<String>,
    /// Redacted and short; may be empty.
    pub message: String,
    pub wait: Option<Duration>,
    pub should_retry: Option<bool>,
    pub resets_at: Option<Timestamp>,
}

/// What a [`Rejection`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Busy,
    Credentials,
    Quota,
    Context,
    Model,
    Endpoint,
    Redirect,
    Proxy,
    Request,
}

impl Rejection {
    pub fn from_json(body: &Value) -> Self {
        let body = body.get(0).unwrap_or(body);
        let error = body.get("error").filter(|error| !error.is_null()).unwrap_or(body);
        let texts = [
            error,
            &error["message"],
            &error["detail"],
            &error["detail"]["message"],
            &error["detail"][0]["msg"],
        ];
        let mut numbers = [&body["status_code"], &error["code"]].into_iter().filter_map(Value::as_u64);
        Rejection {
            status: numbers.find(|code| (400..600).contains(code)).map(|code| code as u16),
            codes: ["type", "code"].iter().filter_map(|key| error[key].as_str()).map(str::to_owned).collect(),
            resets_at: error["resets_at"].as_i64().and_then(|second| Timestamp::from_second(second).ok()),
            ..Self::from_text(texts.into_iter().find_map(Value::as_str).unwrap_or_default())
        }
    }

    pub fn from_text(text: &str) -> Self {
        // A gateway's error page says no more than its status does.
        let text = if text.trim_start().starts_with('<') { "" } else { text };
        Rejection { message: excerpt(text, MAX_MESSAGE_CHARS), ..Self::default() }
    }

    pub fn from_body(body: &[u8]) -> Self {
        match serde_json::from_slice(body) {
            Ok(json) => Self::from_json(&json),
            Err(_) => Self::from_text(&String::from_utf8_lossy(body)),
        }
    }

    pub fn from_response(status: u16, headers: &HeaderMap, body: &[u8]) -> Self {
        let header = |name: &str| headers.get(name)?.to_str().ok().map(str::trim);
        let seconds =
            |text: &str, unit: f64| Duration::try_from_secs_f64(text.parse::<f64>().ok()? * unit).ok();
        let until = |text: &str| {
            let time = jiff::fmt::rfc2822::parse(text).ok()?.timestamp();
            Duration::try_from(time.duration_since(Timestamp::now())).ok()
        };
        let wait = header("retry-after-ms")
            .and_then(|text| seconds(text, 0.001))
            .or_else(|| header("retry-after").and_then(|text| seconds(text, 1.0).or_else(|| until(text))));
        let should_retry = header("x-should-retry").and_then(|text| text.parse().ok());
        Rejection { status: Some(status), wait, should_retry, ..Self::from_body(body) }
    }

    pub fn subject(&self) -> Subject {
        let message = self.message.to_lowercase();
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| message.contains(phrase));
        let coded = |codes: &[&str]| self.codes.iter().any(|code| codes.contains(&code.as_str()));
        let is_missing =
            says(&["not found", "not exist", "not supported", "unknown", "invalid model", "not a valid"]);
        match self.status {
            _ if coded(&[
                "insufficient_quota",
                "usage_limit_reached",
                "usage_not_included",
                "billing_error",
            ]) =>
            {
                Subject::Quota
            }
            _ if coded(&["exceed_context_size_error", "context_length_exceeded", "request_too_large"]) => {
                Subject::Context
            }
            _ if coded(&["authentication_error", "invalid_api_key", "permission_error"]) => {
                Subject::Credentials
            }
            _ if coded(&["model_not_found"]) => Subject::Model,
            _ if self.should_retry == Some(true) => Subject::Busy,
            Some(300..400) => Subject::Redirect,
            Some(407) => Subject::Proxy,
            // OpenRouter's moderation, which says nothing about the key.
            Some(403) if says(&["flagged", "moderation"]) => Subject::Request,
            Some(401 | 403) => Subject::Credentials,
            Some(402) if self.wait.is_none() => Subject::Quota,
            Some(413) => Subject::Context,
            _ if self.wait.is_none() && says(&["credit balance", "usage limit", "hit your limit"]) => {
                Subject::Quota
            }
            _ if says(&["context length", "context size", "context window", "prompt is too long"]) => {
                Subject::Context
            }
            Some(404) if says(&["model"]) => Subject::Model,
            Some(400 | 422) | None if says(&["model"]) && is_missing && !says(&["parameter"]) => {
                Subject::Model
            }
            Some(404 | 405 | 501) => Subject::Endpoint,
            _ if self.should_retry == Some(false) => Subject::Request,
            Some(402 | 408 | 409 | 425 | 429 | 500..) => Subject::Busy,
            None if !coded(&["invalid_request_error", "invalid_prompt"]) => Subject::Busy,
            _ => Subject::Request,
        }
    }

    /// ` (HTTP 503: overloaded)`, or as much of that as is known.
    pub fn aside(&self) -> String {
        let status = self.status.map(|status| format!("HTTP {status}"));
        let words = match self.message.trim_end_matches('.') {
            "" => self.codes.last().map(|code| excerpt(code, MAX_MESSAGE_CHARS)),
            message => Some(message.to_owned()),
        };
        match status.into_iter().chain(words).collect::<Vec<_>>().join(": ") {
            known if known.is_empty() => known,
            known => format!(" ({known})"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Subject::*;
    use super::*;

    fn with_header(status: u16, name: &'static str, value: &str) -> Rejection {
        Rejection::from_response(
            status,
            &HeaderMap::from_iter([(name.parse().unwrap(), value.parse().unwrap())]),
            b"",
        )
    }

    #[test]
    fn each_dialects_errors_are_told_apart() {
        for (status, body, subject) in [
            (429, r#"{"error":{"message":"Slow down","code":"rate_limit_exceeded"}}"#, Busy),
            (429, r#"{"error":{"message":"Check your plan","type":"insufficient_quota"}}"#, Quota),
            (429, r#"{"error":{"type":"usage_limit_reached","resets_at":1800000000}}"#, Quota),
            (529, r#"{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}"#, Busy),
            (
                400,
                r#"{"error":{"type":"invalid_request_error","message":"Your credit balance is too low"}}"#,
                Quota,
            ),
            (
                404,
                r#"{"type":"error","error":{"type":"not_found_error","message":"model: claude-x"}}"#,
                Model,
            ),
            (404, r#"{"error":"model 'x' not found"}"#, Model),
            (400, r#"{"detail":"The 'x' model is not supported with this account."}"#, Model),
            (
                400,
                r#"{"error":{"message":"Unsupported parameter: 'effort' is not supported with this model."}}"#,
                Request,
            ),
            (500, r#"{"error":{"code":500,"type":"exceed_context_size_error"}}"#, Context),
            (400, r#"{"message":"This model's maximum context length is 2048 tokens"}"#, Context),
            (402, r#"{"error":{"code":402,"message":"Add funds"}}"#, Quota),
            (401, "", Credentials),
            (403, r#"{"error":{"code":403,"message":"Your input was flagged"}}"#, Request),
            (407, "", Proxy),
            (404, "404 page not found", Endpoint),
            (502, "<html>model not found</html>", Busy),
            (307, "", Redirect),
        ] {
            assert_eq!(
                Rejection::from_response(status, &HeaderMap::new(), body.as_bytes()).subject(),
                subject,
                "{body}"
            );
        }
    }

    #[test]
    fn an_error_inside_a_stream_passes_unless_it_says_otherwise() {
        let subject = |body: &str| Rejection::from_body(body.as_bytes()).subject();
        assert_eq!(subject(r#"{"error":{"message":"upstream hiccup"}}"#), Busy);
        assert_eq!(subject(r#"{"error":{"code":401,"message":"no"}}"#), Credentials);
        assert_eq!(subject(r#"{"type":"error","code":"invalid_prompt","message":"no"}"#), Request);
    }

    #[test]
    fn headers_say_whether_and_when_to_retry() {
        assert_eq!(with_header(429, "retry-after", "2.5").wait, Some(Duration::from_millis(2500)));
        assert_eq!(with_header(429, "retry-after-ms", "250").wait, Some(Duration::from_millis(250)));
        assert!(with_header(429, "retry-after", "Thu, 01 Jan 2150 00:00:00 GMT").wait.is_some());
        for useless in ["-1", "NaN", "1e99", "soon", "Thu, 01 Jan 1970 00:00:00 GMT"] {
            assert_eq!(with_header(429, "retry-after", useless).wait, None);
        }
        assert_eq!(with_header(402, "retry-after", "1").subject(), Busy);
        assert_eq!(with_header(400, "x-should-retry", "true").subject(), Busy);
        assert_eq!(with_header(503, "x-should-retry", "false").subject(), Request);
    }
}
