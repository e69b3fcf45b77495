//! Turns what went wrong on a route into words and a next step.

use super::rejection::Rejection;
use super::subject::Subject;
use super::{Api, Fault, Route};
use jiff::tz::TimeZone;
use log_text::excerpt;

const CHANGE_ENGINE: &str = "set agent.summarizer.engine to \"rules\"";

/// What a transport saw.
#[derive(Debug, PartialEq)]
pub enum Failure {
    Rejected(Rejection),
    /// The connection failed or ended early. Completes "<provider> …".
    Broken(String),
    /// Completes "The reply …".
    Unusable(&'static str),
    /// Something answered that is not this API.
    NotAnApi,
    /// A fault of this machine, as a sentence with its remedy.
    Local(String),
}

impl Failure {
    pub const TRUNCATED: Failure = Failure::Unusable("was cut off at the model's length limit");
    pub const REFUSED: Failure = Failure::Unusable("was a refusal");

    /// A filter of the provider's stopped the reply, not the model.
    pub fn filtered() -> Failure {
        Failure::Rejected(Rejection::from_code("content_filter"))
    }

    pub fn explain(self, id: &str, model: &str, route: &Route) -> Fault {
        match self {
            Failure::Rejected(rejection) => explain_rejection(&rejection, id, model, route),
            Failure::Broken(what) => {
                Fault::Passing { cause: excerpt(&format!("{id} {what}"), 300), wait: None }
            }
            Failure::Unusable(what) => Fault::BadReply(what.into()),
            Failure::NotAnApi => Fault::lasting(format!(
                "{id} sent something other than a model's reply. {}",
                check_endpoint(id, route)
            )),
            Failure::Local(reason) => Fault::lasting(excerpt(&reason, 500)),
        }
    }
}

fn explain_rejection(rejection: &Rejection, id: &str, model: &str, route: &Route) -> Fault {
    let aside = rejection.aside();
    Fault::lasting(match rejection.subject() {
        Subject::Busy => {
            let what = if rejection.status == Some(429) { "is limiting requests" } else { "failed" };
            return Fault::Passing { cause: format!("{id} {what}{aside}"), wait: rejection.wait };
        }
        Subject::Context => return Fault::TooLarge,
        Subject::Credentials => {
            let reason = format!("{id} refused the credentials{aside}. {}", renew_credentials(id, route));
            return Fault::Lasting { reason, until_login: route.uses_auth_file() };
        }
        Subject::Quota => {
            let reset = rejection
                .resets_at
                .map(|time| time.to_zoned_datetime(TimeZone::system()).strftime("%F %H:%M %Z").to_string());
            let remedy = reset
                .map_or("Add credit or wait for it to reset".into(), |time| format!("Wait until {time}"));
            format!("The quota at {id} is used up{aside}. {remedy}, or {CHANGE_ENGINE}.")
        }
        Subject::Policy => format!(
            "{id} sent a refusal under its policy{aside}. The same activity would be refused again, so choose another agent.summarizer.provider or .model, or {CHANGE_ENGINE}."
        ),
        Subject::Model => {
            format!(
                "{id} does not offer the model {model}{aside}. Set agent.summarizer.model to one that it does."
            )
        }
        Subject::Endpoint => format!("{id} has no such endpoint{aside}. {}", check_endpoint(id, route)),
        Subject::Redirect => format!(
            "{id} answered with a redirect{aside}, which is never followed. {}",
            check_endpoint(id, route)
        ),
        Subject::Proxy => format!(
            "The proxy before {id} wants a login{aside}. Put user and password in the proxy variable's URL."
        ),
        Subject::Request => format!(
            "{id} rejected the request{aside}. Check agent.summarizer.model and .reasoning, or {CHANGE_ENGINE}."
        ),
    })
}

fn renew_credentials(id: &str, route: &Route) -> String {
    match route {
        Route::Custom(custom) => match &custom.key_variable {
            Some(variable) => format!("Put a valid key in {variable} and run this program again."),
            None => format!("Name the variable that holds its key in providers.custom.{id}.api_key_env_var."),
        },
        Route::Anthropic(_) => "Correct ANTHROPIC_API_KEY, or unset it and log in with magi-code.".into(),
        Route::Codex(_) => "Log in again with magi-code.".into(),
        Route::ClaudeProgram => "Run `claude` and log in.".into(),
    }
}

fn check_endpoint(id: &str, route: &Route) -> String {
    match route {
        Route::Custom(custom) if custom.api == Api::Responses => format!(
            "Check providers.custom.{id}.base_url; for a server with only Chat Completions, set use_responses_endpoint to false."
        ),
        Route::Custom(_) => format!("Check providers.custom.{id}.base_url, which usually ends in /v1."),
        _ => "Check your proxy settings, or set agent.summarizer.provider to another one.".into(),
    }
}
