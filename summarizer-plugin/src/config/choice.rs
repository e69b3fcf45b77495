//! Chooses the engine and, for the model engine, the provider, model and reasoning level.

use super::options::{self, SummarizerOptions, Wish};
use super::routes;
use super::tree::{DEFAULT, Tree, not_among};
use crate::provider::{Capabilities, Credentials, Level, Provider, Route, Thinking};
use plugin_api::{Detail, Selection, Session};

pub enum EngineChoice {
    /// With the reason why `auto` did not take a model.
    Rules(Option<&'static str>),
    Model(Box<Provider>),
}

pub struct Chooser<'a> {
    pub session: &'a Session,
    pub active: &'a Selection,
    pub tree: &'a Tree,
    pub options: &'a SummarizerOptions<'a>,
    /// Gains a row for each thing decided, so `doctor` shows how far a failed choice came.
    pub details: &'a mut Vec<Detail>,
}

impl<'a> Chooser<'a> {
    pub fn choose(mut self, credentials: Credentials) -> Result<EngineChoice, String> {
        let is_wanted = self.options.engine == Wish::Model || self.options.provider.is_some();
        if self.options.engine == Wish::Rules {
            return Ok(EngineChoice::Rules(None));
        }
        // Another agent's user never agreed to send their work to Mission Control's provider.
        if !is_wanted && self.session.agent != "mission-control" {
            return Ok(EngineChoice::Rules(Some("no provider chosen")));
        }
        let id = self.options.provider.unwrap_or(self.active_provider());
        let route = routes::route(self.tree, &credentials.environment, id, &self.session.id)?;
        let Some(route) = route else {
            return if is_wanted {
                Err(self.unknown_provider(id))
            } else {
                Ok(EngineChoice::Rules(Some("unknown provider")))
            };
        };
        self.note(
            "Provider",
            id,
            self.origin(self.options.provider.is_some(), options::PROVIDER, "active.provider"),
        );
        let login = credentials.find(&route);
        match &login {
            Ok(login) if login.expired => {
                self.note("Credentials", "expired; magi-code renews them at its next prompt", &login.source)
            }
            Ok(login) => self.note("Credentials", &login.source, ""),
            Err(reason) => self.note("Credentials", reason, ""),
        }
        if !is_wanted && login.is_err() {
            return Ok(EngineChoice::Rules(Some("no credentials")));
        }
        self.note(
            "Route",
            &route.describe(),
            self.tree.origin(&format!("providers.custom.{id}.base_url")).unwrap_or_default(),
        );
        let model = self.model(id, &route)?;
        let thinking = self.thinking(id, &route, &model);
        Ok(EngineChoice::Model(Box::new(Provider { id: id.into(), model, route, thinking, credentials })))
    }

    fn active_provider(&self) -> &'a str {
        Some(self.active.provider.trim()).filter(|id| !id.is_empty()).unwrap_or(routes::CODEX)
    }

    fn unknown_provider(&self, id: &str) -> String {
        let complaint = not_among(id, &routes::known_ids(self.tree));
        let remedy = "Or define it under providers.custom; a project's definition needs `mc-rail trust`.";
        match self.options.provider {
            Some(_) => self.tree.error(options::PROVIDER, &format!("{complaint} {remedy}")),
            None => self.active_error("provider", &format!("{complaint} {remedy}")),
        }
    }

    fn active_error(&self, name: &str, complaint: &str) -> String {
        let place = self.tree.origin(&format!("active.{name}")).unwrap_or("The agent's selection");
        format!("{place}: agent.model.{name} {complaint}")
    }

    fn model(&mut self, id: &str, route: &Route) -> Result<String, String> {
        let inherited =
            Some(self.active.model.trim()).filter(|model| !model.is_empty() && id == self.active_provider());
        let (model, origin) = match (self.options.model.or(inherited), routes::default_model(route)) {
            (Some(model), _) => {
                (model, self.origin(self.options.model.is_some(), options::MODEL, "active.model"))
            }
            (None, Some(model)) => (model, DEFAULT),
            (None, None) => {
                let complaint =
                    format!("is missing, and {id} has no default model. Set it to one that {id} offers.");
                return Err(self.tree.error(options::MODEL, &complaint));
            }
        };
        if let Some(complaint) = options::name_complaint(model) {
            return Err(self.active_error("model", complaint));
        }
        let model = routes::full_model_name(route, model);
        self.note("Model", &model, origin);
        Ok(model)
    }

    fn thinking(&mut self, id: &str, route: &Route, model: &str) -> Thinking {
        let known = Capabilities::look_up(&self.session.home, id, model);
        if !self.options.thinking {
            let least = Thinking::least(route, model, &known);
            let value = match least.is_on() {
                true => format!("low ({model} is not known to do without)"),
                false => "off".to_owned(),
            };
            self.note("Reasoning", &value, self.tree.origin(options::THINKING).unwrap_or_default());
            return least;
        }
        let chosen = self.options.reasoning;
        let level = chosen.or(Level::parse(self.active.reasoning.trim())).unwrap_or(Level::Default);
        let thinking = Thinking::plan(route, model, level, chosen.is_some(), &known);
        let value = match level == Level::Default || thinking.is_on() {
            true => level.name().to_owned(),
            false => format!("default ({model} is not known to support {})", level.name()),
        };
        let origin = match chosen.is_none() && self.active.reasoning.is_empty() {
            true => DEFAULT,
            false => self.origin(chosen.is_some(), options::REASONING, "active.reasoning"),
        };
        self.note("Reasoning", &value, origin);
        thinking
    }

    fn origin(&self, is_own: bool, own_key: &str, active_key: &str) -> &'a str {
        let fallback = if *self.active == Selection::default() { DEFAULT } else { "the agent" };
        self.tree.origin(if is_own { own_key } else { active_key }).unwrap_or(fallback)
    }

    fn note(&mut self, label: &str, value: &str, origin: &str) {
        self.details.push(Detail::new(label, value, origin));
    }
}
