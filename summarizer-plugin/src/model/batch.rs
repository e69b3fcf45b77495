use crate::standing::Judge;
use crate::wording::Note;
use plugin_api::Entry;

/// Everything not yet summarized, oldest first. It can be far more than fits a request.
pub struct Batch<'a> {
    pub notes: &'a [Note],
    /// The session's latest entries, oldest first; at most 12.
    pub previous: &'a [Entry],
    /// The primary's current task, which may or may not be among `notes`.
    pub task: &'a str,
    /// Knows where the work stood as the batch left.
    pub judge: &'a Judge<'a>,
}
