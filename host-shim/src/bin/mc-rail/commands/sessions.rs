//! `mc-rail sessions`.

use super::{notify, print_table, write_json};
use crate::cli::Format;
use host_shim::rail::kit::age;
use host_shim::sessions::{self, Preview};
use host_shim::{Folders, text};
use jiff::Timestamp;
use serde::Serialize;
use std::borrow::Cow;
use std::io;

const PROMPT_CHARACTERS: usize = 40;
const ENTRY_CHARACTERS: usize = 60;

#[derive(Serialize)]
struct JsonSession<'a> {
    id: &'a str,
    agent: &'static str,
    modified: String,
    path: Cow<'a, str>,
    directory: Cow<'a, str>,
    first_prompt: &'a str,
    latest_entry: &'a str,
}

pub fn run(folders: &Folders, all: bool, format: Format) -> anyhow::Result<()> {
    let previews = sessions::list(folders, all);
    if previews.is_empty() {
        let wider = if all {
            String::new()
        } else {
            format!(" for {}; --all looks in every directory", folders.project.display())
        };
        notify(&format!("No session was found{wider}. `mc-rail demo` plays a recorded one."));
    } else if format == Format::Json {
        previews.iter().try_for_each(|preview| write_json(&mut io::stdout(), &json(preview)))?;
    } else {
        let head = ["ID", "AGENT", "AGE", "FIRST PROMPT", "LATEST ENTRY"].map(String::from);
        let row = |preview: &Preview| {
            [
                short_id(preview.session.own_id(), &previews),
                preview.session.agent.label().to_owned(),
                age(preview.modified),
                text::clip(&preview.first_prompt, PROMPT_CHARACTERS),
                text::clip(&preview.latest_entry, ENTRY_CHARACTERS),
            ]
        };
        print_table(&[head].into_iter().chain(previews.iter().map(row)).collect::<Vec<_>>())?;
    }
    Ok(())
}

/// The first group of a UUID, or more of it where another listed id starts alike.
fn short_id(id: &str, previews: &[Preview]) -> String {
    let is_unique =
        |start: &&str| previews.iter().filter(|other| other.session.own_id().starts_with(start)).count() == 1;
    let starts = id.match_indices('-').filter(|(index, _)| *index >= 8).map(|(index, _)| &id[..index]);
    starts.into_iter().find(is_unique).unwrap_or(id).to_owned()
}

fn json(preview: &Preview) -> JsonSession<'_> {
    let Preview { session, first_prompt, latest_entry, .. } = preview;
    JsonSession {
        id: session.own_id(),
        agent: session.agent.name(),
        modified: format!("{:.0}", Timestamp::try_from(preview.modified).unwrap_or_default()),
        path: session.path.to_string_lossy(),
        directory: session.directory.to_string_lossy(),
        first_prompt,
        latest_entry,
    }
}
