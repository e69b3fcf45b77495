//! What git knows of a work tree, and a log cannot.

mod command;
mod inquiry;

pub(super) use inquiry::{GitInquiry, GitSubject};

use crate::text::counted;
use command::SafeGit;
use plugin_api::{Row, RowKind, RowStatus};
use std::collections::BTreeSet;
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

/// A log's times may be rounded down to the second.
const CLOCK_SLACK_MS: u64 = 1000;
/// Of the commits since a test run, the newest are searched for changed files.
const MAX_COMMITS: &str = "--max-count=200";
const MAX_ITEMS: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct WorkTree {
    /// Empty when `HEAD` is detached.
    pub branch: String,
    uncommitted: Vec<String>,
    /// Commits that no remote has. 0 where there is no remote.
    unpushed: usize,
    /// Code that was written after the last test run.
    untested: Vec<String>,
}

impl WorkTree {
    /// `None` if git is missing, refuses the repository or takes too long. `tested_at_ms` may be 0.
    fn read(root: &Path, tested_at_ms: i64) -> Option<Self> {
        let git = SafeGit::in_work_tree(root)?;
        let status = [
            "status",
            "--porcelain=v2",
            "--branch",
            "-z",
            "--no-renames",
            "-uall",
            "--ignore-submodules=dirty",
        ];
        let (mut tree, mut is_pushed) = (WorkTree::default(), false);
        for record in git.records(&status)? {
            // The path is the last field, and may hold spaces.
            let path = |fields| record.splitn(fields, ' ').last().map(str::to_owned);
            match record.split_once(' ') {
                Some(("#", header)) => match header.split_once(' ') {
                    Some(("branch.head", name)) if name != "(detached)" => tree.branch = name.into(),
                    Some(("branch.ab", distance)) => is_pushed = distance.starts_with("+0 "),
                    _ => {}
                },
                Some(("1", _)) => tree.uncommitted.extend(path(9)),
                Some(("u", _)) => tree.uncommitted.extend(path(11)),
                Some(("?", _)) => tree.uncommitted.extend(path(2)),
                _ => {}
            }
        }
        // A branch can be pushed without being told to track anything.
        if git.has_remote && !is_pushed {
            let count =
                git.records(&["rev-list", "--count", "HEAD", "--not", "--remotes"]).unwrap_or_default();
            tree.unpushed = count.concat().trim().parse().unwrap_or(0);
        }
        if let Ok(tested_at_ms @ 1..) = u64::try_from(tested_at_ms) {
            let since = format!("--since=@{} +0000", tested_at_ms / 1000);
            let log = [
                "log",
                "-z",
                "--name-only",
                "--format=",
                "--no-renames",
                "--no-show-signature",
                MAX_COMMITS,
                &since,
            ];
            let committed = git.records(&log).unwrap_or_default();
            let tested = UNIX_EPOCH + Duration::from_millis(tested_at_ms + CLOCK_SLACK_MS);
            let is_newer = |path: &str| {
                root.join(path)
                    .symlink_metadata()
                    .is_ok_and(|file| !file.is_dir() && file.modified().is_ok_and(|time| time > tested))
            };
            let paths: BTreeSet<&String> = tree.uncommitted.iter().chain(&committed).collect();
            tree.untested =
                paths.into_iter().filter(|path| log_text::is_code(path) && is_newer(path)).cloned().collect();
        }
        Some(tree)
    }

    pub fn unsaved_row(&self) -> Option<Row> {
        let parts =
            [(self.uncommitted.len(), "file", "uncommitted"), (self.unpushed, "commit", "not pushed")];
        let parts = parts.into_iter().filter(|(count, ..)| *count > 0);
        let words: Vec<String> =
            parts.map(|(count, noun, state)| format!("{} {state}", counted(count, noun))).collect();
        let text = format!("git: {}", words.join(", "));
        let row = Row::new(RowKind::Git, RowStatus::Info, &text).with_short_text(text);
        (!words.is_empty()).then(|| row.with_items(self.uncommitted.iter().take(MAX_ITEMS).cloned()))
    }

    pub fn untested_row(&self) -> Option<Row> {
        let files = match &self.untested[..] {
            [] => return None,
            [only] => only.clone(),
            [first, rest @ ..] => format!("{first} and {}", counted(rest.len(), "other file")),
        };
        let row =
            Row::new(RowKind::Git, RowStatus::Stale, format!("git: {files} changed after the last test run"));
        Some(
            row.with_short_text("code changed since the tests")
                .with_items(self.untested.iter().take(MAX_ITEMS).cloned()),
        )
    }
}
