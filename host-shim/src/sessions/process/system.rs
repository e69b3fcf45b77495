//! Asks the system about processes and locks.

use super::recent::Recent;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};
use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

/// Start times are in whole seconds, counted from a boot time that is rounded too.
pub const START_SLACK: Duration = Duration::from_secs(2);

/// A process that has not ended.
#[derive(Clone, Debug)]
pub struct Running {
    pub pid: u32,
    pub parent: Option<u32>,
    pub started: SystemTime,
    pub arguments: Vec<String>,
    pub directory: Option<PathBuf>,
}

impl Running {
    pub fn with_pid(pid: u32) -> Option<Running> {
        read(ProcessesToUpdate::Some(&[Pid::from_u32(pid)])).pop()
    }

    pub fn all() -> Arc<Vec<Running>> {
        static ALL: Recent<Vec<Running>> = Recent::new();
        ALL.get(Path::new(""), || read(ProcessesToUpdate::All))
    }

    /// The process that wrote its pid somewhere at that time. A later one only has the same number.
    pub fn since(pid: u32, written: SystemTime) -> Option<Running> {
        Running::with_pid(pid).filter(|process| process.started <= written + START_SLACK)
    }

    /// The one process of a program that works in this directory, not counting those that it started.
    pub fn only_one(directory: &Path, is_wanted: impl Fn(&Running) -> bool) -> Option<Running> {
        let all = Running::all();
        let here = |process: &&Running| process.directory.as_deref() == Some(directory) && is_wanted(process);
        let found: Vec<&Running> = all.iter().filter(here).collect();
        let mut roots = found.iter().filter(|one| !found.iter().any(|other| one.parent == Some(other.pid)));
        roots.next().filter(|_| roots.next().is_none()).map(|&process| process.clone())
    }

    /// The file name of the program, or of the script that Node or Bun runs.
    pub fn program(&self) -> &str {
        let words = self.arguments.iter().filter(|word| !word.starts_with('-'));
        let mut names = words.map(|word| word.rsplit('/').next().unwrap_or_default().trim());
        names.find(|name| !matches!(*name, "node" | "bun")).unwrap_or_default()
    }

    /// Whether this agent has only resumed a session, and so is not at a turn that the log left open.
    pub fn is_younger_than(&self, log: &Path, program: &str) -> bool {
        let written = log.metadata().and_then(|log| log.modified());
        self.program().starts_with(program) && written.is_ok_and(|written| written < self.started)
    }

    pub fn descends_from(&self, ancestor: u32, all: &[Running]) -> bool {
        let parent_of = |pid: &u32| all.iter().find(|process| process.pid == *pid)?.parent;
        std::iter::successors(self.parent, parent_of).take(all.len()).any(|pid| pid == ancestor)
    }
}

fn read(which: ProcessesToUpdate) -> Vec<Running> {
    let details = ProcessRefreshKind::nothing().without_tasks();
    let mut system = System::new();
    system.refresh_processes_specifics(
        which,
        false,
        details.with_cmd(UpdateKind::Always).with_cwd(UpdateKind::Always),
    );
    let has_ended = |status| matches!(status, ProcessStatus::Zombie | ProcessStatus::Dead);
    let alive = system.processes().values().filter(|process| !has_ended(process.status()));
    alive
        .map(|process| Running {
            pid: process.pid().as_u32(),
            parent: process.parent().map(Pid::as_u32),
            started: SystemTime::UNIX_EPOCH + Duration::from_secs(process.start_time()),
            arguments: process.cmd().iter().map(|word| word.to_string_lossy().into_owned()).collect(),
            directory: process.cwd().map(Path::to_owned),
        })
        .collect()
}

/// On Linux, the clock tick at which a process that has not ended began.
pub fn start_tick(pid: u32) -> Option<u64> {
    let stat = std::fs::read(format!("/proc/{pid}/stat")).ok()?;
    let stat = String::from_utf8_lossy(&stat);
    // The name before these fields can hold anything.
    let mut fields = stat.rsplit_once(')')?.1.split_whitespace();
    fields.next().filter(|state| !matches!(*state, "Z" | "X"))?;
    fields.nth(18)?.parse().ok()
}

/// On Linux, the name of the space in which our pids mean something.
pub fn pid_namespace() -> Option<String> {
    Some(std::fs::read_link("/proc/self/ns/pid").ok()?.to_string_lossy().into_owned())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lock {
    Free,
    Held { pid: Option<u32> },
}

/// Who holds a file's lock, found without trying to take it. `None` if the system does not say.
#[cfg(target_os = "linux")]
pub fn lock_on(file: &Path) -> Option<Lock> {
    use std::os::unix::fs::MetadataExt;
    static LOCKS: Recent<Option<String>> = Recent::new();
    let Ok(metadata) = file.metadata() else { return Some(Lock::Free) };
    let table = Path::new("/proc/locks");
    let locks = LOCKS.get(table, || std::fs::read_to_string(table).ok());
    // Not the device, which btrfs and overlays name differently there.
    let inode = format!(":{}", metadata.ino());
    let mut rows = locks.as_deref()?.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    let held = rows.find(|row| row.get(5).is_some_and(|file| file.ends_with(&inode)) && row[1] != "->");
    Some(held.map_or(Lock::Free, |row| Lock::Held { pid: row[4].parse().ok().filter(|pid| *pid > 0) }))
}

/// Who holds a file's lock, found without trying to take it. `None` if the system does not say.
#[cfg(not(target_os = "linux"))]
pub fn lock_on(file: &Path) -> Option<Lock> {
    use rustix::process::{Flock, FlockType, fcntl_getlk};
    if !file.is_file() {
        return Some(Lock::Free);
    }
    // The BSDs answer this query for `flock` too, though with no pid.
    let holder = fcntl_getlk(std::fs::File::open(file).ok()?, &Flock::from(FlockType::WriteLock)).ok()?;
    let pid = |holder: Flock| u32::try_from(holder.pid?.as_raw_nonzero().get()).ok();
    Some(holder.map_or(Lock::Free, |holder| Lock::Held { pid: pid(holder) }))
}
