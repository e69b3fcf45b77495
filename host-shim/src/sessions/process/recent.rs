//! Shares what was just read among the hundreds of sessions that ask for it at the same moment.

use crate::watch::changes_seen;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

const MAX_AGE: Duration = Duration::from_millis(200);

/// Holds a reading until it is old, or until any watched file changes.
pub struct Recent<T>(Mutex<Option<Reading<T>>>);

struct Reading<T> {
    of: PathBuf,
    at: Instant,
    changes_seen: u64,
    value: Arc<T>,
}

impl<T> Recent<T> {
    pub const fn new() -> Self {
        Recent(Mutex::new(None))
    }

    pub fn get(&self, of: &Path, read: impl FnOnce() -> T) -> Arc<T> {
        let mut latest = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let changes_seen = changes_seen();
        latest.take_if(|old| old.of != of || old.changes_seen != changes_seen || old.at.elapsed() > MAX_AGE);
        let fresh =
            || Reading { of: of.to_owned(), at: Instant::now(), changes_seen, value: Arc::new(read()) };
        latest.get_or_insert_with(fresh).value.clone()
    }
}
