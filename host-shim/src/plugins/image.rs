//! A private copy of a plugin file. Nothing here runs it.

use super::error::Defect;
use crate::disk;
use object::{
    Architecture, BinaryFormat, FileKind, Object, ObjectKind, ObjectSegment, ObjectSymbol, ReadCache, ReadRef,
};
use rustix::fs::Access;
use sha2::{Digest, Sha256};
use std::env::{self, consts};
use std::fs::{File, Permissions};
use std::io::{self, BufReader, Read};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use tempfile::TempDir;
use xxhash_rust::xxh3::Xxh3;

const MAX_MIB: u64 = 256;
const BLOCK_BYTES: usize = 128 << 10;

/// The file that is really checked and loaded: the system would crash if that one were overwritten,
/// and would hand back the old code for a path that it has seen. Deleted on drop.
pub(crate) struct Image {
    pub path: PathBuf,
    _folder: TempDir,
}

impl Image {
    /// Tries the usual temporary folder first. It may be full, missing or mounted `noexec`.
    pub fn of(file: &Path) -> Result<Self, Defect> {
        let open = || disk::open(file, MAX_MIB).map_err(|error| Defect::Unreadable(disk::cause(&error)));
        Image::copy(open()?, &env::temp_dir()).or_else(|error| {
            let runtime = env::var_os("XDG_RUNTIME_DIR").map(PathBuf::from);
            let others = [runtime, Some("/dev/shm".into()), Some("/var/tmp".into()), env::home_dir()];
            let copy = others.iter().flatten().find_map(|folder| Image::copy(open().ok()?, folder).ok());
            copy.ok_or_else(|| Defect::NoPrivateCopy(disk::cause(&error)))
        })
    }

    /// Finds what can be found without running anything. `dlopen` crashes on a file that is cut short.
    pub(super) fn inspect(&self) -> Result<(), Defect> {
        let bytes = &ReadCache::new(self.open()?);
        let length = bytes.len().unwrap_or(0);
        let magic = matches!(bytes.read_bytes_at(0, 4), Ok(b"\x7fELF" | b"\xcf\xfa\xed\xfe"));
        match FileKind::parse(bytes) {
            _ if length == 0 => return Err(Defect::Empty),
            // A universal macOS library; the system picks its part.
            Ok(FileKind::MachOFat32 | FileKind::MachOFat64) if cfg!(target_vendor = "apple") => return Ok(()),
            _ if !magic => return Err(Defect::NotALibrary),
            _ => {}
        }
        let file = object::File::parse(bytes).map_err(|_| Defect::Damaged)?;
        let format = if cfg!(target_vendor = "apple") { BinaryFormat::MachO } else { BinaryFormat::Elf };
        if file.format() != format || architecture().is_some_and(|own| own != file.architecture()) {
            return Err(Defect::Foreign(format!("{:?} on {:?}", file.format(), file.architecture())));
        }
        if file.kind() != ObjectKind::Dynamic {
            return Err(Defect::NotALibrary);
        }
        if file
            .segments()
            .any(|segment| segment.file_range().0.saturating_add(segment.file_range().1) > length)
        {
            return Err(Defect::Damaged);
        }
        // Where the symbols are listed, a library that is no plugin is turned away before its constructors run.
        let is_entry =
            |symbol: object::Symbol<_>| !symbol.is_undefined() && symbol.name() == Ok("mc_plugin_entry");
        if file.dynamic_symbols().next().is_some() && !file.dynamic_symbols().any(is_entry) {
            return Err(Defect::NoEntry);
        }
        Ok(())
    }

    /// Tells builds apart, quickly. Trust needs [`sha256`].
    pub(super) fn identity(&self) -> Result<u128, Defect> {
        let mut hash = Xxh3::new();
        let mut blocks = BufReader::with_capacity(BLOCK_BYTES, self.open()?);
        io::copy(&mut blocks, &mut hash).map_err(|error| Defect::NoPrivateCopy(disk::cause(&error)))?;
        Ok(hash.digest128())
    }

    fn open(&self) -> Result<File, Defect> {
        File::open(&self.path).map_err(|error| Defect::NoPrivateCopy(disk::cause(&error)))
    }

    fn copy(mut original: impl Read, parent: &Path) -> io::Result<Self> {
        // A deleted folder's name may come up again.
        static COPIES: AtomicU64 = AtomicU64::new(0);
        let private = Permissions::from_mode(0o700);
        let folder = tempfile::Builder::new().prefix(".mc-rail-").permissions(private).tempdir_in(parent)?;
        let path =
            folder.path().join(format!("{}{}", COPIES.fetch_add(1, Ordering::Relaxed), consts::DLL_SUFFIX));
        let mut file = File::options().write(true).create_new(true).mode(0o500).open(&path)?;
        rustix::fs::access(&path, Access::EXEC_OK)?;
        io::copy(&mut original, &mut file)?;
        Ok(Image { path, _folder: folder })
    }
}

/// `None` if the file cannot be read.
pub(crate) fn sha256(file: &Path) -> Option<String> {
    let mut hash = Sha256::new();
    io::copy(&mut disk::open(file, MAX_MIB).ok()?, &mut hash).ok()?;
    Some(format!("{:x}", hash.finalize()))
}

/// Elsewhere it is left to `dlopen` to tell.
fn architecture() -> Option<Architecture> {
    match consts::ARCH {
        "x86_64" => Some(Architecture::X86_64),
        "aarch64" => Some(Architecture::Aarch64),
        _ => None,
    }
}
