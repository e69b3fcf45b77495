//! The keys under `mc_rail`, which only the user's own settings file can set.

use super::{Places, SettingsError, file};
use crate::Folders;
use serde::de::DeserializeOwned;

/// Where `mc-rail`'s own keys are.
pub const OWN_KEYS: &str = "mc_rail";

/// The value of `mc_rail.KEY`; `None` if it is not set.
pub fn own_setting<T: DeserializeOwned>(folders: &Folders, key: &str) -> Result<Option<T>, SettingsError> {
    let path = Places::of(folders).user.settings();
    let value = file::read(&path)?.values[OWN_KEYS][key].clone();
    serde_json::from_value(value).map_err(|error| {
        SettingsError(format!(
            "{}: {OWN_KEYS}.{key} is wrong: {error}. Correct or remove it.",
            path.display()
        ))
    })
}
