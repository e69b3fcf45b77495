//! Turns a key or click into an action. The part that it is meant for sees it first, and may move its
//! own cursor or view and leave nothing else to do.

use super::action::{Action, Exit};
use super::app::App;
use super::dialog::Reaction;
use host_shim::rail::kit::Motion;
use host_shim::rail::{Focus, Response, Tab};
use ratatui::crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseEvent};
use ratatui::layout::Position;

pub fn action(app: &mut App, event: &Event) -> Option<Action> {
    let key = event.as_key_event();
    if let Some(action) = key.and_then(|key| shortcut(app, key)) {
        return Some(action);
    }
    if let Some(approval) = &mut app.approval {
        return match approval.handle(event) {
            Reaction::Open => None,
            Reaction::Closed => Some(Action::Answer(false)),
            Reaction::Chosen(allow) => Some(Action::Answer(allow)),
            // Someone who was typing when the question came loses no letters, and answers nothing.
            Reaction::Text => typing(event),
        };
    }
    if let Some(mut dialog) = app.dialog.take() {
        match dialog.handle(event) {
            Reaction::Open => {
                app.dialog = Some(dialog);
                return None;
            }
            Reaction::Closed => return Some(Action::CloseDialog),
            Reaction::Chosen(action) => return Some(action),
            Reaction::Text => {}
        }
    }
    if app.rail.focus() == Focus::Prompt && key.is_some_and(|key| app.prompt.complete(key.code)) {
        return None;
    }
    match key.map(|key| (key.modifiers, key.code)) {
        Some((_, KeyCode::Esc)) => return Some(Action::Escape),
        Some((KeyModifiers::ALT, KeyCode::Char('1'))) => return Some(Action::ShowTab(Tab::Activity)),
        Some((KeyModifiers::ALT, KeyCode::Char('2'))) => return Some(Action::ShowTab(Tab::Summary)),
        _ => {}
    }
    match (app.rail.handle(event), event) {
        (Response::Ignored, Event::Mouse(mouse)) => pointing(app, mouse),
        (Response::Ignored, Event::Key(key)) => pressing(app, *key),
        (Response::Ignored, _) => typing(event),
        (Response::ShowEvidence(evidence), _) => Some(Action::ShowEvidence(evidence)),
        (Response::ShowBrief, _) => Some(Action::ShowBrief),
        // Tabbing into the rail brings it back.
        _ => (!matches!(app.rail.focus(), Focus::Prompt | Focus::Transcript)).then_some(Action::ShowRail),
    }
}

/// The keys that work everywhere.
fn shortcut(app: &App, key: KeyEvent) -> Option<Action> {
    Some(match (key.modifiers, key.code) {
        (KeyModifiers::CONTROL, KeyCode::Char('c')) if app.dialog.is_some() => Action::CloseDialog,
        (KeyModifiers::CONTROL, KeyCode::Char('c')) if !app.prompt.is_empty() => Action::ClearDraft,
        (KeyModifiers::CONTROL, KeyCode::Char('c' | 'd')) if app.prompt.is_empty() => {
            Action::Leave(Exit::MaybeQuit)
        }
        (KeyModifiers::ALT, KeyCode::Char('c')) => Action::CancelTurn,
        (KeyModifiers::ALT, KeyCode::Char('a')) => Action::ToggleRail,
        _ => return None,
    })
}

fn pressing(app: &App, key: KeyEvent) -> Option<Action> {
    Some(match (app.rail.focus(), key.code, Motion::of_key(key.code)) {
        (Focus::Transcript, _, Some(motion)) | (Focus::Prompt, _, Some(motion @ Motion::Pages(_))) => {
            Action::ScrollTranscript(motion)
        }
        (Focus::Transcript, KeyCode::Left, _) if app.transcript.shows_evidence() => Action::LeaveEvidence,
        (Focus::Prompt, KeyCode::Enter, _) if key.modifiers.is_empty() => Action::Submit,
        (Focus::Prompt, ..) => Action::Press(key),
        _ => return None,
    })
}

fn pointing(app: &App, mouse: &MouseEvent) -> Option<Action> {
    let position = Position::new(mouse.column, mouse.row);
    match Motion::of_wheel(mouse.kind) {
        Some(motion) if app.transcript.area.contains(position) => Some(Action::ScrollTranscript(motion)),
        None if app.transcript.area.contains(position) => Some(Action::Focus(Focus::Transcript)),
        None if app.prompt.area.contains(position) => Some(Action::Focus(Focus::Prompt)),
        _ => None,
    }
}

fn typing(event: &Event) -> Option<Action> {
    match event {
        Event::Key(key) => Some(Action::Press(*key)),
        Event::Paste(text) => Some(Action::Paste(text.clone())),
        _ => None,
    }
}
