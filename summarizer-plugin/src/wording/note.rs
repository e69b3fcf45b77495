use crate::facts::{Act, Moment};
use crate::runners::Counts;
use log_text::clip;
use plugin_api::{Entry, EntryKind, Location, PRIMARY};

const MAX_CHARACTERS: usize = 500;

/// Something to tell, in words. Its texts are redacted, on one line, and never hold a file's body.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    pub kind: NoteKind,
    pub topic: Topic,
    pub urgency: Urgency,
    /// `primary` or a subagent's id.
    pub source: String,
    pub time_ms: i64,
    /// The deciding record first.
    pub evidence: Vec<Location>,
    /// As a colleague would say it, without the subagent's prefix.
    pub text: String,
    /// A fuller wording that a model is shown in place of `text`, if there is one.
    pub fuller: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoteKind {
    /// What the user, or a subagent's parent, asked for.
    Task,
    /// What the agent said along the way.
    Commentary,
    /// A read, a search or another call with no outcome. Only a custom prompt is shown these.
    Routine,
    /// Worth an entry.
    Outcome(EntryKind),
}

/// What a note proves, for checking a model's retelling of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Topic {
    #[default]
    None,
    /// `is_alone` when no failure stood beside it.
    Pass {
        counts: Option<Counts>,
        is_alone: bool,
    },
    Failure {
        counts: Option<Counts>,
    },
    Commit {
        hash: String,
    },
    Published(Act),
}

/// How soon a model should hear of a note.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    /// It rides along with the next request and causes none.
    Context,
    Change,
    /// A test result, commit, failure or subagent's ending.
    Result,
    /// The primary's turn ended.
    TurnEnd,
}

impl Note {
    pub fn new(kind: NoteKind, text: &str, moment: &Moment) -> Self {
        let urgency = match kind {
            NoteKind::Task | NoteKind::Commentary => Urgency::Context,
            NoteKind::Routine | NoteKind::Outcome(EntryKind::Change) => Urgency::Change,
            NoteKind::Outcome(_) => Urgency::Result,
        };
        Note {
            kind,
            topic: Topic::None,
            urgency,
            source: moment.location.source.clone(),
            time_ms: moment.time_ms,
            evidence: vec![moment.location.clone()],
            text: clip(text, MAX_CHARACTERS),
            fuller: None,
        }
    }

    pub fn outcome(kind: EntryKind, text: &str, moment: &Moment) -> Self {
        Note::new(NoteKind::Outcome(kind), text, moment)
    }

    pub fn is(&self, kind: EntryKind) -> bool {
        self.kind == NoteKind::Outcome(kind)
    }

    /// The rules engine's entry, not yet numbered.
    pub fn entry(&self) -> Option<Entry> {
        let NoteKind::Outcome(kind) = self.kind else { return None };
        let text = if self.source == PRIMARY {
            self.text.clone()
        } else {
            format!("Subagent {}: {}", self.source, self.text)
        };
        Some(Entry {
            number: 0,
            kind,
            time_ms: self.time_ms,
            source: self.source.clone(),
            text,
            evidence: self.evidence.clone(),
        })
    }
}
