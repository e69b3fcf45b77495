//! The board's state, and what each action does to it.

use super::action::{BoardAction, Departure};
use super::pane;
use super::rows::{self, Rows};
use crate::terminal::Footnote;
use host_shim::board::{Board, Card, Lineup, SeenMarks};
use host_shim::brief::Brief;
use host_shim::rail::kit::{AGE_PERIOD, Scroll};
use host_shim::{Setup, Waker, text};
use jiff::SignedDuration;
use std::time::{Duration, Instant};

const CHOICE_LASTS: Duration = Duration::from_secs(300);

pub struct BoardView {
    pub board: Board,
    /// What an empty board waits for.
    pub waiting_for: String,
    /// The selection is a session, wherever its row goes.
    pub selected: Option<String>,
    /// When the person last moved it.
    chosen: Option<Instant>,
    /// Whether the sessions that were there at the start are still being read.
    is_filling: bool,
    /// How many rows the list had room for, as last drawn.
    pub room: usize,
    pub filter: String,
    pub is_typing: bool,
    pub message: Option<Footnote>,
    pub scroll: Scroll,
    /// The id of each row as last drawn, for the mouse.
    pub drawn: Vec<String>,
    /// When the ages in view were last drawn, and what they said.
    pub ages: (Instant, Vec<String>),
}

impl BoardView {
    pub fn new(setup: &Setup, lineup: Lineup, subagents: bool, waker: Waker) -> Self {
        let waiting_for = format!(
            "{}\n\nWaiting for one: a session that starts in any directory will appear here by itself.\n\n\
             `mc-rail demo --board` shows what that looks like, and `mc-rail board --since 7d` looks further back.",
            nothing_found(&lineup)
        );
        BoardView {
            board: Board::new(setup, lineup, subagents, waker),
            waiting_for,
            selected: None,
            chosen: None,
            room: usize::MAX,
            is_filling: true,
            filter: String::new(),
            is_typing: false,
            message: None,
            scroll: Scroll::from_start(),
            drawn: Vec::new(),
            ages: (Instant::now(), Vec::new()),
        }
    }

    /// Shows each new brief to `each`, with whether it is the selected one. Returns whether to draw again.
    pub fn update(&mut self, mut each: impl FnMut(&Brief, bool)) -> bool {
        let mut changed =
            self.board.update(|brief| each(brief, self.selected.as_ref() == Some(&brief.session.id)));
        if changed {
            // Left alone, the selection must not hold the list away from the rows that matter most.
            let is_far_down = self.position(&self.cards()).is_some_and(|index| index >= self.room);
            if !self.has_chosen() && (self.is_filling || is_far_down) {
                self.selected = None;
            }
            self.keep_selection();
        }
        self.is_filling &= self.board.unread() > 0;
        if self.ages.0.elapsed() >= AGE_PERIOD {
            let ages = self.ages_now();
            changed |= ages != self.ages.1;
            self.ages = (Instant::now(), ages);
        }
        changed
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.board
            .deadline()
            .into_iter()
            .chain((!self.drawn.is_empty()).then(|| self.ages.0 + AGE_PERIOD))
            .min()
    }

    pub fn has_chosen(&self) -> bool {
        self.chosen.is_some_and(|chosen| chosen.elapsed() < CHOICE_LASTS)
    }

    pub fn ages_now(&self) -> Vec<String> {
        self.cards().iter().map(|card| rows::age(card.brief)).collect()
    }

    /// Those that the filter lets through.
    pub fn cards(&self) -> Vec<Card<'_>> {
        filtered(&self.board, &self.filter)
    }

    pub fn position(&self, cards: &[Card]) -> Option<usize> {
        cards.iter().position(|card| Some(&card.brief.session.id) == self.selected.as_ref())
    }

    pub fn apply(&mut self, action: BoardAction, marks: &mut SeenMarks) -> Option<Departure> {
        let cards = self.cards();
        let position = self.position(&cards);
        // Whoever acts on the selection has had its brief in view.
        if matches!(action, BoardAction::Move(_) | BoardAction::Open | BoardAction::JumpToPane) {
            position.iter().for_each(|&index| marks.look_at(cards[index].brief));
        }
        match action {
            BoardAction::Move(motion) => {
                let rows = Rows::new(&cards, position, marks);
                let id = cards[self.scroll.select(&rows, position?, motion)].brief.session.id.clone();
                self.choose(id, marks);
            }
            BoardAction::Select(id) => self.choose(id, marks),
            BoardAction::Open => {
                let session = cards[position?].brief.session.clone();
                (self.is_typing, self.chosen) = (false, Some(Instant::now()));
                return Some(Departure::Rail(session));
            }
            BoardAction::JumpToPane => {
                let card = cards[position?];
                let jumped = pane::jump(&card.brief.session, card.process);
                let departure = jumped.is_ok().then_some(Departure::Pane);
                self.message = Some(jumped.map_or_else(Footnote::Problem, Footnote::Info));
                return departure;
            }
            BoardAction::BeginFilter => self.is_typing = true,
            BoardAction::Type(text) => self.filter += &text,
            BoardAction::Erase => self.is_typing = self.filter.pop().is_some(),
            BoardAction::ClearFilter => (self.filter, self.is_typing) = (String::new(), false),
            BoardAction::Depart(departure) => return Some(departure),
        }
        self.keep_selection();
        None
    }

    fn choose(&mut self, id: String, marks: &mut SeenMarks) {
        self.board.recheck_git(&id);
        (self.selected, self.chosen, self.is_typing) = (Some(id), Some(Instant::now()), false);
        let cards = self.cards();
        self.position(&cards).iter().for_each(|&index| marks.look_at(cards[index].brief));
    }

    /// Selects the first row if the selected session has none.
    fn keep_selection(&mut self) {
        let cards = self.cards();
        if self.position(&cards).is_none() {
            self.selected = cards.first().map(|card| card.brief.session.id.clone());
        }
    }
}

/// Why a board is empty.
pub fn nothing_found(lineup: &Lineup) -> String {
    let (Lineup::Recent(window) | Lineup::Found(window, _)) = lineup else {
        return "There is no session.".into();
    };
    let window = SignedDuration::try_from(*window).unwrap_or_default();
    format!("No agent is running, and no session was active in the last {window:#}.")
}

pub fn filtered<'a>(board: &'a Board, filter: &str) -> Vec<Card<'a>> {
    let mut cards = board.cards();
    if !filter.is_empty() {
        cards.retain(|Card { brief, .. }| {
            let texts = [
                &brief.place(),
                brief.session.agent.name(),
                brief.goal(),
                &brief.headline(),
                brief.session.own_id(),
            ];
            text::has_words(texts.into_iter(), filter)
        });
    }
    cards
}
