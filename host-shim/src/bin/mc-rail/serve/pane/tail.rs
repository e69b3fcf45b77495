use serde::de::DeserializeOwned;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

/// Room for two of a summary log's largest records.
const TAIL_BYTES: u64 = 1 << 20;

/// The last few lines of a log that are such records, newest first. One that cannot be read has none.
pub fn last_records<T: DeserializeOwned>(log: &Path, count: usize) -> Vec<T> {
    let tail = read(log).unwrap_or_default();
    tail.rsplit(|byte| *byte == b'\n')
        .filter_map(|line| serde_json::from_slice(line).ok())
        .take(count)
        .collect()
}

fn read(log: &Path) -> io::Result<Vec<u8>> {
    let length =
        log.symlink_metadata().ok().filter(|log| log.is_file()).ok_or(io::ErrorKind::NotFound)?.len();
    let (mut file, mut tail) = (File::open(log)?, Vec::new());
    file.seek(SeekFrom::Start(length.saturating_sub(TAIL_BYTES)))?;
    file.take(TAIL_BYTES).read_to_end(&mut tail)?;
    Ok(tail)
}
