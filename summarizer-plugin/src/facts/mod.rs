//! What really happened, derived from events by rules.
//!
//! `shell` understands a command; `testing`, `commits`, `publishing` and `problems` read its output;
//! `gist` and `claims` read the agent's words. `tracker` holds the state between events. The same
//! events always give the same facts: groups close on an event, never on a timer.

mod claims;
mod commits;
mod diagnostics;
mod edits;
mod fact;
mod problems;
mod publishing;
mod shell;
mod testing;
mod text;
mod tracker;
mod work;

pub use claims::{claims_commit, claims_passing_tests};
pub use fact::{Fact, FactKind, Standing, Urgency};
pub use tracker::{Audience, Tracker};
