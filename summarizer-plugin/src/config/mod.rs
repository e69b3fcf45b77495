//! What the settings mean.

mod choice;
mod options;
mod routes;
#[cfg(test)]
mod tests;
mod tree;

use crate::provider::{Credentials, Environment, Provider};
use choice::{Chooser, EngineChoice};
use log_text::redact;
use options::SummarizerOptions;
use plugin_api::{Detail, Session, Settings};
use std::sync::Arc;
use tree::{DEFAULT, Tree};

pub struct Config {
    pub auto_start: bool,
    /// `Err` is a bad setting, with its file, key and remedy. It pauses until the settings change.
    pub engine: Result<Engine, String>,
    /// For the pane: `rules`, `rules (no credentials)`, `model gpt-5.5`.
    pub label: String,
    /// 0 is no cap.
    pub max_tokens: u64,
    pub details: Vec<Detail>,
}

pub enum Engine {
    Rules,
    Model(Box<ModelConfig>),
}

pub struct ModelConfig {
    pub provider: Arc<Provider>,
    /// Replaces the built-in system prompt.
    pub prompt: Option<String>,
}

impl Config {
    /// Runs on the worker. Reads credentials, and makes their values known to `redact`.
    pub fn resolve(session: &Session, settings: &Settings) -> Config {
        Self::resolve_in(Environment::current(), session, settings)
    }

    fn resolve_in(environment: Environment, session: &Session, settings: &Settings) -> Config {
        let tree = Tree::new(settings);
        let credentials = Credentials::new(&session.home, environment);
        credentials.remember_all(routes::key_variables(&tree));
        let options = SummarizerOptions::read(&tree);
        let mut details = Vec::new();
        let choice = if !settings.problem.is_empty() {
            Err(settings.problem.clone())
        } else if !options.errors.is_empty() {
            Err(options.errors.join(" "))
        } else {
            Chooser {
                session,
                active: &settings.active,
                tree: &tree,
                options: &options,
                details: &mut details,
            }
            .choose(credentials)
        };
        let label = match &choice {
            Ok(EngineChoice::Rules(None)) => "rules".into(),
            Ok(EngineChoice::Rules(Some(why))) => format!("rules ({why})"),
            Ok(EngineChoice::Model(provider)) => format!("model {}", provider.model),
            Err(_) => "none (bad setting)".into(),
        };

        let row = |label, value: String, key| Detail::new(label, value, tree.origin(key).unwrap_or(DEFAULT));
        details.insert(0, row("Engine", label.clone(), options::ENGINE));
        if let Ok(EngineChoice::Model(_)) = choice {
            let prompt = options
                .prompt
                .as_ref()
                .map(|prompt| format!("custom, {} characters", prompt.chars().count()));
            let cap = if options.max_tokens == 0 { "none".into() } else { options.max_tokens.to_string() };
            details.push(row("Prompt", prompt.unwrap_or("built-in".into()), options::PROMPT));
            details.push(row("Token cap", cap, options::MAX_TOKENS));
        }
        details.push(row("Auto start", options.auto_start.to_string(), options::AUTO_START));
        details.extend(options::misspelt_keys(&tree));
        for detail in &mut details {
            detail.value = redact(&detail.value).into_owned();
        }

        Config {
            auto_start: options.auto_start,
            max_tokens: options.max_tokens,
            engine: match choice {
                Ok(EngineChoice::Rules(_)) => Ok(Engine::Rules),
                Ok(EngineChoice::Model(provider)) => Ok(Engine::Model(Box::new(ModelConfig {
                    provider: Arc::from(provider),
                    prompt: options.prompt,
                }))),
                Err(error) => Err(redact(&error).into_owned()),
            },
            label,
            details,
        }
    }
}
