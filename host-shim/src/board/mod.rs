//! Every recent session at once: their briefs, in the order that they need a person, and when to ring.
//!
//! It calls no model and writes no summary log. Not part of the stable interface.

mod alerts;
mod attention;
mod lineup;
mod marks;
mod projects;
mod watching;

pub use alerts::{Alert, Alerts};
pub use attention::Attention;
pub use lineup::Lineup;
pub use marks::SeenMarks;
pub use watching::{Board, Card};
