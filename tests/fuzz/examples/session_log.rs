//! Any bytes as a session log, of whichever agent they look like: its events, and its brief.
#![no_main]

use host_shim::sessions::{Feed, FeedOptions, FileTree, Session, SourceNames};
use host_shim::{Folders, Observer};
use plugin_api::EventKind;

libfuzzer_sys::fuzz_target!(|log: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("fuzz.jsonl");
    std::fs::write(&path, log).unwrap();
    let Ok(session) = Session::open(&path) else { return };

    let (waker, wakes) = mc_rail_fuzz::waker();
    let feed = Feed::open(&session, FeedOptions { follow: false, subagents: true }, waker.clone());
    let folders = Folders { home: folder.path().into(), project: folder.path().into() };
    let mut observer = Observer::new(session, feed, folders, waker);
    let (mut files, mut names, mut ended) = (FileTree::default(), SourceNames::default(), false);
    while !ended {
        wakes.recv().unwrap();
        observer.pump(|event| {
            files.observe(event);
            names.observe(event);
            ended |= event.kind == EventKind::InputEnded;
        });
    }
    assert!(files.rows().iter().all(|row| row.depth <= 128));
    mc_rail_fuzz::brief(log, None);
});
