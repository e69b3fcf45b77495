//! The claims in a reply that the log contradicts or does not support.

use crate::loader::loader;
use anyhow::bail;
use host_shim::brief::{Briefer, Git, Query};
use host_shim::sessions::Session;
use host_shim::text::clip;
use host_shim::{Folders, Overrides, Setup};
use plugin_api::{Event, EventKind, RowKind, RowStatus};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

const MAX_CLAIMS: usize = 3;
const MAX_CLAIM_CHARACTERS: usize = 300;
/// An agent writes its log a moment after it calls the hook.
const LAG: Duration = Duration::from_millis(600);
const LAG_STEP: Duration = Duration::from_millis(50);

#[derive(Serialize, Deserialize)]
pub struct Case {
    pub log: PathBuf,
    pub reply: String,
    /// `--plugin`.
    pub plugin: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Doubt {
    /// One for each claim, the worst first.
    pub sentences: Vec<String>,
    pub session: String,
    pub prompt: Prompt,
}

/// Identifies the person's last prompt. The agents' own ids also change when a background task reports.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Prompt {
    pub number: u64,
    pub position: u64,
}

/// How far the log has the turn.
#[derive(Default)]
struct Turn {
    prompt: Prompt,
    open_calls: HashSet<String>,
    last_words: String,
    is_read: bool,
}

impl Turn {
    fn observe(&mut self, event: &Event) {
        self.is_read |= event.kind == EventKind::CaughtUp;
        match event.kind {
            _ if self.is_read || !event.is_primary() => {}
            EventKind::UserText => {
                let prompt = Prompt { number: self.prompt.number + 1, position: event.position };
                *self = Turn { prompt, ..Turn::default() };
            }
            EventKind::ToolStarted => {
                self.open_calls.insert(event.call_id.clone());
                self.last_words.clear();
            }
            EventKind::ToolFinished => _ = self.open_calls.remove(&event.call_id),
            EventKind::SentBack | EventKind::InjectedText => self.last_words.clear(),
            EventKind::AssistantText | EventKind::TurnEnded => {
                event.text.trim().clone_into(&mut self.last_words)
            }
            _ => {}
        }
    }

    fn ends_with(&self, reply: &str) -> bool {
        !self.last_words.is_empty() && reply.trim().ends_with(&self.last_words)
    }
}

/// Before it accuses, it gives a log that lacks the reply a moment: the last results may be missing too.
pub fn doubt(Case { log, reply, plugin }: &Case) -> anyhow::Result<Option<Doubt>> {
    let (session, overrides) =
        (Session::open(log)?, Overrides { plugin: plugin.clone(), ..Overrides::default() });
    let setup = Setup::new(folders_of(&session)?, overrides, loader());
    let (deadline, length) = (Instant::now() + LAG, || session.path.metadata().map_or(0, |log| log.len()));
    loop {
        let (judged_length, mut turn) = (length(), Turn::default());
        let sentences = read(&setup, &session, reply, &mut turn)?;
        if sentences.is_empty() {
            return Ok(None);
        }
        let has_reply = turn.ends_with(reply);
        while !has_reply && length() == judged_length && Instant::now() < deadline {
            thread::sleep(LAG_STEP);
        }
        if has_reply || length() == judged_length {
            let has_evidence = has_reply || turn.prompt.number > 0 && turn.open_calls.is_empty();
            return Ok(has_evidence.then_some(Doubt {
                sentences,
                session: session.id.clone(),
                prompt: turn.prompt,
            }));
        }
    }
}

/// The agent may have changed directory, but the plugin is that of the session's project.
fn folders_of(session: &Session) -> anyhow::Result<Folders> {
    let folders = Folders::from_env()?;
    let project =
        Some(session.directory.clone()).filter(|directory| directory.is_absolute() && directory.is_dir());
    Ok(Folders { project: project.unwrap_or(folders.project), ..folders })
}

fn read(setup: &Setup, session: &Session, reply: &str, turn: &mut Turn) -> anyhow::Result<Vec<String>> {
    let query = Query { subagents: true, git: Git::Never, reply: Some(reply) };
    let briefing = Briefer::once(setup, session.clone(), query, |event| turn.observe(event))?;
    if let Some(problem) = briefing.plugin_problem {
        bail!(problem);
    }
    // What a damaged log, or one that lacks its beginning, does not show may have happened all the same.
    let is_whole = briefing.notices.is_empty() && turn.prompt.number > 0;
    let is_doubted = |status| status == RowStatus::Failed || status == RowStatus::Unknown && is_whole;
    let mut claims = briefing.brief.rows;
    claims
        .retain(|row| row.kind == RowKind::Claim && is_doubted(row.status) && !briefing.brief.tests_running);
    claims.sort_by_key(|row| Reverse(row.status));
    let sentence = |text: &str| format!("{}.", clip(text.trim_end_matches('.'), MAX_CLAIM_CHARACTERS));
    Ok(claims.iter().take(MAX_CLAIMS).map(|row| sentence(&row.text)).collect())
}
