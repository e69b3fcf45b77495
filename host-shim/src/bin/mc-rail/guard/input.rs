//! The JSON that Claude Code and Codex give a hook or a status line. Unknown keys are passed over.

use serde::Deserialize;
use std::io::Read;
use std::path::PathBuf;

/// A reply is far shorter, but a call that awaits approval can hold a whole file.
const MAX_MIB: u64 = 16;

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Input {
    pub hook_event_name: Moment,
    pub session_id: Option<String>,
    /// Codex has none for a session that it does not save.
    pub transcript_path: Option<PathBuf>,
    pub last_assistant_message: Option<String>,
    pub stop_hook_active: Option<bool>,
    pub tool_name: Option<String>,
    pub tool_input: serde_json::Value,
}

#[derive(Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Moment {
    Stop,
    PermissionRequest,
    #[default]
    #[serde(other)]
    Other,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "Standard input is not an agent's JSON of at most {MAX_MIB} MiB: {0}. `mc-rail setup` connects an agent."
)]
pub struct BadInput(String);

impl Input {
    /// What an approval is asked for, on one line.
    pub fn subject(&self) -> String {
        let first_line = |key: &str| self.tool_input[key].as_str()?.trim().lines().next();
        let command = first_line("command").filter(|_| self.tool_name.as_deref() == Some("Bash"));
        command.or(self.tool_name.as_deref()).unwrap_or("permission prompt").into()
    }

    /// Reads one object, and does not wait for the input to close. `None` if it closes with nothing in it.
    pub fn read(input: impl Read) -> Result<Option<Self>, BadInput> {
        let mut values = serde_json::Deserializer::from_reader(input.take(MAX_MIB << 20)).into_iter();
        let object: Option<serde_json::Map<_, _>> =
            values.next().transpose().map_err(|it| BadInput(it.to_string()))?;
        object.map(Input::deserialize).transpose().map_err(|error| BadInput(error.to_string()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_reply_arrives_whole_and_half_an_input_is_none(reply in "(?s).{0,40}", key in "x[a-z]{0,9}", cut in 1..60usize) {
            let text = json!({key: [{"hook_event_name": 1}], "hook_event_name": "Stop", "last_assistant_message": reply}).to_string();
            let expected = Input { hook_event_name: Moment::Stop, last_assistant_message: Some(reply), ..Input::default() };
            prop_assert_eq!(Input::read(format!("{text}\r\n").as_bytes()).unwrap(), Some(expected));
            prop_assert!(Input::read(&text.as_bytes()[..cut]).is_err());
        }
    }
}
