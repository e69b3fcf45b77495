//! The summary log: nothing is lost, nothing repeats, and Mission Control can share it.

mod built_in;
mod crashes;
mod faults;
mod growth;
mod observers;
mod resuming;
mod support;
