//! Tells what a sentence does: whether it grants, limits or conditions rights, whatever its words.

use std::ops::Range;

use super::claim::{Claim, Effect, Reading, Role, Strength};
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
/// Fewer words with no order or ban in them are a heading.
const SHORTEST_STATEMENT: usize = 4;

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
        Effect::Grants | Effect::GrantsOnCondition | Effect::Limits => ids::UNKNOWN,
        Effect::Restricts => ids::RESTRICTED,
        Effect::Closes => ids::PROPRIETARY,
    });
    let role = if reading.effect == Effect::Dedicates {
        Role::Grant
    } else {
        Role::Terms(reading, passage.quote(sentence.clone()))
    };
    Claim { role, ..Claim::new(Kind::Notice, license, passage.bytes(sentence)) }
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
    // The quoted value of a field or of a macro is no prose, and counts all the same.
    let is_field = |at: usize| {
        passage.is(at, PROPRIETARY)
            && passage.is(at.wrapping_sub(1), LICENSE_WORD)
            && passage.has(at, flag::QUOTE)
            && passage.has(at, flag::OPEN | flag::COLON)
    };
    if has(PROPRIETARY) && sentence.clone().any(is_field) {
        return Some(Reading { effect: Effect::Closes, strength: Strength::Certain });
    }
    if !has(GRANTS
        | FORBIDS
        | LIMITS
        | OBLIGES
        | ENDS
        | FIELD
        | PRICE
        | ASKING
        | PERMITS
        | GRANT_WORD
        | LEGAL_NOUN
        | RESTRICTION
        | CLOSED_LABEL
        | PROPRIETARY
        | PUBLIC_DOMAIN
        | PUBLIC_DOMAIN_NAME)
        || !passage.is_prose(sentence.clone())
    {
        return None;
    }
    let certainly = |effect| Some(Reading { effect, strength: Strength::Certain });
    let is_denied = |phrase: Classes| {
        let first = sentence.clone().find(|&at| passage.is(at, phrase)).unwrap_or(sentence.start);
        (sentence.start.max(first.saturating_sub(5))..first)
            .any(|at| passage.is(at, MENTION) && !passage.is(at, NO_DENIAL))
    };
    if has(PROPRIETARY) && !is_denied(PROPRIETARY) {
        // The offer of a paid licence besides takes nothing from the open one.
        let is_offer = has(ALTERNATIVELY) && !has(FORBIDS | LIMITS | BINDING);
        return certainly(Effect::Closes).filter(|_| !is_offer);
    }
    if has(RESTRICTION) && !is_denied(RESTRICTION) && !has(WELCOME) {
        return certainly(Effect::Restricts);
    }
    if sentence.clone().any(|at| is_closed_label(passage, at)) {
        return certainly(Effect::Closes);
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
        return certainly(Effect::Dedicates);
    }
    if (has(COMMENTARY) && !has(FIELD)) || (has(ADVICE) && !has(RIGHT | FIELD)) {
        return None;
    }
    if has(RESTATEMENT)
        && !has(LEGAL_FIELD)
        && sentence.clone().any(|at| passage.is(at, RESTATEMENT) && !passage.is(at, RESERVATION))
    {
        return None;
    }
    match (limit(passage, sentence.clone()), grant(passage, sentence.clone())) {
        (Some(limit), Some(grant))
            if grant.strength == Strength::Certain
                && limit.strength < grant.strength
                && operative_classes(passage, sentence.clone()) & FIELD == 0 =>
        {
            certainly(Effect::GrantsOnCondition)
        }
        (Some(limit), Some(grant)) => {
            Some(Reading { strength: limit.strength.max(grant.strength), ..limit })
        }
        (limit, grant) => limit.or(grant),
    }
}

/// "Example Corp. Confidential" as a line of its own, near a copyright line.
fn is_closed_label(passage: &Passage, at: usize) -> bool {
    const NEAR: usize = 20;
    let near = at.saturating_sub(NEAR)..passage.tokens.len().min(at + NEAR);
    let mut line = (at.saturating_sub(LONGEST_LABEL)..=at)
        .rev()
        .take_while(|&word| passage.has(word, flag::CAPITAL));
    passage.is(at, CLOSED_LABEL)
        && (at + 1 == passage.tokens.len() || passage.has(at + 1, flag::LINE))
        && line.any(|word| passage.has(word, flag::LINE))
        && passage.classes_in(near) & COPYRIGHT != 0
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
    if narrows && is_about_use && (about_the_work || !has(ADVICE)) {
        return Some(Reading { effect: Effect::Restricts, strength: Strength::Certain });
    }
    let forbids_right =
        followed_by(passage, &sentence, FORBIDS, RIGHT, 8) || near(PROHIBITED, RIGHT, 14);
    let forbids_legal_right = followed_by(passage, &sentence, FORBIDS, LEGAL_RIGHT, 6)
        || near(PROHIBITED, LEGAL_RIGHT, 14);
    let needs_consent = has(CONSENT)
        && has(FORBIDS | OBLIGES | LIMITS)
        && (has(LEGAL_RIGHT) || (has(RIGHT) && has(WORK | LEGAL_FIELD)));
    let confines_right = near(LIMITS, RIGHT, 10) && has(GRANTS | LICENSE_WORD);
    // "Do not distribute." can only mean the work.
    let is_bare_ban = sentence.len() <= LONGEST_LABEL
        && passage.is(sentence.end - 1, LEGAL_RIGHT | PROHIBITED)
        && passage.is(sentence.start, FORBIDS | LEGAL_RIGHT);
    let certain = (forbids_legal_right && (about_the_work || is_bare_ban))
        || needs_consent
        || (forbids_right && has(LEGAL_WORK) && has(FIELD | LICENSE_WORD))
        || (confines_right && has(LEGAL_WORK) && has(GRANTS));

    if certain {
        let effect = if has(FIELD) { Effect::Restricts } else { Effect::Limits };
        return Some(Reading { effect, strength: Strength::Certain });
    }

    strength_beside_text(passage, sentence, classes)
        .map(|strength| Reading { effect: Effect::Limits, strength })
}

