//! A plugin is named after its file.

use std::path::{Path, PathBuf};

/// The plugin in effect when none is chosen.
pub const DEFAULT: &str = "summarizer";

/// The summarizer's folder for the sessions whose stock Summary pane is served.
pub const SERVED: &str = "served";

const EXTENSIONS: [&str; 2] = [".so", ".dylib"];

pub fn has_extension(name: &str) -> bool {
    EXTENSIONS.iter().any(|extension| name.ends_with(extension))
}

/// `summarizer`, for `libsummarizer_plugin.so` and each shorter spelling.
fn short(name: &str) -> &str {
    fn without<'a>(name: &'a str, endings: [&str; 2]) -> &'a str {
        let rest = endings.iter().find_map(|ending| name.strip_suffix(ending));
        rest.filter(|rest| !rest.is_empty()).unwrap_or(name)
    }
    let name = without(without(name, EXTENSIONS), ["_plugin", "-plugin"]);
    name.strip_prefix("lib").filter(|rest| !rest.is_empty()).unwrap_or(name)
}

pub fn of_file(file: &Path) -> String {
    short(&file.file_name().unwrap_or_default().to_string_lossy()).to_owned()
}

/// Whether what a person wrote means the plugin `name`.
pub fn matches(name: &str, spelling: &str) -> bool {
    name == spelling || name == short(spelling)
}

/// The plugin files in a folder, in alphabetical order.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let is_plugin = |name: &str| has_extension(name) && !name.starts_with('.');
    let mut files: Vec<_> = entries
        .filter(|entry| is_plugin(&entry.file_name().to_string_lossy()))
        .map(|entry| entry.path())
        .collect();
    files.sort();
    files
}

/// A folder name that no other plugin gets, and that no file or folder of the summarizer has.
pub fn storage_folder(name: &str) -> String {
    if ["companion", SERVED].iter().any(|taken| name.eq_ignore_ascii_case(taken)) {
        return format!("{name}.plugin");
    }
    let escape = |byte: u8| match byte {
        b'-' | b'_' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    name.bytes().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_file_gives_its_name() {
        for spelling in
            ["libsummarizer_plugin.so", "libsummarizer_plugin.dylib", "summarizer-plugin", DEFAULT]
        {
            assert_eq!(of_file(&Path::new("/plugins").join(spelling)), DEFAULT);
            assert!(matches(DEFAULT, spelling));
        }
        assert_eq!(of_file(Path::new("lib.so")), "lib");
        assert!(matches(&of_file(Path::new("liblibrary.so")), "library"));
    }

    #[test]
    fn storage_folders_stay_inside_and_apart() {
        let folders = ["turns", "..", "a b", "a%20b", "companion", "companion.plugin"].map(storage_folder);
        assert_eq!(
            folders,
            ["turns", "%2E%2E", "a%20b", "a%2520b", "companion.plugin", "companion%2Eplugin"]
        );
    }
}
