//! Keys and mouse reports.

use super::activity::Tree;
use super::kit::Motion;
use super::{Focus, Rail, Tab, controls};
use plugin_api::{Entry, Location};
use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::Position;
use std::sync::PoisonError;

/// What became of an input event. Draw again after any key, click or turn of the wheel.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Response {
    /// The event is the host's: a key belongs to whichever of its panes [`Rail::focus`] now names.
    Ignored,
    Handled,
    /// Show the transcript at these records, the deciding one first. Empty if the entry names none.
    ShowEvidence(Vec<Location>),
    /// A click asked for the rows of the brief that did not fit. A host may ignore it.
    ShowBrief,
}

impl Rail {
    /// Offer every terminal event here before using it.
    pub fn handle(&mut self, event: &Event) -> Response {
        match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => {
                self.notice_user();
                self.key(key)
            }
            Event::Mouse(mouse) => self.mouse(mouse),
            Event::Paste(_) => self.leave_to_prompt(),
            _ => Response::Ignored,
        }
    }

    fn key(&mut self, key: &KeyEvent) -> Response {
        let alt = key.modifiers.contains(KeyModifiers::ALT);
        let in_rail = !matches!(self.focus, Focus::Prompt | Focus::Transcript);
        match key.code {
            KeyCode::Char('1') if alt => self.select_tab(Tab::Activity),
            KeyCode::Char('2') if alt => self.select_tab(Tab::Summary),
            KeyCode::Tab => self.cycle(1),
            KeyCode::BackTab => self.cycle(-1),
            KeyCode::Esc if self.focus != Focus::Prompt => self.focus = Focus::Prompt,
            KeyCode::Char(_) | KeyCode::Backspace if (key.modifiers - KeyModifiers::SHIFT).is_empty() => {
                return self.leave_to_prompt();
            }
            KeyCode::Enter if self.focus == Focus::Summary => self.toggle(),
            KeyCode::Right if self.focus == Focus::Summary => {
                return evidence(self.summary.selected(&self.model.shown().names));
            }
            code => match Motion::of_key(code) {
                Some(motion) if in_rail => self.scroll(self.focus, motion),
                _ => return Response::Ignored,
            },
        }
        Response::Handled
    }

    fn mouse(&mut self, mouse: &MouseEvent) -> Response {
        let position = Position::new(mouse.column, mouse.row);
        let pane = self.areas.panes.iter().find(|(_, area)| area.contains(position)).map(|&(pane, _)| pane);
        if let Some((pane, motion)) = pane.zip(Motion::of_wheel(mouse.kind)) {
            self.notice_user();
            self.scroll(pane, motion);
            return Response::Handled;
        }
        if mouse.kind != MouseEventKind::Down(MouseButton::Left) {
            return Response::Ignored;
        }
        self.notice_user();
        if let Some(&(tab, _)) = self.areas.tabs.iter().find(|(_, area)| area.contains(position)) {
            self.select_tab(tab);
            return Response::Handled;
        }
        let Some(pane) = pane else { return self.click_brief(position) };
        self.set_focus(pane);
        if self.areas.button.contains(position) {
            self.toggle();
        } else if pane == Focus::Summary {
            return evidence(self.summary.select_at(position));
        }
        Response::Handled
    }

    fn click_brief(&mut self, position: Position) -> Response {
        let lines = self.brief_lines.get_mut().unwrap_or_else(PoisonError::into_inner);
        match lines.iter().find(|(area, _)| area.contains(position)) {
            Some((area, line)) if area.right() - position.x <= line.remark_width => Response::ShowBrief,
            Some((_, line)) if line.evidence.is_empty() => Response::ShowBrief,
            Some((_, line)) => Response::ShowEvidence(line.evidence.clone()),
            None => Response::Ignored,
        }
    }

    /// For input that the host keeps to itself: a person is here, and has seen what is in view.
    pub fn notice_user(&mut self) {
        self.recheck_git();
        if self.areas.panes.iter().any(|&(pane, _)| pane == Focus::Summary) {
            self.summary.notice_user();
        }
    }

    fn leave_to_prompt(&mut self) -> Response {
        self.focus = Focus::Prompt;
        Response::Ignored
    }

    fn toggle(&mut self) {
        self.switch(!controls::is_on(self.state()));
    }

    fn cycle(&mut self, direction: isize) {
        let order: &[Focus] = match self.tab {
            Tab::Activity => &[Focus::Prompt, Focus::Transcript, Focus::ActivityTree, Focus::SessionFiles],
            Tab::Summary => &[Focus::Prompt, Focus::Transcript, Focus::Summary],
        };
        let index = order.iter().position(|&focus| focus == self.focus).unwrap_or(0);
        self.focus = order[(index as isize + direction).rem_euclid(order.len() as isize) as usize];
    }

    fn scroll(&mut self, pane: Focus, motion: Motion) {
        let model = self.model.shown();
        match pane {
            Focus::ActivityTree => {
                self.tree_scroll.apply(&Tree(&model.activity, &model.names, &self.failures), motion)
            }
            Focus::SessionFiles => self.files_scroll.apply(&model.files, motion),
            Focus::Summary => self.summary.scroll(&model.names, motion),
            Focus::Prompt | Focus::Transcript => {}
        }
        // Scrolling down to the newest entry is reading it.
        if pane == Focus::Summary {
            self.summary.notice_user();
        }
    }
}

fn evidence(entry: Option<&Entry>) -> Response {
    entry.map_or(Response::Handled, |entry| Response::ShowEvidence(entry.evidence.clone()))
}
