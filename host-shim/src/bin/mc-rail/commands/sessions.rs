//! `mc-rail sessions`.

use super::{notify, print_table, write_json};
use crate::cli::Format;
use host_shim::brief::Brief;
use host_shim::rail::kit::age;
use host_shim::sessions::{self, Preview, Scope, Sighting};
use host_shim::{Folders, text};
use jiff::Timestamp;
use serde::Serialize;
use std::borrow::Cow;
use std::io::{self, BufWriter, Write};
use std::time::Duration;
use std::{panic, thread};

/// The subagents of a session that has been still for longer say nothing about its state.
const SUBAGENTS_MATTER: Duration = Duration::from_secs(24 * 3600);
const NAME_CHARACTERS: usize = 20;
const GOAL_CHARACTERS: usize = 44;
const ENTRY_CHARACTERS: usize = 50;

#[derive(Serialize)]
struct JsonSession<'a> {
    id: &'a str,
    agent: &'static str,
    modified: String,
    path: Cow<'a, str>,
    directory: Cow<'a, str>,
    first_prompt: &'a str,
    latest_entry: &'a str,
    repository: &'a str,
    branch: &'a str,
    goal: &'a str,
    state: &'static str,
}

pub fn run(folders: &Folders, all: bool, format: Format) -> anyhow::Result<()> {
    let (sightings, errors) =
        sessions::sightings(folders, if all { Scope::Everywhere } else { Scope::Project });
    errors.iter().for_each(|error| notify(&error.to_string()));
    let rows = read_all(folders, &sightings);
    if rows.is_empty() {
        let wider = if all {
            String::new()
        } else {
            format!(" for {}; --all looks in every directory", folders.project.display())
        };
        notify(&format!("No session was found{wider}. `mc-rail demo` plays a recorded one."));
    } else if format == Format::Json {
        let mut out = BufWriter::new(io::stdout());
        rows.iter().try_for_each(|(preview, brief)| write_json(&mut out, &json(preview, brief)))?;
        out.flush()?;
    } else {
        let head =
            ["ID", "AGENT", "AGE", "STATE", "REPOSITORY", "BRANCH", "GOAL", "LATEST ENTRY"].map(String::from);
        let ids =
            sessions::short_ids(&sightings.iter().map(|sighting| &sighting.session).collect::<Vec<_>>());
        let cells = |(id, (preview, brief)): (String, &(Preview, Brief))| {
            [
                id,
                preview.session.agent.label().to_owned(),
                age(preview.modified),
                if brief.has_begun { brief.state.name() } else { "new" }.to_owned(),
                text::clip(&brief.repository, NAME_CHARACTERS),
                text::clip(&brief.branch, NAME_CHARACTERS),
                text::clip(brief.goal(), GOAL_CHARACTERS),
                text::clip(&preview.latest_entry, ENTRY_CHARACTERS),
            ]
        };
        print_table(&[head].into_iter().chain(ids.into_iter().zip(&rows).map(cells)).collect::<Vec<_>>())?;
    }
    Ok(())
}

/// On all cores, since every log is read whole.
fn read_all(folders: &Folders, sightings: &[Sighting]) -> Vec<(Preview, Brief)> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let is_recent =
        |sighting: &Sighting| sighting.modified.elapsed().ok().is_none_or(|age| age < SUBAGENTS_MATTER);
    let read = |sighting: &Sighting| {
        (Preview::of(folders, sighting.clone()), Brief::outline(&sighting.session, is_recent(sighting)))
    };
    thread::scope(|scope| {
        let shares = sightings.chunks(sightings.len().div_ceil(cores).max(1));
        let threads: Vec<_> =
            shares.map(|share| scope.spawn(|| share.iter().map(read).collect::<Vec<_>>())).collect();
        threads
            .into_iter()
            .flat_map(|thread| thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
            .collect()
    })
}

fn json<'a>(preview: &'a Preview, brief: &'a Brief) -> JsonSession<'a> {
    let Preview { session, first_prompt, latest_entry, .. } = preview;
    JsonSession {
        id: session.own_id(),
        agent: session.agent.name(),
        modified: format!("{:.0}", Timestamp::try_from(preview.modified).unwrap_or_default()),
        path: session.path.to_string_lossy(),
        directory: session.directory.to_string_lossy(),
        first_prompt,
        latest_entry,
        repository: &brief.repository,
        branch: &brief.branch,
        goal: brief.goal(),
        state: brief.state.name(),
    }
}
