//! How the transcript's items look.

use super::history::{Body, History, TranscriptItem};
use super::markdown;
use host_shim::rail::kit::{self, Clock, Content, Failures, look};
use host_shim::text;
use plugin_api::{Outcome, PRIMARY};
use ratatui::text::{Line, Span};

/// Of a call's output, unless it is evidence.
const LAST_LINES: usize = 3;
/// Some runners print up to this many lines of timings and counters after their verdict.
const TRAILER_LINES: usize = 6;
/// Of a reply that is being written, only so much of the end is laid out for each new piece.
const STREAM_BYTES: usize = 8_000;

pub struct ItemLines<'a> {
    history: &'a History,
    failures: &'a Failures,
    marked: &'a [usize],
    streamed: Option<&'a str>,
}

impl<'a> ItemLines<'a> {
    pub fn new(history: &'a History, failures: &'a Failures, marked: &'a [usize], streamed: &'a str) -> Self {
        let end = &streamed[streamed.floor_char_boundary(streamed.len().saturating_sub(STREAM_BYTES))..];
        ItemLines {
            history,
            failures,
            marked,
            streamed: (!end.is_empty() && !history.has_said(streamed)).then_some(end),
        }
    }
}

impl Content for ItemLines<'_> {
    fn count(&self) -> usize {
        self.history.items.len() + usize::from(self.streamed.is_some())
    }

    fn lines(&self, index: usize, width: usize) -> Vec<Line<'static>> {
        let (marked, width) = (self.marked.contains(&index), width.saturating_sub(1));
        let (mut lines, spaced) = match self.history.items.get(index) {
            Some(item) => {
                let id = &self.history.sources[item.source].id;
                let name = (id != PRIMARY)
                    .then(|| Span::styled(kit::fit(&self.history.names.name(id), 20) + " ", look::NEW));
                let spaced = index > 0 && name.is_none() && matches!(item.body, Body::Prompt | Body::Said);
                (item_lines(item, self.failures, name, marked, width), spaced)
            }
            None => (markdown::lines(Vec::new(), self.streamed.unwrap_or(""), 0, width), true),
        };
        for line in &mut lines {
            line.spans.insert(0, if marked { Span::styled("▌", look::NEW) } else { Span::raw(" ") });
        }
        if spaced {
            lines.insert(0, Line::default());
        }
        lines
    }
}

/// `name` is a subagent's.
fn item_lines(
    item: &TranscriptItem,
    failures: &Failures,
    name: Option<Span<'static>>,
    whole: bool,
    width: usize,
) -> Vec<Line<'static>> {
    let is_child = name.is_some();
    let mut lead = Vec::from_iter(name);
    match &item.body {
        Body::Prompt => {
            lead.push(Span::styled("› ", look::NEW));
            let time = Clock::at(item.time_ms).filter(|_| !is_child);
            lead.extend(time.map(|time| Span::styled(time.minute() + " ", look::QUIET)));
            kit::hang(lead, &item.text, if is_child { look::PLAIN } else { look::STRONG }, 2, width)
        }
        Body::Said => markdown::lines(lead, &item.text, if is_child { 2 } else { 0 }, width),
        Body::Ending => {
            let mark = look::mark(item.outcome);
            let colon = if item.text.trim().is_empty() { "" } else { ": " };
            lead.extend([
                mark.clone(),
                Span::styled(format!("{}{colon}", look::word(item.outcome)), mark.style),
            ]);
            kit::hang(lead, &item.text, look::PLAIN, 2, width)
        }
        Body::Remark(label) => {
            let mut lines = vec![kit::row(lead, &format!("── {label} ──"), look::QUIET, width)];
            if !item.text.is_empty() {
                lines.extend(kit::hang(vec!["  ".into()], &item.text, look::QUIET, 2, width));
            }
            lines
        }
        Body::Call { label, command, exit_code, result } => {
            // A call that its turn left open has the item's outcome only.
            lead.push(if result.outcome == item.outcome {
                result.mark(failures)
            } else {
                look::mark(item.outcome)
            });
            let mut lines = if label.is_command && whole {
                lead.push(Span::styled("$ ", look::QUIET));
                kit::hang(lead, command, look::PLAIN, 4, width)
            } else {
                vec![label.row(lead, width)]
            };
            if !command.is_empty() && !label.is_command {
                let dollar = vec![Span::styled("  $ ", look::QUIET)];
                match whole {
                    true => lines.extend(kit::hang(dollar, command, look::PLAIN, 4, width)),
                    false => lines.push(kit::row(dollar, command, look::QUIET, width)),
                }
            }
            // A routine result is noise until it is evidence.
            if whole || item.outcome != Outcome::Succeeded || !command.is_empty() {
                lines.extend(output(&item.text, whole, width));
            }
            let failure = exit_code.filter(|&code| code != 0);
            lines.extend(failure.map(|code| Line::from(Span::styled(format!("  exit {code}"), look::BAD))));
            lines
        }
    }
}

fn output(text: &str, whole: bool, width: usize) -> Vec<Line<'static>> {
    let text = text::sanitize(text);
    let lines: Vec<_> =
        text.lines().filter(|line| line.chars().any(|c| c.is_alphanumeric() || c == '…')).collect();
    let margin = || vec![Span::raw("  ")];
    match whole {
        true => lines.iter().flat_map(|line| kit::hang(margin(), line, look::PLAIN, 4, width)).collect(),
        false => {
            let trailer = lines.iter().rev().take(TRAILER_LINES).position(|line| is_verdict(line));
            let end = lines.len() - trailer.unwrap_or(0);
            let last = &lines[end.saturating_sub(LAST_LINES)..end];
            last.iter().map(|line| kit::row(margin(), line, look::QUIET, width)).collect()
        }
    }
}

/// Only chooses which lines to show. What they mean is for the plugin to say.
fn is_verdict(line: &str) -> bool {
    let line = line.to_lowercase();
    ["pass", "fail", "error"].iter().any(|word| line.contains(word))
}
