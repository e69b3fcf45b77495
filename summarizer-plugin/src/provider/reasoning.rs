//! Which reasoning levels a model has, and the form in which each travels.

use super::Route;
use serde::Deserialize;
use std::path::Path;

/// Room for the answer beside a thinking budget.
const ANSWER_TOKENS: u64 = 4096;
const MIN_BUDGET: u64 = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Default,
    Low,
    Medium,
    High,
    XHigh,
    Max,
    /// No thinking at all. It has a setting of its own, because magi-code refuses a level that it does not know.
    Off,
}

impl Level {
    /// The values of `reasoning`.
    pub const ALL: [Level; 6] =
        [Level::Default, Level::Low, Level::Medium, Level::High, Level::XHigh, Level::Max];

    /// As the settings spell it.
    pub fn name(self) -> &'static str {
        ["default", "low", "medium", "high", "x_high", "max", "none"][self as usize]
    }

    pub fn wire_name(self) -> &'static str {
        if self == Level::XHigh { "xhigh" } else { self.name() }
    }

    /// Takes either spelling.
    pub fn parse(text: &str) -> Option<Level> {
        Self::ALL.into_iter().find(|level| level.name() == text || level.wire_name() == text)
    }
}

/// One model's row in the catalog that Mission Control caches.
#[derive(Debug, Default, Deserialize)]
pub struct Capabilities {
    pub model: String,
    pub reasoning_efforts: Option<Vec<String>>,
    pub supports_reasoning: Option<bool>,
    pub max_output_tokens: Option<u64>,
}

impl Capabilities {
    /// The catalog is only a cache: without it, nothing is known.
    pub fn look_up(home: &Path, provider: &str, model: &str) -> Self {
        #[derive(Deserialize)]
        struct Catalog {
            entries: Vec<Capabilities>,
        }
        let bytes =
            std::fs::read(home.join(format!("cache/model-catalog/{provider}.json"))).unwrap_or_default();
        let entries = serde_json::from_slice(&bytes).map_or(Vec::new(), |catalog: Catalog| catalog.entries);
        entries.into_iter().find(|entry| entry.model == model).unwrap_or_default()
    }

    fn lists(&self, level: Level) -> Option<bool> {
        match self.reasoning_efforts.as_deref() {
            Some(efforts @ [_, ..]) => Some(efforts.iter().any(|effort| Level::parse(effort) == Some(level))),
            _ => self.supports_reasoning.filter(|reasons| !reasons),
        }
    }
}

/// What a request says about reasoning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Thinking {
    pub effort: Option<Level>,
    pub budget: Option<u64>,
    /// For routes that demand a cap. It covers thinking too.
    pub max_tokens: u64,
}

impl Thinking {
    /// A level that the model lacks is left out. Where nothing is known of a custom provider's
    /// model, only a level that was `chosen` for the summarizer is sent, not an inherited one.
    pub fn plan(route: &Route, model: &str, level: Level, chosen: bool, known: &Capabilities) -> Self {
        let family = ClaudeFamily::of(model);
        let usually_has = match route {
            Route::Custom(custom) if custom.takes_budgets => matches!(level, Level::High | Level::Max),
            Route::Custom(_) if known.supports_reasoning == Some(true) => level <= Level::High,
            Route::Custom(_) => chosen,
            Route::Codex(_) if version(model) >= (5, 5) => level <= Level::XHigh,
            Route::Codex(_) => (model.starts_with("gpt-5") || model.starts_with('o')) && level <= Level::High,
            Route::Anthropic(_) | Route::ClaudeProgram => family != ClaudeFamily::Plain,
        };
        let limit = known.max_output_tokens.unwrap_or(u64::MAX);
        let plain = Thinking { max_tokens: ANSWER_TOKENS.min(limit), ..Thinking::default() };
        if level == Level::Default || !known.lists(level).unwrap_or(usually_has) {
            return plain;
        }
        let budget = [0, 1024, 8192, 16384, 24576, 32768][level as usize];
        let max_tokens = (budget + ANSWER_TOKENS).min(limit);
        let takes_budget = match route {
            Route::Custom(custom) => custom.takes_budgets,
            Route::Anthropic(_) => family != ClaudeFamily::Adaptive,
            Route::Codex(_) | Route::ClaudeProgram => false,
        };
        // Under a low cap the budget gives way, so that the answer still fits.
        match budget.min(max_tokens.saturating_sub(MIN_BUDGET)) {
            _ if !takes_budget => Thinking { effort: Some(level), budget: None, max_tokens },
            ..MIN_BUDGET => plain,
            budget => Thinking { effort: None, budget: Some(budget), max_tokens },
        }
    }

