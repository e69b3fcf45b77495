//! The Summary pane's log: its position and its selected entry.

use super::entries::{Entries, EntryList};
use super::kit::{Content, Motion, Scroll};
use crate::sessions::SourceNames;
use plugin_api::Entry;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};

pub(super) struct Summary {
    entries: Entries,
    scroll: Scroll,
    /// `None` selects whichever entry is newest.
    selected: Option<usize>,
}

impl Default for Summary {
    fn default() -> Self {
        Summary { entries: Entries::default(), scroll: Scroll::from_end(), selected: None }
    }
}

impl Summary {
    pub fn replace(&mut self, newest: &[Entry]) {
        let dropped = self.entries.replace(newest, self.scroll.is_following());
        self.scroll.forget(dropped);
        self.selected = self.selected.map(|item| item.saturating_sub(dropped));
    }

    pub fn is_empty(&self) -> bool {
        self.entries.list.is_empty()
    }

    pub fn unread(&self) -> u64 {
        self.entries.unread()
    }

    /// The user is at the keyboard, and so has seen the newest entries if they are in view.
    pub fn notice_user(&mut self) {
        if self.scroll.is_following() {
            self.entries.mark_read();
        }
    }

    pub fn selected(&self, names: &SourceNames) -> Option<&Entry> {
        self.entries.list.get(self.selection(names))
    }

    pub fn select_at(&mut self, position: Position) -> Option<&Entry> {
        self.selected = Some(self.scroll.item_at(position)?);
        self.entries.list.get(self.selected?)
    }

    pub fn scroll(&mut self, names: &SourceNames, motion: Motion) {
        match motion {
            Motion::Lines(direction @ (-1 | 1)) => return self.step(names, direction),
            Motion::Top => self.selected = Some(0),
            Motion::Bottom => self.selected = None,
            _ => {}
        }
        self.scroll.apply(&EntryList { entries: &self.entries, names, selected: None }, motion);
    }

    pub fn draw(&mut self, names: &SourceNames, focused: bool, area: Rect, buffer: &mut Buffer) {
        self.scroll.place(area);
        let selected = focused.then(|| self.selection(names));
        self.scroll.draw(&EntryList { entries: &self.entries, names, selected }, area, buffer);
    }

    /// Selects the neighbouring entry and moves the view along, once the selected one is read to its edge.
    fn step(&mut self, names: &SourceNames, direction: isize) {
        let current = self.selection(names);
        let list = EntryList { entries: &self.entries, names, selected: None };
        let Some(last) = list.count().checked_sub(1) else { return };
        let mut next = current;
        if self.scroll.cuts(&list, current, direction) {
            self.scroll.apply(&list, Motion::Lines(direction));
        } else {
            next = current.saturating_add_signed(direction).min(last);
            let passed = list.lines(current, self.scroll.width()).len() as isize;
            self.scroll.apply(&list, Motion::Lines(direction * passed));
            self.scroll.reveal(&list, next);
        }
        self.selected = (next < last).then_some(next);
    }

    /// The selection never leaves the view.
    fn selection(&self, names: &SourceNames) -> usize {
        let visible = self.scroll.visible(&EntryList { entries: &self.entries, names, selected: None });
        let last = self.entries.list.len().saturating_sub(1);
        self.selected.unwrap_or(last).clamp(*visible.start(), *visible.end()).min(last)
    }
}
