use super::*;
use crate::provider::{Level, Route};
use plugin_api::Selection;
use serde_json::{Value, json};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use tempfile::TempDir;

/// Nothing here makes a request.
struct Case {
    home: TempDir,
    agent: &'static str,
    active: [&'static str; 3],
    variables: Vec<(&'static str, String)>,
    local: Value,
}

impl Case {
    fn new(active: [&'static str; 3]) -> Self {
        let local = json!({"base_url": "http://localhost:1/v1//"});
        Case { home: TempDir::new().unwrap(), agent: "mission-control", active, variables: Vec::new(), local }
    }

    fn write(&self, name: &str, content: Value, mode: u32) {
        let path = self.home.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content.to_string()).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
    }

    fn resolve(&self, summarizer: Value) -> Config {
        let [provider, model, reasoning] = self.active.map(str::to_owned);
        let settings = Settings {
            json: json!({"agent": {"summarizer": summarizer}, "providers": {"custom": {"local": self.local, "unused": 1}}}).to_string(),
            origins: json!({"agent.summarizer.x": "own.json", "providers.custom.local.x": "providers.json"}).to_string(),
            problem: String::new(),
            active: Selection { provider, model, reasoning },
        };
        let session =
            Session { agent: self.agent.into(), home: self.home.path().into(), ..Session::default() };
        let variables = self.variables.iter().map(|(name, value)| (name.to_string(), value.clone()));
        Config::resolve_in(Environment::new(variables), &session, &settings)
    }

    fn provider(&self, summarizer: Value) -> Arc<Provider> {
        match self.resolve(summarizer).engine {
            Ok(Engine::Model(model)) => model.provider,
            other => panic!("no model: {:?}", other.err()),
        }
    }

    fn error(&self, summarizer: Value) -> String {
        self.resolve(summarizer).engine.err().expect("an error")
    }
}

fn detail<'a>(config: &'a Config, label: &str) -> &'a str {
    &config.details.iter().find(|detail| detail.label == label).unwrap().value
}

#[test]
fn without_settings_or_credentials_the_rules_engine_runs() {
    let config = Case::new(["", "", ""]).resolve(Value::Null);
    assert!(matches!(config.engine, Ok(Engine::Rules)));
    assert_eq!(
        (config.label.as_str(), config.auto_start, config.max_tokens),
        ("rules (no credentials)", false, 500_000)
    );
}

#[test]
fn auto_takes_a_model_when_the_active_provider_has_credentials() {
    let mut case = Case::new(["", "", ""]);
    let login = json!({"openai-codex": {"type": "oauth", "access": "a", "expires": 1}});
    case.write("auth.json", login.clone(), 0o644);
    assert!(detail(&case.resolve(json!({})), "Credentials").contains("chmod 600"));
    case.write("auth.json", login, 0o600);
    assert_eq!(case.resolve(json!({})).label, "model gpt-5.5");
    assert_eq!(case.resolve(json!({"engine": "rules", "provider": "nowhere"})).label, "rules");

    case.active = ["local", "small", ""];
    assert_eq!(case.resolve(json!({})).label, "model small");
    case.local["api_key_env_var"] = "LOCAL_KEY".into();
    case.variables.push(("LOCAL_KEY", " ".into()));
    assert_eq!(case.resolve(json!({})).label, "rules (no credentials)");
    assert_eq!(case.resolve(json!({"provider": "local"})).label, "model small");
    case.active = ["undefined", "small", ""];
    assert_eq!(case.resolve(json!({})).label, "rules (unknown provider)");
}

#[test]
fn another_agents_session_goes_to_a_model_only_on_request() {
    let case = Case { agent: "claude-code", ..Case::new(["local", "small", ""]) };
    assert_eq!(case.resolve(json!({"model": "big"})).label, "rules (no provider chosen)");
    assert_eq!(case.resolve(json!({"engine": "model"})).label, "model small");
    assert_eq!(case.resolve(json!({"provider": "local"})).label, "model small");
}

#[test]
fn provider_and_model_fall_back_in_order() {
    let case = Case::new(["local", "small", ""]);
    let chosen = |summarizer| {
        let provider = case.provider(summarizer);
        format!("{} {}", provider.id, provider.model)
    };
    assert_eq!(chosen(json!({"provider": null, "model": " big "})), "local big");
    assert_eq!(chosen(json!({"provider": "anthropic"})), "anthropic claude-sonnet-5-6");
    assert_eq!(chosen(json!({"provider": "openai-codex", "model": "luna"})), "openai-codex gpt-5.6-luna");
    assert_eq!(case.provider(json!({})).route.describe(), "Responses at http://localhost:1/v1/responses");
    let error = Case::new(["anthropic", "claude-x", ""]).error(json!({"provider": "local"}));
    assert!(error.starts_with("own.json: agent.summarizer.model is missing"), "{error}");
}

