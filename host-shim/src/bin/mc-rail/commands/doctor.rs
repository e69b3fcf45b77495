//! `mc-rail doctor`.

use super::{Wakes, notify, print_table, problem_of};
use crate::cli::{Options, Target};
use crate::connect::Connectable;
use crate::guard::Mode;
use crate::loader::loader;
use anyhow::{bail, ensure};
use clap::ValueEnum;
use host_shim::plugins::Library;
use host_shim::sessions::{self, Feed, FeedOptions, Session};
use host_shim::settings::{Trust, TrustState};
use host_shim::{Folders, Observer, Setup};
use plugin_api::{Detail, Range, View};
use std::path::Path;
use std::time::{Duration, Instant};

/// For the plugin to say what is in effect.
const PATIENCE: Duration = Duration::from_secs(30);

pub fn run(folders: Folders, options: &Options, target: &Target) -> anyhow::Result<()> {
    let session = match &target.session {
        Some(query) => Some(sessions::find(&folders, query)?),
        None => sessions::newest(&folders),
    };
    let setup = Setup::new(folders, options.overrides(), loader());
    let mut details = host_details(&setup, session.as_ref());
    let mut problems = setup.notices().to_vec();
    problems.push(setup.plugin_settings().problem);
    match setup
        .plugin()
        .map_err(|problem| anyhow::anyhow!("{problem}"))
        .and_then(|library| ask(&setup, library, session))
    {
        Ok(View { status, details: own, .. }) => {
            problems.push(problem_of(&status).to_owned());
            details.extend(own);
            details.extend((!status.notice.is_empty()).then(|| Detail::new("Notice", status.notice, "")));
        }
        Err(problem) => problems.push(problem.to_string()),
    }
    for agent in Connectable::value_variants() {
        let connection = agent.connection(setup.folders());
        details.push(Detail::new(agent.label(), connection.state, ""));
        problems.extend(connection.problem);
    }
    match Mode::read(setup.folders()) {
        Ok(mode) => details.push(Detail::new("Guard", mode.describe(), "")),
        Err(problem) if setup.plugin_settings().problem.is_empty() => problems.push(problem.to_string()),
        Err(_) => {}
    }
    let row = |Detail { label, value, origin }| {
        [label, if origin.is_empty() { value } else { format!("{value} (from {origin})") }]
    };
    print_table(&details.into_iter().map(row).collect::<Vec<_>>())?;

    problems.retain(|problem| !problem.is_empty());
    // A plugin repeats the settings' problem as its own.
    problems.dedup_by(|later, earlier| later.contains(earlier.as_str()));
    let Some(last) = problems.pop() else { return Ok(()) };
    problems.iter().for_each(|problem| notify(problem));
    bail!("{last}")
}

fn host_details(setup: &Setup, session: Option<&Session>) -> Vec<Detail> {
    let folders = setup.folders();
    let path =
        |path: &Path| format!("{}{}", path.display(), if path.exists() { "" } else { " (does not exist)" });
    let home_origin =
        if std::env::var_os("MC_HOME").is_some_and(|home| !home.is_empty()) { "MC_HOME" } else { "HOME" };
    let (global_settings, project_settings) = setup.settings_files();
    let trust = match Trust::of(folders).state() {
        TrustState::NotNeeded => "not needed",
        TrustState::Approved => "approved",
        TrustState::Changed => "ended by a change",
        _ => "not approved",
    };
    let session = session
        .map(|session| format!("{} of {}, {}", session.id, session.agent.label(), session.path.display()));
    let mut details = vec![
        Detail::new("mc-rail", env!("CARGO_PKG_VERSION"), ""),
        Detail::new("Home", path(&folders.home), home_origin),
        Detail::new("Project", path(&folders.project), ""),
        Detail::new("Global settings", path(&global_settings), ""),
        Detail::new(
            "Project settings",
            project_settings.map_or("the global ones".into(), |file| path(&file)),
            "",
        ),
        Detail::new("Project trust", trust, ""),
        Detail::new("Session", session.unwrap_or("none yet".into()), ""),
    ];
    let plugin =
        setup.plugin().map_or("none".into(), |library| format!("{} {}", library.name(), library.version()));
    details.push(Detail::new("Plugin", plugin, setup.plugin_origin()));
    if let Ok(library) = setup.plugin() {
        let file =
            setup.plugin_file().map_or("bundled in the program".into(), |file| file.display().to_string());
        details.extend([
            Detail::new("Plugin file", file, ""),
            Detail::new("Storage", path(&library.storage(folders)), ""),
        ]);
    }
    details
}

/// The plugin's view once it has read its settings. The log is read because it can name the agent's model.
fn ask(setup: &Setup, library: &Library, session: Option<Session>) -> anyhow::Result<View> {
    let wakes = Wakes::default();
    let waker = wakes.waker();
    let (feed, _writer) = Feed::memory(waker.clone());
    let feed = match &session {
        Some(session) => Feed::open(session, FeedOptions { follow: false, subagents: false }, waker.clone()),
        None => feed,
    };
    let session = session.unwrap_or_else(|| Session::mission_control(setup.folders(), "doctor"));
    let mut observer = Observer::new(session, feed, setup.folders().clone(), waker).without_storage();
    observer.use_plugin(library, setup.plugin_settings());
    // Asking must not start it, as `auto_start` would, and spend the provider's quota.
    observer.stop();
    let deadline = Instant::now() + PATIENCE;
    loop {
        observer.pump(|_| {});
        let view = observer.view(Range::newest(0));
        if view.status.settled && observer.is_caught_up() {
            return Ok(view);
        }
        ensure!(
            wakes.wait_until(deadline),
            "The plugin {} did not finish its work. Try `mc-rail plugin check` on its file.",
            library.name()
        );
    }
}
