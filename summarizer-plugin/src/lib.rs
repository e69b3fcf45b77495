//! The session summarizer, as a plugin. The library file exports only `mc_plugin_entry`.
//!
//! Imports run one way, from the top of this list down:
//!
//! - `hooks`: what the host calls. They only pass messages and copy the view.
//! - `observer`: the worker that turns events into saved entries.
//! - `model`, `config`, `provider`: the model engine, its settings and its routes.
//! - `facts`: what really happened, by rules. Their wording is the rules engine.
//! - `store`: the summary log and its locks.

mod config;
mod facts;
mod hooks;
mod model;
mod observer;
mod provider;
mod store;

plugin_api::export_plugin!(hooks::Summarizer);

/// The same hooks, for a program that links the summarizer in.
pub static TABLE: plugin_api::glue::Table = plugin_api::plugin_table!(hooks::Summarizer);
