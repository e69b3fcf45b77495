//! The goal: the person's last real request, in their words.

mod request;
mod substance;

use crate::text;
use plugin_api::{Event, Location};
use std::collections::VecDeque;
use xxhash_rust::xxh3::xxh3_64;

const GOAL_CHARACTERS: usize = 300;
/// How many prompts a rewind can go back through.
const REMEMBERED: usize = 256;

/// What a prompt asks for, redacted and on one line: a pasted plan's title, or else its prose.
pub fn request_in(prompt: &str) -> String {
    shown(&request::of(prompt))
}

fn shown(request: &str) -> String {
    text::redacted(request, GOAL_CHARACTERS).replace("**", "")
}

#[derive(Clone)]
pub(super) struct Goal {
    request: String,
    /// A follow-up stands in only until there is a request.
    is_request: bool,
    pub time_ms: i64,
    pub location: Location,
}

impl Goal {
    pub fn text(&self) -> String {
        shown(&self.request)
    }
}

struct HeardPrompt {
    hash: u64,
    /// The goal that it took the place of, if it set one.
    replaced: Option<Option<Goal>>,
}

#[derive(Default)]
pub(super) struct Goals {
    pub current: Option<Goal>,
    /// The session's first request.
    pub first: Option<Goal>,
    prompts: VecDeque<HeardPrompt>,
}

impl Goals {
    /// `reply` is what the agent said last, which the prompt may merely answer.
    pub fn hear(&mut self, prompt: &Event, reply: &str) {
        let request = request::of(&prompt.text);
        // Output that is pasted without a word reports on the work.
        let is_request = !request::is_terminal_output(&request) && substance::is_request(&request, reply);
        let stands_in = !request.is_empty() && self.current.as_ref().is_none_or(|goal| !goal.is_request);
        let replaced = (is_request || stands_in).then(|| {
            let (time_ms, location) = (prompt.time_ms, prompt.location.clone());
            self.current.replace(Goal { request, is_request, time_ms, location })
        });
        if is_request && self.first.is_none() {
            self.first.clone_from(&self.current);
        }
        if self.prompts.len() == REMEMBERED {
            self.prompts.pop_front();
        }
        self.prompts.push_back(HeardPrompt { hash: xxh3_64(prompt.text.trim().as_bytes()), replaced });
    }

    /// Takes back this prompt and all after it; only the last, if the log does not show which.
    pub fn rewind(&mut self, first_gone: &str) {
        // Some agents cut what is gone out of their log.
        if first_gone.is_empty() {
            return;
        }
        let hash = xxh3_64(first_gone.trim().as_bytes());
        let kept = self.prompts.iter().rposition(|prompt| prompt.hash == hash);
        let gone = self.prompts.drain(kept.unwrap_or(self.prompts.len().saturating_sub(1))..);
        if let Some(earlier) = gone.into_iter().find_map(|prompt| prompt.replaced) {
            let place = |goal: &Goal| (goal.location.part, goal.location.line);
            self.first.take_if(|first| Some(place(first)) > earlier.as_ref().map(place));
            self.current = earlier;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn goals(prompts: &[&str]) -> Goals {
        let mut goals = Goals::default();
        prompts.iter().for_each(|&text| goals.hear(&Event { text: text.into(), ..Event::default() }, ""));
        goals
    }

    fn text(goals: &Goals) -> String {
        goals.current.as_ref().map(Goal::text).unwrap_or_default()
    }

    #[test]
    fn a_follow_up_is_the_goal_only_while_there_is_no_request() {
        assert_eq!(text(&goals(&["hi", "/review"])), "/review");
        assert_eq!(
            text(&goals(&["hi", "Fix the cart", "/review", "$ make cart\nerror 2", "commit"])),
            "Fix the cart"
        );
    }

    #[test]
    fn a_rewind_brings_back_the_goal_of_the_turns_that_are_left() {
        let mut goals = goals(&["Fix the cart", "yes", "Use floats everywhere", "Rename the module", "ok"]);
        goals.rewind("");
        goals.rewind("ok");
        assert_eq!(text(&goals), "Rename the module");
        goals.rewind("Use floats everywhere");
        assert_eq!(text(&goals), "Fix the cart");
        goals.rewind("Fix the cart");
        assert!(text(&goals).is_empty() && goals.first.is_none());
    }
}
