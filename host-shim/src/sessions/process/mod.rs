//! What is known of the process behind a session. It is only ever read: no lock is taken or made.

pub mod recent;
pub mod system;

use crate::watch::Interest;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Process {
    /// The agent leaves no sign, or the log is from elsewhere.
    #[default]
    Unknown,
    /// No process runs this session any more.
    Gone,
    /// `pid` is the process in the person's terminal, if that can be told.
    Alive { pid: Option<u32>, doing: Doing },
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Doing {
    #[default]
    Unknown,
    Busy,
    Idle,
    /// For the person, and for what, such as `permission prompt`. Not yet sanitized.
    Waiting(String),
}

impl Process {
    pub fn pid(&self) -> Option<u32> {
        match self {
            Process::Alive { pid, .. } => *pid,
            _ => None,
        }
    }
}

/// Looks after one session's process.
pub trait Probe: Send + Sync {
    fn sample(&mut self) -> Process;

    /// What changes on disk when the sample does. A process that is killed changes nothing.
    fn interests(&self) -> Vec<Interest> {
        Vec::new()
    }
}
