//! Reads a growing file's lines, a bounded step at a time. No file stays open between steps, so any
//! number of subagents can be followed.

use super::record::{MAX_RECORD_BYTES, Record, RecordSource, STEP_BYTES, Step};
use crate::disk::Stamp;
use crate::sessions::json::{lossy, split};
use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// Steps begin small: many logs are only identified, and a subagent's waits for its turn.
const FIRST_STEP_BYTES: usize = 4 << 10;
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

    fn read_lines(&mut self, buffer: &mut Vec<u8>, take: &mut dyn FnMut(&[Record])) -> io::Result<Step> {
        let metadata = self.path.metadata();
        self.stamp = metadata.as_ref().ok().map(Stamp::from);
        // Opening a pipe would block for ever.
        if !metadata?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let mut file = File::open(&self.path)?;
        let inode = file.metadata()?.ino();
        if *self.inode.get_or_insert(inode) != inode {
            return Ok(Step::Replaced);
        }
        let start = self.overlap.len();
        let at_end = self.fill(&mut file, buffer)?;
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
        buffer.clear();
        buffer.shrink_to(4 * STEP_BYTES);
        Ok(if at_end { Step::AtEnd } else { Step::More })
    }

    /// Reads the overlap and one step, or more if that holds no line's end. True at the file's end.
    fn fill(&self, file: &mut File, buffer: &mut Vec<u8>) -> io::Result<bool> {
        buffer.clear();
        file.seek(SeekFrom::Start(self.offset - self.overlap.len() as u64))?;
        loop {
            let searched = buffer.len().max(self.overlap.len());
            let size =
                (self.offset as usize).saturating_add(buffer.len()).clamp(FIRST_STEP_BYTES, STEP_BYTES);
            buffer.reserve(size);
            if file.by_ref().take(size as u64).read_to_end(buffer)? < size {
                return Ok(true);
            }
            let too_long = self.skipping_long_line || buffer.len() - self.overlap.len() > MAX_RECORD_BYTES;
            if too_long || memchr::memchr(b'\n', &buffer[searched..]).is_some() {
                return Ok(false);
            }
        }
    }
}
