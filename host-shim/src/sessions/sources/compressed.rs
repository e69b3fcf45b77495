//! Reads the lines of a file that zstd compressed. It does not grow.

use super::record::{MAX_RECORD_BYTES, Record, RecordSource, STEP_BYTES, Step};
use crate::disk::{self, Stamp};
use crate::sessions::json::lossy;
use ruzstd::decoding::{FrameDecoder, StreamingDecoder};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

const MAX_FILE_MIB: u64 = 16 << 10;

type Lines = BufReader<StreamingDecoder<Box<dyn Read + Send>, FrameDecoder>>;

pub struct Compressed {
    path: PathBuf,
    /// As it was when opened.
    stamp: Option<Stamp>,
    /// Open only until its end.
    lines: Option<Lines>,
    count: u64,
}

impl Compressed {
    pub fn new(path: &Path) -> Self {
        Compressed { path: path.to_owned(), stamp: None, lines: None, count: 0 }
    }

    fn open(&mut self) -> io::Result<Lines> {
        self.stamp = Stamp::of(&self.path);
        let file: Box<dyn Read + Send> = Box::new(BufReader::new(disk::open(&self.path, MAX_FILE_MIB)?));
        let decoder = StreamingDecoder::new(file)
            .map_err(|_| io::Error::new(io::ErrorKind::InvalidData, "it is not zstd data"))?;
        Ok(BufReader::new(decoder))
    }
}

impl RecordSource for Compressed {
    fn step(&mut self, take: &mut dyn FnMut(&[Record])) -> io::Result<Step> {
        let mut lines = match self.lines.take() {
            Some(lines) => lines,
            None if self.count == 0 => self.open()?,
            None => return Ok(if self.has_changed() { Step::Replaced } else { Step::AtEnd }),
        };
        let (mut line, mut bytes) = (Vec::new(), 0);
        while bytes < STEP_BYTES {
            line.clear();
            if lines.by_ref().take(MAX_RECORD_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0 {
                return Ok(Step::AtEnd);
            }
            let fits = line.len() <= MAX_RECORD_BYTES;
            if !fits && !line.ends_with(b"\n") {
                lines.skip_until(b'\n')?;
            }
            (self.count, bytes) = (self.count + 1, bytes + line.len());
            take(&[Record { line: self.count, text: fits.then(|| lossy(&line)) }]);
        }
        self.lines = Some(lines);
        Ok(Step::More)
    }

    fn has_changed(&self) -> bool {
        Stamp::of(&self.path) != self.stamp
    }

    fn files(&self) -> Vec<PathBuf> {
        vec![self.path.clone()]
    }
}
