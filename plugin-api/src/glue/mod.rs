//! Carries the safe types across the ABI. For hosts and for [`export_plugin!`](crate::export_plugin).

mod convert;
mod export;
pub(crate) mod host;
mod layout;
mod packed;
mod panics;

pub use convert::{Crossing, InvalidText};
pub use export::Table;
pub use layout::RustLayout;
#[doc(hidden)]
pub use packed::PackedEvents;
pub use panics::is_contained;
