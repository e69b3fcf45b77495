//! A program in a pseudo-terminal: real keys and mouse reports in, the screen's text out.

mod display;
pub mod key;

use crate::sandbox::Sandbox;
use crate::{artifacts, wait_for};
use display::{Display, FRAME_END, starts_at, text};
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use rustix::fs::{Mode, OFlags};
use rustix::process::{Pid, Signal, kill_process};
use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, Condvar, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// The program is killed on drop.
pub struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
    input: Mutex<Box<dyn Write + Send>>,
    display: Arc<Mutex<Display>>,
    arrival: Arc<Condvar>,
    reader: Option<JoinHandle<()>>,
}

impl Terminal {
    /// `mc-rail` at 100x30, once it has drawn.
    pub fn open(sandbox: &Sandbox, arguments: &[&str]) -> Self {
        Terminal::sized(sandbox, arguments, 100, 30)
    }

    pub fn sized(sandbox: &Sandbox, arguments: &[&str], columns: u16, rows: u16) -> Self {
        let terminal = Terminal::program(sandbox, &artifacts::binary(), arguments, columns, rows);
        terminal.wait_for("Prompt");
        terminal
    }

    /// Any program, in the sandbox's environment and project.
    pub fn program(sandbox: &Sandbox, program: &Path, arguments: &[&str], columns: u16, rows: u16) -> Self {
        let pair = native_pty_system().openpty(size(columns, rows)).unwrap();
        let mut command = CommandBuilder::new(program);
        command.args(arguments);
        command.cwd(&sandbox.project);
        command.env_clear();
        command.env("TERM", "xterm-256color");
        sandbox.env.iter().for_each(|(name, value)| command.env(name, value));
        let child = pair.slave.spawn_command(command).unwrap();

        let display = Arc::new(Mutex::new(Display::new(columns, rows, program.ends_with("mc-rail"))));
        let (mut output, shared) = (pair.master.try_clone_reader().unwrap(), display.clone());
        let arrival = Arc::new(Condvar::new());
        let announcer = arrival.clone();
        let reader = thread::spawn(move || {
            let mut bytes = [0; 8192];
            while let Ok(count @ 1..) = output.read(&mut bytes) {
                shared.lock().unwrap().take(&bytes[..count]);
                announcer.notify_all();
            }
        });
        let input = Mutex::new(pair.master.take_writer().unwrap());
        Terminal { child, master: pair.master, input, display, arrival, reader: Some(reader) }
    }

    /// Sends text, or one of [`key`].
    pub fn press(&self, keys: &str) -> &Self {
        let mut input = self.input.lock().unwrap();
        input.write_all(keys.as_bytes()).and_then(|()| input.flush()).unwrap();
        self
    }

    /// Types a line and Enter.
    pub fn submit(&self, line: &str) -> &Self {
        self.press(line).press(key::ENTER)
    }

    pub fn paste(&self, text: &str) -> &Self {
        self.press(&format!("\x1b[200~{text}\x1b[201~"))
    }

    /// Clicks the last place on the screen that shows `text`, which is the rail's if both panes do.
    #[track_caller]
    pub fn click(&self, text: &str) -> &Self {
        let (column, row) = self.locate(text);
        self.press(&format!("\x1b[<0;{0};{1}M\x1b[<0;{0};{1}m", column + 1, row + 1))
    }

    /// Turns the wheel over `text`; negative is up.
    #[track_caller]
    pub fn wheel(&self, text: &str, notches: i32) -> &Self {
        let ((column, row), button) = (self.locate(text), if notches < 0 { 64 } else { 65 });
        self.press(
            &format!("\x1b[<{button};{};{}M", column + 1, row + 1).repeat(notches.unsigned_abs() as usize),
        )
    }

    pub fn resize(&self, columns: u16, rows: u16) {
        let cells = |count| NonZeroU16::new(count).unwrap();
        self.display.lock().unwrap().parser.set_size(cells(rows), cells(columns));
        self.master.resize(size(columns, rows)).unwrap();
    }

