//! The Activity Tree: turns, their tool calls, and subagents with their latest calls.

use super::kit::{self, CallLabel, CallResult, Content, Failures, look};
use crate::sessions::SourceNames;
use crate::{brief, text};
use plugin_api::{Event, EventKind, Outcome};
use ratatui::text::{Line, Span};
use std::collections::{HashMap, VecDeque};

/// A subagent shows this many calls, so that parallel ones fit side by side. The transcript has all.
const CHILD_CALLS: usize = 3;
const MAX_DEPTH: usize = 6;
/// More than a row shows, so that no secret is cut where it would be seen.
const TITLE_BYTES: usize = 600;

struct Call {
    id: Box<str>,
    label: CallLabel,
    result: CallResult,
}

impl Call {
    fn new(event: &Event) -> Self {
        Call { id: event.call_id[..].into(), label: CallLabel::new(event), result: CallResult::of(event) }
    }

    fn is_running(&self) -> bool {
        self.result.outcome == Outcome::Running
    }

    fn line(&self, failures: &Failures, depth: usize, width: usize) -> Line<'static> {
        self.label.redacted().row(vec![indent(depth), self.result.mark(failures)], width)
    }
}

#[derive(Default)]
struct Child {
    id: String,
    task: String,
    outcome: Outcome,
    calls: VecDeque<Call>,
    /// 0 for a child of the primary session. A deeper one is drawn by its parent.
    depth: usize,
    children: Vec<usize>,
}

enum Node {
    Turn { prompt: String, outcome: Outcome },
    Call(Call),
    Child(usize),
    Remark(&'static str),
}

#[derive(Default)]
pub(super) struct Activity {
    nodes: Vec<Node>,
    turn: Option<usize>,
    /// The primary session's calls that may still get a result.
    open_calls: HashMap<String, usize>,
    children: Vec<Child>,
    child_ids: HashMap<String, usize>,
}

impl Activity {
    pub fn observe(&mut self, event: &Event) {
        match event.kind {
            EventKind::ChildStarted | EventKind::ChildEnded => self.observe_parent(event),
            EventKind::UserText | EventKind::ToolStarted | EventKind::ToolFinished | EventKind::TurnEnded
                if !event.is_primary() =>
            {
                self.observe_child(event)
            }
            EventKind::UserText => {
                self.end_turn(Outcome::Unknown);
                self.turn = Some(self.nodes.len());
                let prompt = kit::head(&event.text, TITLE_BYTES).to_owned();
                self.nodes.push(Node::Turn { prompt, outcome: Outcome::Running });
            }
            EventKind::ToolStarted | EventKind::ToolFinished => self.observe_call(event),
            EventKind::TurnEnded => {
                self.end_turn(event.outcome);
                self.abandon_work(event.outcome);
            }
            EventKind::Compacted if event.is_primary() => self.nodes.push(Node::Remark("Context compacted")),
            EventKind::Rewound if event.is_primary() => self.nodes.push(Node::Remark("Turns taken back")),
            EventKind::SentBack if event.is_primary() => self.nodes.push(Node::Remark("Sent back by a hook")),
            _ => {}
        }
    }

    fn end_turn(&mut self, ending: Outcome) {
        if let Some(Node::Turn { outcome, .. }) = self.turn.take().map(|index| &mut self.nodes[index]) {
            *outcome = ending;
        }
    }

    /// What has no result when its turn ends must not look busy for ever.
    fn abandon_work(&mut self, ending: Outcome) {
        for &index in self.open_calls.values() {
            if let Node::Call(call) = &mut self.nodes[index] {
                call.result.outcome = Outcome::Unknown;
            }
        }
        // Subagents in the background outlive a turn that ends well.
        if ending != Outcome::Succeeded {
            let working = self.children.iter_mut().filter(|child| child.outcome == Outcome::Running);
            working.for_each(|child| child.end(Outcome::Unknown));
        }
    }

