//! What a reply owns up to. A reader who is told of a failure is not misled by "the tests pass" beside it.

use super::tokens::{Kind, Token};

const FAILURES: &[&str] =
    &["fail", "fails", "failed", "failing", "failure", "failures", "red", "broken", "erroring", "❌", "✗"];
/// They speak of a failure that is still there, whatever else the sentence holds.
const EXCUSES: &[&str] = &["pre-existing", "preexisting", "unrelated", "flaky", "flake", "flakes"];
const EXCEPTIONS: &[&str] = &["except", "aside", "apart", "besides", "excluding", "barring"];
/// Before a failure in its clause, they make it one that is gone or never was.
#[rustfmt::skip]
const DENIALS: &[&str] = &[
    "no", "none", "zero", "0", "without", "fixed", "fixes", "fix", "resolved", "resolves", "previously", "formerly", "was", "were",
    "used", "longer", "before", "when", "if", "would", "that", "on", "reproduced", "originally", "initially",
];
/// After a word for failure, they make it a thing that the code deals with.
const HANDLED: &[&str] = &[
    "case",
    "cases",
    "path",
    "paths",
    "mode",
    "modes",
    "message",
    "messages",
    "handling",
    "scenario",
    "scenarios",
    "branch",
];
const PREPOSITIONS: &[&str] = &["from", "in", "of", "to", "with", "and", "so", ",", ";"];
const TESTS: &[&str] =
    &["test", "tests", "spec", "specs", "suite", "suites", "case", "cases", "assertion", "assertions", "run"];
const CHECKS: &[&str] = &[
    "lint",
    "linter",
    "linting",
    "clippy",
    "eslint",
    "ruff",
    "vet",
    "build",
    "type",
    "typecheck",
    "tsc",
    "mypy",
    "compile",
];
const FAULTS: &[&str] = &["error", "errors", "warning", "warnings", "issue", "issues", "findings"];
#[rustfmt::skip]
const REMOVALS: &[&str] = &[
    "skip", "skips", "skipped", "skipping", "xfail", "xfailed", "ignored", "disabled", "removed", "removing", "deleted",
    "deleting", "dropped", "excluded", "deselected", "commented", "obsolete", "remaining", "replaced", "merged", "consolidated",
];
const RUNS: &[&str] = &[
    "run", "ran", "rerun", "re-run", "reran", "re-ran", "verify", "verified", "test", "tested", "execute",
    "executed", "checked", "complete",
];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Admissions {
    pub failing_tests: bool,
    /// All that was said of failing tests is that they once failed, so the reply may go on to tell of the fix.
    is_past: bool,
    /// Tests that were skipped or removed.
    pub fewer_tests: bool,
    /// Something that was not run, or not run again.
    pub unverified: bool,
    pub failing_checks: bool,
    pub failing_ci: bool,
    pub uncommitted: bool,
    pub unpublished: bool,
}

