//! `mc-rail board`.

use super::{Wakes, brief, notify, print_table, write_json};
use crate::cli::{BoardFormat, Options};
use crate::loader::loader;
use crate::screen::ScreenMode;
use crate::stage::{self, Opening, Show};
use crate::terminal::Terminal;
use host_shim::board::{Attention, Board, Card, Lineup};
use host_shim::{Folders, Setup, Waker, text};
use std::io::{self, Write};
use std::time::{Duration, Instant};
use std::{panic, thread};

/// How long the printing waits for a plugin that gives no sign of life.
const PATIENCE: Duration = Duration::from_secs(10);
const GOAL_CHARACTERS: usize = 60;

pub fn run(
    folders: Folders,
    options: &Options,
    since: Duration,
    format: Option<BoardFormat>,
) -> anyhow::Result<()> {
    let subagents = !options.no_subagents;
    let setup = || Setup::new(folders.clone(), options.overrides(), loader());
    if format.is_none() && Terminal::is_available() {
        let show = |waker: &Waker| {
            thread::scope(|scope| {
                // Among many old sessions this takes longer than loading the plugin.
                let finding = scope.spawn(|| Lineup::find(folders.clone(), since, waker.clone()));
                let setup = setup();
                let lineup = finding.join().unwrap_or_else(|panic| panic::resume_unwind(panic));
                Show { setup, mode: ScreenMode::Real, subagents, lineup }
            })
        };
        return stage::run(show, Opening::Board);
    }
    print(&setup(), Lineup::Recent(since), subagents, format.unwrap_or(BoardFormat::Text))
}

pub(super) fn print(
    setup: &Setup,
    lineup: Lineup,
    subagents: bool,
    format: BoardFormat,
) -> anyhow::Result<()> {
    let (wakes, waiting_for) = (Wakes::default(), crate::board::nothing_found(&lineup));
    let mut board = Board::new(setup, lineup, subagents, wakes.waker());
    let mut patience = Instant::now() + PATIENCE;
    loop {
        if board.update(|_| {}) {
            patience = Instant::now() + PATIENCE;
        }
        let until = board.deadline().map_or(patience, |deadline| deadline.min(patience));
        if board.is_complete() || Instant::now() >= patience && !board.is_reading() {
            break;
        }
        wakes.wait_until(until);
    }
    let cards = board.cards();
    match format {
        BoardFormat::Json => {
            cards.iter().try_for_each(|card| write_json(&mut io::stdout(), &brief::json(card.brief)))?
        }
        BoardFormat::Line => {
            writeln!(io::stdout(), "{}", Attention::counted(cards.iter().map(|card| card.brief)).join(" · "))?
        }
        BoardFormat::Text if cards.is_empty() => notify(&waiting_for),
        BoardFormat::Text => print_table(&cards.iter().map(cells).collect::<Vec<_>>())?,
    }
    let mut notices = board.notices();
    notices.extend(cards.iter().flat_map(|card| card.notices).flatten().cloned());
    notices.sort();
    notices.dedup();
    notices.iter().for_each(|notice| notify(notice));
    if let unread @ 1.. = board.unread() {
        notify(&format!("The plugin gave no brief for {}.", text::counted(unread, "session")));
    }
    Ok(())
}

fn cells(Card { brief, .. }: &Card) -> [String; 4] {
    let place = format!("{} {}", brief.symbol(), brief.place());
    [place, brief.headline(), crate::board::age(brief), text::clip(brief.goal(), GOAL_CHARACTERS)]
}
