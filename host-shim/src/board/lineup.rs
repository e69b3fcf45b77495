//! Which sessions a board has.

use crate::sessions::{Roster, Scope, Session};
use crate::{Folders, Waker};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// Which sessions a board has.
pub enum Lineup {
    /// Those that are running, or were active within this time.
    Recent(Duration),
    /// The same, from [`Lineup::find`].
    Found(Duration, Box<Roster>),
    Only(Vec<Session>),
}

impl Lineup {
    /// Looks for the recent ones now, which needs no plugin. `waker` must be the board's.
    pub fn find(folders: Folders, window: Duration, waker: Waker) -> Self {
        let mut roster = roster(folders, window, waker);
        roster.look_ahead();
        Lineup::Found(window, Box::new(roster))
    }
}

pub(super) fn roster(folders: Folders, window: Duration, waker: Waker) -> Roster {
    let since = SystemTime::now().checked_sub(window).unwrap_or(UNIX_EPOCH);
    Roster::new(folders, Scope::Everywhere, since, waker)
}
