//! `mc-rail` with no command: one session's screen.

use crate::cli::Options;
use crate::loader::loader;
use crate::screen::ScreenMode;
use crate::stage::{self, Opening, Show};
use host_shim::board::Lineup;
use host_shim::sessions::Session;
use host_shim::{Folders, Setup};
use std::time::Duration;

/// How far back the board looks when it is opened from here.
const BOARD_WINDOW: Duration = Duration::from_secs(24 * 3600);

pub fn run(folders: Folders, options: &Options, session: Option<Session>) -> anyhow::Result<()> {
    let show = |_: &_| Show {
        setup: Setup::new(folders, options.overrides(), loader()),
        mode: ScreenMode::Real,
        subagents: !options.no_subagents,
        lineup: Lineup::Recent(BOARD_WINDOW),
    };
    stage::run(show, Opening::Rail(session))
}
