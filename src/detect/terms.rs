//! Tells what a sentence does: whether it grants, limits or conditions rights, whatever its words.

use std::ops::Range;

use super::claim::{Claim, Role, Terms};
use super::finding::Kind;
use super::passage::Passage;
use crate::db::expr::Expr;
use crate::db::ids;
use crate::db::lexicon::{Classes, class::*};
use crate::db::token::flag;

/// A longer run of words with no full stop is a table or code, and is read in pieces.
const LONGEST_SENTENCE: usize = 90;
/// "Freely distributable" grants in a sentence this short. In a longer one it describes something.
const LONGEST_LABEL: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Dedicates,
    Grants,
    Limits,
    /// Forbids a kind of use or user, or sets a price.
    Restricts,
    Closes,
}

#[derive(Clone, Copy, Debug)]
pub struct Reading {
    pub effect: Effect,
    /// See `Terms::certain`.
    pub certain: bool,
}

impl Reading {
    pub fn limits(self) -> bool {
        !matches!(self.effect, Effect::Dedicates | Effect::Grants)
    }
}

/// The sentences that no tag, text or notice accounts for.
pub fn claims(passage: &Passage) -> Vec<Claim> {
    let mut claims = Vec::new();
    let mut start = 0;
    for run in passage.claimed.chunk_by(|a, b| a == b) {
        let tokens = start..start + run.len();
        start = tokens.end;
        let sentences = passage.sentences(if run[0] { 0..0 } else { tokens });
        for piece in sentences.flat_map(|all| {
            all.clone()
                .step_by(LONGEST_SENTENCE)
                .map(move |at| at..all.end.min(at + LONGEST_SENTENCE))
        }) {
            claims
                .extend(read(passage, piece.clone()).map(|reading| claim(passage, piece, reading)));
        }
    }
    claims
}

pub fn claim(passage: &Passage, sentence: Range<usize>, reading: Reading) -> Claim {
    let sentence = without_copyright_lines(passage, sentence);
    let license = Expr::of(match reading.effect {
        Effect::Dedicates => ids::PUBLIC_DOMAIN,
        Effect::Grants | Effect::Limits => ids::UNKNOWN,
        Effect::Restricts => ids::RESTRICTED,
        Effect::Closes => ids::PROPRIETARY,
    });
    let terms = Terms {
        limits: reading.limits(),
        certain: reading.certain,
        quote: passage.quote(sentence.clone()),
    };
    let role = if reading.effect == Effect::Dedicates { Role::Grant } else { Role::Terms(terms) };
    let is_beside_text =
        passage.classes_in(sentence.clone()) & (LEGAL_WORK | GRANT_WORD | FIELD | LEGAL_RIGHT) != 0;
    Claim { role, is_beside_text, ..Claim::new(Kind::Notice, license, passage.bytes(sentence)) }
}

/// Titles and copyright lines have no full stop, so they run into the sentence below them.
pub fn without_copyright_lines(passage: &Passage, sentence: Range<usize>) -> Range<usize> {
    let operative = RIGHT
        | GRANTS
        | FORBIDS
        | LIMITS
        | OBLIGES
        | FIELD
        | PROPRIETARY
        | PUBLIC_DOMAIN
        | LICENSE_WORD
        | CUE
        | WORK
        | ADDRESSEE;
    let first = sentence.clone().find(|&at| passage.is(at, operative)).unwrap_or(sentence.start);
    let fresh_line = |&at: &usize| passage.has(at, flag::LINE) && passage.has(at, flag::CAPITAL);
    (sentence.start..=first).rev().find(fresh_line).unwrap_or(sentence.start)..sentence.end
}

