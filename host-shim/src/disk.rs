//! Reads and replaces whole files that someone else may have put in place.

use rustix::fs::OFlags;
use std::fs::{DirBuilder, File, Metadata, OpenOptions, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;
use std::time::Duration;

pub(crate) fn read(path: &Path, max_mib: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open(path, max_mib)?.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A pipe or device could keep the host waiting.
pub(crate) fn open_regular(path: &Path) -> io::Result<(File, Metadata)> {
    let flags = OFlags::NONBLOCK | OFlags::NOCTTY;
    let file = OpenOptions::new().read(true).custom_flags(flags.bits() as i32).open(path)?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    Ok((file, metadata))
}

/// Opens a regular file of at most `max_mib` MiB.
pub(crate) fn open(path: &Path, max_mib: u64) -> io::Result<impl Read + use<>> {
    let (file, metadata) = open_regular(path)?;
    if metadata.len() > max_mib << 20 {
        return Err(io::Error::other(format!("it is larger than {max_mib} MiB")));
    }
    // Not to its end: some files under /proc claim to be empty and have none.
    Ok(file.take(metadata.len()))
}

/// Replaces a file in one step. It keeps its permissions; what is new is private.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    if let Ok(old) = path.metadata() {
        file.as_file().set_permissions(Permissions::from_mode(old.mode() & 0o777))?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

/// Keeps a folder of short-lived notes from growing. What cannot be removed stays.
#[doc(hidden)]
pub fn remove_older(folder: &Path, age: Duration) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let modified = entry.metadata().and_then(|file| file.modified());
        if modified.is_ok_and(|time| time.elapsed().is_ok_and(|since| since > age)) {
            let _ = std::fs::remove_file(entry.path());
        }
    }
}

/// The system's words for an error, without its number or the path that a library added.
pub(crate) fn cause(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().to_owned()
}

/// Tells, without reading a file, whether it may have changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamp {
    inode: (u64, u64),
    size: u64,
    changed: (i64, i64),
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        path.metadata().ok().as_ref().map(Stamp::from)
    }
}

impl From<&Metadata> for Stamp {
    fn from(file: &Metadata) -> Self {
        Stamp {
            inode: (file.dev(), file.ino()),
            size: file.len(),
            changed: (file.ctime(), file.ctime_nsec()),
        }
    }
}
