//! Runs requests and decides what follows each.

use super::batch::Batch;
use super::digest::{self, MAX_ACTIVITY_CHARS, Style};
use super::schedule::Schedule;
use super::{entries, parse};
use crate::config::ModelConfig;
use crate::provider::{Completion, Fault};
use crate::standing::Judge;
use crate::wording::Urgency;
use futures_util::future::BoxFuture;
use plugin_api::Entry;
use std::time::Duration;
use tokio::time::{Instant, timeout_at};

const TIME_LIMIT: Duration = Duration::from_secs(60);
/// Asked to wait longer than this, the engine pauses and says so.
const MAX_WAIT: Duration = Duration::from_secs(600);
/// A model that cannot take this much activity is of no use.
const MIN_ROOM: usize = 1000;

pub struct Attempt {
    pub tokens: u64,
    pub outcome: Outcome,
}

#[derive(Debug, PartialEq)]
pub enum Outcome {
    /// The batch is dealt with. Unnumbered, redacted and checked, with the batch's failures and warnings among them.
    Entries(Vec<Entry>),
    /// `due_at` and `retrying` now tell of the next try, which gets a new batch with the same notes and any newer ones.
    Retry,
    /// A sentence with cause and remedy. With `until_login`, a change of `auth.json` ends the pause.
    Pause { reason: String, until_login: bool },
}

/// Decides when a request is due, and runs one at a time.
#[derive(Default)]
pub struct Driver {
    schedule: Schedule,
    request: Option<Request>,
    retry: Option<(i64, String)>,
    /// Whether this batch has had its one unusable reply.
    corrects: bool,
    /// Set once the model has refused a prompt as too long.
    room: Option<usize>,
}

struct Request {
    /// The tokens spent, and the result.
    answer: BoxFuture<'static, (u64, Result<Vec<Entry>, Fault>)>,
    model: String,
    chars: usize,
}

impl Driver {
    /// Something of this urgency is waiting.
    pub fn note(&mut self, urgency: Urgency) {
        self.schedule.note(urgency);
    }

    /// Sends what is waiting as soon as spacing and back-off allow: after a start or a replay, or when the input has ended.
    pub fn hurry(&mut self) {
        self.schedule.hurry();
    }

    /// `None` while a request runs or nothing above `Context` is waiting.
    pub fn due_at(&self) -> Option<Instant> {
        self.schedule.due_at().filter(|_| !self.is_running())
    }

    /// The request makes progress only while [`Driver::finished`] is awaited. False if none
    /// can leave for want of a login, which `finished` then tells.
    pub fn begin(&mut self, config: &ModelConfig, batch: Batch<'_>) -> bool {
        // Read first, so that a renewed credential is redacted from this prompt too.
        let login = config.provider.login();
        let leaves = login.is_ok();
        let room = self.room.unwrap_or(MAX_ACTIVITY_CHARS);
        let prompt = digest::prompt(
            &batch,
            &Style { custom_prompt: config.prompt.as_deref(), room, corrects: self.corrects },
        );
        let chars = prompt.user.chars().count().min(room);
        let (notes, previous) = (batch.notes.to_vec(), batch.previous.to_vec());
        let Judge { standing, project, mentions, turn_began } = *batch.judge;
        let (standing, project, mentions) = (standing.clone(), project.clone(), mentions.clone());
        let (provider, deadline) = (config.provider.clone(), Instant::now() + TIME_LIMIT);
        let answer = Box::pin(async move {
            let mut reply = Completion::default();
            let asking = async { provider.ask(&login?, &prompt, &mut reply).await };
            let asked = timeout_at(deadline, asking).await.unwrap_or_else(|_| {
                let cause =
                    format!("{} did not finish its reply in {} seconds", provider.id, TIME_LIMIT.as_secs());
                Err(Fault::Passing { cause, wait: None })
            });
            let texts = asked.and_then(|()| parse::entries(&reply.text).map_err(Fault::BadReply));
            let judge = &Judge { standing: &standing, project: &project, mentions: &mentions, turn_began };
            let batch = Batch { notes: &notes, previous: &previous, task: "", judge };
            (reply.tokens(&prompt), texts.map(|texts| entries::build(&texts, &batch)))
        });
        self.request = Some(Request { answer, model: config.provider.model.clone(), chars });
        self.retry = None;
        self.schedule.sent();
        leaves
    }

    pub fn is_running(&self) -> bool {
        self.request.is_some()
    }

    /// The time of the next try in milliseconds since 1970, and the fault.
    pub fn retrying(&self) -> Option<(i64, &str)> {
        self.retry.as_ref().map(|(time, fault)| (*time, fault.as_str()))
    }

    /// Cancel-safe. Never resolves while no request runs.
    pub async fn finished(&mut self) -> Attempt {
        let Some(request) = &mut self.request else { return std::future::pending().await };
        let (tokens, result) = (&mut request.answer).await;
        let (model, chars) = (std::mem::take(&mut request.model), request.chars);
        self.request = None;
        let outcome = match result {
            Ok(entries) => {
                self.schedule.succeeded();
                self.corrects = false;
                Outcome::Entries(entries)
            }
            Err(fault) => self.recover(fault, &model, chars),
        };
        Attempt { tokens, outcome }
    }

    /// Drops the request, the back-off and what was noted. The worker notes its backlog again when it goes on.
    pub fn reset(&mut self) {
        self.schedule.reset();
        *self = Driver { schedule: std::mem::take(&mut self.schedule), ..Driver::default() };
    }