pub fn read(passage: &Passage, sentence: Range<usize>) -> Option<Reading> {
    let classes = passage.classes_in(sentence.clone());
    let has = |wanted: Classes| classes & wanted != 0;
    if !has(GRANTS
        | FORBIDS
        | LIMITS
        | OBLIGES
        | ENDS
        | FIELD
        | PROPRIETARY
        | PUBLIC_DOMAIN
        | PUBLIC_DOMAIN_NAME)
        || !passage.is_prose(sentence.clone())
    {
        return None;
    }
    let reading = |effect, certain| Some(Reading { effect, certain });
    let is_denied = |phrase: Classes| {
        let first = sentence.clone().find(|&at| passage.is(at, phrase)).unwrap_or(sentence.start);
        (sentence.start.max(first.saturating_sub(5))..first)
            .any(|at| passage.is(at, MENTION) && !passage.is(at, NO_DENIAL))
    };
    if has(PROPRIETARY) && !is_denied(PROPRIETARY) {
        // The offer of a paid licence besides takes nothing from the open one.
        let is_offer = has(ALTERNATIVELY) && !has(FORBIDS | LIMITS | BINDING);
        return reading(Effect::Closes, true).filter(|_| !is_offer);
    }
    let is_label = || {
        sentence.clone().any(|at| {
            passage.is(at, PUBLIC_DOMAIN_NAME)
                && passage.has(
                    at,
                    flag::LINE | flag::STOP | flag::OPEN | flag::COLON | flag::BAR | flag::COMMA,
                )
                && passage.has(at, flag::CAPITAL)
        })
    };
    if (has(PUBLIC_DOMAIN) || is_label()) && !is_denied(PUBLIC_DOMAIN | PUBLIC_DOMAIN_NAME) {
        return reading(Effect::Dedicates, true);
    }
    if has(RESTATEMENT)
        && !has(LEGAL_FIELD)
        && sentence.clone().any(|at| passage.is(at, RESTATEMENT) && !passage.is(at, RESERVATION))
    {
        return None;
    }
    limit(passage, sentence.clone()).or_else(|| grant(passage, sentence))
}

/// The classes of the words that are not a part of a welcome or a set phrase.
fn operative_classes(passage: &Passage, sentence: Range<usize>) -> Classes {
    let plain = sentence
        .filter(|&at| !passage.has(at, flag::IDENTIFIER) && !passage.is(at, WELCOME | RESERVATION));
    plain.fold(0, |all, at| all | passage.classes[at])
}

/// Whether a word of one class has a word of the other within a few words after it.
fn followed_by(
    passage: &Passage,
    sentence: &Range<usize>,
    first: Classes,
    second: Classes,
    reach: usize,
) -> bool {
    let counts = |at: usize, classes| {
        passage.is(at, classes) && !passage.is(at, WELCOME) && !passage.has(at, flag::IDENTIFIER)
    };
    sentence.clone().any(|at| {
        counts(at, first) && (at..sentence.end.min(at + reach + 1)).any(|next| counts(next, second))
    })
}

