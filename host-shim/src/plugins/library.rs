use super::table::CheckedTable;
use super::{PluginError, names};
use crate::Folders;
use plugin_api::abi::McPlugin;
use plugin_api::glue;
use std::fmt;
use std::path::PathBuf;

/// A loaded plugin. Equal when name and content are.
#[derive(Clone)]
pub struct Library {
    pub(super) name: String,
    pub(super) identity: u128,
    pub(super) table: CheckedTable,
}

impl Library {
    /// A Rust plugin linked into the program; see [`plugin_api::plugin_table`].
    pub fn from_table(name: &str, table: &'static glue::Table) -> Result<Library, PluginError> {
        // SAFETY: such a table can only be made from a `Plugin`, and its hooks keep the contract.
        unsafe { Library::from_raw(name, table.entry()) }
    }

    /// A plugin in another language that is linked into the program.
    ///
    /// # Safety
    /// `table` and its hooks keep the contract of what `mc_plugin_entry` returns.
    pub unsafe fn from_raw(name: &str, table: *const McPlugin) -> Result<Library, PluginError> {
        // SAFETY: the caller's promise.
        let checked = unsafe { CheckedTable::read(table) }.map_err(|defect| defect.of(name))?;
        Ok(Library { name: name.to_owned(), identity: table.addr() as u128, table: checked })
    }

    /// A plugin linked into the program. `entry` must keep the contract of `mc_plugin_entry`.
    #[deprecated = "it follows whatever pointer `entry` returns; use `from_table`, or the unsafe `from_raw`"]
    pub fn linked(name: &str, entry: extern "C" fn() -> *const McPlugin) -> Result<Library, PluginError> {
        // SAFETY: only the documentation demands the contract, which is why this is deprecated.
        let library = unsafe { Library::from_raw(name, entry()) }?;
        Ok(Library { identity: entry as usize as u128, ..library })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Sanitized; empty when the plugin gives none.
    pub fn version(&self) -> &str {
        &self.table.version
    }

    /// Sanitized; empty when the plugin gives none.
    pub fn description(&self) -> &str {
        &self.table.description
    }

    /// The plugin's own folder. The default plugin shares Mission Control's.
    pub fn storage(&self, folders: &Folders) -> PathBuf {
        match self.name() {
            names::DEFAULT => folders.summaries(),
            name => folders.summaries().join(names::storage_folder(name)),
        }
    }
}

impl PartialEq for Library {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, self.identity) == (&other.name, other.identity)
    }
}

impl fmt::Debug for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Library")
            .field("name", &self.name)
            .field("version", &self.version())
            .finish_non_exhaustive()
    }
}
