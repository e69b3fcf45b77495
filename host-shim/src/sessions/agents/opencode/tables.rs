//! Every query to OpenCode's database. Credentials lie in the same file, so only the tables of sessions
//! and their messages are named, and a session's rows are always found through an index.

use crate::sessions::agents::format::{Family, Header, Log};
use crate::sessions::json::Object;
use crate::sessions::sources::MAX_RECORD_BYTES;
use crate::sessions::sources::database::{self, DatabaseError};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OptionalExtension, Row, params};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// Version 2 copies the sessions of version 1, and leaves the old tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    One,
    Two,
}

impl Version {
    fn sessions(self) -> &'static str {
        if self == Version::One { "session" } else { "session_v2" }
    }

    fn messages(self) -> &'static str {
        match self {
            Version::One => {
                "SELECT time_created, id, '', time_created, iif(id = ?5 OR octet_length(data) > ?6, NULL, data)
                 FROM message WHERE session_id = ?1 AND (time_created, id) >= (?2, ?3)
                 ORDER BY time_created, id LIMIT ?4"
            }
            Version::Two => {
                "SELECT seq, id, type, time_created, iif(id = ?5 OR octet_length(data) > ?6, NULL, data)
                 FROM session_message WHERE session_id = ?1 AND seq >= ?2 AND ?3 NOT NULL ORDER BY seq LIMIT ?4"
            }
        }
    }
}

/// None in a database that is only being made.
fn versions(database: &Connection) -> Result<Vec<Version>, DatabaseError> {
    let mut query = database.prepare("SELECT name FROM sqlite_master WHERE type = 'table'")?;
    let tables: Vec<String> = query.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
    let mut found = vec![Version::One, Version::Two];
    found.retain(|version| tables.iter().any(|table| table == version.sessions()));
    let is_later =
        |table: &String| table.strip_prefix("session_v").and_then(|number| number.parse().ok()) > Some(2_u32);
    let is_foreign = found.is_empty() && tables.iter().any(|table| !table.contains("migration"));
    if is_foreign || tables.iter().any(is_later) { Err(DatabaseError::UnknownVersion) } else { Ok(found) }
}

pub fn primaries(file: &Path, since: SystemTime) -> Result<Vec<(Header, SystemTime)>, DatabaseError> {
    let since = since.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_millis() as i64;
    database::read(file, |database| {
        let mut found: HashMap<String, (Header, SystemTime)> = HashMap::new();
        for version in versions(database)? {
            // Sessions whose messages cannot be read would be listed as empty.
            database.prepare(version.messages())?;
            let table = version.sessions();
            let query = format!(
                "SELECT id, directory, time_updated FROM {table} WHERE +parent_id IS NULL AND time_updated >= ?"
            );
            let mut query = database.prepare(&query)?;
            let mut rows = query.query([since])?;
            while let Some(row) = rows.next()? {
                let header = Header { id: text(row, 0), directory: text(row, 1), is_subagent: false };
                let updated = SystemTime::UNIX_EPOCH + Duration::from_millis(number(row, 2).unsigned_abs());
                let known = found.entry(header.id.clone()).or_insert((header, updated));
                known.1 = known.1.max(updated);
            }
        }
        Ok(found.into_values().collect())
    })
}

pub struct SessionRow {
    pub version: Version,
    pub directory: String,
    /// Only a subagent's.
    pub title: String,
    pub created_ms: i64,
    pub updated_ms: i64,
    /// The message from which on the person has undone it. The next prompt deletes those.
    pub undone_from: String,
}

/// From the tables of the version that wrote to it last.
pub fn session(database: &Connection, id: &str) -> Result<Option<SessionRow>, DatabaseError> {
    let mut found = Vec::new();
    for version in versions(database)? {
        let query = format!(
            "SELECT time_updated, directory, iif(parent_id IS NULL, '', title), time_created, revert
             FROM {} WHERE id = ?",
            version.sessions()
        );
        let read = |row: &Row| {
            Ok(SessionRow {
                version,
                directory: text(row, 1),
                title: text(row, 2),
                created_ms: number(row, 3),
                updated_ms: number(row, 0),
                undone_from: Object::parse(&text(row, 4)).unwrap_or_default().get("messageID").string(),
            })
        };
        found.extend(database.query_row(&query, [id], read).optional()?);
    }
    Ok(found.into_iter().max_by_key(|session| (session.updated_ms, session.version)))
}

/// Where a message stands in its session.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    order: i64,
    pub id: String,
}

pub struct MessageRow {
    pub place: Place,
    /// Version 1 has it in `data`.
    pub kind: String,
    pub created_ms: i64,
    /// `None` if it is too long, or was not asked for.
    pub data: Option<String>,
}

/// The messages from this one on. If that has been read to its end, its data is not read again.
pub fn messages(
    database: &Connection,
    version: Version,
    session: &str,
    from: Option<&Place>,
    was_read: bool,
    limit: usize,
) -> Result<Vec<MessageRow>, DatabaseError> {
    let mut query = database.prepare(version.messages())?;
    let (order, id) = from.map_or((i64::MIN, ""), |place| (place.order, &place.id));
    let read = |row: &Row| {
        let place = Place { order: number(row, 0), id: text(row, 1) };
        Ok(MessageRow { place, kind: text(row, 2), created_ms: number(row, 3), data: data(row, 4) })
    };
    let values = params![session, order, id, limit as i64, was_read.then_some(id), MAX_RECORD_BYTES as i64];
    Ok(query.query_map(values, read)?.collect::<Result<_, _>>()?)
}

/// Of a message of version 1; `None` for one that is too long.
pub fn parts(database: &Connection, message: &str) -> Result<Vec<Option<String>>, DatabaseError> {
    let mut query = database.prepare(
        "SELECT iif(octet_length(data) > ?, NULL, data) FROM part WHERE message_id = ? ORDER BY id",
    )?;
    Ok(query
        .query_map(params![MAX_RECORD_BYTES as i64, message], |row| Ok(data(row, 0)))?
        .collect::<Result<_, _>>()?)
}

/// The sessions below a primary one, at any depth.
pub struct Subagents(pub Log);

impl Family for Subagents {
    fn named(&mut self, _: &str) -> Option<PathBuf> {
        Some(self.0.path.clone())
    }

    fn unnamed(&mut self, _: Option<&Path>) -> Vec<Log> {
        let ids = database::read(&self.0.path, |database| {
            let Some(session) = session(database, &self.0.id)? else { return Ok(Vec::new()) };
            let table = session.version.sessions();
            let mut query = database.prepare(&format!(
                "WITH RECURSIVE below(id, created) AS (SELECT ?, 0 UNION
                   SELECT child.id, child.time_created FROM below JOIN {table} child ON child.parent_id = below.id)
                 SELECT id FROM below ORDER BY created, id"
            ))?;
            Ok(query.query_map([&self.0.id], |row| Ok(text(row, 0)))?.collect::<Result<_, _>>()?)
        });
        // The primary's track says what is wrong with the database.
        ids.unwrap_or_default().into_iter().map(|id| Log { path: self.0.path.clone(), id }).collect()
    }
}

fn text(row: &Row, column: usize) -> String {
    match row.get_ref(column) {
        Ok(ValueRef::Text(bytes) | ValueRef::Blob(bytes)) => String::from_utf8_lossy(bytes).into_owned(),
        _ => String::new(),
    }
}

fn data(row: &Row, column: usize) -> Option<String> {
    (!matches!(row.get_ref(column), Ok(ValueRef::Null))).then(|| text(row, column))
}

fn number(row: &Row, column: usize) -> i64 {
    row.get(column).unwrap_or_default()
}
