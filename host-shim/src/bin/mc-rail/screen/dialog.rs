//! A box over the screen that shows text or offers a choice.

use host_shim::rail::kit::{self, Content, Motion, Scroll, look};
use host_shim::text;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{Event, KeyCode, KeyModifiers};
use ratatui::layout::{Constraint, Margin, Position, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Clear, Widget};

const MAX_WIDTH: u16 = 96;

/// What an event did to a box.
pub enum Reaction<T> {
    Open,
    Closed,
    Chosen(T),
    /// The event is typing, which belongs to the prompt.
    Text,
}

/// A labelled paragraph, with single lines of detail below it.
pub struct DialogItem<T> {
    pub label: Span<'static>,
    pub text: String,
    pub style: Style,
    pub details: Vec<(&'static str, String)>,
    pub choice: Option<T>,
}

impl<T> DialogItem<T> {
    pub fn new(label: &str, text: impl Into<String>) -> Self {
        let label = Span::styled(text::sanitize(label), look::STRONG);
        DialogItem { label, text: text.into(), style: look::PLAIN, details: Vec::new(), choice: None }
    }

    fn matches(&self, filter: &str) -> bool {
        let details = self.details.iter().map(|(_, text)| &text[..]);
        text::has_words([&self.label.content[..], &self.text].into_iter().chain(details), filter)
    }
}

struct Items<T> {
    all: Vec<DialogItem<T>>,
    /// Those that the filter lets through.
    shown: Vec<usize>,
    /// Among the shown ones. `None` when there is nothing to choose.
    selected: Option<usize>,
}

impl<T> Content for Items<T> {
    fn count(&self) -> usize {
        self.shown.len()
    }

    fn lines(&self, index: usize, width: usize) -> Vec<Line<'static>> {
        let item = &self.all[self.shown[index]];
        let hang = |lead, indent| kit::hang(vec![lead], &item.text, item.style, indent, width);
        let mut lines = match item.label.width() {
            _ if item.choice.is_some() => hang(item.label.clone(), 2),
            columns if columns * 3 < width || item.text.is_empty() => hang(item.label.clone(), columns),
            // Too narrow for two columns.
            _ => [vec![Line::from(item.label.clone())], hang("  ".into(), 2)].concat(),
        };
        let details = item.details.iter().filter(|(_, text)| !text.is_empty());
        lines.extend(details.map(|(label, text)| {
            kit::row(vec![Span::styled(*label, look::QUIET)], text, look::PLAIN, width)
        }));
        if self.selected == Some(index) {
            lines[0].style = look::SELECTED;
        }
        lines
    }
}

pub struct Dialog<T> {
    title: String,
    pub hint: &'static str,
    items: Items<T>,
    /// What was typed, in a box that filters.
    filter: Option<String>,
    scroll: Scroll,
}

impl<T> Dialog<T> {
    pub fn new(title: &str, hint: &'static str, all: Vec<DialogItem<T>>, selected: Option<usize>) -> Self {
        let items = Items { shown: (0..all.len()).collect(), all, selected };
        Dialog { title: title.into(), hint, items, filter: None, scroll: Scroll::from_start() }
    }

    /// An empty box to choose from, in which typing filters.
    pub fn filtering(title: &str, hint: &'static str) -> Self {
        Dialog { filter: Some(String::new()), ..Dialog::new(title, hint, Vec::new(), Some(0)) }
    }

    pub fn is_filtering(&self) -> bool {
        self.filter.is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.items.all.is_empty()
    }

    pub fn push(&mut self, item: DialogItem<T>) {
        if item.matches(self.filter.as_deref().unwrap_or_default()) {
            self.items.shown.push(self.items.all.len());
        }
        self.items.all.push(item);
    }

    pub fn handle(&mut self, event: &Event) -> Reaction<T> {
        let motion = match event {
            Event::Key(key) => match key.code {
                KeyCode::Esc => return Reaction::Closed,
                KeyCode::Enter if self.is_filtering() && self.items.shown.is_empty() => None,
                KeyCode::Enter => return self.choose(self.items.selected),
                KeyCode::Char(_)
                    if self.is_filtering() && !(key.modifiers - KeyModifiers::SHIFT).is_empty() =>
                {
                    None
                }
                KeyCode::Char(c) => return self.edit_filter(|filter| filter.push(c)),
                KeyCode::Backspace => return self.edit_filter(|filter| _ = filter.pop()),
                code => Motion::of_key(code),
            },
            Event::Mouse(mouse) => {
                let (position, motion) =
                    (Position::new(mouse.column, mouse.row), Motion::of_wheel(mouse.kind));
                if motion.is_none() {
                    return self.choose(self.scroll.item_at(position));
                }
                motion
            }
            Event::Paste(pasted) => return self.edit_filter(|filter| *filter += &text::one_line(pasted)),
            _ => None,
        };
        if let Some(motion) = motion {
            self.travel(motion);
        }
        Reaction::Open
    }

    /// Returns the `footer` rows that it leaves free at the bottom.
    pub fn draw(&mut self, footer: u16, screen: Rect, buffer: &mut Buffer) -> Rect {
        let width = screen.width.min(MAX_WIDTH);
        let heights =
            (0..self.items.count()).map(|item| self.items.lines(item, width.saturating_sub(2).into()).len());
        let lines = heights.take(screen.height.into()).sum::<usize>().max(1);
        let height = (lines + usize::from(footer) + 2).min(screen.height.into()) as u16;
        let area = screen.centered(Constraint::Length(width), Constraint::Length(height));
        Clear.render(Rect { x: screen.x, width: screen.width, ..area }, buffer);
        let filter = self.filter.as_deref().filter(|filter| !filter.is_empty());
        let title = filter.map_or(self.title.clone(), |filter| format!("{} with “{filter}”", self.title));
        let title = kit::fit(&title, usize::from(width).saturating_sub(4));
        look::frame(&title, true).title_bottom(look::caption(self.hint)).render(area, buffer);
        let inner = area.inner(Margin::new(1, 1));
        let body = Rect { height: inner.height.saturating_sub(footer), ..inner };
        self.scroll.place(body);
        if let Some(selected) = self.items.selected.filter(|&selected| selected < self.items.count()) {
            self.scroll.reveal(&self.items, selected);
        }
        self.scroll.draw(&self.items, body, buffer);
        if filter.is_some() && self.items.shown.is_empty() {
            Span::styled("None has these words.", look::QUIET).render(body, buffer);
        }
        Rect { y: body.bottom(), height: inner.height - body.height, ..inner }
    }

    fn edit_filter(&mut self, edit: impl FnOnce(&mut String)) -> Reaction<T> {
        let Some(filter) = &mut self.filter else { return Reaction::Text };
        edit(filter);
        let Items { all, shown, selected } = &mut self.items;
        (*shown, *selected) = ((0..all.len()).filter(|&index| all[index].matches(filter)).collect(), Some(0));
        Reaction::Open
    }

    fn choose(&mut self, item: Option<usize>) -> Reaction<T> {
        let index = item.and_then(|item| self.items.shown.get(item));
        index
            .and_then(|&index| self.items.all[index].choice.take())
            .map_or(Reaction::Closed, Reaction::Chosen)
    }

    fn travel(&mut self, motion: Motion) {
        let Some(selected) = self.items.selected else { return self.scroll.apply(&self.items, motion) };
        self.items.selected = Some(self.scroll.select(&self.items, selected, motion));
    }
}
