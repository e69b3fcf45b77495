//! Loading and calling plugins.
//!
//! A [`Loader`] turns a file into a [`Library`], from which each session gets an [`Instance`]. A
//! [`Probe`] tries a file in a child process first, so that a crash while loading is only a message.
//! It also runs the conformance suite, [`Probe::check`].

#[allow(unsafe_code)]
mod canvas;
mod check;
mod child;
#[allow(unsafe_code)]
mod crashes;
mod error;
mod image;
#[allow(unsafe_code)]
mod instance;
#[allow(unsafe_code)]
mod library;
mod listing;
mod loader;
pub(crate) mod names;
mod probe;
#[allow(unsafe_code)]
mod signals;
#[allow(unsafe_code)]
mod table;

pub use check::{Finding, Verdict};
pub use child::run_child;
pub use crashes::report_crashes;
pub use error::PluginError;
pub(crate) use image::{Image, sha256};
pub use instance::Instance;
pub use library::Library;
pub use listing::{Listing, ListingState};
pub use loader::Loader;
pub use probe::Probe;
