//! The screens that are open, and which of them is shown.

use super::presence::Presence;
use super::ringer::Ringer;
use crate::board::{self, BoardView, Departure, Footing};
use crate::screen::{self, App, Context, Exit, ScreenMode};
use crate::terminal::{Footnote, Redraw};
use host_shim::board::{Alerts, Lineup, SeenMarks};
use host_shim::brief::Brief;
use host_shim::rail::kit::{self, Motion, look};
use host_shim::sessions::Session;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{Event, KeyEventKind, MouseButton, MouseEventKind};
use ratatui::layout::Rect;
use ratatui::text::Text;
use ratatui::widgets::Widget;
use std::time::Instant;

const SMALLEST: (u16, u16) = (20, 10);

pub struct Scenes {
    /// The one that the program began with comes first. Any other stays while it is shown or in use.
    rails: Vec<App>,
    has_home: bool,
    /// Once opened it stays, and goes on ringing for every session.
    board: Option<BoardView>,
    /// The rail that is shown; `None` for the board.
    shown: Option<usize>,
    /// What the first rail and the board are made from.
    context: Context,
    lineup: Option<Lineup>,
    bell: Bell,
    /// The last key asked to quit, and was told that an agent is working.
    quit_asked: bool,
    pub is_over: bool,
}

/// All that decides whether a brief rings.
struct Bell {
    alerts: Alerts,
    marks: SeenMarks,
    ringer: Ringer,
    presence: Presence,
}

impl Bell {
    fn notice(&mut self, brief: &Brief, is_in_view: bool) {
        let is_looked_at = is_in_view && self.presence.is_looking();
        let Bell { alerts, marks, ringer, .. } = self;
        let alert =
            alerts.notice(brief).filter(|alert| (is_looked_at || ringer.is_wanted()) && marks.claim(alert));
        if let Some(alert) = alert.filter(|_| !is_looked_at) {
            ringer.ring(alert);
        }
    }
}

impl Scenes {
    pub fn new(context: Context, lineup: Lineup) -> Self {
        let folders = Some(context.setup.folders()).filter(|_| context.mode == ScreenMode::Real);
        let bell = Bell {
            alerts: Alerts::default(),
            marks: folders.map(SeenMarks::stored).unwrap_or_default(),
            ringer: Ringer::new(folders.cloned(), context.waker.clone()),
            presence: Presence::default(),
        };
        Scenes {
            rails: Vec::new(),
            has_home: false,
            board: None,
            shown: None,
            context,
            lineup: Some(lineup),
            bell,
            quit_asked: false,
            is_over: false,
        }
    }

    pub fn open_home(&mut self, session: Option<Session>) {
        let setup = self.context.setup.for_project(&self.context.setup.folders().project);
        self.rails = vec![App::new(self.context.with(setup), session)];
        (self.has_home, self.shown) = (true, Some(0));
    }

    pub fn show_board(&mut self) {
        self.shown = None;
        self.rails.iter_mut().for_each(|app| app.rail.hide());
        let Some(lineup) = self.lineup.take() else { return };
        let Context { setup, subagents, waker, .. } = &self.context;
        self.bell.marks.watch(waker.clone());
        self.board = Some(BoardView::new(setup, lineup, *subagents, waker.clone()));
    }

    /// Takes in whatever has happened since the last call.
    pub fn update(&mut self) -> Redraw {
        let mut redraw = Redraw::Never;
        self.close_unused_rails();
        for (index, app) in self.rails.iter_mut().enumerate() {
            let (own, is_shown) = (app.update(), self.shown == Some(index));
            if own > Redraw::Never
                && let Some(brief) = app.brief()
            {
                self.bell.notice(&brief, is_shown);
                // Opening a session is looking at it.
                if is_shown && std::mem::take(&mut app.is_just_opened) {
                    self.bell.marks.look_at(&brief);
                }
            }
            redraw = redraw.max(if is_shown { own } else { Redraw::Never });
        }
        if let Some(view) = &mut self.board {
            let on_rail = self.shown.map(|index| self.rails[index].session().map(|session| &session.id));
            let mut changed = self.bell.marks.refresh();
            changed |= view.update(|brief, is_selected| {
                self.bell.notice(brief, on_rail.map_or(is_selected, |id| id == Some(&brief.session.id)))
            });
            if changed && self.shown.is_none() {
                // The first rows do not wait for the next frame.
                let is_first = view.drawn.is_empty() && !view.cards().is_empty();
                redraw = redraw.max(if is_first { Redraw::Now } else { Redraw::Soon });
            }
        }
        if let Some(problem) = self.bell.ringer.take_problem() {
            self.say(Footnote::Problem(problem));
            redraw = Redraw::Now;
        }
        redraw
    }

    /// What the terminal is to be sent besides frames.
    pub fn take_ringing(&mut self) -> String {
        self.bell.ringer.take_ringing()
    }

    pub fn is_replaying(&self) -> bool {
        match (self.shown, &self.board) {
            (Some(index), _) => !self.rails[index].rail.observer().is_caught_up(),
            (None, view) => {
                view.as_ref().is_some_and(|view| !view.drawn.is_empty() && view.board.unread() > 0)
            }
        }
    }