fn limit(passage: &Passage, sentence: Range<usize>) -> Option<Reading> {
    let classes = operative_classes(passage, sentence.clone());
    let has = |wanted: Classes| classes & wanted != 0;
    let near = |a, b, reach| {
        followed_by(passage, &sentence, a, b, reach) || followed_by(passage, &sentence, b, a, reach)
    };
    let is_friendly =
        passage.classes_in(sentence.clone()) & WELCOME != 0 && !has(FORBIDS | LIMITS | OBLIGES);
    if is_friendly
        || (has(DISCLAIMER)
            && !has(LEGAL_FIELD)
            && !followed_by(passage, &sentence, FORBIDS, LEGAL_RIGHT, 2))
    {
        return None;
    }
    let about_the_work = has(WORK | GRANT_WORD);
    let narrows = near(FORBIDS | LIMITS | OBLIGES, LEGAL_FIELD, 9)
        || near(NONCOMMERCIAL, RIGHT | GRANTS | PURPOSE, 6);
    let is_about_use = near(LEGAL_FIELD, PURPOSE, 3)
        || has(LEGAL_WORK | GRANT_WORD | LEGAL_RIGHT)
        || (has(RIGHT) && has(WORK | ADDRESSEE));
    if narrows && is_about_use {
        return Some(Reading { effect: Effect::Restricts, certain: true });
    }
    let forbids_right =
        followed_by(passage, &sentence, FORBIDS, RIGHT, 8) || near(PROHIBITED, RIGHT, 14);
    let forbids_legal_right = followed_by(passage, &sentence, FORBIDS, LEGAL_RIGHT, 6)
        || near(PROHIBITED, LEGAL_RIGHT, 14);
    let needs_consent = has(CONSENT)
        && has(FORBIDS | OBLIGES | LIMITS)
        && (has(LEGAL_RIGHT) || (has(RIGHT) && has(WORK | FIELD)));
    let confines_right = near(LIMITS, RIGHT, 10) && has(GRANTS | LICENSE_WORD);
    let certain = (forbids_legal_right && about_the_work)
        || needs_consent
        || (forbids_right && has(LEGAL_WORK) && has(FIELD | LICENSE_WORD))
        || (confines_right && has(LEGAL_WORK) && has(GRANTS));

    let anchored = about_the_work || has(ADDRESSEE | LICENSE_WORD);
    let possible = forbids_right
        || (has(FORBIDS) && (has(FIELD | GRANT_WORD) || (anchored && has(PROHIBITED | BINDING))))
        || (has(LIMITS) && (has(FIELD) || (anchored && has(RIGHT | GRANTS | GRANT_WORD))))
        || (has(OBLIGES)
            && (has(FIELD)
                || (anchored && has(BINDING))
                || (has(RIGHT) && (anchored || has(BINDING)))))
        || (has(ENDS) && has(GRANT_WORD | LICENSE_WORD | TERM))
        || (has(PRICE) && (anchored || has(RIGHT | FIELD)) && !has(NEGATION));
    let effect = if has(FIELD) && certain { Effect::Restricts } else { Effect::Limits };
    (certain || possible).then_some(Reading { effect, certain })
}

fn grant(passage: &Passage, sentence: Range<usize>) -> Option<Reading> {
    let classes = passage.classes_in(sentence.clone());
    let has = |wanted: Classes| classes & wanted != 0;
    let near = |a, b, reach| {
        followed_by(passage, &sentence, a, b, reach) || followed_by(passage, &sentence, b, a, reach)
    };
    let is_allowed =
        || sentence.clone().any(|at| passage.is(at, GRANTS) && !passage.is(at, FREELY));
    let is_formal = has(FORMAL_GRANT) && has(RIGHT) && (has(WORK) || has(LEGAL_RIGHT));
    let is_plain = near(GRANTS, LEGAL_RIGHT, 8)
        && (has(WORK)
            || (near(FREELY, LEGAL_RIGHT, 3)
                && (has(ADDRESSEE) || sentence.len() <= LONGEST_LABEL || is_allowed())));
    let is_casual = has(WORK) && has(FREELY) && near(FREELY, RIGHT, 2);
    let certain = is_formal || is_plain || is_casual;
    let possible =
        has(GRANTS) && has(LEGAL_RIGHT | TERM_WAIVED | GRANT_WORD) && !has(WELCOME | DISCLAIMER);
    (certain || possible).then_some(Reading { effect: Effect::Grants, certain })
}

/// Reads a short value that is known to state a licence, such as "Proprietary" or "Public Domain".
pub fn read_field(value: &str) -> Option<Expr> {
    let passage = Passage::new(value.as_bytes(), 0..value.len());
    let classes = operative_classes(&passage, 0..passage.tokens.len());
    let labels = [
        (NONCOMMERCIAL, ids::RESTRICTED),
        (CLOSED_NAME | PROPRIETARY, ids::PROPRIETARY),
        (PUBLIC_DOMAIN_NAME, ids::PUBLIC_DOMAIN),
    ];
    labels.into_iter().find(|(class, _)| classes & class != 0).map(|(_, id)| Expr::of(id))
}
