//! Test runs. Only the output of something that ran tests is one.

mod definitions;
mod finder;
mod suite;
mod test_run;
mod verdict;

pub use definitions::{EditedTest, Fate, edited_tests};
pub use finder::{TestFinder, ends_in_a_pass};
pub use suite::{Scope, Suite, Target};
pub use test_run::{Breakage, Gap, Proof, TestRun, Verdict, Void};
