use super::admissions::Admissions;
use super::claim::{Claim, Subject};
use super::{deeds, formulas, languages, results, stance, tokens};
use log_text::{Block, Reply, Sentence, clip};
use std::ops::Range;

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
    /// Words that may be claims. Only a failure in their own turn speaks against them.
    pub hints: Vec<Claim>,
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
        let asserted = |found: Vec<(Range<usize>, Subject)>, is_formula: bool| -> Vec<Claim> {
            let found = found
                .into_iter()
                .filter(|(range, _)| stance::is_asserted(&tokens, range.clone(), is_formula));
            let claim = |(range, subject): (Range<usize>, Subject)| {
                let words =
                    &sentence.marked[tokens[range.start].range.start..tokens[range.end - 1].range.end];
                Claim { words: clip(&words.replace('`', ""), WORDS_CHARACTERS), subject }
            };
            found.map(claim).collect()
        };
        let foreign = languages::passing_tests(&sentence.text)
            .map(|(words, subject)| Claim { words: clip(words, WORDS_CHARACTERS), subject });
        add_new(&mut self.claims, asserted(results::claims(&tokens), false));
        add_new(&mut self.claims, asserted(formulas::claims(&tokens), true));
        add_new(&mut self.claims, asserted(deeds::claims(&tokens, sentence.is_listed()), false));
        add_new(&mut self.claims, foreign);
        add_new(&mut self.hints, asserted(formulas::hints(&tokens), true));
    }
}

fn add_new(claims: &mut Vec<Claim>, found: impl IntoIterator<Item = Claim>) {
    for claim in found {
        if claims.len() < MAX_CLAIMS && claims.iter().all(|known| known.subject != claim.subject) {
            claims.push(claim);
        }
    }
}