    /// When to update even if nothing wakes us.
    pub fn deadline(&self) -> Option<Instant> {
        self.rails
            .iter()
            .filter_map(App::deadline)
            .chain(self.board.as_ref().and_then(BoardView::deadline))
            .min()
    }

    pub fn handle(&mut self, event: &Event) -> Redraw {
        match event {
            Event::Resize(..) => return Redraw::Now,
            Event::FocusGained | Event::FocusLost => {
                self.bell.presence.notice(event);
                if *event == Event::FocusGained {
                    self.look_at_rail();
                }
                return Redraw::Never;
            }
            Event::Key(key) if key.kind != KeyEventKind::Release => {}
            Event::Mouse(mouse)
                if mouse.kind == MouseEventKind::Down(MouseButton::Left)
                    || Motion::of_wheel(mouse.kind).is_some() => {}
            Event::Paste(_) => {}
            _ => return Redraw::Never,
        }
        self.bell.presence.notice(event);
        self.look_at_rail();
        let quit_asked = std::mem::take(&mut self.quit_asked);
        match (self.shown, &mut self.board) {
            (Some(index), _) => match screen::handle(&mut self.rails[index], event) {
                Some(Exit::Board) => self.show_board(),
                Some(Exit::Back) if self.rails[index].returns_to_board => self.show_board(),
                Some(Exit::MaybeQuit) => self.quit(quit_asked),
                Some(Exit::Quit) => self.quit(true),
                Some(Exit::ToggleAlerts) => self.toggle_alerts(),
                Some(Exit::Back) | None => {}
            },
            (None, Some(view)) => match board::handle(view, event, &mut self.bell.marks) {
                Some(Departure::Rail(session)) => self.visit(session),
                Some(Departure::Back) if self.has_home => {
                    (self.shown, self.rails[0].returns_to_board) = (Some(0), false)
                }
                Some(Departure::Pane) => self.bell.presence.leave(),
                Some(Departure::ToggleAlerts) => self.toggle_alerts(),
                Some(Departure::Quit) => self.quit(quit_asked),
                Some(Departure::Back) | None => {}
            },
            (None, None) => {}
        }
        Redraw::Now
    }

    pub fn draw(&mut self, area: Rect, buffer: &mut Buffer) {
        if area.width < SMALLEST.0 || area.height < SMALLEST.1 {
            self.rails.iter_mut().for_each(|app| app.rail.hide());
            let text = format!("Enlarge the window to {}x{}.", SMALLEST.0, SMALLEST.1);
            return Text::from(kit::wrap(&text, look::PLAIN, area.width.into())).render(area, buffer);
        }
        match (self.shown, &mut self.board) {
            (Some(index), _) => screen::draw(&mut self.rails[index], area, buffer),
            (None, Some(view)) => {
                let Bell { marks, ringer, .. } = &self.bell;
                board::draw(
                    view,
                    Footing { marks, alerts_are_on: ringer.is_on(), can_go_back: self.has_home },
                    area,
                    buffer,
                )
            }
            (None, None) => {}
        }
    }

    fn visit(&mut self, session: Session) {
        let is_open = |app: &App| app.session().is_some_and(|own| own.id == session.id);
        let index = self.rails.iter().position(is_open).unwrap_or(self.rails.len());
        if index == self.rails.len() {
            let Some(view) = &mut self.board else { return };
            self.rails.push(App::new(self.context.with(view.board.setup_for(&session)), Some(session)));
        }
        (self.shown, self.rails[index].returns_to_board) = (Some(index), true);
    }

    /// Only the session in view is summarized, but nobody's turn or draft is thrown away.
    fn close_unused_rails(&mut self) {
        if self.shown.is_none() {
            let first = usize::from(self.has_home);
            self.rails
                .extract_if(first.., |app| !app.agent.is_working() && app.prompt.is_empty())
                .for_each(drop);
        }
    }

    fn look_at_rail(&mut self) {
        if let Some(app) = self.shown.map(|index| &mut self.rails[index]) {
            app.rail.recheck_git();
            app.brief().iter().for_each(|brief| self.bell.marks.look_at(brief));
        }
    }

    fn toggle_alerts(&mut self) {
        self.bell.ringer.toggle();
        let state = if self.bell.ringer.is_on() { "on" } else { "off" };
        self.say(Footnote::Info(format!("Alerts are {state} for this run.")));
    }

    fn quit(&mut self, is_sure: bool) {
        self.is_over = is_sure || !self.rails.iter().any(|app| app.agent.is_working());
        self.quit_asked = true;
        self.say(Footnote::Problem("The agent is working. Press that again to stop it and quit.".into()));
    }

    fn say(&mut self, message: Footnote) {
        match (self.shown, &mut self.board) {
            (Some(index), _) => self.rails[index].message = Some(message),
            (None, Some(view)) => view.message = Some(message),
            (None, None) => {}
        }
    }
}
