//! Changes one value in the text of a JSON document, and leaves every other byte as its owner wrote it.
//!
//! A path is a list of keys, where an array's are its indexes. Removing what was added gives the same
//! bytes back.

use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use std::fmt;

/// Makes the objects on the way. `text` must be valid JSON.
pub(super) fn set(text: &str, path: &[&str], value: &Value) -> String {
    Text(text).set(text.trim(), path, value)
}

/// Also removes the objects and arrays that this leaves empty.
pub(super) fn remove(text: &str, path: &[&str]) -> String {
    let mut text = text.to_owned();
    // Of a key that stands twice, the earlier one would come to light.
    while let Some(shorter) = Text(&text).remove(text.trim(), path) {
        text = shorter;
        if path.last().is_none_or(|key| key.parse::<usize>().is_ok()) {
            break;
        }
    }
    text
}

/// Each `node` below is a slice of this text that holds one JSON value.
struct Text<'a>(&'a str);

impl Text<'_> {
    fn set(&self, node: &str, path: &[&str], value: &Value) -> String {
        let members = members(node);
        let is_array = node.starts_with('[');
        let fits = |(key, _): &(&&str, _)| !is_array || key.parse::<usize>().is_ok();
        let (Some((key, rest)), Some((_, last))) = (path.split_first().filter(fits), members.last()) else {
            let is_spread = self.0.trim().contains('\n') || node == self.0.trim();
            let new = self.lay_out(&nest(path, value), self.start(node), is_spread);
            return self.splice(self.start(node), self.end(node), &new);
        };
        if let Some((_, member)) = members.iter().rfind(|(name, _)| name == key) {
            return self.set(member, rest, value);
        }
        let is_spread = self.0[self.start(node)..self.start(members[0].1)].contains('\n');
        let gap = if is_spread { self.line_break(self.start(last)) } else { " ".into() };
        let name = if is_array { String::new() } else { format!("{}: ", json!(key)) };
        let new = self.lay_out(&nest(rest, value), self.start(last), is_spread);
        self.splice(self.end(last), self.end(last), &format!(",{gap}{name}{new}"))
    }

    fn remove(&self, node: &str, path: &[&str]) -> Option<String> {
        let (key, rest) = path.split_first()?;
        let members = members(node);
        let index = members.iter().rposition(|(name, _)| name == key)?;
        let member = members[index].1;
        if !holds_only(member, rest) {
            return self.remove(member, rest);
        }
        let inside = self.start(node) + 1;
        let skip_space = |from: usize| self.0.len() - self.0[from..].trim_start().len();
        Some(match (index, members.len()) {
            (_, 1) => self.splice(inside, self.end(node) - 1, ""),
            (0, _) => self.splice(skip_space(inside), skip_space(skip_space(self.end(member)) + 1), ""),
            _ => self.splice(self.end(members[index - 1].1), self.end(member), ""),
        })
    }

    /// On one line, or spread out from the line that `offset` is on, with the file's own indentation.
    fn lay_out(&self, value: &Value, offset: usize, is_spread: bool) -> String {
        if !is_spread {
            return value.to_string();
        }
        let step = self.0.trim().lines().map(indentation).find(|step| !step.is_empty()).unwrap_or("  ");
        let indented = |line: &str| step.repeat(indentation(line).len() / 2) + line.trim_start();
        format!("{value:#}").lines().map(indented).collect::<Vec<_>>().join(&self.line_break(offset))
    }

    /// The file's line ending, and the indentation of the line that `offset` is on.
    fn line_break(&self, offset: usize) -> String {
        let line = self.0[..offset].rsplit('\n').next().unwrap_or_default();
        format!("{}{}", if self.0.contains("\r\n") { "\r\n" } else { "\n" }, indentation(line))
    }

    fn start(&self, node: &str) -> usize {
        node.as_ptr().addr() - self.0.as_ptr().addr()
    }

    fn end(&self, node: &str) -> usize {
        self.start(node) + node.len()
    }

    fn splice(&self, from: usize, to: usize, new: &str) -> String {
        [&self.0[..from], new, &self.0[to..]].concat()
    }
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn nest(path: &[&str], value: &Value) -> Value {
    path.iter().rev().fold(value.clone(), |inner, key| json!({*key: inner}))
}

/// Whether there is nothing in `node` but the value at `path`.
fn holds_only(node: &str, path: &[&str]) -> bool {
    let Some((key, rest)) = path.split_first() else { return true };
    matches!(members(node).as_slice(), [(name, member)] if name == key && holds_only(member, rest))
}

