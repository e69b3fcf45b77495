//! One summary log: followed as it grows, appended to, and read a page at a time.

use super::StoreError;
use super::checkpoint::{Checkpoint, MAX_TEXTS};
use super::files::{self, Stamp};
use super::ledger::Ledger;
use super::lines;
use plugin_api::Entry;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

/// How many entries stay in memory, and how many a page has.
const WINDOW: usize = 2048;

pub struct SummaryLog {
    pub path: PathBuf,
    pub ledger: Ledger,
    /// How far the ledger has read.
    pub offset: u64,
    stamp: Option<Stamp>,
    index: Index,
}

/// Which record holds which entries. It is built only when an old entry is asked for.
#[derive(Default)]
struct Index {
    ledger: Ledger,
    offset: u64,
    spans: Vec<Span>,
}

struct Span {
    first: u64,
    last: u64,
    /// Less than `last` if a later record replaced some.
    valid_through: u64,
    offset: u64,
}

impl SummaryLog {
    pub fn new(path: PathBuf) -> Self {
        SummaryLog { path, ledger: Ledger::default(), offset: 0, stamp: None, index: Index::default() }
    }

    pub fn has_changed(&self) -> bool {
        Stamp::of(&self.path) != self.stamp
    }

    /// Reads what others have appended. A log that was replaced is read anew.
    pub fn refresh(&mut self) -> Result<(), StoreError> {
        if self.has_changed() {
            self.read().map_err(StoreError::reading(&self.path))?;
        }
        self.ledger.newer_version.map_or(Ok(()), |version| Err(StoreError::Newer(self.path.clone(), version)))
    }

    /// Appends whole lines durably, or nothing.
    pub fn append_lines(&self, lines: impl Read) -> Result<Stamp, StoreError> {
        self.write(lines).map_err(StoreError::writing(&self.path))
    }

    pub fn append(&mut self, checkpoint: Checkpoint) -> Result<(), StoreError> {
        let line = checkpoint.line().map_err(|error| StoreError::writing(&self.path)(error.into()))?;
        let stamp = self.append_lines(&line[..])?;
        (self.offset, self.stamp) = (stamp.length, Some(stamp));
        self.ledger.apply(checkpoint);
        self.ledger.keep(WINDOW);
        Ok(())
    }

    /// Some entries from number `first` on; none if there are none.
    pub fn page(&mut self, first: u64) -> Result<Vec<Entry>, StoreError> {
        self.read_page(first).map_err(StoreError::reading(&self.path))
    }

    fn read(&mut self) -> io::Result<()> {
        let file = files::open_to_read(&self.path)?;
        let stamp = file.as_ref().map(File::metadata).transpose()?.as_ref().map(Stamp::from);
        let has_grown = self
            .stamp
            .zip(stamp)
            .is_some_and(|(then, now)| then.inode == now.inode && self.offset < now.length);
        if !has_grown {
            *self = SummaryLog::new(self.path.clone());
        }
        let Some(file) = file else { return Ok(()) };
        let ledger = &mut self.ledger;
        if !has_grown && let Some(ResumePoint { checkpoint, entries_before, end }) = resume_point(&file)? {
            (self.offset, ledger.count) = (end, entries_before);
            ledger.apply(checkpoint);
            ledger.keep(WINDOW);
        }
        self.offset = lines::forwards(&file, self.offset, |_, checkpoint| {
            ledger.apply(checkpoint);
            ledger.keep(WINDOW);
            true
        })?;
        self.stamp = stamp;
        Ok(())
    }

    fn write(&self, mut lines: impl Read) -> io::Result<Stamp> {
        let mut file = files::open(&self.path, File::options().read(true).append(true).create(true))?;
        let length = file.metadata()?.len();
        let mut last_byte = [b'\n'];
        if length > 0 {
            file.read_exact_at(&mut last_byte, length - 1)?;
        }
        // A line that a crash tore must not swallow the next one.
        let mend: &[u8] = if last_byte == [b'\n'] { b"" } else { b"\n" };
        let written = file
            .write_all(mend)
            .and_then(|()| io::copy(&mut lines, &mut file))
            .and_then(|_| file.sync_data());
        if written.is_err() {
            // The built-in summarizer reads only the last line, so that should stay a whole one.
            let _ = file.set_len(length);
        }
        written?;
        if length == 0 {
            files::sync_folder_of(&self.path)?;
        }
        Ok(Stamp::from(&file.metadata()?))
    }

    fn read_page(&mut self, first: u64) -> io::Result<Vec<Entry>> {
        let Some(file) = files::open_to_read(&self.path)? else { return Ok(Vec::new()) };
        let Index { ledger, offset, spans } = &mut self.index;
        *offset = lines::forwards(&file, *offset, |offset, checkpoint| {
            let first = ledger.apply(checkpoint);
            ledger.keep(0);
            spans.truncate(spans.partition_point(|span| span.first < first));
            if let Some(span) = spans.last_mut() {
                span.valid_through = span.valid_through.min(first - 1);
            }
            spans.extend((first <= ledger.count).then_some(Span {
                first,
                last: ledger.count,
                valid_through: ledger.count,
                offset,
            }));
            true
        })?;
        let mut page = Vec::new();
        for span in spans.iter().skip_while(|span| span.valid_through < first) {
            lines::forwards(&file, span.offset, |_, checkpoint| {
                let entries = checkpoint.entries(span.first.max(first), span.last);
                page.extend(entries.into_iter().filter(|entry| entry.number <= span.valid_through));
                false
            })?;
            if page.len() >= WINDOW {
                break;
            }
        }
        Ok(page)
    }
}

/// The record from which on a log gives its state and its latest entries.
struct ResumePoint {
    checkpoint: Checkpoint,
    entries_before: u64,
    end: u64,
}

/// `None` if it takes the whole log.
fn resume_point(file: &File) -> io::Result<Option<ResumePoint>> {
    let (mut point, mut newest) = (None, None);
    lines::backwards(file, |end, checkpoint| {
        let Some(ours) = checkpoint.ours() else { return true };
        let has_entries = ours.first_new() + MAX_TEXTS as u64 <= *newest.get_or_insert(ours.count);
        if has_entries && !checkpoint.is_step() {
            point = Some(ResumePoint { entries_before: ours.first_new() - 1, checkpoint, end });
        }
        point.is_none()
    })?;
    Ok(point)
}
