//! What a log shows, as data. No sentence is made here, and the same events always give the same facts.
//!
//! `reader` turns events into facts. For a shell call it asks `changes`, `tests`, `checks`, `commits`,
//! `publishing` and `ci`. `claims` reads what the agent says of all these.

mod changes;
mod checks;
mod ci;
pub mod claims;
mod commits;
mod diagnostics;
mod fact;
mod mentions;
mod moment;
mod publishing;
mod reader;
mod shell_call;
mod site;
mod tests;

pub use changes::{Change, ChangeKind};
pub use checks::{Check, CheckResult};
pub use ci::{CiReport, Job, JobState};
pub use commits::Commit;
pub use fact::{Fact, Refusal, Unseen};
pub use mentions::Mentions;
pub use moment::Moment;
pub use publishing::{Act, Publication, PushedRef};
pub use reader::Reader;
pub use tests::{Breakage, EditedTest, Fate, Gap, Proof, Scope, Suite, Target, TestRun, Verdict, Void};
