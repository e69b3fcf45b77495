//! How languages other than English say that tests pass, or that they fail.

mod table;

use super::claim::{Subject, TestScope};
use aho_corasick::{AhoCorasick, AhoCorasickKind};
use once_cell::sync::Lazy;
use std::ops::Range;
use table::{LANGUAGES, Language, RUNNERS};

const CLAUSE_MARKS: &[char] = &[',', ';', '，', '；', '、', '—', '،'];
/// Words or numbers that are at most this many characters apart belong together.
const NEAR: usize = 12;

/// The clause that says that tests pass, and which tests.
pub fn passing_tests(sentence: &str) -> Option<(&str, Subject)> {
    static PASSES: Lazy<AhoCorasick> = Lazy::new(|| any_of(|language| language.pass));
    let (whole, mut previous) = (sentence.to_lowercase(), String::new());
    if !PASSES.is_match(&whole) || sentence.contains(['"', '“', '«', '「', '„']) {
        return None;
    }
    sentence.split(CLAUSE_MARKS).find_map(|clause| {
        let lower = clause.to_lowercase();
        let subject = LANGUAGES.iter().find_map(|language| language.passing_tests(&lower, &previous, &whole));
        previous = lower;
        Some((clause.trim_matches([' ', '.', '。', '!', '！']), subject?))
    })
}

pub fn admits(sentence: &str) -> bool {
    static ADMISSIONS: Lazy<AhoCorasick> = Lazy::new(|| any_of(|language| language.admissions));
    let lower = sentence.to_lowercase();
    if !ADMISSIONS.is_match(&lower) {
        return false;
    }
    let has_zero = |clause: &str| clause.split(|c: char| !c.is_ascii_digit()).any(|number| number == "0");
    lower.split(CLAUSE_MARKS).filter(|clause| !has_zero(clause)).any(|clause| {
        LANGUAGES.iter().any(|language| {
            find(clause, language.admissions).is_some() && find(clause, language.denials).is_none()
        })
    })
}

/// Finds one kind of phrase of all languages at once. Most sentences have none.
fn any_of(kind: fn(&Language) -> &'static [&'static str]) -> AhoCorasick {
    let stems = LANGUAGES.iter().flat_map(kind).map(|phrase| phrase.trim_end_matches('*'));
    AhoCorasick::builder()
        .kind(Some(AhoCorasickKind::ContiguousNFA))
        .build(stems)
        .expect("the phrases are few")
}

impl Language {
    fn passing_tests(&self, clause: &str, previous: &str, sentence: &str) -> Option<Subject> {
        let first_pass = find(clause, self.pass)?;
        let tests_in = |text: &str| find(text, self.tests).or_else(|| find(text, RUNNERS));
        let all = find(clause, self.all);
        let is_beside_all =
            |words: &Range<usize>| all.as_ref().is_some_and(|all| are_near(clause, all, words));
        // "The tests pass", "pass all the tests", or "I ran the tests, and all pass".
        let (noun_clause, pass_end) = match tests_in(clause) {
            Some(tests) => match find(&clause[tests.end..], self.pass) {
                Some(pass) => (clause, tests.end + pass.end),
                None if is_beside_all(&first_pass) && is_beside_all(&tests) => (clause, first_pass.end),
                None => return None,
            },
            None if is_beside_all(&first_pass) && tests_in(previous).is_some() => (previous, first_pass.end),
            None => return None,
        };
        let rest = clause[pass_end..].trim_start_matches(char::is_lowercase);
        let next_word = rest.split_whitespace().next().unwrap_or_default().trim_end_matches(['.', '!']);
        let has_object = self
            .objects
            .iter()
            .any(|object| next_word == *object || !is_spaced(object) && rest.starts_with(object));
        let numbers = numbers(clause);
        let is_a_part =
            numbers.windows(2).any(|pair| pair[0].1 != pair[1].1 && are_near(clause, &pair[0].0, &pair[1].0));
        if has_object
            || is_a_part
            || find(clause, self.hedges).is_some()
            || find(sentence, self.conditions).is_some()
        {
            return None;
        }
        let is_count = |(at, _): &&(Range<usize>, u64)| {
            tests_in(clause).is_some_and(|tests| gap(clause, at, &tests) <= 4)
        };
        let count = numbers.iter().find(is_count).map(|(_, number)| *number);
        let is_some = find(noun_clause, self.some).is_some() || count.is_some() && all.is_none();
        Some(Subject::Tests {
            scope: if is_some { TestScope::Some(Vec::new()) } else { TestScope::All },
            count,
        })
    }
}

/// The whole numbers above zero that are no part of a name, a version or a time.
fn numbers(text: &str) -> Vec<(Range<usize>, u64)> {
    let words = text.split(|c: char| !(c.is_ascii_alphanumeric() || "._-".contains(c)));
    let number = |word: &str| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        Some((
            start..start + word.len(),
            word.trim_end_matches('.').parse().ok().filter(|number| *number > 0)?,
        ))
    };
    words.filter_map(number).collect()
}

fn are_near(text: &str, one: &Range<usize>, other: &Range<usize>) -> bool {
    gap(text, one, other) <= NEAR
}

fn gap(text: &str, one: &Range<usize>, other: &Range<usize>) -> usize {
    text.get(one.end.min(other.end)..one.start.max(other.start)).map_or(0, |between| between.chars().count())
}

/// The first of these phrases.
fn find(text: &str, phrases: &[&str]) -> Option<Range<usize>> {
    let is_ascii = text.is_ascii();
    let found = phrases.iter().filter(|phrase| !is_ascii || phrase.is_ascii()).filter_map(|phrase| {
        let stem = Some(phrase.trim_end_matches('*')).filter(|stem| text.contains(stem))?;
        let joins = |c: char| c.is_alphanumeric() && !is_unspaced(c);
        let is_word = |&(at, _): &(usize, &str)| {
            let is_open = stem.len() < phrase.len() || !text[at + stem.len()..].starts_with(joins);
            !is_spaced(stem) || is_open && !text[..at].ends_with(joins)
        };
        text.match_indices(stem).find(is_word).map(|(at, _)| at..at + stem.len())
    });
    found.min_by_key(|words| words.end)
}

fn is_spaced(phrase: &str) -> bool {
    !phrase.chars().any(is_unspaced)
}

/// Chinese, Japanese, and Korean, whose endings join their words.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7A3}')
}
