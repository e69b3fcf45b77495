//! Finds one session, or all.

use super::scope::{Nearness, Neighbourhood, Scope};
use super::shelves::{self, Identified, Sighting};
use crate::Folders;
use crate::sessions::agents::Agent;
use crate::sessions::error::SessionError;
use crate::sessions::ids::short_ids;
use crate::sessions::process::Process;
use crate::sessions::session::Session;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::time::Duration;

const AMBIGUOUS_IDS_SHOWN: usize = 5;
/// After `/clear`, an agent may write to the old log this long after it has begun the new one.
const PARTING: Duration = Duration::from_secs(3);

/// The session with this path, id or unique start of an id, in any directory. A start that is unique
/// among the project's sessions is enough.
pub fn find(folders: &Folders, query: &str) -> Result<Session, SessionError> {
    let path = folders.project.join(query);
    if query.contains('/') || path.is_file() {
        return Session::open(&path);
    }
    let own_id = Agent::ALL
        .iter()
        .find_map(|agent| query.strip_prefix(agent.name())?.strip_prefix('-'))
        .unwrap_or(query);
    let (candidates, errors) = shelves::candidates(folders, None);
    let named = candidates.into_iter().filter(|candidate| !query.is_empty() && candidate.may_have_id(own_id));
    let (mut primaries, mut others) = (Vec::new(), Vec::new());
    for candidate in named {
        let path = candidate.path().to_owned();
        match candidate.identify() {
            Identified::Primary(sighting) => primaries.push(sighting),
            Identified::Subagent(session) => others.push(session),
            Identified::NotYet => others.extend(Session::open(&path)),
            Identified::Foreign => {}
        }
    }
    let primaries = joined(primaries.into_iter());
    let primary_count = primaries.len();
    let all = primaries.into_iter().map(|sighting| sighting.session).chain(others);
    let mut around = Neighbourhood::of(&folders.project);
    // Lists show no subagents, and often only the project's sessions.
    let mut rank = |index: usize, session: &Session| {
        let is_exact = session.id == query || session.own_id() == query;
        (!is_exact, index >= primary_count, around.nearness(&session.directory) == Nearness::Elsewhere)
    };
    let starts_so = |(_, session): &(usize, Session)| {
        session.id.starts_with(query) || session.own_id().starts_with(query)
    };
    let mut matches: Vec<_> =
        all.enumerate().filter(starts_so).map(|(index, session)| (rank(index, &session), session)).collect();
    let best = matches.iter().map(|(rank, _)| *rank).min();
    matches.retain(|(rank, _)| Some(*rank) == best);
    match &matches[..] {
        [] => Err(errors.into_iter().next().unwrap_or_else(|| SessionError::NotFound(query.to_owned()))),
        [(_, session)] | [((false, ..), session), ..] => Ok(Session {
            path: session.path.canonicalize().unwrap_or(session.path.clone()),
            ..session.clone()
        }),
        _ => {
            let mut ids = short_ids(&matches.iter().map(|(_, session)| session).collect::<Vec<_>>());
            ids.truncate(AMBIGUOUS_IDS_SHOWN);
            Err(SessionError::Ambiguous { query: query.to_owned(), ids })
        }
    }
}

/// The newest session of the project's directory, else of its work tree, else of its repository.
pub fn newest(folders: &Folders) -> Option<Session> {
    let mut around = Neighbourhood::of(&folders.project);
    let (candidates, _) = shelves::candidates(folders, Some(around.trees()));
    let mut best: Option<(Nearness, Sighting)> = None;
    for candidate in candidates {
        let lag = |(_, best): &(Nearness, Sighting)| best.modified.duration_since(candidate.modified()).ok();
        let is_as_new = best.as_ref().and_then(lag).is_some_and(|lag| lag <= PARTING);
        let nearest = best.as_ref().map_or(Nearness::Elsewhere, |(nearness, _)| *nearness);
        if nearest == Nearness::Here && !is_as_new {
            break;
        }
        let Some(sighting) = candidate.identify().primary() else { continue };
        let nearness = around.nearness(&sighting.session.directory);
        let has_replaced = |(_, best): &(Nearness, Sighting)| {
            best.session.agent == sighting.session.agent
                && Process::of(&best.session) == Process::Gone
                && matches!(Process::of(&sighting.session), Process::Alive { .. })
        };
        if nearness < nearest || nearness == nearest && is_as_new && best.as_ref().is_some_and(has_replaced) {
            best = Some((nearness, sighting));
        }
    }
    best.map(|(_, sighting)| sighting.session)
}

/// Newest first; for the project, nearest first. Also says which stores cannot be read.
pub fn sightings(folders: &Folders, scope: Scope) -> (Vec<Sighting>, Vec<SessionError>) {
    let mut around = (scope == Scope::Project).then(|| Neighbourhood::of(&folders.project));
    let (candidates, errors) = shelves::candidates(folders, around.as_ref().map(Neighbourhood::trees));
    let mut found = joined(candidates.into_iter().filter_map(|candidate| candidate.identify().primary()));
    if let Some(around) = &mut around {
        found.retain(|sighting| around.nearness(&sighting.session.directory) != Nearness::Elsewhere);
        found.sort_by_cached_key(|sighting| around.nearness(&sighting.session.directory));
    }
    (found, errors)
}

/// One for each session, in the place of its first.
fn joined(sightings: impl Iterator<Item = Sighting>) -> Vec<Sighting> {
    let (mut found, mut places) = (Vec::<Sighting>::new(), HashMap::<String, usize>::new());
    for sighting in sightings {
        match places.entry(sighting.session.id.clone()) {
            Entry::Occupied(place) => found[*place.get()].join(sighting),
            Entry::Vacant(place) => {
                place.insert(found.len());
                found.push(sighting);
            }
        }
    }
    found
}
