//! The numbers of tests and the hashes in a model's sentence.

use crate::facts::claims::is_hash;
use log_text::pattern;

#[rustfmt::skip]
const NUMERALS: [&str; 19] = [
    "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve", "thirteen", "fourteen",
    "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty",
];

pub struct Count {
    pub number: u64,
    pub is_of_failures: bool,
}

/// Those of tests that ran. How many were written is no result.
pub fn counts(sentence: &str) -> Vec<Count> {
    let lower = sentence.to_lowercase().replace(['*', '`'], "");
    let joined = pattern!(r"(\d),(\d{3})\b").replace_all(&lower, "$1$2");
    let digits = |word: &str| NUMERALS.iter().position(|it| *it == word).map(|at| (at + 2).to_string());
    let text =
        joined.split(' ').map(|word| digits(word).unwrap_or(word.into())).collect::<Vec<_>>().join(" ");
    let forms = pattern!(
        r"(?:^|[ (])(\d+)(?:(?:/| of | out of )(\d+))? (?:\w+ ){0,2}?(?:pass(?:ed|es|ing)?|fail(?:ed|s|ing|ures?)?|green|ok|succeed(?:ed)?)\b",
        r"\b(?:pass(?:e[sd]|ing)?|fail(?:ed|s|ing)?|green|ok)(?: \(|: )(\d+)(?:(?:/| of )(\d+))?(?:[).,]|$| tests)",
        r"\b(?:ran|passed|passes|executed)(?: all| the)? (\d+) (?:\w+ )?(?:tests|specs)\b",
        r"(\d+) ?(?:个|個|项|件の|개의?) ?(?:测试|測試|テスト|테스트).{0,6}(?:通|成功|パス|통과)|(?:\b(?:alle|las|los|os|les)|все) (\d+) (?:test|pruebas|тест)",
    );
    let is_of_tests = |words: &str| {
        !pattern!(r"package|check|job|file|suite|build|attempt|tri?es|commit|\bnew\b").is_match(words)
    };
    let mut counts = Vec::new();
    for found in forms.captures_iter(&text).filter(|found| is_of_tests(&found[0])) {
        let numbers = found.iter().skip(1).flatten().filter_map(|digits| digits.as_str().parse().ok());
        let fails = found[0].contains("fail");
        counts.extend(
            numbers.enumerate().map(|(at, number)| Count { number, is_of_failures: fails && at == 0 }),
        );
    }
    counts
}

pub struct Hash {
    pub digits: String,
    /// Given as that of a commit which was made, and not merely spoken of.
    pub is_of_new_commit: bool,
}

/// After "commit", a word of only digits or only letters is one too.
pub fn hashes(sentence: &str) -> Vec<Hash> {
    let text = sentence.to_lowercase();
    let hash = |word: regex::Match| {
        let lead = &text[..word.start()];
        let follows = |words: &regex::Regex| words.is_match(lead.trim_end_matches([' ', '`', '*', '(', ':']));
        let is_of_new_commit =
            follows(pattern!(r"\bcommitted( as| in|\b.* as)?$|\b(created|made|new) commit$"));
        let is_named = is_of_new_commit || follows(pattern!(r"\b(commit|hash|sha)$"));
        (is_named || is_hash(word.as_str())).then(|| Hash { digits: word.as_str().into(), is_of_new_commit })
    };
    pattern!(r"\b[0-9a-f]{6,40}\b").find_iter(&text).filter_map(hash).collect()
}
