//! Turns rows that change in place into records that do not.
//!
//! A message gives its records in a fixed order, each once it is final: its texts, each call and then
//! its result, and last its end. So following a session gives the same as reading it later, and only the
//! message under way is read again. A record's line is its message's number in the session.

use super::tables::{self, MessageRow, Place, SessionRow, Version};
use crate::sessions::agents::format::Log;
use crate::sessions::json::Object;
use crate::sessions::sources::database::{DatabaseError, Freshness};
use crate::sessions::sources::{Record, RecordSource, Step};
use rusqlite::Connection;
use serde_json::json;
use std::io;
use std::path::PathBuf;

const MESSAGES_PER_STEP: usize = 32;

pub struct Rows {
    freshness: Freshness,
    cursor: Cursor,
}

#[derive(Clone, Default)]
struct Cursor {
    session: String,
    /// Its tables' version and the message from which on it is undone, as they were at the first step.
    basis: Option<(Version, String)>,
    /// The latest message that was reached.
    place: Option<Place>,
    number: u64,
    /// How many of its records have been given.
    given: usize,
    /// Whether those are all.
    is_done: bool,
}

impl Rows {
    pub fn new(log: &Log) -> Self {
        Rows {
            freshness: Freshness::of(&log.path),
            cursor: Cursor { session: log.id.clone(), ..Cursor::default() },
        }
    }
}

impl RecordSource for Rows {
    fn step(&mut self, take: &mut dyn FnMut(&[Record])) -> io::Result<Step> {
        let (mut cursor, mut records) = (self.cursor.clone(), Vec::new());
        let step = self.freshness.read(|database| cursor.advance(database, &mut records))?;
        self.cursor = cursor;
        take(&records);
        Ok(step)
    }

    fn has_changed(&self) -> bool {
        self.freshness.has_changed()
    }

    fn files(&self) -> Vec<PathBuf> {
        self.freshness.files()
    }

    fn is_unsettled(&self) -> bool {
        self.freshness.is_in_doubt()
    }
}

impl Cursor {
    fn advance(&mut self, database: &Connection, records: &mut Vec<Record>) -> Result<Step, DatabaseError> {
        let Some(session) = tables::session(database, &self.session)? else {
            return Err(DatabaseError::Missing(io::ErrorKind::NotFound.into()));
        };
        let basis = (session.version, session.undone_from.clone());
        match self.basis.replace(basis.clone()) {
            Some(before) if before != basis => return Ok(Step::Replaced),
            Some(_) => {}
            None => {
                let about = json!({"directory": session.directory, "title": session.title}).to_string();
                records.push(record(1, &self.session, ("session", Some(&about)), session.created_ms));
            }
        }
        let from = self.place.as_ref();
        let rows = tables::messages(
            database,
            session.version,
            &self.session,
            from,
            self.is_done,
            MESSAGES_PER_STEP,
        )?;
        // The prompt after an undo deletes what was undone.
        if from.is_some() && rows.first().map(|row| &row.place) != from {
            return Ok(Step::Replaced);
        }
        let (before, kinds) = (self.number, rows.iter().map(kind_of).collect::<Vec<_>>());
        for (index, row) in rows.iter().enumerate() {
            if self.place.as_ref() != Some(&row.place) {
                (self.place, self.number) = (Some(row.place.clone()), self.number + 1);
                (self.given, self.is_done) = (0, false);
            }
            if !self.is_done && !self.give(database, &session, row, &kinds[index..], records)? {
                break;
            }
            // The undo has put the files back, so the work from here on no longer counts.
            if row.place.id == session.undone_from {
                return Ok(Step::AtEnd);
            }
        }
        Ok(if rows.len() == MESSAGES_PER_STEP && self.number > before { Step::More } else { Step::AtEnd })
    }

