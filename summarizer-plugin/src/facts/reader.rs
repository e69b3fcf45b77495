//! Events in, facts out.

use super::changes::Change;
use super::fact::{Fact, Refusal, Unseen};
use super::mentions::Mentions;
use super::moment::{Moment, ORDERS_PER_EVENT};
use super::shell_call::ShellMemory;
use super::site::Site;
use super::tests::{Verdict, edited_tests};
use crate::shell::{self, Project, Role, Run};
use log_text::excerpt;
use plugin_api::{Event, EventKind, FileAction, Outcome, PRIMARY, TEXT_LEFT_OUT, ToolKind};
use std::collections::BTreeMap;

const MAX_OPEN_CALLS: usize = 32;

/// A shell call whose end the log has not shown.
pub struct OpenCall {
    /// The call, or its latest result.
    pub event: Event,
    /// Empty for its source's workplace.
    directory: String,
    /// That of its first result. What is changed later was not part of it.
    order: Option<u64>,
    /// The facts already taken from its output so far.
    taken: Option<Vec<Fact>>,
    /// False once it has probably ended unseen.
    is_live: bool,
}

impl OpenCall {
    pub fn runs_tests(&self) -> bool {
        shell::parse(&self.event.command).iter().any(|step| matches!(step.role, Role::Test(_)))
    }

    /// Whether it went on after its call returned.
    pub fn is_in_background(&self) -> bool {
        self.event.kind == EventKind::ToolFinished
    }
}

/// What is known of one source.
#[derive(Default)]
struct Desk {
    workplace: String,
    open: Vec<OpenCall>,
    /// The call that comes next, and its directory.
    announced: Option<(String, String)>,
    refused: Option<(String, String)>,
}

pub struct Reader {
    pub project: Project,
    pub mentions: Mentions,
    desks: BTreeMap<String, Desk>,
    /// Whether any tool call of a subagent has been read. A report alone can come without them.
    sees_subagents_work: bool,
    shell: ShellMemory,
    order: u64,
}

type Facts = Vec<(Moment, Fact)>;

impl Reader {
    pub fn new(directory: &str) -> Self {
        let (mentions, desks, shell) = Default::default();
        Reader {
            project: Project::new(directory),
            mentions,
            desks,
            sees_subagents_work: false,
            shell,
            order: 0,
        }
    }

    /// A moment after all that has been read.
    pub fn now(&mut self, event: &Event) -> Moment {
        self.order += ORDERS_PER_EVENT;
        Moment { order: self.order, time_ms: event.time_ms, location: event.location.clone() }
    }

    pub fn read(&mut self, event: &Event) -> Facts {
        let source = &event.location.source;
        match event.kind {
            EventKind::Workplace => self.enter(event),
            EventKind::CallDirectory => {
                self.desk(source).announced = Some((event.call_id.clone(), event.text.clone()))
            }
            EventKind::CallRefused => {
                self.desk(source).refused = Some((event.call_id.clone(), event.text.clone()))
            }
            EventKind::UserText | EventKind::InjectedText | EventKind::ChildEnded => {
                self.mentions.add(&event.text);
                if event.kind == EventKind::UserText {
                    self.desk(source).open.iter_mut().for_each(|call| call.is_live = false);
                    // The person ran the tests, and pasted the result.
                    if super::tests::ends_in_a_pass(&event.text) {
                        return vec![(self.now(event), Fact::OutOfSight(Unseen::Tests))];
                    }
                }
            }
            EventKind::ToolStarted if event.tool_kind == ToolKind::Shell => self.open(event),
            // A call that waits for approval has not begun, and is no test run with a missing result.
            EventKind::ApprovalAsked | EventKind::CallAllowed => {
                let is_waiting = event.kind == EventKind::ApprovalAsked;
                let calls =
                    self.desk(source).open.iter_mut().filter(|call| call.event.call_id == event.call_id);
                calls.for_each(|call| (call.taken, call.is_live) = (is_waiting.then(Vec::new), !is_waiting));
            }
            // A subagent's parent is in sight.
            EventKind::Inherited if source == PRIMARY => {
                let moment = self.now(event);
                return Unseen::ALL.map(|unseen| (moment.clone(), Fact::OutOfSight(unseen))).into();
            }
            EventKind::LinesChanged => {
                let Some(tests) = edited_tests(&event.text) else { return Facts::new() };
                let place = self.project.place(&self.project.absolute(self.project.root(), &event.title));
                return vec![(self.now(event), Fact::TestsEdited(place, tests))];
            }
            EventKind::ToolFinished => {
                self.sees_subagents_work |= source != PRIMARY;
                return self.result(event);
            }
            _ => {}
        }
        Facts::new()
    }

