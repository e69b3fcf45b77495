//! Joins the goal and the state, the plugin's findings and git's.

use super::git::WorkTree;
use super::progress::{EXITED, Progress};
use super::state::AgentState;
use crate::sessions::{self, Process, Repository, Session};
use crate::text;
use jiff::Timestamp;
use plugin_api::{Findings, Row, RowKind, RowStatus, TestStanding};
use std::cmp::Reverse;
use std::path::PathBuf;

const ROW_CHARACTERS: usize = 600;
const NAME_CHARACTERS: usize = 80;

/// Where a session stands. All its texts are sanitized and redacted, and each is one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Brief {
    pub session: Session,
    /// Where the agent works now, which may be a worktree. Empty if the log does not say.
    pub directory: PathBuf,
    /// The root of the git work tree there, if that is on this machine.
    pub work_tree: Option<PathBuf>,
    /// The repository's name, else the directory's.
    pub repository: String,
    /// Empty if neither git nor the log says.
    pub branch: String,
    pub state: AgentState,
    /// False until the first prompt.
    pub has_begun: bool,
    /// When the turn ended, or else when the agent was last heard of. 0 if the log does not say.
    pub since_ms: i64,
    /// Names this wait or this end of a turn, alike in every process. `None` while the agent works.
    pub moment: Option<u64>,
    pub tests: TestStanding,
    pub tests_running: bool,
    /// The first request, if the goal is a later one.
    pub first_goal: Option<String>,
    /// The goal, any question, and then the worst first.
    pub rows: Vec<Row>,
}

impl Brief {
    /// All that can be told with no plugin and no git, as a list of sessions needs it.
    pub fn outline(session: &Session, subagents: bool) -> Self {
        let mut progress = Progress::default();
        sessions::events(session, subagents).for_each(|event| progress.observe(&event));
        Brief::join(session, &progress, &Process::of(session), &Findings::default(), None)
    }

    pub(super) fn join(
        session: &Session,
        progress: &Progress,
        process: &Process,
        findings: &Findings,
        work_tree: Option<&WorkTree>,
    ) -> Self {
        let state =
            progress.state_at(Timestamp::now().as_millisecond(), process, findings.standing.tests_running);
        let is_the_hosts = |row: &Row| matches!(row.kind, RowKind::Goal | RowKind::Agent | RowKind::Git);
        let mut tests = findings.standing.tests;
        let mut found: Vec<Row> = findings.rows.iter().filter(|row| !is_the_hosts(row)).cloned().collect();
        found.extend(work_tree.and_then(WorkTree::unsaved_row));
        if let Some(row) =
            work_tree.and_then(WorkTree::untested_row).filter(|_| tests == TestStanding::Passed)
        {
            tests = TestStanding::Stale;
            let passes =
                found.iter_mut().filter(|row| (row.kind, row.status) == (RowKind::Tests, RowStatus::Ok));
            passes.for_each(|pass| pass.status = RowStatus::Stale);
            found.insert(0, row);
        }
        let own = [progress.goal_row(), progress.question_row(state, process), progress.agent_row(state)];
        let found = found.into_iter().map(cleaned).filter(|row| !row.text.is_empty());
        let mut rows: Vec<Row> = own.into_iter().flatten().chain(found).collect();
        rows.sort_by_key(|row| rank(row, state));

        let directory = directory_of(session, progress);
        let repository = Repository::of(&directory);
        let name = match &repository {
            Some(repository) => repository.name.clone(),
            None => directory.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        };
        // What is checked out now is an older session's branch only by chance.
        let is_current =
            work_tree.is_some() || matches!(process, Process::Alive { .. }) || state == AgentState::Working;
        let is_unchanged = |repository: &&Repository| {
            let since = repository.checked_out.and_then(|time| Timestamp::try_from(time).ok());
            progress.branch.is_empty()
                && since.is_some_and(|since| since.as_millisecond() <= progress.since_ms(state))
        };
        let checked_out = repository
            .as_ref()
            .filter(|repository| is_current || is_unchanged(repository))
            .map(|repository| &repository.branch);
        let mut branches = work_tree.map(|tree| &tree.branch).into_iter().chain(checked_out);
        let branch = branches.find(|name| !name.is_empty()).unwrap_or(&progress.branch);
        Brief {
            session: session.clone(),
            repository: text::redacted(&name, NAME_CHARACTERS),
            branch: text::redacted(branch, NAME_CHARACTERS),
            directory,
            work_tree: repository.map(|repository| repository.work_tree),
            moment: progress.moment(state).map(|moment| named(session, moment)),
            state,
            has_begun: progress.has_begun(),
            since_ms: progress.since_ms(state),
            tests,
            tests_running: findings.standing.tests_running,
            first_goal: progress.first_goal(),
            rows,
        }
    }

    /// The same, for a host that saw the agent exit, which may leave no trace on disk.
    pub fn after_exit(&self) -> Self {
        let mut brief = self.clone();
        if matches!(self.state, AgentState::Working | AgentState::Blocked | AgentState::Silent) {
            (brief.state, brief.moment) =
                (AgentState::Gone, Some(named(&self.session, format!("exit {}", self.since_ms))));
            brief.rows.retain(|row| !matches!(row.kind, RowKind::Agent | RowKind::Question));
            brief.rows.push(Row::new(RowKind::Agent, RowStatus::Failed, EXITED));
            brief.rows.sort_by_key(|row| rank(row, AgentState::Gone));
        }
        brief
    }

    pub fn row(&self, kind: RowKind) -> Option<&Row> {
        self.rows.iter().find(|row| row.kind == kind)
    }

    /// Empty before the first prompt.
    pub fn goal(&self) -> &str {
        self.row(RowKind::Goal).map_or("", |row| &row.text)
    }

    pub fn has_failed(&self) -> bool {
        self.rows.iter().any(|row| row.status == RowStatus::Failed)
    }
}

pub(super) fn directory_of(session: &Session, progress: &Progress) -> PathBuf {
    if progress.directory.is_empty() { session.directory.clone() } else { progress.directory.clone().into() }
}

fn named(session: &Session, moment: String) -> u64 {
    xxhash_rust::xxh3::xxh3_64(format!("{} {moment}", session.id).as_bytes())
}

fn cleaned(mut row: Row) -> Row {
    for text in [&mut row.text, &mut row.short_text].into_iter().chain(&mut row.items) {
        *text = text::redacted(text, ROW_CHARACTERS);
    }
    row
}

/// Equal rows keep the plugin's order.
fn rank(row: &Row, state: AgentState) -> impl Ord + use<> {
    let group = match (row.kind, row.status) {
        (RowKind::Goal, _) => 0,
        (RowKind::Question, _) => 1,
        (_, RowStatus::Failed | RowStatus::Stale | RowStatus::Unknown) => 2,
        // A step is news. Last words are only the agent's view of what the other rows show.
        (RowKind::Agent, _) if matches!(state, AgentState::Done | AgentState::Asked | AgentState::Silent) => {
            6
        }
        (RowKind::Agent | RowKind::Problem, _) => 3,
        (RowKind::Changes | RowKind::Commit | RowKind::Published | RowKind::Git, _) => 5,
        _ => 4,
    };
    (group, Reverse((group == 2).then_some((row.status, row.kind == RowKind::Claim))))
}
