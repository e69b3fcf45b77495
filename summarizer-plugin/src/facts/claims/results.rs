//! English claims that tests, a build, a lint, a type check or CI went well.
//!
//! Such a claim is a list of subjects, words that link, and a verdict: "Build, vet and all 12 tests | now | pass".
//! It is read from the verdict backwards.

use super::claim::{Subject, TestScope};
use super::tokens::{Kind, Token};
use crate::shell::{self, CheckKind, Role};
use std::ops::Range;

const VERDICTS: &[&str] = &[
    "pass",
    "passes",
    "passed",
    "passing",
    "green",
    "clean",
    "succeed",
    "succeeds",
    "succeeded",
    "successful",
    "ok",
];
const TICKS: &[&str] = &["✅", "✓", "✔", "☑"];
#[rustfmt::skip]
const LINKS: &[&str] = &[
    "is", "are", "all", "now", "still", "also", "both", "each", "fully", "again", "have", "has", "currently", "remain",
    "remains", "stay", "stays", "came", "comes", "back", "run", "runs", "ran", "successfully", ":", "-", "—", "–", "→",
    "continue", "continues", "=", "✅", "✓", "✔",
];
/// A verdict that anything else follows is another verb, as in "the test passes a flag".
#[rustfmt::skip]
const SEQUELS: &[&str] = &[
    "and", "with", "without", "now", "again", "too", "locally", "after", "on", "in", "for", "across", "under", "including",
    "cleanly", "clean", "successfully", "as", "here", "end-to-end", "unchanged", "so", "at", "against", "i", "but",
];
const TEST_HEADS: &[&str] = &["tests", "test", "specs", "suite", "suites", "testsuite", "cases"];
#[rustfmt::skip]
const CHECK_HEADS: &[(CheckKind, &[&str])] = &[
    (CheckKind::Lint, &["lint", "lints", "linting", "linter", "linters", "clippy", "eslint", "ruff", "vet", "golangci-lint", "rubocop", "flake8"]),
    (CheckKind::Types, &["typecheck", "typechecks", "typechecking", "type-check", "type-checks", "type-checking", "types", "tsc", "mypy", "pyright"]),
    (CheckKind::Build, &["build", "builds", "compilation"]),
];
const RUNNER_HEADS: &[&str] = &["pytest", "jest", "vitest", "rspec", "phpunit", "mocha", "ctest"];
const CI_HEADS: &[&str] = &["ci", "ci/cd", "pipeline"];
#[rustfmt::skip]
const CI_PARTS: &[&str] = &[
    "check", "checks", "job", "jobs", "workflow", "workflows", "actions", "build", "builds", "status", "tests", "suite", "matrix", "lint",
];
/// They stand before a subject and do not narrow it.
const DETERMINERS: &[&str] = &[
    "all",
    "the",
    "every",
    "of",
    "my",
    "our",
    "your",
    "project",
    "project's",
    "local",
    "actual",
    "single",
    "automated",
    "current",
    "test",
];
const WHOLES: &[&str] = &["full", "whole", "entire", "complete"];
const JOINTS: &[&str] = &[",", "and", "+", "&"];
/// They end a subject, going backwards.
const STOPS: &[&str] = &[
    "and",
    "but",
    "so",
    "that",
    "with",
    "now",
    "confirmed",
    "verified",
    "ran",
    "re-ran",
    "reran",
    "then",
    "also",
    "plus",
];
const PARTLY: &[&str] = &["almost", "nearly", "virtually", "practically", "essentially", "mostly"];
const MAX_MODIFIERS: usize = 4;

/// Each claim with the tokens that make it.
pub fn claims(tokens: &[Token]) -> Vec<(Range<usize>, Subject)> {
    let mut found = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let next = tokens.get(at + 1);
        let ends_there = next.is_none_or(|next| next.kind == Kind::Mark || next.is(SEQUELS));
        if token.is(VERDICTS) && ends_there
            || token.is(TICKS) && follows_a_label(tokens, at)
            || ending(&tokens[at..]).is_some()
        {
            found.extend(before_verdict(tokens, at));
        }
    }
    found
}

