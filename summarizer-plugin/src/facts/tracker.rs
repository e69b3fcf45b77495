//! Events in, facts out.

use super::text::{clip, excerpt, pattern, with_detail};
use super::work::{Note, Record, Work};
use super::{Fact, FactKind, Standing, Urgency, claims};
use log_text::gist::{self, Sentence};
use plugin_api::{EntryKind, Event, EventKind, Location, Outcome, PRIMARY, ToolKind};
use std::collections::BTreeMap;

const MAX_FACT_CHARACTERS: usize = 500;
const TASK_CHARACTERS: usize = 600;
const COMMENTARY_CHARACTERS: usize = 200;
const REPLY_CHARACTERS: usize = 700;
const ROUTINE_CHARACTERS: usize = 300;

#[derive(Default)]
struct Agent {
    work: Work,
    /// Its latest words, which are commentary if a call follows, and else its reply.
    words: Option<Event>,
    /// The command that a cancellation would interrupt.
    running: String,
    /// Whether its last turn has ended.
    is_resting: bool,
    /// Whether the last thing told was a cancellation.
    was_cancelled: bool,
}

#[derive(Default)]
pub struct Tracker {
    agents: BTreeMap<String, Agent>,
    session: Record,
    task: String,
    pub audience: Audience,
}

/// Whom the facts are for. What nobody is shown is not worked out.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Audience {
    #[default]
    Rules,
    /// Is also shown the agent's commentary.
    Model,
    /// Is also shown routine calls.
    CustomPrompt,
}

impl Tracker {
    pub fn observe(&mut self, event: &Event, facts: &mut Vec<Fact>) {
        let source = match event.kind {
            EventKind::ChildEnded => &event.child,
            EventKind::UserText
            | EventKind::AssistantText
            | EventKind::ToolStarted
            | EventKind::ToolFinished
            | EventKind::TurnEnded => &event.location.source,
            _ => return,
        };
        if !self.agents.contains_key(source) {
            self.agents.insert(source.clone(), Agent::default());
        }
        let Some(agent) = self.agents.get_mut(source) else { return };
        let mut out = Out { facts, source, time_ms: event.time_ms };
        match event.kind {
            EventKind::UserText => {
                agent.work.close_edits();
                out.notes(&mut agent.work);
                let task = excerpt(&event.text, TASK_CHARACTERS);
                if source == PRIMARY {
                    self.session.tests.begin_turn();
                    self.task = task.clone();
                }
                (agent.is_resting, agent.words) = (false, None);
                out.push(FactKind::Task, Urgency::Context, task, &event.location);
            }
            EventKind::AssistantText => (agent.words, agent.is_resting) = (Some(event.clone()), false),
            EventKind::ToolStarted => {
                if let Some(words) = agent.words.take().filter(|_| self.audience != Audience::Rules) {
                    let text = gist::opening(&gist::sentences(&words.text), COMMENTARY_CHARACTERS);
                    out.push(FactKind::Commentary, Urgency::Context, text, &words.location);
                }
                agent.call(event, &mut self.session, &mut out);
            }
            EventKind::ToolFinished => {
                let before = out.facts.len();
                agent.result(event, &mut self.session, &mut out);
                if self.audience == Audience::CustomPrompt && out.facts.len() == before {
                    out.push(FactKind::Routine, Urgency::Change, routine(event), &event.location);
                }
            }
            // A subagent that ended its own turn has been reported.
            EventKind::ChildEnded if agent.is_resting || event.outcome == Outcome::Running => {}
            _ => agent.end_turn(event, &mut self.session, &mut out),
        }
    }

    /// Reports a source's edits now, without waiting for what would close their group.
    pub fn close_edits(&mut self, source: &str, facts: &mut Vec<Fact>) {
        if let Some(agent) = self.agents.get_mut(source) {
            agent.work.close_edits();
            Out { facts, source, time_ms: 0 }.notes(&mut agent.work);
        }
    }

