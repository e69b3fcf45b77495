//! Reads the tool calls out of a Code Mode script, as far as its JavaScript spells them out.

/// What a script asks a tool to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Operation {
    /// `command` is empty if the script computes it.
    Command {
        command: String,
        directory: String,
    },
    /// Of a running command, by its id if that is spelled out.
    Poll(Option<String>),
    Patch(String),
}

#[derive(Debug, Default)]
pub struct Script {
    pub operations: Vec<Operation>,
    /// Whether each operation runs once, in this order, unless one throws.
    pub is_straight: bool,
    /// Whether it may print only a part of what it gets.
    pub trims_output: bool,
}

const BRANCHES: [&str; 9] = ["if", "for", "while", "catch", "switch", "map", "forEach", "&", "?"];
const TRIMS: [&str; 6] = ["slice", "substring", "substr", "split", "match", "filter"];

#[derive(Debug, PartialEq, Eq)]
enum Token<'a> {
    /// A name, a number or one mark.
    Word(&'a str),
    Text(String),
    /// A template with a part that is computed.
    Computed,
}

impl Script {
    pub fn parse(source: &str) -> Self {
        let tokens = tokens(source);
        let has_any = |words: &[&str]| {
            tokens.iter().any(|token| matches!(token, Token::Word(word) if words.contains(word)))
        };
        let operation = |start: usize| {
            let [Token::Word("tools"), Token::Word("."), Token::Word(tool), Token::Word("("), rest @ ..] =
                &tokens[start..]
            else {
                return None;
            };
            let (before, arguments) = (&tokens[..start], until_closed(rest));
            let property = |name| property(arguments, name).and_then(|value| value_of(value, before));
            Some(match *tool {
                "exec_command" | "shell_command" => Operation::Command {
                    command: property("cmd").or_else(|| property("command")).unwrap_or_default(),
                    directory: property("workdir").unwrap_or_default(),
                },
                "write_stdin" => Operation::Poll(property("session_id")),
                "apply_patch" => Operation::Patch(value_of(arguments, before).unwrap_or_default()),
                _ => return None,
            })
        };
        Script {
            operations: (0..tokens.len()).filter_map(operation).take(MAX_OPERATIONS).collect(),
            is_straight: !has_any(&BRANCHES),
            trims_output: has_any(&TRIMS),
        }
    }
}

const MAX_OPERATIONS: usize = 256;

fn until_closed<'a, 'b>(tokens: &'a [Token<'b>]) -> &'a [Token<'b>] {
    let mut depth = 1;
    let end = tokens.iter().position(|token| {
        depth += i32::from(*token == Token::Word("(")) - i32::from(*token == Token::Word(")"));
        depth == 0
    });
    &tokens[..end.unwrap_or(tokens.len())]
}

/// The tokens from a property's value on. In `{ cmd }` that is its name.
fn property<'a, 'b>(object: &'a [Token<'b>], name: &str) -> Option<&'a [Token<'b>]> {
    let is_key = |pair: &[Token]| {
        matches!(pair[0], Token::Word("{" | ","))
            && (pair[1] == Token::Word(name) || matches!(&pair[1], Token::Text(text) if text == name))
    };
    let from_key = &object[object.windows(2).position(is_key)? + 1..];
    Some(if from_key.get(1) == Some(&Token::Word(":")) { &from_key[2..] } else { from_key })
}

/// A text or a number that stands alone, or the name of a constant that was given one before.
fn value_of(tokens: &[Token], before: &[Token]) -> Option<String> {
    if matches!(tokens.get(1), Some(Token::Word("+" | "." | "[" | "("))) {
        return None;
    }
    match tokens.first()? {
        Token::Text(text) => Some(text.clone()),
        Token::Word(number) if number.bytes().all(|byte| byte.is_ascii_digit()) => Some((*number).to_owned()),
        name => {
            let start =
                before.windows(2).rposition(|pair| pair[0] == *name && pair[1] == Token::Word("="))?;
            value_of(&before[start + 2..], &[])
        }
    }
}

fn tokens(source: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut rest) = (Vec::new(), source.trim_start());
    while let Some(first) = rest.chars().next() {
        let is_name = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
        rest = if rest.starts_with("//") {
            rest.split_once('\n').map_or("", |(_, after)| after)
        } else if rest.starts_with("/*") {
            rest.split_once("*/").map_or("", |(_, after)| after)
        } else if matches!(first, '"' | '\'' | '`') {
            let is_raw = tokens.ends_with(&[Token::Word("String"), Token::Word("."), Token::Word("raw")]);
            tokens.truncate(tokens.len() - if is_raw { 3 } else { 0 });
            let (token, after) = quoted(&rest[1..], first, is_raw);
            tokens.push(token);
            after
        } else {
            let length = if is_name(first) {
                rest.find(|c| !is_name(c)).unwrap_or(rest.len())
            } else {
                first.len_utf8()
            };
            tokens.push(Token::Word(&rest[..length]));
            &rest[length..]
        }
        .trim_start();
    }
    tokens
}

fn quoted(source: &str, quote: char, is_raw: bool) -> (Token<'_>, &str) {
    let (mut text, mut is_computed, mut chars) = (String::new(), false, source.chars());
    while let Some(next) = chars.next().filter(|&next| next != quote) {
        is_computed |= quote == '`' && next == '$' && chars.as_str().starts_with('{');
        match (next, (next == '\\').then(|| chars.next()).flatten()) {
            (_, Some(escaped)) if is_raw => text.extend([next, escaped]),
            (_, Some('n')) => text.push('\n'),
            (_, Some('t')) => text.push('\t'),
            (_, Some('r')) => text.push('\r'),
            (_, Some('\n')) => {}
            (_, Some('u')) => {
                let digits: String = chars.by_ref().take(4).collect();
                text.extend(u32::from_str_radix(&digits, 16).ok().and_then(char::from_u32));
            }
            (_, Some(plain)) | (plain, None) => text.push(plain),
        }
    }
    (if is_computed { Token::Computed } else { Token::Text(text) }, chars.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn command(command: &str, directory: &str) -> Operation {
        Operation::Command { command: command.into(), directory: directory.into() }
    }

    #[test]
    fn only_what_is_spelled_out_is_read() {
        let script = Script::parse(
            r#"// tools.exec_command({cmd: "not run"})
            const cmd = 'make \'a\''; const patch = `*** Add File: a\n`;
            await tools.exec_command({ cmd, "workdir": "web" });
            await tools.exec_command({cmd: "echo \"tools.apply_patch(x)\""});
            await tools.exec_command({cmd: "pytest " + name}); await tools.exec_command({cmd: `rm ${name}`});
            text(await tools.apply_patch(patch)); await tools.write_stdin({session_id: 7});"#,
        );
        let wanted = [
            command("make 'a'", "web"),
            command("echo \"tools.apply_patch(x)\"", ""),
            command("", ""),
            command("", ""),
            Operation::Patch("*** Add File: a\n".into()),
            Operation::Poll(Some("7".into())),
        ];
        assert_eq!(script.operations, wanted);
        assert!(script.is_straight && !script.trims_output);
        let script = Script::parse("if (r.exit_code) text(r.output.slice(-200))");
        assert!(!script.is_straight && script.trims_output);
    }
}