    /// As little thinking as the model allows. Where it cannot do without, that is a low effort.
    pub fn least(route: &Route, model: &str, known: &Capabilities) -> Self {
        let at = |level| Self::plan(route, model, level, true, known);
        let is_adaptive = ClaudeFamily::of(model) == ClaudeFamily::Adaptive;
        match route {
            _ if known.supports_reasoning == Some(false) => at(Level::Default),
            // These think only when they are given a budget.
            Route::Custom(custom) if custom.takes_budgets => at(Level::Default),
            Route::Anthropic(_) if !is_adaptive => at(Level::Default),
            Route::Anthropic(_) | Route::ClaudeProgram if is_adaptive => at(Level::Low),
            Route::Codex(_) if version(model) < (5, 1) || model.contains("codex") => at(Level::Low),
            _ => Thinking { effort: Some(Level::Off), ..at(Level::Default) },
        }
    }

    pub fn is_on(&self) -> bool {
        self.effort.is_some_and(|level| level != Level::Off) || self.budget.is_some()
    }
}

#[derive(PartialEq)]
enum ClaudeFamily {
    Plain,
    Budgeted,
    Adaptive,
}

impl ClaudeFamily {
    fn of(model: &str) -> Self {
        match version(model) {
            _ if model.contains("fable") || model.contains("mythos") => Self::Adaptive,
            (5.., _) => Self::Adaptive,
            (4, 7..) if model.contains("opus") => Self::Adaptive,
            (1..=2, _) | (3, ..7) => Self::Plain,
            _ => Self::Budgeted,
        }
    }
}

/// `(4, 5)` for `claude-sonnet-4-5-20250929`, `(5, 5)` for `gpt-5.5`. A date is no version.
fn version(model: &str) -> (u8, u8) {
    let mut numbers = model.split(['-', '.']).filter_map(|part| part.parse().ok());
    (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0))
}

#[cfg(test)]
mod tests {
    use super::Level::*;
    use super::*;

    fn plan(
        route: fn(url::Url) -> Route,
        model: &str,
        level: Level,
        known: &Capabilities,
    ) -> (Option<Level>, Option<u64>, u64) {
        let thinking =
            Thinking::plan(&route("http://127.0.0.1".parse().unwrap()), model, level, false, known);
        (thinking.effort, thinking.budget, thinking.max_tokens)
    }

    #[test]
    fn each_family_gets_its_own_form() {
        let unknown = &Capabilities::default();
        assert_eq!(plan(Route::Codex, "gpt-5.5", XHigh, unknown).0, Some(XHigh));
        assert_eq!(plan(Route::Codex, "gpt-5.5", Max, unknown).0, None);
        assert_eq!(plan(Route::Codex, "gpt-5.1", XHigh, unknown).0, None);
        assert_eq!(plan(Route::Codex, "o3", High, unknown).0, Some(High));
        assert_eq!(plan(Route::Anthropic, "claude-opus-4-7", Low, unknown), (Some(Low), None, 5120));
        assert_eq!(
            plan(Route::Anthropic, "claude-opus-4-20250514", Medium, unknown),
            (None, Some(8192), 12288)
        );
        assert_eq!(plan(Route::Anthropic, "claude-3-5-haiku-20241022", High, unknown), (None, None, 4096));
        assert_eq!(plan(Route::Anthropic, "claude-sonnet-5-6", Default, unknown), (None, None, 4096));
    }

    #[test]
    fn thinking_is_turned_off_where_a_model_can_do_without() {
        let url = || "http://127.0.0.1".parse().unwrap();
        for (route, model, effort) in [
            (Route::Codex(url()), "gpt-5.5", Some(Off)),
            (Route::Codex(url()), "o3", Some(Low)),
            (Route::Anthropic(url()), "claude-haiku-4-5", None),
            (Route::Anthropic(url()), "claude-opus-5-5", Some(Low)),
            (Route::ClaudeProgram, "claude-haiku-4-5", Some(Off)),
            (Route::ClaudeProgram, "claude-opus-5-5", Some(Low)),
        ] {
            let thinking = Thinking::least(&route, model, &Capabilities::default());
            assert_eq!((thinking.effort, thinking.budget), (effort, None), "{model}");
        }
    }

    #[test]
    fn the_catalog_outranks_the_family_and_a_low_cap_leaves_room_to_answer() {
        let listed = Capabilities { reasoning_efforts: Some(vec!["max".into()]), ..Capabilities::default() };
        assert_eq!(plan(Route::Codex, "gpt-5.5", Max, &listed).0, Some(Max));
        assert_eq!(plan(Route::Codex, "gpt-5.5", Low, &listed).0, None);
        let capped = |limit| Capabilities { max_output_tokens: Some(limit), ..Capabilities::default() };
        assert_eq!(plan(Route::Anthropic, "claude-sonnet-4-5", Max, &capped(8192)), (None, Some(7168), 8192));
        assert_eq!(plan(Route::Anthropic, "claude-sonnet-4-5", Max, &capped(2000)), (None, None, 2000));
    }
}
