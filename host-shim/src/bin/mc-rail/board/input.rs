//! Turns a key or click into an action.

use super::action::{BoardAction, Departure};
use super::view::BoardView;
use host_shim::rail::kit::Motion;
use host_shim::text;
use ratatui::crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use ratatui::layout::Position;

pub fn action(view: &BoardView, event: &Event) -> Option<BoardAction> {
    match event {
        Event::Key(key) => pressing(view, key),
        Event::Paste(pasted) if view.is_typing => Some(BoardAction::Type(text::one_line(pasted))),
        Event::Mouse(mouse) => match Motion::of_wheel(mouse.kind) {
            Some(motion) => Some(BoardAction::Move(motion)),
            None => {
                let id = view.drawn.get(view.scroll.item_at(Position::new(mouse.column, mouse.row))?)?;
                let is_chosen = view.selected.as_ref() == Some(id) && view.has_chosen();
                Some(if is_chosen { BoardAction::Open } else { BoardAction::Select(id.clone()) })
            }
        },
        _ => None,
    }
}

fn pressing(view: &BoardView, key: &KeyEvent) -> Option<BoardAction> {
    let is_plain = (key.modifiers - KeyModifiers::SHIFT).is_empty();
    Some(match key.code {
        KeyCode::Char('c' | 'd') if key.modifiers == KeyModifiers::CONTROL => {
            BoardAction::Depart(Departure::Quit)
        }
        KeyCode::Char(_) if !is_plain => return None,
        KeyCode::Char(c) if view.is_typing => BoardAction::Type(c.into()),
        KeyCode::Backspace if view.is_typing => BoardAction::Erase,
        KeyCode::Esc if view.is_typing || !view.filter.is_empty() => BoardAction::ClearFilter,
        KeyCode::Esc => BoardAction::Depart(Departure::Back),
        KeyCode::Enter | KeyCode::Right => BoardAction::Open,
        KeyCode::Char('/') => BoardAction::BeginFilter,
        KeyCode::Char('t') => BoardAction::JumpToPane,
        KeyCode::Char('a') => BoardAction::Depart(Departure::ToggleAlerts),
        KeyCode::Char('q') => BoardAction::Depart(Departure::Quit),
        KeyCode::Char('j') => BoardAction::Move(Motion::Lines(1)),
        KeyCode::Char('k') => BoardAction::Move(Motion::Lines(-1)),
        code => BoardAction::Move(Motion::of_key(code)?),
    })
}
