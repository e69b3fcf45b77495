use super::{McLocation, McStr};
use abi_stable::StableAbi;

/// Something open that no other kind covers.
pub const MC_ROW_PROBLEM: u32 = 0;
/// The person's last real request. The host makes this row.
pub const MC_ROW_GOAL: u32 = 1;
/// The agent's step or last words. The host makes this row.
pub const MC_ROW_AGENT: u32 = 2;
/// What the agent waits to be told. The host makes this row.
pub const MC_ROW_QUESTION: u32 = 3;
/// One test suite.
pub const MC_ROW_TESTS: u32 = 4;
/// A build, lint or type check that stands broken.
pub const MC_ROW_CHECK: u32 = 5;
pub const MC_ROW_CI: u32 = 6;
/// A claim of the latest reply: failed if the log contradicts it, unknown if it does not support it.
pub const MC_ROW_CLAIM: u32 = 7;
/// The net changes to the project's files.
pub const MC_ROW_CHANGES: u32 = 8;
pub const MC_ROW_COMMIT: u32 = 9;
/// A push, pull request or release.
pub const MC_ROW_PUBLISHED: u32 = 10;
/// What git says of the work tree. The host makes this row.
pub const MC_ROW_GIT: u32 = 11;

pub const MC_ROW_STATUS_INFO: u32 = 0;
pub const MC_ROW_STATUS_OK: u32 = 1;
/// The log does not show it.
pub const MC_ROW_STATUS_UNKNOWN: u32 = 2;
/// It was so, but something has changed since.
pub const MC_ROW_STATUS_STALE: u32 = 3;
pub const MC_ROW_STATUS_FAILED: u32 = 4;

/// No test was run.
pub const MC_STANDING_NONE: u32 = 0;
/// Tests were run, but the log does not show their result.
pub const MC_STANDING_UNKNOWN: u32 = 1;
pub const MC_STANDING_PASSED: u32 = 2;
/// Code changed after the last pass.
pub const MC_STANDING_STALE: u32 = 3;
/// A test that failed is now skipped, deleted or left out of the same command.
pub const MC_STANDING_WEAKENED: u32 = 4;
/// A failure stands.
pub const MC_STANDING_FAILED: u32 = 5;

/// All of a brief but its rows.
#[repr(C)]
#[derive(Clone, Copy, Debug, StableAbi)]
pub struct McStanding {
    /// 1 when the brief covers every event so far. Else request a render once it does.
    pub settled: u32,
    /// Where the tests stand, all suites together: one of `MC_STANDING_*`.
    pub tests: u32,
    /// 1 while a test run has not ended.
    pub tests_running: u32,
    /// When the last test run with a result ended, in milliseconds since 1970; 0 when unknown.
    pub tested_at_ms: i64,
}

/// One row of the brief. All its texts are plain; the host sanitizes, redacts and bounds them.
#[repr(C)]
#[derive(Clone, Copy, Debug, StableAbi)]
pub struct McRow {
    /// One of `MC_ROW_*`.
    pub kind: u32,
    /// One of `MC_ROW_STATUS_*`.
    pub status: u32,
    /// Milliseconds since 1970; 0 when unknown.
    pub time_ms: i64,
    /// One line, with what matters most first.
    pub text: McStr,
    /// The same in a few words that can follow "done, but", such as "2 tests fail". May be empty.
    pub short_text: McStr,
    /// What `text` sums up, such as each file or commit. May be null when the count is 0.
    pub items: *const McStr,
    pub item_count: usize,
    /// The records that the row rests on, the deciding one first. May be null when the count is 0.
    pub evidence: *const McLocation,
    pub evidence_count: usize,
}

/// Where to send a brief. Valid only during the `brief` call.
#[repr(C)]
#[derive(Clone, Copy, Debug, StableAbi)]
pub struct McBriefCanvas {
    /// Pass this to each function below.
    pub context: *mut (),
    /// Call once. [host thread]
    pub standing: unsafe extern "C" fn(context: *mut (), standing: *const McStanding),
    /// Call up to 64 times. The host puts the worst rows first, and else keeps their order. [host thread]
    pub row: unsafe extern "C" fn(context: *mut (), row: *const McRow),
}
