//! The model engine: notes become a digest, and the reply becomes checked entries.

mod batch;
mod digest;
mod driver;
mod entries;
mod figures;
mod importance;
mod parse;
mod reports;
#[cfg(test)]
mod samples;
mod schedule;
mod unhideable;
mod vetting;

pub use batch::Batch;
pub use digest::MAX_PREVIOUS;
pub use driver::{Attempt, Driver, Outcome};
#[cfg(test)]
pub use entries::build;
pub use importance::thin;
