//! Each project's own settings, plugin and trust.

use crate::sessions::Session;
use crate::{Setup, Waker};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub(super) struct Projects {
    /// The user's settings alone, for a session whose directory is not on this machine.
    nowhere: Setup,
    known: HashMap<PathBuf, Setup>,
    waker: Waker,
}

impl Projects {
    pub fn new(setup: &Setup, waker: Waker) -> Self {
        let mut nowhere = setup.for_project(&setup.folders().home);
        nowhere.watch(waker.clone());
        Projects { nowhere, known: HashMap::new(), waker }
    }

    pub fn setup_of(&mut self, session: &Session) -> &Setup {
        let directory = &session.directory;
        if !self.known.contains_key(directory) && directory.is_absolute() && directory.is_dir() {
            let mut setup = self.nowhere.for_project(directory);
            setup.watch(self.waker.clone());
            self.known.insert(directory.clone(), setup);
        }
        self.get(directory)
    }

    pub fn get(&self, directory: &Path) -> &Setup {
        self.known.get(directory).unwrap_or(&self.nowhere)
    }

    /// Returns whether any project's setup is different.
    pub fn refresh(&mut self) -> bool {
        self.known
            .values_mut()
            .chain([&mut self.nowhere])
            .fold(false, |changed, setup| setup.refresh() | changed)
    }
}
