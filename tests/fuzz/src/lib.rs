//! What the fuzz targets share: a waker to wait on, and the summarizer behind its real table.

use host_shim::brief::{Brief, Briefer, Git, Query};
use host_shim::plugins::{Instance, Library, Loader};
use host_shim::{Folders, Overrides, Setup, Waker};
use plugin_api::{Event, EventKind, Flow, Location, PRIMARY, Range, Session, Settings, StartMode, View};
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

/// A wake that never comes is a finding too, by libFuzzer's timeout.
pub fn waker() -> (Waker, Receiver<()>) {
    let (wake, wakes) = mpsc::sync_channel(1);
    (Arc::new(move || _ = wake.try_send(())), wakes)
}

pub fn summarizer() -> Library {
    Library::from_table("summarizer", &summarizer_plugin::TABLE).unwrap()
}

/// The brief of a log, with a reply that it does not have yet. `None` if it is no agent's.
pub fn brief(log: &[u8], reply: Option<&str>) -> Option<Brief> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("fuzz.jsonl");
    std::fs::write(&path, log).unwrap();
    brief_of_file(&path, reply)
}

/// The same for a file, whose folder serves as the home and the project.
pub fn brief_of_file(path: &Path, reply: Option<&str>) -> Option<Brief> {
    let (session, folder) = (host_shim::sessions::Session::open(path).ok()?, path.parent()?);
    let folders = Folders { home: folder.into(), project: folder.into() };
    let setup = Setup::new(folders, Overrides::default(), Loader::default().with_bundled(summarizer()));
    let briefing =
        Briefer::once(&setup, session, Query { subagents: true, git: Git::Never, reply }, |_| {}).unwrap();
    assert_eq!(briefing.plugin_problem, None);
    for row in &briefing.brief.rows {
        assert!(!row.text.contains(host_shim::text::is_unsafe), "{row:?}");
    }
    Some(briefing.brief)
}

/// Runs the rules engine on a session named `fuzz`. A panic in the plugin is a panic here.
pub fn summarize(mut events: Vec<Event>, storage: Option<&Path>) -> View {
    for (line, event) in (1..).zip(&mut events) {
        event.location = Location { source: PRIMARY.into(), part: 1, line };
        event.position = line;
    }
    events.extend([EventKind::CaughtUp, EventKind::InputEnded].map(Event::new));

    let (id, agent) = ("fuzz".into(), "mission-control".into());
    let home = storage.unwrap_or(Path::new("/nonexistent")).to_owned();
    let session = Session { id, agent, directory: "/work".into(), home, storage: storage.map(Into::into) };
    let json = r#"{"agent":{"summarizer":{"engine":"rules"}},"providers":{}}"#.into();
    let settings = Settings { json, origins: "{}".into(), ..Settings::default() };
    let (waker, wakes) = waker();
    let mut instance = Instance::create(&summarizer(), &session, &settings, waker).unwrap();
    instance.start(StartMode::Once).unwrap();
    let (mut unsent, restart) = (events.iter().collect::<Vec<_>>(), Event::new(EventKind::Restart));
    loop {
        if instance.take_replay_request() {
            unsent = [&restart].into_iter().chain(&events).collect();
        }
        while unsent.first().is_some_and(|event| instance.observe(event).unwrap() == Flow::Taken) {
            unsent.remove(0);
        }
        let view = instance.render(Range::newest(128)).unwrap();
        if unsent.is_empty() && view.status.settled {
            return view;
        }
        wakes.recv().unwrap();
    }
}
