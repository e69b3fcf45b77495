use anyhow::ensure;
use host_shim::settings::Draft;
use serde_json::Value;

/// A change that is not made yet.
pub struct Change {
    pub draft: Draft,
    /// What the user should know before agreeing.
    pub remarks: Vec<String>,
    /// What must not be shown of the file.
    pub secrets: Vec<String>,
}

/// For `doctor`.
pub struct Connection {
    pub state: String,
    pub problem: Option<String>,
}

impl Connection {
    pub fn is(state: impl Into<String>) -> Self {
        Connection { state: state.into(), problem: None }
    }
}

/// Refuses a file that has something else where we would add to an object or a list.
pub fn expect(draft: &Draft, keys: &[&str], is_fit: fn(&Value) -> bool, what: &str) -> anyhow::Result<()> {
    let (value, path, key) = (draft.get(keys), draft.path().display(), keys.join("."));
    ensure!(
        value.is_null() || is_fit(&value),
        "{path} has a value for {key} that is not {what}. Correct or remove it."
    );
    Ok(())
}
