//! Sessions as a list shows them.

use super::scope::Scope;
use super::search::sightings;
use super::shelves::Sighting;
use crate::sessions::json::Object;
use crate::sessions::reading::events;
use crate::sessions::session::Session;
use crate::{Folders, text};
use plugin_api::EventKind;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::time::SystemTime;

const EVENTS_TO_FIRST_PROMPT: usize = 200;
const PREVIEW_CHARACTERS: usize = 300;
/// Mission Control looks this far back for a summary log's last record.
const SUMMARY_TAIL_BYTES: u64 = 1 << 20;

/// A session as a list shows it. Its texts are sanitized and redacted, and empty when there is none.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Preview {
    pub session: Session,
    pub modified: SystemTime,
    pub first_prompt: String,
    pub latest_entry: String,
}

/// Newest first. Unless `everywhere`, those of the project's repository, with its directory's own first.
pub fn list(folders: &Folders, everywhere: bool) -> Vec<Preview> {
    let scope = if everywhere { Scope::Everywhere } else { Scope::Project };
    sightings(folders, scope).0.into_iter().map(|sighting| Preview::of(folders, sighting)).collect()
}

impl Preview {
    #[doc(hidden)]
    pub fn of(folders: &Folders, Sighting { session, modified }: Sighting) -> Self {
        let [first_prompt, latest_entry] = [first_prompt(&session), latest_entry(folders, &session)]
            .map(|found| text::one_line(&log_text::excerpt(&found.unwrap_or_default(), PREVIEW_CHARACTERS)));
        Preview { session, modified, first_prompt, latest_entry }
    }
}

fn first_prompt(session: &Session) -> Option<String> {
    let mut opening = events(session, false).take(EVENTS_TO_FIRST_PROMPT);
    opening.find(|event| event.kind == EventKind::UserText).map(|event| event.text)
}

fn latest_entry(folders: &Folders, session: &Session) -> Option<String> {
    let places = ["served", "companion", ""].map(|folder| folders.summaries().join(folder));
    let mut paths = places.iter().map(|folder| folder.join(format!("{}.jsonl", session.id)));
    let mut file =
        File::open(paths.find(|path| path.symlink_metadata().is_ok_and(|metadata| metadata.is_file()))?)
            .ok()?;
    file.seek(SeekFrom::Start(file.metadata().ok()?.len().saturating_sub(SUMMARY_TAIL_BYTES))).ok()?;
    let mut tail = Vec::new();
    file.read_to_end(&mut tail).ok()?;
    let tail = String::from_utf8_lossy(&tail);
    let checkpoint = tail.lines().rev().find_map(Object::parse)?;
    Some(checkpoint.at(&["payload", "entries"]).items().last()?.string())
}
