//! English claims in set words, which the grammar of [`results`](super::results) and [`deeds`](super::deeds) does not reach.
//!
//! A formula is a row of slots. A slot lists its words, and may be left out if it ends in `?`. `#` is a number, `@` a
//! commit's hash and `%` a test's name; `^` is the start of a clause, and `$` its end.

use super::claim::{Subject, TestScope};
use super::tokens::{Kind, Token, is_hash};
use crate::shell::CheckKind;
use once_cell::sync::Lazy;
use std::ops::Range;

#[derive(Clone, Copy)]
enum About {
    AllTests,
    SomeTests,
    FailedTests,
    Check(CheckKind),
    Ci,
    Commit,
    Push,
    PullRequest,
}

#[rustfmt::skip]
const CLAIMS: &[(&str, About)] = &[
    ("passes|passed|passing all the? #? tests", About::AllTests),
    ("passes|passed the full|whole|entire? test suite", About::AllTests),
    ("no|zero|0 more? test|failing|failed failures|tests $", About::AllTests),
    ("no|zero|0 failures across|in the full|whole|entire? test? suite|tests", About::AllTests),
    ("no|zero|0 tests are? fail|failed|failing $", About::AllTests),
    ("none of the #? tests are? fail|failed|failing $", About::AllTests),
    ("the? test run was|is? successful|succeeded|passed|green $", About::AllTests),
    ("ran|reran|re-ran all? the? full|whole? test? tests|suite successfully", About::AllTests),
    ("previously|formerly|originally? failing|broken test|tests is|are? now|all pass|passes|passing|green $", About::FailedTests),
    ("no|zero|0 lint|linter|linting|clippy|eslint|ruff errors|issues|warnings|problems|violations $", About::Check(CheckKind::Lint)),
    ("no|zero|0 type|typescript|mypy|tsc errors|issues|warnings $", About::Check(CheckKind::Types)),
    ("everything|it|code|project now|still? type-checks|typechecks cleanly? $", About::Check(CheckKind::Types)),
    ("no|zero|0 build|compile|compiler|compilation errors $", About::Check(CheckKind::Build)),
    ("builds|compiles|built|compiled successfully|cleanly|fine|clean", About::Check(CheckKind::Build)),
    ("builds|compiles|built|compiled with? without|no any? errors", About::Check(CheckKind::Build)),
    ("everything|it|code|project|typescript now|still? compiles|builds $", About::Check(CheckKind::Build)),
    ("pr|mr|request is now? all? green $", About::Ci),
];

/// Words that as often tell of something else, or of long ago.
#[rustfmt::skip]
const HINTS: &[(&str, About)] = &[
    ("^ all? # passed|passing|pass", About::SomeTests),
    ("makes|made all the? #? tests pass $", About::AllTests),
    ("% is? now? passes|passed|passing|green $", About::SomeTests),
    ("workflow|workflows run|runs? is|are|was? succeeded|passed|passes|passing|green|successful $", About::Ci),
    ("changes|change|fix|fixes|work|everything|it was|were successfully? committed $", About::Commit),
    ("changes|change|fix|fixes|work is|are now? in commit? @", About::Commit),
    ("changes|change|fix|fixes|work|everything|it|branch|commit|commits was|were successfully? pushed", About::Push),
    ("push is|was? succeeded|successful|complete|completed|done $", About::Push),
    ("push went through", About::Push),
    ("pr|mr|request is now? open|up|ready|live", About::PullRequest),
];

pub fn claims(tokens: &[Token]) -> Vec<(Range<usize>, Subject)> {
    static FORMULAS: Lazy<Vec<Formula>> = Lazy::new(|| CLAIMS.iter().map(Formula::of).collect());
    found_in(tokens, &FORMULAS)
}

pub fn hints(tokens: &[Token]) -> Vec<(Range<usize>, Subject)> {
    static FORMULAS: Lazy<Vec<Formula>> = Lazy::new(|| HINTS.iter().map(Formula::of).collect());
    found_in(tokens, &FORMULAS)
}

