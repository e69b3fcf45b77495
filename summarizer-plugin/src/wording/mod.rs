//! All the English: facts become notes, which are the rules engine's entries, and the standing becomes rows.

mod delivery;
mod doubts;
mod edits;
mod narrator;
mod note;
mod phrases;
mod problems;
mod replies;
mod rows;
mod tests;

pub use doubts::{Invention, invented};
pub use narrator::Narrator;
pub use note::{Note, NoteKind, Topic, Urgency};
pub use replies::{Aftermath, Ending, Speaker};
pub use rows::{Background, rows};
pub use tests::result;
