//! An answer that is JSON, as the prose that it holds.

use serde_json::{Map, Value};

/// Parts of a key whose value is the answer, in the order in which they are read.
const VERDICT_KEYS: &[&str] = &["verdict", "correctness", "conclusion", "decision", "outcome", "status"];
const PROSE_KEYS: &[&str] =
    &["summary", "explanation", "answer", "result", "message", "reason", "description"];
const TITLE_KEYS: &[&str] = &["title", "summary", "message", "description", "issue", "name"];
const ITEMS_NAMED: usize = 2;

/// `None` unless the whole text is one object or list, perhaps in a code fence.
pub fn as_markdown(text: &str) -> Option<String> {
    let text = text.trim();
    let fenced = text.strip_prefix("```").and_then(|rest| rest.strip_suffix("```")?.split_once('\n'));
    let text = fenced.map_or(text, |(_, inside)| inside);
    match serde_json::from_str(text).ok()? {
        Value::Object(object) => Some(of_object(&object)),
        Value::Array(items) => Some(of_list("items", &items)),
        _ => None,
    }
}

fn of_object(object: &Map<String, Value>) -> String {
    let verdict = text_under(object, VERDICT_KEYS).map(|(key, verdict)| match verdict.contains(' ') {
        true => verdict.to_owned(),
        false => format!("{}: {verdict}", spaced(key)),
    });
    let lists = object.iter().filter_map(|(key, value)| Some(of_list(&spaced(key), value.as_array()?)));
    let prose = text_under(object, PROSE_KEYS).map(|(_, prose)| prose.to_owned());
    let head: Vec<String> = verdict.into_iter().chain(lists.take(2)).collect();
    let mut parts: Vec<String> =
        Some(head.join("; ")).filter(|head| !head.is_empty()).into_iter().chain(prose).collect();
    if parts.is_empty() {
        let scalars = object.iter().filter(|(_, value)| !value.is_object()).map(|(key, value)| {
            format!("{}: {}", spaced(key), value.as_str().map_or_else(|| value.to_string(), str::to_owned))
        });
        parts.push(scalars.collect::<Vec<_>>().join("; "));
    }
    parts.iter().map(|part| as_sentence(part)).collect::<Vec<_>>().join("\n\n")
}

fn of_list(name: &str, items: &[Value]) -> String {
    let titles = items.iter().filter_map(|item| match item {
        Value::Object(object) => text_under(object, TITLE_KEYS).map(|(_, title)| title),
        other => other.as_str(),
    });
    let titles: Vec<&str> = titles.take(ITEMS_NAMED).map(|title| title.trim_end_matches('.')).collect();
    let count = match items.len() {
        0 => format!("no {name}"),
        1 => format!("1 {}", name.strip_suffix('s').unwrap_or(name)),
        count => format!("{count} {name}"),
    };
    if titles.is_empty() { count } else { format!("{count}: {}", titles.join("; ")) }
}

fn text_under<'a>(object: &'a Map<String, Value>, wanted: &[&str]) -> Option<(&'a str, &'a str)> {
    wanted.iter().find_map(|part| {
        let mut named = object.iter().filter(|(key, _)| key.to_ascii_lowercase().contains(part));
        named.find_map(|(key, value)| Some((key.as_str(), value.as_str().filter(|text| !text.is_empty())?)))
    })
}

fn spaced(key: &str) -> String {
    key.replace('_', " ")
}

fn as_sentence(text: &str) -> String {
    let mut characters = text.trim().chars();
    let first = characters.next().into_iter().flat_map(char::to_uppercase);
    let needs_stop = text.trim().ends_with(char::is_alphanumeric);
    first.chain(characters).chain(needs_stop.then_some('.')).collect()
}
