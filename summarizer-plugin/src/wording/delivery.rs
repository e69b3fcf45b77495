//! Commits, pushes, pull requests, releases and CI, in words.

use super::phrases::{counted, listing, with_detail};
use crate::facts::{Act, Commit, JobState, Publication, PushedRef};

/// `None` for what is no news.
pub fn commit(commit: &Commit) -> Option<String> {
    Some(match commit {
        Commit::Made { hash, subject, is_amended } => {
            let head = match (is_amended, hash.as_str()) {
                (true, "") => "Amended the last commit".into(),
                (true, hash) => format!("Amended the last commit, now {hash}"),
                (false, hash) => format!("Committed {hash}"),
            };
            with_detail(head.trim_end(), subject)
        }
        Commit::Failed { cause } | Commit::NotNeeded { cause } => with_detail("Commit failed", cause),
        Commit::NotReached | Commit::Unknown => return None,
    })
}

pub fn publication(publication: &Publication) -> Option<String> {
    let on = |preposition: &str, remote: &str| {
        if remote.is_empty() { String::new() } else { format!(" {preposition} {remote}") }
    };
    Some(match publication {
        Publication::Pushed { refs, remote, is_forced } => {
            let name = |pushed: &PushedRef| match pushed {
                PushedRef::Updated(name) => name.clone(),
                PushedRef::NewBranch(name) => format!("new branch {name}"),
                PushedRef::NewTag(name) => format!("new tag {name}"),
            };
            let (verb, names) = (
                if *is_forced { "Force-pushed" } else { "Pushed" },
                refs.iter().map(name).collect::<Vec<_>>(),
            );
            if names.is_empty() {
                verb.into()
            } else {
                format!("{verb} {}{}", listing(&names, 3), on("to", remote))
            }
        }
        Publication::RefsDeleted { names, remote } => format!(
            "Deleted {} on {}",
            listing(names, 3),
            if remote.is_empty() { "the remote" } else { remote }
        ),
        Publication::PullRequest { number: Some(number), title, address } => {
            format!("{} ({address})", with_detail(&format!("Opened pull request #{number}"), title))
        }
        Publication::PullRequest { title, .. } => with_detail("Opened a pull request", title),
        Publication::Merged { number, is_deferred } => {
            let name = number.map_or("the pull request".into(), |number| format!("pull request #{number}"));
            if *is_deferred {
                format!("Set {name} to merge once its checks pass")
            } else {
                format!("Merged {name}")
            }
        }
        Publication::Released { command, name } if name.is_empty() => {
            format!("Ran the release step ({command})")
        }
        Publication::Released { name, .. } => format!("Released {name}"),
        Publication::Rejected { name, cause } => with_detail(
            &format!("Push{} was rejected", on("to", name)),
            if cause.is_empty() { "the remote has newer commits" } else { cause },
        ),
        Publication::Failed { act, command, cause } => {
            let head = match act {
                Act::Push => "Push failed".into(),
                Act::OpenPullRequest => "Opening a pull request failed".into(),
                Act::MergePullRequest => "Merging the pull request failed".into(),
                Act::Release => format!("Release failed ({command})"),
            };
            with_detail(&head, cause)
        }
        Publication::UpToDate | Publication::Unknown(_) => return None,
    })
}

/// A few words, for the board.
pub fn briefly(publication: &Publication) -> String {
    match publication {
        Publication::PullRequest { number: Some(number), .. } => format!("PR #{number}"),
        Publication::PullRequest { .. } => "PR opened".into(),
        Publication::Merged { is_deferred: false, .. } => "merged".into(),
        Publication::Merged { .. } => "set to merge".into(),
        Publication::Released { .. } => "released".into(),
        Publication::RefsDeleted { .. } => "deleted on the remote".into(),
        Publication::Pushed { .. } | Publication::UpToDate => "pushed".into(),
        Publication::Unknown(act) => format!("{} has no visible result", the_act(*act)),
        Publication::Rejected { .. } | Publication::Failed { .. } => {
            format!("{} failed", the_act(publication.act()))
        }
    }
}

pub fn the_act(act: Act) -> &'static str {
    match act {
        Act::Push => "the push",
        Act::OpenPullRequest => "opening the pull request",
        Act::MergePullRequest => "the merge",
        Act::Release => "the release",
    }
}

/// `jobs` are those in that state.
pub fn ci(state: JobState, jobs: &[String]) -> String {
    match (state, jobs.len()) {
        (JobState::Failed, _) => with_detail("CI fails", &listing(jobs, 3)),
        (JobState::Passed, 0) => "CI passes".into(),
        (JobState::Passed, count) => format!("CI passes ({})", counted(count as u64, "check")),
        (JobState::Pending, 0) => "CI was seen only in part".into(),
        (JobState::Pending, _) => format!("CI had not finished: {}", listing(jobs, 3)),
        (JobState::Void, _) => "CI was skipped or cancelled".into(),
    }
}
