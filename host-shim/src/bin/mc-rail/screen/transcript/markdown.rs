//! An agent's Markdown as rows of the screen.

use host_shim::rail::kit::{self, look};
use host_shim::text;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use ratatui::style::Style;
use ratatui::text::{Line, Span};

/// `lead`, then the text, whose later rows are indented by `indent` columns.
pub fn lines(lead: Vec<Span<'static>>, markdown: &str, indent: usize, width: usize) -> Vec<Line<'static>> {
    let mut layout = Layout { lead: Some(lead), indent, width, ..Layout::default() };
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    Parser::new_ext(&text::sanitize(markdown), options).for_each(|event| layout.take(event));
    layout.end_block();
    layout.lines.extend(layout.lead.map(Line::from));
    layout.lines
}

#[derive(Default)]
struct Layout {
    lines: Vec<Line<'static>>,
    /// Until the first row has taken it.
    lead: Option<Vec<Span<'static>>>,
    indent: usize,
    width: usize,
    /// The block that is being gathered, and the style of each of its characters that is no white space.
    block: String,
    block_styles: Vec<Style>,
    styles: Vec<Style>,
    /// Each open list's next number, if it has numbers.
    lists: Vec<Option<u64>>,
    /// A list item's bullet, until its first row has taken it.
    bullet: String,
    quotes: usize,
    /// Where each open link leads, and where its text begins in the block.
    links: Vec<(String, usize)>,
    wants_gap: bool,
}

impl Layout {
    fn take(&mut self, event: Event) {
        match event {
            Event::Start(tag) => self.open(tag),
            Event::End(tag) => self.close(tag),
            // What looks like HTML in a reply is mostly a type, such as `Vec<String>`.
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.push(&text, look::PLAIN),
            Event::Code(code) => self.push(&code, look::ACCENT),
            // An agent that breaks a line means it.
            Event::SoftBreak | Event::HardBreak => self.push("\n", look::PLAIN),
            Event::TaskListMarker(done) => self.push(if done { "[x] " } else { "[ ] " }, look::PLAIN),
            Event::Rule => {
                self.end_block();
                self.push("───", look::QUIET);
                self.end_paragraph();
            }
            _ => {}
        }
    }

    fn open(&mut self, tag: Tag) {
        let style = match &tag {
            Tag::Strong | Tag::Heading { .. } | Tag::TableHead => look::STRONG,
            Tag::Emphasis => look::PLAIN.italic(),
            Tag::Strikethrough => look::PLAIN.crossed_out(),
            Tag::CodeBlock(_) => look::ACCENT,
            _ => look::PLAIN,
        };
        match tag {
            Tag::Strong | Tag::Emphasis | Tag::Strikethrough => {}
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
                self.links.push((dest_url.into_string(), self.block.len()))
            }
            Tag::TableCell if self.block.is_empty() => {}
            Tag::TableCell => self.push(" │ ", look::QUIET),
            Tag::List(first) => {
                self.end_block();
                self.lists.push(first);
            }
            Tag::Item => {
                let number = self.lists.last_mut().and_then(Option::as_mut);
                self.bullet =
                    number.map_or("• ".into(), |next| format!("{}. ", std::mem::replace(next, *next + 1)));
            }
            Tag::BlockQuote(_) => {
                self.end_block();
                self.quotes += 1;
            }
            _ => self.end_block(),
        }
        self.styles.push(self.style().patch(style));
    }

    fn close(&mut self, tag: TagEnd) {
        self.styles.pop();
        match tag {
            TagEnd::Strong | TagEnd::Emphasis | TagEnd::Strikethrough | TagEnd::TableCell => {}
            TagEnd::Link | TagEnd::Image => {
                // A link to a file only repeats its text.
                let adds = |(url, start): &(String, usize)| {
                    url.contains("://") && self.block.get(*start..) != Some(url)
                };
                if let Some((url, _)) = self.links.pop().filter(adds) {
                    self.push(&format!(" ({url})"), look::QUIET);
                }
            }
            TagEnd::Heading(_) | TagEnd::Item | TagEnd::TableHead | TagEnd::TableRow => self.end_block(),
            TagEnd::List(_) => {
                self.lists.pop();
                self.end_paragraph();
            }
            TagEnd::BlockQuote(_) => self.quotes -= 1,
            _ => self.end_paragraph(),
        }
    }

    fn style(&self) -> Style {
        self.styles.last().copied().unwrap_or_default()
    }

    fn push(&mut self, text: &str, style: Style) {
        // A character reference such as `&#27;` is only now a character.
        let (text, style) = (text::sanitize(text), self.style().patch(style));
        self.block_styles.extend(text.chars().filter(|c| !c.is_whitespace()).map(|_| style));
        self.block += &text;
    }

    fn end_paragraph(&mut self) {
        self.end_block();
        self.wants_gap = self.lists.is_empty();
    }

    fn end_block(&mut self) {
        let (block, styles) = (std::mem::take(&mut self.block), std::mem::take(&mut self.block_styles));
        if styles.is_empty() {
            return;
        }
        if std::mem::take(&mut self.wants_gap) && !self.lines.is_empty() {
            self.lines.push(Line::default());
        }
        let bullet = Span::raw(std::mem::take(&mut self.bullet));
        let depth =
            (2 * self.lists.len().saturating_sub(usize::from(bullet.width() > 0))).min(self.width / 4);
        let quote = Span::styled(if self.quotes > 0 { "│ " } else { "" }, look::QUIET);
        let indent = self.indent + depth + quote.width() + bullet.width();
        let mut lead = self.lead.take().unwrap_or_else(|| vec![" ".repeat(self.indent).into()]);
        lead.extend([" ".repeat(depth).into(), quote, bullet]);
        // Wrapping changes only white space, so the styles still line up with the other characters.
        let mut styles = styles.into_iter();
        for mut line in kit::hang(lead, &block, look::PLAIN, indent, self.width) {
            let text = line.spans.pop().unwrap_or_default().content;
            line.extend(styled(&text, &mut styles));
            self.lines.push(line);
        }
    }
}

