//! The informative part of a reply.

use super::caveats;
use super::sentence::{Block, Sentence};
use crate::{clip, phrases};

/// Sentences are added until the gist is this long.
const ENOUGH_CHARACTERS: usize = 120;
const MAX_CHARACTERS: usize = 280;
const CAVEAT_CHARACTERS: usize = 140;
const QUESTION_CHARACTERS: usize = 160;

/// The first sentences that say something, or else whatever there is; and a caveat from further down.
pub fn gist(sentences: &[Sentence]) -> String {
    let statements = statements(sentences);
    let text = join(statements.iter().copied(), ENOUGH_CHARACTERS, MAX_CHARACTERS);
    if text.is_empty() && question(sentences).is_none() {
        return join(sentences.iter(), ENOUGH_CHARACTERS, MAX_CHARACTERS);
    }
    let is_told =
        |caveat: &Sentence| caveats::is_in(&text) || text.contains(caveat.text.trim_end_matches(':'));
    match caveats::last(&statements).filter(|caveat| !is_told(caveat)) {
        Some(caveat) => format!("{} … {}", text.trim_end_matches('…'), clip(&caveat.text, CAVEAT_CHARACTERS)),
        None => text,
    }
}

pub fn opening(sentences: &[Sentence], max: usize) -> String {
    let text = join(sentences.iter().filter(|sentence| !is_filler(sentence)), max, max);
    if text.is_empty() { join(sentences.iter(), max, max) } else { text }
}

/// The question that the text ends on, perhaps with choices after it.
pub fn question(sentences: &[Sentence]) -> Option<String> {
    let closing =
        sentences.iter().rev().skip_while(|sentence| sentence.is_listed() && !sentence.is_question());
    let question = closing.take(2).find(|sentence| sentence.is_question() && sentence.block != Block::Row)?;
    Some(clip(&question.text, QUESTION_CHARACTERS))
}

/// What tells an outcome: no question, no menu of choices, and not how things were before.
fn statements(sentences: &[Sentence]) -> Vec<&Sentence> {
    let labelled = |sentence: &Sentence, labels: &[&str]| {
        let label = sentence.text.split([':', '(']).next().unwrap_or_default().trim();
        let is_label = label.len() < sentence.text.len() || sentence.block == Block::Heading;
        is_label && labels.iter().any(|known| label.eq_ignore_ascii_case(known))
    };
    let is_before =
        |sentence: &Sentence| labelled(sentence, &["before", "previously", "old", "old behavior", "was"]);
    let is_after = |sentence: &Sentence| labelled(sentence, &["after", "now", "new", "new behavior"]);
    let last_after = sentences.iter().rposition(is_after).unwrap_or(0);
    let (mut in_before, mut in_menu) = (false, false);
    let mut kept = Vec::new();
    for (index, sentence) in sentences.iter().enumerate() {
        in_before = index < last_after && (is_before(sentence) || in_before && !is_after(sentence));
        if !sentence.is_listed() {
            in_menu = sentence.is_question() || sentence.is_lead_in() && offers_choices(&sentence.text);
        }
        // A list of fragments would run into the sentence before it.
        let leads_fragments = sentence.is_lead_in()
            && !kept.is_empty()
            && sentences
                .get(index + 1)
                .is_some_and(|next| next.is_item() && next.marked.starts_with(char::is_lowercase));
        if !(in_before || in_menu || sentence.is_question() || is_filler(sentence) && !leads_fragments) {
            kept.push(sentence);
        }
    }
    kept
}

fn offers_choices(lead_in: &str) -> bool {
    phrases!(
        r"(?i)\b(would you like|do you want|want me to|you can (choose|pick)|I can|shall I|your options)\b"
    )
    .is_match(lead_in)
}

fn is_filler(sentence: &Sentence) -> bool {
    let text = &sentence.text;
    let courtesy = phrases!(
        r"(?i)^(you'?’?re|you are) (absolutely |totally )?(right|correct|welcome)[.!, ]*$",
        r"(?i)^(good|great|nice) (catch|point|question|call|idea)[.!, ]*$",
        r"(?i)^(here'?’?s|here (is|are)|below is) .*:$",
        r"(?i)^((now,? )?let( me|['’]s)|i apologi[sz]e|sorry|feel free|hope th|now I (have|understand|see))",
        r"(?i)^(all )?(done|set|good|finished|complete|perfect|great|excellent|okay|ok|sure|got it)[.!, ]*$",
        r"(?i)\blet me know\b",
    );
    // Such as "Summary of changes:". Scripts without spaces make a long sentence of one word.
    let is_label =
        sentence.is_lead_in() && text.split(' ').count() <= 3 && text.len() < 30 && !sentence.is_listed();
    matches!(sentence.block, Block::Heading | Block::Row)
        || sentence.is_dangling
        || is_label && !text.contains(|c: char| c.is_ascii_digit() || c == '/')
        || courtesy.is_match(text)
}

fn join<'a>(sentences: impl Iterator<Item = &'a Sentence>, enough: usize, max: usize) -> String {
    // A list's item that says something without its details.
    let is_a_point =
        |last: &Sentence| last.block == Block::Item && last.text.contains(' ') && !last.is_lead_in();
    // `whole` is where the text last read as finished: a lead-in says nothing without what it leads to.
    let (mut text, mut whole) = (String::new(), 0);
    let mut previous: Option<&Sentence> = None;
    for sentence in sentences {
        if sentence.block == Block::Detail && previous.is_some_and(is_a_point) {
            continue;
        }
        let wanted = match previous {
            Some(last) if last.is_lead_in() => max,
            // One point of a list misleads.
            Some(last) if last.is_item() && sentence.is_item() => enough * 3 / 2,
            _ => enough,
        };
        let length = text.chars().count();
        let overflows = length + sentence.text.chars().count() >= max;
        if length >= wanted.min(max) || overflows && whole >= enough / 2 {
            break;
        }
        text.extend([previous.map_or("", |last| gap(last, sentence)), &sentence.text]);
        if !sentence.is_lead_in() {
            whole = text.len();
        }
        previous = Some(sentence);
    }
    if whole > 0 {
        text.truncate(whole);
    }
    clip(text.trim_end_matches(':'), max)
}

fn gap(last: &Sentence, next: &Sentence) -> &'static str {
    match (last.block, next.block) {
        _ if last.text.ends_with(['.', '!', '?', ':', ';', ',', '。', '！', '：']) => " ",
        (Block::Item, Block::Detail) => ": ",
        _ if next.is_item() => "; ",
        _ if next.is_listed() => ": ",
        _ => ". ",
    }
}
