//! Reads one settings file.

use super::SettingsError;
use crate::disk;
use serde_json::Value;
use std::io::ErrorKind;
use std::path::Path;

pub(super) struct SettingsFile {
    /// Without a byte-order mark.
    pub text: String,
    /// Always an object.
    pub values: Value,
}

/// One of Mission Control's. A missing file is an empty object.
pub(super) fn read(path: &Path) -> Result<SettingsFile, SettingsError> {
    let file = read_object(path)?;
    for key in ["agent", "agent.summarizer", "providers"] {
        let value = key.split('.').fold(&file.values, |value, key| &value[key]);
        if !matches!(value, Value::Object(_) | Value::Null) {
            return Err(SettingsError(format!(
                "{} has a value for {key} that is not an object. Write it as {{…}}, or remove it.",
                path.display()
            )));
        }
    }
    Ok(file)
}

/// Any agent's. A missing file is an empty object.
pub(super) fn read_object(path: &Path) -> Result<SettingsFile, SettingsError> {
    let problem = |what: String| SettingsError(format!("{} {what}", path.display()));
    let bytes = match disk::read(path, 1) {
        Ok(bytes) => bytes,
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            b"{}\n".into()
        }
        Err(error) => {
            return Err(problem(format!("cannot be read: {}. Repair or remove it.", disk::cause(&error))));
        }
    };
    parse(&bytes).map_err(problem)
}

fn parse(bytes: &[u8]) -> Result<SettingsFile, String> {
    let text = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    let text = text.ok_or("is not UTF-8 text. Save it as UTF-8.")?.trim_start_matches('\u{FEFF}');
    // An editor may be halfway through saving, so this must not pass for a file with no settings.
    if text.trim().is_empty() {
        return Err("is empty. Write {} in it, or remove it.".into());
    }
    let values: Value = serde_json::from_str(text).map_err(|error| {
        let (line, column, message) = (error.line(), error.column(), error.to_string());
        let cause = message.split(" at line ").next().unwrap_or_default();
        format!(
            "is not valid JSON at line {line}, column {column}: {cause}. \
             Correct it there; comments and trailing commas are not allowed."
        )
    })?;
    if !values.is_object() {
        return Err("does not hold a JSON object. Put the settings between { and }.".into());
    }
    Ok(SettingsFile { text: text.to_owned(), values })
}
