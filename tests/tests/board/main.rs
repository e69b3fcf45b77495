//! The board and its alerts, driven by keys and mouse reports in a pseudo-terminal.

mod alerts;
mod keys;
mod printing;
mod rows;
mod support;
