//! `mc-rail hook`. Whatever goes wrong, it ends soon and with status 0, which lets the agent stop.

use super::{notify, write_json};
use crate::cli::Options;
use crate::guard::input::{Input, Moment};
use crate::guard::{self, Case, Objection};
use anyhow::Context;
use host_shim::Folders;
use host_shim::sessions::Agent;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{io, thread};

/// Two seconds, less the program's own start and end.
const PATIENCE: Duration = Duration::from_millis(1800);
const MAX_SUBJECT_CHARACTERS: usize = 300;

pub fn run(options: Options, agent: String) {
    let (sender, answer) = mpsc::channel();
    let _ = thread::Builder::new().spawn(move || sender.send(respond(&options, &agent)));
    let fault = match answer.recv_timeout(PATIENCE) {
        Ok(Ok(Some(objection))) => return drop(write_json(&mut io::stdout(), &objection)),
        Ok(Ok(None)) => return,
        Ok(Err(error)) => format!("{error:#}"),
        Err(RecvTimeoutError::Timeout) => "The guard took two seconds.".into(),
        Err(RecvTimeoutError::Disconnected) => "The guard failed.".into(),
    };
    notify(&format!("{}. The agent goes on unchecked.", fault.trim_end_matches('.')));
}

fn respond(options: &Options, agent: &str) -> anyhow::Result<Option<Objection>> {
    let input = Input::read(io::stdin().lock())?.context("There is no hook's JSON on standard input")?;
    let folders = Folders::from_env()?;
    let Some(log) = &input.transcript_path else { return Ok(None) };
    match (&input.hook_event_name, &input.last_assistant_message) {
        (Moment::Stop, Some(reply)) if !reply.trim().is_empty() => {
            let case = Case { log: log.clone(), reply: reply.clone(), plugin: options.plugin.clone() };
            guard::judge(&folders, &case, input.stop_hook_active == Some(true))
        }
        // Printing nothing leaves the answer to the person.
        (Moment::PermissionRequest, _) if agent == Agent::Codex.name() => {
            let (session, what) = (input.session_id.as_deref().unwrap_or_default(), input.subject());
            let what = log_text::excerpt(&what, MAX_SUBJECT_CHARACTERS);
            Agent::note_codex_approval(&folders, session, log.clone(), what)
                .context("The board cannot be told")?;
            Ok(None)
        }
        _ => Ok(None),
    }
}
