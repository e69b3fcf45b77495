//! Where the work stands, made of facts: suites, changes, problems, commits, CI, and doubts about claims.

mod changes;
mod ci;
mod coverage;
mod delivery;
mod doubts;
mod edited_away;
mod judge;
mod problems;
mod suites;
mod weakening;
mod whole;

pub use changes::{Net, Touch};
pub use doubts::{Doubt, Reason};
pub use judge::Judge;
pub use problems::{Problem, Trend};
pub use suites::{Failure, Seen};
pub use weakening::{Loss, Weakening};
pub use whole::{News, Standing};
