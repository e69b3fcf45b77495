//! The real Claude Code and Codex, in their own screens, with real tools and a scripted model.

mod following;
mod guard;
pub mod model;
pub mod world;
