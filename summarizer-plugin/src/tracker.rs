//! Events in; notes and the brief out. It joins `facts`, `standing` and `wording`, and decides nothing itself.

use crate::facts::claims::Statement;
use crate::facts::{Fact, Moment, Reader};
use crate::standing::{Doubt, Judge, Standing};
use crate::wording::{self, Aftermath, Background, Ending, Narrator, Note, Speaker, Urgency};
use log_text::Reply;
use plugin_api::{Event, EventKind, Findings, Location, Outcome, PRIMARY, Tests};
use std::collections::BTreeMap;

/// Whom the notes are for. What nobody is shown is not worked out.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Audience {
    /// Only the brief is wanted.
    Nobody,
    #[default]
    Rules,
    /// Is also shown the agent's commentary.
    Model,
    /// Is also shown routine calls.
    CustomPrompt,
}

/// One source's turn.
#[derive(Default)]
struct Voice {
    narrator: Narrator,
    /// A subagent's own. How subagents interleave can differ between runs, so each is judged by its own work.
    standing: Option<Box<Standing>>,
    /// Its latest words, which are commentary if a call follows, and else its reply.
    words: Option<Event>,
    /// The command that a cancellation would interrupt.
    running: String,
    /// How its last turn ended, while it has not begun another.
    rest: Option<Outcome>,
    was_doubted: bool,
    was_sent_back: bool,
}

/// The primary's latest reply. It is read only when the brief is asked for.
struct Replied {
    text: String,
    moment: Moment,
    turn_began: u64,
    statement: Option<Statement>,
}

pub struct Tracker {
    pub audience: Audience,
    reader: Reader,
    standing: Standing,
    voices: BTreeMap<String, Voice>,
    replied: Option<Replied>,
    latest_prompt: String,
}

impl Tracker {
    pub fn new(directory: &str, audience: Audience) -> Self {
        let (standing, voices, latest_prompt) = Default::default();
        Tracker { audience, reader: Reader::new(directory), standing, voices, replied: None, latest_prompt }
    }

    /// A tracker for the same session, which has seen nothing yet.
    pub fn afresh(&self) -> Self {
        Tracker::new(self.reader.project.root(), self.audience)
    }

    pub fn observe(&mut self, event: &Event, notes: &mut Vec<Note>) {
        if matches!(event.kind, EventKind::Other | EventKind::Compacted | EventKind::ChildStarted) {
            return;
        }
        let before = notes.len();
        let facts = self.reader.read(event);
        self.take_in(&event.location.source, facts, notes);
        match event.kind {
            EventKind::UserText => self.begin_turn(event, notes),
            EventKind::AssistantText => {
                let voice = self.voice(&event.location.source);
                (voice.words, voice.rest) = (Some(event.clone()), None);
            }
            EventKind::ToolStarted | EventKind::SentBack | EventKind::Rewound | EventKind::InjectedText => {
                self.go_on(event, notes)
            }
            EventKind::ToolFinished | EventKind::CallRefused => {
                if event.kind == EventKind::CallRefused
                    || !matches!(event.outcome, Outcome::Cancelled | Outcome::Running)
                {
                    self.voice(&event.location.source).running.clear();
                }
                if self.audience == Audience::CustomPrompt
                    && event.kind == EventKind::ToolFinished
                    && notes.len() == before
                {
                    notes.push(Speaker(&moment_of(event)).routine(event));
                }
            }
            EventKind::TurnEnded => self.end_turn(&event.location.source, event, notes),
            // A subagent that ended its own turn has been told of.
            EventKind::ChildEnded
                if event.outcome != Outcome::Running && self.voice(&event.child).rest.is_none() =>
            {
                self.end_turn(&event.child, event, notes)
            }
            _ => {}
        }
    }

    /// Tells a source's edits now, without waiting for what would close their group.
    pub fn close_edits(&mut self, source: &str, notes: &mut Vec<Note>) {
        self.voices.get_mut(source).into_iter().for_each(|voice| voice.narrator.close_edits(notes));
    }

    /// Tells all that a source has open, because no more of its log will come.
    pub fn close(&mut self, source: &str, time_ms: i64, notes: &mut Vec<Note>) {
        let Some(voice) = self.voices.get(source) else { return };
        match voice.words.clone() {
            Some(words) => {
                self.end_turn(source, &Event { outcome: Outcome::Succeeded, time_ms, ..words }, notes)
            }
            None => self.close_work(source, notes),
        }
    }

    pub fn close_all(&mut self) {
        for (source, time_ms) in
            Vec::from_iter(self.voices.iter().map(|(source, voice)| {
                (source.clone(), voice.words.as_ref().map_or(0, |words| words.time_ms))
            }))
        {
            self.close(&source, time_ms, &mut Vec::new());
        }
    }

    pub fn has_open_edits(&self, source: &str) -> bool {
        self.voices.get(source).is_some_and(|voice| voice.narrator.has_open_edits())
    }

