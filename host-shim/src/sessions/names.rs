use super::ids::distinct_start;
use crate::text;
use plugin_api::{Event, EventKind, PRIMARY};
use std::collections::{BTreeSet, HashMap};
use std::ops::Bound;

const MAX_NAME_CHARACTERS: usize = 24;

/// Short names for subagents' ids.
#[derive(Default)]
pub struct SourceNames {
    names: HashMap<String, String>,
    parents: HashMap<String, String>,
    ids: BTreeSet<String>,
    /// How many subagents of each parent have each name.
    namesakes: HashMap<(String, String), usize>,
}

impl SourceNames {
    pub fn observe(&mut self, event: &Event) {
        let id = match event.kind {
            EventKind::ChildStarted | EventKind::ChildEnded => {
                self.parents.entry(event.child.clone()).or_insert_with(|| event.location.source.clone());
                &event.child
            }
            EventKind::UserText if !event.is_primary() => &event.location.source,
            _ => return,
        };
        if !self.ids.contains(id) {
            self.ids.insert(id.clone());
        }
        if !event.title.is_empty() && !self.names.contains_key(id) {
            let name = text::one_line(&log_text::excerpt(&event.title, MAX_NAME_CHARACTERS));
            let parent = self.parents.get(id).map_or(PRIMARY, String::as_str).to_owned();
            let count = self.namesakes.entry((parent, name.clone())).or_default();
            *count += 1;
            self.names.insert(id.clone(), if *count == 1 { name } else { format!("{name} #{count}") });
        }
    }

    /// The agent's own name for a subagent, else the start of its id. A nested one has its parent's in
    /// front, because each parent names its children alike.
    pub fn name(&self, id: &str) -> String {
        let own = |id: &str| {
            let before = self.ids.range::<str, _>((Bound::Unbounded, Bound::Excluded(id))).next_back();
            let after = self.ids.range::<str, _>((Bound::Excluded(id), Bound::Unbounded)).next();
            let start =
                || text::one_line(distinct_start(id, [before, after].map(|id| id.map(String::as_str))));
            self.names.get(id).cloned().unwrap_or_else(start)
        };
        match self.parents.get(id).filter(|parent| *parent != PRIMARY) {
            Some(parent) => format!("{}/{}", own(parent), own(id)),
            None => own(id),
        }
    }

    /// Replaces the id in a leading `Subagent <id>: `.
    pub fn shorten(&self, entry_text: &str) -> String {
        match entry_text.strip_prefix("Subagent ").and_then(|rest| rest.split_once(": ")) {
            Some((id, rest)) if !id.contains(' ') => format!("Subagent {}: {rest}", self.name(id)),
            _ => entry_text.to_owned(),
        }
    }
}
