use crate::abi::{McHooksV1, McHooksV2, McHooksV3};
use abi_stable::{StableAbi, library::AbiHeader, type_layout::TypeLayout};

/// What a Rust plugin's `rust_layout` points to: abi_stable's description of each block of hooks.
#[repr(C)]
pub struct RustLayout {
    pub header: AbiHeader,
    pub block_count: usize,
    pub blocks: *const &'static TypeLayout,
}

impl RustLayout {
    /// The blocks of this release, in the table's order.
    pub const BLOCKS: &[&TypeLayout] = &[McHooksV1::LAYOUT, McHooksV2::LAYOUT, McHooksV3::LAYOUT];

    pub const CURRENT: &RustLayout = &RustLayout::of(Self::BLOCKS);

    pub const fn of(blocks: &'static [&'static TypeLayout]) -> Self {
        RustLayout { header: AbiHeader::VALUE, block_count: blocks.len(), blocks: blocks.as_ptr() }
    }
}
