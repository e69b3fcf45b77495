//! Scrolling whose cost depends on the pane's height, not on the content's length.

use super::look;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{KeyCode, MouseEventKind};
use ratatui::layout::{Position, Rect};
use ratatui::text::Line;
use std::ops::RangeInclusive;

const WHEEL_LINES: isize = 3;

/// A list of items that are laid out on demand.
pub trait Content {
    fn count(&self) -> usize;
    fn lines(&self, item: usize, width: usize) -> Vec<Line<'static>>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    /// Negative is up.
    Lines(isize),
    Pages(isize),
    Top,
    Bottom,
}

impl Motion {
    pub fn of_key(key: KeyCode) -> Option<Self> {
        match key {
            KeyCode::Up => Some(Motion::Lines(-1)),
            KeyCode::Down => Some(Motion::Lines(1)),
            KeyCode::PageUp => Some(Motion::Pages(-1)),
            KeyCode::PageDown => Some(Motion::Pages(1)),
            KeyCode::Home => Some(Motion::Top),
            KeyCode::End => Some(Motion::Bottom),
            _ => None,
        }
    }

    pub fn of_wheel(kind: MouseEventKind) -> Option<Self> {
        match kind {
            MouseEventKind::ScrollUp => Some(Motion::Lines(-WHEEL_LINES)),
            MouseEventKind::ScrollDown => Some(Motion::Lines(WHEEL_LINES)),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Anchor {
    item: usize,
    line: usize,
}

/// One pane's position.
pub struct Scroll {
    /// The first visible line, or `None` to stay at the end as the content grows.
    top: Option<Anchor>,
    follows: bool,
    area: Rect,
    /// The item on each row, as last drawn.
    rows: Vec<usize>,
}

impl Scroll {
    /// Shows the end, and stays with it whenever the user returns there.
    pub fn from_end() -> Self {
        Scroll { top: None, follows: true, area: Rect::ZERO, rows: Vec::new() }
    }

    pub fn from_start() -> Self {
        Scroll { top: Some(Anchor::default()), follows: false, ..Scroll::from_end() }
    }

    pub fn is_following(&self) -> bool {
        self.top.is_none()
    }

    pub fn width(&self) -> usize {
        self.area.width.into()
    }

    /// Sets where the content goes, for moves that come before the next draw.
    pub fn place(&mut self, area: Rect) {
        self.area = area;
    }

    pub fn item_at(&self, position: Position) -> Option<usize> {
        self.area.contains(position).then(|| self.rows.get(usize::from(position.y - self.area.y)).copied())?
    }

    /// The items that have a line in view.
    pub fn visible(&self, content: &impl Content) -> RangeInclusive<usize> {
        let top = self.first(content);
        top.item..=self.step(content, top, self.height() - 1).item
    }

    /// Keeps the view still after `count` items were removed from the front.
    pub fn forget(&mut self, count: usize) {
        self.top = self.top.map(|top| match top.item.checked_sub(count) {
            Some(item) => Anchor { item, ..top },
            None => Anchor::default(),
        });
    }

    pub fn apply(&mut self, content: &impl Content, motion: Motion) {
        let top = match motion {
            Motion::Lines(lines) => self.step(content, self.first(content), lines),
            Motion::Pages(pages) => {
                self.step(content, self.first(content), pages * (self.height() - 1).max(1))
            }
            Motion::Top => Anchor::default(),
            Motion::Bottom => self.end(content),
        };
        self.settle(content, top);
    }

    /// Puts `item` near the top, after a little of what led to it, and stays there. Of an item that
    /// is taller than the pane it shows the end, where output and replies come to their point.
    pub fn pin(&mut self, content: &impl Content, item: usize) {
        let spare = self.height() - content.lines(item, self.width()).len() as isize;
        self.top = Some(self.step(content, Anchor { item, line: 0 }, -spare.min(2)).min(self.end(content)));
    }

    /// Moves as little as shows all of `item`, or its start if it is taller than the pane.
    pub fn reveal(&mut self, content: &impl Content, item: usize) {
        let lowest = self.step(content, Anchor { item: item + 1, line: 0 }, -self.height());
        self.settle(content, self.first(content).max(lowest).min(Anchor { item, line: 0 }));
    }

    /// Where a motion takes the selection in a list to choose from.
    pub fn select(&self, content: &impl Content, selected: usize, motion: Motion) -> usize {
        let page = self.visible(content).count() as isize;
        let wanted = match motion {
            Motion::Lines(lines) => selected.saturating_add_signed(lines.signum()),
            Motion::Pages(pages) => selected.saturating_add_signed(pages * (page - 1).max(1)),
            Motion::Top => 0,
            Motion::Bottom => usize::MAX,
        };
        wanted.min(content.count().saturating_sub(1))
    }

    /// Whether some of `item` lies beyond the view, above for a negative `direction`, else below.
    pub fn cuts(&self, content: &impl Content, item: usize, direction: isize) -> bool {
        let top = self.first(content);
        match direction {
            ..0 => top > Anchor { item, line: 0 },
            _ => self.step(content, top, self.height()).item <= item,
        }
    }

    /// Draws inside a border, on whose right side arrows show that there is more.
    pub fn draw(&mut self, content: &impl Content, area: Rect, buffer: &mut Buffer) {
        self.area = area;
        self.rows.clear();
        if area.is_empty() {
            return;
        }
        let (top, width) = (self.first(content), self.width());
        let mut lines = (top.item..content.count())
            .flat_map(|item| content.lines(item, width).into_iter().map(move |line| (item, line)))
            .skip(top.line);
        for (row, (item, line)) in area.rows().zip(&mut lines) {
            buffer.set_style(row, line.style);
            buffer.set_line(row.x, row.y, &line, row.width);
            self.rows.push(item);
        }
        let arrows =
            [(top > Anchor::default(), area.y, "▲"), (lines.next().is_some(), area.bottom() - 1, "▼")];
        for (_, y, arrow) in arrows.into_iter().filter(|(more, ..)| *more) {
            if let Some(cell) = buffer.cell_mut((area.right(), y)) {
                cell.set_symbol(arrow).set_style(look::PLAIN.not_dim());
            }
        }
    }

    fn height(&self) -> isize {
        self.area.height.max(1) as isize
    }

    fn settle(&mut self, content: &impl Content, top: Anchor) {
        let end = self.end(content);
        self.top = (top < end || !self.follows).then_some(top.min(end));
    }

    fn first(&self, content: &impl Content) -> Anchor {
        let end = self.end(content);
        // A resize can leave the anchor past its item's last line.
        self.top.filter(|top| *top < end).map_or(end, |top| self.step(content, top, 0).min(end))
    }

    fn end(&self, content: &impl Content) -> Anchor {
        self.step(content, Anchor { item: content.count(), line: 0 }, -self.height())
    }

    /// `lines` further on, stopping at the start or just past the last item.
    fn step(&self, content: &impl Content, from: Anchor, lines: isize) -> Anchor {
        let height = |item| content.lines(item, self.width()).len() as isize;
        let (mut item, mut line) = (from.item.min(content.count()), from.line as isize + lines);
        while line < 0 && item > 0 {
            item -= 1;
            line += height(item);
        }
        while item < content.count() {
            match height(item) {
                height if line >= height => (item, line) = (item + 1, line - height),
                _ => return Anchor { item, line: line.max(0) as usize },
            }
        }
        Anchor { item, line: 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::cell::Cell;

    /// Items of two lines, which count how often one is laid out.
    struct Pairs(usize, Cell<usize>);

    impl Content for Pairs {
        fn count(&self) -> usize {
            self.0
        }

        fn lines(&self, item: usize, _: usize) -> Vec<Line<'static>> {
            self.1.set(self.1.get() + 1);
            vec![format!("{item}a").into(), format!("{item}b").into()]
        }
    }

    fn shown(scroll: &mut Scroll, content: &Pairs) -> String {
        let area = Rect::new(0, 0, 8, 3);
        let mut buffer = Buffer::empty(area);
        scroll.draw(content, area, &mut buffer);
        let text: String = buffer.content.iter().map(|cell| cell.symbol()).collect();
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn growth_moves_only_a_view_that_is_at_the_end() {
        let (mut scroll, mut content) = (Scroll::from_end(), Pairs(5, Cell::new(0)));
        assert_eq!(shown(&mut scroll, &content), "3b 4a 4b");
        scroll.apply(&content, Motion::Lines(-1));
        content.0 = 6;
        assert_eq!(shown(&mut scroll, &content), "3a 3b 4a");
        scroll.apply(&content, Motion::Pages(9));
        content.0 = 7;
        assert_eq!(shown(&mut scroll, &content), "5b 6a 6b");
    }

    #[test]
    fn work_does_not_grow_with_the_content() {
        let work = |count| {
            let (mut scroll, content) = (Scroll::from_end(), Pairs(count, Cell::new(0)));
            for motion in [Motion::Pages(-1), Motion::Top, Motion::Lines(1), Motion::Bottom] {
                shown(&mut scroll, &content);
                scroll.apply(&content, motion);
            }
            content.1.get()
        };
        assert_eq!(work(100_000), work(20));
    }
}
