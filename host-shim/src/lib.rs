//! The host side of `mc-rail`, for any terminal program to embed.
//!
//! Imports run one way, from the top of this list down:
//!
//! - [`rail`]: input events in, a widget out.
//! - `board`: every recent session at once, and when to ring.
//! - `brief`: where a session stands, for the rail and for every command.
//! - [`Observer`]: carries one session's events to one plugin instance.
//! - [`Setup`]: the settings and the plugin in effect for a project, kept current.
//! - [`plugins`], [`settings`], [`sessions`]: loading, configuration and trust, and the agents' logs.
//! - [`text`], [`Folders`], [`Waker`]: shared by all.
//!
//! `examples/embed.rs` puts the rail into a bare ratatui program.

#[doc(hidden)]
pub mod board;
#[doc(hidden)]
pub mod brief;
mod disk;
mod folders;
mod observer;
pub mod plugins;
pub mod rail;
pub mod sessions;
pub mod settings;
mod setup;
pub mod text;
mod watch;

#[doc(hidden)]
pub use disk::remove_older;
pub use folders::{Folders, FoldersError};
pub use observer::Observer;
pub use setup::{Overrides, Setup};

/// Tells the host's loop that there is work. Called from any thread, often; it must only signal.
pub type Waker = std::sync::Arc<dyn Fn() + Send + Sync>;
