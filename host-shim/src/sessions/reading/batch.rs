//! What a reading thread hands over at a time.

use super::follower::{Follower, Message};
use plugin_api::Event;
use plugin_api::glue::PackedEvents;

/// How far a reading thread may run ahead of the host.
pub const BATCHES_AHEAD: usize = 4;
const BYTES: usize = 128 << 10;

/// Events, and the other message that ended them, if one did.
#[derive(Default)]
pub struct Batch {
    events: PackedEvents,
    pub last: Option<Message>,
}

impl Batch {
    /// `None` if the follower has nothing now.
    pub fn read(follower: &mut Follower) -> Option<Self> {
        let mut batch = Batch { events: PackedEvents::with_room(BYTES), last: None };
        while batch.last.is_none() && batch.events.bytes() < BYTES {
            match follower.next() {
                Some(Message::Event(ref event)) => batch.events.push(event),
                None => break,
                other => batch.last = other,
            }
        }
        if batch.events.is_empty() {
            return batch.last.map(Batch::of);
        }
        Some(batch)
    }

    pub fn of(message: Message) -> Self {
        Batch { last: Some(message), ..Batch::default() }
    }

    /// Makes `event` the oldest one, using its memory again. False if there is none.
    pub fn pop(&mut self, event: &mut Event) -> bool {
        let was_there = self.events.pop(event);
        // A feed at rest holds no memory.
        if was_there && self.events.is_empty() {
            self.events = PackedEvents::default();
        }
        was_there
    }
}
