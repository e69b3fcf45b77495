//! Tokens to a flat list of steps. A group's pipes and redirections go to each step inside it.

use super::command::Command;
use super::lexer::{self, MAX_DEPTH, Token, Word};
use super::places::join;
use super::roles::Role;
use super::step::{Joiner, Step};
use super::wrappers;
use std::collections::HashMap;
use std::iter::Peekable;
use std::rc::Rc;
use std::vec::IntoIter;

/// These bound the work on a hostile script.
const MAX_FILTERS: usize = 8;
const MAX_PATH_BYTES: usize = 1024;
const MAX_VALUES: usize = 32;
const MAX_EXPANDED_WORDS: usize = 256;

pub fn parse(script: &str) -> Vec<Step> {
    let mut steps = Shell::default().parse(lexer::tokens(script, 0), 0);
    let (mut pipefail, mut errexit) = (false, false);
    for step in &mut steps {
        if step.command.program() == "set" {
            let turns_on = !step.command.arguments().any(|word| word.starts_with('+'));
            if step.command.has(&["pipefail"]) {
                pipefail = turns_on;
            }
            if step.command.has_letter('e') || step.command.has(&["+e", "errexit"]) {
                errexit = turns_on;
            }
        }
        (step.pipefail, step.errexit) = (step.pipefail || pipefail, errexit);
    }
    steps
}

/// What earlier steps leave for later ones.
#[derive(Default)]
struct Shell {
    directory: String,
    previous_directory: String,
    /// A loop's variable has several values.
    variables: HashMap<String, Vec<String>>,
}

impl Shell {
    fn parse(&mut self, tokens: Vec<Token>, depth: usize) -> Vec<Step> {
        Parser { tokens: tokens.into_iter().peekable(), shell: self }.list(depth, "")
    }

    /// Runs `inside` in a subshell, whose `cd` ends with it.
    fn apart<T>(&mut self, inside: impl FnOnce(&mut Shell) -> T) -> T {
        let directory = self.directory.clone();
        let result = inside(self);
        self.directory = directory;
        result
    }

    /// The word with its first variable replaced, once for each value, if the script gave it any.
    fn expand(&self, word: String) -> Vec<String> {
        let Some((before, rest)) = word.split_once('$').filter(|_| word.len() < MAX_PATH_BYTES) else {
            return vec![word];
        };
        let (name, after) = match rest.strip_prefix('{') {
            Some(rest) => rest.split_once('}').unwrap_or_default(),
            None => rest
                .split_at(rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len())),
        };
        let with = |value: &str| [before, value, after].concat();
        match (self.variables.get(name), name) {
            (Some(values), _) => values.iter().map(|value| with(value)).collect(),
            (None, "HOME") => vec![with("~")],
            (None, "PWD") => vec![with(".")],
            (None, "TMPDIR" | "TMPDIR:-/tmp" | "TMP") => vec![with("/tmp/")],
            _ => vec![word],
        }
    }

    fn remember(&mut self, command: &Command) {
        let exported = command.arguments().filter(|_| command.program() == "export");
        let alone = command.assignments.iter().map(String::as_str).filter(|_| command.words.is_empty());
        for (name, value) in exported.chain(alone).filter_map(|assignment| assignment.split_once('=')) {
            match value.contains('$') || value.len() > MAX_PATH_BYTES {
                true => self.variables.remove(name),
                false => self.variables.insert(name.into(), vec![value.into()]),
            };
        }
        let target = match command.program() {
            "cd" | "pushd" if command.has(&["-"]) => self.previous_directory.clone(),
            "cd" | "pushd" => join(&self.directory, command.operands(&[]).first().unwrap_or(&"~")),
            "popd" => self.previous_directory.clone(),
            _ => return,
        };
        if target.len() < MAX_PATH_BYTES {
            self.previous_directory = std::mem::replace(&mut self.directory, target);
        }
    }
}

struct Parser<'a> {
    tokens: Peekable<IntoIter<Token>>,
    shell: &'a mut Shell,
}

