//! A session's files, and this observer's right to write them.

use super::ledger::Ledger;
use super::locks::{Lock, SharedLock};
use super::log::SummaryLog;
use super::watch::{LogWatch, OnChange};
use super::{StoreError, companion, files};
use plugin_api::Session;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Asks for no lock.
    Viewer,
    Writer,
    BehindOurs,
    BehindBuiltIn,
}

pub struct Disk {
    folder: PathBuf,
    main: SummaryLog,
    companion: SummaryLog,
    our_lock_path: PathBuf,
    shared: SharedLock,
    // Dropped in this order, so that the next of ours finds the shared lock free.
    shared_lock: Option<Lock>,
    our_lock: Option<Lock>,
    pub role: Role,
    /// Until the watching begins.
    on_change: Option<OnChange>,
    watch: Option<LogWatch>,
}

impl Disk {
    pub fn new(folder: &Path, id: &str, on_change: OnChange) -> Self {
        let name = format!("{id}.jsonl");
        let [main, companion] =
            [folder.join(&name), folder.join("companion").join(&name)].map(SummaryLog::new);
        Disk {
            folder: folder.to_owned(),
            main,
            companion,
            our_lock_path: folder.join(format!(".{id}.rail.lock")),
            shared: SharedLock::new(folder.join(format!(".{id}.observer.lock"))),
            shared_lock: None,
            our_lock: None,
            role: Role::Viewer,
            on_change: Some(on_change),
            watch: None,
        }
    }

    pub fn ledger(&self) -> &Ledger {
        if self.has_companion() { &self.companion.ledger } else { &self.main.ledger }
    }

    pub fn log(&mut self) -> &mut SummaryLog {
        if self.has_companion() { &mut self.companion } else { &mut self.main }
    }

    /// While there is one, it is the log that is shown and written.
    pub fn has_companion(&self) -> bool {
        self.companion.offset > 0
    }

    pub fn has_changed(&self) -> bool {
        self.main.has_changed() || self.companion.has_changed()
    }

    pub fn holds_both_locks(&self) -> bool {
        self.shared_lock.is_some()
    }

    pub fn is_unwatched(&self) -> bool {
        self.on_change.is_some()
    }

    /// Has others' saves reported from now on, and reads those so far.
    pub fn watch(&mut self, session: &Session) -> Result<(), StoreError> {
        let Some(on_change) = self.on_change.take() else { return Ok(()) };
        self.watch = LogWatch::new([self.main.path.clone(), self.companion.path.clone()], on_change);
        self.refresh(session)
    }

    pub fn refresh(&mut self, session: &Session) -> Result<(), StoreError> {
        self.watch.iter_mut().for_each(LogWatch::renew);
        // The companion first: it is deleted only once the main log has all of it.
        for log in [&mut self.companion, &mut self.main] {
            files::refuse_links(&log.path, &session.home)?;
            log.refresh()?;
        }
        Ok(())
    }

    /// Takes what locks are free, reads what was saved until then, and so finds its role.
    pub fn claim(&mut self, session: &Session) -> Result<(), StoreError> {
        if self.our_lock.as_ref().is_some_and(|lock| !lock.is_in_place()) {
            self.release();
        }
        if self.holds_both_locks() && self.role == Role::Writer && !self.has_changed() {
            return Ok(());
        }
        self.role = Role::Viewer;
        if self.our_lock.is_none() {
            files::refuse_links(&self.our_lock_path, &session.home)?;
            files::refuse_links(&self.shared.path, &session.home)?;
            files::make_folder(&self.folder)?;
            self.our_lock = Lock::ours(&self.our_lock_path).map_err(StoreError::writing(&self.folder))?;
        }
        if self.our_lock.is_some() && self.shared_lock.is_none() {
            self.shared_lock = self.shared.take().map_err(StoreError::writing(&self.shared.path))?;
        }
        self.refresh(session)?;
        if self.our_lock.is_none() {
            self.role = Role::BehindOurs;
            return Ok(());
        }
        if self.has_companion() {
            companion::catch_up(session, &mut self.main, &mut self.companion)?;
            if self.holds_both_locks() {
                companion::fold(&self.main, &self.companion)?;
                self.refresh(session)?;
            }
        }
        self.role = if !self.holds_both_locks() && self.main.ledger.enabled {
            Role::BehindBuiltIn
        } else {
            Role::Writer
        };
        Ok(())
    }

    pub fn release(&mut self) {
        (self.shared_lock, self.our_lock, self.role) = (None, None, Role::Viewer);
    }

    /// Makes sure that [`Disk::log`] is one that this observer may write.
    pub fn prepare(&mut self, session: &Session) -> Result<(), StoreError> {
        if !self.holds_both_locks() && !self.has_companion() {
            companion::create(session, &self.main, &self.companion.path)?;
            self.companion.refresh()?;
        }
        Ok(())
    }
}
