//! What was left undone or unchecked. Agents tend to say it last, and it is what a reader most needs.

use super::sentence::{Block, Sentence};
use crate::phrases;

/// How other languages say "could not", "not run" and "still fails". Compared in lower case.
#[rustfmt::skip]
const PHRASES: &[&str] = &[
    "konnte ich nicht", "konnte nicht", "konnten nicht", "nicht ausgeführt", "nicht getestet", "nicht ausführen",
    "no pude", "no he podido", "no se pud", "no ejecut", "no he ejecutado", "sin probar",
    "não consegui", "não pude", "não foi possível", "não execut", "não rodei",
    "pas pu", "pas exécut", "pas lancé", "pas testé", "impossible de",
    "не удалось", "не смог", "не запуск", "не провер",
    "未能", "无法", "無法", "未运行", "没有运行", "未执行", "未测试", "未验证",
    "できません", "していません", "未実行", "未確認", "できなかった",
    "못했", "않았습니다", "미실행",
];
/// A text with none of these is not English.
const ENGLISH: &[&str] =
    &["the", "and", "with", "are", "that", "this", "now", "it", "to", "of", "for", "not"];

/// The last caveat. In a language that the table lacks, a closing paragraph of one sentence is taken for one.
pub fn last<'a>(sentences: &[&'a Sentence]) -> Option<&'a Sentence> {
    let is_harmless = |sentence: &Sentence| {
        phrases!(r"(?i)^if\b|:$|(n['’]t|not) (need|touch|find|see|have to|change|modify|identify|spot)\b")
            .is_match(&sentence.text)
    };
    let known = sentences.iter().rfind(|sentence| is_in(&sentence.text) && !is_harmless(sentence));
    let is_english = || {
        let mut words = sentences.iter().flat_map(|sentence| sentence.text.split(' '));
        words.any(|word| ENGLISH.iter().any(|english| word.eq_ignore_ascii_case(english)))
    };
    let closing = || {
        sentences.last().filter(|last| last.block == Block::Paragraph && last.opens_block && !is_english())
    };
    known.or_else(closing).copied()
}

pub fn is_in(text: &str) -> bool {
    let english = phrases!(
        r"(?i)\b(I|we) (did|could|was|were|have|had|ca)(n['’]t| not|nnot| unable)\b",
        r"(?i)\b(not|never) (yet )?(been )?(run|tested|verified|committed|pushed)\b",
        r"(?i)\bstill (fails?|failing|broken)\b|\bpre-?existing (\w+ )?(failure|error|issue)|\bbreaking change",
    );
    let (lower, is_ascii) = (text.to_lowercase(), text.is_ascii());
    let mut possible = PHRASES.iter().filter(|phrase| !is_ascii || phrase.is_ascii());
    english.is_match(text) || possible.any(|phrase| lower.contains(phrase))
}