    /// Holds the program's output, as Ctrl-S does in a shell, until the result is dropped.
    pub fn stall(&self) -> impl Drop {
        struct Stall<'a>(&'a Terminal);
        impl Drop for Stall<'_> {
            fn drop(&mut self) {
                self.0.press("\x11");
            }
        }
        let device =
            rustix::fs::open(self.master.tty_name().unwrap(), OFlags::RDONLY | OFlags::NOCTTY, Mode::empty())
                .unwrap();
        assert!(Command::new("stty").arg("ixon").stdin(device).status().unwrap().success());
        Stall(self.press("\x13"))
    }

    /// Waits until the program has written more than this, and tells how much. `None` if it has not in time.
    pub fn writes_beyond(&self, bytes: usize, patience: Duration) -> Option<usize> {
        let is_silent = |display: &mut Display| display.output.len() <= bytes;
        let (display, wait) =
            self.arrival.wait_timeout_while(self.display.lock().unwrap(), patience, is_silent).unwrap();
        (!wait.timed_out()).then_some(display.output.len())
    }

    pub fn screen(&self) -> vt100::Screen {
        self.display.lock().unwrap().screen().clone()
    }

    pub fn text(&self) -> String {
        text(&self.screen(), 0)
    }

    /// The text from the tab bar's first column on: the rail without the transcript.
    pub fn rail(&self) -> String {
        let screen = self.screen();
        let bar = (0..screen.size().1.get()).find(|&column| starts_at(&screen, column, 0, "Activity"));
        bar.map_or(String::new(), |column| text(&screen, column - 1))
    }

    /// What the pane whose title starts with `title` holds; empty if it is not on the screen.
    pub fn pane(&self, title: &str) -> String {
        display::pane(&self.screen(), title).unwrap_or_default()
    }

    /// Every byte that the program has written.
    pub fn output(&self) -> Vec<u8> {
        self.display.lock().unwrap().output.clone()
    }

    /// How often `mc-rail` has drawn.
    pub fn frames(&self) -> usize {
        self.output().windows(FRAME_END.len()).filter(|bytes| *bytes == FRAME_END).count()
    }

    /// Waits until `condition` holds for the screen's text, and returns that text.
    #[track_caller]
    pub fn wait_until(&self, what: &str, condition: impl Fn(&str) -> bool) -> String {
        wait_for(
            || format!("{what} on:\n{}", self.text()),
            || Some(self.text()).filter(|text| condition(text)),
        )
    }

    #[track_caller]
    pub fn wait_for(&self, text: &str) -> String {
        self.wait_until(&format!("{text:?}"), |screen| screen.contains(text))
    }

    #[track_caller]
    pub fn wait_gone(&self, text: &str) -> String {
        self.wait_until(&format!("no {text:?}"), |screen| !screen.contains(text))
    }

    /// Waits for `text` in [`Terminal::rail`], and returns that.
    #[track_caller]
    pub fn wait_in_rail(&self, text: &str) -> String {
        let describe = || format!("{text:?} in the rail on:\n{}", self.text());
        wait_for(describe, || Some(self.rail()).filter(|rail| rail.contains(text)))
    }

    /// Waits until `condition` holds for a [`Terminal::pane`], and returns that.
    #[track_caller]
    pub fn wait_pane(&self, title: &str, what: &str, condition: impl Fn(&str) -> bool) -> String {
        let describe = || format!("{what} in the pane {title} on:\n{}", self.text());
        wait_for(describe, || Some(self.pane(title)).filter(|pane| condition(pane)))
    }

    #[track_caller]
    pub fn wait_in(&self, title: &str, text: &str) -> String {
        self.wait_pane(title, &format!("{text:?}"), |pane| pane.contains(text))
    }

    /// Waits until the prompt holds exactly `text`.
    #[track_caller]
    pub fn wait_draft(&self, text: &str) {
        self.wait_pane("Prompt", &format!("just {text:?}"), |draft| draft == text);
    }

    /// Waits until the pane with this title has the heavy border.
    #[track_caller]
    pub fn wait_focus(&self, title: &str) -> String {
        self.wait_for(&format!("┏ {title}"))
    }

    /// Waits for `text`, and returns the column and row of its rightmost, then lowest, occurrence.
    #[track_caller]
    pub fn locate(&self, text: &str) -> (u16, u16) {
        let probe = || {
            let screen = self.screen();
            let (rows, columns) = screen.size();
            let cells = (0..columns.get()).flat_map(|column| (0..rows.get()).map(move |row| (column, row)));
            cells.rev().find(|&(column, row)| starts_at(&screen, column, row, text))
        };
        wait_for(|| format!("{text:?} on:\n{}", self.text()), probe)
    }

    /// The first cell of `text`, for its colour and weight.
    #[track_caller]
    pub fn cell(&self, text: &str) -> vt100::Cell {
        let (column, row) = self.locate(text);
        self.screen().cell(row, column).unwrap().clone()
    }

    pub fn pid(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_raw(self.pid() as i32).unwrap(), signal).unwrap();
    }

    /// Waits for the exit and the last of the output, and returns the exit status.
    #[track_caller]
    pub fn wait_exit(&mut self) -> u32 {
        let display = self.display.clone();
        let describe = || format!("an exit on:\n{}", text(display.lock().unwrap().screen(), 0));
        let status = wait_for(describe, || self.child.try_wait().unwrap());
        if let Some(reader) = self.reader.take() {
            reader.join().unwrap();
        }
        status.exit_code()
    }

    /// Leaves `mc-rail`, whose prompt must be empty.
    #[track_caller]
    pub fn quit(mut self) {
        self.submit("/quit");
        assert_eq!(self.wait_exit(), 0, "{}", self.text());
    }

    /// Whether a shell would find the terminal as it left it.
    pub fn is_restored(&self) -> bool {
        let screen = self.screen();
        let flags = format!("{:?}", self.master.get_termios().unwrap().local_flags);
        !screen.alternate_screen()
            && !screen.hide_cursor()
            && !screen.bracketed_paste()
            && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
            && flags.contains("ICANON")
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}

fn size(cols: u16, rows: u16) -> PtySize {
    PtySize { rows, cols, ..PtySize::default() }
}
