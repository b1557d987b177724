//! Free-form notices: a small grammar over the vocabulary of `license-db/notices.yaml`.

mod mention;
mod usage;

use std::ops::Range;

use mention::{Mention, Sureness};
use usage::{Use, is_denied};

use super::claim::{Claim, Effect, Role};
use super::finding::Kind;
use super::passage::Passage;
use super::terms;
use crate::db::expr::Expr;
use crate::db::lexicon::class::*;
use crate::db::token::flag;

const SENTENCE_REACH: usize = 80;
/// The names of one statement are compared in pairs, so a longer list makes several statements.
const MOST_NAMES: usize = 64;
/// This many names with no cue in one passage are a list about licences.
const SHORTEST_CATALOGUE: usize = 8;

/// Reads a value that is known to state a licence, so needs no cue.
pub fn read_field(value: &str) -> Option<Expr> {
    let value = value.replace('_', " ");
    let passage = Passage::new(value.as_bytes());
    let mut mentions = mention::find(&passage, 0..passage.tokens.len());
    let surest = mentions.iter().map(|mention| mention.sureness).max()?;
    let is_most_of_it = |mention: &Mention| {
        (0..passage.tokens.len())
            .all(|at| mention.tokens.contains(&at) || passage.is(at, FILLER | LICENSE_WORD))
    };
    mentions.retain(|mention| {
        mention.sureness >= Sureness::Likely
            || (mention.sureness == Sureness::Possible && surest >= Sureness::Likely)
            || is_most_of_it(mention)
    });
    mentions.retain(|mention| !is_denied(&passage, 0, mention.tokens.start));
    let exception = mentions.iter().find_map(|mention| mention.exception);
    mentions.retain(|mention| mention.exception.is_none());
    let mut license =
        statement(&passage, 0..passage.tokens.len(), &mentions.iter().collect::<Vec<_>>())?.license;
    if let Some(exception) = exception {
        license.attach(exception);
    }
    Some(license)
}

/// How many of these tokens are parts of licences' full names.
pub fn count_name_words(passage: &Passage, tokens: Range<usize>) -> usize {
    let names = mention::find(passage, tokens).into_iter();
    names.filter(|name| name.sureness == Sureness::Sure).map(|name| name.tokens.len()).sum()
}

/// The notices in a passage. Their sentences are claimed, after a look for a restriction in them.
pub fn claims(passage: &mut Passage) -> Vec<Claim> {
    let mentions = mention::find(passage, 0..passage.tokens.len());
    let uses = usage::of(passage, &mentions);
    let count = |wanted: &[Use]| {
        mentions
            .iter()
            .zip(&uses)
            .filter(|(mention, used)| wanted.contains(used) && mention.sureness >= Sureness::Likely)
            .count()
    };
    let is_catalogue = count(&[Use::Shown, Use::Mentioned])
        >= SHORTEST_CATALOGUE.max(4 * count(&[Use::Applied]))
        && !passage.claimed.contains(&true);
    let counts = |used: Use| {
        matches!(used, Use::Applied | Use::Pointed) || (used == Use::Shown && !is_catalogue)
    };
    let is_string = |mention: &Mention| passage.has(mention.tokens.start, flag::QUOTE);
    let is_table = mentions
        .iter()
        .zip(&uses)
        .filter(|(mention, used)| is_string(mention) && **used == Use::Mentioned)
        .count()
        >= SHORTEST_CATALOGUE.max(4 * count(&[Use::Applied]));
    let used: Vec<_> = mentions
        .iter()
        .zip(uses)
        .filter(|(mention, used)| counts(*used) && !(is_table && is_string(mention)))
        .collect();

    let mut claims = choice_remarks(passage);
    let same_sentence = |a: &(&Mention, Use), b: &(&Mention, Use)| {
        let is_apart = b.0.tokens.start - a.0.tokens.end > SENTENCE_REACH
            || (a.0.tokens.end..=b.0.tokens.start).any(|at| passage.starts_sentence(at));
        !is_apart && (a.1 == Use::Pointed) == (b.1 == Use::Pointed)
    };
    let mut sentences = Vec::new();
    for group in used.chunk_by(same_sentence).flat_map(|group| group.chunks(MOST_NAMES)) {
        let names = group[0].0.tokens.start..group[group.len() - 1].0.tokens.end;
        if group
            .iter()
            .filter(|(mention, _)| {
                passage.has(mention.tokens.start, flag::QUOTE)
                    && passage.has(mention.tokens.start, flag::COMMA)
            })
            .count()
            >= SHORTEST_CATALOGUE / 2
        {
            continue;
        }
        let sentence = own_sentence(passage, names);
        let licenses: Vec<_> = group
            .iter()
            .map(|(mention, _)| *mention)
            .filter(|mention| mention.exception.is_none())
            .collect();
        let role = if group[0].1 == Use::Pointed { Role::Pointer } else { Role::Grant };
        claims.extend(statement(passage, sentence.clone(), &licenses).map(|claim| Claim {
            role,
            is_shown: group.iter().all(|(_, used)| *used == Use::Shown),
            ..claim
        }));
        let exceptions = group
            .iter()
            .filter_map(|(mention, _)| Some((mention.exception?, mention.tokens.clone())));
        claims.extend(
            exceptions
                .map(|(id, tokens)| Claim::remark(Role::Exception(id), passage.bytes(tokens))),
        );
        sentences.push(sentence);
    }
    // The `NC` of a Creative Commons name, spelt out, restricts nothing further.
    for mention in &mentions {
        if mention.sureness >= Sureness::Likely {
            mention.tokens.clone().for_each(|at| passage.classes[at] = 0);
        }
    }
    for sentence in sentences {
        let is_new = sentence
            .clone()
            .any(|at| passage.is(at, FIELD | FORBIDS | RESTRICTION) && !passage.claimed[at]);
        let restriction = terms::read(passage, sentence.clone())
            .filter(|reading| is_new && reading.effect == Effect::Restricts);
        claims.extend(restriction.map(|reading| terms::claim(passage, sentence.clone(), reading)));
        passage.claimed[sentence].fill(true);
    }
    claims
}

