//! What the agents' modules share. Nothing here names an agent.

pub mod calls;
pub mod cuts;
pub mod edits;
pub mod folders;
pub mod patch;
pub mod prompts;
pub mod text;
pub mod turn;
pub mod workplace;