/// How many more words make the first a verdict: "completed successfully", "runs without errors", "reports no issues".
fn ending(tokens: &[Token]) -> Option<usize> {
    let (verb, rest) = tokens.split_first()?;
    let tells = verb.is(&["reports", "shows", "finds", "found"]);
    let ends = verb.is(&["run", "runs", "ran", "completed", "completes", "finished", "finishes"]);
    let rest = if tells || ends { rest } else { return None };
    let mut words = rest.iter().enumerate().filter(|(_, token)| !token.is(&["with", "any"]));
    let (first, second) = (words.next()?.1, words.next());
    if ends && first.is(&["successfully", "cleanly"]) {
        return Some(1);
    }
    let (at, faults) = second?;
    let is_faultless = first.is(&["without", "no", "zero", "0"])
        && faults.is(&["errors", "failures", "issues", "problems", "violations"])
        && words.next().is_none_or(|(_, next)| next.kind == Kind::Mark || next.is(&["and", "now"]));
    is_faultless.then_some(at + 1)
}

/// A tick is a verdict after a command or a colon. Elsewhere it may as well mean "written".
fn follows_a_label(tokens: &[Token], tick: usize) -> bool {
    let says_more = tokens.get(tick + 1).is_some_and(|next| next.kind == Kind::Word);
    let is_label = |last: &Token| {
        last.kind == Kind::Code || last.is(&[":"]) || last.kind == Kind::Number && last.text.contains('/')
    };
    !says_more && tokens[..tick].last().is_some_and(is_label)
}

fn before_verdict(tokens: &[Token], verdict: usize) -> Vec<(Range<usize>, Subject)> {
    let (mut end, mut count) = (verdict, None);
    loop {
        end = before_aside(tokens, end);
        match tokens[..end].last().map(|token| (token, token.count())) {
            Some((_, Err(()))) => return Vec::new(),
            Some((_, Ok(Some(number)))) => count = Some(number),
            Some((token, _)) if token.is(LINKS) || token.is(&["("]) => {}
            Some((token, _))
                if token.is(&["to"]) && end > 1 && tokens[end - 2].is(&["continue", "continues", "back"]) => {
            }
            _ => break,
        }
        end -= 1;
    }
    let (links, after) = (&tokens[end..verdict], &tokens[verdict + 1..]);
    let words_end = verdict + 1 + ending(&tokens[verdict..]).unwrap_or(0);
    // As in "Tests passing: 2/3".
    if after.get(1).is_some_and(|share| after[0].is(&[":", "("]) && share.count().is_err()) {
        return Vec::new();
    }
    let is_clean = tokens[verdict].is(&["clean", "ok"]);
    if tokens[..end].last().is_none_or(|last| last.is(JOINTS) || last.kind == Kind::Mark) {
        let all = links
            .iter()
            .position(|token| token.is(&["all"]))
            .filter(|_| !is_clean && end == 0 && count.is_none() && words_end == verdict + 1);
        return all.map(|all| (end + all..verdict + 1, Subject::Everything)).into_iter().collect();
    }
    let count = count
        .or_else(|| after.get(1).filter(|_| after[0].is(&["("]))?.count().ok()?.filter(|count| *count > 0));
    let after = &tokens[words_end..];
    let is_narrowed = after.first().is_some_and(|next| next.is(&["in", "for", "on", "under"]));
    let takes_several =
        !tokens[verdict].is(&["passes", "succeeds"]) && !links.iter().any(|link| link.is(&["is", "has"]));
    if tokens[end - 1].is(&["they", "it"]) {
        return antecedent(tokens, end - 1)
            .map(|subject| (end - 1..words_end, subject))
            .into_iter()
            .collect();
    }
    let mut found: Vec<(Range<usize>, Subject)> = Vec::new();
    while let Some((start, mut subject, is_plain)) =
        subject_ending_at(tokens, end).filter(|(.., is_plain)| found.is_empty() || *is_plain)
    {
        if let Subject::Tests { scope, count: own } = &mut subject {
            *own = own.or(count);
            if is_narrowed && *scope == TestScope::All {
                *scope = TestScope::Some(
                    after.iter().skip(1).take(3).map(|token| token.text.to_string()).collect(),
                );
            }
        }
        // "Clean" is said of a suite's code as often as of its result.
        if !(is_clean
            && found.is_empty()
            && matches!(subject, Subject::Tests { scope: TestScope::Some(_), .. } | Subject::Everything))
        {
            found.push((start..words_end, subject));
        }
        end = start - tokens[..start].iter().rev().take_while(|token| token.is(JOINTS)).count();
        if end == start || !takes_several || !is_plain {
            break;
        }
        end = before_aside(tokens, end);
    }
    let start = found.last().map_or(0, |(range, _)| range.start);
    found.into_iter().rev().map(|(range, subject)| (start..range.end, subject)).collect()
}

