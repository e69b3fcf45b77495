//! The terminal's loop. It shows a session's screen or the board, moves between them, and rings.

mod presence;
mod ringer;
mod scenes;

use crate::screen::ScreenMode;
use crate::terminal::{Redraw, Signal, Terminal};
use anyhow::{Context, bail};
use host_shim::board::Lineup;
use host_shim::sessions::Session;
use host_shim::{Setup, Waker};
use scenes::Scenes;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

const LIVE_FRAME: Duration = Duration::from_millis(16);
/// Drawing would otherwise slow the reading of a long log.
const REPLAY_FRAME: Duration = Duration::from_millis(100);

/// What is shown first.
pub enum Opening {
    /// Without a session: the newest of the project, or else it waits for one.
    Rail(Option<Session>),
    Board,
}

pub struct Show {
    pub setup: Setup,
    pub mode: ScreenMode,
    pub subagents: bool,
    /// The board's sessions, whenever it is opened.
    pub lineup: Lineup,
}

pub fn run(make_show: impl FnOnce(&Waker) -> Show, opening: Opening) -> anyhow::Result<()> {
    if !Terminal::is_available() {
        bail!(
            "The screen needs a terminal. For pipes and scripts, use `mc-rail summarize` or `mc-rail brief`."
        );
    }
    // Finding the time zone reads many folders, which can happen while the plugin loads.
    std::thread::spawn(jiff::tz::TimeZone::system);
    let (sender, signals) = mpsc::channel();
    let woken = Arc::new(AtomicBool::new(false));
    let waker = waker(sender.clone(), woken.clone());
    let Show { setup, mode, subagents, lineup } = make_show(&waker);
    let context = crate::screen::Context { setup, mode, subagents, waker };
    let mut scenes = Scenes::new(context, lineup);
    match opening {
        Opening::Rail(session) => scenes.open_home(session),
        Opening::Board => scenes.show_board(),
    }
    // Dropped before the scenes, so the terminal is back while an agent shuts down.
    let mut terminal = Terminal::open(sender).context("The terminal cannot be set up")?;
    event_loop(&mut scenes, &mut terminal, &signals, &woken)
}

/// Any number of wakes between two updates put one message in the channel.
fn waker(sender: Sender<Signal>, woken: Arc<AtomicBool>) -> Waker {
    Arc::new(move || {
        if !woken.swap(true, Ordering::AcqRel) {
            let _ = sender.send(Signal::Wake);
        }
    })
}

fn event_loop(
    scenes: &mut Scenes,
    terminal: &mut Terminal,
    signals: &Receiver<Signal>,
    woken: &AtomicBool,
) -> anyhow::Result<()> {
    const UNWRITABLE: &str = "The terminal cannot be written to";
    let (mut redraw, mut drawn) = (Redraw::Now, Instant::now());
    loop {
        woken.swap(false, Ordering::AcqRel);
        redraw = redraw.max(scenes.update());
        terminal.send(&scenes.take_ringing()).context(UNWRITABLE)?;
        let next_frame = drawn + if scenes.is_replaying() { REPLAY_FRAME } else { LIVE_FRAME };
        if redraw == Redraw::Now || (redraw == Redraw::Soon && Instant::now() >= next_frame) {
            terminal.draw(|area, buffer| scenes.draw(area, buffer)).context(UNWRITABLE)?;
            (redraw, drawn) = (Redraw::Never, Instant::now());
        }
        let first = match (redraw == Redraw::Soon).then_some(next_frame).or(scenes.deadline()) {
            Some(deadline) => signals.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok(),
            None => signals.recv().ok(),
        };
        for signal in first.into_iter().chain(signals.try_iter()) {
            match signal {
                Signal::Wake => {}
                Signal::Input(event) => redraw = redraw.max(scenes.handle(&event)),
                Signal::Quit => return Ok(()),
                Signal::Panicked => {
                    bail!("A background task failed; see above. Nothing saved is lost: run mc-rail again.")
                }
            }
            if scenes.is_over {
                return Ok(());
            }
        }
    }
}
