//! Delivers alerts: by the bell and the terminal's notification, or by the user's command.

use host_shim::board::Alert;
use host_shim::settings::{OWN_KEYS, own_setting};
use host_shim::{Folders, Waker};
use serde::Deserialize;
use std::env;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;
use wait_timeout::ChildExt;

const COMMAND_PATIENCE: Duration = Duration::from_secs(30);

/// A program and its first arguments.
#[derive(Deserialize)]
#[serde(untagged, expecting = r#"it must name a program, as ["notify-send", "-u", "critical"] does"#)]
enum CommandWords {
    List(Vec<String>),
    Line(String),
}

/// An alert whose command failed, and what to say about that.
type Undelivered = (Alert, String);

pub struct Ringer {
    /// `None` reads no settings.
    folders: Option<Folders>,
    /// For this run, whatever the settings say.
    choice: Option<bool>,
    is_on: bool,
    /// For the terminal.
    ringing: String,
    problem: Option<String>,
    failed: (Sender<Undelivered>, Receiver<Undelivered>),
    waker: Waker,
}

impl Ringer {
    pub fn new(folders: Option<Folders>, waker: Waker) -> Self {
        let (ringing, failed) = (String::new(), mpsc::channel());
        let mut ringer = Ringer { folders, choice: None, is_on: true, ringing, problem: None, failed, waker };
        ringer.read_settings();
        ringer
    }

    pub fn is_on(&self) -> bool {
        self.choice.unwrap_or(self.is_on)
    }

    pub fn toggle(&mut self) {
        self.choice = Some(!self.is_on());
    }

    /// Reads the settings, and returns whether to ring at all.
    pub fn is_wanted(&mut self) -> bool {
        self.read_settings();
        self.is_on()
    }

    pub fn ring(&mut self, alert: Alert) {
        let Some(words) = self.read_settings() else { return self.ringing += &sequence(&alert) };
        let (failed, waker) = (self.failed.0.clone(), self.waker.clone());
        thread::spawn(move || {
            if let Err(cause) = run(&words, &alert) {
                let problem = format!(
                    "The alert command {} {cause}. Correct {OWN_KEYS}.alert_command in your settings.",
                    words[0]
                );
                let _ = failed.send((alert, problem)).map(|()| waker());
            }
        });
    }

    /// What has gone wrong since the last call. An alert whose command failed rings in the terminal.
    pub fn take_problem(&mut self) -> Option<String> {
        for (alert, problem) in self.failed.1.try_iter() {
            self.ringing += &sequence(&alert);
            self.problem = Some(problem);
        }
        self.problem.take()
    }

    pub fn take_ringing(&mut self) -> String {
        std::mem::take(&mut self.ringing)
    }

    /// Only ever the user's own file: a project must not choose what runs. Returns the command.
    fn read_settings(&mut self) -> Option<Vec<String>> {
        let folders = self.folders.as_ref()?;
        // A file that cannot be read at all is reported where the summarizer's settings are.
        own_setting::<serde_json::Value>(folders, "alerts").ok()?;
        let (is_on, words) =
            (own_setting::<bool>(folders, "alerts"), own_setting::<CommandWords>(folders, "alert_command"));
        self.problem =
            is_on.as_ref().err().or(words.as_ref().err()).map(ToString::to_string).or(self.problem.take());
        self.is_on = is_on.ok().flatten().unwrap_or(true);
        let words = match words.ok()?? {
            CommandWords::List(words) => words,
            CommandWords::Line(line) => shlex::split(&line).unwrap_or_else(|| vec![line]),
        };
        (!words.is_empty()).then_some(words)
    }
}

/// The texts are two more arguments, and pass through no shell.
fn run(words: &[String], alert: &Alert) -> Result<(), String> {
    let home = env::home_dir().unwrap_or_else(|| "/".into());
    // From the home folder, or a relative path would run a program of whichever project this is.
    let program = words[0].strip_prefix("~/").unwrap_or(&words[0]);
    let program = if words[0].contains('/') { home.join(program) } else { program.into() };
    let mut command = Command::new(program);
    command.args(&words[1..]).args([&alert.place, &alert.verdict]).current_dir(&home);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command.spawn().map_err(|error| format!("did not start ({})", error.kind()))?;
    match child.wait_timeout(COMMAND_PATIENCE) {
        Ok(Some(status)) if status.success() => Ok(()),
        Ok(Some(status)) => Err(format!("failed ({status})")),
        _ => {
            let _ = child.kill().and_then(|()| child.wait());
            Err(format!("did not end in {} seconds", COMMAND_PATIENCE.as_secs()))
        }
    }
}

/// One notification, in the form that this terminal knows, and the bell, which alone passes every tmux.
fn sequence(Alert { place, verdict, .. }: &Alert) -> String {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    let terminal = env::var("TERM").unwrap_or_default();
    let command = if is_set("KITTY_WINDOW_ID") || terminal.contains("kitty") {
        format!("99;;{place}: {verdict}")
    } else if is_set("VTE_VERSION") || ["rxvt", "foot"].iter().any(|name| terminal.contains(name)) {
        format!("777;notify;{};{}", place.replace(';', ","), verdict.replace(';', ","))
    } else {
        format!("9;{place}: {verdict}")
    };
    let notification = format!("\x1b]{command}\x1b\\");
    match is_set("TMUX") {
        true => format!("\x1bPtmux;{}\x1b\\\x07", notification.replace('\x1b', "\x1b\x1b")),
        false => notification + "\x07",
    }
}
