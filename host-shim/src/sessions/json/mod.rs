//! Lazy, forgiving access to a record.
//!
//! Most of a log is file bodies that nobody needs, so values stay unparsed until asked for. A value
//! that is missing, or of another type than a reader expects, is simply empty.

mod ends;
mod scan;
pub mod split;

use scan::Scanner;
use serde::de::{Deserialize, Deserializer, Visitor};
use std::borrow::Cow;
use std::fmt;

#[derive(Clone, Copy, Default)]
pub struct Raw<'a>(Option<&'a str>);

impl<'a> Raw<'a> {
    /// The value as the record spells it.
    pub fn source(self) -> &'a str {
        self.0.unwrap_or("null")
    }

    pub fn is_present(self) -> bool {
        self.source() != "null"
    }

    pub fn is_string(self) -> bool {
        self.source().starts_with('"')
    }

    pub fn text(self) -> Cow<'a, str> {
        let source = self.source();
        match source.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            None => Cow::Borrowed(""),
            Some(inner) if memchr::memchr(b'\\', inner.as_bytes()).is_none() => Cow::Borrowed(inner),
            Some(_) => serde_json::from_str::<Lossy>(source).map_or(Cow::Borrowed(""), |text| text.0),
        }
    }

    pub fn string(self) -> String {
        self.text().into_owned()
    }

    /// A string or a number, as text.
    pub fn id(self) -> String {
        self.int().map_or_else(|| self.string(), |number| number.to_string())
    }

    pub fn int(self) -> Option<i64> {
        self.source().parse().ok()
    }

    pub fn exit_code(self) -> Option<i32> {
        self.source().parse().ok()
    }

    pub fn is_true(self) -> bool {
        self.source() == "true"
    }

    /// Milliseconds since 1970, or 0.
    pub fn time(self) -> i64 {
        self.text().parse::<jiff::Timestamp>().map_or(0, |time| time.as_millisecond())
    }

    pub fn object(self) -> Object<'a> {
        Object::parse(self.source()).unwrap_or_default()
    }

    pub fn items(self) -> Vec<Raw<'a>> {
        let mut items = Vec::new();
        Scanner::new(self.source())
            .list(*b"[]", |scanner| scanner.value().map(|item| items.push(Raw(Some(item)))));
        items
    }

    pub fn objects(self) -> impl Iterator<Item = Object<'a>> {
        let mut objects = Vec::new();
        Scanner::new(self.source()).list(*b"[]", |scanner| {
            let start = scanner.clone();
            let object = Object::scan(scanner, &[], &mut []).or_else(|| {
                *scanner = start;
                scanner.value().map(|_| Object::default())
            });
            object.map(|object| objects.push(object))
        });
        objects.into_iter()
    }

    /// A message's content: a string, or the `text` of a list of blocks.
    pub fn content(self) -> String {
        if self.is_string() {
            return self.string();
        }
        let texts = self.objects().map(|block| block.get("text").text()).filter(|text| !text.is_empty());
        texts.collect::<Vec<_>>().join("\n")
    }

    pub fn or(self, other: Self) -> Self {
        if self.is_present() { self } else { other }
    }
}

#[derive(Default)]
pub struct Object<'a>(Vec<(Cow<'a, str>, Raw<'a>)>);

