//! The real agents. `scripts/real-agent` picks an agent's checks by its name in theirs.

mod board;
mod magi_code;
mod others;
mod project;
