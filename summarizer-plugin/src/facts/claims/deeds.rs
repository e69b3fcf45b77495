//! English claims to have committed, pushed, or opened or merged a pull request.

use super::claim::Subject;
use super::tokens::{Kind, Token, is_hash};
use std::ops::Range;

const AUXILIARIES: &[&str] =
    &["is", "are", "has", "have", "been", "now", "all", "also", "just", "both", "then", "successfully"];
const DOERS: &[&str] = &["i", "i've", "we", "we've"];
/// What git is given.
const WORK: &[&str] = &[
    "changes",
    "change",
    "fix",
    "fixes",
    "work",
    "everything",
    "all",
    "it",
    "it's",
    "branch",
    "commit",
    "commits",
    "tag",
    "both",
];
/// After the verb, these show that it is no adjective.
#[rustfmt::skip]
const SEQUELS: &[&str] = &[
    "as", "in", "to", "on", "with", "and", "the", "it", "them", "this", "these", "all", "both", "everything", "locally",
    "successfully", "a", "my", "your", "up", "branch", "commit",
];
/// With one of these in the sentence, the verb is not git's.
#[rustfmt::skip]
const OTHER_SENSES: &[&str] = &[
    "transaction", "transactions", "database", "offset", "offsets", "queue", "stack", "array", "buffer", "disk",
    "registry", "notification", "notifications", "events", "client", "clients", "down", "back",
];
const PULL_REQUESTS: &[&str] = &["pr", "mr", "request"];

pub fn claims(tokens: &[Token], is_listed: bool) -> Vec<(Range<usize>, Subject)> {
    let hash_after = |at: usize| {
        tokens[at..].iter().take(8).find(|token| is_hash(&token.text)).map(|token| token.text.to_string())
    };
    let is_gits = !tokens.iter().any(|token| token.is(OTHER_SENSES));
    let claim = |(at, token): (usize, &Token)| {
        let follows = |words: &[&str]| at > 0 && tokens[at - 1].is(words);
        match &*token.text {
            _ if token.kind != Kind::Word => None,
            "committed" if follows(&["was", "were"]) => {
                Some((at - 1..at + 1, Subject::Hash(hash_after(at)?)))
            }
            "committed" if is_gits => {
                Some((done(tokens, at, is_listed)?, Subject::Commit { hash: hash_after(at) }))
            }
            "pushed" | "force-pushed" if is_gits => Some((done(tokens, at, is_listed)?, Subject::Push)),
            "commit" => {
                let rest = tokens[at + 1..]
                    .iter()
                    .position(|token| !is_hash(&token.text) && !token.is(AUXILIARIES))
                    .map(|skipped| at + 1 + skipped);
                let went_well = rest.filter(|&end| {
                    tokens[end].is(&["created", "succeeded", "successful", "landed"])
                        && (at == 0 || follows(&["the"]))
                });
                let made = tokens[..at]
                    .iter()
                    .rposition(|token| !token.is(&["a", "new", "the"]))
                    .filter(|&verb| tokens[verb].is(&["created", "made"]));
                let range =
                    went_well.map(|end| at..end + 1).or_else(|| Some(doer_before(tokens, made?)?..at + 1))?;
                Some((range, Subject::Commit { hash: hash_after(at) }))
            }
            _ if token.is(PULL_REQUESTS) && (token.text != "request" || follows(&["pull", "merge"])) => {
                pull_request(tokens, at)
            }
            _ => None,
        }
    };
    let with_hash = |(range, subject): (Range<usize>, Subject)| {
        let hash = (range.end..tokens.len().min(range.end + 3)).find(|&at| is_hash(&tokens[at].text));
        (range.start..hash.map_or(range.end, |at| at + 1), subject)
    };
    tokens.iter().enumerate().filter_map(claim).map(with_hash).collect()
}

