//! Any text as the rows of an OpenCode session. A line is a kind, a tab and the row's data. The kinds of
//! version 1 are `message` and `part`; any other is a type of version 2's.
#![no_main]

use rusqlite::{Connection, params};

const TABLES: &str = "
    PRAGMA synchronous = OFF;
    CREATE TABLE session (id, parent_id, directory, title, time_created, time_updated, revert);
    CREATE TABLE session_v2 AS SELECT * FROM session;
    CREATE TABLE message (id, session_id, time_created, data);
    CREATE TABLE part (id, message_id, data);
    CREATE TABLE session_message (id, session_id, type, seq, time_created, data);";

libfuzzer_sys::fuzz_target!(|rows: &str| {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("opencode.db");
    let mut connection = Connection::open(&path).unwrap();
    connection.execute_batch(TABLES).unwrap();
    let database = connection.transaction().unwrap();
    let sessions = if rows.starts_with("message\t") { "session" } else { "session_v2" };
    let session = format!("INSERT INTO {sessions} VALUES ('ses_1', NULL, '/work', '', 1, 1, NULL)");
    database.execute(&session, []).unwrap();

    let mut message = String::new();
    for (number, (kind, data)) in (1_i64..).zip(rows.lines().filter_map(|line| line.split_once('\t'))) {
        let id = format!("row_{number:05}");
        let inserted = match kind {
            "message" => {
                message = id;
                database
                    .execute("INSERT INTO message VALUES (?, 'ses_1', ?, ?)", params![message, number, data])
            }
            "part" => database.execute("INSERT INTO part VALUES (?, ?, ?)", params![id, message, data]),
            _ => database.execute(
                "INSERT INTO session_message VALUES (?1, 'ses_1', ?2, ?3, ?3, ?4)",
                params![id, kind, number, data],
            ),
        };
        inserted.unwrap();
    }
    database.commit().unwrap();
    drop(connection);
    mc_rail_fuzz::brief_of_file(&path, None).expect("the database has a session");
});
