//! Changes to files, by an agent's tools and by its shell.

use super::site::Site;
use crate::shell::{Effect, Place, Project, Step};
use log_text::excerpt;
use plugin_api::{FileAction, FileTouch};

const MAX_BACKUPS: usize = 32;
/// Each of a call's files keeps a copy, and a call may have thousands.
const MAX_INTENT_BYTES: usize = 1024;
/// What builds, tests and experiments leave behind. A command that touches these changes no work.
#[rustfmt::skip]
const LITTER_FOLDERS: &[&str] = &[
    ".git", "node_modules", "target", "dist", "build", "out", "obj", "__pycache__", ".cache", ".pytest_cache",
    ".mypy_cache", ".ruff_cache", "coverage", "htmlcov", ".venv", "venv", ".next", ".turbo", ".gradle", "tmp", ".tmp",
];
#[rustfmt::skip]
const LITTER_ENDINGS: &[&str] = &[
    "log", "out", "err", "tmp", "bak", "orig", "rej", "backup", "pyc", "o", "class", "exe", "test", "prof", "pid",
    "patch", "diff", "coverage", "tsbuildinfo", "DS_Store",
];

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub place: Place,
    pub kind: ChangeKind,
    /// What the agent said that it was for.
    pub intent: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ChangeKind {
    Edited,
    Written,
    Moved {
        to: Place,
    },
    Deleted,
    /// Put back as it was at this order, or else as git has it.
    Restored {
        as_of: Option<u64>,
    },
    /// This command changed files in or around the place, and does not name them.
    Unnamed {
        by: String,
    },
}

impl Change {
    fn new(place: Place, kind: ChangeKind) -> Self {
        Change { place, kind, intent: String::new() }
    }

    /// `None` for a file that was only read.
    pub fn by_tool(touch: &FileTouch, title: &str, project: &Project) -> Option<Change> {
        let place = |path: &str| project.place(&project.absolute(project.root(), path));
        let kind = match touch.action {
            FileAction::Edited => ChangeKind::Edited,
            FileAction::Written => ChangeKind::Written,
            FileAction::Moved => ChangeKind::Moved { to: place(&touch.moved_to) },
            FileAction::Deleted => ChangeKind::Deleted,
            _ => return None,
        };
        let title = &title[..title.floor_char_boundary(MAX_INTENT_BYTES)];
        // A title that names the file only repeats it.
        let is_intent = !title.contains(touch.path.rsplit('/').next().unwrap_or_default());
        Some(Change {
            place: place(&touch.path),
            kind,
            intent: if is_intent { title.into() } else { String::new() },
        })
    }
}

/// A copy from which a file may be put back.
struct Backup {
    copy: String,
    original: String,
    order: u64,
}

#[derive(Default)]
pub struct ShellChanges {
    backups: Vec<Backup>,
}

impl ShellChanges {
    /// The change that an effect makes to the work, if it makes one.
    pub fn of(&mut self, effect: Effect, step: &Step, order: u64, site: &Site) -> Option<Change> {
        let absolute = |path: &str| site.file(step, path);
        let work = |path: &str| Some(site.project.place(&absolute(path))).filter(is_work);
        let unnamed = |by: String| {
            let place = Some(site.place_of(step)).filter(is_work)?;
            Some(Change::new(place, ChangeKind::Unnamed { by: excerpt(&by, 40) }))
        };
        let is_move = matches!(effect, Effect::Move { .. });
        let (place, kind) = match effect {
            Effect::Unnamed if step.command.program() == "git" => return unnamed(step.command.label()),
            Effect::Unnamed => {
                return unnamed(step.filters.last().map_or(&step.command, |last| last).program().into());
            }
            Effect::Edit(path) if path.contains(['$', '`']) => return unnamed(step.command.program().into()),
            Effect::Edit(path) => (work(&path)?, ChangeKind::Edited),
            Effect::Write(path) => (work(&path)?, ChangeKind::Written),
            Effect::Revert(path) => (work(&path)?, ChangeKind::Restored { as_of: None }),
            // A file with no ending is most often a program that was just built.
            Effect::Delete { path, is_folder } => (
                work(&path).filter(|_| is_folder || path.trim_start_matches("./").contains('.'))?,
                ChangeKind::Deleted,
            ),
            Effect::Backup { of, to } => {
                self.keep(absolute(&of), absolute(&to), order);
                return None;
            }
            Effect::Move { from, to } | Effect::Copy { from, to } => {
                let (source, target) = (absolute(&from), absolute(&to));
                let backup =
                    self.backups.iter().find(|backup| backup.copy == source && backup.original == target);
                match (backup.map(|backup| backup.order), work(&from), work(&to)) {
                    (Some(order), _, Some(target)) => (target, ChangeKind::Restored { as_of: Some(order) }),
                    (_, Some(source), Some(to)) if is_move => (source, ChangeKind::Moved { to }),
                    (_, _, Some(target)) => (target, ChangeKind::Written),
                    (_, place, None) => {
                        self.keep(source, target, order);
                        (place.filter(|_| is_move)?, ChangeKind::Deleted)
                    }
                }
            }
            Effect::Stash { .. } | Effect::Unstash => return None,
        };
        Some(Change::new(place, kind))
    }

    fn keep(&mut self, original: String, copy: String, order: u64) {
        self.backups.retain(|backup| backup.copy != copy);
        self.backups.drain(..self.backups.len().saturating_sub(MAX_BACKUPS));
        // The copy was made before whatever else its step did.
        self.backups.push(Backup { copy, original, order: order.saturating_sub(1) });
    }
}

fn is_work(place: &Place) -> bool {
    let path = place.path();
    !place.is_temporary()
        && !path.contains(['$', '`', '\n'])
        && !path.split('/').any(|part| LITTER_FOLDERS.contains(&part) || part.ends_with(".egg-info"))
        && !path.rsplit_once('.').is_some_and(|(_, ending)| LITTER_ENDINGS.contains(&ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_keeps_only_the_start_of_a_huge_title() {
        let touch = FileTouch::new(FileAction::Edited, "cart.py");
        let change = Change::by_tool(&touch, &"語".repeat(1 << 20), &Project::new("/shop")).unwrap();
        assert_eq!(change.intent, "語".repeat(MAX_INTENT_BYTES / 3));
    }
}
