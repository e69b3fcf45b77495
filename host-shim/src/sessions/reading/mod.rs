//! Follows a session: `decoder` turns records into events, a `track` is one log's, `merge` joins the
//! subagents' to the primary's, and `follower` waits for more. A `batch` carries its events to another thread,
//! for good or only for a `head_start`.

mod batch;
mod decoder;
mod diffs;
mod follower;
pub mod head_start;
mod merge;
mod plan;
mod track;

pub use batch::{BATCHES_AHEAD, Batch};
pub use follower::{Follower, Message, Update};
pub use merge::events;
pub use plan::Plan;
pub use track::BARE_FORK;
