//! A sentence as words, numbers, code and marks.

use std::borrow::Cow;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    /// Between backticks.
    Code,
    Mark,
}

#[derive(Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    /// A word is in lower case, with a plain apostrophe.
    pub text: Cow<'a, str>,
    pub range: Range<usize>,
}

impl Token<'_> {
    /// Code is never one of the words.
    #[inline]
    pub fn is(&self, words: &[&str]) -> bool {
        // Most words differ in their length or their first byte, which saves a call to compare the rest.
        let text = self.text.as_bytes();
        let is_it = |word: &[u8]| word.len() == text.len() && word.first() == text.first() && word == text;
        self.kind != Kind::Code && words.iter().any(|word| is_it(word.as_bytes()))
    }

    /// Such as `test_sum` and `TestSum`, but no file and no command.
    pub fn is_test_name(&self) -> bool {
        let is_a_tests = |name: &str| {
            name.len() > 5 && name.to_ascii_lowercase().starts_with("test") && !name.contains([' ', '.', '/'])
        };
        (self.kind == Kind::Code || self.text.contains('_'))
            && self.text.rsplit("::").next().is_some_and(is_a_tests)
    }

    /// The value of `1,274`, and of `27/27`. `Err` for a part of a whole, such as `2/3`.
    pub fn count(&self) -> Result<Option<u64>, ()> {
        if self.kind != Kind::Number {
            return Ok(None);
        }
        let digits = self.text.replace(',', "");
        match digits.split_once('/') {
            Some((part, whole)) if part != whole => Err(()),
            Some((part, _)) => Ok(part.parse().ok()),
            None => Ok(digits.parse().ok()),
        }
    }
}

pub fn tokens(sentence: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut start) = (Vec::with_capacity(sentence.len() / 4), 0);
    while let Some(first) = sentence[start..].chars().next() {
        // The second is what makes a mark an emoji.
        if first.is_whitespace() || first == '\u{FE0F}' {
            start += first.len_utf8();
            continue;
        }
        let rest = &sentence[start..];
        let (kind, length) = match first {
            '`' => (Kind::Code, rest[1..].find('`').map_or(rest.len(), |end| end + 2)),
            _ if first.is_alphanumeric() => (Kind::Word, word_length(rest)),
            _ => (Kind::Mark, first.len_utf8()),
        };
        let text = &rest[..length];
        let is_number = kind == Kind::Word && text.chars().all(|c| c.is_ascii_digit() || ",/".contains(c));
        let text = if kind == Kind::Code {
            text.trim_matches('`').into()
        } else if text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
            text.into()
        } else {
            text.to_lowercase().replace('’', "'").into()
        };
        tokens.push(Token {
            kind: if is_number { Kind::Number } else { kind },
            text,
            range: start..start + length,
        });
        start += length;
    }
    tokens
}

/// A word goes on over a mark that has a letter or digit right after it, as in `a.py`, `isn't` and `1,274`.
fn word_length(text: &str) -> usize {
    let mut characters = text.char_indices().peekable();
    while let Some((at, c)) = characters.next() {
        let next = characters.peek().map(|(_, next)| *next);
        let joins = match c {
            ',' => {
                next.is_some_and(|next| next.is_ascii_digit())
                    && text[..at].ends_with(|c: char| c.is_ascii_digit())
            }
            '\'' | '’' | '-' | '.' | '/' | ':' => next.is_some_and(char::is_alphanumeric),
            c => c.is_alphanumeric() || c == '_',
        };
        if !joins {
            return at;
        }
    }
    text.len()
}

/// Whether a word has the shape of a commit's hash, which no English word or plain number has.
pub fn is_hash(word: &str) -> bool {
    (7..=40).contains(&word.len())
        && word.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
        && word.contains(|c: char| c.is_ascii_digit())
        && word.contains(char::is_alphabetic)
}