impl<'a> Object<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        Self::parse_along(text, []).map(|(object, _)| object)
    }

    /// Also gives the objects along a path of keys, in the same pass over the text.
    pub fn parse_along<const N: usize>(text: &'a str, path: [&str; N]) -> Option<(Self, [Self; N])> {
        let (mut scanner, mut inner) = (Scanner::new(text), std::array::from_fn(|_| Object::default()));
        let object = Object::scan(&mut scanner, &path, &mut inner)?;
        scanner.peek().is_none().then_some((object, inner))
    }

    fn scan(scanner: &mut Scanner<'a>, path: &[&str], inner: &mut [Self]) -> Option<Self> {
        let mut entries = Vec::with_capacity(if scanner.peek()? == b'{' { 16 } else { 0 });
        scanner.list(*b"{}", |scanner| {
            let key = match scanner.plain_key() {
                Some(key) => Cow::Borrowed(key),
                None => Some(Raw(scanner.value())).filter(|key| key.is_string() && scanner.eat(b':'))?.text(),
            };
            let value = match inner.split_first_mut() {
                Some((next, rest)) if key == path[0] && scanner.peek()? == b'{' => scanner
                    .span(|scanner| Object::scan(scanner, &path[1..], rest).map(|object| *next = object))?,
                _ => scanner.value()?,
            };
            entries.push((key, Raw(Some(value))));
            Some(())
        })?;
        Some(Object(entries))
    }

    pub fn get(&self, key: &str) -> Raw<'a> {
        self.0.iter().find(|(name, _)| name == key).map_or_else(Raw::default, |(_, value)| *value)
    }

    /// The first of these keys that holds text.
    pub fn first_text(&self, keys: &[&str]) -> String {
        keys.iter()
            .map(|key| self.get(key).text())
            .find(|text| !text.is_empty())
            .unwrap_or_default()
            .into_owned()
    }

    /// The value at a path of keys.
    pub fn at(&self, path: &[&str]) -> Raw<'a> {
        let Some((first, rest)) = path.split_first() else { return Raw::default() };
        rest.iter().fold(self.get(first), |value, key| value.object().get(key))
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, Raw<'a>)> {
        self.0.iter().map(|(name, value)| (name.as_ref(), *value))
    }
}

/// A string read as bytes, which is how serde_json accepts a lone surrogate.
struct Lossy<'a>(Cow<'a, str>);

impl<'de> Deserialize<'de> for Lossy<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Bytes;
        impl<'de> Visitor<'de> for Bytes {
            type Value = Lossy<'de>;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a string")
            }

            fn visit_borrowed_bytes<E>(self, bytes: &'de [u8]) -> Result<Self::Value, E> {
                Ok(Lossy(lossy(bytes)))
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self::Value, E> {
                Ok(Lossy(lossy(bytes).into_owned().into()))
            }
        }
        deserializer.deserialize_bytes(Bytes)
    }
}

/// `from_utf8_lossy`, with the much faster check first.
pub fn lossy(bytes: &[u8]) -> Cow<'_, str> {
    simdutf8::basic::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::{Map, Value};

    fn objects() -> impl Strategy<Value = Map<String, Value>> {
        let text = r#"[a"\\{}\[\],: é\n]{0,40}"#;
        let leaf =
            prop_oneof![Just(Value::Null), any::<f64>().prop_map(Value::from), text.prop_map(Value::from)];
        let members = move |inner| prop::collection::vec((text, inner), 0..4).prop_map(Map::from_iter);
        let value = leaf.prop_recursive(4, 24, 4, move |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
                members(inner).prop_map(Value::from)
            ]
        });
        members(value.boxed())
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_string_ends_where_serde_json_says(text in r#"(["\\]{0,3}a{0,40}){0,12}"#) {
            let source = Value::from(text).to_string();
            let followed = format!(r#"{source},"{}""#, "a".repeat(50));
            prop_assert_eq!(Scanner::new(&followed).value(), Some(source.as_str()));
        }

        #[test]
        fn the_scanner_agrees_with_serde_json_and_takes_no_torn_record(map in objects(), pretty: bool) {
            let record = serde_json::json!({"payload": map});
            let text = if pretty { format!("{record:#}") } else { record.to_string() };
            let (_, [payload]) = Object::parse_along(&text, ["payload"]).unwrap();
            let read = payload.entries().map(|(key, raw)| (key.to_owned(), serde_json::from_str(raw.source()).unwrap()));
            prop_assert_eq!(&Value::from_iter::<Vec<(String, Value)>>(read.collect()), &record["payload"]);
            for torn in text.char_indices().skip(1).map(|(end, _)| &text[..end]) {
                prop_assert!(Object::parse(torn).is_none());
                let glued = format!(r#"{torn}{{"a":{{"b":"c"}}}}"#);
                prop_assert!(Object::parse(&glued).is_none(), "{glued}");
            }
        }
    }
}
