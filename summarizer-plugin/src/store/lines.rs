//! A summary log's checkpoints in either direction, each with its offset. Damaged lines are passed
//! over, and a visitor returns whether to go on.

use super::checkpoint::Checkpoint;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::os::unix::fs::FileExt;

const BLOCK_BYTES: usize = 64 << 10;
/// Far above any real record. It bounds the memory that a garbled file takes.
const MAX_LINE_BYTES: u64 = 64 << 20;

/// Returns the offset to go on from, which is before a last line that is still being written.
pub fn forwards(
    mut file: &File,
    mut offset: u64,
    mut visit: impl FnMut(u64, Checkpoint) -> bool,
) -> io::Result<u64> {
    file.seek(SeekFrom::Start(offset))?;
    let (mut reader, mut line) = (BufReader::with_capacity(BLOCK_BYTES, file), Vec::new());
    loop {
        line.clear();
        let length = reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? as u64;
        let goes_on = match Checkpoint::parse(&line) {
            Some(checkpoint) => visit(offset, checkpoint),
            None if line.ends_with(b"\n") || length == MAX_LINE_BYTES => true,
            None => return Ok(offset),
        };
        offset += length;
        if !goes_on {
            return Ok(offset);
        }
    }
}

/// Here the offset is that of the line's end.
pub fn backwards(file: &File, mut visit: impl FnMut(u64, Checkpoint) -> bool) -> io::Result<()> {
    let mut line_end = file.metadata()?.len();
    let (mut block_end, mut block, mut line) = (line_end, vec![0; BLOCK_BYTES], Vec::new());
    while block_end > 0 {
        let block_start = block_end.saturating_sub(BLOCK_BYTES as u64);
        let block = &mut block[..(block_end - block_start) as usize];
        file.read_exact_at(block, block_start)?;
        let line_starts = memchr::memrchr_iter(b'\n', block).map(|index| block_start + index as u64 + 1);
        for start in line_starts.chain((block_start == 0).then_some(0)) {
            line.resize((line_end - start).min(MAX_LINE_BYTES) as usize, 0);
            file.read_exact_at(&mut line, start)?;
            if Checkpoint::parse(&line).is_some_and(|checkpoint| !visit(line_end, checkpoint)) {
                return Ok(());
            }
            line_end = start;
        }
        block_end = block_start;
    }
    Ok(())
}
