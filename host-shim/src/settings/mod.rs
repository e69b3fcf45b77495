//! Settings files and project trust.
//!
//! The files are Mission Control's own. What the summarizer's values mean is the plugin's business.

mod edit;
mod endpoint;
mod file;
mod json_text;
mod layers;
mod own;
mod places;
mod secrets;
mod trust;

pub(crate) use edit::save_plugin_choice;
pub(crate) use layers::{Choice, Layer, Layers, Wanted};
pub(crate) use places::Places;
pub use trust::{Trust, TrustState};

// For the `mc-rail` program alone.
#[doc(hidden)]
pub use {
    edit::Draft,
    endpoint::Endpoint,
    own::{OWN_KEYS, own_setting},
};

/// The cause and the remedy, in a sentence or two.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SettingsError(String);
