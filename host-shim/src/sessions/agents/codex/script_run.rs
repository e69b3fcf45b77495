//! One run of a Code Mode script. Its commands and patches are told as calls, and the script is not.
//!
//! Newer versions log an event as each command ends. Older ones log only what the script printed.

use super::payloads::{CommandReport, is_refusal, reason_of};
use super::script::{Operation, Script};
use crate::sessions::agents::format::Output;
use crate::sessions::agents::kit::calls::{self, Jobs};
use crate::sessions::agents::kit::patch::{patched_files, title_of};
use crate::sessions::agents::kit::workplace::Workplace;
use crate::sessions::agents::kit::{cuts, edits};
use crate::sessions::json::{Object, Raw};
use crate::sessions::limits::MAX_OUTPUT_BYTES;
use plugin_api::{Event, Outcome, TEXT_LEFT_OUT, ToolKind};

/// An operation that has not ended yet.
struct Planned {
    operation: Operation,
    call: Event,
    has_started: bool,
}

pub struct ScriptRun {
    planned: Vec<Planned>,
    is_straight: bool,
    trims_output: bool,
    /// Each text that it has printed.
    printed: Vec<String>,
}

impl ScriptRun {
    pub fn start(id: &str, source: &str, workplace: &Workplace, out: &mut Output) -> Self {
        let Script { operations, is_straight, trims_output } = Script::parse(source);
        let plan = |(number, operation): (usize, Operation)| {
            let call = |tool, kind| calls::started(format!("{id}/{number}"), tool, kind, &Object::default());
            let call = match &operation {
                Operation::Command { command, .. } => {
                    Event { command: command.clone(), ..call("exec_command", ToolKind::Shell) }
                }
                Operation::Patch(patch) => {
                    let files = patched_files(patch, workplace.directory());
                    let title = title_of(&files, workplace.directory());
                    let call = Event { files, title, ..call("apply_patch", ToolKind::Files) };
                    edits::plan_patch(&call.call_id, patch, workplace.directory(), out);
                    call
                }
                Operation::Poll(_) => Event::default(),
            };
            Planned { operation, call, has_started: false }
        };
        let planned = (1..).zip(operations).map(plan).collect();
        let mut run = ScriptRun { planned, is_straight: true, trims_output, printed: Vec::new() };
        // What comes first is as good as sure to run.
        run.start_next(workplace, out);
        run.is_straight = is_straight;
        run
    }

    /// Tells of the operation that must be running now.
    pub fn start_next(&mut self, workplace: &Workplace, out: &mut Output) {
        let is_spelled = |next: &&mut Planned| !next.call.command.is_empty() || !next.call.files.is_empty();
        if let Some(next) = self.planned.first_mut().filter(is_spelled).filter(|_| self.is_straight) {
            next.start(workplace, out);
        }
    }

    /// The call of a command that an event ends.
    pub fn take_command(
        &mut self,
        command: &str,
        directory: &str,
        workplace: &Workplace,
        out: &mut Output,
    ) -> Option<Event> {
        let is_it =
            |planned: &Planned| planned.call.tool_kind == ToolKind::Shell && planned.call.command == command;
        let planned = self.planned.remove(self.planned.iter().position(is_it)?);
        if !planned.has_started {
            workplace.call_starts_in(directory, &planned.call.call_id, out);
        }
        Some(planned.call)
    }

    pub fn take_patch(&mut self) -> Option<Event> {
        let index = self.planned.iter().position(|planned| planned.call.tool_kind == ToolKind::Files)?;
        Some(self.planned.remove(index).call)
    }

    /// Notes a call's output, and gives its heading, which says how the script stands.
    pub fn printed(&mut self, output: Raw) -> String {
        let mut texts: Vec<String> = output.objects().map(|block| block.get("text").string()).collect();
        let first = if texts.is_empty() { output.string() } else { texts.remove(0) };
        let (status, rest) = first.split_once("Output:\n").unwrap_or((&first, ""));
        self.printed.extend((!rest.is_empty()).then(|| rest.to_owned()).into_iter().chain(texts));
        while self.printed.len() > 1
            && self.printed.iter().map(String::len).sum::<usize>() > 2 * MAX_OUTPUT_BYTES
        {
            self.printed.drain(..self.printed.len() / 2);
            self.trims_output = true;
        }
        status.to_owned()
    }

