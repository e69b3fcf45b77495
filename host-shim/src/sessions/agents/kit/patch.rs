//! The patch format that OpenAI's models write, in whichever agent.

use crate::sessions::paths;
use plugin_api::{FileAction, FileTouch};

/// The files that a patch names.
pub fn patched_files(patch: &str, directory: &str) -> Vec<FileTouch> {
    let mut files: Vec<FileTouch> = Vec::new();
    for (verb, path) in patch.lines().filter_map(|line| line.strip_prefix("*** ")?.split_once(": ")) {
        let path = paths::resolve(directory, path.trim());
        match (verb, files.last_mut()) {
            ("Add File", _) => files.push(FileTouch::new(FileAction::Written, path)),
            ("Update File", _) => files.push(FileTouch::new(FileAction::Edited, path)),
            ("Delete File", _) => files.push(FileTouch::new(FileAction::Deleted, path)),
            ("Move to", Some(file)) if file.path != path => {
                (file.action, file.moved_to) = (FileAction::Moved, path)
            }
            _ => {}
        }
    }
    files
}

/// A title for a call that touches these files.
pub fn title_of(files: &[FileTouch], directory: &str) -> String {
    files.iter().map(|file| paths::display(directory, &file.path)).collect::<Vec<_>>().join(", ")
}