impl Parser<'_> {
    /// The next token, if it is an operator or could be a keyword.
    fn peek(&mut self) -> Option<&str> {
        match self.tokens.peek()? {
            Token::Operator(operator) => Some(operator),
            Token::Word(Word { text, quoted: false, .. }) if !text.is_empty() => Some(text),
            _ => Some("…"),
        }
    }

    fn eat(&mut self, texts: &[&str]) -> bool {
        self.peek().is_some_and(|next| texts.contains(&next)) && self.tokens.next().is_some()
    }

    fn list(&mut self, depth: usize, closer: &str) -> Vec<Step> {
        let (mut steps, mut joiner, mut list_start) = (Vec::<Step>::new(), Joiner::Then, 0);
        while self.peek().is_some() && !self.eat(&[closer]) {
            if self.eat(&["&&"]) {
                joiner = Joiner::And;
            } else if self.eat(&["||"]) {
                joiner = Joiner::Or;
            } else if self.eat(&["&"]) {
                steps[list_start..]
                    .iter_mut()
                    .for_each(|step| (step.indirect, step.in_background) = (true, true));
                list_start = steps.len();
            } else if !self.eat(&["\n", ";", ";;", ")", "|", "|&", "then", "else", "elif", "do"]) {
                if joiner == Joiner::Then {
                    list_start = steps.len();
                }
                let mut pipeline = self.pipeline(depth);
                if let Some((first, rest)) = pipeline.split_first_mut() {
                    first.joiner = std::mem::take(&mut joiner);
                    let unguarded = rest.iter_mut().filter(|step| step.guard != Joiner::Or);
                    unguarded
                        .filter(|_| first.joiner != Joiner::Then)
                        .for_each(|step| step.guard = first.joiner);
                }
                steps.extend(pipeline);
            }
        }
        steps
    }

    fn pipeline(&mut self, depth: usize) -> Vec<Step> {
        let negated = self.eat(&["!"]);
        let (mut steps, mut filters) = (self.element(depth), Vec::new());
        while self.eat(&["|", "|&"]) {
            while self.eat(&["\n"]) {}
            let mut next = self.element(depth);
            // As in `yes | npm test`, where the earlier commands only make input. A script may as well filter.
            if next.last().is_some_and(|last| last.role.has_result() && last.role != Role::Task) {
                (steps, filters) = (next, Vec::new());
            } else if filters.len() < MAX_FILTERS {
                filters.push(Rc::new(next.pop().map(|last| last.command).unwrap_or_default()));
            }
        }
        let has_company = steps.iter().filter(|step| step.role.has_result()).count() > 1;
        for step in &mut steps {
            step.is_pooled |=
                !filters.is_empty() && (has_company || step.in_loop || step.command.keeps_going());
            step.filters.extend(filters.iter().cloned());
            step.indirect |= negated;
        }
        steps
    }

    fn element(&mut self, depth: usize) -> Vec<Step> {
        let (closer, indirect) = match self.peek() {
            Some("(") => (")", false),
            Some("{") => ("}", false),
            Some("if") => ("fi", true),
            Some("for" | "while" | "until") => ("done", true),
            Some("case") => ("esac", true),
            _ => return self.simple(depth),
        };
        let has_heading = matches!(self.peek(), Some("for" | "case"));
        self.tokens.next();
        if depth >= MAX_DEPTH {
            return Vec::new();
        }
        if has_heading {
            self.heading();
        }
        let directory = self.shell.directory.clone();
        let mut steps = self.list(depth + 1, closer);
        if closer == ")" {
            self.shell.directory = directory;
        }
        let mut outer = Command::default();
        while let Some(Token::Redirect(descriptor, operator, target)) =
            self.tokens.next_if(|token| matches!(token, Token::Redirect(..)))
        {
            redirect(&mut outer, descriptor, operator, self.target(operator, target));
        }
        for step in &mut steps {
            step.indirect |= indirect;
            step.in_loop |= closer == "done";
            step.is_pooled |= step.in_loop && outer.output_file.is_some();
            inherit(step, &outer);
        }
        steps
    }

    /// Reads `NAME in VALUES…`.
    fn heading(&mut self) {
        let mut words = Vec::new();
        while let Some(Token::Word(word)) = self.tokens.next_if(|token| matches!(token, Token::Word(_))) {
            words.push(word.text);
        }
        if let [name, _, values @ ..] = &words[..] {
            let is_plain = values.iter().all(|value| !value.contains('$') && value.len() < MAX_PATH_BYTES);
            match is_plain && (1..=MAX_VALUES).contains(&values.len()) {
                true => self.shell.variables.insert(name.clone(), values.to_vec()),
                false => self.shell.variables.remove(name),
            };
        }
    }

    fn target(&self, operator: &str, target: String) -> String {
        if operator.starts_with("<<") { target } else { self.shell.expand(target).swap_remove(0) }
    }

    fn simple(&mut self, depth: usize) -> Vec<Step> {
        let (mut command, mut steps) = (Command::default(), Vec::new());
        while let Some(token) = self.tokens.next_if(|token| !matches!(token, Token::Operator(_))) {
            match token {
                Token::Word(word) => {
                    for tokens in word.substitutions {
                        let inner = self.shell.apart(|shell| shell.parse(tokens, depth + 1));
                        steps.extend(inner.into_iter().filter(|step| step.role.has_result()).map(captured));
                    }
                    // One `cd` cannot go to each of a loop's places.
                    match command.program() == "cd" && self.shell.expand(word.text.clone()).len() > 1 {
                        false if command.words.len() < MAX_EXPANDED_WORDS => {
                            command.words.extend(self.shell.expand(word.text))
                        }
                        _ => command.words.push(word.text),
                    }
                }
                Token::Redirect(descriptor, operator, target) => {
                    redirect(&mut command, descriptor, operator, self.target(operator, target))
                }
                Token::Operator(_) => {}
            }
        }
        wrappers::unwrap(&mut command);
        if let Some(script) = wrappers::inner_script(&command).filter(|_| depth < MAX_DEPTH) {
            let inner = self.shell.apart(|shell| shell.parse(lexer::tokens(script, depth + 1), depth + 1));
            steps.extend(inner.into_iter().map(|mut step| {
                step.pipefail |= command.has(&["pipefail"]);
                inherit(&mut step, &command);
                step
            }));
            return steps;
        }
        let directory = join(&self.shell.directory, own_directory(&command).unwrap_or_default());
        self.shell.remember(&command);
        steps.push(Step { role: Role::of(&command), command, directory, ..Step::default() });
        steps
    }
}

