//! The forms of `/plugins`.

use std::path::PathBuf;

const USAGE: &str =
    "Use /plugins alone, or with: use NAME [--global], install FILE, check FILE, remove NAME.";

pub enum PluginRequest {
    List,
    Use { name: String, global: bool },
    Install(PathBuf),
    Check(PathBuf),
    Remove(String),
}

impl PluginRequest {
    pub fn parse(words: &[&str]) -> Result<Self, &'static str> {
        Ok(match *words {
            [] | ["list"] => Self::List,
            ["use", name] => Self::Use { name: name.into(), global: false },
            ["use", name, "--global"] | ["use", "--global", name] => {
                Self::Use { name: name.into(), global: true }
            }
            ["install", file] => Self::Install(path(file)),
            ["check", file] => Self::Check(path(file)),
            ["remove", name] => Self::Remove(name.into()),
            _ => return Err(USAGE),
        })
    }
}

/// There is no shell here to expand `~`.
fn path(word: &str) -> PathBuf {
    let in_home = word.strip_prefix("~/").zip(std::env::home_dir());
    in_home.map_or_else(|| word.into(), |(rest, home)| home.join(rest))
}
