//! Our entries in stock Mission Control's Summary pane. A client that asks as its summarizer does stands
//! in for it here; `scripts/real-agent` runs the real one.

mod entries;
mod launcher;
mod model;
mod refusals;
mod setup;
mod stock;
mod troubles;
