//! Fills stock Mission Control's Summary pane, by answering as its summarizer's provider.
//!
//! Whoever has the `port` takes each `request` over `http`, finds its `owner` among the sessions, and asks
//! that session's process in `workers`. There a `pane` runs the project's plugin on the logs.

pub mod http;
mod owner;
pub mod pane;
pub mod port;
mod request;
pub mod workers;
