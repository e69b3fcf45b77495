//! Markdown in which no text from a log becomes markup, a link or a mention.

use plugin_api::{Row, RowKind, RowStatus};

/// What stands before a row of the brief.
pub fn mark(row: &Row) -> &'static str {
    match row.status {
        _ if row.kind == RowKind::Question => "❓ ",
        RowStatus::Ok => "✅ ",
        RowStatus::Failed => "❌ ",
        RowStatus::Stale | RowStatus::Unknown => "⚠️ ",
        _ => "",
    }
}

pub fn inline(text: &str) -> String {
    let mut words: Vec<String> = text.split(' ').map(word).collect();
    // These open a nested list.
    if let Some(first) = words.first_mut()
        && let Some(index) = first
            .find(|c: char| !c.is_ascii_digit())
            .filter(|&index| first[index..].starts_with(['.', ')', '-', '+']))
    {
        first.insert(index, '\\');
    }
    words.join(" ")
}

/// For a person's words in mid-line. What they marked as code stays code, in which nothing is markup.
pub fn typed(text: &str) -> String {
    let pieces: Vec<&str> = text.split('`').collect();
    let is_paired = pieces.len() % 2 == 1 && !text.contains("``");
    let plain = |text: &str| text.split(' ').map(word).collect::<Vec<_>>().join(" ");
    if !is_paired {
        return plain(text);
    }
    let piece = |(index, piece)| if index % 2 == 1 { format!("`{piece}`") } else { plain(piece) };
    // Two spans that touch become one.
    pieces.into_iter().enumerate().map(piece).collect::<String>().replace("``", "")
}

/// Paths and names read best as code, which is also the one way to keep a host from linking them.
fn word(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "/_.-:@+=#?%~…".contains(c);
    let mut out = String::new();
    let mut rest = word;
    while !rest.is_empty() {
        let (run, after) = rest.split_at(rest.find(|c| !is_plain(c)).unwrap_or(rest.len()));
        let name = run.trim_end_matches(['.', ':', '?', '…']);
        let has_extension =
            name.rsplit_once('.').is_some_and(|(_, end)| end.starts_with(char::is_alphabetic));
        let humps = name
            .as_bytes()
            .windows(2)
            .filter(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
        if has_extension
            || humps.count() > 1
            || name.contains(['/', '_', '@', '#', '~'])
            || name.starts_with(':')
        {
            out += &format!("`{name}`{}", &run[name.len()..]);
        } else {
            out += run;
        }
        let mut after = after.chars();
        if let Some(other) = after.next() {
            out.extend("\\`*[]<>&|$!".contains(other).then_some('\\'));
            out.push(other);
        }
        rest = after.as_str();
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_person_marked_as_code_stays_code() {
        assert_eq!(
            typed("1. Run `make <all>` in `src`/app, *now*"),
            r"1. Run `make <all>` in `src/app`, \*now\*"
        );
        assert_eq!(typed("a ` <b>"), r"a \` \<b\>");
    }

    #[test]
    fn names_become_code_and_markup_stays_text() {
        for (text, markdown) in [
            (
                "Tests fail: test_a (1 of 3) after editing src/a.py.",
                "Tests fail: `test_a` (1 of 3) after editing `src/a.py`.",
            ),
            (
                "ask @team about #12, see https://example.com/x",
                "ask `@team` about `#12`, see `https://example.com/x`",
            ),
            ("**bold** <b> ![i](u) `c` a|b &amp;", r"\*\*bold\*\* \<b\> \!\[i\](u) \`c\` a\|b \&amp;"),
            ("1. first of 2.5", r"1\. first of 2.5"),
            ("TestSumOfParts in ~/a ~~x~~ on GitHub", "`TestSumOfParts` in `~/a` `~~x~~` on GitHub"),
            ("- nested", r"\- nested"),
            ("# title", "`#` title"),
        ] {
            assert_eq!(inline(text), markdown);
        }
    }
}
