//! Turns an agent's marks for cut output into the one that plugins know.

use super::calls::both_streams;
use plugin_api::TEXT_LEFT_OUT;

/// Puts our mark in the place of each of these. In them `#` is a number and `*` the rest of the line.
pub fn replace_marks(mut text: String, marks: &[&str]) -> String {
    for mark in marks {
        let literals = mark.split(['#', '*']);
        let telling = literals.max_by_key(|literal| literal.len()).unwrap_or(mark);
        if memchr::memmem::find(text.as_bytes(), telling.as_bytes()).is_some() {
            text = replace(&text, mark);
        }
    }
    text
}

pub fn without_start(text: &str) -> String {
    format!("{TEXT_LEFT_OUT}\n{text}")
}

pub fn without_end(text: &str) -> String {
    both_streams(text, TEXT_LEFT_OUT)
}

fn replace(text: &str, mark: &str) -> String {
    let first = mark.split(['#', '*']).next().unwrap_or(mark);
    let (mut result, mut done) = (String::new(), 0);
    for (start, _) in text.match_indices(first) {
        let Some(rest) = after_mark(&text[start..], mark).filter(|_| start >= done) else { continue };
        result.push_str(&text[done..start]);
        result.push_str(if result.is_empty() || result.ends_with('\n') { "" } else { "\n" });
        result.push_str(TEXT_LEFT_OUT);
        result.push_str(if rest.is_empty() || rest.starts_with('\n') { "" } else { "\n" });
        done = text.len() - rest.len();
    }
    result + &text[done..]
}

fn after_mark<'a>(text: &'a str, mark: &str) -> Option<&'a str> {
    mark.chars().try_fold(text, |rest, wanted| match wanted {
        '#' => Some(rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == ','))
            .filter(|after| after.len() < rest.len()),
        '*' => Some(&rest[rest.find('\n').unwrap_or(rest.len())..]),
        _ => rest.strip_prefix(wanted),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_becomes_a_line_of_its_own_and_a_look_alike_stays() {
        let marked = |text: &str| {
            replace_marks(text.into(), &["…# bits cut…", "[Cut. See *"]).replace(TEXT_LEFT_OUT, "@")
        };
        assert_eq!(marked("a…1,200 bits cut…b\n…3 bits cut…"), "a\n@\nb\n@");
        assert_eq!(marked("[Cut. See /tmp/x]\nend"), "@\nend");
        assert_eq!(marked("…some bits cut…"), "…some bits cut…");
    }
}
