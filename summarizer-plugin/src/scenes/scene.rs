use crate::tracker::{Audience, Tracker};
use crate::wording::Note;
use plugin_api::*;

pub const PASS: &str = "3 passed in 0.10s\n";
pub const FAIL: &str = "FAILED tests/test_a.py::test_sum\n1 failed, 2 passed in 0.10s\n";

/// A session in `/home/dev/shop`, which begins with a prompt.
pub struct Scene {
    events: Vec<Event>,
    source: &'static str,
}

pub fn scene() -> Scene {
    Scene { events: Vec::new(), source: PRIMARY }.user("Do the work")
}

impl Scene {
    pub fn event(mut self, event: Event) -> Self {
        let line = self.events.len() as u64 + 1;
        let location = Location { source: self.source.into(), part: 1, line };
        self.events.push(Event { location, time_ms: line as i64, ..event });
        self
    }

    pub fn text(self, kind: EventKind, text: &str) -> Self {
        self.event(Event { text: text.into(), outcome: Outcome::Succeeded, ..Event::new(kind) })
    }

    /// What follows is this source's.
    pub fn by(self, source: &'static str) -> Self {
        Scene { source, ..self }
    }

    pub fn user(self, text: &str) -> Self {
        self.text(EventKind::UserText, text)
    }

    pub fn reply(self, text: &str) -> Self {
        self.text(EventKind::TurnEnded, text)
    }

    pub fn call(self, command: &str) -> Self {
        self.event(shell(EventKind::ToolStarted, command))
    }

    pub fn result(self, command: &str, outcome: Outcome, exit_code: Option<i32>, output: &str) -> Self {
        self.event(Event {
            outcome,
            exit_code,
            text: output.into(),
            ..shell(EventKind::ToolFinished, command)
        })
    }

    pub fn sh(self, command: &str, code: i32, output: &str) -> Self {
        self.call(command).result(
            command,
            if code == 0 { Outcome::Succeeded } else { Outcome::Failed },
            Some(code),
            output,
        )
    }

    pub fn ok(self, command: &str, output: &str) -> Self {
        self.sh(command, 0, output)
    }

    pub fn pass(self) -> Self {
        self.ok("pytest", PASS)
    }

    pub fn fail(self) -> Self {
        self.sh("pytest", 1, FAIL)
    }

    pub fn commit(self, hash: &str) -> Self {
        self.ok("git commit -am 'Fix it'", &format!("[main {hash}] Fix it\n"))
    }

    pub fn push(self) -> Self {
        self.ok("git push", "To example.com:a/b.git\n   1a2b3c4..5d6e7f8  main -> main\n")
    }

    pub fn touch(self, file: FileTouch, text: &str) -> Self {
        let result = Event {
            tool_kind: ToolKind::Files,
            outcome: Outcome::Succeeded,
            ..Event::new(EventKind::ToolFinished)
        };
        self.event(Event { files: vec![file], text: text.into(), ..result })
    }

    pub fn edit(self, path: &str) -> Self {
        self.touch(FileTouch::new(FileAction::Edited, path), "")
    }

    pub fn write(self, path: &str) -> Self {
        self.touch(FileTouch::new(FileAction::Written, path), "")
    }

    /// As far as it has come, with nothing closed.
    pub fn live(&self, audience: Audience) -> (Tracker, Vec<Note>) {
        let (mut tracker, mut notes) = (Tracker::new("/home/dev/shop", audience), Vec::new());
        self.events.iter().for_each(|event| tracker.observe(event, &mut notes));
        (tracker, notes)
    }

    pub fn play(&self, audience: Audience) -> (Tracker, Vec<Note>) {
        let (mut tracker, mut notes) = self.live(audience);
        tracker.close(PRIMARY, 0, &mut notes);
        (tracker, notes)
    }

    pub fn entries(&self) -> Vec<Entry> {
        self.play(Audience::Rules).1.iter().filter_map(Note::entry).collect()
    }

    pub fn texts(&self) -> Vec<String> {
        self.entries().into_iter().map(|entry| entry.text).collect()
    }

    /// An instance for the brief alone must find the same as one that also writes entries.
    pub fn findings(&self) -> Findings {
        let findings = self.play(Audience::Nobody).0.findings();
        assert_eq!(findings, self.play(Audience::Rules).0.findings());
        findings
    }

    pub fn tests(&self) -> TestStanding {
        self.findings().standing.tests
    }

    /// Each as `status: text`.
    pub fn rows(&self, kind: RowKind) -> Vec<String> {
        let rows = self.findings().rows.into_iter().filter(|row| row.kind == kind);
        rows.map(|row| format!("{}: {}", row.status.name(), row.text)).collect()
    }
}

fn shell(kind: EventKind, command: &str) -> Event {
    Event { tool_kind: ToolKind::Shell, call_id: command.into(), command: command.into(), ..Event::new(kind) }
}

/// Each case is a command, its exit status, its output and all that must be said of it.
#[track_caller]
pub fn assert_commands(cases: &[(&str, i32, &str, &str)]) {
    assert_none(cases.iter().filter_map(|(command, code, output, wanted)| {
        let said = scene().sh(command, *code, output).texts().join(" / ");
        (said != *wanted).then(|| format!("$ {command}\n  wanted: {wanted}\n     got: {said}"))
    }));
}

/// Each scene must leave the tests in this state.
#[track_caller]
pub fn assert_tests(wanted: TestStanding, scenes: impl IntoIterator<Item = Scene>) {
    let wrong = scenes.into_iter().enumerate().filter(|(_, scene)| scene.tests() != wanted);
    assert_none(
        wrong.map(|(index, scene)| format!("scene {index} is {:?}: {:?}", scene.tests(), scene.texts())),
    );
}

#[track_caller]
pub fn assert_none(wrong: impl Iterator<Item = String>) {
    let wrong: Vec<String> = wrong.collect();
    assert!(wrong.is_empty(), "{} wrong:\n{}", wrong.len(), wrong.join("\n"));
}
