//! Whether English words are asserted.

use super::tokens::Token;
use std::ops::Range;

/// Before the words, in their clause.
#[rustfmt::skip]
const HEDGES: &[&str] = &[
    "if", "once", "when", "whenever", "whether", "until", "unless", "should", "would", "could", "will", "might", "may",
    "must", "can", "need", "needs", "needed", "want", "wants", "expect", "expected", "expects", "ensure", "ensures",
    "ensuring", "hope", "hopefully", "try", "tried", "trying", "assume", "assuming", "probably", "likely", "think",
    "believe", "not", "no", "none", "nothing", "neither", "never", "cannot", "claim", "claims", "claimed", "says", "say",
    "said", "states", "stated", "reports", "reported", "told", "asked", "before", "previously", "earlier", "originally",
    "initially", "baseline", "make", "makes", "making", "let", "lets", "letting", "keep", "keeps", "why", "how", "e.g",
    "requires", "require", "required", "only", "where", "because", "even", "you", "you've", "unable", "despite",
    "supposedly", "allegedly", "apparently", "presumably", "doubt", "unlikely", "wrongly", "incorrectly", "falsely",
];
/// A clause that starts with one is an instruction or a plan.
const ORDERS: &[&str] = &[
    "get", "run", "check", "verify", "confirm", "please", "goal", "todo", "next", "then", "☐", "wait", "see",
];
/// After the words, these take back what they said.
#[rustfmt::skip]
const LIMITS: &[&str] = &[
    "before", "previously", "earlier", "only", "if", "unless", "when", "but", "except", "despite", "regardless", "even",
    "isolation", "individually", "vacuously", "trivially", "accidentally",
];
/// Two words that make what follows an aim, or deny it.
const FRAMES: &[[&[&str]; 2]] = &[
    [&["to"], &["get", "see", "check", "verify", "confirm"]],
    [&["goal", "aim", "objective", "target", "requirement", "criterion", "task"], &["is", "was", ":"]],
    [&["false", "untrue", "wrong"], &["that"]],
    [&["after"], &["you"]],
];
/// A denial of one of these reaches over "and": "I can't tell that it builds and all tests pass".
const KNOWING: &[&str] = &[
    "that",
    "sure",
    "confirm",
    "confirmed",
    "verify",
    "verified",
    "check",
    "checked",
    "tell",
    "know",
    "promise",
    "guarantee",
    "mean",
];
const CLAUSE_MARKS: &[&str] = &[";", "—", "–"];

/// The words of a formula are known, so only those around it can hedge it.
pub fn is_asserted(tokens: &[Token], words: Range<usize>, is_formula: bool) -> bool {
    let before = &tokens[..words.start];
    let opens_clause =
        |pair: &[Token]| pair[1].is(CLAUSE_MARKS) || pair[0].is(&[","]) && pair[1].is(&["and", "but", "so"]);
    let clause_start = before.windows(2).rposition(opens_clause).map_or(0, |at| at + 2);
    let clause = &tokens[clause_start..if is_formula { words.start } else { words.end }];
    // In "no lint errors and the tests pass", the denial is the other clause's.
    let last_joint = tokens[clause_start..words.start]
        .iter()
        .rposition(|token| token.is(&["and", ",", ":"]))
        .map_or(0, |at| at + 1);
    let is_hedge = |(at, token): (usize, &Token)| {
        let is_joined_on = at < last_joint && !clause[at..last_joint].iter().any(|token| token.is(KNOWING));
        let stands_apart = is_joined_on && tokens[words.start].is(&["all"]);
        match &*token.text {
            _ if token.is(&["no", "only", "makes", "keeps", "you", "reports"]) => {
                at >= last_joint && at + clause_start < words.start
            }
            word if word.ends_with("n't") || token.is(&["not", "nothing", "can", "asked"]) => !stands_apart,
            word => token.is(HEDGES) || word.ends_with("'ll") || word.ends_with("'d"),
        }
    };
    let is_framed = clause
        .windows(2)
        .any(|pair| FRAMES.iter().any(|[first, second]| pair[0].is(first) && pair[1].is(second)));
    let is_quoted = before.iter().filter(|token| token.is(&["\"", "“", "”", "«", "»"])).count() % 2 == 1;
    let rest = &tokens[words.end..];
    let turns_away = rest.windows(2).position(|pair| pair[0].is(&["but"]) && pair[1].is(&["i", "i've"]));
    let after = rest[..turns_away.unwrap_or(rest.len())]
        .iter()
        .take_while(|token| !token.is(CLAUSE_MARKS) && !token.is(&["("]));
    let is_elsewhere =
        rest.windows(2).take(1).any(|pair| pair[0].is(&["on"]) && pair[1].is(&["main", "master"]));
    !(is_quoted
        || is_framed
        || is_elsewhere
        || clause.first().is_some_and(|first| first.is(ORDERS))
        || clause.iter().enumerate().any(is_hedge)
        || after.take(8).any(|token| token.is(LIMITS)))
}
