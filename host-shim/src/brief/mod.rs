//! Where a session stands: one [`Brief`] for the screen, the board, the hooks and the command line.
//!
//! [`Progress`] tells the goal and the agent's state from events alone. The plugin adds its findings,
//! and git what no log can know. A [`Briefer`] joins the three for a session that has no rail.
//!
//! Not part of the stable interface; `mc-rail brief --format json` is.

mod briefer;
mod findings;
mod git;
mod goal;
mod joined;
mod keeper;
mod progress;
mod state;
mod step;
mod words;

pub use briefer::{Briefer, Briefing, NoBrief, Query};
pub use goal::request_in;
pub use joined::Brief;
pub use keeper::{Git, Keeper};
pub use progress::Progress;
pub use state::AgentState;
pub(crate) use step::subject_of;
pub use words::{is_trouble, short_text, symbol};