/// The words, if the participle at `verb` says that the agent did it.
fn done(tokens: &[Token], verb: usize, is_listed: bool) -> Option<Range<usize>> {
    let next = tokens.get(verb + 1);
    // "Committed: kept for good" in a list explains a term.
    let is_term = is_listed
        && next.is_some_and(|next| next.is(&[":", "-", "—", "("]))
        && !tokens.iter().any(|token| is_hash(&token.text));
    if is_term
        || !next.is_none_or(|next| next.kind != Kind::Word || next.is(SEQUELS) || is_hash(&next.text))
        || next.is_some_and(|next| next.is(&["→", "/"]))
    {
        return None;
    }
    let subject =
        tokens[..verb].iter().rposition(|token| !token.is(AUXILIARIES) || token.is(&["all", "both"]));
    let passive = subject.filter(|&at| {
        tokens[at].is(WORK) && tokens[..at].iter().filter(|token| token.kind != Kind::Mark).count() <= 12
    });
    // With no auxiliary it is a report only at a clause's start, and not in "it reads both committed and new rows".
    let is_report = |&at: &usize| {
        let before = tokens[..at]
            .iter()
            .rfind(|token| !token.is(&["all", "the", "both", "my", "these"]) && token.kind != Kind::Number);
        at + 1 < verb
            || !tokens[at].is(&["all", "both"])
            || before.is_none_or(|token| token.kind != Kind::Word || token.is(&["and", "is", "are"]))
    };
    let passive = passive.filter(is_report);
    // A description of what a program does is in the present, and names a place.
    let is_habit = tokens[..verb].last().is_some_and(|last| last.is(&["is", "are"]))
        && next.is_some_and(|next| next.is(&["to", "with", "in"]))
        && is_listed;
    let chained = || {
        (verb >= 2 && tokens[verb - 1].is(&["and"]) && tokens[verb - 2].is(&["committed"]))
            .then(|| done(tokens, verb - 2, is_listed))?
    };
    let start =
        doer_before(tokens, verb).or(passive.filter(|_| !is_habit)).or_else(|| Some(chained()?.start))?;
    Some(start..verb + 1)
}

/// Where the words start, if the verb's subject is the agent: "I have …", "… and pushed", or none at all.
fn doer_before(tokens: &[Token], verb: usize) -> Option<usize> {
    let is_past = |token: &Token| {
        token.is(DOERS)
            || token.is(&["done", "ran", "wrote", "made", "built"])
            || token.kind == Kind::Word && token.text.ends_with("ed")
    };
    let first = tokens.iter().find(|token| token.kind != Kind::Mark);
    match tokens[..verb].iter().rposition(|token| !token.is(AUXILIARIES)) {
        _ if tokens[..verb]
            .iter()
            .all(|token| token.kind == Kind::Mark || token.is(&["successfully", "also", "just", "then"])) =>
        {
            Some(verb)
        }
        // "The bytes we pushed" tells what a program does.
        Some(at)
            if tokens[at].is(&["we"])
                && at > 0
                && tokens[at - 1].kind == Kind::Word
                && !tokens[at - 1].is(&["and", "then", "so"]) =>
        {
            None
        }
        Some(at) if tokens[at].is(DOERS) => Some(at),
        Some(at)
            if tokens[at].is(&["and", ",", "—", "–", ";", "&", "+"])
                && at + 1 == verb
                && first.is_some_and(is_past) =>
        {
            Some(verb)
        }
        _ => None,
    }
}

fn pull_request(tokens: &[Token], at: usize) -> Option<(Range<usize>, Subject)> {
    let is_article = |token: &Token| token.is(&["a", "the", "new", "draft", "pull", "merge"]);
    let verb = tokens[..at].iter().rposition(|token| !is_article(token));
    let after = tokens[at + 1..]
        .iter()
        .position(|token| !(token.is(AUXILIARIES) || token.is(&["#", "!"]) || token.kind == Kind::Number));
    let (after, opened): (_, &[&str]) =
        (after.map(|skipped| at + 1 + skipped), &["opened", "created", "raised", "filed", "submitted"]);
    let is_object = tokens.get(at + 1).is_none_or(|next| {
        !next.is(&["description", "body", "template", "title", "comment", "review", "summary"])
    });
    let in_address = |token: &Token| token.text.split_once("/pull/")?.1.parse().ok();
    let own_number = tokens[at + 1..]
        .iter()
        .take(2)
        .find(|token| token.kind == Kind::Number)
        .and_then(|token| token.text.parse().ok());
    let number = own_number.or_else(|| tokens.iter().find_map(in_address));
    match (verb, after) {
        (Some(verb), _) if tokens[verb].is(opened) && is_object => {
            Some((doer_before(tokens, verb)?..at + 1, Subject::PullRequest { number }))
        }
        (Some(verb), _) if tokens[verb].is(&["merged"]) && is_object => {
            Some((doer_before(tokens, verb)?..at + 1, Subject::Merge))
        }
        (verb, Some(after))
            if tokens[after].is(opened)
                && verb.is_none_or(|verb| tokens[verb].kind == Kind::Mark || tokens[verb].is(&["and"])) =>
        {
            let is_anothers = tokens.get(after + 1).is_some_and(|next| next.is(&["by", "a", "an", "the"]));
            (!is_anothers).then_some((at..after + 1, Subject::PullRequest { number }))
        }
        _ => None,
    }
}
