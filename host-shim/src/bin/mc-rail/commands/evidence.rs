//! Evidence as JSON, for entries and for the brief's rows.

use host_shim::sessions::Session;
use plugin_api::Location;
use serde::Serialize;
use std::collections::HashMap;

#[derive(Serialize)]
pub struct JsonEvidence<'a> {
    source: &'a str,
    line: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    history: Option<u32>,
}

/// Looks each of a session's files up once.
pub struct Citations<'a> {
    session: &'a Session,
    histories: HashMap<(&'a str, u32), Option<u32>>,
}

impl<'a> Citations<'a> {
    pub fn of(session: &'a Session) -> Self {
        Citations { session, histories: HashMap::new() }
    }

    pub fn cite(&mut self, evidence: &'a [Location]) -> Vec<JsonEvidence<'a>> {
        let cite = |at: &'a Location| {
            let history =
                *self.histories.entry((&at.source, at.part)).or_insert_with(|| self.session.history_of(at));
            JsonEvidence { source: &at.source, line: at.line, history }
        };
        evidence.iter().map(cite).collect()
    }
}
