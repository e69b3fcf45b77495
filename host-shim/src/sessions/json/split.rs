//! Finds the records in a line that is not simply one JSON object.

use serde::de::IgnoredAny;

/// How often to look for a whole record behind a torn one.
const RESYNC_TRIES: usize = 64;

/// Without a BOM, NUL bytes and white space at its ends.
pub fn trim(line: &str) -> &str {
    line.trim_matches(|c: char| c.is_ascii_whitespace() || c == '\0' || c == '\u{FEFF}')
}

/// The whole objects in `line`, and whether anything else was there.
pub fn split(line: &str) -> (Vec<&str>, bool) {
    let (mut records, rest) = leading_objects(line);
    if rest.is_empty() {
        return (records, false);
    }
    // A writer that died in mid-record leaves the next one glued on. A nested object can also end a
    // torn line, but no reader knows its type.
    let starts = rest.match_indices("{\"").map(|(start, _)| start).filter(|&start| start > 0);
    let glued = starts
        .take(RESYNC_TRIES)
        .map(|start| leading_objects(&rest[start..]))
        .find(|(_, rest)| rest.is_empty());
    records.extend(glued.into_iter().flat_map(|(records, _)| records));
    (records, true)
}

/// Whether a line that has no newline yet holds only whole records.
pub fn is_whole(line: &str) -> bool {
    trim(line).ends_with('}') && leading_objects(line).1.is_empty()
}

fn leading_objects(text: &str) -> (Vec<&str>, &str) {
    let (mut records, mut rest) = (Vec::new(), trim(text));
    while rest.starts_with('{') {
        let mut stream = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
        let Some(Ok(_)) = stream.next() else { break };
        let (record, after) = rest.split_at(stream.byte_offset());
        records.push(record);
        rest = trim(after);
    }
    (records, rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_records_are_found_around_damage() {
        assert_eq!(split("\u{FEFF}{\"a\":1}\0\0 {\"b\":2}\r"), (vec!["{\"a\":1}", "{\"b\":2}"], false));
        assert_eq!(split("{\"a\":{\"x\":1},\"to{\"b\":2}"), (vec!["{\"b\":2}"], true));
        assert_eq!(split("{\"a\":1} trailing"), (vec!["{\"a\":1}"], true));
        assert_eq!(split("[1]"), (vec![], true));
    }
}
