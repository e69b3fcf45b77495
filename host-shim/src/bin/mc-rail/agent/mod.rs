//! Runs prompts in the real agent, through `magi-code serve --stdio`.
//!
//! The session's log stays the one source of events. This adds only what a log lacks: the reply as
//! it is written, approvals, the selected model, and why a prompt did not run.

mod process;
mod protocol;
mod stream;
mod turn;

pub use turn::Approval;

use host_shim::Waker;
use plugin_api::Selection;
use process::{Output, Process};
use protocol::{Ending, Frame, MAX_PROMPT_BYTES, MISMATCH, Persistence, Reply, Request, RunEvent, explain};
use std::io::ErrorKind;
use std::path::PathBuf;
use std::thread::{self, JoinHandle};
use turn::{Stage, Turn};

/// The agent takes 4,096 requests in its life. A turn starts with room for many approvals.
const REQUESTS_BEFORE_RESTART: u32 = 2_048;

pub enum AgentNews {
    /// The prompt goes to a new session with this id.
    Created(String),
    Selected(Selection),
    /// The prompt did not run, or not for certain, and goes back to the user. It is never sent again.
    Returned {
        prompt: String,
        reason: String,
    },
    /// The agent died during a turn, whose log will have no ending.
    Lost(String),
    Notice(String),
}

/// Starts the process with the first prompt, and shuts it down on drop.
pub struct MagiCode {
    project: PathBuf,
    waker: Waker,
    process: Option<Process>,
    /// The session that the process holds.
    attached: Option<String>,
    /// The process read its settings before they changed.
    outdated: bool,
    retiring: Option<JoinHandle<()>>,
    turn: Option<Turn>,
    news: Vec<AgentNews>,
    changed: bool,
}

impl MagiCode {
    pub fn new(project: PathBuf, waker: Waker) -> Self {
        MagiCode {
            project,
            waker,
            process: None,
            attached: None,
            outdated: false,
            retiring: None,
            turn: None,
            news: Vec::new(),
            changed: false,
        }
    }

    /// Runs `prompt` in `session`, or in a new one. An error means that nothing was sent.
    pub fn send(&mut self, prompt: &str, session: Option<&str>) -> Result<(), String> {
        if self.turn.is_some() {
            return Err("The agent is still working. Wait, or cancel its turn with /cancel.".into());
        }
        if prompt.len() > MAX_PROMPT_BYTES {
            let size = prompt.len();
            return Err(format!(
                "The prompt has {size} bytes and magi-code takes {MAX_PROMPT_BYTES}. Put the rest in a file."
            ));
        }
        if self.outdated
            || self.process.as_ref().is_some_and(|process| process.requests() > REQUESTS_BEFORE_RESTART)
        {
            self.release();
        }
        let fresh = self.process.is_none();
        if fresh {
            // The last process must let go of its session first.
            self.await_retirement();
            let process =
                Process::spawn(&self.project, self.waker.clone()).map_err(|error| match error.kind() {
                    ErrorKind::NotFound => {
                        "Read-only: magi-code is not on the PATH. Install 0.104 or later to send prompts."
                            .into()
                    }
                    _ => format!("magi-code did not start: {error}. Check its installation."),
                })?;
            self.process = Some(process);
        }
        self.turn = Some(Turn::new(prompt, session));
        if fresh {
            self.ask(Stage::Initializing, Request::INITIALIZE);
        } else {
            self.attach();
        }
        Ok(())
    }

    /// Call on every wake. `None` when nothing happened.
    pub fn poll(&mut self) -> Option<Vec<AgentNews>> {
        while let Some(output) = self.process.as_ref().and_then(Process::receive) {
            self.changed = true;
            match output {
                Output::Frame(Frame::Response { id, result, error }) => {
                    // Answers to cancellations and approvals change nothing: the run's events do.
                    if self.turn.as_ref().is_some_and(|turn| turn.awaits(id.as_deref())) {
                        match error {
                            Some(fault) => self.fail(explain(&fault.code)),
                            None => self.advance(result),
                        }
                    }
                }
                Output::Frame(Frame::Event(event)) => self.follow(event),
                Output::Foreign => self.fail(MISMATCH.into()),
                Output::Closed => self.mourn(),
            }
        }
        if self.turn.as_mut().is_some_and(Turn::expire_approvals) {
            self.news
                .push(AgentNews::Notice("The agent asked for permission, and took silence for no.".into()));
            self.changed = true;
        }
        std::mem::take(&mut self.changed).then(|| std::mem::take(&mut self.news))
    }

    pub fn is_working(&self) -> bool {
        self.turn.is_some()
    }

