//! What a session is read for.

#[derive(Clone, Copy)]
pub struct Plan {
    pub subagents: bool,
    /// Whether more may still be written.
    pub is_live: bool,
    /// Whether a summary log may name the positions. If not, any quick hash does for them, and a record
    /// that has nothing but its position needs no event.
    pub is_resumable: bool,
}
