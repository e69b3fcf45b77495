//! What the host and the summarizer must agree on about a session's text: what is secret, what a reply
//! says and asks, and which files are code. It is internal to them, and its items may change.
#![doc(hidden)]

mod excerpt;
mod paths;
pub mod pattern;
mod redact;
mod reply;

pub use excerpt::{clip, excerpt, plain};
pub use paths::is_code;
pub use redact::{redact, remember};
pub use reply::{Block, Reply, Sentence};
