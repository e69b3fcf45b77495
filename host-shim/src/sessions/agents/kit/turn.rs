//! Finds the ends of turns in logs that do not always mark them.

use crate::sessions::agents::format::Output;
use plugin_api::{Event, EventKind, Outcome};

#[derive(Default)]
pub struct Turn {
    open: bool,
    /// The agent's words since its last call: the final reply, if the turn ends here.
    reply: Option<Event>,
    /// An end that the next record may disprove. It keeps its own record's place.
    held: Option<Event>,
}

impl Turn {
    /// A prompt that follows the agent's words shows that those ended its turn.
    pub fn prompt(&mut self, text: String, out: &mut Output) {
        self.finish_words(out);
        self.interject(text, out);
    }

    /// A prompt that joins the turn under way.
    pub fn interject(&mut self, text: String, out: &mut Output) {
        self.open = true;
        out.events.push(Event { text, ..Event::new(EventKind::UserText) });
    }

    /// Text that no person typed, and that begins a turn.
    pub fn inject(&mut self, text: String, out: &mut Output) {
        self.finish_words(out);
        self.open = true;
        out.events.push(Event { text, ..Event::new(EventKind::InjectedText) });
    }

    /// A hook does not let the agent stop on its last words.
    pub fn send_back(&mut self, reason: String, out: &mut Output) {
        self.finish_words(out);
        self.open = true;
        out.events.push(Event { text: reason, ..Event::new(EventKind::SentBack) });
    }

    /// `prompt` is the first that is gone.
    pub fn rewind(&mut self, prompt: String, out: &mut Output) {
        self.finish_words(out);
        self.open = false;
        out.events.push(Event { text: prompt, ..Event::new(EventKind::Rewound) });
    }

    pub fn say(&mut self, text: String, out: &mut Output) {
        if text.trim().is_empty() {
            return;
        }
        let mut event = Event { text, time_ms: out.time_ms, ..Event::new(EventKind::AssistantText) };
        event.location.line = out.line;
        (self.open, self.reply, self.held) = (true, Some(event.clone()), None);
        out.events.push(event);
    }

    pub fn act(&mut self, call: Event, out: &mut Output) {
        self.go_on();
        out.events.push(call);
    }

    /// The agent is still at work, whatever it said last.
    pub fn go_on(&mut self) {
        (self.open, self.reply, self.held) = (true, None, None);
    }

    pub fn is_open(&self) -> bool {
        self.open
    }

    pub fn has_reply(&self) -> bool {
        self.reply.is_some()
    }

    pub fn complete(&mut self, out: &mut Output) {
        if std::mem::take(&mut self.open) {
            let reply = self.reply.take().unwrap_or_default();
            out.events.push(Event { kind: EventKind::TurnEnded, outcome: Outcome::Succeeded, ..reply });
        }
    }

    pub fn abort(&mut self, outcome: Outcome, text: String, out: &mut Output) {
        *self = Turn::default();
        out.events.push(Event { outcome, text, ..Event::new(EventKind::TurnEnded) });
    }

    /// The turn ends so with this record, unless the agent goes on.
    pub fn may_end(&mut self, outcome: Outcome, text: String, out: &mut Output) {
        let mut end = Event { outcome, text, ..Event::new(EventKind::TurnEnded) };
        (end.location.line, end.position, end.time_ms) = (out.line, out.position, out.time_ms);
        (self.reply, self.held) = (None, Some(end));
        out.keep_position();
    }

    pub fn is_holding(&self) -> bool {
        self.held.is_some()
    }

    /// The agent did not go on.
    pub fn release(&mut self, out: &mut Output) {
        if let Some(end) = self.held.take() {
            self.open = false;
            out.events.push(end);
        }
    }

    fn finish_words(&mut self, out: &mut Output) {
        self.release(out);
        if self.reply.is_some() {
            self.complete(out);
        }
    }
}