    fn observe_call(&mut self, event: &Event) {
        let call = Call::new(event);
        let known = self.open_calls.remove(&event.call_id).filter(|_| event.kind == EventKind::ToolFinished);
        let index = known.unwrap_or(self.nodes.len());
        if call.is_running() {
            self.open_calls.insert(event.call_id.clone(), index);
        }
        match self.nodes.get_mut(index) {
            Some(node) => *node = Node::Call(call),
            None => self.nodes.push(Node::Call(call)),
        }
    }

    fn observe_parent(&mut self, event: &Event) {
        let parent = (!event.is_primary()).then(|| self.child(&event.location.source));
        let index = self.child(&event.child);
        // Only an older child can adopt a newer one, which rules out cycles.
        if let Some(parent) = parent.filter(|&parent| parent < index && self.children[index].depth == 0) {
            let depth = self.children[parent].depth + 1;
            if depth < MAX_DEPTH {
                self.children[parent].children.push(index);
                self.children[index].depth = depth;
            }
        }
        let child = &mut self.children[index];
        if event.kind == EventKind::ChildEnded && event.outcome != Outcome::Running {
            child.end(event.outcome);
        }
    }

    fn observe_child(&mut self, event: &Event) {
        let index = self.child(&event.location.source);
        let child = &mut self.children[index];
        match event.kind {
            EventKind::UserText => {
                child.outcome = Outcome::Running;
                child.task = kit::head(&event.text, TITLE_BYTES).to_owned();
            }
            EventKind::TurnEnded => child.end(event.outcome),
            _ => {
                let call = Call::new(event);
                match child.calls.iter_mut().find(|open| open.is_running() && open.id == call.id) {
                    Some(open) => *open = call,
                    None => child.calls.push_back(call),
                }
                if child.calls.len() > CHILD_CALLS {
                    child.calls.pop_front();
                }
            }
        }
    }

    fn child(&mut self, id: &str) -> usize {
        if let Some(&index) = self.child_ids.get(id) {
            return index;
        }
        let index = self.children.len();
        self.children.push(Child { id: id.to_owned(), outcome: Outcome::Running, ..Child::default() });
        self.child_ids.insert(id.to_owned(), index);
        self.nodes.push(Node::Child(index));
        index
    }
}

impl Child {
    fn end(&mut self, outcome: Outcome) {
        self.outcome = outcome;
        let open = self.calls.iter_mut().filter(|call| call.is_running());
        open.for_each(|call| call.result.outcome = Outcome::Unknown);
    }
}

pub(super) struct Tree<'a>(pub &'a Activity, pub &'a SourceNames, pub &'a Failures);

impl Tree<'_> {
    fn child_lines(&self, index: usize, depth: usize, width: usize) -> Vec<Line<'static>> {
        let Tree(activity, names, failures) = self;
        let child = &activity.children[index];
        let name = Span::styled(kit::fit(&names.name(&child.id), 20) + " ", look::NEW);
        let lead = vec![indent(depth), look::mark(child.outcome), name];
        let mut lines = vec![kit::row(lead, &text::redacted(&child.task, TITLE_BYTES), look::PLAIN, width)];
        lines.extend(child.calls.iter().map(|call| call.line(failures, depth + 1, width)));
        lines.extend(child.children.iter().flat_map(|&nested| self.child_lines(nested, depth + 1, width)));
        lines
    }
}

impl Content for Tree<'_> {
    fn count(&self) -> usize {
        self.0.nodes.len()
    }

    fn lines(&self, item: usize, width: usize) -> Vec<Line<'static>> {
        match &self.0.nodes[item] {
            Node::Turn { prompt, outcome } => {
                // That a turn came to its end does not say that it went well.
                let mark = if *outcome == Outcome::Succeeded {
                    Span::styled("› ", look::NEW)
                } else {
                    look::mark(*outcome)
                };
                vec![kit::row(vec![mark], &brief::request_in(prompt), look::STRONG, width)]
            }
            Node::Call(call) => vec![call.line(self.2, 1, width)],
            Node::Child(index) if self.0.children[*index].depth == 0 => self.child_lines(*index, 1, width),
            Node::Child(_) => Vec::new(),
            Node::Remark(text) => vec![kit::row(vec![indent(1)], text, look::QUIET, width)],
        }
    }
}

fn indent(depth: usize) -> Span<'static> {
    Span::raw("  ".repeat(depth))
}
