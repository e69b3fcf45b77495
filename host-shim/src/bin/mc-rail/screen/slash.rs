//! Slash commands: their names, and the action that each stands for.

use super::action::{Action, Exit};
use super::plugins::PluginRequest;
use host_shim::rail::{Rail, Tab};

const OWN_COMMANDS: &[(&str, &str)] = &[
    ("/brief", "Every row of the brief"),
    ("/board", "All agents on one screen"),
    ("/alerts", "Turn alerts off or on, for this run"),
    ("/sessions", "Choose a session; --all for every directory"),
    ("/new", "Start a new session"),
    ("/plugins", "Choose a plugin; also use, install, check, remove"),
    ("/activity", "The Activity tab (Alt-1)"),
    ("/summary", "The Summary tab (Alt-2)"),
    ("/rail", "Hide or show the rail (Alt-A)"),
    ("/cancel", "Cancel the agent's turn (Alt-C)"),
    ("/help", "Keys and commands"),
    ("/quit", "Leave, and stop an agent started here"),
];

/// Every command, with a line of help.
pub fn commands() -> impl Iterator<Item = (&'static str, &'static str)> {
    Rail::COMMANDS.iter().chain(OWN_COMMANDS).copied()
}

/// A draft that starts with a path, such as `/etc/hosts`, is a prompt.
pub fn is_command(draft: &str) -> bool {
    let first_word = draft.split(char::is_whitespace).next().unwrap_or("");
    first_word.strip_prefix('/').is_some_and(|name| !name.contains(['/', '.']))
}

/// For any command but the rail's own.
pub fn parse(line: &str) -> Result<Action, String> {
    let words = shlex::split(line).ok_or("A quotation mark is not closed.")?;
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    Ok(match words[..] {
        ["/brief"] => Action::ShowBrief,
        ["/board"] => Action::Leave(Exit::Board),
        ["/sessions"] => Action::ListSessions { everywhere: false },
        ["/sessions", "--all"] => Action::ListSessions { everywhere: true },
        ["/sessions", query] => Action::FindSession(query.into()),
        ["/new"] => Action::NewSession,
        ["/plugins", ..] => Action::Plugins(PluginRequest::parse(&words[1..])?),
        ["/activity"] => Action::ShowTab(Tab::Activity),
        ["/summary"] => Action::ShowTab(Tab::Summary),
        ["/rail"] => Action::ToggleRail,
        ["/cancel"] => Action::CancelTurn,
        ["/alerts"] => Action::Leave(Exit::ToggleAlerts),
        ["/help"] => Action::ShowHelp,
        ["/quit"] => Action::Leave(Exit::Quit),
        _ => {
            return Err(format!(
                "{line} is not a command. /help lists them; a leading space sends it as a prompt."
            ));
        }
    })
}