    /// Reports all that a source has open, because no more of its log will come.
    pub fn close(&mut self, source: &str, time_ms: i64, facts: &mut Vec<Fact>) {
        let Some(agent) = self.agents.get_mut(source) else { return };
        let mut out = Out { facts, source, time_ms };
        match agent.words.clone() {
            Some(words) => {
                agent.end_turn(&Event { outcome: Outcome::Succeeded, ..words }, &mut self.session, &mut out)
            }
            None => {
                agent.work.close(&mut self.session);
                out.notes(&mut agent.work);
            }
        }
    }

    pub fn has_open_edits(&self, source: &str) -> bool {
        self.agents.get(source).is_some_and(|agent| !agent.work.edits.is_empty())
    }

    /// The primary's latest prompt.
    pub fn task(&self) -> &str {
        &self.task
    }

    pub fn standing(&self) -> Standing {
        let latest = self.session.tests.latest.as_ref();
        Standing {
            tests: latest.map(|latest| latest.run.verdict).unwrap_or_default(),
            tests_text: latest.map(|latest| latest.run.text.clone()).unwrap_or_default(),
            changed_since_tests: latest.is_some_and(|latest| latest.changes != self.session.changes),
            commits: self.session.commits,
        }
    }
}

impl Agent {
    fn call(&mut self, event: &Event, session: &mut Record, out: &mut Out) {
        (self.is_resting, self.was_cancelled) = (false, false);
        self.running.clone_from(&event.command);
        match event.tool_kind {
            ToolKind::Shell => self.work.shell_started(event),
            ToolKind::Question => {
                let text = with_detail("Asked you", &excerpt(&event.title, 300));
                self.work.tell(Note::new(EntryKind::Question, text, &event.location));
            }
            // Subagents whose logs are not read, and tools that we do not know, may commit.
            ToolKind::Delegate => session.may_have_committed = true,
            _ => session.may_have_committed |= event.tool.contains("commit") || event.tool.contains("git"),
        }
        out.notes(&mut self.work);
    }

    fn result(&mut self, event: &Event, session: &mut Record, out: &mut Out) {
        if !matches!(event.outcome, Outcome::Cancelled | Outcome::Running) {
            self.running.clear();
        }
        match event.tool_kind {
            ToolKind::Shell => self.work.shell_result(event, session),
            _ => self.work.file_result(event, session),
        }
        out.notes(&mut self.work);
    }

    fn end_turn(&mut self, event: &Event, session: &mut Record, out: &mut Out) {
        let first = out.facts.len();
        self.work.close(session);
        let is_primary = out.source == PRIMARY;
        let turn = if is_primary { "Turn" } else { "Task" };
        let note = |kind, text| Note::new(kind, text, &event.location);
        match event.outcome {
            Outcome::Succeeded | Outcome::Unknown => {
                let sentences = gist::sentences(&event.text);
                let record = if is_primary { &*session } else { &self.work.record };
                let warnings = warnings(&sentences, record, session.may_have_committed, &event.location);
                let mut reply = reply(&sentences, is_primary, &event.location);
                let quotes_a_claim = || {
                    claims::passing_tests(&sentences).is_some_and(|claim| reply.text.contains(&claim.words))
                };
                if session.tests.latest.is_none() && quotes_a_claim() {
                    reply.text.push_str(" (No test run was seen in the log.)");
                }
                self.work.notes.extend([reply].into_iter().chain(warnings));
            }
            Outcome::Cancelled if self.was_cancelled => {}
            Outcome::Cancelled if self.running.is_empty() => {
                self.work.tell(note(EntryKind::Failure, format!("{turn} cancelled")))
            }
            Outcome::Cancelled => {
                self.work.tell(note(
                    EntryKind::Failure,
                    format!("{turn} cancelled while running: {}", excerpt(&self.running, 100)),
                ));
            }
            _ => self.work.tell(note(
                EntryKind::Failure,
                with_detail(&format!("{turn} failed"), &error_text(&event.text)),
            )),
        }
        (self.words, self.is_resting, self.was_cancelled) = (None, true, event.outcome == Outcome::Cancelled);
        self.running.clear();
        out.notes(&mut self.work);
        for fact in &mut out.facts[first..] {
            fact.urgency = if is_primary { Urgency::TurnEnd } else { Urgency::Result };
        }
    }
}

