//! `mc-rail demo`: sessions written anew at a pace that can be watched.
//!
//! magi-code recorded `durations` and `shop` with a scripted model. The other two are made up.

use super::board;
use super::summarize::{self, Job};
use crate::cli::{BoardFormat, EntryFormat, Options};
use crate::loader::loader;
use crate::screen::ScreenMode;
use crate::stage::{self, Opening, Show};
use crate::terminal::Terminal;
use anyhow::Context;
use host_shim::board::Lineup;
use host_shim::sessions::{FeedOptions, Session};
use host_shim::{Folders, Setup};
use serde_json::Value;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::str::Lines;
use std::thread;
use std::time::Duration;

/// The first is the rail's: its agent says that all tests pass, and one does not.
const LOGS: [&str; 4] = [
    include_str!("logs/durations.jsonl"),
    include_str!("logs/shop.jsonl"),
    include_str!("logs/billing.jsonl"),
    include_str!("logs/atlas.jsonl"),
];
const PACE: Duration = Duration::from_millis(600);
const NO_ROOM: &str = "The demo cannot write its logs; set TMPDIR to a writable folder";

struct Player {
    log: File,
    records: Lines<'static>,
}

impl Player {
    /// Writes the first record, which tells whose log it is.
    fn begin(path: &Path, records: &'static str) -> anyhow::Result<(Self, Session)> {
        let mut player = Player { log: File::create(path).context(NO_ROOM)?, records: records.lines() };
        player.play(1).context(NO_ROOM)?;
        Ok((player, Session::open(path)?))
    }

    /// False when no record was left.
    fn play(&mut self, count: usize) -> io::Result<bool> {
        let mut text = String::new();
        for record in self.records.by_ref().take(count) {
            let mut record: Value = serde_json::from_str(record)?;
            record["timestamp"] = jiff::Timestamp::now().to_string().into();
            text += &format!("{record}\n");
        }
        self.log.write_all(text.as_bytes()).map(|()| !text.is_empty())
    }
}

pub fn run(folders: Folders, options: &Options, shows_board: bool) -> anyhow::Result<()> {
    let folder = tempfile::tempdir().context(NO_ROOM)?;
    let begin = |(index, records)| Player::begin(&folder.path().join(format!("{index}.jsonl")), records);
    let (mut players, sessions): (Vec<Player>, Vec<Session>) =
        LOGS.into_iter().enumerate().map(begin).collect::<anyhow::Result<_>>()?;
    let (first, lineup, overrides) = (sessions[0].clone(), Lineup::Only(sessions), options.demo_overrides());
    if Terminal::is_available() {
        for mut player in players {
            thread::spawn(move || {
                thread::sleep(PACE);
                while player.play(1).unwrap_or(false) {
                    thread::sleep(PACE);
                }
            });
        }
        let show = |_: &_| Show {
            setup: Setup::new(folders, overrides, loader()),
            mode: ScreenMode::Demo,
            subagents: true,
            lineup,
        };
        return stage::run(show, if shows_board { Opening::Board } else { Opening::Rail(Some(first)) });
    }
    players.iter_mut().try_for_each(|player| player.play(usize::MAX).map(drop)).context(NO_ROOM)?;
    if shows_board {
        return board::print(&Setup::new(folders, overrides, loader()), lineup, true, BoardFormat::Text);
    }
    let feed = FeedOptions { follow: false, subagents: false };
    summarize::print(folders, first, Job { overrides, feed, format: EntryFormat::Text, stores: false })
}
