use super::moment::ORDERS_PER_EVENT;
use crate::shell::{Place, Project, Step};

/// Where a call ran, and when.
pub struct Site<'a> {
    pub project: &'a Project,
    /// Absolute.
    pub directory: &'a str,
    /// The [`Moment::order`](super::Moment::order) of its first step.
    pub order: u64,
}

impl Site<'_> {
    pub fn directory_of(&self, step: &Step) -> String {
        self.project.absolute(self.directory, &step.directory)
    }

    pub fn file(&self, step: &Step, path: &str) -> String {
        self.project.absolute(&self.directory_of(step), path)
    }

    pub fn order_of(&self, step: usize) -> u64 {
        self.order + (step as u64).min(ORDERS_PER_EVENT - 1)
    }

    pub fn place_of(&self, step: &Step) -> Place {
        self.project.place(&self.directory_of(step))
    }
}
