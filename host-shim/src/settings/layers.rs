//! Merges the global settings, the project's and the command line's.

use super::places::{Place, Places};
use super::{Endpoint, OWN_KEYS, SettingsError, file, secrets};
use crate::plugins::names;
use plugin_api::{Selection, Settings};
use serde_json::{Map, Value, json};
use std::env;
use std::path::{Path, PathBuf};

/// One source of settings.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layer {
    /// The file's path, or the option.
    origin: String,
    /// What a relative path starts from.
    base: PathBuf,
    values: Map<String, Value>,
    /// The keys of `agent.summarizer` whose values the file has under `mc_rail.summarizer`.
    moved: Vec<&'static str>,
    pub problem: Option<SettingsError>,
}

/// A value of `agent.summarizer.plugin`, and what set it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Choice {
    pub wanted: Wanted,
    pub origin: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Wanted {
    Name(String),
    File(PathBuf),
    Invalid,
}

impl Layer {
    fn read(place: &Place) -> Self {
        let (origin, base) = (place.settings().display().to_string(), place.base.clone());
        match file::read(&place.settings()) {
            Ok(file) => Layer { origin, base, values: members(file.values), ..Layer::default() },
            Err(problem) => Layer { origin, base, problem: Some(problem), ..Layer::default() },
        }
    }

    /// The option `--key value`, which sets that key of `agent.summarizer`.
    pub fn option(key: &str, value: &str, working_directory: &Path) -> Self {
        let values = members(json!({"agent": {"summarizer": {key: value}}}));
        Layer { origin: format!("--{key}"), base: working_directory.to_owned(), values, ..Layer::default() }
    }

    /// What this layer does to a key: nothing, or it sets it, or clears it with a null there or above.
    fn get(&self, keys: &[&str]) -> Option<&Value> {
        let (first, rest) = keys.split_first()?;
        rest.iter().try_fold(self.values.get(*first)?, |value, key| match value {
            Value::Object(members) => members.get(*key),
            _ => Some(&Value::Null),
        })
    }

    pub fn choice(&self) -> Option<Choice> {
        let wanted = match self.get(&["agent", "summarizer", "plugin"])? {
            Value::Null => Wanted::Name(names::DEFAULT.into()),
            Value::String(text) if !text.trim().is_empty() => self.interpret(text.trim()),
            _ => Wanted::Invalid,
        };
        Some(Choice { wanted, origin: self.origin.clone() })
    }

    fn interpret(&self, text: &str) -> Wanted {
        let file = match (text.strip_prefix("~/"), env::home_dir()) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => self.base.join(text),
        };
        if text.contains('/') || names::has_extension(text) && file.exists() {
            Wanted::File(file.components().collect())
        } else {
            Wanted::Name(text.into())
        }
    }

    /// Whether it sends Mission Control's summarizer to us; `None` if it says nothing of that.
    fn names_us(&self) -> Option<bool> {
        let provider = self.get(&["agent", "summarizer", "provider"])?;
        Some(provider.as_str().map(str::trim) == Some(Endpoint::PROVIDER))
    }

    /// Puts `own`, the choice that setup kept, in the place of our provider and its model.
    fn replace_our_provider(&mut self, own: &Value) {
        let names_us = self.names_us() == Some(true);
        let summarizer = self.values.get_mut("agent").and_then(|agent| agent.get_mut("summarizer"));
        let Some(Value::Object(summarizer)) = summarizer.filter(|_| names_us) else { return };
        summarizer.retain(|key, value| key != "provider" && (key != "model" || value != Endpoint::MODEL));
        for key in ["provider", "model"] {
            if !own[key].is_null() && own[key] != Endpoint::PROVIDER && !summarizer.contains_key(key) {
                summarizer.insert(key.into(), own[key].clone());
                self.moved.push(key);
            }
        }
    }

    pub(super) fn custom_providers(&self) -> Option<&Value> {
        self.get(&["providers", "custom"])
    }
}

/// Later layers outrank earlier ones.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layers {
    pub global: Layer,
    pub project: Layer,
    pub options: Vec<Layer>,
    /// Whether Mission Control asks us for its Summary pane in this project.
    pub is_served: bool,
}

impl Layers {
    /// As the files were before `mc-rail setup mission-control`. So no plugin learns our secret or sends
    /// its own requests to us, and approvals stay as they were.
    pub fn read(places: &Places) -> Self {
        let mut global = Layer::read(&places.user);
        let mut project = places.project.as_ref().map(Layer::read).unwrap_or_default();
        let is_served = project.names_us().or(global.names_us()).unwrap_or(false);
        let own = global.get(&[OWN_KEYS, "summarizer"]).cloned().unwrap_or_default();
        global.replace_our_provider(&own);
        project.replace_our_provider(&Value::Null);
        if let Some(Value::Object(custom)) =
            global.values.get_mut("providers").and_then(|all| all.get_mut("custom"))
            && let Some(ours) = custom.get(Endpoint::PROVIDER).and_then(Endpoint::of_provider)
        {
            custom.retain(|_, definition| Endpoint::of_provider(definition).as_ref() != Some(&ours));
        }
        Layers { global, project, options: Vec::new(), is_served }
    }

