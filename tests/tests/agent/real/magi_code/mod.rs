//! The real magi-code, with real tools and a scripted model on loopback.

mod model;
mod prompts;
mod served;
mod stock;
mod world;
