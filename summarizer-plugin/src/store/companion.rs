//! The log that we write while Mission Control holds the main one's lock.
//!
//! It starts as a copy of the main log and takes in whatever the built-in summarizer adds there.
//! So folding it back is appending its own records, and doing that twice changes nothing.

use super::checkpoint::{Checkpoint, Companion, Ours};
use super::log::SummaryLog;
use super::{StoreError, files};
use plugin_api::{Entry, Session};
use std::fs;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

pub fn create(session: &Session, main: &SummaryLog, path: &Path) -> Result<(), StoreError> {
    let folder = path.parent().unwrap_or(path);
    files::make_folder(folder)?;
    let write = || -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        if let Some(original) = files::open_to_read(&main.path)? {
            io::copy(&mut original.take(main.offset), &mut file)?;
            file.write_all(b"\n")?;
        }
        let ledger = &main.ledger;
        let state = Companion {
            copied_bytes: file.stream_position()?,
            main_bytes: main.offset,
            main_count: ledger.count,
        };
        let ours = Ours::new(ledger.count, &[], ledger.progress.clone(), Some(state));
        file.write_all(&Checkpoint::new(session, ledger.enabled, ledger.recent.iter(), ours).line()?)?;
        file.as_file().sync_data()?;
        file.persist(path)?;
        files::sync_folder_of(path)
    };
    write().map_err(StoreError::writing(path))
}

/// Takes in the entries and positions that the built-in summarizer has saved since the last time.
pub fn catch_up(
    session: &Session,
    main: &mut SummaryLog,
    companion: &mut SummaryLog,
) -> Result<(), StoreError> {
    let state = companion.ledger.companion.unwrap_or_default();
    if state.main_bytes == main.offset {
        return Ok(());
    }
    // Records of ours in the main log are from a fold that a crash cut short.
    let mut next = state.main_count.max(main.ledger.our_count) + 1;
    let mut new: Vec<Entry> = Vec::new();
    while let page = main.page(next)?
        && let Some(last) = page.last()
    {
        next = last.number + 1;
        new.extend(page);
    }
    let ledger = &companion.ledger;
    (ledger.count + 1..).zip(&mut new).for_each(|(number, entry)| entry.number = number);
    let mut progress = ledger.progress.clone();
    for (source, theirs) in main.ledger.progress.positions.iter().filter(|(_, position)| position.is_cursor())
    {
        if progress
            .positions
            .get(source)
            .is_none_or(|ours| ours.hash != theirs.hash && ours.time_ms <= theirs.time_ms)
        {
            progress.positions.insert(source.clone(), *theirs);
        }
    }
    let state = Companion { main_bytes: main.offset, main_count: main.ledger.count, ..state };
    let ours = Ours::new(ledger.count + new.len() as u64, &new, progress, Some(state));
    companion.append(Checkpoint::new(session, ledger.enabled, ledger.recent.iter().chain(&new), ours))
}

/// Call with both locks held, after [`catch_up`].
pub fn fold(main: &SummaryLog, companion: &SummaryLog) -> Result<(), StoreError> {
    let path = &companion.path;
    let Some(mut file) = files::open_to_read(path).map_err(StoreError::reading(path))? else { return Ok(()) };
    let start = companion.ledger.companion.unwrap_or_default().copied_bytes;
    file.seek(SeekFrom::Start(start)).map_err(StoreError::reading(path))?;
    main.append_lines(file.take(companion.offset.saturating_sub(start)))?;
    fs::remove_file(path).map_err(StoreError::writing(path))
}
