//! The informative part of what an agent wrote.

use crate::{clip, excerpt, pattern, plain, redact};
use regex::Regex;

/// Sentences are added until the gist is this long.
const ENOUGH_CHARACTERS: usize = 120;
const MAX_CHARACTERS: usize = 280;
const CAVEAT_CHARACTERS: usize = 140;

/// A code block this short completes the sentence that leads to it.
const INLINE_CODE_CHARACTERS: usize = 80;

pub struct Sentence {
    pub text: String,
    pub is_item: bool,
    is_heading: bool,
    /// In a list within a list.
    is_detail: bool,
    /// It leads to a code block or table, which is left out.
    is_dangling: bool,
}

impl Sentence {
    /// A list's item that says something without its details.
    fn is_a_point(&self) -> bool {
        self.is_item && !self.is_detail && self.text.contains(' ') && !self.text.ends_with(':')
    }
}

/// The prose of a Markdown text, redacted: no code blocks, tables, quotations or markup.
pub fn sentences(markdown: &str) -> Vec<Sentence> {
    let markdown = plain(markdown);
    let markdown = redact(&markdown);
    let (mut sentences, mut lines) = (Vec::<Sentence>::new(), markdown.lines());
    while let Some(indented) = lines.next() {
        let line = indented.trim();
        let is_code = line.starts_with("```");
        let code: Vec<&str> = match is_code {
            true => lines.by_ref().map(str::trim).take_while(|line| !line.starts_with("```")).collect(),
            false => Vec::new(),
        };
        if is_code || line.starts_with(['|', '>', '<']) {
            if let Some(lead_in) = sentences.last_mut().filter(|last| last.text.ends_with(':')) {
                match code[..] {
                    [only] if only.len() <= INLINE_CODE_CHARACTERS => lead_in.text += &format!(" ‘{only}’"),
                    _ => lead_in.is_dangling = true,
                }
            }
        } else if line.contains(char::is_alphanumeric) {
            sentences.extend(of_line(line, indented.starts_with("  ") && !sentences.is_empty()));
        }
    }
    sentences
}

fn of_line(line: &str, is_detail: bool) -> impl Iterator<Item = Sentence> {
    let marker =
        pattern!(r"^([-*+•]|\d+[.)]|#+)\s+(\[[ x]\] )?").find(line).map_or("", |marker| marker.as_str());
    let is_bold = line.starts_with("**")
        && line.trim_end_matches(':').ends_with("**")
        && line.matches("**").count() == 2;
    let is_heading = marker.starts_with('#') || is_bold && !line.ends_with(".**");
    let text = pattern!(r"\[([^\]\n]+)\]\([^)\n]+\)")
        .replace_all(&line[marker.len()..], "$1")
        .replace("**", "")
        .replace('`', "");
    let text = text.trim_start_matches(|c: char| {
        c.is_whitespace() || !c.is_ascii() && !c.is_alphanumeric() && !"¿¡“«「".contains(c)
    });
    let is_item = !marker.is_empty() && !is_heading;
    let sentence = move |(nth, text)| Sentence {
        text,
        is_item: is_item && nth == 0,
        is_heading,
        is_detail,
        is_dangling: false,
    };
    split(text).into_iter().enumerate().map(sentence)
}

fn split(line: &str) -> Vec<String> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for end in pattern!(r#"[.!?]["”)]?\s+|[。！？]"#).find_iter(line) {
        let is_abbreviation =
            ["e.g", "i.e", " vs", "etc", ".."].iter().any(|short| line[..end.start()].ends_with(short));
        if !is_abbreviation {
            parts.push(&line[start..end.end()]);
            start = end.end();
        }
    }
    parts.push(&line[start..]);
    parts
        .iter()
        .map(|part| part.split_whitespace().collect::<Vec<_>>().join(" "))
        .filter(|part| !part.is_empty())
        .collect()
}

