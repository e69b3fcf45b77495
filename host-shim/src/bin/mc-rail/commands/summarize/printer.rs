//! Entries as text, Markdown or JSON.

use super::markdown;
use crate::cli::EntryFormat;
use crate::commands::evidence::{Citations, JsonEvidence};
use crate::commands::write_json;
use host_shim::brief::Brief;
use host_shim::rail::kit::Clock;
use host_shim::sessions::{Session, SourceNames};
use host_shim::text::one_line;
use jiff::Timestamp;
use plugin_api::{Entry, PRIMARY};
use serde::Serialize;
use std::io::{self, BufWriter, Write};

pub struct Printer {
    format: EntryFormat,
    /// The stored entries may include subagents' from an earlier run.
    subagents: bool,
    pub names: SourceNames,
    /// Until the log has been read, a subagent's entry waits for its short name.
    pub knows_all_names: bool,
    /// The number of the next entry to print.
    pub next: u64,
    /// For the heading, once no more entries will be made.
    pub brief: Option<Brief>,
}

#[derive(Serialize)]
struct JsonEntry<'a> {
    text: String,
    kind: &'static str,
    source: &'a str,
    time: String,
    evidence: Vec<JsonEvidence<'a>>,
}

impl Printer {
    pub fn new(format: EntryFormat, subagents: bool) -> Self {
        Printer {
            format,
            subagents,
            names: SourceNames::default(),
            knows_all_names: false,
            next: 1,
            brief: None,
        }
    }

    pub fn print(&mut self, entries: &[Entry], session: &Session) -> io::Result<()> {
        let mut out = BufWriter::new(io::stdout().lock());
        let mut citations = Citations::of(session);
        for entry in entries {
            if entry.number < self.next {
                continue;
            }
            if self.format == EntryFormat::Markdown && self.next == 1 {
                out.write_all(markdown::heading(self.brief.as_ref()).as_bytes())?;
            }
            let source = if entry.source.is_empty() { PRIMARY } else { &entry.source };
            if source != PRIMARY && self.format != EntryFormat::Json && !self.knows_all_names {
                break;
            }
            self.next = entry.number.saturating_add(1);
            if !self.subagents && source != PRIMARY {
                continue;
            }
            let text = one_line(&entry.text);
            match self.format {
                EntryFormat::Text => {
                    let time =
                        Clock::at(entry.time_ms).map(|time| format!("{} {}  ", time.date(), time.minute()));
                    writeln!(out, "{}{}", time.unwrap_or_default(), self.names.shorten(&text))?;
                }
                EntryFormat::Markdown => {
                    writeln!(out, "{}", markdown::item(entry.kind, &self.names.shorten(&text)))?
                }
                EntryFormat::Json => {
                    let time = Timestamp::from_second(entry.time_ms.div_euclid(1000))
                        .unwrap_or_default()
                        .to_string();
                    write_json(
                        &mut out,
                        &JsonEntry {
                            text,
                            kind: entry.kind.name(),
                            source,
                            time,
                            evidence: citations.cite(&entry.evidence),
                        },
                    )?;
                }
            }
        }
        out.flush()
    }
}
