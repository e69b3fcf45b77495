//! The rules, tried on small sessions: events in, entries and rows out.

mod brief;
mod changes;
mod ci;
mod claims;
mod commands;
mod coverage;
mod edited_tests;
mod false_passes;
mod pipes;
mod retelling;
mod scene;
mod stories;
