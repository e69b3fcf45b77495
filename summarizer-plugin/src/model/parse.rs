//! Finds the list of entries in a model's reply.

use log_text::excerpt;
use serde_json::{Deserializer, Value};

const MAX_ENTRIES: usize = 6;
const MAX_ENTRY_CHARS: usize = 600;
const THINKING_TAGS: [(&str, &str); 3] =
    [("<think>", "</think>"), ("<thinking>", "</thinking>"), ("[THINK]", "[/THINK]")];

/// Redacted, one-line entries. An error completes "The reply …".
pub fn entries(reply: &str) -> Result<Vec<String>, String> {
    let reply = reply.trim_start_matches('\u{FEFF}').trim();
    // Tried whole first, because an entry may itself mention a thinking tag.
    let (answer, value) = match serde_json::from_str(reply) {
        Ok(value) => (reply, Some(value)),
        Err(_) => {
            let answer = after_thinking(reply);
            (answer, last_value(answer))
        }
    };
    let items = value.and_then(list).ok_or_else(|| match excerpt(answer, 80) {
        start if start.is_empty() => "was empty".to_owned(),
        start => format!("was not a JSON array of strings (it began: {start})"),
    })?;
    if items.len() > MAX_ENTRIES {
        return Err(format!("had {} entries, where {MAX_ENTRIES} is the limit", items.len()));
    }
    let clean = |item: &String| match excerpt(item, MAX_ENTRY_CHARS) {
        _ if item.trim().chars().count() > MAX_ENTRY_CHARS => {
            Err(format!("had an entry of over {MAX_ENTRY_CHARS} characters"))
        }
        text if text.is_empty() => Err("had a blank entry".to_owned()),
        text => Ok(text),
    };
    items.iter().map(clean).collect()
}

/// The opening tag may be missing, when the server's template supplied it. Unfinished thinking is no answer.
fn after_thinking(reply: &str) -> &str {
    let answer =
        THINKING_TAGS.iter().fold(reply, |text, (_, close)| text.rsplit(close).next().unwrap_or(text)).trim();
    if THINKING_TAGS.iter().any(|(open, _)| answer.starts_with(open)) { "" } else { answer }
}

/// The last array or object that stands apart from the prose, as `items[]` in a sentence does not.
fn last_value(text: &str) -> Option<Value> {
    let (mut from, mut last) = (0, None);
    while let Some(start) = text[from..].find(['[', '{']).map(|offset| from + offset) {
        let mut values = Deserializer::from_str(&text[start..]).into_iter::<Value>();
        let Some(Ok(value)) = values.next() else {
            from = start + 1;
            continue;
        };
        from = start + values.byte_offset();
        let before = text[..start].trim_end_matches([' ', '\t']).trim_end_matches("json");
        let after = text[from..].trim_start_matches([' ', '\t', '\r', '.']);
        if (before.is_empty() || before.ends_with(['\n', '`', ':', '.']))
            && (after.is_empty() || after.starts_with(['\n', '`']))
        {
            last = Some(value);
        }
    }
    last
}

fn list(value: Value) -> Option<Vec<String>> {
    let value = match value {
        Value::Object(object) if object.len() == 1 && !object.keys().any(|key| key.starts_with("error")) => {
            object.into_values().next()?
        }
        other => other,
    };
    serde_json::from_value(value).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn the_array_is_found_in_its_usual_wrappings() {
        for reply in [
            r#" ["Fixed a[0]."] "#,
            "```json\r\n[\r\n \"Fixed a[0].\"\r\n]\r\n```",
            "```json [\"Fixed a[0].\"]```",
            r#"{"entries": ["Fixed a[0]."]}"#,
            "Sure:\n```\n{\"summary\":[\"Fixed a[0].\"]}\n```\nAnything else?",
            "<think>Perhaps:\n[\"draft\"]\n</think>[\"Fixed a[0].\"]",
            "no opening tag {\n</think>\n\n[\"Fixed\\n \\u001b[1ma[0].\"]",
            "A draft:\n[\"draft\"]\nBetter: [\"Fixed a[0].\"]",
        ] {
            assert_eq!(entries(reply), Ok(vec!["Fixed a[0].".to_owned()]), "{reply}");
        }
        assert_eq!(entries("[]"), Ok(vec![]));
        assert_eq!(entries(r#"["Strips </think> tags"]"#).unwrap(), ["Strips </think> tags"]);
        assert_eq!(entries(&json!(vec!["é".repeat(600); 6]).to_string()).unwrap().len(), 6);
    }

    #[test]
    fn anything_else_is_an_error_that_says_why() {
        for (reply, why) in [
            ("", "was empty"),
            ("<think>So far:\n[\"draft\"]", "was empty"),
            ("<think>private</think>OK", "(it began: OK)"),
            ("Rate limit reached for items[]", "not a JSON array"),
            (r#"{"a":1,"b":2}"#, "not a JSON array"),
            ("Here:\n{\"a\":\n[\"x\"]\n,\"b\":2}", "not a JSON array"),
            (r#"{"errors":["Too many requests"]}"#, "not a JSON array"),
            (r#"["cut", "of"#, "not a JSON array"),
            ("[1]", "not a JSON array"),
            (r#"["a", " "]"#, "blank entry"),
            (&json!(vec!["a"; 7]).to_string(), "had 7 entries"),
            (&json!(["a".repeat(601)]).to_string(), "over 600"),
        ] {
            assert!(entries(reply).is_err_and(|error| error.contains(why)), "{reply}: {:?}", entries(reply));
        }
    }
}