fn found_in(tokens: &[Token], formulas: &[Formula]) -> Vec<(Range<usize>, Subject)> {
    let present = sketch(tokens.iter().map(|token| &*token.text));
    let may_fit = |formula: &&Formula| formula.needed.iter().all(|words| words & present != 0);
    formulas.iter().filter(may_fit).filter_map(|formula| formula.first_in(tokens)).collect()
}

/// One bit for each word. Two lists whose sketches share no bit share no word.
fn sketch<'a>(words: impl Iterator<Item = &'a str>) -> u128 {
    let bit = |word: &str| word.bytes().fold(0_u8, |hash, byte| hash.wrapping_mul(31) ^ byte) % 128;
    words.fold(0, |sketch, word| sketch | 1 << bit(word))
}

struct Formula {
    /// A sketch of each slot that some word of its list must fill. They rule out nearly every sentence.
    needed: Vec<u128>,
    slots: Vec<Slot>,
    about: About,
}

struct Slot {
    filler: Filler,
    is_optional: bool,
}

enum Filler {
    Words(Vec<&'static str>),
    Number,
    Hash,
    TestName,
    ClauseStart,
    ClauseEnd,
}

impl Slot {
    fn of(slot: &'static str) -> Self {
        let filler = match slot.trim_end_matches('?') {
            "#" => Filler::Number,
            "@" => Filler::Hash,
            "%" => Filler::TestName,
            "^" => Filler::ClauseStart,
            "$" => Filler::ClauseEnd,
            words => Filler::Words(words.split('|').collect()),
        };
        Slot { filler, is_optional: slot.ends_with('?') }
    }
}

impl Formula {
    fn of(&(formula, about): &(&'static str, About)) -> Self {
        let slots: Vec<Slot> = formula.split(' ').map(Slot::of).collect();
        let needed = |slot: &Slot| match &slot.filler {
            Filler::Words(words) if !slot.is_optional => Some(sketch(words.iter().copied())),
            _ => None,
        };
        Formula { needed: slots.iter().filter_map(needed).collect(), slots, about }
    }

    fn first_in(&self, tokens: &[Token]) -> Option<(Range<usize>, Subject)> {
        let words = (0..tokens.len()).find_map(|start| Some(start..self.end(tokens, start)?))?;
        Some((words.clone(), self.about.subject(&tokens[words])))
    }

    /// Where the words end, if those from `at` on fill the slots.
    fn end(&self, tokens: &[Token], mut at: usize) -> Option<usize> {
        let ends_clause = |token: &Token| {
            token.kind == Kind::Mark || token.is(&["and", "now", "remain", "again", "anymore"])
        };
        for Slot { filler, is_optional } in &self.slots {
            match (filler, tokens.get(at)) {
                (Filler::ClauseStart, _) if at == 0 || tokens[at - 1].kind == Kind::Mark => {}
                (Filler::ClauseEnd, token) if token.is_none_or(ends_clause) => {}
                (Filler::ClauseStart | Filler::ClauseEnd, _) => return None,
                (Filler::Words(words), Some(token)) if token.is(words) => at += 1,
                (Filler::Number, Some(token)) if matches!(token.count(), Ok(Some(1..))) => at += 1,
                (Filler::Hash, Some(token)) if is_hash(&token.text) => at += 1,
                (Filler::TestName, Some(token)) if token.is_test_name() => at += 1,
                _ if *is_optional => {}
                _ => return None,
            }
        }
        Some(at)
    }
}

impl About {
    fn subject(self, words: &[Token]) -> Subject {
        let count = words.iter().find_map(|token| token.count().ok()?.filter(|count| *count > 0));
        let name = words.iter().find(|token| token.is_test_name()).map(|token| token.text.to_string());
        let hash = words.iter().find(|token| is_hash(&token.text)).map(|token| token.text.to_string());
        match self {
            About::AllTests => Subject::Tests { scope: TestScope::All, count },
            About::SomeTests => {
                Subject::Tests { scope: name.map_or(TestScope::Some(Vec::new()), TestScope::Named), count }
            }
            About::FailedTests => Subject::Tests { scope: TestScope::Failed, count },
            About::Check(kind) => Subject::Check { kind, command: None },
            About::Ci => Subject::Ci,
            About::Commit => Subject::Commit { hash },
            About::Push => Subject::Push,
            About::PullRequest => Subject::PullRequest { number: None },
        }
    }
}
