//! The summary log. `docs/storage.md` describes the format.
//!
//! `checkpoint` is one line, `ledger` what many add up to, and `log` one file. `disk` chooses between
//! the main log and its `companion`, by which `locks` it gets.

mod checkpoint;
mod companion;
mod disk;
mod error;
mod files;
mod ledger;
mod lines;
mod locks;
mod log;
mod progress;
mod watch;

pub use disk::Role;
pub use error::StoreError;
pub use files::Stamp;
pub use progress::{Position, Positions, Progress, Usage};

use checkpoint::{Checkpoint, Ours};
use disk::Disk;
use ledger::Ledger;
use plugin_api::{Entry, Session};
use std::sync::Arc;
use watch::OnChange;

/// The built-in summarizer reads at most 1 MiB of a log's end.
const READABLE_TEXT_BYTES: usize = 256 << 10;
const READABLE_POSITIONS: usize = 1024;
/// A reader goes back to the last record with all positions, so one is written now and then. Spread
/// over the steps, it costs each about this many positions.
const POSITIONS_PER_STEP: usize = 4;

pub struct Store {
    session: Session,
    /// `None` when the host wants nothing stored.
    disk: Option<Disk>,
    memory: Ledger,
    left: Option<Left>,
}

/// A log that was left to its holder.
struct Left {
    disk: Disk,
    holder: Role,
    /// The number of its newest entry then.
    count: u64,
}

impl Store {
    pub fn new(session: &Session, on_change: OnChange) -> Self {
        let disk = session.storage.as_ref().map(|folder| Disk::new(folder, &session.id, on_change));
        Store { session: session.clone(), disk, memory: Ledger::default(), left: None }
    }

    /// Reads the log, and folds back a companion that an earlier run left.
    pub fn open(&mut self) -> Result<(), StoreError> {
        self.refresh()?;
        if self.disk.as_ref().is_some_and(Disk::has_companion) { self.claim() } else { Ok(()) }
    }

    pub fn refresh(&mut self) -> Result<(), StoreError> {
        self.disk.as_mut().map_or(Ok(()), |disk| disk.refresh(&self.session))
    }

    pub fn is_unwatched(&self) -> bool {
        self.disk.as_ref().is_some_and(Disk::is_unwatched)
    }

    /// Has others' saves reported from now on.
    pub fn watch(&mut self) -> Result<(), StoreError> {
        self.disk.as_mut().map_or(Ok(()), |disk| disk.watch(&self.session))
    }

    /// Becomes the writer if no one else is. Cheap to repeat.
    pub fn claim(&mut self) -> Result<(), StoreError> {
        self.disk.as_mut().map_or(Ok(()), |disk| disk.claim(&self.session))
    }

    pub fn release(&mut self) {
        self.disk.iter_mut().for_each(Disk::release);
    }

    /// Leaves the log, as it is now, to its holder. This store becomes a writer that saves only in memory.
    pub fn detach(&mut self) {
        if let Some(mut disk) = self.disk.take() {
            self.memory = disk.ledger().clone();
            let holder = disk.role;
            disk.release();
            self.left = Some(Left { disk, holder, count: self.memory.count });
        }
    }

    /// The role before [`Store::detach`], and whether entries were added since.
    pub fn detached(&self) -> Option<(Role, bool)> {
        self.left.as_ref().map(|left| (left.holder, self.count() > left.count))
    }

    pub fn role(&self) -> Role {
        self.disk.as_ref().map_or(Role::Writer, |disk| disk.role)
    }

    /// Whether [`Store::claim`] should be tried again from time to time.
    pub fn awaits_a_lock(&self) -> bool {
        self.disk.as_ref().is_some_and(|disk| disk.role != Role::Viewer && !disk.holds_both_locks())
    }

    /// The number of the newest entry.
    pub fn count(&self) -> u64 {
        self.ledger().count
    }

    pub fn progress(&self) -> &Progress {
        &self.ledger().progress
    }

    /// The newest entries, oldest first.
    pub fn recent(&self) -> &Arc<Vec<Entry>> {
        &self.ledger().recent
    }

    /// Older entries, from number `first` on.
    pub fn page(&mut self, first: u64) -> Result<Vec<Entry>, StoreError> {
        if let Some(Left { disk, count, .. }) = &mut self.left {
            return Ok(disk.log().page(first)?.into_iter().filter(|entry| entry.number <= *count).collect());
        }
        self.disk.as_mut().map_or(Ok(Vec::new()), |disk| disk.log().page(first))
    }

    /// Numbers the entries and saves them with the progress, in one record. Only for the writer.
    pub fn save(
        &mut self,
        mut entries: Vec<Entry>,
        progress: Progress,
        enabled: bool,
    ) -> Result<(), StoreError> {
        if let Some(disk) = &mut self.disk {
            disk.prepare(&self.session)?;
        }
        (self.count() + 1..).zip(&mut entries).for_each(|(number, entry)| entry.number = number);
        self.append(&entries, progress, enabled)?;
        let text_bytes: usize = entries.iter().map(|entry| entry.text.len()).sum();
        let positions = if self.ledger().steps == 0 { self.progress().positions.len() } else { 0 };
        if text_bytes > READABLE_TEXT_BYTES || positions > READABLE_POSITIONS {
            // The entries are saved by now. A short last record only keeps the log readable for the built-in.
            let _ = self.append(&[], self.progress().clone(), enabled);
        }
        Ok(())
    }

    fn append(&mut self, entries: &[Entry], progress: Progress, enabled: bool) -> Result<(), StoreError> {
        let ledger = self.ledger();
        let companion = ledger.companion.filter(|_| self.disk.as_ref().is_some_and(Disk::has_companion));
        let ours = Ours::new(ledger.count + entries.len() as u64, entries, progress, companion);
        let mut checkpoint =
            Checkpoint::new(&self.session, enabled, ledger.recent.iter().chain(entries), ours);
        if ledger.steps * POSITIONS_PER_STEP < ledger.progress.positions.len() {
            checkpoint.shorten_to_step(&ledger.progress.positions);
        }
        match &mut self.disk {
            Some(disk) => disk.log().append(checkpoint)?,
            None => _ = self.memory.apply(checkpoint),
        }
        Ok(())
    }

    fn ledger(&self) -> &Ledger {
        self.disk.as_ref().map_or(&self.memory, Disk::ledger)
    }
}
