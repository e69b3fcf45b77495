use super::McStr;
use abi_stable::StableAbi;

/// A record that says nothing about the work. It only has a position.
pub const MC_EVENT_OTHER: u32 = 0;
/// A person's prompt, or a subagent's task, in `text`. For a subagent, `title` may be its short name.
pub const MC_EVENT_USER_TEXT: u32 = 1;
/// What the agent said along the way, in `text`.
pub const MC_EVENT_ASSISTANT_TEXT: u32 = 2;
/// A tool was called. It may never finish.
pub const MC_EVENT_TOOL_STARTED: u32 = 3;
/// A tool's result, which repeats the call's fields. After `MC_OUTCOME_RUNNING`, another result with
/// the same `call_id` may follow and replaces this one.
pub const MC_EVENT_TOOL_FINISHED: u32 = 4;
/// A turn ended. `text` is the final reply on success, else the error.
pub const MC_EVENT_TURN_ENDED: u32 = 5;
/// `source` started the subagent `child`.
pub const MC_EVENT_CHILD_STARTED: u32 = 6;
/// `source` learned how the subagent `child` ended. `text` is its reply or error.
pub const MC_EVENT_CHILD_ENDED: u32 = 7;
/// The agent compacted its context.
pub const MC_EVENT_COMPACTED: u32 = 8;
/// A signal with no source: all that was already recorded has been sent, and what follows is live.
pub const MC_EVENT_CAUGHT_UP: u32 = 9;
/// A signal with no source: nothing more will come. Finish what is open, then report `settled`.
pub const MC_EVENT_INPUT_ENDED: u32 = 10;
/// A signal with no source: the whole session is sent again from its start, because a log was
/// replaced or a replay was requested.
pub const MC_EVENT_RESTART: u32 = 11;
/// From here on `source` works in the directory `text`, such as a worktree, and on the branch `title`.
/// Either is empty when the log does not say.
pub const MC_EVENT_WORKPLACE: u32 = 12;
/// The shell call `call_id`, which comes next, starts in the directory `text`. Without this event a
/// call starts in its source's workplace.
pub const MC_EVENT_CALL_DIRECTORY: u32 = 13;
/// Text that no person typed, such as a teammate's message, and that sets the agent to work again.
pub const MC_EVENT_INJECTED_TEXT: u32 = 14;
/// A hook sent the agent back to work when it wanted to stop. `text` is the hook's reason.
pub const MC_EVENT_SENT_BACK: u32 = 15;
/// The agent waits until a person approves what `title` names: the call `call_id`, or a plan.
pub const MC_EVENT_APPROVAL_ASKED: u32 = 16;
/// What waited for approval under `call_id` may go ahead.
pub const MC_EVENT_CALL_ALLOWED: u32 = 17;
/// A person, a hook or a rule refused the call `call_id`, so it never ran. `text` is the reason. The
/// call's `MC_EVENT_TOOL_FINISHED` follows.
pub const MC_EVENT_CALL_REFUSED: u32 = 18;
/// Turns were taken back. `text` is the first prompt that is gone, if the log shows it. Their changes to
/// files may or may not have been undone.
pub const MC_EVENT_REWOUND: u32 = 19;
/// What the last result's edit did to the file `title`. `text` is hunks of a diff: lines that begin with
/// `@@`, `-`, `+` or a space. An edit whose lines are not in the log, or are over 64 KiB, may have none.
pub const MC_EVENT_LINES_CHANGED: u32 = 20;
/// `source` is a fork, and remembers work of its parent's that is not sent.
pub const MC_EVENT_INHERITED: u32 = 21;

/// The event has no outcome, or the log does not show it.
pub const MC_OUTCOME_UNKNOWN: u32 = 0;
pub const MC_OUTCOME_SUCCEEDED: u32 = 1;
pub const MC_OUTCOME_FAILED: u32 = 2;
/// Interrupted, or not permitted to run.
pub const MC_OUTCOME_CANCELLED: u32 = 3;
pub const MC_OUTCOME_TIMED_OUT: u32 = 4;
/// Still running; `text` is the output so far.
pub const MC_OUTCOME_RUNNING: u32 = 5;

pub const MC_TOOL_OTHER: u32 = 0;
/// Runs the shell text in `command`.
pub const MC_TOOL_SHELL: u32 = 1;
/// Reads or changes files, which its result lists in `files`.
pub const MC_TOOL_FILES: u32 = 2;
/// Hands work to subagents.
pub const MC_TOOL_DELEGATE: u32 = 3;
/// Asks the user the question in `title`.
pub const MC_TOOL_QUESTION: u32 = 4;
/// Tells the user the message in `title`, and waits for no answer.
pub const MC_TOOL_MESSAGE: u32 = 5;

pub const MC_FILE_READ: u32 = 0;
pub const MC_FILE_WRITTEN: u32 = 1;
pub const MC_FILE_EDITED: u32 = 2;
pub const MC_FILE_MOVED: u32 = 3;
pub const MC_FILE_DELETED: u32 = 4;

/// A file that a tool really touched. Paths are relative to the session's directory when inside it.
#[repr(C)]
#[derive(Clone, Copy, Debug, StableAbi)]
pub struct McFile {
    /// One of `MC_FILE_*`.
    pub action: u32,
    pub path: McStr,
    /// Empty unless the file was moved.
    pub moved_to: McStr,
}

/// Names one record of a session.
#[repr(C)]
#[derive(Clone, Copy, Debug, StableAbi)]
pub struct McLocation {
    /// `primary`, or a subagent's id.
    pub source: McStr,
    /// Which file of the source: 1, plus one for each compaction that replaced the file before it.
    pub part: u32,
    /// Counts from 1.
    pub line: u64,
}

/// One thing that happened, in the same form for every agent. Unused fields are zero or empty.
#[repr(C)]
#[derive(Clone, Copy, Debug, StableAbi)]
pub struct McEvent {
    /// One of `MC_EVENT_*`.
    pub kind: u32,
    /// One of `MC_OUTCOME_*`.
    pub outcome: u32,
    pub location: McLocation,
    /// A hash that identifies the record wherever it moves. One record can give several events.
    pub position: u64,
    /// Milliseconds since 1970; 0 when unknown.
    pub time_ms: i64,
    /// Untrusted: it may hold escapes and secrets. Where the agent or the host cut something out, at
    /// either end or in the middle, stands the line `MC_TEXT_LEFT_OUT`.
    pub text: McStr,
    /// A short label: a call's stated intent or subject, or a subagent's name.
    pub title: McStr,
    /// One of `MC_TOOL_*`.
    pub tool_kind: u32,
    /// The agent's own name for the tool.
    pub tool: McStr,
    pub call_id: McStr,
    pub command: McStr,
    /// 1 when the log gives `exit_code`, else 0.
    pub has_exit_code: u32,
    pub exit_code: i32,
    /// May be null when `file_count` is 0.
    pub files: *const McFile,
    pub file_count: usize,
    /// A subagent's id.
    pub child: McStr,
}
