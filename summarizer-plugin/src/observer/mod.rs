//! The background worker.
//!
//! `mailbox` joins it to the hooks. `backlog` holds the notes that have no entry yet, which `gate`
//! tells from the old ones. `switch` knows whether summarizing is on, `requests` runs the model
//! engine, and `worker` ties them to the store.

mod backlog;
mod gate;
mod mailbox;
mod requests;
mod switch;
mod worker;

pub use mailbox::{Mailbox, Message};
pub use worker::run;