    pub fn has_problem(&self) -> bool {
        self.all().any(|layer| layer.problem.is_some())
    }

    /// The custom providers that the project changes, as they would be with its changes. A removed one is null.
    pub(super) fn changed_providers(&self) -> Map<String, Value> {
        let before = self.global.custom_providers().cloned().unwrap_or_default();
        let mut after = before.clone();
        if let Some(change) = self.project.custom_providers() {
            merge(&mut after, change);
        }
        let ids = [&before, &after].into_iter().filter_map(Value::as_object).flat_map(Map::keys);
        ids.filter(|&id| before[id] != after[id]).map(|id| (id.clone(), after[id].clone())).collect()
    }

    /// Takes back all that the project does to `providers.custom`.
    pub fn ignore_project_providers(&mut self) {
        match self.project.values.get_mut("providers") {
            Some(Value::Object(providers)) => providers.remove("custom"),
            _ => self.project.values.remove("providers"),
        };
    }

    pub fn for_plugin(&self) -> Settings {
        let mut merged = Value::Null;
        for layer in self.all() {
            merge(&mut merged, &Value::Object(layer.values.clone()));
        }
        let object = |value: &Value| if value.is_null() { json!({}) } else { value.clone() };
        let mut providers = object(&merged["providers"]);
        secrets::hide(&mut providers);
        let shared =
            json!({"agent": {"summarizer": object(&merged["agent"]["summarizer"])}, "providers": providers});

        let mut origins = Map::new();
        for (keys, _) in leaves(&shared) {
            origins.extend(self.origin(&keys).map(|origin| (keys.join("."), origin.into())));
        }
        for key in &self.global.moved {
            if let Some(origin) = origins.get_mut(&format!("agent.summarizer.{key}"))
                && *origin == self.global.origin
            {
                *origin = format!("{OWN_KEYS}.summarizer.{key} in {}", self.global.origin).into();
            }
        }
        let mut select = |name: &str, key: &str, variable: Option<&str>| {
            let from_env = variable.and_then(|variable| Some((env::var(variable).ok()?, variable)));
            let from_file = merged["agent"]["model"][key].as_str().map(str::to_owned);
            let found = [from_env, from_file.zip(self.origin(&["agent", "model", key]))];
            let (value, origin) = found.into_iter().flatten().find(|(value, _)| !value.trim().is_empty())?;
            origins.insert(format!("active.{name}"), origin.into());
            Some(value.trim().to_owned())
        };
        let active = Selection {
            provider: select("provider", "provider", Some("MC_PROVIDER")).unwrap_or_default(),
            model: select("model", "model", Some("MC_MODEL")).unwrap_or_default(),
            reasoning: select("reasoning", "thinking_level", None).unwrap_or_default(),
        };
        let problems: Vec<_> =
            self.all().filter_map(|layer| Some(layer.problem.as_ref()?.to_string())).collect();
        Settings {
            json: shared.to_string(),
            origins: Value::Object(origins).to_string(),
            problem: problems.join(" "),
            active,
        }
    }

    fn origin(&self, keys: &[&str]) -> Option<&str> {
        self.all().rev().find(|layer| layer.get(keys).is_some()).map(|layer| layer.origin.as_str())
    }

    fn all(&self) -> impl DoubleEndedIterator<Item = &Layer> {
        [&self.global, &self.project].into_iter().chain(&self.options)
    }
}

fn members(value: Value) -> Map<String, Value> {
    if let Value::Object(members) = value { members } else { Map::new() }
}

/// Objects merge key by key; anything else, null included, replaces.
fn merge(base: &mut Value, over: &Value) {
    match (base, over) {
        (Value::Object(base), Value::Object(over)) => {
            for (key, value) in over {
                merge(base.entry(key).or_insert(Value::Null), value);
            }
        }
        (base, over) => *base = over.clone(),
    }
}

/// Each value that has no members, with the keys that lead to it.
pub(super) fn leaves(value: &Value) -> Vec<(Vec<&str>, &Value)> {
    let Some(members) = value.as_object().filter(|members| !members.is_empty()) else {
        return vec![(Vec::new(), value)];
    };
    let mut found = Vec::new();
    for (key, member) in members {
        found.extend(
            leaves(member).into_iter().map(|(keys, leaf)| ([vec![key.as_str()], keys].concat(), leaf)),
        );
    }
    found
}
