//! Pushes, pull requests and releases.

use super::diagnostics::{cause, task_failed};
use crate::shell::{Reach, Role, Run, StepStatus};
use log_text::{excerpt, pattern};

const NAME_CHARACTERS: usize = 80;
const MAX_REFS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Act {
    Push,
    OpenPullRequest,
    MergePullRequest,
    Release,
}

/// A text is empty where the log does not show it.
#[derive(Clone, Debug, PartialEq)]
pub enum Publication {
    Pushed {
        refs: Vec<PushedRef>,
        remote: String,
        is_forced: bool,
    },
    /// The remote had it all already.
    UpToDate,
    RefsDeleted {
        names: Vec<String>,
        remote: String,
    },
    PullRequest {
        number: Option<u32>,
        title: String,
        address: String,
    },
    Merged {
        number: Option<u32>,
        is_deferred: bool,
    },
    Released {
        command: String,
        name: String,
    },
    /// The remote said no to this ref.
    Rejected {
        name: String,
        cause: String,
    },
    Failed {
        act: Act,
        command: String,
        cause: String,
    },
    Unknown(Act),
}

#[derive(Clone, Debug, PartialEq)]
pub enum PushedRef {
    Updated(String),
    NewBranch(String),
    NewTag(String),
}

impl Publication {
    pub fn act(&self) -> Act {
        match self {
            Self::Pushed { .. } | Self::UpToDate | Self::RefsDeleted { .. } | Self::Rejected { .. } => {
                Act::Push
            }
            Self::PullRequest { .. } => Act::OpenPullRequest,
            Self::Merged { .. } => Act::MergePullRequest,
            Self::Released { .. } => Act::Release,
            Self::Failed { act, .. } | Self::Unknown(act) => *act,
        }
    }

    pub fn is_failure(&self) -> bool {
        matches!(self, Self::Rejected { .. } | Self::Failed { .. })
    }
}

pub fn publications(run: &Run, index: usize) -> Vec<Publication> {
    let (command, output) = (&run.steps[index].command, run.output());
    vec![match run.steps[index].role {
        Role::Push => return push(run, index),
        Role::OpenPullRequest => {
            let title = excerpt(command.value_of(&["--title", "-t"]).unwrap_or_default(), 120);
            let address = pattern!(r"^\s*(https?://\S+/(?:pull|merge_requests)/(\d+))$").captures(output);
            match address.map(|found| found.extract::<2>().1).filter(|_| !output.contains("already exists")) {
                Some([address, number]) => Publication::PullRequest {
                    number: number.parse().ok(),
                    title,
                    address: excerpt(address, 160),
                },
                None => by_status(
                    run,
                    index,
                    Act::OpenPullRequest,
                    Publication::PullRequest { number: None, title, address: String::new() },
                ),
            }
        }
        Role::MergePullRequest => {
            let number = command.arguments().find_map(|word| word.parse().ok());
            by_status(
                run,
                index,
                Act::MergePullRequest,
                Publication::Merged { number, is_deferred: command.has(&["--auto"]) },
            )
        }
        Role::Release => {
            let named =
                pattern!(r"^\+ (\S+@\d\S*)$", r"^\s*Published (\S+ v\S+)", r"(https://\S+/releases/tag/\S+)")
                    .captures(output);
            let name =
                named.and_then(|found| Some(excerpt(found.iter().skip(1).flatten().next()?.as_str(), 120)));
            by_status(
                run,
                index,
                Act::Release,
                Publication::Released {
                    command: excerpt(&command.label(), 60),
                    name: name.unwrap_or_default(),
                },
            )
        }
        _ => return Vec::new(),
    }]
}

/// Whether a push went to another machine, which no throwaway repository's does.
pub fn reached_a_server(output: &str) -> bool {
    pattern!(r"^To (https?://|ssh://|[\w@.-]+\.\w+:)")
        .find(output)
        .is_some_and(|to| !output[to.end()..].starts_with(['1', 'l']))
}

fn by_status(run: &Run, index: usize, act: Act, success: Publication) -> Publication {
    let (command, output) = (&run.steps[index].command, run.output());
    let complains = || {
        task_failed(output)
            || pattern!(r"^(error|fatal|FAILED|npm (ERR!|error)|GraphQL|HTTP \d+)\b|failed:").is_match(output)
    };
    let is_last_with_result = || run.steps[index + 1..].iter().all(|step| !step.role.has_result());
    let failure =
        || Publication::Failed { act, command: excerpt(&command.label(), 60), cause: cause(output) };
    match run.status(index) {
        StepStatus::Succeeded if !(command.is_relayed && complains()) => success,
        StepStatus::Failed(_) => failure(),
        _ if run.reach(index) == Reach::Ran
            && run.steps[..index].iter().all(|step| !step.role.has_result())
            && is_last_with_result()
            && complains() =>
        {
            failure()
        }
        _ => Publication::Unknown(act),
    }
}

