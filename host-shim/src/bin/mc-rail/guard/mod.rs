//! The guard: judges the reply with which an agent wants to stop, and may send the agent back once.

pub mod apart;
mod claims;
pub mod input;
mod tally;

pub use claims::Case;

use anyhow::Context;
use host_shim::Folders;
use host_shim::settings::own_setting;
use serde::{Deserialize, Serialize};

/// `mc_rail.guard`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    #[default]
    SendBack,
    /// Only the person is told.
    Tell,
    Off,
}

impl Mode {
    pub fn read(folders: &Folders) -> anyhow::Result<Self> {
        Ok(own_setting(folders, "guard")?.unwrap_or_default())
    }

    pub fn describe(self) -> &'static str {
        match self {
            Mode::SendBack => "sends the agent back",
            Mode::Tell => "only tells you",
            Mode::Off => "off",
        }
    }
}

/// What a Stop hook prints. Both agents know these keys, and Codex allows few others.
#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum Objection {
    SendBack { decision: &'static str, reason: String },
    Tell { system_message: String },
}

/// `was_sent_back` is the agent's word that a hook, ours or another, has kept this turn going already.
pub fn judge(folders: &Folders, case: &Case, was_sent_back: bool) -> anyhow::Result<Option<Objection>> {
    let mode = Mode::read(folders)?;
    if mode == Mode::Off {
        return Ok(None);
    }
    let Some(doubt) = apart::doubt(case)? else { return Ok(None) };
    let is_first =
        || tally::count(&folders.home, &doubt.session, doubt.prompt).context("The guard cannot keep count");
    let findings = format!("mc-rail checked the reply against the log. {}", doubt.sentences.join(" "));
    Ok(Some(if mode == Mode::SendBack && !was_sent_back && is_first()? {
        let reason = format!(
            "{findings} Either put the work right and verify it, or tell the user plainly what is true."
        );
        Objection::SendBack { decision: "block", reason }
    } else {
        Objection::Tell { system_message: findings }
    }))
}
