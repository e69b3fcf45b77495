//! The screen, driven by keys and mouse reports in a pseudo-terminal.

mod coming_back;
mod controls;
mod embedding;
mod files;
mod glance;
mod looks;
mod manners;
mod navigation;
mod prompt;
mod sessions;
mod states;
mod support;
