//! The agent's request for permission. Only a deliberate move to Yes grants it.

use super::dialog::{Dialog, DialogItem, Reaction};
use crate::agent::Approval;
use host_shim::rail::kit::look;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{Event, KeyCode, MouseEventKind};
use ratatui::layout::Constraint::Length;
use ratatui::layout::{Layout, Position, Rect};
use ratatui::text::Span;
use ratatui::widgets::Widget;

pub struct ApprovalBox {
    pub id: String,
    dialog: Dialog<()>,
    allow: bool,
    /// No and Yes. Empty until drawn, so that nothing unseen can be approved.
    buttons: [Rect; 2],
}

impl ApprovalBox {
    pub fn new(approval: &Approval) -> Self {
        let text = DialogItem::new("", &approval.summary);
        let dialog =
            Dialog::new("Allow the agent to do this?", "← → choose · Enter answers", vec![text], None);
        ApprovalBox { id: approval.id.clone(), dialog, allow: false, buttons: [Rect::ZERO; 2] }
    }

    pub fn handle(&mut self, event: &Event) -> Reaction<bool> {
        if let Event::Mouse(mouse) = event
            && matches!(mouse.kind, MouseEventKind::Down(_))
        {
            let clicked = self
                .buttons
                .iter()
                .position(|button| button.contains(Position::new(mouse.column, mouse.row)));
            return clicked.map_or(Reaction::Open, |button| Reaction::Chosen(button == 1));
        }
        match event.as_key_event().map(|key| key.code) {
            Some(KeyCode::Enter) => return Reaction::Chosen(self.allow),
            Some(KeyCode::Left) => self.allow = false,
            Some(KeyCode::Right) => self.allow = !self.buttons[1].is_empty(),
            _ => match self.dialog.handle(event) {
                Reaction::Closed => return Reaction::Chosen(false),
                Reaction::Text => {
                    self.allow = false;
                    return Reaction::Text;
                }
                _ => {}
            },
        }
        Reaction::Open
    }

    pub fn draw(&mut self, screen: Rect, buffer: &mut Buffer) {
        let row = self.dialog.draw(2, screen, buffer).rows().next_back().unwrap_or_default();
        self.buttons = row.layout(&Layout::horizontal([Length(6), Length(7)]).spacing(2));
        for ((name, allows), area) in [("No", false), ("Yes", true)].into_iter().zip(self.buttons) {
            let chosen = Span::styled(format!("[ {name} ]"), look::SELECTED.bold());
            if allows == self.allow { chosen } else { Span::raw(format!("  {name}  ")) }.render(area, buffer);
        }
    }
}
