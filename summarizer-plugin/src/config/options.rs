//! The keys under `agent.summarizer`.

use super::tree::{Tree, nearest};
use crate::provider::Level;
use log_text::{excerpt, redact};
use plugin_api::Detail;
use serde_json::Value;

const SECTION: &str = "agent.summarizer";
const NAMES: &[&str] = &[
    "auto_start",
    "engine",
    "max_tokens_per_session",
    "model",
    "plugin",
    "prompt",
    "provider",
    "reasoning",
    "thinking",
];

pub const AUTO_START: &str = "agent.summarizer.auto_start";
pub const ENGINE: &str = "agent.summarizer.engine";
pub const MAX_TOKENS: &str = "agent.summarizer.max_tokens_per_session";
pub const MODEL: &str = "agent.summarizer.model";
pub const PROMPT: &str = "agent.summarizer.prompt";
pub const PROVIDER: &str = "agent.summarizer.provider";
pub const REASONING: &str = "agent.summarizer.reasoning";
pub const THINKING: &str = "agent.summarizer.thinking";

const DEFAULT_MAX_TOKENS: u64 = 500_000;
const MAX_PROMPT_CHARS: usize = 8000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wish {
    Auto,
    Rules,
    Model,
}

pub struct SummarizerOptions<'a> {
    pub auto_start: bool,
    pub engine: Wish,
    pub max_tokens: u64,
    pub provider: Option<&'a str>,
    pub model: Option<&'a str>,
    pub reasoning: Option<Level>,
    /// False outranks `reasoning`.
    pub thinking: bool,
    /// Redacted and cut to length.
    pub prompt: Option<String>,
    /// One sentence for each bad value, which has its default above.
    pub errors: Vec<String>,
}

impl<'a> SummarizerOptions<'a> {
    pub fn read(tree: &'a Tree) -> Self {
        fn kept<T>(errors: &mut Vec<String>, result: Result<Option<T>, String>) -> Option<T> {
            result.map_err(|error| errors.push(error)).ok().flatten()
        }
        let mut errors = Vec::from_iter(tree.object(SECTION).err());
        let max_tokens =
            tree.read(MAX_TOKENS, "a whole number such as 500000, or 0 for no cap", whole_number);
        SummarizerOptions {
            auto_start: kept(&mut errors, auto_start(tree)).unwrap_or(false),
            engine: match kept(&mut errors, tree.choice(ENGINE, &["auto", "rules", "model"])) {
                Some("rules") => Wish::Rules,
                Some("model") => Wish::Model,
                _ => Wish::Auto,
            },
            max_tokens: kept(&mut errors, max_tokens).unwrap_or(DEFAULT_MAX_TOKENS),
            provider: kept(&mut errors, name(tree, PROVIDER)),
            model: kept(&mut errors, name(tree, MODEL)),
            reasoning: kept(&mut errors, reasoning(tree)),
            thinking: kept(&mut errors, tree.flag(THINKING)).unwrap_or(true),
            prompt: kept(&mut errors, prompt(tree)),
            errors,
        }
    }
}

/// Unknown keys are allowed, but one that resembles ours is probably a slip.
pub fn misspelt_keys(tree: &Tree) -> Vec<Detail> {
    let keys = tree.object(SECTION).ok().flatten().into_iter().flat_map(|section| section.keys());
    let slips = keys.filter(|key| !NAMES.contains(&key.as_str())).filter_map(|key| {
        let value = format!("{SECTION}.{}; did you mean {}?", excerpt(key, 40), nearest(key, NAMES)?);
        Some(Detail::new("Ignored", value, tree.origin(&format!("{SECTION}.{key}")).unwrap_or_default()))
    });
    slips.collect()
}

/// What is wrong with a provider's or model's name. The name is never repeated: it may be a key.
pub fn name_complaint(name: &str) -> Option<&'static str> {
    let is_long_jumble = name.len() >= 48 && name.chars().filter(char::is_ascii_alphanumeric).count() >= 40;
    if name.is_empty() {
        Some("is blank. Give a name, or remove the key.")
    } else if name.starts_with("sk-") || (is_long_jumble && !name.contains('/')) || redact(name) != name {
        Some("looks like a secret key. Give a name here, and keep the key in an environment variable.")
    } else if name.starts_with('-')
        || name.contains(|c: char| c.is_whitespace() || c.is_control() || c == '=')
    {
        Some("must be a single name, with no spaces, \"=\" or leading \"-\".")
    } else {
        None
    }
}

fn name<'a>(tree: &'a Tree, key: &str) -> Result<Option<&'a str>, String> {
    let name = tree.text(key)?;
    name.and_then(name_complaint).map_or(Ok(name), |complaint| Err(tree.error(key, complaint)))
}

fn auto_start(tree: &Tree) -> Result<Option<bool>, String> {
    match tree.raw(AUTO_START) {
        // The agent itself would refuse to start on this.
        Some(Value::Null) => Err(tree.error(AUTO_START, "must be true or false, not null.")),
        _ => tree.flag(AUTO_START),
    }
}

fn reasoning(tree: &Tree) -> Result<Option<Level>, String> {
    let said = tree.raw(REASONING).map(|value| value.to_string().to_lowercase());
    if let Some("none" | "off" | "disabled" | "false") = said.as_deref().map(|said| said.trim_matches('"')) {
        let complaint = "cannot turn thinking off: magi-code would refuse to start.";
        return Err(tree.error(REASONING, &format!("{complaint} Remove it, and set {THINKING} to false.")));
    }
    Ok(tree.choice(REASONING, &Level::ALL.map(Level::name))?.and_then(Level::parse))
}

fn prompt(tree: &Tree) -> Result<Option<String>, String> {
    match tree.text(PROMPT)? {
        Some("") => {
            Err(tree.error(PROMPT, "is blank. Write a prompt, or remove the key to use the built-in one."))
        }
        prompt => Ok(prompt.map(|prompt| redact(prompt).chars().take(MAX_PROMPT_CHARS).collect())),
    }
}

/// Takes `1e6` and `500000.0` too.
fn whole_number(value: &Value) -> Option<u64> {
    value.as_u64().or_else(|| value.as_f64().filter(|n| *n >= 0.0 && n.fract() == 0.0).map(|n| n as u64))
}
