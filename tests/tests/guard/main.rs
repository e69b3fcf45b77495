//! The guard and its setup. `scripts/real-agent` runs them with the real Claude Code and Codex.

#[cfg(target_os = "linux")]
mod approvals;
mod faults;
mod judging;
mod setup;
mod status_line;
mod turn;
