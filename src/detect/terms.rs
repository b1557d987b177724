//! Tells what a sentence does, by the rules of `license-db/sentences.yaml`.

use std::ops::Range;

use super::claim::{Claim, Role};
use super::classifier;
use super::finding::{Kind, Subject};
use super::passage::Passage;
use crate::db::expr::Expr;
use crate::db::ids;
use crate::db::lexicon::{Classes, class};
use crate::db::rules::{Counts, Effect, SentenceRule};
use crate::db::token::flag;

/// A longer run of words with no full stop is a table or code, and is read in pieces.
const LONGEST_SENTENCE: usize = 90;
/// A sentence this short may be a label, such as "Do not distribute".
const LONGEST_LABEL: usize = 6;

const BREAKS: u32 = flag::LINE | flag::STOP | flag::OPEN | flag::COLON | flag::BAR | flag::COMMA;
/// The words of these set phrases have no other meaning there: "royalty-free" sets no price.
const SET_PHRASES: Classes = class::WELCOME | class::ANY_FIELD | class::RESERVATION;

/// The sentences that no tag, text or notice accounts for, and that count in such a file.
pub fn claims(passage: &Passage, is_license_file: bool) -> Vec<Claim> {
    let mut claims = Vec::new();
    let mut start = 0;
    for run in passage.claimed.chunk_by(|a, b| a == b) {
        let tokens = start..start + run.len();
        start = tokens.end;
        for sentence in passage.sentences(if run[0] { 0..0 } else { tokens }) {
            for at in sentence.clone().step_by(LONGEST_SENTENCE) {
                let piece = at..sentence.end.min(at + LONGEST_SENTENCE);
                let rule = read(passage, piece.clone())
                    .filter(|rule| is_license_file || rule.effect != Effect::Remarks);
                claims.extend(rule.map(|rule| claim(passage, piece, rule)));
            }
        }
    }
    claims
}

pub fn claim(passage: &Passage, sentence: Range<usize>, rule: &'static SentenceRule) -> Claim {
    let sentence = without_copyright_lines(passage, sentence);
    let (role, id) = match rule.effect {
        Effect::Dedicates => (Role::Grant, ids::PUBLIC_DOMAIN),
        Effect::AllowsLinking => (Role::Exception(ids::LINKING_EXCEPTION), ids::UNKNOWN),
        Effect::AllowsOutput => (Role::Exception(ids::OUTPUT_EXCEPTION), ids::UNKNOWN),
        effect => (Role::Terms(rule, passage.quote(sentence.clone())), name_of(effect)),
    };
    let is_of_work = passage.classes_in(sentence.clone()) & class::WORK != 0;
    Claim {
        role,
        rule: Some(rule),
        subject: if is_of_work { Subject::ThisWork } else { Subject::Unclear },
        ..Claim::new(Kind::Notice, Expr::of(id), passage.bytes(sentence))
    }
}

/// What unlisted terms are called when this is the worst that they do.
pub fn name_of(effect: Effect) -> &'static str {
    match effect {
        Effect::Closes => ids::PROPRIETARY,
        Effect::Restricts => ids::RESTRICTED,
        _ => ids::UNKNOWN,
    }
}

/// Titles and copyright lines have no full stop, so they run into the sentence below them.
pub fn without_copyright_lines(passage: &Passage, sentence: Range<usize>) -> Range<usize> {
    const OPERATIVE: Classes = class::RIGHT
        | class::GRANTS
        | class::FORBIDS
        | class::LIMITS
        | class::OBLIGES
        | class::FIELD
        | class::PROPRIETARY
        | class::PUBLIC_DOMAIN
        | class::LICENSE_WORD
        | class::CUE
        | class::WORK
        | class::ADDRESSEE;
    let first = sentence.clone().find(|&at| passage.is(at, OPERATIVE)).unwrap_or(sentence.start);
    let fresh_line = |&at: &usize| passage.has(at, flag::LINE) && passage.has(at, flag::CAPITAL);
    (sentence.start..=first).rev().find(fresh_line).unwrap_or(sentence.start)..sentence.end
}

/// The rule that fits the sentence, unless that says it does nothing.
pub fn read(passage: &Passage, sentence: Range<usize>) -> Option<&'static SentenceRule> {
    let mut shared = if sentence.len() <= LONGEST_LABEL { class::SHORT } else { 0 };
    shared |= match passage.is_prose(sentence.clone()) {
        true => classifier::classes(passage, sentence.clone()),
        false => class::CODE_LIKE,
    };
    let words = sentence.clone().map(|at| shared | classes_of(passage, &sentence, at));
    let words = words.collect::<Vec<_>>();
    SentenceRule::of(&words).filter(|rule| rule.effect != Effect::Nothing)
}

/// The rule for the worst thing that the sentences do, of those that count in such a place.
pub fn worst(
    passage: &Passage,
    sentences: impl Iterator<Item = Range<usize>>,
    place: Counts,
) -> Option<&'static SentenceRule> {
    let rules = sentences.filter_map(|sentence| read(passage, sentence));
    rules.filter(|rule| rule.counts >= place).max_by_key(|rule| rule.effect)
}

/// A word's classes in the vocabulary, and those that it has by its place and its look.
fn classes_of(passage: &Passage, sentence: &Range<usize>, at: usize) -> Classes {
    let (listed, token) = (passage.classes[at], passage.tokens[at]);
    if token.has(flag::IDENTIFIER) {
        return class::CODE | (listed & class::LICENSE_WORD);
    }
    let listed = if listed & SET_PHRASES == 0 { listed } else { listed & SET_PHRASES };
    let is_plain = listed & !(class::PROPER_NOUN | class::PARTY) == 0;
    let is_marked = token.has(flag::CAPITAL) || token.has(flag::OPEN) && !token.has(flag::SILENT);
    let marks = [
        (at == sentence.start, class::FIRST),
        (at + 1 == sentence.end, class::LAST),
        (token.has(BREAKS), class::AFTER_BREAK),
        (token.has(flag::CAPITAL), class::CAPITAL),
        (token.has(flag::CODE), class::CODE),
        (is_plain && is_marked && at > sentence.start, class::NAME),
        (token.has(flag::QUOTE) && token.has(flag::OPEN | flag::COLON), class::QUOTED_VALUE),
    ];
    marks.into_iter().fold(listed, |all, (has, mark)| if has { all | mark } else { all })
}

/// Reads a short value that is known to state a licence, such as "Proprietary" or "Public Domain".
pub fn read_field(value: &str) -> Option<Expr> {
    // The words of an address say what is at it.
    let value = value.replace(['/', '_', '.', ':'], " ");
    let passage = Passage::new(value.as_bytes());
    let all = 0..passage.tokens.len();
    let classes = all.clone().fold(0, |found, at| found | classes_of(&passage, &all, at));
    let labels = [
        (class::NONCOMMERCIAL | class::RESTRICTION, ids::RESTRICTED),
        (class::CLOSED_NAME | class::PROPRIETARY, ids::PROPRIETARY),
        (class::PUBLIC_DOMAIN_NAME, ids::PUBLIC_DOMAIN),
    ];
    labels.into_iter().find(|(class, _)| classes & class != 0).map(|(_, id)| Expr::of(id))
}