    /// Adds a message's new records. `kinds` are its own and the later ones'. True if the next may follow.
    fn give(
        &mut self,
        database: &Connection,
        session: &SessionRow,
        row: &MessageRow,
        kinds: &[String],
        records: &mut Vec<Record>,
    ) -> Result<bool, DatabaseError> {
        let (id, has_parts) = (&row.place.id, session.version == Version::One);
        // A reply that was broken off stays unfinished for good. A prompt alone may only be queued.
        let is_overtaken = kinds[1..].iter().any(|kind| matches!(&**kind, "assistant" | "idle"));
        let parts = if has_parts { tables::parts(database, id)? } else { Vec::new() };
        let (stages, is_final) = stages(&kinds[0], row, &parts, is_overtaken);
        for (number, stage) in stages.iter().enumerate().skip(self.given) {
            records.push(record(self.number, &format!("{id}/{number}"), *stage, row.created_ms));
        }
        self.given = self.given.max(stages.len());
        let is_undone = is_final && *id == session.undone_from;
        if is_undone {
            records.push(record(
                self.number,
                &format!("{id}/undo"),
                ("undo", Some("{}")),
                session.updated_ms,
            ));
        }
        // Nothing says that a prompt has all of its parts.
        self.is_done = is_undone || is_final && (!has_parts || kinds[0] != "user");
        Ok(is_final)
    }
}

fn kind_of(row: &MessageRow) -> String {
    match row.kind.is_empty() {
        true => row.data.as_deref().and_then(Object::parse).unwrap_or_default().get("role").string(),
        false => row.kind.clone(),
    }
}

/// A record's name and its data, unless that is too long.
type Stage<'a> = (&'a str, Option<&'a str>);

/// What a message has given so far, and whether that is all.
fn stages<'a>(
    kind: &'a str,
    row: &'a MessageRow,
    parts: &'a [Option<String>],
    is_overtaken: bool,
) -> (Vec<Stage<'a>>, bool) {
    let (whole, parts) = ((kind, row.data.as_deref()), parts.iter().map(Option::as_deref));
    // It is counted as damaged, or as too long.
    let Some(message) = whole.1.and_then(Object::parse) else { return (vec![whole], true) };
    let time = message.get("time").object();
    let is_final = is_overtaken || time.get("completed").is_present();
    match kind {
        "user" if row.kind.is_empty() => {
            let stages: Vec<Stage> = parts.map(|part| (kind, part)).collect();
            let is_final = is_final || !stages.is_empty();
            (stages, is_final)
        }
        "assistant" => {
            let inline = message.get("content").items().into_iter().map(|part| Some(part.source()));
            let mut stages = Vec::new();
            // For a command that the person ran, the message is completed before its call is.
            let has_ended =
                is_overtaken || is_final && message.get("finish").or(message.get("error")).is_present();
            // A compaction's summary is no reply.
            for part in parts.chain(inline).filter(|_| !message.get("summary").is_true()) {
                let is_streamed = time.get("streamed").is_present() || is_final;
                let (ready, is_done) = part_stages(part.unwrap_or_default(), is_streamed);
                stages.extend(ready.iter().map(|stage| (*stage, part)));
                if !is_done && !has_ended {
                    return (stages, false);
                }
            }
            stages.extend(is_final.then_some(whole));
            (stages, is_final)
        }
        "shell" if !is_final => (Vec::new(), false),
        _ => (vec![whole], true),
    }
}

fn part_stages(part: &str, is_streamed: bool) -> (&'static [&'static str], bool) {
    let Some((part, [state])) = Object::parse_along(part, ["state"]) else { return (&["text"], true) };
    match (&*part.get("type").text(), &*state.get("status").text()) {
        ("text", _) if is_streamed || part.at(&["time", "end"]).is_present() => (&["text"], true),
        ("tool", "completed" | "error") => (&["call", "result"], true),
        ("tool", "running") => (&["call"], false),
        ("text" | "tool", _) => (&[], false),
        _ => (&[], true),
    }
}

fn record(line: u64, key: &str, (stage, data): Stage, time_ms: i64) -> Record<'static> {
    let text =
        |data| format!(r#"{{"key":{},"stage":{},"time":{time_ms},"data":{data}}}"#, json!(key), json!(stage));
    Record { line, text: data.map(|data| text(data).into()) }
}
