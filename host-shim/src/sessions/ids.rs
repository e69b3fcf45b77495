//! Short forms of ids. Some agents' ids begin with the time, so many share their first characters.

use super::session::Session;

const MIN_CHARACTERS: usize = 8;
/// By how much an id with no hyphen to stop at grows.
const STEP: usize = 4;

/// For each session, a start of its id that no other here has, and that [`find`](super::find) takes.
pub fn short_ids(sessions: &[&Session]) -> Vec<String> {
    let mut sorted: Vec<&str> = sessions.iter().map(|session| session.own_id()).collect();
    sorted.sort_unstable();
    let short = |session: &&Session| {
        let id = session.own_id();
        let index = sorted.partition_point(|other| *other < id);
        let neighbours = [index.checked_sub(1), Some(index + 1)].map(|index| sorted.get(index?).copied());
        // Two agents' sessions differ by the agent's name.
        if neighbours[1] == Some(id) { session.id.clone() } else { distinct_start(id, neighbours).to_owned() }
    };
    sessions.iter().map(short).collect()
}

/// The shortest start, up to a hyphen if it can be, that the ids next to it in order do not have.
pub fn distinct_start<'a>(id: &'a str, neighbours: [Option<&str>; 2]) -> &'a str {
    let at_hyphens = id.match_indices('-').map(|(index, _)| index).filter(|index| *index >= MIN_CHARACTERS);
    let first = id.find('_').map_or(0, |index| index + 1) + MIN_CHARACTERS;
    let by_steps = (first..id.len()).step_by(STEP).filter(|_| !id.contains('-'));
    let mut starts = at_hyphens.chain(by_steps).filter_map(|length| id.get(..length));
    starts.find(|start| !neighbours.iter().flatten().any(|other| other.starts_with(start))).unwrap_or(id)
}
