use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("{path} cannot be read: {1}. Check the file and its permissions, then start again. `mc-rail summarize --fresh` does without it.", path = .0.display())]
    Unreadable(PathBuf, io::Error),
    #[error("Summaries cannot be saved to {path}: {1}. {remedy}, then start again; nothing is lost. `mc-rail summarize --fresh` needs no storage.", path = .0.display(), remedy = remedy(.1))]
    Unwritable(PathBuf, io::Error),
    #[error("{} is a symbolic link, which summaries never follow. Put a real one in its place, then start again.", .0.display())]
    Link(PathBuf),
    #[error("{path} has format version {1}, from a later release. Update the summarizer to add to it, or use `mc-rail summarize --fresh`.", path = .0.display())]
    Newer(PathBuf, u64),
}

impl StoreError {
    pub(super) fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |error| StoreError::Unreadable(path.to_owned(), error)
    }

    pub(super) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |error| StoreError::Unwritable(path.to_owned(), error)
    }
}

fn remedy(error: &io::Error) -> &'static str {
    use io::ErrorKind::{FileTooLarge, PermissionDenied, QuotaExceeded, ReadOnlyFilesystem, StorageFull};
    match error.kind() {
        StorageFull | QuotaExceeded | FileTooLarge => "Make room",
        PermissionDenied | ReadOnlyFilesystem => "Make it writable, or set MC_HOME to a folder that is",
        _ => "Check that path",
    }
}
