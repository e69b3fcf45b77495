use serde::{Deserialize, Serialize};

/// The texts may quote the plugin, so sanitize them to show them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Verdict {
    Passed,
    /// The plugin works, but not as people expect.
    Warning(String),
    Failed(String),
    /// It kept the host waiting. The remaining checks would only wait too.
    Hung(String),
    Crashed(String),
    /// An earlier check made this one pointless.
    Skipped,
}

impl Verdict {
    pub fn is_failure(&self) -> bool {
        matches!(self, Self::Failed(_) | Self::Hung(_) | Self::Crashed(_))
    }
}
