//! Where records come from: a growing file, a compressed one, one JSON document, a database.

mod compressed;
#[cfg(feature = "sqlite")]
pub mod database;
mod document;
mod record;
mod tail;

pub use record::{MAX_RECORD_BYTES, Record, RecordSource, Step};

use std::path::Path;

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
