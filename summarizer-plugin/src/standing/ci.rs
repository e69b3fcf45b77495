//! What the agent last saw of continuous integration.

use crate::facts::{CiReport, Job, JobState, Moment};

const REVIEWERS: &[&str] = &["review", "reviewer", "bugbot", "coderabbit", "copilot", "greptile", "sourcery"];

#[derive(Clone, Debug)]
pub struct Ci {
    jobs: Vec<Job>,
    is_whole: bool,
    pub moment: Moment,
    /// The commit or push that it no longer speaks for.
    pub outdated_by: Option<Moment>,
}

impl Ci {
    /// A look at some of the jobs adds to what is known of the same run.
    pub fn after(known: Option<Ci>, report: &CiReport, moment: &Moment) -> Ci {
        let known = known.filter(|known| known.outdated_by.is_none() && !report.is_whole);
        let (mut jobs, is_whole) =
            known.map_or((Vec::new(), report.is_whole), |known| (known.jobs, known.is_whole));
        jobs.retain(|job| !job.name.is_empty() && report.jobs.iter().all(|newer| newer.name != job.name));
        jobs.extend(report.jobs.iter().cloned());
        Ci { jobs, is_whole, moment: moment.clone(), outdated_by: None }
    }

    pub fn state(&self) -> JobState {
        let any = |state| self.jobs.iter().any(|job| job.state == state);
        match () {
            () if any(JobState::Failed) => JobState::Failed,
            () if any(JobState::Pending) || !self.is_whole => JobState::Pending,
            () if any(JobState::Passed) => JobState::Passed,
            () => JobState::Void,
        }
    }

    /// Whether a job is known to be unfinished. A review's opinion is not what "CI passes" speaks of.
    pub fn awaits_a_job(&self) -> bool {
        let is_review = |name: &str| {
            let name = name.to_lowercase();
            name.split(|letter: char| !letter.is_alphanumeric()).any(|word| REVIEWERS.contains(&word))
        };
        let has_a_pass = self.jobs.iter().any(|job| job.state == JobState::Passed);
        self.names(JobState::Pending).iter().any(|name| !has_a_pass || !is_review(name))
    }

    pub fn names(&self, state: JobState) -> Vec<String> {
        self.jobs
            .iter()
            .filter(|job| job.state == state && !job.name.is_empty())
            .map(|job| job.name.clone())
            .collect()
    }
}
