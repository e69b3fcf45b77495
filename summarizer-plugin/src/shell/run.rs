use super::status::{self, Fate, Reach, StepStatus};
use super::step::Step;
use log_text::plain;
use memchr::memmem::Finder;
use once_cell::sync::Lazy;
use once_cell::unsync::OnceCell;
use plugin_api::{Event, Outcome, TEXT_LEFT_OUT};
use std::borrow::Cow;

/// A shell call with its result. Most are only looked at, so all else is worked out on first use.
pub struct Run<'a> {
    pub steps: Vec<Step>,
    pub outcome: Outcome,
    pub exit_code: Option<i32>,
    raw_output: &'a str,
    /// `None` where the raw output is plain already.
    output: OnceCell<Option<String>>,
    fates: OnceCell<Vec<Fate>>,
}

impl<'a> Run<'a> {
    pub fn new(steps: Vec<Step>, result: &'a Event) -> Self {
        let Event { outcome, exit_code, .. } = *result;
        Run {
            steps,
            outcome,
            exit_code,
            raw_output: &result.text,
            output: OnceCell::new(),
            fates: OnceCell::new(),
        }
    }

    /// Without colours.
    pub fn output(&self) -> &str {
        let cleaned = || if let Cow::Owned(cleaned) = plain(self.raw_output) { Some(cleaned) } else { None };
        self.output.get_or_init(cleaned).as_deref().unwrap_or(self.raw_output)
    }

    /// Whether it ran to its own end.
    pub fn is_finished(&self) -> bool {
        // 124 is `timeout`'s; the others are interrupt, kill and terminate.
        !matches!(self.outcome, Outcome::Running | Outcome::Cancelled | Outcome::TimedOut)
            && !matches!(self.exit_code, Some(124 | 130 | 137 | 143 | -1))
    }

    /// What follows the last place where the agent or the host cut the output, if either did.
    pub fn after_last_cut(&self) -> Option<&str> {
        let output = self.output();
        static CUT: Lazy<Finder> = Lazy::new(|| Finder::new(TEXT_LEFT_OUT));
        // Searching forwards is many times faster, and most output has no cut.
        CUT.find_iter(output.as_bytes()).last().map(|at| &output[at + TEXT_LEFT_OUT.len()..])
    }

    pub fn status(&self, index: usize) -> StepStatus {
        self.fate(index).status
    }

    pub fn reach(&self, index: usize) -> Reach {
        self.fate(index).reach
    }

    /// The lines that the script itself prints.
    pub fn echoes(&self) -> Vec<String> {
        self.steps.iter().filter(|step| step.command.program() == "echo").map(status::echoed).collect()
    }

    fn fate(&self, index: usize) -> Fate {
        let exit_code = match self.outcome {
            _ if !self.is_finished() => None,
            Outcome::Succeeded => self.exit_code.or(Some(0)),
            Outcome::Failed => self.exit_code.or(Some(1)),
            _ => self.exit_code,
        };
        let is_cut = || !self.is_finished() || self.after_last_cut().is_some();
        self.fates.get_or_init(|| status::fates(&self.steps, self.output(), exit_code, is_cut()))[index]
    }
}