    /// A few words on the turn under way.
    pub fn doing(&self) -> Option<&'static str> {
        self.turn.as_ref().map(Turn::doing)
    }

    pub fn streamed(&self) -> &str {
        self.turn.as_ref().map_or("", |turn| turn.stream.text())
    }

    /// The oldest question that waits for the user.
    pub fn approval(&self) -> Option<&Approval> {
        self.turn.as_ref()?.approvals.front()
    }

    pub fn answer(&mut self, approval_id: &str, allow: bool) {
        let request = self.turn.as_mut().and_then(|turn| turn.answer(approval_id, allow));
        self.tell(request);
    }

    /// The second call for one turn shuts down an agent that did not heed the first.
    pub fn cancel(&mut self) {
        let Some(turn) = &mut self.turn else { return };
        if turn.cancelled {
            return self.fail("magi-code is shut down. Your next prompt starts it again.".into());
        }
        let request = turn.cancel();
        if request.is_none() && turn.stage != Stage::Starting {
            self.fail("Cancelled before the prompt was sent.".into());
        }
        self.tell(request);
    }

    /// The next turn gets a process that has read the new settings.
    pub fn settings_changed(&mut self) {
        self.outdated = true;
    }

    /// Shuts the process down in the background, which frees its session for other programs.
    pub fn release(&mut self) {
        (self.attached, self.turn, self.outdated) = (None, None, false);
        if let Some(process) = self.process.take() {
            self.retiring = Some(thread::spawn(move || drop(process)));
        }
    }

    fn await_retirement(&mut self) {
        if let Some(retiring) = self.retiring.take() {
            let _ = retiring.join();
        }
    }

    fn tell(&mut self, request: Option<Request>) {
        if let Some((process, request)) = self.process.as_mut().zip(request) {
            process.send(&request);
        }
    }

    fn ask(&mut self, stage: Stage, request: Request) {
        if let Some((process, turn)) = self.process.as_mut().zip(self.turn.as_mut()) {
            (turn.stage, turn.request) = (stage, Some(process.send(&request)));
        }
    }

    fn attach(&mut self) {
        match self.turn.as_ref().and_then(|turn| turn.session.clone()) {
            None => self.ask(Stage::Attaching, Request::Create {}),
            Some(id) if self.attached.as_ref() == Some(&id) => self.ask(Stage::Selecting, Request::Status {}),
            Some(session_id) => self.ask(Stage::Attaching, Request::Open { session_id }),
        }
    }

    /// Takes the next step towards a running turn.
    fn advance(&mut self, reply: Reply) {
        let Some(turn) = &mut self.turn else { return };
        match (turn.stage, self.attached.clone()) {
            (Stage::Initializing, _) => self.attach(),
            (Stage::Attaching, _) => {
                // The id becomes a file name.
                let is_plain = |id: &String| {
                    id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
                };
                let Some(id) = reply.session_id.filter(is_plain) else { return self.fail(MISMATCH.into()) };
                if turn.session.is_none() {
                    self.news.push(AgentNews::Created(id.clone()));
                }
                self.attached = Some(id);
                // Opening a session restores its own model, so the status comes after.
                self.ask(Stage::Selecting, Request::Status {});
            }
            (Stage::Selecting, Some(session_id)) => {
                self.news.extend(reply.selection().map(AgentNews::Selected));
                let prompt = turn.unsaved.clone().unwrap_or_default();
                self.ask(Stage::Starting, Request::Start { session_id, prompt });
            }
            (Stage::Starting, Some(session_id)) if reply.run_id.is_some() => {
                let request = turn.begin(session_id, reply.run_id.unwrap_or_default());
                self.tell(request);
            }
            _ => self.fail(MISMATCH.into()),
        }
    }

    fn follow(&mut self, event: RunEvent) {
        let Some(turn) = &mut self.turn else { return };
        match event {
            RunEvent::Persisted {} => turn.unsaved = None,
            RunEvent::Delta(piece) => turn.stream.append(piece),
            RunEvent::Reconcile(piece) => turn.stream.reconcile(piece),
            RunEvent::Activity {} => {}
            RunEvent::Approval { approval_id, summary, expires_in_ms } => {
                turn.approvals.push_back(Approval::new(approval_id, summary, expires_in_ms))
            }
            RunEvent::Diagnostic { summary } => {
                self.news.push(AgentNews::Notice(format!("magi-code: {summary}")))
            }
            RunEvent::Finished { outcome, persistence, error_code } => {
                if let Some(prompt) = turn.unsaved.take() {
                    let reason = match outcome {
                        Ending::Cancelled => "Cancelled before the prompt ran.".into(),
                        _ => explain(error_code.as_deref().unwrap_or("persistence_failed")),
                    };
                    self.news.push(AgentNews::Returned { prompt, reason });
                } else if persistence != Persistence::Durable {
                    self.news.push(AgentNews::Notice(explain("persistence_failed")));
                }
                self.turn = None;
            }
        }
    }

    fn mourn(&mut self) {
        let words = self.process.as_mut().map(Process::last_words).unwrap_or_default();
        let advice = match &self.turn {
            Some(turn) if turn.stage == Stage::Initializing => "Prompts need version 0.104 or later.",
            Some(turn) if turn.unsaved.is_some() => "Check the transcript before you send the prompt again.",
            Some(_) => "Your next prompt starts it again; Up recalls the last one.",
            None => "Your next prompt starts it again.",
        };
        self.fail(format!("magi-code exited ({words}). {advice}"));
    }

    /// Gives up the turn and the process, so that the next prompt starts afresh.
    fn fail(&mut self, reason: String) {
        self.news.push(match self.turn.take().map(|turn| turn.unsaved) {
            Some(Some(prompt)) => AgentNews::Returned { prompt, reason },
            Some(None) => AgentNews::Lost(reason),
            None => AgentNews::Notice(reason),
        });
        self.changed = true;
        self.release();
    }
}

impl Drop for MagiCode {
    fn drop(&mut self) {
        self.release();
        self.await_retirement();
    }
}