    /// The facts of a source's open calls, as its turn ends. A test command that gets no result must not go unmentioned.
    pub fn close(&mut self, source: &str) -> Facts {
        let mut facts = self.take_open(source, |_| true);
        self.desk(source).open.retain(OpenCall::is_in_background);
        // Of several runs with no result, the last speaks for all.
        let is_unknown =
            |fact: &Fact| matches!(fact, Fact::Tested(run) if matches!(run.verdict, Verdict::Unknown(_)));
        let last = facts.iter().rposition(|(_, fact)| is_unknown(fact));
        let mut indices = 0..;
        facts.retain(|(_, fact)| indices.next() == last || !is_unknown(fact));
        facts
    }

    pub fn live_calls(&self) -> impl Iterator<Item = &OpenCall> {
        self.desks.values().flat_map(|desk| &desk.open).filter(|call| call.is_live)
    }

    fn desk(&mut self, source: &str) -> &mut Desk {
        if !self.desks.contains_key(source) {
            self.desks.insert(source.into(), Desk::default());
        }
        self.desks.get_mut(source).expect("it was just made")
    }

    fn enter(&mut self, event: &Event) {
        if !event.text.is_empty() {
            self.project.add_worktree(&event.text);
            self.desk(&event.location.source).workplace =
                self.project.absolute(self.project.root(), &event.text);
        }
        if event.location.source == PRIMARY && !event.title.is_empty() {
            self.shell.branch.clone_from(&event.title);
        }
    }

    fn open(&mut self, call: &Event) {
        let desk = self.desk(&call.location.source);
        let directory = desk.announced.take_if(|(id, _)| *id == call.call_id).unwrap_or_default().1;
        desk.open.drain(..desk.open.len().saturating_sub(MAX_OPEN_CALLS));
        let event = Event { outcome: Outcome::Running, ..call.clone() };
        desk.open.push(OpenCall { event, directory, order: None, taken: None, is_live: true });
    }

    fn result(&mut self, event: &Event) -> Facts {
        let (moment, source) = (self.now(event), &event.location.source);
        let desk = self.desk(source);
        let index = desk.open.iter().rposition(|call| call.event.call_id == event.call_id);
        let call = index.filter(|_| event.tool_kind == ToolKind::Shell).map(|index| desk.open.remove(index));
        if let Some((_, reason)) = desk.refused.take_if(|(id, _)| *id == event.call_id) {
            return vec![(moment, Fact::Refused(refusal(event, &reason)))];
        }
        let new = if event.tool_kind == ToolKind::Shell {
            let announced =
                desk.announced.take_if(|(id, _)| *id == event.call_id).map(|(_, directory)| directory);
            let (directory, order, taken) =
                call.map(|call| (call.directory, call.order, call.taken)).unwrap_or_default();
            let (directory, order) = (announced.unwrap_or(directory), order.unwrap_or(moment.order));
            if event.outcome == Outcome::Running {
                desk.open.push(OpenCall {
                    event: event.clone(),
                    directory,
                    order: Some(order),
                    taken,
                    is_live: true,
                });
                return Facts::new();
            }
            let mut facts = self.of_shell(event, &directory, order);
            // The output of a command that has ended may yet be fetched, and come as a second result.
            if event.text.trim() == TEXT_LEFT_OUT {
                let taken = Some(facts.iter().map(|(_, fact)| fact.clone()).collect());
                let call =
                    OpenCall { event: event.clone(), directory, order: Some(order), taken, is_live: false };
                self.desk(source).open.push(call);
            }
            facts.retain(|(_, fact)| taken.as_ref().is_none_or(|taken| !taken.contains(fact)));
            facts
        } else {
            self.of_tool(event, moment)
        };
        // The agent has moved on from runs whose output already showed their result.
        let is_result = |fact: &Fact| matches!(fact, Fact::Tested(run) if run.is_pass() || run.is_failure());
        if self.desk(source).open.is_empty()
            || !new.iter().any(|(_, fact)| matches!(fact, Fact::Changed(_) | Fact::Tested(_)))
        {
            return new;
        }
        let mut facts = self.take_open(source, |facts| facts.iter().any(|(_, fact)| is_result(fact)));
        if new.iter().any(|(_, fact)| is_result(fact)) {
            let superseded = self.desk(source).open.iter_mut().filter(|call| call.runs_tests());
            superseded.for_each(|call| {
                (call.taken, call.is_live) = (call.taken.take().or(Some(Vec::new())), false)
            });
        }
        facts.extend(new);
        facts
    }