fn push(run: &Run, index: usize) -> Vec<Publication> {
    let (command, output) = (&run.steps[index].command, run.output());
    let name = |text: &str| excerpt(text, NAME_CHARACTERS);
    let operands: Vec<&str> = command
        .arguments()
        .skip_while(|word| *word != "push")
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    let remote = name(operands.first().unwrap_or(&""));
    // A fetch lists its refs the same way, but under `From`. A pipe may have dropped the heading.
    let fetches =
        run.steps.iter().any(|step| matches!(step.command.git_subcommand(), Some("fetch" | "pull")));
    let pushed = pattern!(r"^To \S+$")
        .find(output)
        .map_or(if fetches { "" } else { output }, |heading| &output[heading.end()..]);
    let pushed = pushed.split("\nFrom ").next().unwrap_or_default();

    let rejected = pattern!(r"^ ?! \[(?:remote )?rejected\]\s+(?:\S+ -> )?(\S+) \((.*)\)").captures(output);
    let mut found: Vec<Publication> = rejected
        .iter()
        .map(|line| Publication::Rejected { name: name(&line[1]), cause: excerpt(&line[2], 120) })
        .collect();
    let deleted = pattern!(r"^ ?- \[deleted\]\s+(\S+)$").captures_iter(pushed).take(MAX_REFS);
    let names: Vec<String> = deleted.map(|line| name(&line[1])).collect();
    found.extend((!names.is_empty()).then(|| Publication::RefsDeleted { names, remote: remote.clone() }));
    let updates = pattern!(r"^ *([+*] )?(?:\[new (tag|branch)\]|[0-9a-f]+\.\.\.?[0-9a-f]+)\s+\S+ -> (\S+)");
    let (mut refs, mut is_forced) = (Vec::new(), false);
    for update in updates.captures_iter(pushed).take(MAX_REFS) {
        is_forced |= update.get(1).is_some_and(|mark| mark.as_str() == "+ ");
        refs.push(match update.get(2).map(|kind| kind.as_str()) {
            Some("tag") => PushedRef::NewTag(name(&update[3])),
            Some(_) => PushedRef::NewBranch(name(&update[3])),
            None => PushedRef::Updated(name(&update[3])),
        });
    }
    found.extend((!refs.is_empty()).then(|| Publication::Pushed { refs, remote: String::new(), is_forced }));
    if !found.is_empty() {
        return found;
    }
    let refusal = pattern!(
        r"^(error: (failed to push|src refspec)|fatal: .*(remote|unable to access|upstream|push destination|Authentication|repository)).*",
        r"^.*(pre-push (hook|script) (failed|exited)|Permission denied \(publickey\)|have the correct access rights).*",
    );
    // These hints are all that `tail` leaves of a rejection.
    let is_behind = pattern!(r"^hint: .*(Updates were rejected|about fast-forwards|before pushing again)")
        .is_match(output);
    let (refspecs, deletes) = (operands.get(1..).unwrap_or_default(), command.has(&["--delete", "-d"]));
    let names = refspecs.iter().map(|refspec| name(refspec.rsplit(':').next().unwrap_or(refspec)));
    vec![match refusal.find(output) {
        _ if is_behind => Publication::Rejected { name: names.take(1).collect(), cause: String::new() },
        Some(line) => {
            Publication::Failed { act: Act::Push, command: String::new(), cause: excerpt(line.as_str(), 160) }
        }
        None if output.contains("Everything up-to-date") => Publication::UpToDate,
        None if deletes
            || !refspecs.is_empty() && refspecs.iter().all(|refspec| refspec.starts_with(':')) =>
        {
            by_status(run, index, Act::Push, Publication::RefsDeleted { names: names.collect(), remote })
        }
        None => {
            let pushed = Publication::Pushed {
                refs: names.map(PushedRef::Updated).collect(),
                remote,
                is_forced: false,
            };
            if output.contains("set up to track") && command.has(&["-u", "--set-upstream"]) {
                pushed
            } else {
                by_status(run, index, Act::Push, pushed)
            }
        }
    }]
}