/// Beside a licence, any order, ban or limit is taken for a term, unless it is about the code.
fn strength_beside_text(
    passage: &Passage,
    sentence: Range<usize>,
    classes: Classes,
) -> Option<Strength> {
    let has = |wanted: Classes| classes & wanted != 0;
    let has_price = has(PRICE) && !has(NEGATION);
    let is_legal = has(LEGAL_WORK | GRANT_WORD | FIELD | LEGAL_RIGHT | LEGAL_NOUN);
    let is_code = |at: usize| passage.has(at, flag::IDENTIFIER | flag::CODE);
    if has(TECHNICAL) || sentence.clone().any(is_code) {
        return (is_legal && has(BINDING | PROHIBITED | ASKING)).then_some(Strength::Possible);
    }
    let confines = has(LIMITS) && has(RIGHT | GRANTS | SUPPLIED | GRANT_WORD | FIELD | LEGAL_NOUN);
    let ends = has(ENDS) && has(GRANT_WORD | LICENSE_WORD | TERM | LEGAL_NOUN);
    let qualifies_grant = has(GRANT_WORD | LEGAL_NOUN) && has(NEGATION | PERMITS);
    let orders =
        has(FORBIDS | OBLIGES | ASKING) || has_price || confines || ends || qualifies_grant;
    let is_plain_statement =
        sentence.len() >= SHORTEST_STATEMENT && !has(SCOPE | POINTER | CUE | GRANTS | COPYRIGHT);
    let is_about_terms =
        has(GRANT_WORD | LEGAL_NOUN) || followed_by(passage, &sentence, FIELD, PURPOSE, 1);
    let is_likely = (orders && is_legal)
        || has_price
        || (has(PROHIBITED) && !sentence.clone().skip(1).any(|at| passage.has(at, flag::COLON)))
        || (has(DUTY) && (has(OBLIGES) || (has(PERMITS) && !has(GRANTS))))
        || (has(ASKING) && has(RIGHT | ADDRESSEE))
        || (has(BINDING)
            && sentence.clone().any(|at| passage.is(at, RIGHT) && !passage.is(at, EVERYDAY)))
        || (followed_by(passage, &sentence, FORBIDS, RIGHT, 4) && has(WORK | ADDRESSEE | BINDING))
        || (has(FORBIDS) && has(PERMITS) && has(RIGHT))
        || (confines && (has(PERMITS) || (has(SUPPLIED) && has(WORK))));
    let is_possible = (orders && has(RIGHT | WORK | ADDRESSEE | DUTY))
        || has(BINDING | ASKING)
        || (has(NEGATION) && has(PERMITS));
    let strengths = [
        (is_likely, Strength::Likely),
        (is_plain_statement && is_about_terms, Strength::Topical),
        (is_possible, Strength::Possible),
    ];
    strengths.into_iter().find(|(holds, _)| *holds).map(|(_, strength)| strength)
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
    let is_casual = has(WORK) && has(FREELY) && near(FREELY, RIGHT, 2) && !has(TECHNICAL);
    let certain = is_formal || is_plain || is_casual;
    let possible =
        has(GRANTS) && has(LEGAL_RIGHT | TERM_WAIVED | GRANT_WORD) && !has(WELCOME | DISCLAIMER);
    let strength = if certain { Strength::Certain } else { Strength::Possible };
    (certain || possible).then_some(Reading { effect: Effect::Grants, strength })
}

/// Reads a short value that is known to state a licence, such as "Proprietary" or "Public Domain".
pub fn read_field(value: &str) -> Option<Expr> {
    let passage = Passage::new(value.as_bytes());
    let classes = operative_classes(&passage, 0..passage.tokens.len());
    let labels = [
        (NONCOMMERCIAL, ids::RESTRICTED),
        (CLOSED_NAME | PROPRIETARY, ids::PROPRIETARY),
        (PUBLIC_DOMAIN_NAME, ids::PUBLIC_DOMAIN),
    ];
    labels.into_iter().find(|(class, _)| classes & class != 0).map(|(_, id)| Expr::of(id))
}