/// The keys and values of an object or array, in the order of the text, repeated keys included.
fn members(node: &str) -> Vec<(String, &str)> {
    struct Members;
    impl<'a> Visitor<'a> for Members {
        type Value = Vec<(String, &'a str)>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("an object or an array")
        }

        fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            let entries = std::iter::from_fn(|| map.next_entry::<String, &RawValue>().transpose());
            entries.map(|entry| entry.map(|(key, value)| (key, value.get()))).collect()
        }

        fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<Self::Value, A::Error> {
            let items = std::iter::from_fn(|| items.next_element::<&RawValue>().transpose());
            items.enumerate().map(|(index, item)| Ok((index.to_string(), item?.get()))).collect()
        }
    }
    serde_json::Deserializer::from_str(node).deserialize_any(Members).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    #[test]
    fn only_the_key_changes() {
        for (before, after) in [
            ("{}\n", "{\n  \"a\": {\n    \"b\": 1\n  }\n}\n"),
            (r#"{"a": {"b": [2], "c": 1e400}}"#, r#"{"a": {"b": 1, "c": 1e400}}"#),
            (r#"{"a": {"b": {"c": 2}}}"#, r#"{"a": {"b": 1}}"#),
            (r#"{"a": {}}"#, r#"{"a": {"b":1}}"#),
            (
                r#"{"z": 1.50, "é": 18446744073709551616}"#,
                r#"{"z": 1.50, "é": 18446744073709551616, "a": {"b":1}}"#,
            ),
            (
                "{\r\n\t\"a\": {\r\n\t\t\"c\": 2\r\n\t}\r\n}",
                "{\r\n\t\"a\": {\r\n\t\t\"c\": 2,\r\n\t\t\"b\": 1\r\n\t}\r\n}",
            ),
            ("{\n\t\"z\": 0\n}", "{\n\t\"z\": 0,\n\t\"a\": {\n\t\t\"b\": 1\n\t}\n}"),
            (" {\n  \"a\": null\n}", " {\n  \"a\": {\n    \"b\": 1\n  }\n}"),
            (r#"{"a": {"b": 2}, "a": {"b": 3}}"#, r#"{"a": {"b": 2}, "a": {"b": 1}}"#),
        ] {
            assert_eq!(set(before, &["a", "b"], &json!(1)), after);
        }
    }

    #[test]
    fn a_removal_takes_its_comma_and_what_it_leaves_empty() {
        for (before, path, after) in [
            (r#"{ "a": 1 , "z": 2 }"#, &["a"][..], r#"{ "z": 2 }"#),
            (r#"{"y": 0, "a": {"b": [1]}, "z": 2}"#, &["a", "b", "0"], r#"{"y": 0, "z": 2}"#),
            (r#"{"a": [1, 2, 3]}"#, &["a", "0"], r#"{"a": [2, 3]}"#),
            (r#"{"a": 1, "z": 2, "a": 3}"#, &["a"], r#"{"z": 2}"#),
            (r#"{"a": {"c": 1}}"#, &["a", "b"], r#"{"a": {"c": 1}}"#),
            ("{\n  \"a\": 1\n}\n", &["a"], "{}\n"),
        ] {
            assert_eq!(remove(before, path), after);
        }
    }

    fn document() -> impl Strategy<Value = Value> {
        let object = |inner: BoxedStrategy<Value>| {
            prop::collection::btree_map("[ab\"é]", inner, 1..4).prop_map(|members| json!(members))
        };
        let leaf = prop_oneof![Just(json!(1.5)), "[,{}\n\" ]{0,4}".prop_map(Value::from)];
        object(leaf.prop_recursive(3, 12, 3, object).boxed())
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn removing_what_was_added_gives_the_same_bytes(mut values in document(), new in document(), layout in 0..3) {
            let before = [values.to_string(), format!("{values:#}\n"), format!("{values:#}").replace('\n', "\r\n")];
            let before = &before[layout as usize];
            let path = if values["a"].is_object() { &["a", "new", "key"][..] } else { &["new", "key"] };
            let after = set(before, path, &new);
            *path.iter().fold(&mut values, |value, key| &mut value[key]) = new;
            prop_assert_eq!(serde_json::from_str::<Value>(&after).unwrap(), values);
            prop_assert_eq!(&remove(&after, path), before);
        }
    }
}
