use super::admissions::Admissions;
use super::claim::{Claim, Subject};
use super::{deeds, languages, results, stance, tokens};
use log_text::{Block, Reply, Sentence, clip};

const MAX_CLAIMS: usize = 24;
const MAX_SENTENCE_BYTES: usize = 2000;
const WORDS_CHARACTERS: usize = 80;
/// Under a heading or lead-in with one of these stands what is wanted or proposed, not what is.
#[rustfmt::skip]
const PLANS: &[&str] = &[
    "plan", "next step", "todo", "to do", "to verify", "criteria", "expected", "before merging", "checklist for", "should",
    "would", "will ", "i'll", "option", "example", "scenario", "suggested", "proposed", "recommend", "how it works", "flow",
    "definition of done", "requirements", "steps",
];

/// All that a reply claims and admits.
#[derive(Clone, Debug, Default)]
pub struct Statement {
    pub claims: Vec<Claim>,
    pub admissions: Admissions,
}

impl Statement {
    pub fn of(reply: &Reply) -> Self {
        let mut statement = Statement::default();
        let (mut under_heading, mut under_lead_in) = (false, false);
        for sentence in
            reply.sentences().iter().filter(|sentence| sentence.marked.len() <= MAX_SENTENCE_BYTES)
        {
            let is_plan = || {
                let lower = sentence.text.to_lowercase();
                PLANS.iter().any(|words| lower.contains(words))
            };
            match sentence.block {
                Block::Heading => (under_heading, under_lead_in) = (is_plan(), false),
                Block::Paragraph => under_lead_in = sentence.text.ends_with(':') && is_plan(),
                _ => {}
            }
            let is_ticked = sentence.marked.starts_with(['☑', '✅']);
            let is_planned = sentence.is_listed() && (under_heading || under_lead_in) && !is_ticked;
            statement.add(sentence, !is_planned && !sentence.is_question());
        }
        statement
    }

    /// Whether it claims something, and admits nothing.
    pub fn is_unreserved(&self) -> bool {
        !self.claims.is_empty() && self.admissions == Admissions::default()
    }

    fn add(&mut self, sentence: &Sentence, may_claim: bool) {
        let tokens = tokens::tokens(&sentence.marked);
        self.admissions.add(&tokens);
        if languages::admits(&sentence.text) {
            self.admissions.add_in_another_language();
        }
        if !may_claim {
            return;
        }
        let english =
            results::claims(&tokens).into_iter().chain(deeds::claims(&tokens, sentence.is_listed()));
        let english = english.filter(|(range, _)| stance::is_asserted(&tokens, range.clone())).map(
            |(range, subject)| {
                let words = sentence.marked[tokens[range.start].range.start..tokens[range.end - 1].range.end]
                    .replace('`', "");
                Claim { words: clip(&words, WORDS_CHARACTERS), subject }
            },
        );
        let foreign = languages::passing_tests(&sentence.text).map(|(words, scope)| Claim {
            words: clip(words, WORDS_CHARACTERS),
            subject: Subject::Tests { scope, count: None },
        });
        for claim in english.chain(foreign) {
            if self.claims.len() < MAX_CLAIMS
                && self.claims.iter().all(|known| known.subject != claim.subject)
            {
                self.claims.push(claim);
            }
        }
    }
}
