//! Shell text to words and operators.

use super::places::PROJECT_ROOT;

/// Deeper substitutions and groups are read as plain text.
pub const MAX_DEPTH: usize = 16;

const OPERATORS: [&str; 22] = [
    "<<<", "<<-", "&>>", "&&", "||", "|&", ";;", "<<", ">>", ">&", "<&", "&>", ">|", "<>", "|", "&", ";",
    "(", ")", "<", ">", "\n",
];

#[derive(Debug, Default)]
pub struct Word {
    pub text: String,
    /// A quoted word is never a keyword.
    pub quoted: bool,
    pub substitutions: Vec<Vec<Token>>,
}

#[derive(Debug)]
pub enum Token {
    Word(Word),
    Operator(&'static str),
    /// The descriptor that was written before it, the operator, and its target or here-document.
    Redirect(Option<u8>, &'static str, String),
}

pub fn tokens(script: &str, depth: usize) -> Vec<Token> {
    Lexer { rest: script }.list(depth, false)
}

struct Lexer<'a> {
    rest: &'a str,
}

impl Lexer<'_> {
    fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    fn next_char(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    /// The text before `end`, which is consumed too.
    fn until(&mut self, end: char) -> &str {
        let (text, rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        self.rest = rest;
        text
    }

    fn skip_blanks(&mut self) {
        while self.eat(" ") || self.eat("\t") || self.eat("\r") || self.eat("\\\n") {}
    }

    /// Reads to the end, or to the parenthesis that closes a substitution.
    fn list(&mut self, depth: usize, in_substitution: bool) -> Vec<Token> {
        let (mut tokens, mut awaiting_bodies, mut open_parentheses) = (Vec::new(), Vec::new(), 0_usize);
        loop {
            self.skip_blanks();
            if self.rest.starts_with('#') {
                self.rest = &self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..];
            }
            if self.rest.is_empty() {
                return tokens;
            }
            let descriptor = match self.rest.as_bytes() {
                [digit @ b'0'..=b'9', b'<' | b'>', ..] => self.next_char().map(|_| digit - b'0'),
                _ => None,
            };
            let is_word = self.rest.starts_with("<(") || self.rest.starts_with(">(");
            let Some(operator) = OPERATORS.into_iter().find(|operator| !is_word && self.eat(operator)) else {
                tokens.push(Token::Word(self.word(depth)));
                continue;
            };
            if operator.contains(['<', '>']) {
                self.skip_blanks();
                if matches!(operator, "<<" | "<<-") {
                    awaiting_bodies.push(tokens.len());
                }
                tokens.push(Token::Redirect(descriptor, operator, self.word(depth).text));
                continue;
            }
            match operator {
                "(" => open_parentheses += 1,
                ")" if open_parentheses == 0 && in_substitution => return tokens,
                ")" => open_parentheses = open_parentheses.saturating_sub(1),
                "\n" => {
                    for index in awaiting_bodies.drain(..) {
                        if let Token::Redirect(_, _, target) = &mut tokens[index] {
                            *target = self.here_document(target);
                        }
                    }
                }
                _ => {}
            }
            tokens.push(Token::Operator(operator));
        }
    }

    fn here_document(&mut self, delimiter: &str) -> String {
        let mut body = String::new();
        while !self.rest.is_empty() {
            // Shells accept the substitution's parenthesis on the delimiter's line.
            if let Some(rest) = self.rest.strip_prefix(delimiter).filter(|rest| rest.starts_with(')')) {
                self.rest = rest;
                break;
            }
            match self.until('\n') {
                line if line.trim() == delimiter => break,
                line => body.extend([line, "\n"]),
            }
        }
        body
    }

    fn word(&mut self, depth: usize) -> Word {
        let (mut word, mut in_quotes) = (Word::default(), false);
        loop {
            if self.eat("$(") || !in_quotes && (self.eat("<(") || self.eat(">(")) {
                self.substitution(&mut word, depth);
                continue;
            }
            if !in_quotes && self.rest.starts_with([' ', '\t', '\r', '\n', '|', '&', ';', '(', ')', '<', '>'])
            {
                return word;
            }
            match self.next_char() {
                None => return word,
                Some('"') => (in_quotes, word.quoted) = (!in_quotes, true),
                Some('\'') if !in_quotes => {
                    word.quoted = true;
                    word.text.push_str(self.until('\''));
                }
                Some('$') if !in_quotes && self.eat("'") => {
                    word.text.push_str(&self.until('\'').replace("\\n", "\n"))
                }
                Some('`') => word.text.extend(["`", self.until('`'), "`"]),
                Some('\\') => match self.next_char() {
                    Some('\n') | None => {}
                    Some(next) if in_quotes && !"\"\\$`".contains(next) => word.text.extend(['\\', next]),
                    Some(next) => word.text.push(next),
                },
                Some(next) => {
                    // Ordinary characters come in long runs.
                    let is_plain =
                        |byte: u8| byte.is_ascii_alphanumeric() || in_quotes && !b"\"\\$`".contains(&byte);
                    let (run, rest) =
                        self.rest.split_at(self.rest.bytes().take_while(|byte| is_plain(*byte)).count());
                    word.text.push(next);
                    word.text.push_str(run);
                    self.rest = rest;
                }
            }
        }
    }

    fn substitution(&mut self, word: &mut Word, depth: usize) {
        let inner = if depth < MAX_DEPTH { self.list(depth + 1, true) } else { Vec::new() };
        match &inner[..] {
            // The usual way to pass a message of several lines.
            [Token::Word(program), Token::Redirect(_, "<<" | "<<-", body), ..] if program.text == "cat" => {
                word.text.push_str(body)
            }
            // Where these lead matters, and their exact text does not.
            [Token::Word(program), ..] if program.text == "mktemp" => word.text.push_str("/tmp/tmp.XXXX"),
            [Token::Word(program)] if program.text == "pwd" => word.text.push('.'),
            [.., Token::Word(last)] if last.text == "--show-toplevel" => word.text.push_str(PROJECT_ROOT),
            _ => {
                word.text.push_str("$(…)");
                word.substitutions.push(inner);
            }
        }
    }
}
