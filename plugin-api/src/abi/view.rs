use super::{McLocation, McStr};
use abi_stable::StableAbi;

pub const MC_STATE_STOPPED: u32 = 0;
/// Enabled, between requests.
pub const MC_STATE_WAITING: u32 = 1;
/// A request is under way.
pub const MC_STATE_RUNNING: u32 = 2;
/// A passing fault; the next try is at `retry_at_ms`.
pub const MC_STATE_RETRYING: u32 = 3;
/// `error` says why. `start` tries again.
pub const MC_STATE_PAUSED: u32 = 4;
/// The saved state is not read yet.
pub const MC_STATE_LOADING: u32 = 5;

pub const MC_TESTS_NOT_RUN: u32 = 0;
pub const MC_TESTS_PASSED: u32 = 1;
pub const MC_TESTS_FAILED: u32 = 2;
/// Tests ran, but the log does not show their result.
pub const MC_TESTS_UNKNOWN: u32 = 3;

/// Progress of no more specific kind.
pub const MC_ENTRY_OUTCOME: u32 = 0;
pub const MC_ENTRY_CHANGE: u32 = 1;
pub const MC_ENTRY_TESTS_PASSED: u32 = 2;
pub const MC_ENTRY_TESTS_FAILED: u32 = 3;
pub const MC_ENTRY_TESTS_UNKNOWN: u32 = 4;
pub const MC_ENTRY_COMMIT: u32 = 5;
/// The agent's own words.
pub const MC_ENTRY_REPLY: u32 = 6;
pub const MC_ENTRY_FAILURE: u32 = 7;
/// A claim that the log contradicts.
pub const MC_ENTRY_WARNING: u32 = 8;
/// The agent waits for an answer.
pub const MC_ENTRY_QUESTION: u32 = 9;
/// A push, pull request or release.
pub const MC_ENTRY_PUBLISHED: u32 = 10;
/// A build or lint that was reported broken works again.
pub const MC_ENTRY_RECOVERED: u32 = 11;
/// A person stopped a turn or refused a call. It is no error.
pub const MC_ENTRY_CANCELLED: u32 = 12;
/// Worth knowing, and neither good nor bad: a rewind, or a hook that sent the agent back.
pub const MC_ENTRY_NOTE: u32 = 13;

/// All of a view but its entries. Zero or empty is a valid value for every field.
#[repr(C)]
#[derive(Clone, Copy, Debug, StableAbi)]
pub struct McStatus {
    /// One of `MC_STATE_*`.
    pub state: u32,
    /// 1 when every call so far is fully dealt with. A host that prints entries waits for it.
    pub settled: u32,
    /// Milliseconds since 1970.
    pub retry_at_ms: i64,
    /// The cause and the remedy, while paused or retrying.
    pub error: McStr,
    /// Something the user should know that is no error.
    pub notice: McStr,
    /// A few words on what writes the entries.
    pub engine: McStr,
    pub requests: u64,
    pub tokens: u64,
    /// The number of the newest entry.
    pub entry_count: u64,
    /// The last test result: one of `MC_TESTS_*`.
    pub tests: u32,
    /// 1 when files changed after that result.
    pub changed_since_tests: u32,
    /// That result in words.
    pub tests_text: McStr,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, StableAbi)]
pub struct McEntry {
    /// Counts from 1.
    pub number: u64,
    /// One of `MC_ENTRY_*`.
    pub kind: u32,
    /// Milliseconds since 1970; 0 when unknown.
    pub time_ms: i64,
    /// `primary` or a subagent's id. Empty means `primary`.
    pub source: McStr,
    /// Plain text. The host sanitizes, wraps and colours it.
    pub text: McStr,
    /// The records that the entry rests on, the deciding one first. May be null when the count is 0.
    pub evidence: *const McLocation,
    pub evidence_count: usize,
}

/// One line of `mc-rail doctor`. Never put a secret in it.
#[repr(C)]
#[derive(Clone, Copy, Debug, StableAbi)]
pub struct McDetail {
    pub label: McStr,
    pub value: McStr,
    /// Where the value came from.
    pub origin: McStr,
}

/// What the host wants to see, and where to send it. Valid only during the `render` call.
#[repr(C)]
#[derive(Clone, Copy, Debug, StableAbi)]
pub struct McCanvas {
    /// Pass this to each function below.
    pub context: *mut (),
    /// The number of the first entry wanted; 0 asks for the newest `max_entries`. If they are not in
    /// memory, send none, fetch them in the background and request a render.
    pub first_entry: u64,
    pub max_entries: u64,
    /// Call once. [host thread]
    pub status: unsafe extern "C" fn(context: *mut (), status: *const McStatus),
    /// Call for at most `max_entries` entries, oldest first. [host thread]
    pub entry: unsafe extern "C" fn(context: *mut (), entry: *const McEntry),
    /// Call up to 64 times. [host thread]
    pub detail: unsafe extern "C" fn(context: *mut (), detail: *const McDetail),
}
