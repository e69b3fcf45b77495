//! Tells where an agent works, whenever that changes.

use crate::sessions::agents::format::Output;
use crate::sessions::paths;
use plugin_api::{Event, EventKind};

#[derive(Clone, Default)]
pub struct Workplace {
    directory: String,
    branch: String,
}

impl Workplace {
    pub fn directory(&self) -> &str {
        &self.directory
    }

    /// What is empty stays as it was, except that another directory has another branch.
    pub fn update(&mut self, directory: &str, branch: &str, out: &mut Output) {
        let has_moved = !directory.is_empty() && directory != self.directory;
        if !has_moved && (branch.is_empty() || branch == self.branch) {
            return;
        }
        if has_moved {
            directory.clone_into(&mut self.directory);
        }
        branch.clone_into(&mut self.branch);
        let (text, title) = (self.directory.clone(), self.branch.clone());
        out.events.push(Event { text, title, ..Event::new(EventKind::Workplace) });
    }

    pub fn resolve(&self, path: &str) -> String {
        paths::resolve(&self.directory, path)
    }

    /// Tells where the next call starts, if that is not here.
    pub fn call_starts_in(&self, directory: &str, call_id: &str, out: &mut Output) {
        if directory.is_empty() || directory == self.directory {
            return;
        }
        let (text, call_id) = (self.resolve(directory), call_id.to_owned());
        if text != self.directory {
            out.events.push(Event { text, call_id, ..Event::new(EventKind::CallDirectory) });
        }
    }
}
