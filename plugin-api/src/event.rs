use crate::codes::coded_enum;

/// The source of every event that is not a subagent's.
pub const PRIMARY: &str = "primary";

/// The line that stands wherever an event's text was cut, whoever cut it. `MC_TEXT_LEFT_OUT` in C.
pub const TEXT_LEFT_OUT: &str = "[… output left out …]";

coded_enum! {
    /// What an [`Event`] reports.
    EventKind {
        Other = MC_EVENT_OTHER,
        UserText = MC_EVENT_USER_TEXT,
        AssistantText = MC_EVENT_ASSISTANT_TEXT,
        ToolStarted = MC_EVENT_TOOL_STARTED,
        ToolFinished = MC_EVENT_TOOL_FINISHED,
        TurnEnded = MC_EVENT_TURN_ENDED,
        ChildStarted = MC_EVENT_CHILD_STARTED,
        ChildEnded = MC_EVENT_CHILD_ENDED,
        Compacted = MC_EVENT_COMPACTED,
        CaughtUp = MC_EVENT_CAUGHT_UP,
        InputEnded = MC_EVENT_INPUT_ENDED,
        Restart = MC_EVENT_RESTART,
        Workplace = MC_EVENT_WORKPLACE,
        CallDirectory = MC_EVENT_CALL_DIRECTORY,
        InjectedText = MC_EVENT_INJECTED_TEXT,
        SentBack = MC_EVENT_SENT_BACK,
        ApprovalAsked = MC_EVENT_APPROVAL_ASKED,
        CallAllowed = MC_EVENT_CALL_ALLOWED,
        CallRefused = MC_EVENT_CALL_REFUSED,
        Rewound = MC_EVENT_REWOUND,
        LinesChanged = MC_EVENT_LINES_CHANGED,
        Inherited = MC_EVENT_INHERITED,
    }
}

coded_enum! {
    /// How a tool call, turn or subagent ended.
    Outcome {
        Unknown = MC_OUTCOME_UNKNOWN,
        Succeeded = MC_OUTCOME_SUCCEEDED,
        Failed = MC_OUTCOME_FAILED,
        Cancelled = MC_OUTCOME_CANCELLED,
        TimedOut = MC_OUTCOME_TIMED_OUT,
        Running = MC_OUTCOME_RUNNING,
    }
}

coded_enum! {
    /// What a tool does, whatever its agent calls it.
    ToolKind {
        Other = MC_TOOL_OTHER,
        Shell = MC_TOOL_SHELL,
        Files = MC_TOOL_FILES,
        Delegate = MC_TOOL_DELEGATE,
        Question = MC_TOOL_QUESTION,
        Message = MC_TOOL_MESSAGE,
    }
}

coded_enum! {
    /// What a tool did to a file.
    FileAction {
        Read = MC_FILE_READ,
        Written = MC_FILE_WRITTEN,
        Edited = MC_FILE_EDITED,
        Moved = MC_FILE_MOVED,
        Deleted = MC_FILE_DELETED,
    }
}

/// An owned [`McFile`](crate::abi::McFile).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FileTouch {
    pub action: FileAction,
    pub path: String,
    pub moved_to: String,
}

impl FileTouch {
    /// A touch that is not a move.
    pub fn new(action: FileAction, path: impl Into<String>) -> Self {
        FileTouch { action, path: path.into(), moved_to: String::new() }
    }
}

/// An owned [`McLocation`](crate::abi::McLocation).
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Location {
    pub source: String,
    pub part: u32,
    pub line: u64,
}

/// An owned [`McEvent`](crate::abi::McEvent), where each field is described.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Event {
    pub kind: EventKind,
    pub outcome: Outcome,
    pub location: Location,
    pub position: u64,
    pub time_ms: i64,
    pub text: String,
    pub title: String,
    pub tool_kind: ToolKind,
    pub tool: String,
    pub call_id: String,
    pub command: String,
    pub exit_code: Option<i32>,
    pub files: Vec<FileTouch>,
    pub child: String,
}

impl Event {
    /// An event with only its kind set.
    pub fn new(kind: EventKind) -> Self {
        Event { kind, ..Event::default() }
    }

    pub fn is_primary(&self) -> bool {
        self.location.source == PRIMARY
    }
}
