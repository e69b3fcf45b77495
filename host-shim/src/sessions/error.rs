use super::agents::Agent;
use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SessionError {
    #[error("There is no session or log named {0}. `mc-rail sessions --all` lists the sessions.")]
    NotFound(String),
    #[error("{query} is the start of several ids: {}. Give more of it.", ids.join(", "))]
    Ambiguous { query: String, ids: Vec<String> },
    #[error("{path} cannot be read: {1}. Give the path of a session's .jsonl log.", path = .0.display())]
    Unreadable(PathBuf, io::Error),
    #[error("{} is not a session log: it has no record that mc-rail knows. Give a log or a database of one of these: {}.", .0.display(), agents())]
    NotALog(PathBuf),
    #[error("{} is compressed in a way that mc-rail cannot read. Unpack it first, for example with gunzip or unzstd.", .0.display())]
    Compressed(PathBuf),
    /// The text is the cause and its remedy.
    #[error("The sessions in {path} cannot be read: {1}.", path = .0.display())]
    Store(PathBuf, String),
}

fn agents() -> String {
    Agent::ALL.iter().map(|agent| agent.label()).collect::<Vec<_>>().join(", ")
}
