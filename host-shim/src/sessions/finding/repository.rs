//! The git repository that a directory lies in, read from its files without running git.

use crate::disk;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repository {
    /// That of its main work tree. Not yet sanitized, nor is the branch.
    pub name: String,
    /// The main work tree, which all of its worktrees share; for a bare repository, its folder.
    pub root: PathBuf,
    /// The one that the directory lies in.
    pub work_tree: PathBuf,
    /// Checked out there now; empty for a detached head.
    pub branch: String,
    /// When it was checked out, or later.
    pub checked_out: Option<SystemTime>,
    common_folder: PathBuf,
}

impl Repository {
    pub fn of(directory: &Path) -> Option<Self> {
        let directory = directory.canonicalize().ok().filter(|_| directory.is_absolute())?;
        let (work_tree, own_folder) =
            directory.ancestors().find_map(|tree| Some((tree, git_folder(tree)?)))?;
        let common = first_line(&own_folder.join("commondir"))
            .and_then(|path| own_folder.join(path).canonicalize().ok());
        let root = match &common {
            None => work_tree,
            Some(common) if common.file_name()?.as_encoded_bytes().starts_with(b".") => common.parent()?,
            Some(bare) => bare,
        };
        let head = first_line(&own_folder.join("HEAD")).unwrap_or_default();
        // A repository with reference tables has this in the place of a branch.
        let branch = head.strip_prefix("ref: refs/heads/").filter(|branch| *branch != ".invalid");
        let name = root.file_name().unwrap_or_default().to_string_lossy();
        Some(Repository {
            name: name.strip_suffix(".git").unwrap_or(&name).to_owned(),
            root: root.to_owned(),
            work_tree: work_tree.to_owned(),
            branch: branch.unwrap_or_default().to_owned(),
            checked_out: own_folder.join("HEAD").metadata().and_then(|head| head.modified()).ok(),
            common_folder: common.clone().unwrap_or(own_folder),
        })
    }

    /// The main one and each linked one.
    pub(super) fn work_trees(&self) -> Vec<PathBuf> {
        let linked = self.common_folder.join("worktrees").read_dir().into_iter().flatten().flatten();
        let tree = |about: PathBuf| {
            let named = about.join(first_line(&about.join("gitdir"))?);
            Some(named.parent()?.canonicalize().unwrap_or(named.parent()?.to_owned()))
        };
        let mut trees: Vec<_> = linked.filter_map(|entry| tree(entry.path())).collect();
        trees.extend([self.root.clone(), self.work_tree.clone()]);
        trees
    }
}

/// In a linked worktree or a submodule, `.git` is a file that names the folder.
fn git_folder(tree: &Path) -> Option<PathBuf> {
    let entry = tree.join(".git");
    // Codex's sandbox leaves an empty one in each folder that it may write to, such as /tmp.
    if entry.is_dir() {
        return entry.join("HEAD").exists().then_some(entry);
    }
    Some(tree.join(first_line(&entry)?.strip_prefix("gitdir: ")?))
}

fn first_line(file: &Path) -> Option<String> {
    Some(String::from_utf8_lossy(&disk::read(file, 1).ok()?).lines().next()?.trim().to_owned())
}
