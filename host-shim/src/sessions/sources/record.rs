use std::borrow::Cow;
use std::io;
use std::path::PathBuf;

/// Codex writes lines of tens of megabytes.
pub const MAX_RECORD_BYTES: usize = 128 << 20;
/// About how much one step reads.
pub const STEP_BYTES: usize = 256 << 10;

/// Text that should be one JSON object.
pub struct Record<'a> {
    /// What evidence calls its line.
    pub line: u64,
    /// `None` if it is too long.
    pub text: Option<Cow<'a, str>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    More,
    AtEnd,
    /// What was read before no longer holds.
    Replaced,
}

/// Gives each record once, in an order that does not depend on when it is asked.
pub trait RecordSource: Send {
    /// Gives the next few new records.
    fn step(&mut self, take: &mut dyn FnMut(&[Record])) -> io::Result<Step>;

    /// Whether another step could find anything, without reading.
    fn has_changed(&self) -> bool;

    /// The files whose change may bring records.
    fn files(&self) -> Vec<PathBuf>;

    /// Whether it ends in the middle of a record.
    fn ends_unfinished(&self) -> bool {
        false
    }

    /// Whether records may still appear with no further change to its files.
    fn is_unsettled(&self) -> bool {
        false
    }
}
