//! The lines that an edit means to change, from its call.

use crate::sessions::agents::format::{Output, PlannedEdit};
use crate::sessions::json::Object;
use crate::sessions::paths;

/// What the agents call the text that is replaced, and the text that replaces it.
const KEYS: [(&str, &str); 4] = [
    ("old_string", "new_string"),
    ("oldString", "newString"),
    ("old_str", "new_str"),
    ("oldText", "newText"),
];

/// For a call that replaces text in one file, once or for each of its `edits`.
pub fn plan_replacements(call_id: &str, arguments: &Object, out: &mut Output) {
    let mut diff = String::new();
    add_hunk(arguments, &mut diff);
    arguments.get("edits").objects().for_each(|edit| add_hunk(&edit, &mut diff));
    if !diff.is_empty() {
        out.edits.push(PlannedEdit { call_id: call_id.into(), path: None, diff });
    }
}

fn add_hunk(edit: &Object, diff: &mut String) {
    let Some((old, new)) = KEYS.into_iter().find(|(old, _)| edit.get(old).is_string()) else { return };
    diff.push_str("@@\n");
    for (sign, key) in [("-", old), ("+", new)] {
        diff.extend(edit.get(key).text().lines().flat_map(|line| [sign, line, "\n"]));
    }
}

/// For each file that a patch of OpenAI's format updates.
pub fn plan_patch(call_id: &str, patch: &str, directory: &str, out: &mut Output) {
    for section in patch.split("\n*** ").filter_map(|section| section.strip_prefix("Update File: ")) {
        let Some((path, diff)) = section.split_once('\n') else { continue };
        let path = Some(paths::resolve(directory, path.trim()));
        out.edits.push(PlannedEdit { call_id: call_id.into(), path, diff: diff.into() });
    }
}
