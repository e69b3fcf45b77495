//! What a shell command ran, where, with what effect on files, and what its status and pipes let one see.
//!
//! The parser is our own because it must make the best of anything, including zsh, half a script or a
//! command that a log cut short, where a real shell's parser gives up.

mod command;
mod effects;
mod filters;
mod lexer;
mod parser;
mod places;
mod programs;
mod roles;
mod run;
mod scripts;
mod status;
mod step;
mod wrappers;

pub use command::Command;
pub use effects::{Effect, effects};
pub use filters::Sight;
pub use parser::parse;
pub use places::{Place, Project, is_within, join};
pub use roles::{CheckKind, Role};
pub use run::Run;
pub use status::{Reach, StepStatus};
pub use step::{Joiner, Step};
