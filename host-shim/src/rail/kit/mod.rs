//! What the rail's panes share with `mc-rail`'s own. Not part of the stable interface.

pub mod brief_lines;
mod call;
mod call_result;
mod clock;
mod layout;
pub mod look;
mod rebuilt;
mod scroll;
mod wrapping;

pub use crate::text::head;
pub use call::CallLabel;
pub use call_result::{CallResult, Failures};
pub use clock::{AGE_PERIOD, Clock, age};
pub use layout::{fit, row};
pub use rebuilt::Rebuilt;
pub use scroll::{Content, Motion, Scroll};
pub use wrapping::{hang, wrap};
