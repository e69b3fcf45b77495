//! `mc-rail setup`.

use super::confirm::confirm;
use crate::connect::Connectable;
use host_shim::Folders;
use host_shim::settings::Draft;
use host_shim::text::{one_line, sanitize};
use log_text::redact;
use similar::{ChangeTag, TextDiff};
use std::io::{self, Write};

const CONTEXT_LINES: usize = 2;

pub fn run(folders: &Folders, agent: Connectable, yes: bool, remove: bool) -> anyhow::Result<()> {
    let change = if remove { agent.disconnect(folders) } else { agent.connect(folders) }?;
    let (name, path) = (agent.label(), one_line(&change.draft.path().to_string_lossy()));
    let mut out = io::stdout();
    if change.draft.is_changed() {
        writeln!(out, "The change to {path}:\n\n{}", difference(&change.draft, &change.secrets))?;
    } else {
        writeln!(
            out,
            "{name} is {}, so {path} stays as it is.",
            if remove { "not connected" } else { "connected already" }
        )?;
    }
    change.remarks.iter().try_for_each(|remark| writeln!(out, "{}", one_line(remark)))?;
    if change.draft.is_changed() {
        if !yes {
            confirm("Make this change?", "Nothing was changed")?;
        }
        change.draft.save()?;
        match remove {
            true => writeln!(out, "{name} is disconnected. One that is running needs a restart.")?,
            false => {
                writeln!(out, "{name} is connected. `mc-rail setup {} --remove` undoes it.", agent.name())?
            }
        }
    }
    Ok(())
}

/// The lines around a change can hold the user's keys.
fn difference(draft: &Draft, secrets: &[String]) -> String {
    let (before, after) = draft.texts();
    let difference = TextDiff::from_lines(before, after);
    let passage = |group: Vec<_>| {
        let lines = group.iter().flat_map(|step| difference.iter_changes(step)).map(|line| {
            let mark = match line.tag() {
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
                ChangeTag::Equal => ' ',
            };
            let text = secrets.iter().fold(line.value().to_owned(), |text, secret| text.replace(secret, "…"));
            format!("{mark} {}\n", sanitize(&redact(text.trim_end())))
        });
        lines.collect::<String>()
    };
    difference.grouped_ops(CONTEXT_LINES).into_iter().map(passage).collect::<Vec<_>>().join("  …\n")
}