fn is_filler(sentence: &Sentence) -> bool {
    let text = &sentence.text;
    let courtesy = pattern!(
        r"(?i)^(you'?’?re|you are) (absolutely |totally )?(right|correct|welcome)\W*$",
        r"(?i)^(good|great|nice) (catch|point|question|call|idea)\W*$",
        r"(?i)^(here'?’?s|here (is|are)|below is) (a |the |what |an )?.{0,70}:$",
        r"(?i)^((now,? )?let( me|['’]s)|i apologi[sz]e|sorry|feel free|hope th)",
        r"(?i)^(all )?(done|set|good|finished|complete)\W*$",
        r"(?i)\blet me know\b",
        r"(?i)^(summary|changes|what|key)\b.{0,24}:$",
    );
    // Scripts without spaces make a long sentence of one word.
    let is_bare = text.split(' ').count() <= 2
        && text.chars().count() < 16
        && text.len() < 22
        && !text.contains(|c: char| c.is_ascii_digit() || c == '/');
    sentence.is_heading
        || sentence.is_dangling
        || is_bare && !sentence.is_item && !sentence.is_detail
        || courtesy.is_match(text)
}

/// The first sentences that say something, or else whatever there is; and a caveat from further down.
pub fn gist(sentences: &[Sentence]) -> String {
    let statements =
        || sentences.iter().filter(|sentence| !sentence.text.ends_with(['?', '？']) && !is_filler(sentence));
    let text = join(statements(), ENOUGH_CHARACTERS, MAX_CHARACTERS);
    if text.is_empty() && question(sentences).is_none() {
        return join(sentences.iter(), ENOUGH_CHARACTERS, MAX_CHARACTERS);
    }
    match statements().rfind(|sentence| is_caveat(sentence)).filter(|_| !caveat().is_match(&text)) {
        Some(caveat) => format!("{} … {}", text.trim_end_matches('…'), clip(&caveat.text, CAVEAT_CHARACTERS)),
        None => text,
    }
}

fn is_caveat(sentence: &Sentence) -> bool {
    let is_harmless = pattern!(r"(?i)^if\b|:$|(n['’]t|not) (need|touch|find|see|have to|change|modify)\b");
    !is_harmless.is_match(&sentence.text) && caveat().is_match(&sentence.text)
}

/// What was left undone or unchecked. Agents tend to say it last, and it is what a reader most needs.
fn caveat() -> &'static Regex {
    pattern!(
        r"(?i)\b(I|we) (did|could|was|were|have|had|ca)(n['’]t| not|nnot| unable)\b",
        r"(?i)\b(not|never) (yet )?(been )?(run|tested|verified|committed|pushed)\b",
        r"(?i)\bstill (fails?|failing|broken)\b|\bpre-?existing (\w+ )?(failure|error|issue)|\bbreaking change",
    )
}

/// A longer stretch, for a model.
pub fn opening(sentences: &[Sentence], max: usize) -> String {
    join(sentences.iter().filter(|sentence| !is_filler(sentence)), max, max)
}

/// The question that the text ends on, perhaps with choices after it.
pub fn question(sentences: &[Sentence]) -> Option<String> {
    let closing = sentences
        .iter()
        .rev()
        .skip_while(|sentence| sentence.is_item && !sentence.text.ends_with('?'))
        .take(2);
    closing
        .into_iter()
        .find(|sentence| sentence.text.ends_with(['?', '？']))
        .map(|sentence| excerpt(&sentence.text, 160))
}

fn join<'a>(sentences: impl Iterator<Item = &'a Sentence>, enough: usize, max: usize) -> String {
    // `whole` is where the text last read as finished: a lead-in says nothing without what it leads to.
    let (mut text, mut whole) = (String::new(), 0);
    let mut previous: Option<&Sentence> = None;
    for sentence in sentences {
        if sentence.is_detail && sentence.is_item && previous.is_some_and(Sentence::is_a_point) {
            continue;
        }
        let wanted = match previous {
            _ if text.ends_with(':') => max,
            // One point of a list misleads.
            Some(last) if last.is_item && sentence.is_item => enough * 3 / 2,
            _ => enough,
        };
        let length = text.chars().count();
        let overflows = length + sentence.text.chars().count() >= max;
        if length >= wanted.min(max) || overflows && whole >= enough / 2 {
            break;
        }
        text.extend([previous.map_or("", |last| gap(last, sentence)), &sentence.text]);
        if !text.ends_with(':') {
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
    match next {
        _ if last.text.ends_with(['.', '!', '?', ':', ';', ',', '。', '！']) => " ",
        Sentence { is_detail: true, is_item, .. } if !is_item || !last.is_detail => ": ",
        Sentence { is_item: true, .. } => "; ",
        _ => ". ",
    }
}
