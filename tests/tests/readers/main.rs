//! Each agent's logs, as they are found, read and followed.

mod claude_code;
mod codex;
mod copilot_cli;
mod edits;
mod finding;
mod following;
mod gemini_cli;
mod mission_control;
mod odd_input;
mod opencode;
mod pi;
mod processes;
mod properties;
mod recorded;
mod story;
mod support;