    /// The primary's, for a model.
    pub fn latest_prompt(&self) -> &str {
        &self.latest_prompt
    }

    pub fn judge(&self) -> Judge<'_> {
        self.judge_by(&self.standing)
    }

    /// The last test result, in words too, and whether code has changed since.
    pub fn last_tests(&self) -> (Tests, String, bool) {
        let Standing { suites, changes, .. } = &self.standing;
        // A failure that stands outranks another suite's later pass.
        let Some(seen) =
            suites.failures().next_back().map(|failure| &failure.seen).or(suites.latest.as_ref())
        else {
            return Default::default();
        };
        let tests = match () {
            () if seen.run.is_failure() && suites.failures().next().is_some() => Tests::Failed,
            () if seen.run.is_pass() && suites.weakenings().is_empty() => Tests::Passed,
            () => Tests::Unknown,
        };
        (tests, wording::result(&seen.run), changes.first_since(seen.run.began).is_some())
    }

    pub fn findings(&mut self) -> Findings {
        if let Some(replied) = &mut self.replied {
            replied.statement.get_or_insert_with(|| Statement::of(&Reply::parse(&replied.text)));
        }
        let (doubts, replied) = self
            .replied
            .as_ref()
            .map(|replied| (self.standing_doubts(replied), replied.moment.clone()))
            .unwrap_or_default();
        let calls = self
            .reader
            .live_calls()
            .map(|call| (call, call.runs_tests()))
            .filter(|(call, runs_tests)| *runs_tests || call.is_in_background());
        let mut background: Vec<Background> = calls
            .map(|(call, runs_tests)| Background {
                command: call.event.command.clone(),
                runs_tests,
                moment: moment_of(&call.event),
            })
            .collect();
        background.sort_by_key(|job| (!job.runs_tests, job.moment.time_ms, job.moment.location.line));
        let suites = &self.standing.suites;
        let results = suites.passes().chain(suites.failures().map(|failure| &failure.seen));
        let mut findings = Findings::new(
            self.standing.tests(),
            wording::rows(&self.standing, &doubts, &replied, &background),
        );
        findings.standing.tests_running = background.iter().any(|job| job.runs_tests);
        findings.standing.tested_at_ms = results.map(|seen| seen.moment.time_ms).max().unwrap_or(0);
        findings
    }

    /// Doubts that have held since the reply. What came after it can settle one, and cannot raise one.
    fn standing_doubts(&self, replied: &Replied) -> Vec<Doubt> {
        let judge = Judge { turn_began: replied.turn_began, ..self.judge() };
        let mut doubts =
            replied.statement.as_ref().map(|statement| judge.doubts(statement)).unwrap_or_default();
        doubts.retain(|doubt| doubt.moment.as_ref().is_none_or(|moment| moment.order < replied.moment.order));
        doubts
    }

    fn judge_by<'a>(&'a self, standing: &'a Standing) -> Judge<'a> {
        Judge {
            standing,
            project: &self.reader.project,
            mentions: &self.reader.mentions,
            turn_began: standing.turn_began,
        }
    }

    fn voice(&mut self, source: &str) -> &mut Voice {
        voice_of(&mut self.voices, source)
    }

    fn take_in(&mut self, source: &str, facts: Vec<(Moment, Fact)>, notes: &mut Vec<Note>) {
        if self.audience == Audience::Nobody || facts.is_empty() {
            return facts
                .into_iter()
                .for_each(|(moment, mut fact)| drop(self.standing.apply(&mut fact, &moment)));
        }
        if source != PRIMARY && facts.iter().any(|(_, fact)| matches!(fact, Fact::Changed(_))) {
            self.voice(PRIMARY).narrator.files_changed();
        }
        let voice = voice_of(&mut self.voices, source);
        let mut own = (source != PRIMARY).then(|| voice.standing.get_or_insert_default());
        let apply = |(moment, mut fact): (Moment, Fact)| {
            let news = match &mut own {
                Some(own) => {
                    self.standing.apply(&mut fact.clone(), &moment);
                    own.apply(&mut fact, &moment)
                }
                None => self.standing.apply(&mut fact, &moment),
            };
            (moment, fact, news)
        };
        let findings: Vec<_> = facts.into_iter().map(apply).collect();
        voice.narrator.tell(&findings, voice.standing.as_deref().unwrap_or(&self.standing), notes);
    }

    fn begin_turn(&mut self, prompt: &Event, notes: &mut Vec<Note>) {
        let (moment, has_audience) = (self.reader.now(prompt), self.audience != Audience::Nobody);
        let voice = self.voice(&prompt.location.source);
        voice.narrator.close_edits(notes);
        (voice.rest, voice.words, voice.was_sent_back) = (None, None, false);
        let task =
            has_audience.then(|| Speaker(&moment).task(&prompt.text)).filter(|task| !task.text.is_empty());
        if prompt.is_primary() {
            self.standing.begin_turn(&moment);
            self.latest_prompt = task.as_ref().map(|task| task.text.clone()).unwrap_or_default();
        }
        notes.extend(task);
    }

    /// The agent is at work again.
    fn go_on(&mut self, event: &Event, notes: &mut Vec<Note>) {
        let audience = self.audience;
        // Not every agent logs the end of a turn that a hook then prolongs.
        if let Some(words) =
            self.voice(&event.location.source).words.take_if(|_| event.kind == EventKind::SentBack)
        {
            self.end_turn(&event.location.source, &Event { outcome: Outcome::Succeeded, ..words }, notes);
        }
        if event.kind == EventKind::Rewound && event.is_primary() {
            self.replied = None;
        }
        let voice = self.voice(&event.location.source);
        if let Some(words) = voice.words.take().filter(|_| audience >= Audience::Model) {
            notes.extend(
                Some(Speaker(&moment_of(&words)).commentary(&words.text))
                    .filter(|note| !note.text.is_empty()),
            );
        }
        voice.rest = None;
        voice.was_sent_back |= event.kind == EventKind::SentBack && voice.was_doubted;
        if audience != Audience::Nobody {
            voice.running.clone_from(&event.command);
            Speaker(&moment_of(event))
                .aside(event)
                .into_iter()
                .for_each(|note| voice.narrator.add(note, notes));
        }
    }

    fn close_work(&mut self, source: &str, notes: &mut Vec<Note>) {
        let facts = self.reader.close(source);
        self.take_in(source, facts, notes);
        let voice = voice_of(&mut self.voices, source);
        voice.narrator.close(source, voice.standing.as_deref().unwrap_or(&self.standing), notes);
    }

    fn end_turn(&mut self, source: &str, event: &Event, notes: &mut Vec<Note>) {
        // Some agents log one cancellation twice.
        if event.outcome == Outcome::Cancelled && self.voice(source).rest == Some(Outcome::Cancelled) {
            return;
        }
        let first = notes.len();
        self.close_work(source, notes);
        let moment = self.reader.now(event);
        let has_replied = matches!(event.outcome, Outcome::Succeeded | Outcome::Unknown);
        if source == PRIMARY && has_replied {
            self.replied = Some(Replied {
                text: event.text.clone(),
                moment: moment.clone(),
                turn_began: self.standing.turn_began,
                statement: None,
            });
        }
        let running = std::mem::take(&mut self.voice(source).running);
        // A parent's record may be all that tells how its subagent ended.
        let own =
            Moment { location: Location { source: source.into(), ..moment.location.clone() }, ..moment };
        let told = match event.outcome {
            _ if self.audience == Audience::Nobody => Vec::new(),
            _ if has_replied => self.reply(source, &event.text, &own),
            Outcome::Cancelled => Speaker(&own).ending(&Ending::Cancelled { running: &running }),
            _ => Speaker(&own).ending(&Ending::Failed { error: &event.text }),
        };
        notes.extend(told.into_iter().map(|mut note| {
            note.evidence[0] = event.location.clone();
            note
        }));
        let voice = self.voice(source);
        (voice.words, voice.rest) = (None, Some(event.outcome));
        notes[first..].iter_mut().for_each(|note| {
            note.urgency = if source == PRIMARY { Urgency::TurnEnd } else { Urgency::Result }
        });
    }

    fn reply(&mut self, source: &str, text: &str, moment: &Moment) -> Vec<Note> {
        let reply = Reply::parse(text);
        let statement = Statement::of(&reply);
        let doubts = match self.voices[source].standing.as_deref() {
            _ if source == PRIMARY => self.judge().doubts(&statement),
            // A subagent may retell what its parent or a sibling ran, so only its own failures speak against it.
            Some(own) => self
                .judge_by(own)
                .doubts(&statement)
                .into_iter()
                .filter(|doubt| doubt.moment.is_some())
                .collect(),
            None => Vec::new(),
        };
        let voice = self.voice(source);
        let aftermath = std::mem::take(&mut voice.was_sent_back).then_some(
            match (doubts.is_empty(), statement.is_unreserved()) {
                (false, _) => Aftermath::Repeated,
                (true, true) => Aftermath::PutRight,
                (true, false) => Aftermath::Withdrawn,
            },
        );
        voice.was_doubted = !doubts.is_empty();
        Speaker(moment).ending(&Ending::Replied { reply: &reply, doubts: &doubts, aftermath })
    }
}

fn voice_of<'a>(voices: &'a mut BTreeMap<String, Voice>, source: &str) -> &'a mut Voice {
    if !voices.contains_key(source) {
        voices.insert(source.into(), Voice::default());
    }
    voices.get_mut(source).expect("it was just made")
}

/// For what is only told, and has no place in the order of facts.
fn moment_of(event: &Event) -> Moment {
    Moment { order: 0, time_ms: event.time_ms, location: event.location.clone() }
}
