//! The terminal host: the rail beside a transcript, above a prompt.
//!
//! `app` holds the state. `input`, `slash` and `plugins` change it, `draw` shows it, and the other modules are
//! its parts.

mod app;
mod approval;
mod dialog;
mod draw;
mod input;
mod menus;
mod plugins;
mod prompt;
mod slash;
mod terminal;
mod transcript;

pub use menus::age;
pub use terminal::restore as restore_terminal;

use crate::cli::Options;
use anyhow::{Context, bail};
use app::{App, Mode, Urgency};
use host_shim::sessions::Session;
use host_shim::{Folders, Waker};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};
use terminal::{Signal, Terminal};

const LIVE_FRAME: Duration = Duration::from_millis(16);
/// Drawing would otherwise slow the reading of a long log.
const REPLAY_FRAME: Duration = Duration::from_millis(100);

/// Without a session: the newest of the project, or else waits for one.
pub fn run(folders: Folders, options: &Options, session: Option<Session>) -> anyhow::Result<()> {
    show(folders, options, session, Mode::Real)
}

/// Rules engine, no settings files, no storage, no agent; started, on the Summary tab.
pub fn run_demo(folders: Folders, options: &Options, session: Session) -> anyhow::Result<()> {
    show(folders, options, Some(session), Mode::Demo)
}

fn show(folders: Folders, options: &Options, session: Option<Session>, mode: Mode) -> anyhow::Result<()> {
    if !Terminal::is_available() {
        bail!(
            "The screen needs a terminal. For pipes and scripts, use `mc-rail summarize` or `mc-rail files`."
        );
    }
    // Finding the time zone reads many folders, which can happen while the plugin loads.
    std::thread::spawn(jiff::tz::TimeZone::system);
    let (sender, signals) = mpsc::channel();
    let woken = Arc::new(AtomicBool::new(false));
    let mut app = App::new(folders, options, session, mode, waker(sender.clone(), woken.clone()));
    // Dropped before the app, so the terminal is back while the agent shuts down.
    let mut terminal = Terminal::open(sender).context("The terminal cannot be set up")?;
    event_loop(&mut app, &mut terminal, &signals, &woken)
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
    app: &mut App,
    terminal: &mut Terminal,
    signals: &Receiver<Signal>,
    woken: &AtomicBool,
) -> anyhow::Result<()> {
    let (mut urgency, mut drawn) = (Urgency::Now, Instant::now());
    loop {
        woken.swap(false, Ordering::AcqRel);
        urgency = urgency.max(app.update());
        let next_frame = drawn + if app.rail.observer().is_caught_up() { LIVE_FRAME } else { REPLAY_FRAME };
        if urgency == Urgency::Now || (urgency == Urgency::Soon && Instant::now() >= next_frame) {
            terminal
                .draw(|area, buffer| app.draw(area, buffer))
                .context("The terminal cannot be written to")?;
            (urgency, drawn) = (Urgency::Never, Instant::now());
        }
        let first = match (urgency == Urgency::Soon).then_some(next_frame).or(app.deadline()) {
            Some(deadline) => signals.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok(),
            None => signals.recv().ok(),
        };
        for signal in first.into_iter().chain(signals.try_iter()) {
            match signal {
                Signal::Wake => {}
                Signal::Input(event) => urgency = urgency.max(app.handle(&event)),
                Signal::Quit => return Ok(()),
                Signal::Panicked => {
                    bail!("A background task failed; see above. Nothing saved is lost: run mc-rail again.")
                }
            }
            if app.done {
                return Ok(());
            }
        }
    }
}
