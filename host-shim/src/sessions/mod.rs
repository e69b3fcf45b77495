//! The agents' sessions, each read as one stream of events. Nothing here writes to an agent's folders.
//!
//! Imports run one way, from the top of this list down:
//!
//! - `finding`: lists, searches and the live [`Roster`].
//! - [`Feed`] and `reading`: follow a session and merge its subagents in.
//! - [`Session`] and `identify`: which session a file holds.
//! - `agents`: what each agent's records mean, where it keeps them, and what tells of its process.
//! - `sources`, `process`, `json`: where records come from, and what the system knows. They know no agent.

mod agents;
mod error;
mod feed;
mod files;
mod finding;
mod identify;
mod ids;
mod json;
mod limits;
mod names;
mod paths;
mod process;
mod reading;
mod session;
mod sources;

pub use agents::Agent;
pub use error::SessionError;
pub use feed::{Feed, FeedOptions, FeedWriter};
pub(crate) use feed::{Given, ReadAhead, Update};
pub use files::{FileRow, FileTree, Marks};
pub use finding::{Lookout, Preview, find, list, newest};
#[doc(hidden)]
pub use finding::{News, Repository, Roster, Scope, Sighting, sightings};
#[doc(hidden)]
pub use ids::short_ids;
pub use names::SourceNames;
#[doc(hidden)]
pub use process::{Doing, Process};
#[doc(hidden)]
pub(crate) use reading::BARE_FORK;
pub use reading::events;
pub use session::Session;
