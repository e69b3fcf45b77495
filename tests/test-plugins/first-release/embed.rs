//! The example embedder as it was written against the first release. Never edit it.

use host_shim::plugins::Loader;
use host_shim::rail::{Rail, Response};
use host_shim::sessions::{Feed, Session};
use host_shim::{Folders, Observer, Waker};
use plugin_api::{Event, EventKind, Outcome, Settings, StartMode, ToolKind};
use ratatui::crossterm::event::{self, KeyCode};
use ratatui::layout::{Constraint, Layout};
use std::sync::{Arc, mpsc};

fn main() -> anyhow::Result<()> {
    let file = std::env::args_os().nth(1).ok_or_else(|| anyhow::anyhow!("Give the path of a plugin."))?;
    let library = Loader::default().load(file.as_ref())?;

    // One channel wakes the loop: with a key, or with `None` when the rail has work.
    let (keys, wakes) = mpsc::channel();
    let wake = keys.clone();
    let waker: Waker = Arc::new(move || _ = wake.send(None));

    let folders = Folders::from_env()?;
    let (feed, agent) = Feed::memory(waker.clone());
    let session = Session::mission_control(&folders, "embedded");
    let mut observer = Observer::new(session, feed, folders, waker).without_storage();
    let json = r#"{"agent": {"summarizer": {"engine": "rules"}}}"#.to_owned();
    observer.use_plugin(&library, Settings { json, ..Settings::default() });
    observer.start(StartMode::Once);
    let mut rail = Rail::new(observer);
    agent.push(Event { text: "Commit whenever I press p".into(), ..Event::new(EventKind::UserText) });

    ratatui::run(|terminal| {
        std::thread::spawn(move || while event::read().is_ok_and(|input| keys.send(Some(input)).is_ok()) {});
        for hash in 0xc0ffee0.. {
            rail.update(|_| {});
            terminal.draw(|frame| {
                let rows = [Constraint::Fill(1), Constraint::Length(rail.status_line().height())];
                let [panes, status] = frame.area().layout(&Layout::vertical(rows));
                frame.render_widget(&mut rail, panes);
                frame.render_widget(rail.status_line(), status);
            })?;
            let own_input = wakes.recv()?.filter(|input| rail.handle(input) == Response::Ignored);
            match own_input.and_then(|input| input.as_key_press_event()).map(|key| key.code) {
                Some(KeyCode::Char('q')) => break,
                Some(KeyCode::Char('p')) => agent.push(Event {
                    tool_kind: ToolKind::Shell,
                    command: "git commit -am 'Save the work'".into(),
                    outcome: Outcome::Succeeded,
                    text: format!("[main {hash:x}] Save the work"),
                    ..Event::new(EventKind::ToolFinished)
                }),
                _ => {}
            }
        }
        Ok(())
    })
}
