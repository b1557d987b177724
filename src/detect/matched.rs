//! Turns matched texts into claims.

use super::alteration;
use super::claim::{Claim, Fit, Role};
use super::finding::Kind;
use super::passage::Passage;
use super::text::{Match, Words};
use crate::db::expr::Expr;
use crate::db::index::Form;
use crate::db::lexicon::class::*;
use crate::db::token::flag;

/// A longer insertion is left for the notice grammar to read.
const LONGEST_SILENT_INSERTION: usize = 5;

/// Claims the words of full texts. Those of headers stay free until the grammar has read the names in them.
pub fn claims(passage: &mut Passage, words: &Words, matches: Vec<(Match, Fit)>) -> Vec<Claim> {
    let mut claims = Vec::new();
    // A match that lies inside another comes after it, and must have claimed its words before that one is compared.
    for (found, fit) in matches.into_iter().rev() {
        let (alignment, reference) = (&found.alignment, found.alignment.reference());
        let tokens = words.tokens(alignment.input());
        let classes = passage.classes_in(tokens.clone());
        let only_disclaims = fit.truncated
            && classes & DISCLAIMER != 0
            && classes & (GRANTS | FORMAL_GRANT | TERM_WAIVED | CUE) == 0;
        let mut claim = match reference.form {
            Form::Exception => Claim {
                kind: Kind::Text,
                ..Claim::remark(Role::Exception(reference.id), passage.bytes(tokens.clone()))
            },
            Form::Header => {
                Claim::new(Kind::Header, Expr::of(reference.id), passage.bytes(tokens.clone()))
            }
            Form::Text => {
                Claim::new(Kind::Text, Expr::of(reference.id), passage.bytes(tokens.clone()))
            }
        };
        if only_disclaims && claim.role == Role::Grant {
            claim.role = Role::Disclaimer;
        }
        claim.changes = alteration::changes(passage, words, alignment);
        claim.open_ended = reference.form == Form::Text || fit.truncated;
        claim.fit = Some(fit);
        let mut matched = alignment
            .runs
            .iter()
            .flat_map(|run| run.input..run.input_end())
            .map(|word| words.token(word));
        claim.states_version = matched.any(|at| {
            passage.has(at, flag::NUMBER) && passage.is(at.wrapping_sub(1), VERSION_WORD)
        });
        if reference.form != Form::Header {
            let before = passage.claimed[tokens.clone()].to_vec();
            passage.claimed[tokens.clone()].fill(true);
            for gap in alignment
                .gaps()
                .filter(|gap| gap.added.len() > LONGEST_SILENT_INSERTION && fit.coverage < 0.5)
            {
                words
                    .tokens(gap.added)
                    .for_each(|at| passage.claimed[at] = before[at - tokens.start]);
            }
        }
        claim.alternatives = found.alternatives;
        claims.push(claim);
    }
    claims
}
