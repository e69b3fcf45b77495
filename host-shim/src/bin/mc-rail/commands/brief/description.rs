//! The brief as a pull request's description.

use crate::commands::markdown::{inline, mark, typed};
use host_shim::brief::{AgentState, Brief};
use plugin_api::{Row, RowKind, RowStatus, TestStanding};
use std::path::Path;

const MAX_LINES: usize = 30;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    Changes,
    Commits,
    Verified,
    NotVerified,
    Open,
}

const SECTIONS: [(Section, &str); 5] = [
    (Section::Changes, "Changes"),
    (Section::Commits, "Commits"),
    (Section::Verified, "Verified"),
    (Section::NotVerified, "Not verified"),
    (Section::Open, "Open"),
];

pub fn of(brief: &Brief) -> String {
    let projects = [&*brief.directory, &brief.session.directory];
    let markdown = |text: &str| inline(&within_project(text, &projects));
    let request = |text: &str| typed(&within_project(text, &projects));
    // A row may list fewer items than it counts, so a cut list ends with the row's own total.
    let (mut lists, mut totals) = (SECTIONS.map(|_| Vec::new()), SECTIONS.map(|_| None));
    for row in &brief.rows {
        let Some(section) = section_of(row, brief.state) else { continue };
        let list = &mut lists[section as usize];
        match section {
            Section::Changes | Section::Commits
                if !row.items.is_empty() && row.kind != RowKind::Published =>
            {
                list.extend(row.items.iter().map(|item| markdown(item)));
                totals[section as usize] = Some(markdown(&row.short_text)).filter(|total| !total.is_empty());
            }
            Section::Changes | Section::Commits => list.push(markdown(&row.text)),
            _ => list.push(format!("{}{}", mark(row), markdown(&row.text))),
        }
    }
    if brief.tests == TestStanding::None {
        lists[Section::NotVerified as usize].insert(0, "No test run is in the session's log.".into());
    }
    if matches!(brief.state, AgentState::Working | AgentState::Blocked) {
        lists[Section::Open as usize].push("The agent has not finished.".into());
    }

    let mut text = match brief.goal() {
        "" => "**Goal:** none is in the session's log.\n".into(),
        goal => format!("**Goal:** {}\n", request(goal)),
    };
    // The last request alone seldom explains a long session's changes.
    let first = brief.first_goal.as_ref().filter(|_| brief.row(RowKind::Changes).is_some());
    text.extend(first.map(|first| format!("\n**Began with:** {}\n", request(first))));
    let shares = share(lists.each_ref().map(Vec::len), MAX_LINES - text.lines().count());
    for ((section, title), room) in SECTIONS.into_iter().zip(shares).filter(|(_, room)| *room > 0) {
        let list = &mut lists[section as usize];
        if list.len() > room {
            // A pull request or a push is the end of the story, and must not be what is cut.
            if section == Section::Commits {
                let is_published = |row: &&Row| row.kind == RowKind::Published && row.status <= RowStatus::Ok;
                list.rotate_right(brief.rows.iter().filter(is_published).count());
            }
            let more = list.drain(room - 1..).count();
            let total = totals[section as usize].as_ref();
            list.push(total.map_or(format!("… and {more} more"), |total| format!("… in all, {total}")));
        }
        text += &format!("\n### {title}\n");
        text.extend(list.iter().map(|item| format!("- {item}\n")));
    }
    text
}

/// `None` for the goal, and for the agent's own words, which nobody has checked.
fn section_of(row: &Row, state: AgentState) -> Option<Section> {
    Some(match (row.kind, row.status) {
        (RowKind::Goal, _) => return None,
        (RowKind::Agent, RowStatus::Info) if state != AgentState::Cancelled => return None,
        (_, RowStatus::Failed) | (RowKind::Agent | RowKind::Question | RowKind::Problem, _) => Section::Open,
        (RowKind::Changes, _) => Section::Changes,
        (RowKind::Commit | RowKind::Published, RowStatus::Ok | RowStatus::Info) => Section::Commits,
        (RowKind::Commit | RowKind::Published, _) | (RowKind::Git, RowStatus::Info) => Section::Open,
        (_, RowStatus::Ok) => Section::Verified,
        _ => Section::NotVerified,
    })
}

/// How many of `lines` each list gets. They take turns, those that tell what is wrong first.
fn share(lengths: [usize; 5], lines: usize) -> [usize; 5] {
    let headings = 2 * lengths.iter().filter(|&&length| length > 0).count();
    let (mut shares, mut left) = ([0; 5], lines - headings);
    for round in 0..lines {
        for (share, length) in shares.iter_mut().zip(lengths).rev() {
            if left > 0 && round < length {
                *share += 1;
                left -= 1;
            }
        }
    }
    shares
}

/// Makes the project's paths relative, and leaves only the last name of any other absolute path.
fn within_project(text: &str, projects: &[&Path]) -> String {
    let is_edge = |c: char| c.is_whitespace() || "\"'`“”‘’()[]<>,;=@".contains(c);
    let shorten = |piece: &str| {
        let word = piece.trim_end_matches(is_edge);
        let path = word.strip_prefix("file://").unwrap_or(word);
        // One slash makes a command such as /review.
        let is_absolute = path.starts_with("~/") || path.starts_with('/') && path.matches('/').count() > 1;
        if !is_absolute && !path.starts_with("../") {
            return piece.to_owned();
        }
        let inside =
            |project: &&Path| Path::new(path).strip_prefix(project).ok().filter(|_| project.is_absolute());
        let short = match projects.iter().find_map(inside) {
            Some(rest) if rest.as_os_str().is_empty() => ".".into(),
            Some(rest) => rest.display().to_string(),
            None => format!("…/{}", Path::new(path).file_name().unwrap_or_default().display()),
        };
        short + &piece[word.len()..]
    };
    text.split_inclusive(is_edge).map(shorten).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_path_tells_of_the_machine() {
        let text = "/review /home/ann/shop/cart.py (see ~/notes/plan.md, \"/etc/app/conf\") at https://example.com/a/b";
        assert_eq!(
            within_project(text, &[Path::new(""), Path::new("/home/ann/shop")]),
            "/review cart.py (see …/plan.md, \"…/conf\") at https://example.com/a/b"
        );
    }

    #[test]
    fn long_lists_share_the_lines_and_short_ones_stay_whole() {
        assert_eq!(share([500, 90, 40, 40, 40], 29), [3, 4, 4, 4, 4]);
        assert_eq!(share([500, 2, 1, 0, 12], 29), [9, 2, 1, 0, 9]);
    }
}
