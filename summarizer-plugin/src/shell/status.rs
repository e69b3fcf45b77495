//! Whether each step ran and how it ended, as far as the whole script's status and output show it.

use super::roles::Role;
use super::step::{Joiner, Step};
use std::collections::{HashMap, HashSet};

/// A saved status is looked for in this many later steps.
const STATUS_READERS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepStatus {
    Succeeded,
    Failed(i32),
    /// Its chain of `&&` failed: here, or at another step.
    ChainFailed,
    Hidden,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Skipped,
    Maybe,
    Ran,
}

#[derive(Clone, Copy, Debug)]
pub struct Fate {
    pub reach: Reach,
    pub status: StepStatus,
}

/// `exit_code` is `None` when the script did not run to its end, or the log does not say how it did.
pub fn fates(steps: &[Step], output: &str, exit_code: Option<i32>, is_cut: bool) -> Vec<Fate> {
    let script = Script { steps, output, exit_code, printed: printed_markers(steps, output, is_cut) };
    let (chains, shown) = script.backwards();
    let risky_in_all = steps.iter().filter(|step| may_fail(step)).count();
    let mut fates: Vec<Fate> = Vec::with_capacity(steps.len());
    let mut group = Reach::Ran;
    for chain in steps.chunk_by(|_, next| next.joiner != Joiner::Then) {
        let risky = chain.iter().filter(|step| may_fail(step)).count();
        for step in chain {
            let index = fates.len();
            let reach = match (index.checked_sub(1), step.joiner) {
                _ if shown[index] => Reach::Ran,
                _ if script.printed[index] == Some(false) => Reach::Skipped,
                (None, _) => Reach::Ran,
                (_, Joiner::Then) if step.guard != Joiner::Then => group,
                (_, Joiner::Then) if step.errexit && exit_code != Some(0) && risky_in_all > 1 => Reach::Maybe,
                (_, Joiner::Then) => Reach::Ran,
                (Some(last), Joiner::And) if matches!(fates[last].status, StepStatus::Failed(_)) => {
                    Reach::Skipped
                }
                (Some(last), Joiner::And) if chains[last] == Some(0) || !may_fail(&steps[last]) => {
                    fates[last].reach
                }
                (Some(last), Joiner::And) => fates[last].reach.min(Reach::Maybe),
                (Some(last), Joiner::Or) if chains[last] == Some(0) => Reach::Skipped,
                (_, Joiner::Or) => Reach::Maybe,
            };
            if step.guard == Joiner::Then {
                group = reach;
            }
            let rivals = if step.errexit { risky_in_all } else { risky } - usize::from(may_fail(step));
            let status = match script.piped_status(index) {
                _ if reach == Reach::Skipped => StepStatus::Hidden,
                Some(0) => StepStatus::Succeeded,
                Some(code) if reach == Reach::Ran => StepStatus::Failed(code),
                _ => own_status(step, chains[index], reach, rivals),
            };
            fates.push(Fate { reach, status });
        }
    }
    fates
}

/// `rivals` counts the other steps that a failure of the chain could be due to.
fn own_status(step: &Step, chain: Option<i32>, reach: Reach, rivals: usize) -> StepStatus {
    // Under `pipefail`, a `grep` that finds nothing fails the pipe too.
    let filter_may_fail =
        step.filters.iter().any(|filter| !matches!(filter.program(), "tail" | "tee" | "cat"));
    let is_fallback = step.joiner == Joiner::Or || step.guard == Joiner::Or;
    match chain {
        _ if step.indirect || !step.filters.is_empty() && !step.pipefail => StepStatus::Hidden,
        None => StepStatus::Hidden,
        Some(0) if is_fallback && reach != Reach::Ran => StepStatus::Hidden,
        Some(0) => StepStatus::Succeeded,
        Some(_) if filter_may_fail => StepStatus::Hidden,
        Some(_) if rivals > 0 || step.guard == Joiner::And && reach != Reach::Ran => StepStatus::ChainFailed,
        Some(code) => StepStatus::Failed(code),
    }
}

struct Script<'a> {
    steps: &'a [Step],
    output: &'a str,
    exit_code: Option<i32>,
    /// For each `echo` whose text tells whether it ran: whether it did.
    printed: Vec<Option<bool>>,
}

