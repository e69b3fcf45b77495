//! How much of a text an event carries.

use plugin_api::TEXT_LEFT_OUT;

/// Of a command's output, in whose middle a failure can stand.
pub const MAX_OUTPUT_BYTES: usize = 4 << 20;
/// Of any other text.
pub const MAX_TEXT_BYTES: usize = 64 << 10;

/// Keeps a quarter of `max` from the start and the rest from the end. Cuts between lines, or else
/// words, so that no secret is left as a piece too short to recognize.
pub fn keep_ends(text: &mut String, max: usize) {
    if text.len() <= max {
        return;
    }
    let head = &text[..text.floor_char_boundary(max / 4)];
    let tail = &text[text.ceil_char_boundary(text.len() - max / 4 * 3)..];
    let head = &head[..head.rfind('\n').or(head.rfind(' ')).unwrap_or(0)];
    let tail = &tail[tail.trim_end().find('\n').or(tail.find(' ')).map_or(tail.len(), |index| index + 1)..];
    *text = format!("{head}\n{TEXT_LEFT_OUT}\n{tail}");
}
