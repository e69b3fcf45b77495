use super::command::Command;
use super::roles::Role;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Joiner {
    #[default]
    Then,
    And,
    Or,
}

/// A command with what its output is piped through.
#[derive(Clone, Debug, Default)]
pub struct Step {
    /// How it follows the step before.
    pub joiner: Joiner,
    /// How the group that it is in follows what is before that, unless it opens the group.
    pub guard: Joiner,
    pub command: Command,
    pub role: Role,
    pub filters: Vec<Rc<Command>>,
    /// Where the `cd`s before it have led: absolute, or relative to where the call began.
    pub directory: String,
    /// In a loop, a condition, a substitution or the background: its status goes nowhere.
    pub indirect: bool,
    pub in_background: bool,
    pub in_loop: bool,
    /// Whether its output is mixed with other steps', or its own of other rounds, before a filter gets it.
    pub is_pooled: bool,
    pub pipefail: bool,
    pub errexit: bool,
}
