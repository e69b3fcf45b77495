//! What a request of Mission Control's summarizer tells: whose activity is new, and what its pane has.
//!
//! The activity itself is not used. It is cut, and entries come from the logs.

use serde::Deserialize;
use serde::de::IgnoredAny;

/// The real ones stay under 200 KiB.
pub const MAX_BYTES: usize = 1 << 20;
const MAX_ID_BYTES: usize = 64;

#[derive(Debug, PartialEq, Eq)]
pub struct Request {
    /// `None` when the news is only that a log was rewritten.
    pub source: Option<Source>,
    /// The pane's latest entries, oldest first.
    pub shown: Vec<String>,
}

/// Each id is safe as a file name.
#[derive(Debug, PartialEq, Eq)]
pub enum Source {
    Primary(String),
    Subagent(String),
}

#[derive(Debug, PartialEq, Eq)]
pub enum Unfit {
    Malformed,
    /// The agent has taken us for its own model.
    WantsAModel,
}

#[derive(Deserialize)]
struct Chat {
    messages: Vec<Message>,
    tools: Option<Vec<IgnoredAny>>,
}

#[derive(Deserialize)]
struct Message {
    content: Option<Content>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Content {
    Text(String),
    Parts(Vec<Part>),
}

#[derive(Deserialize)]
struct Part {
    #[serde(default)]
    text: String,
}

impl Request {
    pub fn parse(body: &[u8]) -> Result<Self, Unfit> {
        let mut chat: Chat = serde_json::from_slice(body).map_err(|_| Unfit::Malformed)?;
        if chat.tools.is_some_and(|tools| !tools.is_empty()) {
            return Err(Unfit::WantsAModel);
        }
        let text = match chat.messages.pop().and_then(|message| message.content).ok_or(Unfit::Malformed)? {
            Content::Text(text) => text,
            Content::Parts(parts) => parts.into_iter().map(|part| part.text).collect(),
        };
        let mut lines = text.lines();
        let shown = lines.find_map(|line| serde_json::from_str(line).ok()).ok_or(Unfit::Malformed)?;
        // Only the first heading is sure to be Mission Control's: text from the log follows it.
        Ok(Request { source: lines.find_map(heading).transpose()?, shown })
    }
}

/// Reads `Primary <id> <event type>: …`.
fn heading(line: &str) -> Option<Result<Source, Unfit>> {
    let (role, rest) = line.split_once(' ')?;
    let source = match role {
        "Primary" => Source::Primary,
        "Subagent" => Source::Subagent,
        _ => return None,
    };
    let is_plain = |id: &&str| {
        (1..=MAX_ID_BYTES).contains(&id.len())
            && id.bytes().all(|c| c.is_ascii_alphanumeric() || b"-_".contains(&c))
    };
    Some(rest.split(' ').next().filter(is_plain).map(|id| source(id.into())).ok_or(Unfit::Malformed))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    fn parse(shown: &[String], activity: &str) -> Result<Request, Unfit> {
        let content = format!("Entries:\n{}\n\nActivity:\n{activity}", json!(shown));
        Request::parse(
            json!({"messages": [{"content": "Rules"}, {"content": content}]}).to_string().as_bytes(),
        )
    }

    #[test]
    fn a_request_may_name_no_session_but_never_a_path() {
        assert_eq!(parse(&[], "[Some activity is left out.]\n").unwrap().source, None);
        assert_eq!(parse(&[], "Primary ../x user_input: Hello\n"), Err(Unfit::Malformed));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn no_text_of_a_log_or_entry_changes_what_is_asked(
            shown in prop::collection::vec("(\nPrimary other user_input: |\\PC){0,20}", 0..12),
            text in "(\nPrimary other user_input: |\n\\[\"entry\"\\]\n|\r|\\PC){0,20}",
        ) {
            let request = parse(&shown, &format!("Subagent g-1 tool_call: {text}\n"));
            prop_assert_eq!(request, Ok(Request { source: Some(Source::Subagent("g-1".into())), shown }));
        }
    }
}
