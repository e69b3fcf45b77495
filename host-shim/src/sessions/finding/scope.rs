//! Which sessions belong to a project.

use super::repository::Repository;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// The working directory, and its repository with all worktrees.
    Project,
    Everywhere,
}

/// How near a session's directory is, nearest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Nearness {
    Here,
    WorkTree,
    Repository,
    Elsewhere,
}

pub struct Neighbourhood {
    project: PathBuf,
    repository: Option<Repository>,
    trees: Vec<PathBuf>,
    known: HashMap<PathBuf, Nearness>,
}

impl Neighbourhood {
    pub fn of(project: &Path) -> Self {
        let repository = Repository::of(project);
        let mut trees = repository.as_ref().map(Repository::work_trees).unwrap_or_default();
        trees.push(project.to_owned());
        Neighbourhood { project: project.to_owned(), repository, trees, known: HashMap::new() }
    }

    /// Every directory that is not elsewhere lies in one of these.
    pub fn trees(&self) -> &[PathBuf] {
        &self.trees
    }

    pub fn nearness(&mut self, directory: &Path) -> Nearness {
        if let Some(known) = self.known.get(directory) {
            return *known;
        }
        let nearness = self.measure(directory);
        self.known.insert(directory.to_owned(), nearness);
        nearness
    }

    fn measure(&self, directory: &Path) -> Nearness {
        if directory == self.project || directory.canonicalize().is_ok_and(|real| real == self.project) {
            return Nearness::Here;
        }
        let Some(ours) = &self.repository else { return Nearness::Elsewhere };
        // A worktree may have been removed since.
        match directory.ancestors().find(|folder| folder.exists()).and_then(Repository::of) {
            Some(theirs) if theirs.work_tree == ours.work_tree && directory.exists() => Nearness::WorkTree,
            Some(theirs) if theirs.root == ours.root => Nearness::Repository,
            None if self.trees.iter().any(|tree| directory.starts_with(tree)) => Nearness::Repository,
            _ => Nearness::Elsewhere,
        }
    }
}
