//! Tells what a person typed from all else that has the user's role, and notices rewinds.

use crate::sessions::agents::kit::prompts::Prompts;
use crate::sessions::agents::kit::text::tagged;
use crate::sessions::json::Object;
use xxhash_rust::xxh3::xxh3_64;

/// Tags around text that the program or an editor put into a user record.
const INJECTED: [&str; 8] = [
    "system-reminder",
    "ide_opened_file",
    "ide_selection",
    "ide_diagnostics",
    "local-command-stdout",
    "local-command-stderr",
    "local-command-caveat",
    "user-prompt-submit-hook",
];
/// How a message from another agent begins.
const MESSAGES: [&str; 5] = [
    "<teammate-message",
    "<agent-message",
    "<cross-session-message",
    "<channel",
    "Another Claude session sent",
];

pub enum Said {
    Nothing,
    Prompt(String),
    /// A slash command, which is a prompt only if its expansion follows.
    Command(String),
    /// What a slash command or a skill stands for.
    Expansion,
    /// What a command such as /model printed.
    LocalOutput,
    Injected(String),
    HookFeedback(String),
    Notification,
    Interruption,
    ShellInput(String),
    ShellOutput,
}

/// `text` has lost its injected tags; `origin` is the record or attachment that says who sent it.
pub fn classify(text: &str, origin: &Object) -> Said {
    let command = || {
        let [name, arguments] =
            ["command-name", "command-args"].map(|tag| tagged(text, tag).unwrap_or_default());
        format!("{name} {arguments}").trim().to_owned()
    };
    let sender = origin.at(&["origin", "kind"]).text();
    if origin.get("isCompactSummary").is_true() {
        Said::Nothing
    } else if let Some(reason) = text.strip_prefix("Stop hook feedback:") {
        Said::HookFeedback(reason.trim().to_owned())
    } else if text.starts_with("<task-notification>") {
        Said::Notification
    } else if MESSAGES.iter().any(|opening| text.starts_with(opening)) || sender == "peer" {
        Said::Injected(text.to_owned())
    } else if origin.get("isMeta").is_true() {
        if text.is_empty() || text.starts_with("Caveat:") { Said::Nothing } else { Said::Expansion }
    } else if text.is_empty() {
        Said::LocalOutput
    } else if text.starts_with("[Request interrupted by user") {
        Said::Interruption
    } else if text.starts_with("<bash-input>") {
        Said::ShellInput(tagged(text, "bash-input").unwrap_or_default().to_owned())
    } else if text.starts_with("<bash-std") {
        Said::ShellOutput
    } else if text.starts_with("<command-message>") {
        Said::Prompt(command())
    } else if text.starts_with("<command-name>") {
        Said::Command(command())
    } else if origin.get("promptSource").text() == "system" || !matches!(&*sender, "" | "human") {
        Said::Injected(text.to_owned())
    } else {
        Said::Prompt(text.to_owned())
    }
}

/// What a person typed, without the tagged text put before or after it.
pub fn without_injected(mut text: &str) -> &str {
    loop {
        text = text.trim();
        let before = text.len();
        for tag in INJECTED {
            let (open, close) = (format!("<{tag}>"), format!("</{tag}>"));
            if text.starts_with(&open) {
                text = text.split_once(&close).map_or("", |(_, rest)| rest);
            } else if text.ends_with(&close) {
                text = text.rsplit_once(&open).map_or(text, |(rest, _)| rest);
            }
        }
        if text.len() == before {
            return text;
        }
    }
}

/// The prompts that stand. After a rewind, the next message has the parent of the first that is gone.
#[derive(Default)]
pub struct PromptChain {
    prompts: Prompts<Link>,
    /// A first record's missing parent means something only in a log that names parents.
    names_parents: bool,
}

struct Link {
    parent: u64,
    was_answered: bool,
}

impl PromptChain {
    pub fn push(&mut self, record: &Object, text: &str) {
        self.prompts.push(Link { parent: parent_of(record), was_answered: false }, text);
    }

    pub fn answer(&mut self, record: &Object) {
        self.names_parents |= record.get("parentUuid").is_present();
        if let Some(last) = self.prompts.last_key() {
            last.was_answered = true;
        }
    }

    /// A compaction begins a new chain.
    pub fn forget(&mut self) {
        self.prompts = Prompts::default();
    }

    /// The first prompt that this message takes back, unless that had only been sent too early.
    pub fn rewind_to(&mut self, record: &Object) -> Option<String> {
        let parent = parent_of(record);
        let is_linked = self.names_parents && record.get("uuid").is_present();
        let (link, prompt) = self.prompts.take_back(|link| is_linked && link.parent == parent)?;
        link.was_answered.then_some(prompt)
    }
}

fn parent_of(record: &Object) -> u64 {
    xxh3_64(record.get("parentUuid").text().as_bytes())
}