/// What "they" stands for in "I ran the tests and they pass".
fn antecedent(tokens: &[Token], pronoun: usize) -> Option<Subject> {
    let between = tokens[..pronoun]
        .iter()
        .rev()
        .take_while(|token| token.kind == Kind::Mark || token.is(&["and", "again", "now"]));
    let end = pronoun - between.count();
    let (start, subject, _) = subject_ending_at(tokens, end).filter(|_| end < pronoun)?;
    tokens[..start].last()?.is(&["ran", "reran", "re-ran"]).then_some(subject)
}

/// Whether the words before a subject leave only a part of it, as in "almost all" and "the rest of the".
fn takes_a_part(before: &[Token], numbers: &[u64]) -> bool {
    match before {
        [.., whole, of] if of.is(&["of"]) => {
            !whole.is(&["all", "each", "both"])
                && !whole.count().is_ok_and(|count| count.is_some() && count == numbers.first().copied())
        }
        [.., last] => last.is(PARTLY),
        [] => false,
    }
}

/// Steps back over words in parentheses that end at `end`.
fn before_aside(tokens: &[Token], end: usize) -> usize {
    let is_aside = tokens[..end].last().is_some_and(|last| last.is(&[")"]));
    is_aside.then(|| tokens[..end].iter().rposition(|token| token.is(&["("]))).flatten().unwrap_or(end)
}

