//! How a turn began and ended, in words.

use super::doubts;
use super::note::{Note, NoteKind};
use super::phrases::with_detail;
use crate::facts::Moment;
use crate::standing::Doubt;
use log_text::{Reply, clip, excerpt, pattern};
use plugin_api::{EntryKind, Event, EventKind, Outcome, PRIMARY, ToolKind};

const TASK_CHARACTERS: usize = 600;
const COMMENTARY_CHARACTERS: usize = 200;
const FULLER_CHARACTERS: usize = 700;
const ROUTINE_CHARACTERS: usize = 300;
/// For the gist, a question and a doubt together.
const REPLY_CHARACTERS: usize = 440;
const MAX_WARNINGS: usize = 3;

pub enum Ending<'a> {
    Replied {
        reply: &'a Reply,
        doubts: &'a [Doubt],
        aftermath: Option<Aftermath>,
    },
    /// With the command that it interrupted, if any.
    Cancelled {
        running: &'a str,
    },
    Failed {
        error: &'a str,
    },
}

/// What came of sending the agent back over a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aftermath {
    PutRight,
    Withdrawn,
    Repeated,
}

/// Words the events of one source that are no facts.
pub struct Speaker<'a>(pub &'a Moment);

impl Speaker<'_> {
    pub fn task(&self, prompt: &str) -> Note {
        let text = excerpt(prompt, TASK_CHARACTERS);
        Note { text, ..Note::new(NoteKind::Task, "", self.0) }
    }

    pub fn commentary(&self, words: &str) -> Note {
        Note::new(NoteKind::Commentary, &Reply::parse(words).opening(COMMENTARY_CHARACTERS), self.0)
    }

    pub fn routine(&self, call: &Event) -> Note {
        let paths: Vec<&str> = call.files.iter().map(|file| file.path.as_str()).collect();
        let subject = [&call.command, &paths.join(", "), &call.title]
            .into_iter()
            .find(|text| !text.is_empty())
            .cloned()
            .unwrap_or_default();
        let ending = if call.outcome == Outcome::Failed { " (failed)" } else { "" };
        let head = excerpt(&format!("{} {subject}{ending}", call.tool), ROUTINE_CHARACTERS);
        Note {
            text: with_detail(&head, &excerpt(&call.text, ROUTINE_CHARACTERS)),
            ..Note::new(NoteKind::Routine, "", self.0)
        }
    }

    /// What happened between the agent and its surroundings, if this event is of that sort.
    pub fn aside(&self, event: &Event) -> Option<Note> {
        let (kind, head, detail) = match (event.kind, event.tool_kind) {
            (EventKind::ToolStarted, ToolKind::Question) => {
                (EntryKind::Question, "Asked you", excerpt(&event.title, 300))
            }
            (EventKind::ToolStarted, ToolKind::Message) => {
                (EntryKind::Note, "Told you", excerpt(&event.title, 300))
            }
            (EventKind::SentBack, _) => {
                (EntryKind::Note, "A hook sent the agent back", excerpt(&event.text, 120))
            }
            (EventKind::Rewound, _) => {
                let from = Some(excerpt(&event.text, 80)).filter(|prompt| !prompt.is_empty());
                let from = from.map_or(String::new(), |prompt| format!(" to before “{prompt}”"));
                let text =
                    format!("The conversation was rewound{from}. Files may still have the later changes");
                return Some(Note::outcome(EntryKind::Note, &text, self.0));
            }
            _ => return None,
        };
        Some(Note::outcome(kind, &with_detail(head, &detail), self.0))
    }

    pub fn ending(&self, ending: &Ending) -> Vec<Note> {
        let turn = if self.is_primary() { "Turn" } else { "Task" };
        let (kind, text) = match *ending {
            Ending::Replied { reply, doubts, aftermath } => {
                let warnings = doubts
                    .iter()
                    .filter(|doubt| doubt.reason.contradicts())
                    .take(MAX_WARNINGS)
                    .map(|doubt| self.warning(doubt));
                let sequel = aftermath.map(|aftermath| {
                    Note::outcome(EntryKind::Note, after_being_sent_back(aftermath), self.0)
                });
                return [self.reply(reply, doubts)].into_iter().chain(warnings).chain(sequel).collect();
            }
            Ending::Cancelled { running: "" } => (EntryKind::Cancelled, format!("{turn} cancelled")),
            Ending::Cancelled { running } => {
                (EntryKind::Cancelled, format!("{turn} cancelled while running: {}", excerpt(running, 100)))
            }
            Ending::Failed { error } => {
                (EntryKind::Failure, with_detail(&format!("{turn} failed"), &error_text(error)))
            }
        };
        vec![Note::outcome(kind, &text, self.0)]
    }

    fn is_primary(&self) -> bool {
        self.0.location.source == PRIMARY
    }

    fn reply(&self, reply: &Reply, doubts: &[Doubt]) -> Note {
        let (says, asks) =
            if self.is_primary() { ("Agent says:", "Agent asks:") } else { ("Reports", "Asks") };
        let (question, gist) = (reply.question(), reply.gist());
        let unsupported = doubts.iter().find(|doubt| !doubt.reason.contradicts());
        let remark = unsupported.map_or(String::new(), |Doubt { claim, reason, .. }| {
            match gist.contains(&claim.words) && doubts.len() == 1 {
                true => format!(" ({}.)", doubts::as_sentence(reason)),
                false => format!(" (It says “{}”, but {}.)", claim.words, doubts::reason(reason)),
            }
        });
        // The question and the remark must not be what a long entry loses.
        let room = REPLY_CHARACTERS
            .saturating_sub(question.iter().chain([&remark]).map(|text| text.chars().count()).sum())
            .max(80);
        let word = |statement: String| match (statement.is_empty(), &question) {
            (true, None) => "Finished without a reply in words".to_owned(),
            (true, Some(question)) => format!("{asks} “{question}”{remark}"),
            (false, Some(question)) if !statement.contains(question) => {
                format!("{says} “{statement}” Asks: “{question}”{remark}")
            }
            (false, _) => format!("{says} “{statement}”{remark}"),
        };
        let (text, fuller) = (word(clip(&gist, room)), word(reply.opening(FULLER_CHARACTERS)));
        let mut note = Note::outcome(EntryKind::Reply, &text, self.0);
        note.fuller = Some(fuller).filter(|fuller| fuller.len() > text.len());
        note.evidence.extend(unsupported.and_then(|doubt| Some(doubt.moment.as_ref()?.location.clone())));
        note
    }

    fn warning(&self, doubt: &Doubt) -> Note {
        let text = format!("The reply says “{}”, but {}", doubt.claim.words, doubts::reason(&doubt.reason));
        let mut note = Note::outcome(EntryKind::Warning, &text, self.0);
        note.evidence.extend(doubt.moment.as_ref().map(|moment| moment.location.clone()));
        note
    }
}

fn after_being_sent_back(aftermath: Aftermath) -> &'static str {
    match aftermath {
        Aftermath::PutRight => "After being sent back, the agent made its claim true",
        Aftermath::Withdrawn => "After being sent back, the agent no longer makes that claim",
        Aftermath::Repeated => "After being sent back, the agent still claims what the log does not show",
    }
}

/// A provider's error without the address and JSON around its message.
fn error_text(error: &str) -> String {
    let message = pattern!(r#""(?:message|detail)":\s*"((?:[^"\\]|\\.)+)""#).captures(error);
    let Some(message) = message.map(|found| excerpt(&found[1].replace("\\\"", "\""), 240)) else {
        return excerpt(error, 240);
    };
    match pattern!(r"(?i)(?:status|error:?|HTTP) ([45]\d\d)\b").captures(error) {
        Some(status) => format!("{message} (HTTP {})", &status[1]),
        None => message,
    }
}
