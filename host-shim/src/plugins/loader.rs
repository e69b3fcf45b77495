use super::error::Defect;
use super::probe::Trial;
use super::table::CheckedTable;
use super::{Image, Library, PluginError, Probe, crashes, names};
use crate::disk::Stamp;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{panic, thread};

/// Loads plugin files, each content once. The default has no probe, and brings no plugin of its own.
#[derive(Clone, Default)]
pub struct Loader {
    probe: Option<Probe>,
    folder: Option<PathBuf>,
    bundled: Vec<Library>,
    tables: HashMap<u128, CheckedTable>,
    /// The last result for each file, so that an unchanged one is neither read nor probed again.
    attempts: HashMap<PathBuf, LastLoad>,
}

/// `None` with no probe.
type Standby = Result<Option<Trial>, Defect>;

#[derive(Clone)]
struct LastLoad {
    stamp: Option<Stamp>,
    sha256: Option<String>,
    result: Result<Library, PluginError>,
}

impl Loader {
    /// Tries each file in a child process first. Without this, a crash while loading ends the host.
    pub fn with_probe(mut self, probe: Probe) -> Self {
        self.probe = Some(probe);
        self
    }

    /// Sets the absolute folder of the plugins that came with the program. It is searched after the user's.
    pub fn with_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folder = Some(folder.into());
        self
    }

    /// Adds a plugin that is used when no file has its name.
    pub fn with_bundled(mut self, library: Library) -> Self {
        self.bundled.push(library);
        self
    }

    /// Runs the file's code, so the user must have chosen it. Afterwards it may be overwritten or deleted.
    pub fn load(&mut self, file: &Path) -> Result<Library, PluginError> {
        self.load_matching(file, None)
    }

    /// With a digest, runs the file only if the very bytes to be loaded have it.
    pub(crate) fn load_matching(
        &mut self,
        file: &Path,
        sha256: Option<&str>,
    ) -> Result<Library, PluginError> {
        let stamp = Stamp::of(file);
        let current =
            |last: &&LastLoad| stamp.is_some() && last.stamp == stamp && last.sha256.as_deref() == sha256;
        if let Some(last) = self.attempts.get(file).filter(current) {
            return last.result.clone();
        }
        let probe = self.probe.as_ref();
        // Starting a child holds a thread up, and the copy need not wait for that.
        let (trial, image) = thread::scope(|scope| {
            let trial = scope.spawn(|| stand_by(probe));
            let image = approved_image(file, sha256);
            (trial.join().unwrap_or_else(|panic| panic::resume_unwind(panic)), image)
        });
        let result = image
            .map_err(|defect| defect.of(file.display()))
            .and_then(|image| self.load_after(trial, &image, file));
        let attempt = LastLoad { stamp, sha256: sha256.map(str::to_owned), result: result.clone() };
        self.attempts.insert(file.to_owned(), attempt);
        result
    }

    pub(crate) fn load_image(&mut self, image: &Image, file: &Path) -> Result<Library, PluginError> {
        self.load_after(stand_by(self.probe.as_ref()), image, file)
    }

    fn load_after(&mut self, trial: Standby, image: &Image, file: &Path) -> Result<Library, PluginError> {
        let (identity, table) = self.open(image, trial).map_err(|defect| defect.of(file.display()))?;
        let name = names::of_file(file);
        crashes::note_loaded(&table, &name, file);
        Ok(Library { name, identity, table })
    }

    fn open(&mut self, image: &Image, trial: Standby) -> Result<(u128, CheckedTable), Defect> {
        image.inspect()?;
        let trial = trial?.map(|trial| trial.begin(&image.path));
        // While the child is at work.
        let identity = image.identity()?;
        if let Some(table) = self.tables.get(&identity) {
            return Ok((identity, table.clone()));
        }
        trial.map(Trial::outcome).transpose()?;
        let table = CheckedTable::open(&image.path)?;
        self.tables.insert(identity, table.clone());
        Ok((identity, table))
    }

    /// The cause of a failure may lie outside the file, and be gone by now.
    pub(crate) fn forget_failures(&mut self) {
        self.attempts.retain(|_, attempt| attempt.result.is_ok());
    }

    pub(crate) fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    pub(crate) fn bundled(&self) -> &[Library] {
        &self.bundled
    }
}

fn stand_by(probe: Option<&Probe>) -> Standby {
    probe.map(Probe::stand_by).transpose()
}

fn approved_image(file: &Path, sha256: Option<&str>) -> Result<Image, Defect> {
    let image = Image::of(file)?;
    match sha256 {
        Some(approved) if Some(approved) != super::sha256(&image.path).as_deref() => Err(Defect::Unapproved),
        _ => Ok(image),
    }
}
