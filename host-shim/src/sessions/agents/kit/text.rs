//! Picks values out of the texts that agents write for their models.

/// The text between `<tag>`, which may have attributes, and the last `</tag>`.
pub fn tagged<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    let opening = format!("<{tag}");
    let mut rests = text.match_indices(&opening).map(|(start, _)| &text[start + opening.len()..]);
    let (_, rest) = rests.find(|rest| rest.starts_with(['>', ' ']))?.split_once('>')?;
    Some(rest.rsplit_once(&format!("</{tag}>")).map_or(rest, |(inner, _)| inner).trim())
}

/// The integer that follows `prefix`.
pub fn number_after(text: &str, prefix: &str) -> Option<i32> {
    let rest = text.split_once(prefix)?.1.trim_start();
    rest[..rest.find(|c: char| !c.is_ascii_digit() && c != '-').unwrap_or(rest.len())].parse().ok()
}

/// The start of a text, in which to look for what an agent says about it.
pub fn opening(text: &str) -> &str {
    &text[..text.floor_char_boundary(300)]
}

/// The text without its last line, and that line.
pub fn last_line(text: &str) -> (&str, &str) {
    let text = text.trim_end();
    text.rsplit_once('\n').unwrap_or(("", text))
}

/// Whether a version such as `2.1.358` is this one or later.
pub fn is_at_least(version: &str, least: &[u32]) -> bool {
    version.split(['.', '-']).map_while(|part| part.parse::<u32>().ok()).ge(least.iter().copied())
}
