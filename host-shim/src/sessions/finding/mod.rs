//! Finds sessions where the agents keep them: once, or as they appear.

mod listing;
mod lookout;
mod preview;
mod repository;
mod roster;
mod scope;
mod search;
mod shelves;

pub use lookout::{Lookout, News};
pub use preview::{Preview, list};
pub use repository::Repository;
pub use roster::Roster;
pub use scope::Scope;
pub use search::{find, newest, sightings};
pub use shelves::Sighting;
