//! Makes untrusted text safe to show.

/// Removes terminal escapes, control characters and direction overrides. Line breaks stay, and a
/// tab becomes a space.
pub fn sanitize(text: &str) -> String {
    let text = text.replace('\t', " ");
    let text = if text.contains('\x1b') { strip_ansi_escapes::strip_str(&text) } else { text };
    text.chars().filter(|&c| c == '\n' || !is_unsafe(c)).collect()
}

/// Like [`sanitize`], with each run of white space as one space.
pub fn one_line(text: &str) -> String {
    let is_plain = |c: char| matches!(c, ' '..='~') || !c.is_whitespace() && !is_unsafe(c);
    if text.chars().all(is_plain) && !text.contains("  ") {
        return text.trim().to_owned();
    }
    sanitize(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The first `max` characters, with an ellipsis for the last if there were more.
pub fn clip(text: &str, max: usize) -> String {
    match text.chars().nth(max) {
        Some(_) => text.chars().take(max.saturating_sub(1)).chain(['…']).collect(),
        None => text.to_owned(),
    }
}

/// The start of `text`, at most `bytes` long.
#[doc(hidden)]
pub fn head(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// Like [`one_line`] and [`clip`], and without secrets.
#[doc(hidden)]
pub fn redacted(text: &str, max: usize) -> String {
    // Sanitizing goes first, because a hidden character inside a secret would hide it from the rules.
    log_text::excerpt(&sanitize(text), max)
}

/// Whether each word of a filter is in one of the texts, in any case.
#[doc(hidden)]
pub fn has_words<'a>(texts: impl Iterator<Item = &'a str>, filter: &str) -> bool {
    let all = texts.collect::<Vec<_>>().join(" ").to_lowercase();
    filter.to_lowercase().split_whitespace().all(|word| all.contains(word))
}

/// Such as `1 file` or `2 files`.
#[doc(hidden)]
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Whether a terminal would act on the character instead of showing it.
pub fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{061C}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FEFF}')
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    #[test]
    fn escapes_go_with_their_arguments() {
        let text = "\x1b[31mred\x1b[0m \x1b]0;title\x07and\u{202E}\u{9b} 日本\r\n\tx";
        assert_eq!(sanitize(text), "red and 日本\n x");
        assert_eq!(one_line(text), "red and 日本 x");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn no_display_text_holds_a_control_character(text in "([\\x00-\\xa0]|\\x1b[\\[\\]P]|[\u{2028}-\u{202e}]|.){0,60}") {
            prop_assert!(!one_line(&text).chars().any(is_unsafe));
            prop_assert!(!sanitize(&text).chars().any(|c| c.is_control() && c != '\n'));
        }
    }
}