    fn recover(&mut self, fault: Fault, model: &str, chars: usize) -> Outcome {
        const OTHER_ENGINE: &str = "or set agent.summarizer.engine to \"rules\"";
        // The cause; the least wait, if another try is worth making; and the remedy otherwise.
        let (cause, wait, remedy) = match fault {
            Fault::Lasting { reason, until_login } => return self.pause(reason, until_login),
            Fault::Passing { cause, wait: Some(wait) } if wait > MAX_WAIT => (
                cause,
                None,
                format!("It asks for a wait of {} minutes. Start again then,", wait.as_secs() / 60),
            ),
            Fault::Passing { cause, wait } => (
                cause,
                Some(wait.unwrap_or_default()),
                "Retrying did not help. Start again once it answers,".into(),
            ),
            Fault::BadReply(problem) => {
                let is_first = !std::mem::replace(&mut self.corrects, true);
                let remedy = "Choose a stronger agent.summarizer.model, make sure that any custom prompt asks for a JSON array,";
                (format!("The reply of {model} {problem}"), is_first.then_some(Duration::ZERO), remedy.into())
            }
            Fault::TooLarge => {
                self.room = Some((chars / 2).max(MIN_ROOM));
                let remedy = "Give it a larger context, choose another agent.summarizer.model,";
                (
                    format!("The request does not fit the context of {model}"),
                    (chars > MIN_ROOM).then_some(Duration::ZERO),
                    remedy.into(),
                )
            }
        };
        match wait.and_then(|wait| self.schedule.back_off(wait)) {
            Some(wait) => {
                self.retry = Some((jiff::Timestamp::now().as_millisecond() + wait.as_millis() as i64, cause));
                Outcome::Retry
            }
            None => self.pause(format!("{cause}. {remedy} {OTHER_ENGINE}."), false),
        }
    }

    fn pause(&mut self, reason: String, until_login: bool) -> Outcome {
        self.reset();
        Outcome::Pause { reason, until_login }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::provider::{Api, Credentials, Custom, Environment, Provider, Route, Thinking};
    use crate::tracker::Tracker;
    use std::net::TcpListener;
    use std::path::Path;
    use std::sync::Arc;

    fn pause_reason(outcome: Outcome) -> String {
        let Outcome::Pause { reason, .. } = outcome else { panic!("{outcome:?}") };
        reason
    }

    #[tokio::test(start_paused = true)]
    async fn a_silent_server_is_given_up_after_a_minute_and_in_the_end_pauses() {
        let silent = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/", silent.local_addr().unwrap()).parse().unwrap();
        let custom = Custom {
            url,
            api: Api::Chat,
            key_variable: None,
            takes_budgets: false,
            headers: Default::default(),
            verbosity: None,
        };
        let credentials = Credentials::new(Path::new(""), Environment::default());
        let route = Route::Custom(Box::new(custom));
        let provider = Provider {
            id: "local".into(),
            model: "small".into(),
            route,
            thinking: Thinking::default(),
            credentials,
        };
        let config = ModelConfig { provider: Arc::new(provider), prompt: None };
        let mut driver = Driver::default();
        let outcome = loop {
            driver.begin(
                &config,
                Batch {
                    notes: &[],
                    previous: &[],
                    task: "",
                    judge: &Tracker::new("/p", Default::default()).judge(),
                },
            );
            driver.note(Urgency::TurnEnd);
            assert_eq!((driver.due_at(), driver.retrying()), (None, None));
            // The paused clock must not jump to the connection's own time limit.
            tokio::time::advance(TIME_LIMIT).await;
            match driver.finished().await.outcome {
                Outcome::Retry => {
                    assert_eq!(driver.retrying().unwrap().1, "local did not finish its reply in 60 seconds")
                }
                other => break other,
            }
        };
        assert!(pause_reason(outcome).contains("60 seconds. Retrying did not help."));
        assert_eq!((driver.due_at(), driver.retrying()), (None, None));
    }

    #[tokio::test(start_paused = true)]
    async fn five_passing_faults_in_a_row_are_borne() {
        let mut driver = Driver::default();
        for seconds in [1, 2, 4, 8, 16] {
            let fault = Fault::Passing { cause: "Busy".into(), wait: None };
            assert_eq!(driver.recover(fault, "m", 0), Outcome::Retry);
            assert_eq!(driver.due_at(), Some(Instant::now() + Duration::from_secs(seconds)));
            tokio::time::advance(Duration::from_secs(seconds)).await;
        }
    }

    #[tokio::test(start_paused = true)]
    async fn retry_after_is_honoured_up_to_ten_minutes() {
        let limited =
            |seconds| Fault::Passing { cause: "Busy".into(), wait: Some(Duration::from_secs(seconds)) };
        let mut driver = Driver::default();
        assert_eq!(driver.recover(limited(90), "m", 0), Outcome::Retry);
        assert_eq!(driver.due_at(), Some(Instant::now() + Duration::from_secs(90)));
        assert!(pause_reason(driver.recover(limited(3600), "m", 0)).contains("a wait of 60 minutes"));
    }

    #[tokio::test(start_paused = true)]
    async fn an_overflow_halves_the_request_until_too_little_is_left() {
        let mut driver = Driver::default();
        for (chars, room) in [(3000, 1500), (1500, MIN_ROOM)] {
            assert_eq!(
                (driver.recover(Fault::TooLarge, "m", chars), driver.room),
                (Outcome::Retry, Some(room))
            );
        }
        assert!(pause_reason(driver.recover(Fault::TooLarge, "m", MIN_ROOM)).contains("larger context"));
    }
}
