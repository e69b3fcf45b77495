//! Follows a session: `decoder` turns records into events, a `track` is one log's, `merge` joins the
//! subagents' to the primary's, and `follower` waits for more. A `batch` carries its events to another thread.

mod batch;
mod decoder;
mod diffs;
mod follower;
mod merge;
mod plan;
mod track;

pub use batch::Batch;
pub use follower::{Follower, Message, Update};
pub use merge::events;
pub use plan::Plan;