    /// Reads the output so far of the open calls whose facts are due.
    fn take_open(&mut self, source: &str, is_due: impl Fn(&Facts) -> bool) -> Facts {
        let (mut calls, mut all) = (std::mem::take(&mut self.desk(source).open), Facts::new());
        for call in calls.iter_mut().filter(|call| call.taken.is_none()) {
            let mut facts = self.of_shell(&call.event, &call.directory, call.order.unwrap_or(self.order + 1));
            // A call with no result at all may still wait for an approval.
            facts.retain(|(_, fact)| call.is_in_background() || matches!(fact, Fact::Tested(_)));
            if is_due(&facts) {
                call.is_live &=
                    !facts.iter().any(|(_, fact)| matches!(fact, Fact::Tested(run) if run.is_pass()));
                call.taken = Some(facts.iter().map(|(_, fact)| fact.clone()).collect());
                all.extend(facts);
            }
        }
        self.desk(source).open = calls;
        all
    }

    fn of_shell(&mut self, event: &Event, directory: &str, order: u64) -> Facts {
        let run = Run::new(shell::parse(&event.command), event);
        let may_name_commits = |step: &shell::Step| {
            matches!(step.command.program(), "git" | "gh" | "glab" | "jj" | "gt") || step.role == Role::Task
        };
        if run.steps.iter().any(may_name_commits) {
            self.mentions.add(&event.text);
        }
        self.of_run(&run, event, directory, order)
    }

    fn of_run(&mut self, run: &Run, event: &Event, directory: &str, order: u64) -> Facts {
        let workplace = self.desks.get(&event.location.source).map_or("", |desk| &desk.workplace);
        let directory =
            self.project.absolute(&self.project.absolute(self.project.root(), workplace), directory);
        let site = Site { project: &self.project, directory: &directory, order };
        let at = |index| Moment {
            order: site.order_of(index),
            time_ms: event.time_ms,
            location: event.location.clone(),
        };
        self.shell.read(run, &site).into_iter().map(|(index, fact)| (at(index), fact)).collect()
    }

    fn of_tool(&mut self, event: &Event, moment: Moment) -> Facts {
        let read = event
            .files
            .iter()
            .filter(|file| file.action == FileAction::Read && self.shell.tests.awaits_any());
        let mut logs = read.map(|file| self.project.absolute(self.project.root(), &file.path));
        if let Some(log) = logs.find(|file| self.shell.tests.awaits(file)) {
            // A tool may read any part of a file, so only a runner's own summary can tell a pass.
            let step = shell::Step {
                command: shell::Command { words: vec!["less".into(), log], ..Default::default() },
                ..Default::default()
            };
            let partial = Event { text: format!("{}\n{TEXT_LEFT_OUT}", event.text), ..event.clone() };
            return self.of_run(&Run::new(vec![step], &partial), event, "", moment.order);
        }
        let changes =
            event.files.iter().filter_map(|file| Change::by_tool(file, &event.title, &self.project));
        let mut facts: Vec<Fact> = changes.map(Fact::Changed).collect();
        if matches!(event.tool_kind, ToolKind::Other | ToolKind::Delegate) {
            let unseen = self.unseen_by(event);
            if !unseen.is_empty() {
                self.mentions.add(&event.text);
            }
            facts.extend(unseen.into_iter().map(Fact::OutOfSight));
        }
        facts.into_iter().map(|fact| (moment.clone(), fact)).collect()
    }

    /// Subagents whose logs are not read, and tools that we do not know, may do anything that their name suggests.
    fn unseen_by(&self, event: &Event) -> Vec<Unseen> {
        if event.tool_kind == ToolKind::Delegate {
            return if self.sees_subagents_work { Vec::new() } else { Unseen::ALL.into() };
        }
        let tool = event.tool.to_ascii_lowercase();
        let hints: [(Unseen, &[&str]); 5] = [
            (Unseen::Tests, &["test", "workflow"]),
            (Unseen::Checks, &["lint", "build", "diagnostic", "lsp", "workflow"]),
            (Unseen::Commits, &["commit", "git"]),
            (Unseen::Publications, &["git", "pull_request", "merge_request", "push"]),
            (Unseen::Ci, &["git", "pipeline", "monitor", "fetch"]),
        ];
        hints
            .into_iter()
            .filter(|(_, parts)| parts.iter().any(|part| tool.contains(part)))
            .map(|(unseen, _)| unseen)
            .collect()
    }
}

fn refusal(call: &Event, reason: &str) -> Refusal {
    let subject = [&call.command, &call.title, &call.tool].into_iter().find(|text| !text.is_empty());
    let is_edit = call.tool_kind == ToolKind::Files
        && !call.title.is_empty()
        && !call.tool.to_ascii_lowercase().contains("read");
    Refusal {
        is_edit,
        subject: excerpt(subject.map_or("", String::as_str), 100),
        reason: excerpt(reason, 140),
    }
}
