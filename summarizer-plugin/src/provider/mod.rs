//! Provider clients: one prompt in, one reply or one classified fault out.

mod certificates;
mod claude;
mod completion;
mod credentials;
mod failure;
mod fault;
mod http;
mod reasoning;
mod rejection;
mod route;
mod subject;
mod wire;

pub use completion::{Completion, Prompt};
pub use credentials::{Credentials, Environment, Login};
pub use fault::Fault;
pub use http::is_loopback;
pub use reasoning::{Capabilities, Level, Thinking};
pub use route::{Api, Custom, Route};

use failure::Failure;
use rejection::Rejection;
use wire::Inquiry;

/// A model and the way to it.
pub struct Provider {
    /// As the settings spell it.
    pub id: String,
    pub model: String,
    pub route: Route,
    pub thinking: Thinking,
    pub credentials: Credentials,
}

impl Provider {
    /// The credentials as they are now.
    pub fn login(&self) -> Result<Login, Fault> {
        self.credentials.login(&self.route)
    }

    /// Makes one request, with no retry. Dropping the future cancels it.
    ///
    /// `reply` is filled as data arrives, so that a failed request's tokens can be counted too.
    pub async fn ask(&self, login: &Login, prompt: &Prompt, reply: &mut Completion) -> Result<(), Fault> {
        let inquiry = Inquiry { model: &self.model, thinking: self.thinking, login, prompt };
        let result = match &self.route {
            Route::Custom(custom) => http::exchange(wire::custom(custom, &inquiry), reply).await,
            Route::Anthropic(url) => http::exchange(wire::anthropic(url, &inquiry), reply).await,
            Route::Codex(url) => http::exchange(wire::codex(url, &inquiry), reply).await,
            Route::ClaudeProgram => claude::exchange(&inquiry, reply).await,
        };
        let notice = || Rejection::from_notice(&reply.text).map(Failure::Rejected);
        let result = result.and_then(|()| notice().map_or(Ok(()), Err));
        result.map_err(|failure| failure.explain(&self.id, &self.model, &self.route))
    }
}
