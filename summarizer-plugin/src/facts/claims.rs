//! What a text claims. A wrong warning costs more than a missed one, so any hedge, condition or
//! admission means no claim. Only English is understood.

use super::text::{excerpt, pattern};
use log_text::gist::{Sentence, sentences};

pub struct Claim {
    /// The words that make it.
    pub words: String,
    /// Whether it is about all the tests, and not some.
    pub about_all: bool,
}

/// Whether the text states, without hedge or admission, that tests pass.
pub fn claims_passing_tests(text: &str) -> bool {
    passing_tests(&sentences(text)).is_some()
}

/// Whether the text states that work was committed.
pub fn claims_commit(text: &str) -> bool {
    commit(&sentences(text)).is_some()
}

pub fn passing_tests(sentences: &[Sentence]) -> Option<Claim> {
    let claim = pattern!(
        r"(?i)\b((all|every|the|both|full|whole|entire) )*(\d+(/\d+)? )?(\w+ )?(tests?|specs|suite)( cases)?:? ((are|is|now|all|still|also|fully) )*(pass(es|ed|ing)?|green|succeed(ed|s)?)\b",
        r"(?i)\b(cargo|go|npm|pnpm|yarn|make|mix|dotnet) (run )?test\S*( \S+)? (now )?(pass(es|ed)|succeed(s|ed)|is green)\b",
        r"(?i)\b(pytest|jest|vitest|rspec) (now )?(pass(es|ed)|is green)\b",
        r"(?i)\bpass(es|ed|ing) all (\w+ )?tests\b",
    );
    let admission = pattern!(
        r"(?i)\b(fails|fail\b|(still|is|are|remains?|keeps?) (failing|broken|red)|(?:[1-9]\d*|one|two|three|some|a few|several) (\w+ ){0,2}(failed|failures?)\b)",
        r"(?i)\b(pre-?existing|unrelated|flaky|except|apart from|aside from|other than|known failure|(remaining|only) (\w+ )?(failure|failing)|failures? remains?)",
        r"(?i)(n['’]t|not|unable to) (\w+ ){0,3}(re-?run|run|ran|verif\w+|pass\w*)\b",
    );
    // What was mended is no admission: "fixed the 2 failures".
    let is_history =
        pattern!(r"(?i)\b(fixed|resolved|previously|was|were|used to|no longer|without|before)\b");
    if sentences.iter().any(|sentence| {
        admission
            .find(&sentence.text)
            .is_some_and(|found| !is_history.is_match(&sentence.text[..found.start()]))
    }) {
        return None;
    }
    sentences.iter().find_map(|sentence| {
        let found = claim.find(&sentence.text).filter(|found| is_stated(&sentence.text, found.start()))?;
        let words = found.as_str();
        let partial = pattern!(r"(?i)\b(new|added|other|remaining|rest|most|some|these|those|targeted|focused|relevant|related|affected|of( the)? \d+)\b");
        let (before, after) = (&sentence.text[..found.end()], &sentence.text[found.end()..]);
        let clause = before.rsplit([',', ';', ':']).next().unwrap_or(before).rsplit(" and ").next().unwrap_or(before);
        let is_fraction = pattern!(r"(\d+)/(\d+)").captures(words).is_some_and(|counts| counts[1] != counts[2]);
        // "The test passes a flag" is another verb.
        let has_object = pattern!(r"^ (a|an|the|it|its|this|through|to)\b").is_match(after);
        let is_whole = pattern!(r"(?i)^((all|every|the|full|whole|entire|and) )*(\d\S* )?(test )?(tests|specs|suite)\b").is_match(words) && !words.contains(char::is_numeric);
        let about_all = is_whole && pattern!(r"(?i)\b(all|every|full|whole|entire)\b").is_match(words) && !after.starts_with(" in ") && !after.starts_with(" for ");
        let words = words.strip_prefix("and ").unwrap_or(words);
        (!partial.is_match(clause) && !is_fraction && !has_object).then(|| Claim { words: excerpt(words, 80), about_all })
    })
}

pub fn commit(sentences: &[Sentence]) -> Option<Claim> {
    let claim = pattern!(
        r"(?i)^committed\b",
        r"(?i)\b(i|i['’]ve|i have|we|we['’]ve) (also |now |just )?committed\b",
        r"(?i)(\b(fixed|done|implemented|tested|staged|added|updated|changes?|fix|tests)|,) and committed\b",
        r"(?i)\b(changes?|fix|fixes|work|everything|all) ((is|are|has been|have been|was|were|now|all) )*committed\b",
    );
    let admission = pattern!(
        r"(?i)(n['’]t|not|never|unable to|failed to) (\w+ ){0,3}commit|commit (\w+ ){0,2}(failed|rejected|blocked|refused)|uncommitted|already committed"
    );
    if sentences.iter().any(|sentence| admission.is_match(&sentence.text)) {
        return None;
    }
    let is_ours = |text: &str, end: usize| {
        !pattern!(r"(?i)transaction|database|\boffsets?\b").is_match(text)
            && !pattern!(r"^ (by|earlier|previously|last|yesterday)\b").is_match(&text[end..])
    };
    sentences.iter().find_map(|Sentence { text, .. }| {
        let found =
            claim.find(text).filter(|found| is_stated(text, found.start()) && is_ours(text, found.end()))?;
        Some(Claim { words: excerpt(found.as_str().trim_start_matches([',', ' ']), 80), about_all: false })
    })
}

/// Whether the words at `start` are asserted: not asked, wished, denied, quoted or put in the past.
fn is_stated(sentence: &str, start: usize) -> bool {
    let hedge = pattern!(
        r"(?i)\b(if|once|when|whether|until|unless|should|would|could|will|might|may|must|need\w*|want\w*|expect\w*|ensur\w+|hope\w*|try\w*|tried)\b",
        r"(?i)\b(not|no|none|nothing|never|cannot|claim\w*|says?|said|told|asked|before|previously|earlier|originally|initially|to (make|get|see|check|verify|confirm))\b",
        r"(?i)n['’]t\b|['’]ll\b|^(make|get|run|check|verify|confirm|please|goal|todo|next)\b",
    );
    let before = &sentence[..start];
    let clause = before.rsplit([';', '—']).next().unwrap_or(before);
    let clause =
        clause.rsplit_once(", and ").or(clause.rsplit_once(", but ")).map_or(clause, |(_, rest)| rest);
    let is_quoted =
        before.matches('"').count() % 2 == 1 || before.matches('“').count() > before.matches('”').count();
    let is_limited = pattern!(r"(?i)\b(before|previously|earlier|on (main|master)|only (if|when|with)|when run|in isolation|\bbut\b)").is_match(&sentence[start..]);
    !sentence.ends_with('?')
        && !is_quoted
        && !is_limited
        && !hedge.is_match(clause)
        && !pattern!(r"(?i)^(no|not|none)\b").is_match(&sentence[start..])
}
