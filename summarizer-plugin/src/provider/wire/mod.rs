//! The three HTTP dialects: what each sends, and what its stream's events mean.

mod anthropic;
mod chat;
mod dialect;
mod responses;

use super::{Api, Custom};
use dialect::{add_budget, bearer};

pub use anthropic::{read_usage as read_anthropic_usage, request as anthropic, stop as anthropic_stop};
pub use dialect::{HttpRequest, Inquiry, Next};
pub use responses::codex;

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
