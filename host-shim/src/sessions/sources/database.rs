//! Reads an SQLite database that another program is writing. In WAL mode neither waits for the other.

use crate::disk::Stamp;
use rusqlite::{Connection, ErrorCode, OpenFlags};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{fmt, io};

const LOCK_PATIENCE: Duration = Duration::from_millis(200);
/// A commit becomes visible a moment after its last write, through shared memory that nobody can watch.
const COMMIT_LAG: Duration = Duration::from_secs(1);
const MAX_OPEN: usize = 8;

/// One for each database, by path and inode: opening one touches its side files, which would wake us.
static CONNECTIONS: Mutex<Vec<(PathBuf, u64, Connection)>> = Mutex::new(Vec::new());

/// Says its cause and its remedy.
#[derive(Debug)]
pub enum DatabaseError {
    Missing(io::Error),
    Sqlite(rusqlite::Error),
    UnknownVersion,
}

impl DatabaseError {
    fn is_locked(&self) -> bool {
        let DatabaseError::Sqlite(error) = self else { return false };
        matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked))
    }
}

impl fmt::Display for DatabaseError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        const UNKNOWN: &str = "its tables are of a version that mc-rail does not know; try a newer mc-rail";
        match self {
            DatabaseError::Missing(error) => write!(out, "{}", crate::disk::cause(error)),
            DatabaseError::UnknownVersion => out.write_str(UNKNOWN),
            _ if self.is_locked() => {
                out.write_str("another program has locked it; try again when that has finished")
            }
            DatabaseError::Sqlite(error) => out.write_str(match error.sqlite_error_code() {
                Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => {
                    "it is damaged, or no SQLite database; restore it, or move it aside"
                }
                Some(ErrorCode::Unknown) | None => UNKNOWN,
                Some(_) => "it cannot be opened; check its permissions and those of its folder",
            }),
        }
    }
}

impl From<rusqlite::Error> for DatabaseError {
    fn from(error: rusqlite::Error) -> Self {
        DatabaseError::Sqlite(error)
    }
}

impl From<DatabaseError> for io::Error {
    fn from(error: DatabaseError) -> Self {
        match error {
            DatabaseError::Missing(error) => error,
            other => io::Error::other(other.to_string()),
        }
    }
}

pub fn is_open(path: &Path) -> bool {
    let open = CONNECTIONS.lock().unwrap_or_else(PoisonError::into_inner);
    open.iter().any(|(known, ..)| known == path)
}

/// Runs queries, read-only and on one state of the database.
pub fn read<T>(
    path: &Path,
    queries: impl FnOnce(&Connection) -> Result<T, DatabaseError>,
) -> Result<T, DatabaseError> {
    let file = path.metadata().map_err(DatabaseError::Missing)?;
    if !file.is_file() {
        return Err(DatabaseError::Missing(io::Error::other("it is not a regular file")));
    }
    let mut open = CONNECTIONS.lock().unwrap_or_else(PoisonError::into_inner);
    let known = open.iter().position(|(known, ..)| known == path).map(|index| open.remove(index));
    let (connection, may_keep) = match known.filter(|(_, inode, _)| *inode == file.ino()) {
        Some((.., connection)) => (connection, true),
        None => connect(path)?,
    };
    let result = connection.unchecked_transaction().map_err(Into::into).and_then(|state| queries(&state));
    if may_keep {
        open.push((path.to_owned(), file.ino(), connection));
        let excess = open.len().saturating_sub(MAX_OPEN);
        open.drain(..excess);
    }
    result
}

/// With whether the connection will see later changes.
fn connect(path: &Path) -> rusqlite::Result<(Connection, bool)> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(path, flags)?;
    connection.busy_timeout(LOCK_PATIENCE)?;
    match connection
        .query_row("PRAGMA schema_version", [], |_| Ok(()))
        .map_err(|error| error.sqlite_error_code())
    {
        // On a read-only disk its side files cannot be made. Then nobody is writing it, either.
        Err(Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen)) if !journal_of(path).exists() => {
            let escaped = path.to_string_lossy().replace('%', "%25").replace('?', "%3F").replace('#', "%23");
            let address = format!("file:{escaped}?immutable=1");
            Ok((Connection::open_with_flags(address, flags | OpenFlags::SQLITE_OPEN_URI)?, false))
        }
        _ => Ok((connection, true)),
    }
}

fn journal_of(path: &Path) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push("-wal");
    name.into()
}

/// Tells, without a query, whether a database may have changed since it was last read.
pub struct Freshness {
    files: [PathBuf; 2],
    stamps: Option<[Option<Stamp>; 2]>,
    /// Until when it is read again whatever its files say.
    doubt: Option<Instant>,
}

impl Freshness {
    pub fn of(path: &Path) -> Self {
        Freshness { files: [path.to_owned(), journal_of(path)], stamps: None, doubt: None }
    }

    /// [`read`], noting the state that it is read in.
    pub fn read<T>(
        &mut self,
        queries: impl FnOnce(&Connection) -> Result<T, DatabaseError>,
    ) -> Result<T, DatabaseError> {
        let (now, stamps) = (Instant::now(), self.stamps_now());
        self.doubt.take_if(|until| *until <= now);
        let has_changed = self.stamps.replace(stamps) != Some(stamps);
        let result = read(&self.files[0], queries);
        if has_changed || result.as_ref().is_err_and(DatabaseError::is_locked) {
            self.doubt = Some(now + COMMIT_LAG);
        }
        result
    }

    pub fn has_changed(&self) -> bool {
        self.stamps != Some(self.stamps_now())
    }

    pub fn is_in_doubt(&self) -> bool {
        self.doubt.is_some()
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.files.to_vec()
    }

    fn stamps_now(&self) -> [Option<Stamp>; 2] {
        self.files.each_ref().map(|file| Stamp::of(file))
    }
}
