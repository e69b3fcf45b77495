use crate::facts::{Mentions, Moment};
use crate::shell::Project;
use crate::standing::doubts::Reason;
use crate::standing::whole::Standing;

/// A reason, with the moment that shows it.
pub(super) type Objection = Option<(Reason, Option<Moment>)>;

pub struct Judge<'a> {
    pub standing: &'a Standing,
    pub project: &'a Project,
    pub mentions: &'a Mentions,
    /// The order at which the turn that the claims speak of began.
    pub turn_began: u64,
}
