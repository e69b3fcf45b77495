//! What a reading thread hands over at a time.

use super::follower::{Follower, Message, Update};
use plugin_api::Event;
use plugin_api::glue::PackedEvents;

const BYTES: usize = 64 << 10;

/// Events, and the other message that ended them, if one did.
#[derive(Default)]
pub struct Batch {
    events: PackedEvents,
    last: Option<Box<Message>>,
    spare: Option<Event>,
}

impl Batch {
    pub fn of(event: &Event) -> Self {
        let mut batch = Batch::default();
        batch.events.push(event);
        batch
    }

    /// `None` if the follower has nothing now.
    pub fn read(follower: &mut Follower) -> Option<Self> {
        let mut batch = Batch { events: PackedEvents::with_room(BYTES), ..Batch::default() };
        while batch.last.is_none() && batch.events.bytes() < BYTES {
            match follower.next() {
                Some(Message::Update(Update::Event(event))) => batch.events.push(&event),
                Some(other) => batch.last = Some(Box::new(other)),
                None => break,
            }
        }
        (batch.last.is_some() || !batch.events.is_empty()).then_some(batch)
    }

    pub fn pop(&mut self) -> Option<Message> {
        if self.events.is_empty() {
            // A feed at rest holds no memory.
            return std::mem::take(self).last.map(|last| *last);
        }
        let mut event = self.spare.take().unwrap_or_default();
        self.events.pop(&mut event);
        Some(Message::Update(Update::Event(event)))
    }

    pub fn give_back(&mut self, event: Event) {
        if !self.events.is_empty() {
            self.spare = Some(event);
        }
    }
}
