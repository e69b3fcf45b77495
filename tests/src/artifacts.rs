//! The real binary and libraries, in the profile of the running test.

use once_cell::sync::Lazy;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::Command;

/// `cargo test` does not build other packages' binaries and libraries, so the first use does.
static BUILT: Lazy<PathBuf> = Lazy::new(|| {
    let folder = std::env::current_exe().unwrap().ancestors().nth(2).unwrap().to_owned();
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(root()).args(["build", "--quiet", "--workspace", "--lib", "--bins"]);
    cargo.arg(if folder.ends_with("release") { "--release" } else { "--examples" });
    // Build scripts watch these, and would run again on every call.
    for (name, _) in std::env::vars()
        .filter(|(name, _)| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_"))
    {
        cargo.env_remove(name);
    }
    let output = cargo.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    folder
});

/// The workspace's folder.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The summarizer's library lies beside it, and so wins over the bundled copy.
pub fn binary() -> PathBuf {
    BUILT.join("mc-rail")
}

pub fn summarizer() -> PathBuf {
    BUILT.join(format!("{DLL_PREFIX}summarizer_plugin{DLL_SUFFIX}"))
}

/// An `[[example]]` of any package that is a program.
pub fn example(name: &str) -> PathBuf {
    BUILT.join("examples").join(name)
}

/// An `[[example]]` of any package that is a `cdylib`.
pub fn example_library(name: &str) -> PathBuf {
    example(&format!("{DLL_PREFIX}{name}{DLL_SUFFIX}"))
}

/// Compiles a source of the repository with the command that the docs give.
pub fn c_plugin(source: &str, flags: &[&str]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let library = folder.path().join("plugin.so");
    let mut cc = Command::new("cc");
    cc.current_dir(root()).args(["-shared", "-fPIC", "-Iplugin-api/include", source]).args(flags);
    let output = cc.arg("-o").arg(&library).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    std::fs::read(library).unwrap()
}

/// The primary log of a recording, such as `0.104.0/fix-bug`.
pub fn recording(name: &str) -> PathBuf {
    let folder = root().join("tests/fixtures/mission-control").join(name);
    let mut paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.find(|path| path.extension().is_some_and(|extension| extension == "jsonl")).unwrap()
}

/// The primary log of every recording, in order of their names.
pub fn recordings() -> Vec<PathBuf> {
    let folders =
        |folder: PathBuf| folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    let scenarios = folders(root().join("tests/fixtures/mission-control")).flat_map(folders);
    let mut logs: Vec<PathBuf> = scenarios.map(|folder| recording(folder.to_str().unwrap())).collect();
    logs.sort();
    logs
}
