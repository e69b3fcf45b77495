//! Typed access to the merged settings, with errors that name file, key and remedy.

use log_text::excerpt;
use plugin_api::Settings;
use serde_json::{Map, Value};

pub const DEFAULT: &str = "the default";

pub struct Tree {
    values: Value,
    origins: Map<String, Value>,
}

impl Tree {
    /// A host with nothing to say may pass empty strings.
    pub fn new(settings: &Settings) -> Self {
        Tree {
            values: serde_json::from_str(&settings.json).unwrap_or_default(),
            origins: serde_json::from_str(&settings.origins).unwrap_or_default(),
        }
    }

    /// The value at a dotted key, even if it is `null`.
    pub fn raw(&self, key: &str) -> Option<&Value> {
        key.split('.').try_fold(&self.values, |value, name| value.get(name))
    }

    /// The file or option that set this key, or something below it.
    pub fn origin(&self, key: &str) -> Option<&str> {
        let below = format!("{key}.");
        let near =
            || self.origins.iter().find(|(name, _)| name.starts_with(&below)).map(|(_, origin)| origin);
        self.origins.get(key).or_else(near)?.as_str()
    }

    /// `complaint` follows the key, and holds the remedy.
    pub fn error(&self, key: &str, complaint: &str) -> String {
        // A missing key belongs in the file that holds its neighbours.
        let mut keys = std::iter::successors(Some(key), |key| Some(key.rsplit_once('.')?.0));
        let place = keys.find_map(|key| self.origin(key)).unwrap_or("settings.json");
        format!("{place}: {key} {complaint}")
    }

    /// `null` counts as absent, which is how a project clears a global value.
    pub fn read<'a, T>(
        &'a self,
        key: &str,
        expected: &str,
        convert: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Result<Option<T>, String> {
        let Some(value) = self.raw(key).filter(|value| !value.is_null()) else { return Ok(None) };
        convert(value).map(Some).ok_or_else(|| {
            let is_quoted_literal = value.as_str().is_some_and(|text| text.parse::<Value>().is_ok());
            let hint = if is_quoted_literal { ", without quotes" } else { "" };
            self.error(key, &format!("must be {expected}{hint}."))
        })
    }

    pub fn object(&self, key: &str) -> Result<Option<&Map<String, Value>>, String> {
        self.read(key, "an object in braces", Value::as_object)
    }

    pub fn flag(&self, key: &str) -> Result<Option<bool>, String> {
        self.read(key, "true or false", Value::as_bool)
    }

    /// Trimmed, and possibly empty.
    pub fn text(&self, key: &str) -> Result<Option<&str>, String> {
        self.read(key, "text in double quotes", |value| value.as_str().map(str::trim))
    }

    pub fn choice(&self, key: &str, choices: &[&'static str]) -> Result<Option<&'static str>, String> {
        let Some(value) = self.raw(key).filter(|value| !value.is_null()) else { return Ok(None) };
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let found = choices.iter().find(|choice| **choice == text).copied();
        found.map(Some).ok_or_else(|| self.error(key, &not_among(&text, choices)))
    }
}

/// Completes "<key> …".
pub fn not_among(text: &str, choices: &[&str]) -> String {
    let guess =
        nearest(text, choices).map(|choice| format!(" Did you mean \"{choice}\"?")).unwrap_or_default();
    format!("cannot be \"{}\".{guess} Use one of: {}.", excerpt(text, 40), choices.join(", "))
}

/// The choice that was probably meant: a slip of case, punctuation or a letter or two, or its start.
pub fn nearest<'a>(text: &str, choices: &[&'a str]) -> Option<&'a str> {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let typed = letters(text);
    let distance = |choice: &str| match letters(choice) {
        choice if choice != typed && typed.len() >= 3 && choice.contains(&typed) => 1,
        choice => strsim::damerau_levenshtein(&typed, &choice),
    };
    let (distance, choice) =
        choices.iter().map(|choice| (distance(choice), *choice)).min_by_key(|pair| pair.0)?;
    (distance <= (typed.len() / 3).min(2)).then_some(choice)
}
