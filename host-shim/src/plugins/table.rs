//! Opens a library and checks its table of hooks.

use super::error::Defect;
use abi_stable::abi_stability::check_layout_compatibility;
use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
use plugin_api::abi::*;
use plugin_api::glue::RustLayout;
use std::error::Error;
use std::ffi::{CStr, c_char};
use std::mem::{self, ManuallyDrop, offset_of};
use std::path::Path;
use std::ptr;

type EntryPoint = extern "C" fn() -> *const McPlugin;

/// Each block's name, and the size of a table that ends with it.
const BLOCKS: [(&str, usize); 3] = [
    ("McHooksV1", offset_of!(McPlugin, v2)),
    ("McHooksV2", size_of::<McPlugin>()),
    ("McHooksV3", size_of::<McPluginV3>()),
];

pub(super) type Create = unsafe extern "C" fn(*const McHost, *const McSession, *const McSettings) -> *mut ();

/// A checked table. Its code is never unloaded, because a plugin's threads may outlive its instances.
#[derive(Clone)]
pub(super) struct CheckedTable {
    pub version: String,
    pub description: String,
    pub hooks: Hooks,
}

#[derive(Clone, Copy)]
pub(super) struct Hooks {
    pub create: Create,
    pub destroy: unsafe extern "C" fn(*mut ()),
    pub observe: unsafe extern "C" fn(*mut (), *const McEvent) -> i32,
    pub start: unsafe extern "C" fn(*mut (), u32) -> i32,
    pub stop: unsafe extern "C" fn(*mut ()) -> i32,
    pub render: unsafe extern "C" fn(*mut (), *const McCanvas) -> i32,
    pub configure: Option<unsafe extern "C" fn(*mut (), *const McSettings) -> i32>,
    pub create_for_brief: Option<Create>,
    pub brief: Option<unsafe extern "C" fn(*mut (), *const McBriefCanvas) -> i32>,
}

impl CheckedTable {
    /// Runs the library's code, so the user must have chosen or approved it.
    pub fn open(private_copy: &Path) -> Result<Self, Defect> {
        // SAFETY: native code cannot be checked; the user vouches for it. RTLD_NOW finds a missing
        // symbol here, where lazy binding would end the process at its first use.
        let library =
            unsafe { Library::open(Some(private_copy), RTLD_NOW | RTLD_LOCAL) }.map_err(|error| {
                let cause = error.source().unwrap_or(&error).to_string();
                Defect::Unlinkable(cause.replace(&format!("{}: ", private_copy.display()), ""))
            })?;
        let library = ManuallyDrop::new(library);
        // SAFETY: the header declares the symbol with this type.
        let entry = unsafe { library.get::<EntryPoint>("mc_plugin_entry") }.map_err(|_| Defect::NoEntry)?;
        // SAFETY: the user vouches for the library.
        unsafe { CheckedTable::read(entry()) }
    }

    /// # Safety
    /// `raw` keeps the contract of what `mc_plugin_entry` returns.
    pub unsafe fn read(raw: *const McPlugin) -> Result<Self, Defect> {
        if raw.is_null() {
            return Err(Defect::NoTable);
        }
        // SAFETY: a table of any version starts with these two numbers.
        let [size, major] = unsafe { raw.cast::<[u32; 2]>().read_unaligned() };
        if major != MC_ABI_MAJOR {
            return Err(Defect::OtherMajor(major));
        }
        let shared = size_of::<McPluginV3>().min(size as usize);
        let blocks = 1 + BLOCKS.iter().position(|&(_, end)| end == shared).ok_or(Defect::TableSize(size))?;
        // SAFETY: zero is valid for every field, and both tables have at least `shared` bytes.
        let McPluginV3 { base: table, v3 } = unsafe {
            let mut table: McPluginV3 = mem::zeroed();
            ptr::copy_nonoverlapping(raw.cast::<u8>(), (&raw mut table).cast(), shared);
            table
        };
        // SAFETY: by the contract, this is null or a static `RustLayout`.
        if let Some(layout) = unsafe { table.rust_layout.cast::<RustLayout>().as_ref() } {
            check_layout(layout, blocks)?;
        }
        let (v1, missing) = (table.v1, |hook: &str| Defect::NullHook(hook.into()));
        let hooks = Hooks {
            create: v1.create.ok_or_else(|| missing("create"))?,
            destroy: v1.destroy.ok_or_else(|| missing("destroy"))?,
            observe: v1.observe.ok_or_else(|| missing("observe"))?,
            start: v1.start.ok_or_else(|| missing("start"))?,
            stop: v1.stop.ok_or_else(|| missing("stop"))?,
            render: v1.render.ok_or_else(|| missing("render"))?,
            configure: table.v2.configure,
            create_for_brief: v3.create_for_brief,
            brief: v3.brief,
        };
        // SAFETY: by the contract, both are null or end in NUL.
        let (version, description) = unsafe { (label(v1.version, 40), label(v1.description, 200)) };
        Ok(CheckedTable { version, description, hooks })
    }
}

/// Compares the first `count` blocks, which both sides have.
fn check_layout(layout: &RustLayout, count: usize) -> Result<(), Defect> {
    if !layout.header.is_valid() || layout.blocks.is_null() || layout.block_count < count {
        return Err(Defect::Layout("its description of itself".into()));
    }
    // SAFETY: the header vouches for the form of the descriptions, and there are at least `count`.
    let theirs = unsafe { std::slice::from_raw_parts(layout.blocks, count) };
    for ((ours, theirs), (name, _)) in RustLayout::BLOCKS.iter().zip(theirs).zip(BLOCKS) {
        check_layout_compatibility(ours, theirs).into_result().map_err(|_| Defect::Layout(name.into()))?;
    }
    Ok(())
}

/// # Safety
/// `text` is null or ends in NUL.
unsafe fn label(text: *const c_char, max: usize) -> String {
    // SAFETY: the caller's promise.
    let text = if text.is_null() { c"" } else { unsafe { CStr::from_ptr(text) } };
    crate::text::clip(&crate::text::one_line(&text.to_string_lossy()), max)
}
