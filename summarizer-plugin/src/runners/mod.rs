//! The test runners that we know, and what their output says.

mod report;
mod runner;
mod table;

pub use report::{Counts, FailedTest, MAX_NAMES, Report, unlabelled};
pub use runner::{Family, Runner};
pub use table::RUNNERS;
