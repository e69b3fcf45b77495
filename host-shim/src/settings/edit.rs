//! Changes to a settings file, ours or another agent's, which are looked at and then saved in one step.

use super::{SettingsError, file, json_text};
use crate::disk;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

pub(crate) fn save_plugin_choice(path: &Path, name: &str) -> Result<(), SettingsError> {
    let by_hand = |problem| SettingsError(format!("{problem}. Set agent.summarizer.plugin in it by hand."));
    if path.is_symlink() {
        return Err(by_hand(format!("{} cannot be written: it is a symbolic link", path.display())));
    }
    let mut draft = Draft::of_mission_control(path)?;
    draft.set(&["agent", "summarizer", "plugin"], &json!(name));
    draft.write().map_err(by_hand)
}

/// A JSON file and the changes that it is to get. Whatever is not changed keeps its bytes.
pub struct Draft {
    path: PathBuf,
    saved: String,
    text: String,
}

impl Draft {
    /// A missing file is an empty object.
    pub fn open(path: &Path) -> Result<Self, SettingsError> {
        let text = file::read_object(path)?.text;
        Ok(Draft { path: path.to_owned(), saved: text.clone(), text })
    }

    /// Refuses what Mission Control's settings cannot hold, too.
    pub fn of_mission_control(path: &Path) -> Result<Self, SettingsError> {
        file::read(path).and_then(|_| Draft::open(path))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The text as it was read, and as it would be saved.
    pub fn texts(&self) -> (&str, &str) {
        (&self.saved, &self.text)
    }

    pub fn is_changed(&self) -> bool {
        self.saved != self.text
    }

    /// With the changes so far. Null if there is none. An array's keys are its indexes.
    pub fn get(&self, keys: &[&str]) -> Value {
        let values: Value = serde_json::from_str(&self.text).unwrap_or_default();
        let pointer: String = keys.iter().map(|key| format!("/{key}")).collect();
        values.pointer(&pointer).cloned().unwrap_or_default()
    }

    pub fn set(&mut self, keys: &[&str], value: &Value) {
        if self.get(keys) != *value {
            self.text = json_text::set(&self.text, keys, value);
        }
    }

    /// Adds to the end of an array, which it makes if need be.
    pub fn push(&mut self, keys: &[&str], value: &Value) {
        match self.get(keys).as_array().map_or(0, Vec::len) {
            0 => self.set(keys, &json!([value])),
            length => self.set(&[keys, &[&length.to_string()]].concat(), value),
        }
    }

    /// Also removes the objects and arrays that this leaves empty.
    pub fn remove(&mut self, keys: &[&str]) {
        self.text = json_text::remove(&self.text, keys);
    }

    /// The file keeps its permissions, and a link to it stays a link.
    pub fn save(&self) -> Result<(), SettingsError> {
        let path = self.path.display();
        if file::read_object(&self.path)?.text != self.saved {
            return Err(SettingsError(format!(
                "{path} changed meanwhile, so nothing was written. Try again."
            )));
        }
        let written = match self.path.metadata() {
            Ok(file) if file.permissions().readonly() => Err(format!("{path} is read-only")),
            Err(_) if self.path.is_symlink() => Err(format!("{path} is a link to nothing")),
            _ => self.write(),
        };
        written.map_err(|problem| SettingsError(format!("{problem}. Mend that, or make the change by hand.")))
    }

    fn write(&self) -> Result<(), String> {
        let target = self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
        disk::replace(&target, self.text.as_bytes())
            .map_err(|error| format!("{} cannot be written: {}", self.path.display(), disk::cause(&error)))
    }
}