#[test]
fn reasoning_is_inherited_only_where_the_model_is_known_to_have_it() {
    assert_eq!(
        Case::new(["", "", "xhigh"]).provider(json!({"engine": "model"})).thinking.effort,
        Some(Level::XHigh)
    );
    let case = Case::new(["local", "small", "high"]);
    assert_eq!(detail(&case.resolve(json!({})), "Reasoning"), "default (small is not known to support high)");
    assert_eq!(case.provider(json!({"reasoning": "low"})).thinking.effort, Some(Level::Low));
    let catalog = |reasons| json!({"entries": [{"model": "small", "supports_reasoning": reasons}]});
    case.write("cache/model-catalog/local.json", catalog(true), 0o600);
    assert_eq!(case.provider(json!({})).thinking.effort, Some(Level::High));
    assert_eq!(case.provider(json!({"reasoning": "default"})).thinking.effort, None);
    case.write("cache/model-catalog/local.json", catalog(false), 0o600);
    assert_eq!(case.provider(json!({"reasoning": "low"})).thinking.effort, None);
}

#[test]
fn a_bad_value_names_its_file_key_and_remedy() {
    let case = Case::new(["local", "small", ""]);
    for (key, value, remedy) in [
        ("reasoning", json!("xhigh"), "Did you mean \"x_high\"?"),
        ("reasoning", json!("High"), "Did you mean \"high\"?"),
        ("reasoning", json!("none"), "set agent.summarizer.thinking to false"),
        ("thinking", json!("off"), "must be true or false"),
        ("reasoning", json!(3), "Use one of: default, low"),
        ("engine", json!("rule"), "Did you mean \"rules\"?"),
        ("provider", json!("antropic"), "Did you mean \"anthropic\"?"),
        ("provider", json!("codex"), "Did you mean \"openai-codex\"?"),
        ("model", json!("two words"), "single name"),
        ("model", json!(""), "is blank"),
        ("prompt", json!(" \n"), "remove the key"),
        ("auto_start", json!("true"), "true or false, without quotes"),
        ("auto_start", Value::Null, "not null"),
        ("max_tokens_per_session", json!(-1), "whole number"),
    ] {
        let error = case.error(json!({key: value}));
        assert!(
            error.starts_with(&format!("own.json: agent.summarizer.{key} ")) && error.contains(remedy),
            "{error}"
        );
    }
    assert!(case.error(json!("on")).contains("agent.summarizer must be an object"));
    assert!(case.resolve(json!({"auto_start": true, "engine": "x"})).auto_start);
}

#[test]
fn a_bad_definition_is_reported_without_repeating_a_secret() {
    let secret = format!("hunter{}", 22);
    for (key, value, remedy) in [
        ("base_url", Value::Null, "is missing"),
        ("base_url", json!("localhost:1"), "must start with http"),
        ("base_url", json!(format!("http://me:{secret}@localhost")), "no user"),
        ("base_url", json!("http://localhost/v1/chat/completions/"), "Remove \"/chat/completions\""),
        ("api_key_env_var", json!(secret), "not the key itself"),
        ("use_responses_endpoint", json!(0), "true or false"),
        ("reasoning_protocol", json!("gpt_like"), "Did you mean \"gpt-like\"?"),
        ("request_headers", json!({"x-key": secret}), "literal values"),
        ("request_headers", json!({"Host": {"source": "conversation_id"}}), "Remove it"),
    ] {
        let mut case = Case::new(["local", "small", ""]);
        case.local[key] = value;
        let error = case.error(json!({}));
        assert!(
            error.contains(&format!("providers.custom.local.{key}")) && error.contains(remedy),
            "{error}"
        );
        assert!(error.starts_with("providers.json: ") && !error.contains(&secret), "{error}");
    }
}

#[test]
fn a_fixed_url_can_be_moved_only_to_loopback() {
    let mut case = Case::new(["anthropic", "", ""]);
    for url in [
        "https://example.invalid/",
        "http://localhost.example.invalid/",
        "http://127.0.0.1@example.invalid/",
        "x",
    ] {
        case.variables = vec![("MC_RAIL_ANTHROPIC_URL", url.into())];
        assert!(case.error(json!({})).starts_with("MC_RAIL_ANTHROPIC_URL must be"), "{url}");
    }
    case.variables = vec![("MC_RAIL_ANTHROPIC_URL", "http://[::1]:1/m".into())];
    assert_eq!(
        case.provider(json!({"engine": "model"})).route,
        Route::Anthropic("http://[::1]:1/m".parse().unwrap())
    );
}

#[test]
fn a_long_prompt_is_cut_and_a_misspelt_key_is_pointed_out() {
    let config = Case::new(["local", "small", ""])
        .resolve(json!({"prompt": "é".repeat(9000), "autoStart": true, "theirs": 1}));
    assert_eq!(detail(&config, "Prompt"), "custom, 8000 characters");
    assert_eq!(config.details.last().unwrap().value, "agent.summarizer.autoStart; did you mean auto_start?");
}

#[test]
fn credentials_are_redacted_even_under_the_rules_engine() {
    let [stored, exported] = ["stored", "exported"].map(|word| format!("{word} plain words"));
    let mut case = Case::new(["", "", ""]);
    case.write("auth.json", json!({"revision": 2, "other": {"refresh": stored}}), 0o600);
    case.local["api_key_env_var"] = "LOCAL_KEY".into();
    case.variables.push(("LOCAL_KEY", exported.clone()));
    case.resolve(json!({"engine": "rules"}));
    assert_eq!(redact(&format!("{stored}, {exported}")), "<redacted>, <redacted>");
}
