//! Reads a growing file's lines, a bounded step at a time. No file stays open between steps, so any
//! number of subagents can be followed.

use super::record::{MAX_RECORD_BYTES, Record, RecordSource, STEP_BYTES, Step};
use crate::disk::{self, Stamp};
use crate::sessions::json::{lossy, split};
use std::cell::RefCell;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};

/// Steps begin small: many logs are only identified, and a subagent's waits for its turn.
const FIRST_STEP_BYTES: usize = 4 << 10;
const STEP_GROWTH: usize = 4;
/// This much of what was last read is read again, to notice a rewrite in place.
const OVERLAP_BYTES: usize = 256;

thread_local! {
    /// Shared, so that a log at rest holds no buffer.
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

#[derive(Default)]
pub struct Tail {
    path: PathBuf,
    /// An unfinished line stays unread, because a failed append takes it back.
    offset: u64,
    newlines: u64,
    overlap: Vec<u8>,
    inode: Option<u64>,
    /// The file as the last step found it; `None` if it was missing.
    stamp: Option<Stamp>,
    skipping_long_line: bool,
    ends_unfinished: bool,
}

impl RecordSource for Tail {
    fn step(&mut self, take: &mut dyn FnMut(&[Record])) -> io::Result<Step> {
        BUFFER.with_borrow_mut(|buffer| self.read_lines(buffer, take))
    }

    fn has_changed(&self) -> bool {
        Stamp::of(&self.path) != self.stamp
    }

    fn files(&self) -> Vec<PathBuf> {
        vec![self.path.clone()]
    }

    fn ends_unfinished(&self) -> bool {
        self.ends_unfinished
    }
}

impl Tail {
    pub fn new(path: &Path) -> Self {
        Tail { path: path.to_owned(), ..Tail::default() }
    }

    fn read_lines(&mut self, memory: &mut Vec<u8>, take: &mut dyn FnMut(&[Record])) -> io::Result<Step> {
        let (file, metadata) = disk::open_regular(&self.path).inspect_err(|error| {
            // A file that has come since must count as a change.
            self.stamp = Stamp::of(&self.path).filter(|_| error.kind() != ErrorKind::NotFound);
        })?;
        self.stamp = Some(Stamp::from(&metadata));
        if *self.inode.get_or_insert(metadata.ino()) != metadata.ino() {
            return Ok(Step::Replaced);
        }
        let start = self.overlap.len();
        let (buffer, at_end) = self.fill(&file, metadata.len(), memory)?;
        if !buffer.starts_with(&self.overlap) {
            return Ok(Step::Replaced);
        }

        let (mut lines, mut taken) = (Vec::new(), start);
        for end in memchr::memchr_iter(b'\n', &buffer[start..]).map(|index| start + index) {
            self.newlines += 1;
            if !std::mem::take(&mut self.skipping_long_line) {
                lines.push(Record { line: self.newlines, text: Some(lossy(&buffer[taken..end])) });
            }
            taken = end + 1;
        }
        let rest = &buffer[taken..];
        self.ends_unfinished = false;
        if self.skipping_long_line || rest.len() > MAX_RECORD_BYTES {
            if !std::mem::replace(&mut self.skipping_long_line, true) {
                lines.push(Record { line: self.newlines + 1, text: None });
            }
            taken = buffer.len();
        } else if at_end {
            let rest = lossy(rest);
            if split::is_whole(&rest) {
                lines.push(Record { line: self.newlines + 1, text: Some(rest) });
                taken = buffer.len();
            } else {
                self.ends_unfinished = !split::trim(&rest).is_empty();
            }
        }
        take(&lines);
        self.offset += (taken - start) as u64;
        self.overlap = buffer[taken.saturating_sub(OVERLAP_BYTES)..taken].to_vec();
        memory.truncate(4 * STEP_BYTES);
        memory.shrink_to(4 * STEP_BYTES);
        Ok(if at_end { Step::AtEnd } else { Step::More })
    }

    /// The overlap and one step, or more if that holds no line's end; and whether the file ends there.
    fn fill<'a>(&self, file: &File, length: u64, memory: &'a mut Vec<u8>) -> io::Result<(&'a [u8], bool)> {
        let (first, mut filled) = (self.offset - self.overlap.len() as u64, 0);
        loop {
            let (searched, position) = (filled.max(self.overlap.len()), first + filled as u64);
            let size = (position as usize).saturating_mul(STEP_GROWTH).clamp(FIRST_STEP_BYTES, STEP_BYTES);
            memory.resize(memory.len().max(filled + size), 0);
            let count = file.read_at(&mut memory[filled..filled + size], position)?;
            filled += count;
            let at_end = count == 0 || first + filled as u64 >= length;
            let too_long = self.skipping_long_line || filled > self.overlap.len() + MAX_RECORD_BYTES;
            if at_end || too_long || memchr::memchr(b'\n', &memory[searched.min(filled)..filled]).is_some() {
                return Ok((&memory[..filled], at_end));
            }
        }
    }
}
