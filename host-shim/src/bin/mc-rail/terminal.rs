//! Takes over the terminal, and gives it back however the program ends.

use host_shim::rail::kit::{self, look};
use plugin_api::glue::is_contained;
use ratatui::backend::CrosstermBackend;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{
    self, DisableBracketedPaste, DisableFocusChange, DisableMouseCapture, EnableBracketedPaste,
    EnableFocusChange, EnableMouseCapture, Event,
};
use ratatui::crossterm::terminal::{
    EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode,
};
use ratatui::crossterm::{cursor, execute};
use ratatui::layout::Rect;
use ratatui::style::Color;
use ratatui::text::{Line, Span};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::{env, panic, thread};

/// Whether there is anything to restore.
static TAKEN: AtomicBool = AtomicBool::new(false);

/// Why the loop wakes.
pub enum Signal {
    Input(Event),
    Wake,
    Quit,
    Panicked,
}

/// When to draw.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Redraw {
    Never,
    Soon,
    Now,
}

/// Shown at the foot of a screen until the next key.
pub enum Footnote {
    Info(String),
    Problem(String),
}

impl Footnote {
    pub fn lines(&self, width: usize) -> Vec<Line<'static>> {
        match self {
            Footnote::Info(text) => kit::wrap(text, look::ACCENT, width),
            Footnote::Problem(text) => {
                kit::hang(vec![Span::styled("! ", look::WARNING)], text, look::WARNING, 2, width)
            }
        }
    }
}

pub struct Terminal {
    /// Its own drop prints, and so panics, when the terminal has hung up.
    inner: ManuallyDrop<ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
    colour: bool,
}

impl Terminal {
    pub fn is_available() -> bool {
        io::stdin().is_terminal()
            && io::stdout().is_terminal()
            && env::var_os("TERM").is_none_or(|term| term != "dumb")
    }

    pub fn open(sender: Sender<Signal>) -> io::Result<Self> {
        let (mut signals, quit) = (Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?, sender.clone());
        thread::spawn(move || signals.forever().try_for_each(|_| quit.send(Signal::Quit)));
        let (previous, failed) = (panic::take_hook(), sender.clone());
        panic::set_hook(Box::new(move |info| {
            // The bundled plugin shares this hook, and its panics end up in the pane.
            if !is_contained() {
                restore();
                previous(info);
                let _ = failed.send(Signal::Panicked);
            }
        }));

        let backend = CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout()));
        let colour = env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let terminal = Terminal { inner: ManuallyDrop::new(ratatui::Terminal::new(backend)?), colour };
        TAKEN.store(true, Ordering::SeqCst);
        enable_raw_mode()?;
        execute!(
            io::stdout(),
            EnterAlternateScreen,
            EnableMouseCapture,
            EnableBracketedPaste,
            EnableFocusChange
        )?;
        // The first poll subscribes to resizes, which must happen before the first draw reads the size.
        event::poll(std::time::Duration::ZERO)?;
        thread::spawn(move || {
            while event::read().is_ok_and(|event| sender.send(Signal::Input(event)).is_ok()) {}
            sender.send(Signal::Quit)
        });
        Ok(terminal)
    }

    /// For what is not drawn, such as the bell.
    pub fn send(&mut self, sequence: &str) -> io::Result<()> {
        if sequence.is_empty() {
            return Ok(());
        }
        let backend = self.inner.backend_mut();
        backend.write_all(sequence.as_bytes()).and_then(|()| backend.flush())
    }

    pub fn draw(&mut self, paint: impl FnOnce(Rect, &mut Buffer)) -> io::Result<()> {
        // Another thread's panic message is on the normal screen.
        if !TAKEN.load(Ordering::SeqCst) {
            return Ok(());
        }
        let drawn = self.inner.draw(|frame| {
            paint(frame.area(), frame.buffer_mut());
            // Left to crossterm, NO_COLOR turns each colour change into a reset that also ends bold.
            if !self.colour {
                frame.buffer_mut().content.iter_mut().for_each(|cell| cell.fg = Color::Reset);
            }
        });
        drawn.map(drop)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

/// Fails only when the terminal is gone. It also runs after a native crash, so it must not allocate.
pub fn restore() {
    if TAKEN.swap(false, Ordering::SeqCst) {
        let _ = execute!(
            io::stdout(),
            DisableFocusChange,
            DisableBracketedPaste,
            DisableMouseCapture,
            LeaveAlternateScreen,
            cursor::Show
        );
        let _ = disable_raw_mode();
    }
}
