//! Joins the settings, the project's trust and the plugins that were found, and keeps them current.

mod catalog;
mod manager;
pub(crate) mod served;

use crate::plugins::{Library, Loader};
use crate::settings::{Layer, Layers, Places, Trust, Wanted};
use crate::watch::Watch;
use crate::{Folders, Waker};
use catalog::{Candidate, Catalog};
use plugin_api::Settings;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Command-line options that outrank the settings files.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub engine: Option<String>,
    pub plugin: Option<String>,
    /// Reads no settings file and nothing of the project, as the demo does.
    pub ignore_files: bool,
}

/// The settings and the plugin in effect for a project.
pub struct Setup {
    inputs: Inputs,
    loader: Loader,
    now: Snapshot,
    watch: Option<Watch>,
    stale: Arc<AtomicBool>,
    /// A change that [`Setup::refresh`] has yet to report.
    changed: bool,
}

#[derive(Clone)]
struct Inputs {
    folders: Folders,
    overrides: Overrides,
    /// What a relative path among the overrides starts from.
    invoked_in: PathBuf,
}

/// All that the files gave at one moment.
#[derive(PartialEq)]
struct Snapshot {
    places: Places,
    settings: Settings,
    catalog: Catalog,
    plugin: Result<Loaded, String>,
    notices: Vec<String>,
    withholds_providers: bool,
    is_served: bool,
}

#[derive(Clone, PartialEq)]
struct Loaded {
    library: Library,
    from: Candidate,
    wanted: Wanted,
}

impl Setup {
    /// Never fails: what is wrong shows in [`Setup::plugin`], [`Setup::notices`] or the settings' `problem`.
    pub fn new(folders: Folders, overrides: Overrides, loader: Loader) -> Self {
        Setup::of(Inputs { invoked_in: folders.project.clone(), folders, overrides }, loader)
    }

    /// The setup of another project, under the same overrides. No plugin is loaded a second time for it.
    #[doc(hidden)]
    pub fn for_project(&self, project: &Path) -> Self {
        let folders = Folders { project: project.to_owned(), ..self.inputs.folders.clone() };
        Setup::of(Inputs { folders, ..self.inputs.clone() }, self.loader.clone())
    }

    fn of(inputs: Inputs, mut loader: Loader) -> Self {
        let now = inputs.read(&mut loader, None);
        Setup { inputs, loader, now, watch: None, stale: Arc::default(), changed: false }
    }

    /// From now on, calls `waker` when settings, plugin files or trust change.
    pub fn watch(&mut self, waker: Waker) {
        let stale = self.stale.clone();
        let wake = waker.clone();
        self.watch = Some(Watch::new(Arc::new(move || {
            stale.store(true, Ordering::Release);
            wake();
        })));
        // Something may have changed since the files were read.
        self.reload();
        if self.changed {
            waker();
        }
    }

    /// Call on every wake; it does nothing unless files changed. True when something is different now.
    pub fn refresh(&mut self) -> bool {
        if self.stale.swap(false, Ordering::AcqRel) {
            self.reload();
        }
        std::mem::take(&mut self.changed)
    }

    /// The selected plugin, or one sentence on why there is none.
    pub fn plugin(&self) -> Result<&Library, &str> {
        self.now.plugin.as_ref().map(|loaded| &loaded.library).map_err(String::as_str)
    }

    /// The file that the selected plugin came from; `None` for a bundled one.
    pub fn plugin_file(&self) -> Option<&Path> {
        self.now.plugin.as_ref().ok()?.from.file()
    }

    /// What chose the plugin: a settings file's path, `--plugin` or `the default`.
    pub fn plugin_origin(&self) -> &str {
        &self.now.catalog.choice.origin
    }

    pub fn plugin_settings(&self) -> Settings {
        self.now.settings.clone()
    }

    /// The global settings file, and the project's if it has a layer of its own. Neither need exist.
    pub fn settings_files(&self) -> (PathBuf, Option<PathBuf>) {
        (self.now.places.user.settings(), self.now.places.project.as_ref().map(|place| place.settings()))
    }

