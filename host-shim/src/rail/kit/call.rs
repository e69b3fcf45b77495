use super::layout::{fit, row};
use super::look;
use crate::brief::subject_of;
use crate::text::{self, head};
use plugin_api::Event;
use ratatui::text::{Line, Span};

/// More than a row of any terminal shows.
const TEXT_BYTES: usize = 400;
const TOOL_COLUMNS: usize = 20;

/// A tool call in a few words.
pub struct CallLabel {
    /// `$ ` for a command, else the tool's name, unless the text begins with that anyway.
    prefix: Box<str>,
    /// The call's stated intent, else its command, else its first file. Not yet sanitized.
    pub text: Box<str>,
    pub is_command: bool,
}

impl CallLabel {
    pub fn new(event: &Event) -> Self {
        let text = head(subject_of(event), TEXT_BYTES);
        let is_command = event.title.is_empty() && !event.command.is_empty();
        let prefix = match text.split(' ').next() {
            _ if is_command => "$ ".into(),
            Some(word) if word.eq_ignore_ascii_case(&event.tool) => String::new(),
            _ => fit(&event.tool, TOOL_COLUMNS) + " ",
        };
        CallLabel { prefix: prefix.into(), text: text.into(), is_command }
    }

    pub fn redacted(&self) -> Self {
        CallLabel {
            prefix: self.prefix.clone(),
            text: text::redacted(&self.text, TEXT_BYTES).into(),
            ..*self
        }
    }

    /// `lead`, then as much of the label as fits in the row.
    pub fn row(&self, mut lead: Vec<Span<'static>>, width: usize) -> Line<'static> {
        lead.push(Span::styled(self.prefix.to_string(), look::QUIET));
        row(lead, &self.text, look::PLAIN, width)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_spends_no_room_on_what_says_nothing() {
        let cases = [
            ("bash", "Run the tests", "make", "bash Run the tests"),
            ("read", "Read cart.py", "", "Read cart.py"),
            ("exec_command", "", "cd /srv/shop && make test", "$ make test"),
            ("bash", "", "cd a; rm b && make", "$ cd a; rm b && make"),
        ];
        for (tool, title, command, expected) in cases {
            let event =
                Event { tool: tool.into(), title: title.into(), command: command.into(), ..Event::default() };
            assert_eq!(CallLabel::new(&event).row(Vec::new(), 40).to_string(), expected);
        }
    }
}
