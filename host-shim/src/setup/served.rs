//! Where the summarizer keeps a session whose Summary pane `mc-rail` serves.
//!
//! Stock Mission Control then holds the usual summary log's lock, and saves its own copy of our entries
//! there as bare text. So the entries with their kinds and evidence get a folder of their own.

use crate::plugins::{Library, names};
use crate::{Folders, disk};
use std::fs::DirBuilder;
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

const MAX_LOG_MIB: u64 = 4096;

/// The plugin's folder for this session. Its log there goes on from the one that the session had before.
pub(crate) fn storage(library: &Library, folders: &Folders, id: &str) -> PathBuf {
    let usual = library.storage(folders);
    if library.name() != names::DEFAULT {
        return usual;
    }
    let (folder, name) = (usual.join(names::SERVED), format!("{id}.jsonl"));
    let earlier =
        [usual.join("companion").join(&name), usual.join(&name)].into_iter().find(|log| log.exists());
    let has_no_link =
        |log: &Path| !log.ancestors().take_while(|up| *up != folders.home).any(Path::is_symlink);
    let log = folder.join(name);
    if let Some(earlier) =
        earlier.filter(|earlier| !log.exists() && has_no_link(earlier) && has_no_link(&log))
    {
        // Whatever prevents this stops the plugin's first save too, which reports it.
        let _ = copy(&earlier, &folder, &log);
    }
    folder
}

fn copy(from: &Path, folder: &Path, to: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    io::copy(&mut disk::open(from, MAX_LOG_MIB)?, &mut file)?;
    file.as_file().sync_data()?;
    file.persist_noclobber(to)?;
    Ok(())
}