    /// What was ignored and why, such as an unapproved project plugin.
    pub fn notices(&self) -> &[String] {
        &self.now.notices
    }

    /// Whether the project changes `providers.custom` without approval.
    pub fn has_unapproved_providers(&self) -> bool {
        self.now.withholds_providers
    }

    /// Whether stock Mission Control asks `mc-rail` for its Summary pane in this project.
    #[doc(hidden)]
    pub fn is_served(&self) -> bool {
        self.now.is_served
    }

    pub fn folders(&self) -> &Folders {
        &self.inputs.folders
    }

    /// Reads the files now, whether or not a change was noticed. [`Setup::refresh`] tells what it found.
    #[doc(hidden)]
    pub fn reload(&mut self) {
        // The settings can name a file in a new folder, which must be watched before it is relied on.
        loop {
            let folders = self.watched_folders();
            if let Some(watch) = &mut self.watch {
                watch.cover(folders.clone());
            }
            let next = self.inputs.read(&mut self.loader, self.now.plugin.as_ref().ok());
            self.changed |= next != self.now;
            self.now = next;
            if self.watched_folders() == folders {
                return;
            }
        }
    }

    fn watched_folders(&self) -> Vec<PathBuf> {
        let Snapshot { places, catalog, .. } = &self.now;
        let mut folders = vec![places.approvals()];
        folders.extend(self.loader.folder().map(PathBuf::from));
        let mut files: Vec<PathBuf> =
            catalog.candidates.iter().filter_map(|found| Some(found.file()?.into())).collect();
        if let Wanted::File(file) = &catalog.choice.wanted {
            files.push(file.clone());
        }
        for place in [&places.user].into_iter().chain(&places.project) {
            folders.push(place.plugins());
            files.push(place.settings());
        }
        // A link's target changes in another folder.
        let targets: Vec<_> =
            files.iter().filter(|file| file.is_symlink()).flat_map(|file| file.canonicalize()).collect();
        folders.extend(files.iter().chain(&targets).filter_map(|file| Some(file.parent()?.into())));
        folders.sort();
        folders.dedup();
        folders
    }
}

impl Inputs {
    fn read(&self, loader: &mut Loader, running: Option<&Loaded>) -> Snapshot {
        let Inputs { folders, overrides, invoked_in } = self;
        let mut places = Places::of(folders);
        let mut layers = if overrides.ignore_files {
            places.project = None;
            Layers::default()
        } else {
            Layers::read(&places)
        };
        for (key, value) in [("engine", &overrides.engine), ("plugin", &overrides.plugin)] {
            layers.options.extend(value.as_deref().map(|value| Layer::option(key, value, invoked_in)));
        }
        let trust = Trust::assess(folders, &places, &layers);
        if trust.withholds_providers() {
            layers.ignore_project_providers();
        }
        let catalog = Catalog::find(&places, loader, &layers, &trust);
        let mut notices = Vec::from_iter(trust.notice());

        // A project's plugin runs only for as long as its approval holds.
        let still_approved =
            |loaded: &&Loaded| catalog.candidates.iter().any(|found| found.source == loaded.from.source);
        let running = running.filter(|loaded| !loaded.from.is_the_projects() || still_approved(loaded));
        let wanted = &catalog.choice.wanted;
        let plugin = match running {
            // A file that is being edited says nothing about which plugin is wanted.
            Some(running) if layers.has_problem() && running.wanted != *wanted => Ok(running.clone()),
            _ => catalog
                .chosen
                .clone()
                .and_then(|from| Ok(Loaded { library: from.load(loader)?, from, wanted: wanted.clone() })),
        };
        let plugin = plugin.or_else(|error| {
            let running =
                running.filter(|running| running.wanted == *wanted).ok_or_else(|| error.to_string())?;
            notices.push(format!(
                "{error} The build of {} that was loaded before goes on running.",
                running.from.name
            ));
            Ok(running.clone())
        });
        let withholds_providers = trust.withholds_providers();
        let (settings, is_served) = (layers.for_plugin(), layers.is_served);
        Snapshot { places, settings, catalog, plugin, notices, withholds_providers, is_served }
    }
}
