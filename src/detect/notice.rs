//! Free-form notices: a small grammar over the vocabulary of `license-db/notices.yaml`.

mod mention;
mod usage;

use std::ops::Range;

use mention::{Mention, Sureness};
use usage::{Use, is_denied};

use super::claim::{Claim, Role, Vague};
use super::finding::{Kind, Subject};
use super::passage::Passage;
use super::terms;
use crate::db::expr::Expr;
use crate::db::lexicon::class::*;
use crate::db::rules::{Counts, Effect, SentenceRule};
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

/// The notices in a passage. Their sentences are claimed, after a look for a restriction or an exception in them.
/// Second come the licences that are only spoken of.
pub fn claims(passage: &mut Passage) -> (Vec<Claim>, Vec<Claim>) {
    let mentions = mention::find(passage, 0..passage.tokens.len());
    let uses = usage::of(passage, &mentions);
    let count = |wanted: &[Use]| {
        mentions
            .iter()
            .zip(&uses)
            .filter(|(mention, used)| wanted.contains(used) && mention.sureness >= Sureness::Likely)
            .count()
    };
    let is_catalogue = count(&[Use::Shown, Use::Hinted, Use::Discussed, Use::Mentioned])
        >= SHORTEST_CATALOGUE.max(4 * count(&[Use::Applied]))
        && !passage.claimed.contains(&true);
    let counts = |used: Use| {
        matches!(used, Use::Applied | Use::Pointed)
            || (matches!(used, Use::Shown | Use::Hinted) && !is_catalogue)
    };
    let is_string = |mention: &Mention| passage.has(mention.tokens.start, flag::QUOTE);
    let is_table = mentions
        .iter()
        .zip(&uses)
        .filter(|(mention, used)| is_string(mention) && **used == Use::Mentioned)
        .count()
        >= SHORTEST_CATALOGUE.max(4 * count(&[Use::Applied]));
    let is_listing = is_listing(passage, &mentions);
    let discussed =
        mentions.iter().zip(&uses).filter(|(_, used)| **used == Use::Discussed && !is_catalogue);
    let discussed = discussed
        .filter_map(|(it, _)| statement(passage, own_sentence(passage, it.tokens.clone()), &[it]))
        .map(|claim| Claim { role: Role::Pointer, subject: Subject::Elsewhere, ..claim })
        .collect();
    let used: Vec<_> = mentions
        .iter()
        .zip(uses)
        .filter(|(mention, used)| counts(*used) && !(is_table && is_string(mention)))
        .collect();

    let mut claims = choice_remarks(passage);
    let same_sentence = |a: &(&Mention, Use), b: &(&Mention, Use)| {
        let is_apart = b.0.tokens.start - a.0.tokens.end > SENTENCE_REACH
            || (a.0.tokens.end..=b.0.tokens.start).any(|at| passage.starts_sentence(at));
        !is_apart && [Use::Pointed, Use::Hinted].iter().all(|&it| (a.1 == it) == (b.1 == it))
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
        let sentence = own_sentence(passage, names.clone());
        let licenses: Vec<_> = group
            .iter()
            .map(|(mention, _)| *mention)
            .filter(|mention| mention.exception.is_none())
            .collect();
        let is_hint = group[0].1 == Use::Hinted;
        let role = if is_hint || group[0].1 == Use::Pointed { Role::Pointer } else { Role::Grant };
        let subject = match subject(passage, &sentence, names.start) {
            _ if is_listing => Subject::Elsewhere,
            subject if is_hint => subject.min(Subject::Hinted),
            subject => subject,
        };
        claims.extend(statement(passage, sentence.clone(), &licenses).map(|claim| Claim {
            role,
            is_shown: group.iter().all(|(_, used)| *used == Use::Shown),
            subject,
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
        let is_new = sentence.clone().any(|at| !passage.claimed[at]);
        let qualifies = |rule: &&SentenceRule| {
            let wanted = [Effect::Restricts, Effect::AllowsLinking, Effect::AllowsOutput];
            is_new && rule.counts == Counts::Anywhere && wanted.contains(&rule.effect)
        };
        let rule = terms::read(passage, sentence.clone()).filter(qualifies);
        claims.extend(rule.map(|rule| terms::claim(passage, sentence.clone(), rule)));
        passage.claimed[sentence].fill(true);
    }
    (claims, discussed)
}

/// Whether a program holds the names of many licences in strings, as one that checks licences does.
fn is_listing(passage: &Passage, mentions: &[Mention]) -> bool {
    const FEWEST_LISTED: usize = 5;
    let is_in_string = |mention: &&Mention| {
        let mut line = (0..=mention.tokens.start).rev().take(SENTENCE_REACH);
        let first = line.find(|&at| passage.has(at, flag::LINE));
        first.is_some_and(|at| passage.has(at, flag::QUOTE) && !passage.has(at, flag::COMMENT))
    };
    let mut listed: Vec<_> = mentions.iter().filter(is_in_string).map(|it| &it.license).collect();
    listed.sort();
    listed.dedup();
    listed.len() >= FEWEST_LISTED
}

/// Whose licence a sentence gives. `name` is its first licence's first token.
fn subject(passage: &Passage, sentence: &Range<usize>, name: usize) -> Subject {
    let (all, before) =
        (passage.classes_in(sentence.clone()), passage.classes_in(sentence.start..name));
    let is_small = |at: usize| {
        passage.is(at, CUE | WEAK_CUE | FILLER | LICENSE_WORD | CHOICE | GRANTS | RIGHT | AND | OR)
            || passage.has(at, flag::SILENT | flag::NUMBER)
    };
    let line = (sentence.start..=name).rev().find(|&at| passage.has(at, flag::LINE));
    let is_bare = (sentence.start..name).all(is_small)
        || usage::is_field(passage, name)
        || line.is_some_and(|line| {
            passage.is(line, COPYRIGHT) || passage.has(line, flag::SILENT | flag::NUMBER)
        });
    let is_relative = before & WORK == 0
        && (sentence.start..name)
            .any(|at| passage.written(at) == b"which" && passage.is(at + 1, COPULA));
    // In "X is NAME, and parts of it come from Y", nothing came into this work.
    let clause_end = (name..sentence.end).find(|&at| passage.is(at, AND));
    let clause = passage.classes_in(sentence.start..clause_end.unwrap_or(sentence.end));
    match () {
        _ if clause & INCLUSION != 0 && before & (NEGATION | SIDE_MATTER) == 0 => Subject::ThisWork,
        _ if before & ELSEWHERE != 0 && before & WORK == 0 => Subject::Elsewhere,
        _ if is_relative => Subject::Elsewhere,
        _ if all & ELSEWHERE != 0 => Subject::Unclear,
        _ if before & SIDE_MATTER != 0 && before & AND == 0 => Subject::SideMatter,
        _ if before & WORK != 0 => Subject::ThisWork,
        _ if is_bare => Subject::Implied,
        _ => Subject::Unclear,
    }
}

/// The licences that a field names loosely, such as "BSD".
pub fn vague_names(field: &str) -> Vec<Vague> {
    let passage = Passage::new(field.as_bytes());
    let mentions = mention::find(&passage, 0..passage.tokens.len());
    let is_also_precise = |vague: &Vague| {
        mentions.iter().any(|other| other.vague.is_none() && other.license.names(vague.id))
    };
    mentions.iter().filter_map(|it| it.vague).filter(|it| !is_also_precise(it)).collect()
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
            // An address that has shown several variants yields to any name of its kind.
            (Some(vague), _) if mention.sureness == Sureness::Address && !vague.kin.is_empty() => {
                let mut names = mentions.iter().filter(|other| other.sureness != Sureness::Address);
                names.any(|name| name.license.terms().iter().any(|term| vague.may_mean(&term.id)))
            }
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
            || (between.is_empty() && passage.has(b.tokens.start, flag::SLASH))
            || passage
                .text
                .get(passage.bytes(a.tokens.clone()).end..passage.bytes(b.tokens.clone()).start)
                == Some(b" | ");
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
