//! The library's plugin loader, as this program sets it up.

use host_shim::plugins::{Loader, Probe};
use std::path::{Path, PathBuf};

/// The loader with the child-process probe, the plugins beside the executable and the bundled summarizer.
pub fn loader() -> Loader {
    let mut loader = Loader::default().with_probe(probe());
    let executable = std::env::current_exe().and_then(|path| path.canonicalize());
    if let Some(folder) = executable.as_deref().ok().and_then(Path::parent) {
        loader = loader.with_folder(folder);
    }
    #[cfg(feature = "bundled")]
    if let Ok(library) = host_shim::plugins::Library::from_table("summarizer", &summarizer_plugin::TABLE) {
        loader = loader.with_bundled(library);
    }
    loader
}

pub fn probe() -> Probe {
    Probe::new(this_program(), ["__plugin-child"])
}

/// For running this program again. On Linux that works even after an upgrade has replaced its file.
pub fn this_program() -> PathBuf {
    let running = Path::new("/proc/self/exe");
    if running.exists() { running.into() } else { std::env::current_exe().unwrap_or_default() }
}
