/// What an agent is doing, as far as its log and its process tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AgentState {
    /// Also while a subagent or its tests still run.
    Working,
    /// On an approval, a plan or a question by tool.
    Blocked,
    /// Its turn ended with a question.
    Asked,
    Done,
    Failed,
    Cancelled,
    /// Known to have exited in mid-turn.
    Gone,
    /// Ten minutes without a record, and nothing known of its process.
    Silent,
}

impl AgentState {
    /// The stable name used in JSON, which is also the word on screen.
    pub fn name(self) -> &'static str {
        match self {
            Self::Working => "working",
            Self::Blocked => "blocked",
            Self::Asked => "asked",
            Self::Done => "done",
            Self::Failed => "failed",
            Self::Cancelled => "cancelled",
            Self::Gone => "gone",
            Self::Silent => "silent",
        }
    }

    pub fn needs_you(self) -> bool {
        matches!(self, Self::Blocked | Self::Asked)
    }
}
