//! Turns rows that change in place into records that do not.
//!
//! A message gives its records in a fixed order, each once it is final: its texts, each call and then
//! its result, and last its end. So following a session gives the same as reading it later, and only the
//! message under way is read again. A record's line is its message's number in the session.

use super::tables::{self, MessageRow, Place, Version};
use crate::sessions::agents::format::Log;
use crate::sessions::json::Object;
use crate::sessions::sources::database::{DatabaseError, Freshness};
use crate::sessions::sources::{MAX_RECORD_BYTES, Record, RecordSource, Step};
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
    version: Option<Version>,
    /// The latest message that was reached.
    place: Option<Place>,
    number: u64,
    /// How many of its records have been given.
    given: usize,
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
        match self.version.replace(session.version) {
            Some(before) if before != session.version => return Ok(Step::Replaced),
            Some(_) => {}
            None => {
                let about = json!({"directory": session.directory, "title": session.title}).to_string();
                records.push(record(1, &self.session, "session", session.created_ms, &about));
            }
        }
        let rows = tables::messages(
            database,
            session.version,
            &self.session,
            self.place.as_ref(),
            MESSAGES_PER_STEP,
        )?;
        // Undoing a turn deletes its messages.
        if self.place.is_some() && rows.first().map(|row| &row.place) != self.place.as_ref() {
            return Ok(Step::Replaced);
        }
        let (before, kinds) = (self.number, rows.iter().map(kind_of).collect::<Vec<_>>());
        for (index, row) in rows.iter().enumerate() {
            if self.place.as_ref() != Some(&row.place) {
                (self.place, self.number, self.given) = (Some(row.place.clone()), self.number + 1, 0);
            }
            // A reply that was broken off stays unfinished for good. A prompt alone may only be queued.
            let is_overtaken = kinds[index + 1..].iter().any(|kind| matches!(&**kind, "assistant" | "idle"));
            let parts = if session.version == Version::One {
                tables::parts(database, &row.place.id)?
            } else {
                Vec::new()
            };
            let (stages, is_final) = stages(&kinds[index], row, &parts, is_overtaken);
            for (number, (stage, data)) in stages.iter().enumerate().skip(self.given) {
                records.push(record(
                    self.number,
                    &format!("{}/{number}", row.place.id),
                    stage,
                    row.created_ms,
                    data,
                ));
            }
            self.given = self.given.max(stages.len());
            if !is_final {
                break;
            }
        }
        Ok(if rows.len() == MESSAGES_PER_STEP && self.number > before { Step::More } else { Step::AtEnd })
    }
}

fn kind_of(row: &MessageRow) -> String {
    match row.kind.is_empty() {
        true => Object::parse(&row.data).unwrap_or_default().get("role").string(),
        false => row.kind.clone(),
    }
}

/// What a message has given so far, and whether that is all.
fn stages<'a>(
    kind: &'a str,
    row: &'a MessageRow,
    parts: &'a [String],
    is_overtaken: bool,
) -> (Vec<(&'a str, &'a str)>, bool) {
    // The reader counts it as damaged.
    let Some(message) = Object::parse(&row.data) else { return (vec![(kind, &row.data)], true) };
    let time = message.get("time").object();
    let is_final = is_overtaken || time.get("completed").is_present();
    match kind {
        "user" if row.kind.is_empty() => {
            (parts.iter().map(|part| (kind, &**part)).collect(), is_final || !parts.is_empty())
        }
        "assistant" => {
            let inline = message.get("content").items().into_iter().map(|part| part.source());
            let mut stages = Vec::new();
            // A compaction's summary is no reply.
            for part in
                parts.iter().map(String::as_str).chain(inline).filter(|_| !message.get("summary").is_true())
            {
                let (ready, is_done) = part_stages(part, time.get("streamed").is_present() || is_final);
                stages.extend(ready.iter().map(|stage| (*stage, part)));
                if !is_done && !is_final {
                    return (stages, false);
                }
            }
            stages.extend(is_final.then_some((kind, &*row.data)));
            (stages, is_final)
        }
        "shell" if !is_final => (Vec::new(), false),
        _ => (vec![(kind, &row.data)], true),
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

fn record(line: u64, key: &str, stage: &str, time_ms: i64, data: &str) -> Record<'static> {
    let text =
        || format!(r#"{{"key":{},"stage":{},"time":{time_ms},"data":{data}}}"#, json!(key), json!(stage));
    Record { line, text: (data.len() <= MAX_RECORD_BYTES).then(|| text().into()) }
}
