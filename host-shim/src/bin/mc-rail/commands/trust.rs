//! `mc-rail trust`.

use super::confirm::confirm;
use anyhow::bail;
use host_shim::Folders;
use host_shim::settings::{Trust, TrustState};
use host_shim::text::one_line;
use std::io::{self, Write};

pub fn run(folders: &Folders, yes: bool, revoke: bool) -> anyhow::Result<()> {
    let trust = Trust::of(folders);
    let project = one_line(&folders.project.to_string_lossy());
    let mut out = io::stdout();
    if revoke {
        let result = if trust.revoke()? { "Withdrew the approval of" } else { "There was no approval of" };
        return Ok(writeln!(out, "{result} {project}.")?);
    }
    if let Some(problem) = trust.problem() {
        bail!("{problem}");
    }
    if trust.state() == TrustState::NotNeeded {
        return Ok(writeln!(out, "{project} asks for nothing that needs approval.")?);
    }
    writeln!(out, "{project} asks")?;
    for (heading, lines) in [
        ("to run native code with all your privileges:", trust.plugin_requests()),
        ("to decide where session text and API keys are sent:", trust.provider_requests()),
    ] {
        if !lines.is_empty() {
            writeln!(out, "  {heading}")?;
        }
        lines.iter().try_for_each(|line| writeln!(out, "    {}", one_line(line)))?;
    }
    match trust.state() {
        TrustState::Approved => {
            return Ok(writeln!(out, "This is approved. `mc-rail trust --revoke` ends that.")?);
        }
        TrustState::Changed => writeln!(out, "This is not what you approved before.")?,
        _ => {}
    }
    if !yes {
        confirm("Approve?", "Nothing was approved")?;
    }
    trust.approve()?;
    Ok(writeln!(out, "Approved, until any of this changes.")?)
}
