//! The summary's entries, which of them are new, and how each one looks.

use super::kit::{self, Clock, Content, look};
use crate::sessions::SourceNames;
use plugin_api::Entry;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

pub(super) const SHOWN: usize = 128;
/// While someone reads further up, old entries stay until there are this many.
const HELD: usize = 1024;
/// From this width on, text lines up after the time instead of using the room below it.
const ROOMY: usize = 48;

#[derive(Default)]
pub(super) struct Entries {
    pub list: Vec<Entry>,
    /// The number of the last entry that the user has seen. `None` until the saved ones are known.
    seen: Option<u64>,
    /// Where the last unread run began. Its divider stays, so that it can still be scrolled to.
    read_from: Option<u64>,
}

impl Entries {
    /// Takes the plugin's newest entries, and returns how many old ones went.
    pub fn replace(&mut self, newest: &[Entry], following: bool) -> usize {
        let before = self.newest();
        let first = newest.first().map_or(0, |entry| entry.number);
        self.list.truncate(self.list.partition_point(|entry| entry.number < first));
        self.list.extend_from_slice(newest);
        let dropped = self.list.len().saturating_sub(if following { SHOWN } else { HELD });
        self.list.drain(..dropped);
        let after = self.newest();
        if following && after != before {
            self.read_from = None;
        }
        self.seen = Some(self.seen.unwrap_or(after));
        dropped
    }

    pub fn unread(&self) -> u64 {
        self.seen.map_or(0, |seen| self.newest().saturating_sub(seen))
    }

    pub fn mark_read(&mut self) {
        if self.unread() > 0 {
            self.read_from = self.seen.replace(self.newest()).map(|seen| seen + 1);
        }
    }

    fn newest(&self) -> u64 {
        self.list.last().map_or(0, |entry| entry.number)
    }
}

pub(super) struct EntryList<'a> {
    pub entries: &'a Entries,
    pub names: &'a SourceNames,
    pub selected: Option<usize>,
}

impl Content for EntryList<'_> {
    fn count(&self) -> usize {
        self.entries.list.len()
    }

    fn lines(&self, item: usize, width: usize) -> Vec<Line<'static>> {
        let Entries { list, seen, read_from } = self.entries;
        let (entry, previous) = (&list[item], item.checked_sub(1).map(|item| &list[item]));
        let is_new = |entry: &Entry| seen.is_some_and(|seen| entry.number > seen);
        let mut lines = Vec::new();
        if is_new(entry) && !previous.is_some_and(is_new) {
            lines.push(divider(&format!("{} new", self.entries.unread()), look::NEW, width));
        } else if *read_from == Some(entry.number) {
            lines.push(divider("new", look::QUIET, width));
        }
        let time = Clock::at(entry.time_ms);
        if let Some(time) = &time {
            let earlier = previous.and_then(|previous| Clock::at(previous.time_ms));
            if earlier.map_or(!time.is_today(), |earlier| earlier.date() != time.date()) {
                lines.push(Line::styled(time.day(), look::QUIET));
            }
        }
        let (symbol, symbol_style, text_style) = look::entry(entry.kind);
        let mut lead = vec![Span::styled(format!("{symbol} "), symbol_style)];
        lead.extend(time.map(|time| Span::styled(time.minute() + " ", look::QUIET)));
        let indent = if width >= ROOMY { lead.iter().map(Span::width).sum() } else { 2 };
        let text = kit::hang(lead, &self.names.shorten(&entry.text), text_style, indent, width);
        let style = if self.selected == Some(item) { look::SELECTED } else { look::PLAIN };
        lines.extend(text.into_iter().map(|line| line.style(style)));
        lines
    }
}

fn divider(label: &str, style: Style, width: usize) -> Line<'static> {
    Line::styled(format!("{:─<width$}", format!("── {label} ")), style)
}