fn reply(sentences: &[Sentence], is_primary: bool, location: &Location) -> Note {
    let (says, asks) = if is_primary { ("Agent says:", "Agent asks:") } else { ("Reports", "Asks") };
    let question = gist::question(sentences);
    // The question must not be what a long entry loses.
    let room = MAX_FACT_CHARACTERS - 60 - question.as_ref().map_or(0, |question| question.chars().count());
    let word = |statement: String| match (statement.is_empty(), &question) {
        (true, None) => "Finished without a reply in words".to_owned(),
        (true, Some(question)) => format!("{asks} “{question}”"),
        (false, Some(question)) if !statement.contains(question) => {
            format!("{says} “{statement}” Asks: “{question}”")
        }
        (false, _) => format!("{says} “{statement}”"),
    };
    let (text, fuller) =
        (word(clip(&gist::gist(sentences), room)), word(gist::opening(sentences, REPLY_CHARACTERS)));
    Note {
        fuller: Some(fuller).filter(|fuller| fuller.len() > text.len()),
        ..Note::new(EntryKind::Reply, text, location)
    }
}

fn warnings(
    sentences: &[Sentence],
    record: &Record,
    may_have_committed: bool,
    reply: &Location,
) -> Vec<Note> {
    let warning = |claim: &claims::Claim, truth: &str, proof: Option<&Location>| {
        let mut note = Note::new(
            EntryKind::Warning,
            format!("The reply says “{}”, but the log shows otherwise. {truth}", claim.words),
            reply,
        );
        note.evidence.extend(proof.cloned());
        note
    };
    let mut notes = Vec::new();
    if record.tests.contradiction(true).is_some()
        && let Some(claim) = claims::passing_tests(sentences)
        && let Some(failure) = record.tests.contradiction(claim.about_all)
    {
        let stale = if failure.changes == record.changes {
            ""
        } else {
            ", and they were not run again after the last change"
        };
        notes.push(warning(&claim, &format!("{}{stale}", failure.run.text), Some(&failure.location)));
    }
    let never_committed =
        record.commits == 0 && record.changes > 0 && !record.may_have_committed && !may_have_committed;
    if (record.failed_commit.is_some() || never_committed)
        && let Some(claim) = claims::commit(sentences)
    {
        let (truth, proof) = record
            .failed_commit
            .as_ref()
            .map_or(("No commit was made", None), |(text, location)| (text, Some(location)));
        notes.push(warning(&claim, truth, proof));
    }
    notes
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

fn routine(event: &Event) -> String {
    let paths: Vec<&str> = event.files.iter().map(|file| file.path.as_str()).collect();
    let subject = [&event.command, &paths.join(", "), &event.title]
        .into_iter()
        .find(|text| !text.is_empty())
        .cloned()
        .unwrap_or_default();
    let ending = if event.outcome == Outcome::Failed { " (failed)" } else { "" };
    with_detail(
        &excerpt(&format!("{} {subject}{ending}", event.tool), ROUTINE_CHARACTERS),
        &excerpt(&event.text, ROUTINE_CHARACTERS),
    )
}

/// Where one source's facts go.
struct Out<'a> {
    facts: &'a mut Vec<Fact>,
    source: &'a str,
    time_ms: i64,
}

impl Out<'_> {
    fn push(&mut self, kind: FactKind, urgency: Urgency, text: String, location: &Location) {
        if !text.is_empty() {
            let (source, evidence) = (self.source.to_owned(), vec![location.clone()]);
            self.facts.push(Fact {
                kind,
                urgency,
                source,
                time_ms: self.time_ms,
                evidence,
                text,
                fuller: None,
            });
        }
    }

    fn notes(&mut self, work: &mut Work) {
        self.facts.extend(work.notes.drain(..).map(|note| Fact {
            kind: FactKind::Outcome(note.kind),
            urgency: if note.kind == EntryKind::Change { Urgency::Change } else { Urgency::Result },
            source: self.source.to_owned(),
            time_ms: note.time_ms.unwrap_or(self.time_ms),
            evidence: note.evidence,
            text: clip(&note.text, MAX_FACT_CHARACTERS),
            fuller: note.fuller,
        }));
    }
}
