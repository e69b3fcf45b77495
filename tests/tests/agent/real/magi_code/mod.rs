//! The real magi-code, with real tools and a scripted model on loopback.

pub mod model;
mod prompts;
mod served;
mod stock;
pub mod world;
