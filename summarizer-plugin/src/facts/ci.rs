//! The results of continuous integration that the agent looked at, with `gh` or `glab`.

use crate::shell::{Command, Run, StepStatus};
use log_text::{excerpt, pattern};
use serde_json::Value;

const MAX_JOBS: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct CiReport {
    pub jobs: Vec<Job>,
    /// Whether these are all the jobs, so that their passing is a pass.
    pub is_whole: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Job {
    /// Empty when only the whole run's state is shown.
    pub name: String,
    pub state: JobState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JobState {
    Passed,
    Failed,
    Pending,
    /// Skipped or cancelled.
    Void,
}

/// `branch` is the one that the session works on, if that is known.
pub fn report(run: &Run, index: usize, branch: &str) -> Option<CiReport> {
    let (command, output) = (&run.steps[index].command, run.output());
    let is_history = command.has(&["list"]);
    let mut jobs = Jobs {
        found: Vec::new(),
        shows_all: false,
        is_history,
        branch: if is_history && !names_a_branch(command) { branch } else { "" },
    };
    let mut documents = output
        .find(['{', '['])
        .into_iter()
        .flat_map(|start| serde_json::Deserializer::from_str(&output[start..]).into_iter());
    while let Some(Ok(document)) = documents.next() {
        jobs.add_json(&document);
    }
    if jobs.found.is_empty() {
        output.lines().for_each(|line| jobs.add_line(line));
    }
    let sight = run.sight(index);
    let is_whole = !jobs.found.is_empty()
        && !sight.is_searched()
        && (if is_history {
            !sight.lacks_start
        } else {
            !sight.lacks_end && (!sight.lacks_start || jobs.shows_all)
        })
        && !command.has(&["--job", "-j"]);
    let by_status = state_by_status(run, index);
    if jobs.found.is_empty() && by_status.is_some() {
        jobs.add("", by_status);
        return Some(CiReport { jobs: jobs.found, is_whole: true });
    }
    if jobs.found.is_empty() {
        let logged = pattern!(r"^([^\t\n]+)\t[^\t\n]*\t\S*\d{4}-\d\d-\d\dT\S+ (.*)").captures_iter(output);
        let failed = logged.filter(|line| command.has(&["--log-failed"]) || line[2].starts_with("##[error]"));
        failed.for_each(|line| jobs.add(&line[1], Some(JobState::Failed)));
    }
    let is_whole = is_whole || by_status == Some(JobState::Passed);
    (!jobs.found.is_empty()).then_some(CiReport { jobs: jobs.found, is_whole })
}

/// For the commands whose exit status is that of CI. They also exit with 1 for a fault of their own, and say so.
fn state_by_status(run: &Run, index: usize) -> Option<JobState> {
    let command = &run.steps[index].command;
    let waits = command.has(&["watch"]) && command.has(&["--exit-status"]);
    match run.status(index) {
        StepStatus::Succeeded if waits || command.has(&["checks"]) && !command.has(&["--json"]) => {
            Some(JobState::Passed)
        }
        StepStatus::Failed(1) if waits && !command.hides_errors && run.output().trim().is_empty() => {
            Some(JobState::Failed)
        }
        _ => None,
    }
}

fn names_a_branch(command: &Command) -> bool {
    command.value_of(&["--branch", "-b", "--commit", "-c"]).is_some()
}

struct Jobs<'a> {
    found: Vec<Job>,
    /// Whether a view that refreshes has come round, or a line speaks for the whole run.
    shows_all: bool,
    /// A list of runs has the newest first, and a view that refreshes has it last.
    is_history: bool,
    /// Runs on another branch than this are someone else's.
    branch: &'a str,
}

impl Jobs<'_> {
    fn add(&mut self, name: &str, state: Option<JobState>) {
        let (Some(state), name) = (state, excerpt(name, 60)) else { return };
        let has_room = self.found.len() < MAX_JOBS;
        match self.found.iter_mut().find(|job| job.name == name) {
            Some(_) if self.is_history => {}
            Some(job) => (job.state, self.shows_all) = (state, true),
            None => self.found.extend(has_room.then_some(Job { name, state })),
        }
    }

    fn is_ours(&self, branch: &str) -> bool {
        self.branch.is_empty() || branch.is_empty() || branch == self.branch
    }

    fn add_json(&mut self, value: &Value) {
        let object = match value {
            Value::Array(items) => return items.iter().for_each(|item| self.add_json(item)),
            Value::Object(object) => object,
            _ => return,
        };
        let text = |keys: &[&str]| {
            keys.iter().find_map(|key| object.get(*key)?.as_str().filter(|text| !text.is_empty()))
        };
        let before = self.found.len();
        let is_checks =
            |key: &str| !matches!(key, "steps" | "reviews" | "comments" | "commits" | "files" | "app");
        object.iter().filter(|(key, _)| is_checks(key)).for_each(|(_, inner)| self.add_json(inner));
        if self.found.len() == before && self.is_ours(text(&["headBranch"]).unwrap_or_default()) {
            let name = text(&["name", "context", "workflowName"]);
            let state = text(&["conclusion", "bucket", "state", "status"]).and_then(state_of);
            self.add(name.unwrap_or_default(), state);
        }
    }

    fn add_line(&mut self, line: &str) {
        let cells: Vec<&str> = line.split('\t').collect();
        match cells[..] {
            [status, conclusion, _, workflow, branch, _, _, ..] if self.is_history => {
                if self.is_ours(branch) {
                    self.add(workflow, state_of(conclusion).or(state_of(status)));
                }
            }
            [head, _, branch, _] if self.is_history && head.contains(") • #") => {
                if self.is_ours(branch) {
                    self.add(
                        "",
                        state_of(head.trim_start_matches('(').split(')').next().unwrap_or_default()),
                    );
                }
            }
            [name, state, ..] if state_of(state).is_some() => self.add(name, state_of(state)),
            [word] if word.len() > 1 && state_of(word).is_some() && self.found.is_empty() => {
                self.add("", state_of(word))
            }
            _ if pattern!(r"^\s*(× )?(\d+/\d+|All) checks failing").is_match(line) => {
                self.add("", Some(JobState::Failed))
            }
            _ => {
                self.shows_all |= line.contains("completed with '") || line.starts_with("Refreshing ");
                let forms = pattern!(
                    r"^(?P<a>[X✓*-]) (?P<a_name>.+?)( in \w+)? \(ID \d+\)$",
                    r"^(?P<e>[X✓*-])  (?P<e_name>\S.*?)  .*https?://\S+$",
                    r"^([X✓] )?Run (?P<b_name>.+) \(\d+\) (has already )?completed with '(?P<b>\w+)'",
                    r"^\((?P<c>\w+)\) • .*\t(?P<c_name>[^\t]+)$",
                    r"^(?P<d_name>[^:]{1,60}):\s*(COMPLETED |completed )?(?P<d>[A-Za-z_]+)\s*$",
                );
                let Some(found) = forms.captures(line) else { return };
                for (state, name) in
                    [("a", "a_name"), ("b", "b_name"), ("c", "c_name"), ("d", "d_name"), ("e", "e_name")]
                {
                    if let (Some(state), Some(name)) = (found.name(state), found.name(name)) {
                        let is_label = matches!(
                            &*name.as_str().to_lowercase(),
                            "pipeline state" | "status" | "conclusion"
                        );
                        self.add(if is_label { "" } else { name.as_str() }, state_of(state.as_str()));
                    }
                }
            }
        }
    }
}

fn state_of(word: &str) -> Option<JobState> {
    Some(match &*word.to_ascii_lowercase() {
        "pass" | "passed" | "success" | "✓" => JobState::Passed,
        "fail" | "failed" | "failure" | "error" | "timed_out" | "startup_failure" | "x" => JobState::Failed,
        "pending" | "queued" | "in_progress" | "running" | "waiting" | "created" | "expected" | "*" => {
            JobState::Pending
        }
        "skipping" | "skipped" | "neutral" | "cancel" | "cancelled" | "canceled" | "manual" | "-" => {
            JobState::Void
        }
        _ => return None,
    })
}