/// A step inside `$(…)`. The script prints as much of its output as it likes.
fn captured(mut step: Step) -> Step {
    step.indirect = true;
    step.command.is_relayed = true;
    step
}

/// The directory that an option sends the program to.
fn own_directory(command: &Command) -> Option<&str> {
    match command.program() {
        "git" => command.value_of(&["-C"]).filter(|_| command.words[1].starts_with('-')),
        "make" | "gmake" | "go" => command.value_of(&["-C", "--directory"]),
        "npm" | "pnpm" | "yarn" | "bun" => command.value_of(&["-C", "--dir", "--prefix", "--cwd"]),
        "cargo" => command.value_of(&["--manifest-path"])?.strip_suffix("Cargo.toml"),
        _ => None,
    }
}

fn inherit(step: &mut Step, outer: &Command) {
    let command = &mut step.command;
    command.hides_errors |= outer.hides_errors;
    command.has_time_limit |= outer.has_time_limit;
    if command.output_file.is_none() {
        (command.output_file, command.appends) = (outer.output_file.clone(), outer.appends);
    }
}

fn redirect(command: &mut Command, descriptor: Option<u8>, operator: &str, target: String) {
    match (descriptor, operator) {
        (_, "<<" | "<<-" | "<<<") => return command.input = target,
        (Some(2), ">&") => return command.hides_errors = command.output_file.is_some(),
        (Some(2), ">" | ">>") => return command.hides_errors = true,
        (_, "&>" | "&>>") => command.hides_errors = true,
        (None | Some(1), ">" | ">>" | ">|") => {}
        _ => return,
    }
    command.output_file = Some(target).filter(|target| target.len() < MAX_PATH_BYTES);
    command.appends = operator.ends_with(">>");
}