fn styled(text: &str, styles: &mut impl Iterator<Item = Style>) -> Vec<Span<'static>> {
    let mut spans: Vec<Span> = Vec::new();
    for c in text.chars() {
        let style = if c.is_whitespace() { None } else { styles.next() };
        match spans.last_mut() {
            Some(span) if style.is_none_or(|style| style == span.style) => span.content.to_mut().push(c),
            _ => spans.push(Span::styled(c.to_string(), style.unwrap_or_default())),
        }
    }
    spans
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(markdown: &str, width: usize) -> String {
        let rows: Vec<_> = lines(Vec::new(), markdown, 0, width).iter().map(Line::to_string).collect();
        rows.join("\n")
    }

    #[test]
    fn markup_becomes_layout() {
        let markdown = "## Summary\n\nThe **total** is a `Vec<u8>`.\n\n1. one that goes on and on\n   - inner\n2. [two](https://example.com)\n\n\
            ```py\nif a:\n    b ** 2\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n> quoted";
        let expected = "Summary\nThe total is a Vec<u8>.\n\n1. one that goes on and\n   on\n  • inner\n2. two\n   (https://example.com)\n\n\
            if a:\n    b ** 2\n\na │ b\n1 │ 2\n\n│ quoted";
        assert_eq!(rows(markdown, 24), expected);
    }

    #[test]
    fn a_style_follows_its_words_over_a_row_s_end() {
        let lines = lines(Vec::new(), "plain **very bold** end", 0, 10);
        let bold = lines.iter().flat_map(|line| &line.spans).filter(|span| span.style == look::STRONG);
        assert_eq!(bold.map(|span| span.content.trim()).collect::<Vec<_>>(), ["very", "bold"]);
    }

    #[test]
    fn a_character_reference_brings_no_escape_back() {
        assert_eq!(rows("a&#27;[31mb&#x202E;c", 20), "a[31mbc");
    }
}
