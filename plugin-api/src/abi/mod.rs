//! The `#[repr(C)]` contract, from which `include/mc_plugin.h` is generated.
//!
//! Every type here is frozen, down to the names of its fields and parameters, which abi_stable
//! compares. The header's opening comment defines the thread tags and who owns pointers.

mod brief;
mod event;
mod table;
mod view;

pub use brief::*;
pub use event::*;
pub use table::*;
pub use view::*;

use abi_stable::StableAbi;

/// UTF-8 text with a length and no terminating NUL. `ptr` may be null when `len` is 0.
#[repr(C)]
#[derive(Clone, Copy, Debug, StableAbi)]
pub struct McStr {
    pub ptr: *const u8,
    pub len: usize,
}
