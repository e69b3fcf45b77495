//! A plugin that lists a session's commits and nothing else, as entries and in the brief. It stores nothing: the host sends the
//! whole session each time.
//!
//! `cargo build -p plugin-api --example commits` makes `target/debug/examples/libcommits.so`.

use plugin_api::{
    Entry, EntryKind, Event, EventKind, Findings, Flow, Host, Plugin, Range, Row, RowKind, RowStatus,
    Session, Settings, StartMode, State, TestStanding, View,
};

#[derive(Default)]
struct Commits {
    entries: Vec<Entry>,
    /// How many entries are on show. It stands still while stopped.
    shown: usize,
    started: bool,
}

/// Reads git's confirmation, such as `[main 39e420b] Fix the total`.
fn confirmation(line: &str) -> Option<String> {
    let (head, subject) = line.strip_prefix('[')?.split_once("] ")?;
    let (_, hash) = head.rsplit_once(' ')?;
    (hash.len() >= 7 && hash.chars().all(|c| c.is_ascii_hexdigit())).then(|| format!("{hash} {subject}"))
}

impl Plugin for Commits {
    fn create(_: Host, _: Session, _: Settings) -> Self {
        Commits::default()
    }

    fn observe(&mut self, event: Event) -> Flow {
        if event.kind == EventKind::Restart {
            self.entries.clear();
        } else if event.kind == EventKind::ToolFinished && event.command.contains("commit") {
            for text in event.text.lines().filter_map(confirmation) {
                let entry = Entry::about(&event, self.entries.len() as u64 + 1, text);
                self.entries.push(Entry { kind: EntryKind::Commit, ..entry });
            }
        }
        Flow::Taken
    }

    fn start(&mut self, _: StartMode) {
        self.started = true;
    }

    fn stop(&mut self) {
        self.started = false;
    }

    fn render(&mut self, range: Range) -> View {
        if self.started {
            self.shown = self.entries.len();
        }
        let mut view = View::of(&self.entries[..self.shown.min(self.entries.len())], range);
        view.status.state = if self.started { State::Waiting } else { State::Stopped };
        view
    }

    /// Whether started or not. The host adds the goal, the agent's state and git's rows.
    fn brief(&mut self) -> Option<Findings> {
        let row = self.entries.last().map(|newest| {
            Row::new(RowKind::Commit, RowStatus::Info, format!("Last commit: {}", newest.text))
                .resting_on(newest.time_ms, newest.evidence.clone())
                .with_items(self.entries.iter().map(|entry| entry.text.clone()))
        });
        Some(Findings::new(TestStanding::None, row.into_iter().collect()))
    }
}

plugin_api::export_plugin!(Commits);
