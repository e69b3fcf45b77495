//! Asks git about a session's work tree, here or in the background.

use super::WorkTree;
use crate::sessions::{self, Repository, Session};
use crate::{Folders, Waker};
use once_cell::sync::Lazy;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

type GitJob = Box<dyn FnOnce() + Send>;

/// One thread asks for all sessions, so that a board never starts a crowd of gits.
static JOBS: Lazy<Sender<GitJob>> = Lazy::new(|| {
    let (sender, jobs) = mpsc::channel::<GitJob>();
    thread::spawn(move || jobs.into_iter().for_each(|job| job()));
    sender
});

pub(in crate::brief) struct GitSubject {
    pub directory: PathBuf,
    pub tested_at_ms: i64,
    /// Where to look for a newer session, unless this one is known to be the newest.
    pub unless_outdated: Option<(Folders, Session)>,
}

impl GitSubject {
    /// `None` also when a newer session works there, whose doing the work tree's state would be.
    pub fn read(&self) -> Option<WorkTree> {
        let root = work_tree_of(&self.directory)?;
        if let Some((folders, session)) = &self.unless_outdated {
            let modified = |session: &Session| session.path.metadata().and_then(|log| log.modified()).ok();
            let newest = sessions::newest(&Folders { project: self.directory.clone(), ..folders.clone() });
            let outdates = |other: Session| {
                other.id != session.id
                    && modified(&other) > modified(session)
                    && work_tree_of(&other.directory).as_ref() == Some(&root)
            };
            if newest.is_some_and(outdates) {
                return None;
            }
        }
        WorkTree::read(&root, self.tested_at_ms)
    }
}

fn work_tree_of(directory: &Path) -> Option<PathBuf> {
    Some(Repository::of(directory)?.work_tree)
}

/// A question to git that is under way.
pub(in crate::brief) struct GitInquiry(Receiver<Option<WorkTree>>);

impl GitInquiry {
    pub fn begin(subject: GitSubject, waker: Waker) -> Self {
        let (sender, answer) = mpsc::channel();
        // The thread never ends, so it takes every job.
        let _ = JOBS.send(Box::new(move || _ = sender.send(subject.read()).map(|()| waker())));
        GitInquiry(answer)
    }

    /// `Some` once git has been asked, whatever came of it.
    pub fn answer(&self) -> Option<Option<WorkTree>> {
        self.0.try_recv().ok()
    }
}
