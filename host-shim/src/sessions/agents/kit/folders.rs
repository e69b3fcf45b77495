//! Looks through agents' folders.

use crate::sessions::agents::format::Log;
use crate::sessions::json::split;
use crate::sessions::sources::{self, Step};
use std::fs::{File, Metadata};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

/// The folder that an environment variable names.
pub fn named_by(variable: &str) -> Option<PathBuf> {
    std::path::absolute(std::env::var_os(variable)?).ok()
}

/// A folder named by an environment variable, else one under the user's home.
pub fn agent_home(variable: &str, default: &str) -> Option<PathBuf> {
    named_by(variable).or_else(|| Some(std::env::home_dir()?.join(default)))
}

/// A folder's entries, in order.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    paths
}

/// A log's records, each read only when it is asked for.
pub fn opening_records(log: &Path) -> impl Iterator<Item = String> + use<> {
    let mut source = Some(sources::open(log));
    let step = move || {
        let mut texts = Vec::new();
        let step = source.as_mut()?.step(&mut |records| {
            texts.extend(
                records.iter().flat_map(|record| &record.text).map(|text| split::trim(text).to_owned()),
            )
        });
        source.take_if(|_| !matches!(step, Ok(Step::More)));
        Some(texts)
    };
    std::iter::from_fn(step).flatten()
}

/// At most this many of a log's last bytes.
pub fn tail_of(log: &Path, bytes: u64) -> Option<Vec<u8>> {
    // Opening a pipe would block for ever.
    let length = log.metadata().ok().filter(Metadata::is_file)?.len();
    let (mut file, mut tail) = (File::open(log).ok()?, Vec::new());
    file.seek(SeekFrom::Start(length.saturating_sub(bytes))).ok()?;
    file.take(bytes).read_to_end(&mut tail).ok()?;
    Some(tail)
}

pub fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// The logs named `<prefix><id>.jsonl` in these folders: all, or the one that changed.
pub fn logs_in(folders: impl FnOnce() -> Vec<PathBuf>, prefix: &str, changed: Option<&Path>) -> Vec<Log> {
    let log = |path: PathBuf| {
        let id = name_of(&path).strip_prefix(prefix)?.strip_suffix(".jsonl")?.to_owned();
        Some(Log { path, id })
    };
    match changed.filter(|path| !path.is_dir()) {
        Some(file) => {
            let is_inside = |_: &Log| folders().iter().any(|folder| file.parent() == Some(folder));
            log(file.to_owned()).filter(is_inside).into_iter().collect()
        }
        None => folders().iter().flat_map(|folder| entries(folder)).filter_map(log).collect(),
    }
}

/// Whether a name that was made from a directory's path may be that of one of these trees or of a
/// directory in it. Only ASCII letters and digits are compared, since the rest is spelled variously.
pub fn may_spell(name: &str, is_cut: bool, trees: Option<&[PathBuf]>) -> bool {
    let letters = |text: &str| text.chars().filter(char::is_ascii_alphanumeric).collect::<String>();
    let name = letters(name);
    trees.is_none_or(|trees| {
        let mut trees = trees.iter().map(|tree| letters(&tree.to_string_lossy()));
        trees.any(|tree| name.starts_with(&tree) || is_cut && tree.starts_with(&name))
    })
}
