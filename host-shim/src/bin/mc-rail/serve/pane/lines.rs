//! Entries as the plain text that the stock pane shows, and how many of them it has already.
//!
//! No two lines of a session are equal. Mission Control drops one that equals a recent one, and the
//! newest line in its pane is all that tells where to go on.

use host_shim::rail::kit::{Clock, look};
use host_shim::sessions::SourceNames;
use host_shim::text::{clip, one_line};
use plugin_api::{Entry, EntryKind};
use std::cmp::Reverse;
use std::collections::HashMap;

/// Mission Control takes 600, after a redaction of its own that can lengthen a line.
pub const MAX_CHARACTERS: usize = 560;
const ROOM_FOR_STAMP: usize = 48;
/// What that redaction leaves.
const REDACTED: &str = "<redacted>";
const ALARM: &str = "!!";
/// An entry as a summary log keeps it for Mission Control.
const SAVED_CHARACTERS: usize = 600;

pub struct Line {
    pub text: String,
    pub kind: EntryKind,
    /// As the pane has it if it was made before we served it.
    unadorned: String,
}

#[derive(Default)]
pub struct Lines {
    pub all: Vec<Line>,
    counts: HashMap<String, u32>,
    last_time_ms: i64,
}

impl Lines {
    pub fn add(&mut self, entry: &Entry, names: &SourceNames) {
        let plain = one_line(&entry.text);
        let mut words = clip(&names.shorten(&plain), MAX_CHARACTERS - ROOM_FOR_STAMP);
        let symbol = if entry.kind == EntryKind::Warning {
            words = format!("WARNING: {}", words.replacen("Warning: ", "", 1));
            ALARM
        } else {
            look::entry(entry.kind).0.trim()
        };
        let time = Clock::at(entry.time_ms).map(|time| {
            let before = Clock::at(std::mem::replace(&mut self.last_time_ms, entry.time_ms));
            let is_new_day = before.is_some_and(|before| before.date() != time.date());
            if is_new_day { format!("{} {}", time.day(), time.minute()) } else { time.minute() }
        });
        let stamp = format!("{symbol} {}", time.unwrap_or_default());
        let again = match self
            .counts
            .entry(format!("{stamp} {words}"))
            .and_modify(|count| *count += 1)
            .or_insert(1)
        {
            1 => String::new(),
            2 => "(again)".into(),
            count => format!("(again, {count})"),
        };
        let unadorned = plain.chars().take(SAVED_CHARACTERS).collect();
        self.all.push(Line {
            text: one_line(&format!("{stamp} {again} {words}")),
            kind: entry.kind,
            unadorned,
        });
    }

    pub fn last_time_ms(&self) -> i64 {
        self.last_time_ms
    }

    /// Splits at the newest of our lines in the pane: the lines that it lacks, and what it shows after that one.
    pub fn beyond<'a>(&self, shown: &'a [String]) -> (&[Line], &'a [String]) {
        let mut ends = (1..=shown.len()).rev();
        let (have, end) =
            ends.find_map(|end| Some((self.count_through(&shown[..end])?, end))).unwrap_or_default();
        (&self.all[have..], &shown[end..])
    }

    /// How many lines there are up to the last of `shown`, if that is one of ours.
    fn count_through(&self, shown: &[String]) -> Option<usize> {
        let newest = shown.last()?;
        if let Some(index) = self.all.iter().rposition(|line| line.text == *newest) {
            return Some(index + 1);
        }
        // A likeness can fit several lines, so those before it decide. In doubt, repeating beats losing.
        let run = |count: usize| {
            let pairs = self.all[..count].iter().rev().zip(shown.iter().rev());
            pairs.take_while(|(line, shown)| line.resembles(shown)).count()
        };
        let (length, Reverse(count)) =
            (1..=self.all.len()).map(|count| (run(count), Reverse(count))).max()?;
        (length > 0).then_some(count)
    }
}

impl Line {
    /// Whether this is the line, from before we served the pane, from another time zone, or redacted.
    fn resembles(&self, shown: &str) -> bool {
        match (shown.split_once(REDACTED), shown.rsplit_once(REDACTED)) {
            _ if shown == self.unadorned => true,
            (Some((start, _)), Some((_, end))) => [&self.text, &self.unadorned]
                .iter()
                .any(|text| text.starts_with(start) && text.ends_with(end)),
            _ => after_time(shown).is_some_and(|words| after_time(&self.text) == Some(words)),
        }
    }
}

fn after_time(line: &str) -> Option<&str> {
    let (stamp, rest) = line.split_once(':')?;
    let is_time = stamp.ends_with(|c: char| c.is_ascii_digit()) && stamp.split(' ').count() <= 4;
    rest.split_once(' ').filter(|(minutes, _)| is_time && minutes.len() == 2).map(|(_, words)| words)
}

/// A line that tells of a fault of ours, unless `shown` tells it already.
pub fn trouble(sentence: &str, shown: &[String]) -> Option<String> {
    let words =
        clip(&format!("mc-rail: {}", one_line(&log_text::redact(sentence))), MAX_CHARACTERS - ROOM_FOR_STAMP);
    let now = Clock::at(jiff::Timestamp::now().as_millisecond()).map(|now| now.minute()).unwrap_or_default();
    let is_told = |shown: &String| {
        let said = after_time(shown).unwrap_or_default();
        said.split_once(REDACTED)
            .map_or(said == words, |(start, _)| !start.is_empty() && words.starts_with(start))
    };
    (!shown.iter().any(is_told)).then(|| format!("{ALARM} {now} {words}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(texts: &[&str]) -> Lines {
        let mut lines = Lines::default();
        for text in texts {
            lines.add(
                &Entry { text: (*text).into(), time_ms: 60_000, ..Entry::default() },
                &SourceNames::default(),
            );
        }
        lines
    }

    fn lacking(lines: &Lines, shown: &[&str]) -> usize {
        lines.beyond(&shown.iter().map(|text| text.to_string()).collect::<Vec<_>>()).0.len()
    }

    #[test]
    fn equal_entries_make_different_lines() {
        let lines = lines(&["Pass", "Fail", "Pass", "Fail", "Pass"]);
        for (index, line) in lines.all.iter().enumerate() {
            assert_eq!(lacking(&lines, &[&line.text]), 4 - index);
        }
    }

    #[test]
    fn a_line_is_known_without_its_stamp_at_another_hour_and_redacted() {
        let lines = lines(&["Pass", "Fail", "Pass", "Set key=abc twice", "Done"]);
        assert_eq!(lacking(&lines, &["Pass"]), 4);
        assert_eq!(lacking(&lines, &["Pass", "Fail", "Pass"]), 2);
        assert_eq!(lacking(&lines, &["• 23:59 Fail", "!! 23:59 mc-rail: Something is wrong."]), 3);
        assert_eq!(lacking(&lines, &[&lines.all[3].text.replace("abc", REDACTED)]), 1);
        assert_eq!(lacking(&lines, &["Another summarizer's: 12 words"]), 5);
    }
}
