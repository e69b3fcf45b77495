//! The conformance suite behind `mc-rail plugin check`. Each check has a child process of its own.

mod cases;
mod driver;
mod verdict;

use super::{Image, PluginError, Probe};
use cases::CASES;
use std::path::Path;

pub(super) use cases::run_case;
pub use verdict::Verdict;

/// The result of one check.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    pub name: &'static str,
    /// What a plugin must do to pass.
    pub description: &'static str,
    pub verdict: Verdict,
}

impl Probe {
    /// Runs a check for each item taken. None of the plugin's code runs in this process. A file that
    /// does not load is an error.
    pub fn check(&self, file: &Path) -> Result<impl Iterator<Item = Finding>, PluginError> {
        let copy = Image::of(file).and_then(|image| image.inspect().map(|()| image));
        let copy = copy.and_then(|copy| self.stand_by()?.begin(&copy.path).outcome().map(|()| copy));
        let copy = copy.map_err(|defect| defect.of(file.display()))?;
        let mut hung = false;
        Ok(CASES.iter().map(move |case| {
            // Borrowed whole, so that the closure keeps the copy's folder alive.
            let copy = &copy;
            let verdict = if hung { Verdict::Skipped } else { self.verdict(case.name, &copy.path) };
            hung |= matches!(verdict, Verdict::Hung(_));
            Finding { name: case.name, description: case.description, verdict }
        }))
    }

    fn verdict(&self, task: &str, private_copy: &Path) -> Verdict {
        match self.run(task, private_copy) {
            Ok(Ok(verdict)) => verdict,
            Ok(Err(death)) => {
                let text = format!("It {} {}.", death.how, death.place.as_deref().unwrap_or("while loading"));
                if death.hung { Verdict::Hung(text) } else { Verdict::Crashed(text) }
            }
            Err(defect) => Verdict::Failed(format!("It {defect}")),
        }
    }
}
