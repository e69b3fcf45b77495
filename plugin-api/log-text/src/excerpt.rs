//! Outside text, made fit to store or show.

use crate::redact;
use std::borrow::Cow;

/// Far more than any excerpt keeps.
const MAX_READ_BYTES: usize = 16 << 10;

/// Output as a terminal would have shown it: no colours, and a redrawn line as lines.
pub fn plain(output: &str) -> Cow<'_, str> {
    if memchr::memchr2(0x1b, b'\r', output.as_bytes()).is_none() {
        return Cow::Borrowed(output);
    }
    strip_ansi_escapes::strip_str(output.replace("\r\n", "\n").replace('\r', "\n").replace('\t', " ")).into()
}

/// At most `max` characters on one line. Redacts first, because a cut secret is not recognized.
pub fn excerpt(text: &str, max: usize) -> String {
    // Escapes go first, because a colour change inside a secret would hide it from the rules.
    let text = plain(head(text, MAX_READ_BYTES));
    let text = redact(&text);
    let is_one_line = text.bytes().all(|byte| matches!(byte, b' '..=b'~')) && !text.contains("  ");
    if is_one_line {
        return clip(text.trim(), max);
    }
    let mut line = String::with_capacity(text.len().min(max * 4));
    for word in text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty()) {
        line.extend([if line.is_empty() { "" } else { " " }, word]);
        if line.len() > max * 4 {
            break;
        }
    }
    if line.len() <= max { line } else { clip(&line, max) }
}

/// Up to `max` bytes from the start. The last word is whole, so that a secret in it is still recognized.
pub(crate) fn head(text: &str, max: usize) -> &str {
    let kept = &text[..text.floor_char_boundary(max)];
    if kept.len() == text.len() {
        text
    } else {
        kept.rsplit_once(char::is_whitespace).map_or(kept, |(words, _)| words)
    }
}

/// Cuts between words where it can.
pub fn clip(text: &str, max: usize) -> String {
    if text.len() <= max || text.chars().nth(max).is_none() {
        return text.to_owned();
    }
    let kept = &text[..text.char_indices().nth(max.saturating_sub(1)).map_or(0, |(index, _)| index)];
    let kept =
        kept.rfind(' ').filter(|space| *space > kept.len() * 2 / 3).map_or(kept, |space| &kept[..space]);
    format!("{}…", kept.trim_end_matches([',', ';', ':', ' ']))
}
