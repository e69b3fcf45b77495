//! Markdown to sentences.

use super::sentence::{Block, Sentence};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// A code block this short completes the sentence that leads to it.
const INLINE_CODE_CHARACTERS: usize = 80;
const ABBREVIATIONS: &[&str] = &["e.g", "i.e", " vs", "etc", "..", "z.B", "z. B", " bzw", " ca"];

pub fn sentences(markdown: &str) -> Vec<Sentence> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS | Options::ENABLE_STRIKETHROUGH;
    let mut reading = Reading::default();
    for (event, range) in Parser::new_ext(markdown, options).into_offset_iter() {
        reading.take(event, &markdown[range]);
    }
    reading.end_line();
    reading.sentences
}

#[derive(Default)]
struct Reading {
    sentences: Vec<Sentence>,
    line: String,
    lists: usize,
    /// A heading or a table's row, while one is open.
    block: Option<Block>,
    /// How many quotations, code blocks and the like are open, whose words are not the agent's.
    skipped: usize,
    code: String,
    /// Whether the next line is the first of a list's item.
    opens_item: bool,
    /// The length of a bold start of `line`.
    bold_bytes: usize,
    /// A line break came, which may be only where the text was wrapped.
    after_break: bool,
}

impl Reading {
    fn take(&mut self, event: Event, source: &str) {
        match event {
            Event::Start(Tag::BlockQuote(_) | Tag::CodeBlock(_) | Tag::TableHead) => {
                self.end_line();
                self.code.clear();
                self.skipped += 1;
            }
            Event::End(end @ (TagEnd::BlockQuote(_) | TagEnd::CodeBlock | TagEnd::TableHead)) => {
                self.skipped -= 1;
                self.complete_lead_in(end == TagEnd::CodeBlock && self.skipped == 0);
            }
            Event::Start(Tag::Strikethrough | Tag::Image { .. }) => self.skipped += 1,
            Event::End(TagEnd::Strikethrough | TagEnd::Image) => self.skipped -= 1,
            Event::Text(text) if self.skipped > 0 => self.code.push_str(&text),
            _ if self.skipped > 0 => {}
            Event::Text(text) | Event::InlineHtml(text) => self.push(&text),
            Event::Code(code) => self.push(&format!("`{}`", code.replace('`', "'"))),
            Event::TaskListMarker(is_done) => self.push(if is_done { "☑ " } else { "☐ " }),
            Event::SoftBreak => self.after_break = true,
            // Agents mean `__init__.py`, and make bold with stars.
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) if source.starts_with('_') => {
                self.push("__")
            }
            Event::End(TagEnd::Strong) if source.len() >= self.line.len() => {
                self.bold_bytes = self.line.len()
            }
            Event::Start(Tag::Heading { .. }) => self.open(Some(Block::Heading)),
            Event::Start(Tag::TableRow) => self.open(Some(Block::Row)),
            Event::Start(Tag::TableCell) if !self.line.is_empty() => self.push(": "),
            Event::End(TagEnd::Heading(_) | TagEnd::TableRow | TagEnd::Paragraph | TagEnd::Item) => {
                self.open(None)
            }
            Event::HardBreak => self.end_line(),
            Event::Start(Tag::Item) => self.opens_item = true,
            Event::Start(Tag::List(_)) => {
                self.end_line();
                self.lists += 1;
            }
            Event::End(TagEnd::List(_)) => self.lists -= 1,
            _ => {}
        }
    }

    fn open(&mut self, block: Option<Block>) {
        self.end_line();
        self.block = block;
    }

    fn push(&mut self, text: &str) {
        if std::mem::take(&mut self.after_break) {
            let goes_on = text.starts_with(char::is_lowercase)
                && self.line.ends_with(|c: char| c.is_alphanumeric() || ",`".contains(c))
                && self.line.len() > 40;
            if goes_on { self.line.push(' ') } else { self.end_line() }
        }
        self.line.push_str(text);
    }

    fn end_line(&mut self) {
        let (line, bold_bytes) = (std::mem::take(&mut self.line), std::mem::take(&mut self.bold_bytes));
        self.after_break = false;
        if !line.contains(char::is_alphanumeric) {
            return;
        }
        let is_title = bold_bytes >= line.trim_end_matches(':').len() && !line.ends_with(['.', '!', '?']);
        let block = self.block.unwrap_or(match self.lists {
            0 if is_title => Block::Heading,
            0 if line.starts_with('•') => Block::Item,
            0 => Block::Paragraph,
            1 => Block::Item,
            _ => Block::Detail,
        });
        let mut opens_block = std::mem::take(&mut self.opens_item) || self.lists == 0;
        for part in split(&line) {
            let marked = part.split_whitespace().collect::<Vec<_>>().join(" ");
            let is_ornament =
                |c: char| c.is_whitespace() || !c.is_ascii() && !c.is_alphanumeric() && !"¿¡“«「".contains(c);
            let text = marked.replace('`', "").trim_start_matches(is_ornament).to_owned();
            if !text.is_empty() {
                let opens_block = std::mem::take(&mut opens_block);
                self.sentences.push(Sentence { marked, text, block, opens_block, is_dangling: false });
            }
        }
    }

    fn complete_lead_in(&mut self, with_code: bool) {
        let Some(lead_in) = self.sentences.last_mut().filter(|last| last.is_lead_in()) else { return };
        match self.code.trim() {
            code if with_code && !code.contains('\n') && code.len() <= INLINE_CODE_CHARACTERS => {
                lead_in.text += &format!(" ‘{code}’")
            }
            _ => lead_in.is_dangling = true,
        }
    }
}

fn split(line: &str) -> Vec<&str> {
    let (mut parts, mut start, mut in_code) = (Vec::new(), 0, false);
    for (at, mark) in line.match_indices(['`', '.', '!', '?', '。', '！', '？']) {
        in_code ^= mark == "`";
        let rest = &line[at + mark.len()..];
        let after = rest.strip_prefix(['"', '”', ')']).unwrap_or(rest);
        let ends = match mark {
            "`" => false,
            "." if ABBREVIATIONS.iter().any(|short| line[..at].ends_with(short)) => false,
            _ => !mark.is_ascii() || after.starts_with(char::is_whitespace),
        };
        if ends && !in_code {
            parts.push(&line[start..line.len() - after.len()]);
            start = line.len() - after.len();
        }
    }
    parts.push(&line[start..]);
    parts
}