    /// Ends what no event has ended.
    pub fn end(
        mut self,
        status: &str,
        logs_commands: bool,
        jobs: &mut Jobs,
        workplace: &Workplace,
        out: &mut Output,
    ) {
        let has_failed = status.starts_with("Script failed");
        let error = self.printed.pop_if(|last| has_failed && last.trim_start().starts_with("Script error:"));
        let error =
            error.as_deref().map_or("", |error| error.trim().trim_start_matches("Script error:").trim());
        let is_complete = status.starts_with("Script completed");
        // A patch prints this, or nothing.
        self.printed.retain(|text| text != "{}");
        if !is_complete {
            let done =
                if logs_commands { 0 } else { self.printed.len().min(self.planned.len().saturating_sub(1)) };
            let broken = self.planned.split_off(done).into_iter().next();
            self.end_by_output(jobs, workplace, out);
            return broken.into_iter().for_each(|broken| broken.break_off(has_failed, error, workplace, out));
        }
        if !logs_commands {
            return self.end_by_output(jobs, workplace, out);
        }
        // A command with no event has outlived the script.
        let reports = self.printed.iter().map(|text| CommandReport::printed(text));
        let mut running = reports.filter(|report| report.outcome == Outcome::Running);
        for planned in self.planned.into_iter().filter(|planned| planned.call.tool_kind == ToolKind::Shell) {
            let report = running.next();
            if report.is_some() || planned.has_started && self.is_straight {
                let CommandReport { job, text, .. } = report.unwrap_or_default();
                out.events
                    .push(jobs.track(&job, calls::finished(planned.call, Outcome::Running, None, text)));
            } else if planned.has_started {
                out.events.push(calls::finished(planned.call, Outcome::Unknown, None, TEXT_LEFT_OUT.into()));
            }
        }
    }

    fn end_by_output(&mut self, jobs: &mut Jobs, workplace: &Workplace, out: &mut Output) {
        let (patches, mut commands): (Vec<_>, Vec<_>) =
            self.planned.drain(..).partition(|planned| planned.call.tool_kind == ToolKind::Files);
        // One that fails throws.
        let applied = patches.into_iter().filter(|patch| patch.has_started || self.is_straight);
        out.events.extend(
            applied.map(|patch| calls::finished(patch.call, Outcome::Succeeded, None, String::new())),
        );
        let mut reports: Vec<_> = self.printed.iter().map(|text| CommandReport::printed(text)).collect();
        if reports.len() != commands.len() {
            // Nothing says which command printed what, so they are told as one.
            let all: Vec<&str> = commands.iter().map(|planned| &*planned.call.command).collect();
            let command = all.join("\n").trim().to_owned();
            commands.truncate(1);
            commands.iter_mut().for_each(|first| first.call.command.clone_from(&command));
            let texts: Vec<String> = reports.into_iter().map(|report| report.text).collect();
            let text = if texts.is_empty() { TEXT_LEFT_OUT.into() } else { texts.join("\n") };
            reports = vec![CommandReport { text, ..CommandReport::default() }];
        }
        for (planned, CommandReport { outcome, exit_code, job, mut text }) in
            commands.into_iter().zip(reports)
        {
            if self.trims_output && outcome == Outcome::Unknown {
                text = cuts::without_end(&cuts::without_start(&text));
            }
            if let Operation::Poll(polled) = &planned.operation {
                let polled = polled.as_deref().or(jobs.latest()).unwrap_or_default().to_owned();
                out.events.extend(jobs.progress(&polled, outcome, exit_code, &text));
            } else {
                planned.tell_directory(workplace, out);
                out.events.push(jobs.track(&job, calls::finished(planned.call, outcome, exit_code, text)));
            }
        }
    }
}

impl Planned {
    fn start(&mut self, workplace: &Workplace, out: &mut Output) {
        self.tell_directory(workplace, out);
        if !std::mem::replace(&mut self.has_started, true) {
            out.events.push(Event { files: Vec::new(), ..self.call.clone() });
        }
    }

    fn tell_directory(&self, workplace: &Workplace, out: &mut Output) {
        if let (Operation::Command { directory, .. }, false) = (&self.operation, self.has_started) {
            workplace.call_starts_in(directory, &self.call.call_id, out);
        }
    }

    /// The script threw here, or was stopped.
    fn break_off(self, has_failed: bool, error: &str, workplace: &Workplace, out: &mut Output) {
        if !self.has_started {
            return;
        }
        self.tell_directory(workplace, out);
        let call = Event { files: Vec::new(), ..self.call };
        let result = match call.tool_kind {
            _ if is_refusal(error) => calls::refused(call, reason_of(error), out),
            ToolKind::Files if has_failed => calls::finished(call, Outcome::Failed, None, error.to_owned()),
            _ => calls::finished(call, Outcome::Cancelled, None, error.to_owned()),
        };
        out.events.push(result);
    }
}
