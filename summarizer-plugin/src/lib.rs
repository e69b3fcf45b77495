//! The session summarizer, as a plugin. The library file exports only `mc_plugin_entry`.
//!
//! Imports run one way, from the top of this list down:
//!
//! - `hooks`: what the host calls. They only pass messages and copy the view.
//! - `observer`: the worker that turns events into saved entries.
//! - `model`, `config`, `provider`: the model engine, its settings and its routes.
//! - `tracker`: events in; notes and the brief out.
//! - `wording`: all the English. Its notes are the rules engine's entries.
//! - `standing`: where the work stands, and which claims it bears out.
//! - `facts`: what the log shows, as data.
//! - `shell`, `runners`: what a command does, and what a test runner's output says.
//! - `store`: the summary log and its locks.

mod config;
mod facts;
mod hooks;
mod model;
mod observer;
mod provider;
mod runners;
#[cfg(test)]
mod scenes;
mod shell;
mod standing;
mod store;
mod tracker;
mod wording;

plugin_api::export_plugin!(hooks::Summarizer);

/// The same hooks, for a program that links the summarizer in.
pub static TABLE: plugin_api::glue::Table = plugin_api::plugin_table!(hooks::Summarizer);
