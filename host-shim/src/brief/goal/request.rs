//! Finds what a person asks for among all that they pasted.

use crate::text::head;

/// Of a longer prompt only the start is read.
const PROMPT_BYTES: usize = 64 << 10;
/// Far more than is shown, so that redaction sees whole secrets.
const REQUEST_BYTES: usize = 2000;
/// Up to this length, a line may introduce a document or be the question about a paste.
const SHORT_BYTES: usize = 160;
/// A longer prompt is mostly pasted.
const TYPED_BYTES: usize = 400;

/// Not yet redacted. Line breaks stay, because some secrets are known by them.
pub(super) fn of(prompt: &str) -> String {
    let prompt = head(prompt.trim(), PROMPT_BYTES);
    let lines = prose(prompt);
    if let Some(title) = title(&lines) {
        return head(title, REQUEST_BYTES).into();
    }
    let words: Vec<&str> = lines.iter().map(|line| heading(line).unwrap_or(line)).collect();
    let whole = if words.is_empty() { prompt.to_owned() } else { words.join("\n") };
    let is_question = |line: &str| line.len() <= SHORT_BYTES && line.ends_with(['?', '？']);
    let is_sentence = |line: &str| {
        line.len() <= SHORT_BYTES && line.chars().all(|c| c.is_alphabetic() || " ,.'’!?".contains(c))
    };
    let stands_apart = |line: &str| {
        prompt.lines().rev().nth(1).is_some_and(|above| above.trim().is_empty()) && prompt.ends_with(line)
    };
    let asks_about_output =
        |line| is_terminal_output(prompt) && (is_question(line) || is_sentence(line) && stands_apart(line));
    match words[..] {
        // A paste, and then what they want to know about it.
        [first, .., last]
            if asks_about_output(last)
                || whole.len() > TYPED_BYTES && is_question(last) && !is_question(first) =>
        {
            format!("{last}\n{}", head(&whole[..whole.len() - last.len()], REQUEST_BYTES))
        }
        _ => head(&whole, REQUEST_BYTES).into(),
    }
}

/// Whether it begins with a shell's prompt.
pub(super) fn is_terminal_output(text: &str) -> bool {
    ["$ ", "% ", "❯ ", "➜ "].iter().any(|prompt| text.starts_with(prompt))
}

/// The lines that are neither code, quotation, rule nor attachment.
fn prose(prompt: &str) -> Vec<&str> {
    let mut in_code = false;
    let lines = prompt.lines().filter_map(|line| {
        let is_diff = line.starts_with(['+', '-']) && line[1..].starts_with("   ");
        let line = without_attachments(line);
        let was_in_code = in_code;
        in_code ^= line.matches("```").count() % 2 == 1;
        let is_tag = line.starts_with('<') && line.ends_with('>');
        let is_pasted = was_in_code || line.starts_with("```") || line.starts_with("> ") || is_tag || is_diff;
        (!is_pasted && line.contains(char::is_alphanumeric)).then_some(line)
    });
    lines.collect()
}

/// Agents put a mark such as `[Image #1]` where something was attached.
fn without_attachments(line: &str) -> &str {
    let is_mark = |(mark, _): &(&str, &str)| mark.starts_with("Image") || mark.starts_with("Pasted");
    let mut line = line.trim();
    while let Some((_, rest)) = line.strip_prefix('[').and_then(|rest| rest.split_once(']')).filter(is_mark) {
        line = rest.trim_start();
    }
    line
}

fn heading(line: &str) -> Option<&str> {
    line.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' ').map(str::trim)
}

/// A pasted plan or issue says in its title what it is for, and the line before it does not.
fn title<'a>(lines: &[&'a str]) -> Option<&'a str> {
    let introduces = lines.first()?.len() <= SHORT_BYTES / 2 && lines[0].ends_with([':', '：']);
    let title = heading(lines.get(usize::from(introduces))?)?;
    let title =
        title.split_once(": ").filter(|(label, _)| label.ends_with("Plan")).map_or(title, |(_, rest)| rest);
    // One word, such as "Context", only names a section.
    (title.contains(' ') || !title.is_ascii() && title.chars().count() > 4).then_some(title)
}

#[cfg(test)]
mod tests {
    use super::of;

    #[test]
    fn what_was_pasted_gives_way_to_what_was_asked() {
        let trace = "at checkout (cart.js:12)\n".repeat(30);
        for (prompt, start) in [
            ("Carry out this plan:\n\n# Plan: Round fares down\n\n## Context\nLong.", "Round fares down"),
            ("Setze das um:\r\n\r\n## Preise abrunden\r\nText", "Preise abrunden"),
            ("## Task\nRound fares down", "Task\nRound fares down"),
            ("```\nTypeError: x\n```\nFix this crash", "Fix this crash"),
            ("> All tests pass\n\nNo, the cart test fails", "No, the cart test fails"),
            ("[Image #1] [Image #2] Align the logo", "Align the logo"),
            (&format!("{trace}Why does checkout crash?"), "Why does checkout crash?\nat checkout"),
            ("$ make\nerror: no rule\n\nMend the build, please", "Mend the build, please\n$ make"),
            ("❯ make\nConnection reset by peer", "❯ make"),
            ("```\nonly code\n```", "```\nonly code"),
        ] {
            assert!(of(prompt).starts_with(start), "{:?}", of(prompt));
        }
        assert_eq!(of("Do this:\n# Round fares down\nStep one."), "Round fares down");
    }
}