/// Where the subject starts, what it is, and whether it is a plain noun phrase and no clause's object.
fn subject_ending_at(tokens: &[Token], end: usize) -> Option<(usize, Subject, bool)> {
    let head = tokens[..end].last()?;
    if let Some(subject) = (head.kind == Kind::Code).then(|| of_command(&head.text)).flatten() {
        return Some((end - 1, subject, true));
    }
    if let Some((start, subject)) = bare_command(tokens, end) {
        return Some((start, subject, true));
    }
    // As in "the tests in cart.py pass".
    let narrowed = (end.saturating_sub(5)..end - 1)
        .rfind(|&at| tokens[at].is(TEST_HEADS) && tokens[at + 1].is(&["in", "for", "under"]));
    let head_at = narrowed.filter(|at| at + 2 < end).unwrap_or(end - 1);
    let head = &tokens[head_at];
    let is_modifier = |token: &&Token| token.kind != Kind::Mark && !token.is(STOPS);
    let start = head_at - tokens[..head_at].iter().rev().take_while(is_modifier).take(MAX_MODIFIERS).count();
    let start = (start..head_at)
        .rfind(|&at| tokens[at].is(&["all", "every"]))
        .or((start..head_at).rfind(|&at| tokens[at].is(&["the"])))
        .unwrap_or(start);
    let modifiers = &tokens[start..head_at];
    let has = |words: &[&str]| modifiers.iter().any(|token| token.is(words));
    let is_qualifier =
        |token: &&Token| token.kind != Kind::Number && !token.is(DETERMINERS) && !token.is(WHOLES);
    let qualifiers: Vec<&Token> =
        modifiers.iter().filter(is_qualifier).chain(tokens[head_at + 1..end].iter().skip(1)).collect();
    let is_object = start > 0 && tokens[start - 1].kind == Kind::Word && !tokens[start - 1].is(STOPS);
    let is_plain =
        !is_object && qualifiers.len() <= 2 && qualifiers.iter().all(|token| !token.text.ends_with("ed"));
    let check = |kind| Subject::Check { kind, command: None };
    let subject = match CHECK_HEADS.iter().find(|(_, heads)| head.is(heads)) {
        _ if has(&["ci", "github", "pr"]) && head.is(CI_PARTS) && !(has(&["pr"]) && head.is(TEST_HEADS))
            || head.is(CI_HEADS) && (qualifiers.is_empty() || !head.is(&["pipeline"])) =>
        {
            Subject::Ci
        }
        Some(_) if qualifiers.len() > 1 => return None,
        Some((kind, _)) => check(*kind),
        None if head.is(&["check", "checks", "checking"]) && has(&["type"]) => check(CheckKind::Types),
        None if head.is(&["check", "checks"]) && has(&["lint"]) => check(CheckKind::Lint),
        None if head.is(&["checks"]) && qualifiers.is_empty() || head.is(&["everything"]) => {
            Subject::Everything
        }
        None if head.is(RUNNER_HEADS) => {
            Subject::Tests { scope: TestScope::Command(head.text.to_string()), count: None }
        }
        None if head.is(TEST_HEADS) && joins(&tokens[..head_at], &["existing", "old", "new"]) => {
            return Some((head_at - 3, Subject::Tests { scope: TestScope::All, count: None }, false));
        }
        None if head.is(TEST_HEADS) && joins(&tokens[..head_at], &["unit", "integration"]) => {
            let scope = TestScope::Some(vec!["unit".into(), "integration".into()]);
            return Some((head_at - 3, Subject::Tests { scope, count: None }, false));
        }
        None if head.is(TEST_HEADS) && (has(&["test"]) || !head.is(&["cases"])) => {
            let numbers: Vec<Option<u64>> =
                modifiers.iter().map(Token::count).collect::<Result<_, _>>().ok()?;
            let numbers: Vec<u64> = numbers.into_iter().flatten().collect();
            let is_one_test = head.is(&["test"]) && !has(&["every"]);
            let scope = match numbers[..] {
                [part, whole] if part != whole => return None,
                _ if takes_a_part(&tokens[..start], &numbers) => return None,
                // One test that is said to pass is as often a finding: it passes where it should not.
                _ if is_one_test && !has(&["new", "regression", "failing"]) => return None,
                _ if matches!(qualifiers[..], [only] if only.is(&["existing"])) => TestScope::Existing,
                _ if !qualifiers.is_empty() => {
                    TestScope::Some(qualifiers.iter().map(|token| token.text.to_string()).collect())
                }
                [_, ..] if !has(&["all"]) && !modifiers.iter().any(|token| token.text.contains('/')) => {
                    TestScope::Some(Vec::new())
                }
                _ if has(WHOLES) => TestScope::Whole,
                _ => TestScope::All,
            };
            Subject::Tests { scope, count: numbers.first().copied() }
        }
        None => return None,
    };
    Some((start, subject, is_plain))
}

/// Whether the words end in two of these, joined.
fn joins(before: &[Token], kinds: &[&str]) -> bool {
    matches!(before, [.., one, joint, other] if one.is(kinds) && joint.is(JOINTS) && other.is(kinds))
}

/// A command such as `cargo test` that is not marked as code.
fn bare_command(tokens: &[Token], end: usize) -> Option<(usize, Subject)> {
    let is_program = |token: &Token| {
        token.is(&["cargo", "go", "npm", "pnpm", "yarn", "bun", "make", "mix", "dotnet", "mvn", "gradle"])
    };
    let start = (end.saturating_sub(3)..end - 1).find(|&at| {
        is_program(&tokens[at]) && tokens[at + 1].is(&["test", "run", "build", "vet", "check"])
    })?;
    let words: Vec<&str> = tokens[start..end].iter().map(|token| &*token.text).collect();
    Some((start, of_command(&words.join(" "))?))
}

fn of_command(command: &str) -> Option<Subject> {
    shell::parse(command).iter().rev().find_map(|step| match step.role {
        Role::Test(_) => Some(Subject::Tests { scope: TestScope::Command(command.into()), count: None }),
        Role::Check(kind) => Some(Subject::Check { kind, command: Some(step.command.label()) }),
        _ => None,
    })
}
