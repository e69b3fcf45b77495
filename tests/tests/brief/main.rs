//! `mc-rail brief`: its formats, git's rows, and plugins with and without the hook.

mod formats;
mod git;
mod plugins;
mod support;