/// The sentence around the names, short of the code or the matched text that it may run into.
fn own_sentence(passage: &Passage, names: Range<usize>) -> Range<usize> {
    let sentence = passage.sentence_around(names.clone(), SENTENCE_REACH);
    let line_from = |start: usize| {
        start
            ..(start + 1..sentence.end)
                .find(|&at| passage.has(at, flag::LINE))
                .unwrap_or(sentence.end)
    };
    let is_foreign = |at: usize| {
        passage.has(at, flag::LINE) && (passage.claimed[at] || !passage.is_prose(line_from(at)))
    };
    let foreign_before = (sentence.start..names.start)
        .rev()
        .find(|&at| is_foreign(at) && line_from(at).end <= names.start);
    let start = foreign_before.map_or(sentence.start, |at| line_from(at).end);
    let end = (names.end..sentence.end).find(|&at| is_foreign(at)).unwrap_or(sentence.end);
    terms::without_copyright_lines(passage, start..names.start + 1).start..end
}

/// Joins the licences of one sentence.
fn statement(passage: &Passage, sentence: Range<usize>, mentions: &[&Mention]) -> Option<Claim> {
    let in_name = |at: usize| mentions.iter().any(|mention| mention.tokens.contains(&at));
    let is_choice = sentence.clone().any(|at| offers_choice(passage, at) && !in_name(at));
    let is_superseded = |mention: &Mention| {
        let sharper = |other: &&&Mention| {
            other.vague.is_none()
                && (other.sureness != Sureness::Address || mention.sureness != Sureness::Address)
        };
        let mut others = mentions.iter().filter(sharper).flat_map(|other| other.license.terms());
        match (mention.vague, &mention.license) {
            (Some(vague), _) => others.any(|term| vague.may_mean(&term.id)),
            (None, Expr::Term(own)) if mention.open_ended => others.any(|term| {
                term.text_id() == own.text_id()
                    && term.id != own.id
                    && term.id.ends_with("-or-later")
            }),
            _ => false,
        }
    };
    let kept: Vec<_> = mentions.iter().filter(|mention| !is_superseded(mention)).collect();
    let is_or = |a: &&&Mention, b: &&&Mention| {
        let between = a.tokens.end..b.tokens.start;
        let says_or = between.clone().any(|at| passage.is(at, OR) && !passage.is(at, LATER))
            || (between.is_empty() && passage.has(b.tokens.start, flag::SLASH));
        let starts_anew = between.clone().any(|at| passage.is(at, CUE) && !passage.is(at, CHOICE));
        let list_ends_in_or = passage.has(b.tokens.start, flag::COMMA)
            && between.len() < 2
            && (b.tokens.end..sentence.end)
                .take(12)
                .any(|at| passage.is(at, OR) && !passage.is(at, LATER));
        says_or || list_ends_in_or || (is_choice && !starts_anew) || a.license == b.license
    };
    let choices = kept
        .chunk_by(is_or)
        .filter_map(|choice| Expr::any(choice.iter().map(|mention| mention.license.clone())));
    let license = Expr::all(choices)?;
    Some(Claim {
        vague: kept.iter().filter_map(|mention| mention.vague).collect(),
        alternatives: if let [only] = kept[..] { only.alternatives.clone() } else { Vec::new() },
        open_ended: kept.iter().all(|mention| mention.open_ended),
        is_address: kept.iter().all(|mention| mention.sureness == Sureness::Address),
        ..Claim::new(Kind::Notice, license, passage.bytes(sentence))
    })
}

/// "Either version 2 or, at your option, any later" is no choice among licences.
fn offers_choice(passage: &Passage, at: usize) -> bool {
    passage.is(at, CHOICE)
        && !passage.is(at, LATER | NO_CHOICE)
        && !passage.is(at + 1, VERSION_WORD)
        && !passage.has(at, flag::IDENTIFIER)
}

/// Words that make a choice of licences which stand in other sentences.
fn choice_remarks(passage: &Passage) -> Vec<Claim> {
    let mut remarks = Vec::new();
    for sentence in passage
        .sentences(0..passage.tokens.len())
        .filter(|sentence| !passage.claimed[sentence.start])
    {
        let is_bare_or = sentence.len() == 1 && passage.is(sentence.start, OR);
        let opening = sentence.clone().take(3).find(|&at| passage.is(at, ALTERNATIVELY));
        let is_about_licenses = || {
            sentence.len() <= 4
                || passage.classes_in(sentence.clone()) & (LICENSE_WORD | CUE | FORMAL_GRANT) != 0
        };
        let opens_choice = |&at: &usize| {
            let near = at.saturating_sub(5).max(sentence.start)..sentence.end.min(at + 7);
            offers_choice(passage, at)
                && !passage.claimed[at]
                && passage.classes_in(near) & LICENSE_WORD != 0
                && passage.classes_in(sentence.clone()) & CUE != 0
                && !is_denied(passage, sentence.start, at)
        };
        if is_bare_or || (opening.is_some() && is_about_licenses()) {
            remarks.push(Claim::remark(
                Role::Alternatively,
                passage.bytes(sentence.start..sentence.start + 1),
            ));
        } else if let Some(at) = sentence.clone().find(opens_choice) {
            remarks.push(Claim::remark(Role::OpensChoice, passage.bytes(at..at + 1)));
        }
    }
    remarks
}
