//! Tells an observer that holds no lock when another one saves.

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub type OnChange = Arc<dyn Fn() + Send + Sync>;

pub struct LogWatch {
    logs: [PathBuf; 2],
    watcher: RecommendedWatcher,
    watched: Vec<PathBuf>,
}

impl LogWatch {
    /// `None` where the system has no watches left; new entries then show at the next start.
    pub fn new(logs: [PathBuf; 2], on_change: OnChange) -> Option<Self> {
        let wanted = logs.clone();
        let handler = move |event: notify::Result<notify::Event>| {
            let matters = |path: &PathBuf| wanted.iter().any(|log| log.starts_with(path));
            if event.map_or(true, |event| event.paths.iter().any(matters)) {
                on_change();
            }
        };
        let watcher =
            RecommendedWatcher::new(handler, Config::default().with_event_kinds(EventKindMask::CORE)).ok()?;
        Some(LogWatch { logs, watcher, watched: Vec::new() })
    }

    /// Call before reading: a folder that was missing is awaited from its nearest ancestor.
    pub fn renew(&mut self) {
        loop {
            let nearest =
                |log: &PathBuf| log.ancestors().skip(1).find(|folder| folder.is_dir()).map(Path::to_owned);
            let folders: Vec<PathBuf> = self.logs.iter().filter_map(nearest).collect();
            if folders == self.watched {
                return;
            }
            for folder in &folders {
                let _ = self.watcher.watch(folder, RecursiveMode::NonRecursive);
            }
            self.watched = folders;
        }
    }
}
