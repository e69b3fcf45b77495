//! Runs git so that it takes no lock, and runs no program that a repository configures.

use std::io::Read;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

/// How long git may stay silent.
const PATIENCE: Duration = Duration::from_secs(2);
const MAX_OUTPUT: u64 = 16 << 20;

/// Set when git itself runs us, as from a hook, and then they name another repository.
const INHERITED: &[&str] = &["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_CONFIG"];

pub(super) struct SafeGit<'a> {
    root: &'a Path,
    /// Settings that outrank the repository's.
    overrides: Vec<String>,
    pub has_remote: bool,
}

impl<'a> SafeGit<'a> {
    pub fn in_work_tree(root: &'a Path) -> Option<Self> {
        let overrides = vec!["core.fsmonitor=".into(), "core.hooksPath=/dev/null".into()];
        let mut git = SafeGit { root, overrides, has_remote: false };
        for key in git.records(&["config", "--list", "--name-only", "-z"])? {
            git.has_remote |= key.starts_with("remote.") && key.ends_with(".url");
            // To see whether a file changed, git passes it through its filter.
            if key.starts_with("filter.") {
                if key.contains(['=', char::REPLACEMENT_CHARACTER]) {
                    return None; // It cannot be named, and so not be switched off.
                }
                git.overrides.push(format!("{key}="));
            }
        }
        Some(git)
    }

    /// The output, split at each NUL.
    pub fn records(&self, arguments: &[&str]) -> Option<Vec<String>> {
        let (ours, theirs) = UnixStream::pair().ok()?;
        ours.set_read_timeout(Some(PATIENCE)).ok()?;
        let mut child = self.command(arguments).stdout(OwnedFd::from(theirs)).spawn().ok()?;
        let mut output = Vec::new();
        let is_whole =
            ours.take(MAX_OUTPUT).read_to_end(&mut output).is_ok_and(|read| (read as u64) < MAX_OUTPUT);
        if !is_whole {
            // Fails only if it has ended already.
            let _ = child.kill();
        }
        let succeeded = child.wait().ok()?.success() && is_whole;
        let output = String::from_utf8_lossy(&output);
        succeeded.then(|| output.split_terminator('\0').map(str::to_owned).collect())
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.args(["--no-optional-locks", "--no-pager", "-C"]).arg(self.root);
        command.args(self.overrides.iter().flat_map(|setting| ["-c", setting])).args(arguments);
        // A partial clone would fetch what it lacks, through the repository's own ssh command.
        command.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "");
        INHERITED.iter().for_each(|name| _ = command.env_remove(name));
        command.stdin(Stdio::null()).stderr(Stdio::null());
        command
    }
}
