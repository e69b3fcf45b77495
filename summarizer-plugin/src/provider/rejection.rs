//! An error that a server reported, whichever dialect it speaks.

use super::subject::Subject;
use jiff::Timestamp;
use log_text::excerpt;
use reqwest::header::HeaderMap;
use serde_json::Value;
use std::time::Duration;

const MAX_MESSAGE_CHARS: usize = 200;
/// A notice is a sentence or two, and comes to its point at once.
const MAX_NOTICE_BYTES: usize = 500;
const MAX_NOTICE_LEAD_BYTES: usize = 24;

#[derive(Debug, Default, PartialEq)]
pub struct Rejection {
    /// Absent for most errors inside a stream.
    pub status: Option<u16>,
    /// The error's `type` and `code`.
    pub codes: Vec<String>,
    /// Redacted and short; may be empty.
    pub message: String,
    /// What the whole message says, of which `message` may be only the start.
    worded: Option<Subject>,
    pub wait: Option<Duration>,
    pub should_retry: Option<bool>,
    pub resets_at: Option<Timestamp>,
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
        let own = Rejection {
            status: numbers.find(|code| (400..600).contains(code)).map(|code| code as u16),
            codes: ["type", "code"].iter().filter_map(|key| error[key].as_str()).map(str::to_owned).collect(),
            resets_at: error["resets_at"].as_i64().and_then(|second| Timestamp::from_second(second).ok()),
            ..Self::from_text(texts.into_iter().find_map(Value::as_str).unwrap_or_default())
        };
        // OpenRouter says only "Provider returned error", and passes on the provider's own answer.
        let cause = match &error["metadata"]["raw"] {
            Value::String(raw) => Self::from_body(raw.as_bytes()),
            raw @ (Value::Object(_) | Value::Array(_)) => Self::from_json(raw),
            _ => return own,
        };
        let message = if cause.message.is_empty() { own.message } else { cause.message };
        let (status, worded) = (own.status.or(cause.status), cause.worded.or(own.worded));
        Rejection { status, codes: [own.codes, cause.codes].concat(), message, worded, ..cause }
    }

    pub fn from_code(code: &str) -> Self {
        Rejection { codes: vec![code.to_owned()], ..Self::default() }
    }

    /// Some subscriptions and gateways say that they are used up in an ordinary reply. A model that
    /// merely tells of the agent's limit answers with a list, or speaks of the agent.
    pub fn from_notice(reply: &str) -> Option<Self> {
        let is_prose = reply.len() <= MAX_NOTICE_BYTES && !reply.contains(['[', '{']);
        let words = reply.trim().to_lowercase();
        let (subject, start) = is_prose.then(|| Subject::of_words(&words))??;
        let is_direct =
            words.starts_with("you") || start <= MAX_NOTICE_LEAD_BYTES && !words.contains("agent");
        (subject == Subject::Quota && is_direct).then(|| Self::from_text(reply))
    }

    pub fn from_text(text: &str) -> Self {
        // A gateway's error page says no more than its status does.
        let text = if text.trim_start().starts_with('<') { "" } else { text };
        // Claude Code has put the time of a limit's reset behind a bar.
        let timed = text
            .trim_end()
            .rsplit_once('|')
            .and_then(|(words, second)| Some((words, Timestamp::from_second(second.parse().ok()?).ok()?)));
        let (text, resets_at) = timed.map_or((text, None), |(words, time)| (words, Some(time)));
        let worded = Subject::of_words(&text.to_lowercase()).map(|(subject, _)| subject);
        Rejection { message: excerpt(text, MAX_MESSAGE_CHARS), worded, resets_at, ..Self::default() }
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
        let is_missing =
            says(&["not found", "not exist", "not supported", "unknown", "invalid model", "not a valid"]);
        let blames_request =
            |code: &String| ["invalid_", "unsupported_"].iter().any(|start| code.starts_with(start));
        if let Some(subject) = Subject::of_codes(&self.codes) {
            return subject;
        }
        match (self.status, self.worded) {
            _ if self.should_retry == Some(true) => Subject::Busy,
            (Some(300..400), _) => Subject::Redirect,
            (Some(407), _) => Subject::Proxy,
            (Some(401), _) => Subject::Credentials,
            (Some(413), _) => Subject::Context,
            // A limit that names a wait is one of rate.
            (_, Some(Subject::Quota)) | (Some(402), _) if self.wait.is_some() => Subject::Busy,
            (Some(402), _) => Subject::Quota,
            (_, Some(subject)) => subject,
            (Some(403), _) => Subject::Credentials,
            (Some(404), _) if says(&["model"]) => Subject::Model,
            (Some(400 | 422) | None, _) if says(&["model"]) && is_missing && !says(&["parameter"]) => {
                Subject::Model
            }
            (Some(404 | 405 | 501), _) => Subject::Endpoint,
            _ if self.should_retry == Some(false) => Subject::Request,
            (Some(408 | 409 | 425 | 429 | 500..), _) => Subject::Busy,
            (None, _) if !self.codes.iter().any(blames_request) => Subject::Busy,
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
    use serde_json::json;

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
            (403, r#"{"error":{"code":403,"message":"Your input was flagged"}}"#, Policy),
            (
                403,
                r#"{"error":{"type":"invalid_request_error","code":"misalignment_policy_violation"}}"#,
                Policy,
            ),
            (400, r#"{"error":{"code":"content_filter","message":"The response was filtered"}}"#, Policy),
            (403, r#"{"error":{"message":"Key limit exceeded (monthly limit)"}}"#, Quota),
            (429, r#"{"error":{"code":"project_spend_limit_exceeded"}}"#, Quota),
            (429, r#"{"error":{"message":"Rate limit exceeded: free-models-per-day"}}"#, Quota),
            (429, r#"{"error":{"message":"Request too large for m on tokens per min (TPM)"}}"#, Context),
            (429, "Server is temporarily limiting requests (not your usage limit)", Busy),
            (429, "5-hour limit reached ∙ resets 3pm", Quota),
            (429, "Opus weekly limit reached ∙ resets Mon 9am", Quota),
            (429, "You've hit your session limit · resets 2pm", Quota),
            (429, "You've reached your Fable limit for this week", Quota),
            (400, "You're out of extra usage", Quota),
            (
                400,
                "The decoder prompt (length 9000) is longer than the maximum model length of 4096.",
                Context,
            ),
            (400, r#"[{"error":{"message":"The input token count (9) exceeds the maximum (8)."}}]"#, Context),
            (429, "You exceeded your current quota, please check your plan.", Quota),
            (429, "You exceeded your current quota. Please retry in 3.5s.", Busy),
            (400, "Please reduce the length of the messages.", Context),
            (422, "`inputs` tokens + `max_new_tokens` must be <= 4096", Context),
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
    fn lasting_errors_inside_a_stream_do_not_pass() {
        for (code, subject) in [
            ("credit_balance_exhausted", Quota),
            ("organization_usage_limit_exceeded", Quota),
            ("cyber_policy", Policy),
            ("bio_policy", Policy),
            ("safety_violation", Policy),
            ("quota_exceeded", Quota),
            ("unsupported_value", Request),
            ("server_is_overloaded", Busy),
            ("rate_limit_exceeded", Busy),
        ] {
            let response = json!({"status": "failed", "error": {"code": code, "message": "No."}});
            assert_eq!(Rejection::from_json(&response).subject(), subject, "{code}");
        }
    }

    #[test]
    fn a_gateways_error_is_that_of_the_provider_behind_it() {
        let cause = json!({"error": {"message": "The maximum context length is 8192 tokens"}});
        for raw in [cause.clone(), cause.to_string().into(), cause["error"]["message"].clone()] {
            let error = json!({"message": "Provider returned error", "code": 400, "metadata": {"raw": raw}});
            let rejection = Rejection::from_json(&json!({"error": error}));
            assert_eq!(rejection.subject(), Context);
            assert_eq!(rejection.aside(), " (HTTP 400: The maximum context length is 8192 tokens)");
        }
    }

    #[test]
    fn words_count_however_late_they_come() {
        let message = format!("{}: prompt is too long", "In a gateway. ".repeat(40));
        assert_eq!(Rejection::from_text(&message).subject(), Context);
    }

    #[test]
    fn a_usage_notice_is_told_from_a_reply_about_a_limit() {
        let timed = Rejection::from_notice("Claude AI usage limit reached|1800000000").unwrap();
        assert_eq!((timed.subject(), timed.resets_at.unwrap().as_second()), (Quota, 1_800_000_000));
        for (reply, is_notice) in [
            ("Weekly limit reached ∙ resets Mon 9am", true),
            ("You have reached the end of this plan's usage limit.", true),
            (r#"["You've hit your usage limit, the provider said."]"#, false),
            ("Your free quota has been exhausted.", true),
            ("The agent hit its usage limit.", false),
            ("Fixed the cart, and added a weekly limit for coupons.", false),
            ("You asked for the context window.", false),
        ] {
            assert_eq!(Rejection::from_notice(reply).is_some(), is_notice, "{reply}");
        }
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
