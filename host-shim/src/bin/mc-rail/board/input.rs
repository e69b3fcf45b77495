//! Turns a key or click into an action.

use super::action::{Action, Departure};
use super::view::BoardView;
use host_shim::rail::kit::Motion;
use host_shim::text;
use ratatui::crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use ratatui::layout::Position;

pub fn action(view: &BoardView, event: &Event) -> Option<Action> {
    match event {
        Event::Key(key) => pressing(view, key),
        Event::Paste(pasted) if view.is_typing => Some(Action::Type(text::one_line(pasted))),
        Event::Mouse(mouse) => match Motion::of_wheel(mouse.kind) {
            Some(motion) => Some(Action::Move(motion)),
            None => {
                let id = view.drawn.get(view.scroll.item_at(Position::new(mouse.column, mouse.row))?)?;
                let is_chosen = view.selected.as_ref() == Some(id) && view.has_chosen();
                Some(if is_chosen { Action::Open } else { Action::Select(id.clone()) })
            }
        },
        _ => None,
    }
}

fn pressing(view: &BoardView, key: &KeyEvent) -> Option<Action> {
    let is_plain = (key.modifiers - KeyModifiers::SHIFT).is_empty();
    Some(match key.code {
        KeyCode::Char('c' | 'd') if key.modifiers == KeyModifiers::CONTROL => Action::Depart(Departure::Quit),
        KeyCode::Char(_) if !is_plain => return None,
        KeyCode::Char(c) if view.is_typing => Action::Type(c.into()),
        KeyCode::Backspace if view.is_typing => Action::Erase,
        KeyCode::Esc if view.is_typing || !view.filter.is_empty() => Action::ClearFilter,
        KeyCode::Esc => Action::Depart(Departure::Back),
        KeyCode::Enter | KeyCode::Right => Action::Open,
        KeyCode::Char('/') => Action::BeginFilter,
        KeyCode::Char('t') => Action::JumpToPane,
        KeyCode::Char('a') => Action::Depart(Departure::ToggleAlerts),
        KeyCode::Char('q') => Action::Depart(Departure::Quit),
        KeyCode::Char('j') => Action::Move(Motion::Lines(1)),
        KeyCode::Char('k') => Action::Move(Motion::Lines(-1)),
        code => Action::Move(Motion::of_key(code)?),
    })
}