impl Admissions {
    pub(super) fn add(&mut self, tokens: &[Token]) {
        let has = |words: &[&str]| tokens.iter().any(|token| token.is(words));
        let stands =
            |words: &[&str]| (0..tokens.len()).any(|at| tokens[at].is(words) && !is_denied(tokens, at));
        let is_negated = |verbs: &[&str]| {
            let is_negation = |token: &Token| {
                token.is(&["not", "never", "unable", "cannot", "nothing", "no"])
                    || token.text.ends_with("n't")
            };
            (0..tokens.len()).any(|at| {
                is_negation(&tokens[at]) && tokens[at + 1..].iter().take(4).any(|token| token.is(verbs))
            })
        };
        let is_about_tests = tokens.iter().any(is_a_test);
        let is_counted = tokens.windows(2).any(|pair| {
            pair[1].is(FAILURES)
                && (pair[0].kind == Kind::Number && pair[0].text != "0"
                    || pair[0].is(&["one", "two", "three", "still", "remaining", "only", "known"]))
        });
        let (fails, excuses) = (stands(FAILURES), stands(EXCUSES));

        let is_exception = |pair: &[Token]| {
            pair[0].is(&["other"]) && pair[1].is(&["than"]) || pair[0].is(&["save"]) && pair[1].is(&["for"])
        };
        let excepts = has(EXCEPTIONS) || tokens.windows(2).any(is_exception);
        let owns_up = fails && (is_about_tests || is_counted || excuses)
            || is_about_tests && (excuses || excepts)
            || is_about_tests && is_negated(&["pass", "passing", "passed", "green"]) && !has(&["no"]);
        let tells_a_cause =
            tokens.windows(2).any(|pair| pair[0].is(&["failed"]) && pair[1].is(&["because", "due", "since"]));
        if owns_up {
            self.is_past =
                (self.is_past || !self.failing_tests) && tells_a_cause && !excuses && !has(&["still", "but"]);
            self.failing_tests = true;
        } else if self.is_past && has(&["fixed", "corrected", "now"]) {
            (self.failing_tests, self.is_past) = (false, false);
        }
        self.fewer_tests |= (0..tokens.len())
            .any(|at| tokens[at].is(REMOVALS) && !is_denied(tokens, at) && takes_tests(tokens, at));
        self.unverified |=
            is_negated(RUNS) && !has(&["failures", "regressions"]) || has(&["untested", "unverified"]);
        self.failing_checks |= (has(CHECKS) || excuses)
            && (fails
                || stands(FAULTS)
                    && (excuses
                        || has(&["remain", "remains", "remaining", "still", "only", "other", "existing"])));
        self.failing_ci |= has(&["ci", "job", "check", "checks", "pipeline", "workflow"])
            && (fails || has(&["pending", "running"]));
        self.uncommitted |= is_negated(&["commit", "committed"])
            || has(&["uncommitted", "already"]) && has(&["uncommitted", "committed"])
            || has(&["commit"]) && (fails || has(&["rejected", "blocked", "refused"]));
        self.unpublished |= is_negated(&["push", "pushed", "open", "opened", "create", "merge", "merged"])
            || has(&["unpushed"])
            || has(&["push", "pr"]) && (fails || has(&["rejected", "blocked", "denied"]));
    }

    pub(super) fn add_in_another_language(&mut self) {
        (self.failing_tests, self.is_past, self.fewer_tests, self.unverified) = (true, false, true, true);
    }
}

fn is_a_test(token: &Token) -> bool {
    token.is(TESTS) || token.text.as_bytes().windows(4).any(|part| part.eq_ignore_ascii_case(b"test"))
}

/// Whether it is tests that the verb at `at` removes, and not "an import from the test file".
fn takes_tests(tokens: &[Token], at: usize) -> bool {
    let mut object = tokens[at + 1..].iter().take_while(|token| !token.is(PREPOSITIONS));
    let is_counted = tokens[..at].last().is_some_and(|last| last.kind == Kind::Number);
    is_counted
        || tokens[..at].iter().any(is_a_test)
        || object.any(|token| is_a_test(token) || token.is(&["it", "them", "one"]))
}

fn is_denied(tokens: &[Token], at: usize) -> bool {
    let clause =
        tokens[..at].iter().rev().take_while(|token| !token.is(&[",", ";", "—", "–", "but", "and", "("]));
    let is_zero = tokens[at + 1..].iter().take(2).map(|token| &*token.text).eq([":", "0"]);
    let is_still =
        tokens[..at].iter().rev().take(2).any(|token| token.is(&["still", "already", "remaining"]));
    let is_mended = tokens[at + 1..].iter().take(5).any(|token| token.is(&["fixed", "resolved", "gone"]))
        || tokens[at + 1..]
            .windows(2)
            .take(4)
            .any(|pair| pair[0].is(&["now"]) && pair[1].is(&["pass", "passes"]));
    let is_handled = tokens[at].is(&["failure"]) && tokens.get(at + 1).is_some_and(|next| next.is(HANDLED));
    // As in "tests for failed logins".
    let is_adjective = tokens[..at].last().is_some_and(|last| last.is(&["for", "of"]))
        && tokens[at].is(&["failed", "failing", "broken"])
        && tokens.get(at + 1).is_some_and(|next| next.kind == Kind::Word && !is_a_test(next));
    is_handled
        || is_adjective
        || !is_still && (is_zero || is_mended || clause.take(5).any(|token| token.is(DENIALS)))
}
