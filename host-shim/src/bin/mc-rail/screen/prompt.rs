//! The prompt: editing, paste, history and completion of commands.

use super::slash::commands;
use host_shim::rail::kit::{self, look};
use host_shim::text;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Widget};
use ratatui_textarea::{TextArea, WrapMode};

const MAX_ROWS: usize = 6;

pub struct Prompt {
    editor: TextArea<'static>,
    history: Vec<String>,
    /// The history item on show, and the draft that it displaced.
    recalled: Option<(usize, String)>,
    /// Which of the completions is marked.
    marked: usize,
    pub area: Rect,
}

impl Default for Prompt {
    fn default() -> Self {
        let mut editor = TextArea::default();
        editor.set_wrap_mode(WrapMode::WordOrGlyph);
        editor.set_cursor_line_style(look::PLAIN);
        editor.set_selection_style(look::PLAIN.underlined());
        Prompt { editor, history: Vec::new(), recalled: None, marked: 0, area: Rect::ZERO }
    }
}

impl Prompt {
    pub fn text(&self) -> String {
        self.editor.lines().join("\n")
    }

    pub fn is_empty(&self) -> bool {
        self.editor.is_empty()
    }

    /// Moves the draft to the history.
    pub fn shelve(&mut self) {
        let draft = self.text();
        if self.history.last() != Some(&draft) {
            self.history.push(draft);
        }
        self.recalled = None;
        self.set("");
    }

    /// Puts a prompt that did not run in front of whatever was typed since.
    pub fn give_back(&mut self, prompt: &str) {
        let draft = self.text();
        self.set(&if draft.is_empty() || draft == prompt {
            prompt.to_owned()
        } else {
            format!("{prompt}\n{draft}")
        });
    }

    pub fn paste(&mut self, pasted: &str) {
        // Terminals send a line break as CR. Indentation matters in code, so tabs keep their depth.
        self.editor.insert_str(text::sanitize(
            &pasted.replace("\r\n", "\n").replace('\r', "\n").replace('\t', "    "),
        ));
    }

    pub fn press(&mut self, key: KeyEvent) {
        let cursor = self.editor.cursor();
        match (key.modifiers, key.code) {
            (KeyModifiers::CONTROL, KeyCode::Char('j')) => self.editor.insert_newline(),
            (KeyModifiers::CONTROL, KeyCode::Char('u')) => _ = self.editor.delete_line_by_head(),
            (KeyModifiers::CONTROL, KeyCode::Char('z')) => _ = self.editor.undo(),
            (_, KeyCode::Char(c)) if text::sanitize(&c.to_string()).is_empty() => {}
            _ => _ = self.editor.input(key),
        }
        self.marked = 0;
        if self.editor.cursor() == cursor && matches!(key.code, KeyCode::Up | KeyCode::Down) {
            self.recall(key.code == KeyCode::Up);
        }
    }

    /// Returns whether the list of completions used up the key. Enter completes and goes on to submit.
    pub fn complete(&mut self, key: KeyCode) -> bool {
        let matches = self.completions();
        let Some(&(name, _)) = matches.get(self.marked) else { return false };
        match key {
            KeyCode::Up => self.marked = (self.marked + matches.len() - 1) % matches.len(),
            KeyCode::Down => self.marked = (self.marked + 1) % matches.len(),
            KeyCode::Tab => self.set(&format!("{name} ")),
            KeyCode::Enter => self.set(name),
            _ => {}
        }
        matches!(key, KeyCode::Up | KeyCode::Down | KeyCode::Tab)
    }

    pub fn completion_lines(&self, width: usize) -> Vec<Line<'static>> {
        let lines = self.completions().into_iter().enumerate().map(|(index, (name, help))| {
            let line =
                kit::row(vec![Span::styled(format!(" {name:18}"), look::STRONG)], help, look::PLAIN, width);
            line.style(if index == self.marked { look::SELECTED } else { look::PLAIN })
        });
        lines.collect()
    }

    /// With its border.
    pub fn height(&self, width: u16) -> u16 {
        // One column is the cursor's.
        let width = usize::from(width).saturating_sub(3);
        let lines = self.editor.lines().iter().take(MAX_ROWS);
        let rows: usize = lines
            .map(|line| kit::wrap(kit::head(line, 4 * MAX_ROWS * width), look::PLAIN, width).len())
            .sum();
        rows.clamp(1, MAX_ROWS) as u16 + 2
    }

    pub fn draw(&mut self, frame: Block<'static>, focused: bool, area: Rect, buffer: &mut Buffer) {
        self.area = area;
        self.editor.set_cursor_style(if focused { look::SELECTED } else { look::PLAIN });
        let inner = frame.inner(area);
        frame.render(area, buffer);
        if !inner.is_empty() {
            self.editor.render(inner, buffer);
        }
    }

    /// None while going through the history, where Up and Down have other work.
    fn completions(&self) -> Vec<(&'static str, &'static str)> {
        let recalled = self.recalled.as_ref().map(|(index, _)| &self.history[*index]);
        match self.editor.lines() {
            [draft] if draft.starts_with('/') && Some(draft) != recalled => {
                commands().filter(|(name, _)| name.starts_with(draft)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn recall(&mut self, older: bool) {
        let (shown, draft) = self.recalled.take().unwrap_or_else(|| (self.history.len(), self.text()));
        let index = if older { shown.saturating_sub(1) } else { (shown + 1).min(self.history.len()) };
        if index != shown {
            self.set(&self.history.get(index).unwrap_or(&draft).clone());
        }
        self.recalled = (index < self.history.len()).then_some((index, draft));
    }

    fn set(&mut self, text: &str) {
        self.editor.clear();
        self.editor.insert_str(text);
        self.marked = 0;
    }
}