impl Script<'_> {
    /// For each step: the status of its chain once it ended, where a failure may be a later step's; and
    /// whether what follows shows that it ran.
    fn backwards(&self) -> (Vec<Option<i32>>, Vec<bool>) {
        let count = self.steps.len();
        let (mut chains, mut shown) = (vec![None; count], vec![false; count + 1]);
        for (index, step) in self.steps.iter().enumerate().rev() {
            let next = self.steps.get(index + 1);
            let exits = |next: &Step| next.command.program() == "exit" && !next.command.has(&["0"]);
            chains[index] = match next.map(|next| (next, next.joiner)) {
                _ if self.printed[index] == Some(true) => Some(0),
                None => self.exit_code,
                Some((_, Joiner::And)) if shown[index + 1] => Some(0),
                Some((_, Joiner::And)) if self.printed[index + 1] == Some(false) => {
                    self.exit_code.map(|code| code.max(1))
                }
                Some((_, Joiner::And)) => chains[index + 1].filter(|code| *code != 0),
                Some((next, Joiner::Or)) if exits(next) => self.exit_code,
                Some((_, Joiner::Or)) if self.printed[index + 1] == Some(true) => Some(1),
                // A script that failed may have ended before this step.
                Some((_, Joiner::Or)) => {
                    self.printed[index + 1].and(self.exit_code).filter(|code| *code == 0)
                }
                Some(_) if step.errexit && step.joiner == Joiner::Then => self.exit_code,
                Some(_) => self.reported(index, &["$?"]),
            };
            let opens_group =
                next.is_some_and(|next| next.guard != Joiner::Then && next.joiner == Joiner::Then);
            shown[index] = self.printed[index] == Some(true)
                || chains[index] == Some(0) && step.joiner != Joiner::Or && step.guard != Joiner::Or
                || opens_group && shown[index + 1];
        }
        (chains, shown)
    }

    /// The status of a pipe's first command, where the script prints it.
    fn piped_status(&self, index: usize) -> Option<i32> {
        self.reported(index, &["${PIPESTATUS[0]", "${pipestatus[1]"]).filter(|_| !self.steps[index].indirect)
    }

    /// The status that the next step prints, or saves for a later one to print or exit with.
    fn reported(&self, index: usize, names: &[&str]) -> Option<i32> {
        let next = self.steps.get(index + 1).filter(|next| next.joiner == Joiner::Then)?;
        let assignment = next.command.assignments.first().and_then(|assignment| assignment.split_once('='));
        let saved = assignment.filter(|(_, value)| names.iter().any(|name| value.starts_with(name)));
        let read = |reader: &Step, names: &[&str]| {
            let program =
                Some(reader.command.program()).filter(|program| matches!(*program, "exit" | "echo"))?;
            let text = echoed(reader);
            let label = &text[..names.iter().filter_map(|name| text.find(name)).min()?];
            if program == "exit" { self.exit_code } else { self.printed_number(label.rsplit("\\n").next()?) }
        };
        let Some((variable, _)) = saved else { return read(next, names) };
        let (bare, braced) = (format!("${variable}"), format!("${{{variable}"));
        self.steps[index + 2..].iter().take(STATUS_READERS).find_map(|reader| read(reader, &[&bare, &braced]))
    }

    /// The number after `label`. If several lines have one, a failure counts.
    fn printed_number(&self, label: &str) -> Option<i32> {
        let number = |line: &str| {
            let rest = line.strip_prefix(label)?;
            let digits =
                if label.is_empty() { rest } else { rest.split(|c: char| !c.is_ascii_digit()).next()? };
            digits.parse::<i32>().ok()
        };
        self.output.lines().filter_map(number).max()
    }
}

/// What an `echo` prints.
pub fn echoed(step: &Step) -> String {
    step.command.arguments().skip_while(|word| matches!(*word, "-e" | "-n")).collect::<Vec<_>>().join(" ")
}

fn printed_markers(steps: &[Step], output: &str, is_cut: bool) -> Vec<Option<bool>> {
    let marker = |step: &Step| {
        let is_seen =
            step.command.program() == "echo" && step.command.output_file.is_none() && step.filters.is_empty();
        let is_literal =
            |text: &String| !text.trim().is_empty() && !text.contains(['$', '\\', '\n', '`', '*']);
        (is_seen && !step.indirect).then(|| echoed(step).trim().to_owned()).filter(is_literal)
    };
    let markers: Vec<Option<String>> = steps.iter().map(marker).collect();
    if !steps.iter().zip(&markers).any(|(step, marker)| step.joiner != Joiner::Then && marker.is_some()) {
        return vec![None; steps.len()];
    }
    let mut uses = HashMap::<&str, usize>::new();
    markers.iter().flatten().for_each(|marker| *uses.entry(marker).or_default() += 1);
    let lines: HashSet<&str> = output.lines().map(str::trim).filter(|line| uses.contains_key(line)).collect();
    // Runners print these words themselves.
    let is_common = |marker: &str| matches!(marker, "OK" | "ok" | "PASS" | "FAIL");
    let has_other_output =
        steps.iter().any(|step| step.role.has_result() && step.command.output_file.is_none());
    let printed = |marker: &Option<String>| match marker.as_deref()? {
        marker if uses[marker] > 1 => None,
        marker if lines.contains(marker) => {
            (!(is_common(marker) && has_other_output) || marker == "FAIL").then_some(true)
        }
        // Output with no last newline puts it at the end of a line.
        marker => (!is_cut && !output.contains(marker)).then_some(false),
    };
    markers.iter().map(printed).collect()
}

fn may_fail(step: &Step) -> bool {
    let is_tolerant = |program: &str| matches!(program, "tail" | "head" | "tee" | "cat");
    let status_is_a_filters =
        !step.pipefail && step.filters.last().is_some_and(|filter| is_tolerant(filter.program()));
    step.role != Role::Setup && !status_is_a_filters
}
