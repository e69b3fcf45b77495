//! The contract between `mc-rail` and its plugins.
//!
//! A plugin is a `cdylib` that implements [`Plugin`] and names it in [`export_plugin!`]:
//!
//! ```
//! use plugin_api::{Entry, Event, EventKind, Flow, Host, Plugin, Range, Session, Settings, View};
//!
//! struct Prompts(Vec<Entry>);
//!
//! impl Plugin for Prompts {
//!     fn create(_: Host, _: Session, _: Settings) -> Self {
//!         Prompts(Vec::new())
//!     }
//!
//!     fn observe(&mut self, event: Event) -> Flow {
//!         match event.kind {
//!             EventKind::Restart => self.0.clear(),
//!             EventKind::UserText => self.0.push(Entry::about(&event, self.0.len() as u64 + 1, &event.text)),
//!             _ => {}
//!         }
//!         Flow::Taken
//!     }
//!
//!     fn render(&mut self, range: Range) -> View {
//!         View::of(&self.0, range)
//!     }
//! }
//!
//! plugin_api::export_plugin!(Prompts);
//! ```
//!
//! `examples/commits.rs` adds starting and stopping, and `examples/turns.c` does the same in C.
//! Plugin authors need only the items at this level. Hosts also use [`abi`] and [`glue`].

pub mod abi;
mod brief;
mod codes;
mod event;
#[allow(unsafe_code)]
pub mod glue;
mod plugin;
mod view;

pub use brief::{Findings, Row, RowKind, RowStatus, Standing, TestStanding};
pub use event::{
    Event, EventKind, FileAction, FileTouch, Location, Outcome, PRIMARY, TEXT_LEFT_OUT, ToolKind,
};
pub use glue::host::Host;
pub use plugin::{Flow, Plugin, Selection, Session, Settings, StartMode};
pub use view::{Detail, Entry, EntryKind, Range, State, Status, Tests, View};
