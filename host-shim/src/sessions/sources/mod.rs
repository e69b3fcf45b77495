//! Where records come from: a growing file, a compressed one, one JSON document, a database.

mod compressed;
#[cfg(feature = "sqlite")]
pub mod database;
mod document;
mod record;
mod tail;

pub use record::{MAX_RECORD_BYTES, Record, RecordSource, Step};

use crate::disk;
use std::io::Read;
use std::path::Path;

/// Whether a file opens as SQLite's do.
pub fn is_database(path: &Path) -> bool {
    // Closing a file that SQLite has open in this process would drop its locks.
    #[cfg(feature = "sqlite")]
    if database::is_open(path) {
        return true;
    }
    let mut opening = [0; 16];
    let read = disk::open(path, u64::MAX >> 20).and_then(|mut file| file.read_exact(&mut opening));
    read.is_ok() && opening == *b"SQLite format 3\0"
}

/// The records of a file, which need not exist yet.
pub fn open(path: &Path) -> Box<dyn RecordSource> {
    if path.extension().is_some_and(|extension| extension == "zst") {
        Box::new(compressed::Compressed::new(path))
    } else if document::is_one(path) {
        Box::new(document::Document::new(path))
    } else {
        Box::new(tail::Tail::new(path))
    }
}
