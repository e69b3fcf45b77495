//! `mc-rail brief`.

mod description;
mod status_line;

use super::evidence::{Citations, JsonEvidence};
use super::{choose_session, notify, write_json};
use crate::cli::{BriefFormat, Options, Target};
use crate::loader::loader;
use anyhow::{bail, ensure};
use host_shim::brief::{self, Brief, Briefer, Git, Query};
use host_shim::rail::kit::Clock;
use host_shim::sessions::Session;
use host_shim::{Folders, Setup};
use plugin_api::RowKind;
use serde::Serialize;
use std::borrow::Cow;
use std::io::{self, Write};

/// The verdict of `--check`, which has an exit status of its own and needs no message.
#[derive(Debug, thiserror::Error)]
#[error("A row of the brief has failed.")]
pub struct RowFailed;

#[derive(Serialize)]
struct JsonBrief<'a> {
    session: &'a str,
    agent: &'static str,
    directory: Cow<'a, str>,
    repository: &'a str,
    branch: &'a str,
    state: &'static str,
    tests: &'static str,
    rows: Vec<JsonRow<'a>>,
}

#[derive(Serialize)]
struct JsonRow<'a> {
    kind: &'static str,
    status: &'static str,
    text: &'a str,
    evidence: Vec<JsonEvidence<'a>>,
}

pub fn run(
    folders: Folders,
    options: &Options,
    target: &Target,
    format: BriefFormat,
    check: bool,
) -> anyhow::Result<()> {
    let given =
        if format == BriefFormat::Line && target.session.is_none() { status_line::log()? } else { None };
    let session = match &given {
        // An agent shows its status line before it has a log.
        Some(log) if !log.exists() => return Ok(()),
        Some(log) => Session::open(log)?,
        None => choose_session(&folders, target)?,
    };
    let git = if target.session.is_none() && given.is_none() { Git::Always } else { Git::IfNewest };
    let brief = print(&Setup::new(folders, options.overrides(), loader()), session, options, git, format)?;
    ensure!(!(check && brief.has_failed()), RowFailed);
    Ok(())
}

/// With a broken plugin it prints what the host can tell, and then fails.
pub(super) fn print(
    setup: &Setup,
    session: Session,
    options: &Options,
    git: Git,
    format: BriefFormat,
) -> anyhow::Result<Brief> {
    let query = Query { subagents: !options.no_subagents, git, reply: None };
    let briefing = Briefer::once(setup, session, query, |_| {})?;
    let (brief, mut out) = (briefing.brief, io::stdout());
    match format {
        BriefFormat::Text => out.write_all(text(&brief).as_bytes())?,
        BriefFormat::Markdown => out.write_all(description::of(&brief).as_bytes())?,
        BriefFormat::Json => write_json(&mut out, &json(&brief))?,
        BriefFormat::Line => writeln!(out, "{}", brief.line())?,
    }
    setup.notices().iter().chain(&briefing.notices).for_each(|notice| notify(notice));
    if let Some(problem) = briefing.plugin_problem {
        bail!(problem);
    }
    Ok(brief)
}

fn text(brief: &Brief) -> String {
    let when = Clock::at(brief.since_ms).map(|time| format!(" · {}", time.ago())).unwrap_or_default();
    let mut text = format!("{}: {}{when}\n", brief.place(), brief.verdict());
    for row in &brief.rows {
        let lead = if row.kind == RowKind::Goal { "Goal:" } else { brief::symbol(row) };
        text += &format!("{lead} {}\n", row.text);
    }
    text
}

pub(super) fn json(brief: &Brief) -> impl Serialize {
    let mut citations = Citations::of(&brief.session);
    let rows = brief.rows.iter().map(|row| JsonRow {
        kind: row.kind.name(),
        status: row.status.name(),
        text: &row.text,
        evidence: citations.cite(&row.evidence),
    });
    JsonBrief {
        session: brief.session.own_id(),
        agent: brief.session.agent.name(),
        directory: brief.directory.to_string_lossy(),
        repository: &brief.repository,
        branch: &brief.branch,
        state: brief.state.name(),
        tests: brief.tests.name(),
        rows: rows.collect(),
    }
}
