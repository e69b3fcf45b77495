//! Where a path leads: into the project, to a temporary folder, or elsewhere. It never looks at the disk.

/// Stands for the project's root in a command, where only git knows it.
pub const PROJECT_ROOT: &str = "/<project>";
const TEMPORARY: &[&str] =
    &["/tmp", "/var/tmp", "/var/folders", "/private/tmp", "/private/var/folders", "/dev", "/run/user"];
/// Each folder in one of these is a copy of the project.
const WORKTREE_FOLDERS: &[&str] = &[".claude/worktrees/", ".codex/worktrees/", ".worktrees/"];
const MAX_ROOTS: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    /// Relative to the project's root, which is the empty path.
    Project(String),
    Temporary(String),
    Elsewhere(String),
}

impl Default for Place {
    fn default() -> Self {
        Place::Project(String::new())
    }
}

impl Place {
    /// Absolute unless it is in the project, so that paths of different kinds never contain each other.
    pub fn path(&self) -> &str {
        let (Place::Project(path) | Place::Temporary(path) | Place::Elsewhere(path)) = self;
        path
    }

    pub fn is_project(&self) -> bool {
        matches!(self, Place::Project(_))
    }

    pub fn is_temporary(&self) -> bool {
        matches!(self, Place::Temporary(_))
    }
}

/// The session's directory, and the worktrees that it has worked in.
#[derive(Clone, Debug)]
pub struct Project {
    roots: Vec<String>,
}

impl Project {
    pub fn new(directory: &str) -> Self {
        let is_usable = directory.starts_with('/') && directory != "/";
        Project { roots: vec![if is_usable { join("/", directory) } else { PROJECT_ROOT.into() }] }
    }

    pub fn root(&self) -> &str {
        &self.roots[0]
    }

    /// Takes a directory outside the root for another copy of the project.
    pub fn add_worktree(&mut self, directory: &str) {
        let directory = self.absolute(self.root(), directory);
        let is_new = !self.place(&directory).is_project() && !is_within(self.root(), &directory);
        if is_new && self.roots.len() < MAX_ROOTS {
            self.roots.push(directory);
        }
    }

    /// `path`, as seen from the absolute `base`.
    pub fn absolute(&self, base: &str, path: &str) -> String {
        if let Some(rest) = path.strip_prefix(PROJECT_ROOT) {
            return join(self.root(), rest.trim_start_matches('/'));
        }
        match path.strip_prefix('~') {
            Some(rest) => join(self.home(), rest.trim_start_matches('/')),
            None => join(base, path),
        }
    }

    pub fn place(&self, absolute: &str) -> Place {
        let Some(root) = self.roots.iter().find(|root| is_within(absolute, root)) else {
            let is_temporary = TEMPORARY.iter().any(|folder| is_within(absolute, folder));
            return if is_temporary {
                Place::Temporary(absolute.into())
            } else {
                Place::Elsewhere(absolute.into())
            };
        };
        let path = absolute[root.len()..].trim_start_matches('/');
        let in_worktree = WORKTREE_FOLDERS.iter().find_map(|folder| path.strip_prefix(folder));
        Place::Project(
            in_worktree.map_or(path, |rest| rest.split_once('/').map_or("", |(_, path)| path)).into(),
        )
    }

    /// A log does not name the home folder, but most projects lie in it.
    fn home(&self) -> &str {
        let root = self.root();
        let depth = if root.starts_with("/home/") || root.starts_with("/Users/") { 2 } else { 1 };
        &root[..root.match_indices('/').nth(depth).map_or(root.len(), |(index, _)| index)]
    }
}

/// `path` as seen from `base`, without `.` and with `..` applied. `~` counts as a root.
pub fn join(base: &str, path: &str) -> String {
    let base = if path.starts_with(['/', '~']) { "" } else { base };
    let mut joined = String::with_capacity(base.len() + path.len() + 1);
    joined.extend((base.starts_with('/') || path.starts_with('/')).then_some('/'));
    let root = joined.len();
    // Searching for one character is slower than for any of several, where the parts are this short.
    for part in base.split(['/']).chain(path.split(['/'])) {
        let last = || joined.rfind('/').map_or(0, |slash| slash + 1);
        match part {
            "" | "." => {}
            ".." if !matches!(&joined[last()..], "" | "..") => {
                joined.truncate(last().saturating_sub(1).max(root))
            }
            part => {
                joined.extend((joined.len() > root).then_some('/'));
                joined.push_str(part);
            }
        }
    }
    joined
}

/// Whether `path` is `folder` or lies in it. The empty folder holds every relative path.
pub fn is_within(path: &str, folder: &str) -> bool {
    match path.strip_prefix(folder) {
        Some(rest) if folder.is_empty() => !rest.starts_with('/'),
        Some(rest) => rest.is_empty() || rest.starts_with('/'),
        None => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dots_are_applied_as_far_as_the_path_goes() {
        for (base, path, joined) in [
            ("/a/b", "../c/./d/", "/a/c/d"),
            ("/a", "..", "/"),
            ("/a", "../../b", "/../b"),
            ("a", "..", ""),
            ("a", "../../../b/c/..", "../../b"),
            ("a//b", "~/c", "~/c"),
            ("", "", ""),
        ] {
            assert_eq!(join(base, path), joined, "{base} {path}");
        }
    }

    #[test]
    fn a_path_is_placed_however_it_is_spelled() {
        let mut project = Project::new("/home/dev/shop");
        project.add_worktree("/home/dev/shop-fix");
        let place = |path| project.place(&project.absolute("/home/dev/shop/web", path));
        for path in ["../a.py", "~/shop/a.py", "/home/dev/shop-fix/a.py", "../.claude/worktrees/x/./a.py"] {
            assert_eq!(place(path), Place::Project("a.py".into()), "{path}");
        }
        assert_eq!(place("/tmp/a"), Place::Temporary("/tmp/a".into()));
        assert_eq!(place("../../shopping"), Place::Elsewhere("/home/dev/shopping".into()));
        assert!(Project::new("/tmp/shop").place("/tmp/shop/a").is_project());
    }
}
