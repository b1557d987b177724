//! Turns matched texts into claims.

use std::ops::Range;

use super::claim::{Claim, Fit, Role};
use super::finding::Kind;
use super::passage::Passage;
use super::text::{self, Alignment, Gap, Match, Words};
use super::{alteration, notice, terms};
use crate::db::expr::Expr;
use crate::db::facts::{self, Category};
use crate::db::index::Form;
use crate::db::lexicon::{self, class};
use crate::db::token::flag;
use crate::db::{ids, names};

/// A longer insertion is left for the notice grammar to read.
const LONGEST_SILENT_INSERTION: usize = 5;
/// With fewer words than this, an altered piece of a rare licence is more likely to be terms of their own.
const TELLING_PIECE: u32 = 60;
/// Fewer words than this, of a disclaimer or around a licence's name, are found in all kinds of notices.
const STOCK_PHRASE: u32 = 27;
/// Below this score, an altered text is no copy of a rare permissive licence, but a licence of its own.
const DISTANT: f32 = 0.8;

fn is_header(alignment: &Alignment) -> bool {
    alignment.reference().form == Form::Header || alignment.is_sample_notice()
}

fn each_disclaims(passage: &Passage, tokens: Range<usize>) -> bool {
    passage.sentences(tokens).all(|sentence| {
        sentence.len() <= LONGEST_SILENT_INSERTION
            || passage.classes_in(sentence) & class::DISCLAIMER != 0
    })
}

fn only_disclaims(passage: &Passage, tokens: Range<usize>) -> bool {
    let classes = passage.classes_in(tokens.clone());
    classes & class::DISCLAIMER != 0
        && classes & class::FORMAL_GRANT == 0
        && (classes & (class::GRANTS | class::CUE) == 0 || each_disclaims(passage, tokens))
}

/// The texts and headers in a passage, each in its likeliest reading.
pub fn find(passage: &Passage, words: &Words) -> Vec<(Match, Fit)> {
    let mut matches = text::find(&words.ids);
    let is_altered =
        |alignment: &Alignment| !alteration::changes(passage, words, alignment, &[]).is_empty();
    for (found, fit) in &mut matches {
        if let Some(mut rival) = found.common_rival.take().filter(|_| is_altered(&found.alignment))
        {
            rival.extend_ends(&words.ids, found.alignment.input());
            let rest = words.tokens(rival.input().end..found.alignment.input().end);

            if let Some(rival_fit) = text::fit(&words.ids, &rival)
                .filter(|_| each_disclaims(passage, rest) && !is_altered(&rival))
            {
                (found.alignment, found.alternatives, *fit) = (rival, Vec::new(), rival_fit);
            }
        }
        found
            .alignment
            .keep_sentences_whole(&words.ids, |word| words.starts_sentence(passage, word));
        if found.alignment.has_title() {
            found.alternatives.retain(|id| found.alignment.reference().twins.contains(id));
        }
    }
    matches
}

/// Whether stock words go on with other terms, where the reference has its own or its licence's name.
fn leads_to_other_terms(passage: &Passage, words: &Words, alignment: &Alignment) -> bool {
    const REACH: usize = 10;
    let (reference, tokens) = (alignment.reference(), words.tokens(alignment.input()));
    let names_license =
        |at: u32| lexicon::classes_of(reference.word(at)) & class::LICENSE_WORD != 0;
    let is_replaced = |gap: Gap| {
        gap.added.len().min(gap.removed.len()) > LONGEST_SILENT_INSERTION
            && gap.removed.clone().any(names_license)
    };
    let rest = tokens.end..passage.sentence_around(tokens.clone(), REACH).end;
    let goes_on = passage.is_prose(rest.clone())
        && passage.classes_in(rest) & (class::LICENSE_WORD | class::AGREEMENT) != 0;
    (is_header(alignment) || reference.rank.is_none())
        && (goes_on || alignment.gaps().any(is_replaced))
        && notice::count_name_words(passage, tokens) == 0
}

/// Whether a match is only words that its reference shares with many other texts.
fn is_chance(passage: &Passage, words: &Words, alignment: &Alignment, fit: Fit) -> bool {
    let (reference, tokens) = (alignment.reference(), words.tokens(alignment.input()));
    if reference.form == Form::Exception
        && (alignment.is_sample_notice()
            || (fit.truncated && alignment.matched_required() < STOCK_PHRASE))
    {
        return true;
    }
    if !fit.truncated || fit.matched_words >= TELLING_PIECE {
        return false;
    }
    let is_stock = fit.matched_words < STOCK_PHRASE
        && passage.classes_in(tokens.clone()) & class::BOILERPLATE != 0;
    if is_stock || leads_to_other_terms(passage, words, alignment) {
        return true;
    }
    // Several licences name the GNU licences, just as a notice does.
    let names = if is_header(alignment) {
        0
    } else {
        notice::count_name_words(passage, tokens.clone()) as u32
    };
    // Some rare licences hold the stock sentence that offers another one as an alternative.
    let offers_other = names > 0 && passage.classes_in(tokens.clone()) & class::ALTERNATIVELY != 0;
    offers_other
        || (fit.matched_words < names + STOCK_PHRASE
            && (names > 0 || only_disclaims(passage, tokens)))
        || (reference.rank.is_none()
            && !alteration::changes(passage, words, alignment, &[]).is_empty())
}

/// Claims the words of full texts. Those of headers stay free until the grammar has read the names in them.
pub fn claim_texts(passage: &mut Passage, words: &Words, matches: &mut Vec<(Match, Fit)>) {
    matches.retain(|(found, fit)| !is_chance(passage, words, &found.alignment, *fit));
    for alignment in
        matches.iter().map(|(found, _)| &found.alignment).filter(|alignment| !is_header(alignment))
    {
        let mut start = alignment.input().start;
        let insertions = alignment
            .gaps()
            .map(|gap| gap.added)
            .filter(|added| added.len() > LONGEST_SILENT_INSERTION);
        for insertion in insertions.chain(std::iter::once(alignment.input().end..0)) {
            passage.claimed[words.tokens(start..insertion.start)].fill(true);
            start = insertion.end;
        }
    }
}

/// `notices` are the places of the passage's notices. One that stands inside a text is no change to it.
pub fn claims(
    passage: &Passage,
    words: &Words,
    matches: Vec<(Match, Fit)>,
    notices: &[Range<usize>],
) -> Vec<Claim> {
    let mut others: Vec<_> = matches
        .iter()
        .map(|(found, _)| passage.bytes(words.tokens(found.alignment.input())))
        .collect();
    others.extend_from_slice(notices);
    others.sort_by_key(|bytes| bytes.start);
    // A small part of an exception does not say which it is, but its words still say what it allows.
    let scraps = matches.iter().filter(|(found, fit)| {
        found.alignment.reference().form == Form::Exception && fit.is_scrap()
    });
    let allowed: Vec<_> = scraps
        .flat_map(|(found, _)| passage.sentences(words.tokens(found.alignment.input())))
        .filter_map(|it| {
            terms::read(passage, it.clone()).map(|rule| terms::claim(passage, it, rule))
        })
        .filter(|claim| matches!(claim.role, Role::Exception(_)))
        .collect();
    let claim = |(found, fit): (Match, Fit)| {
        let (alignment, reference) = (&found.alignment, found.alignment.reference());
        let tokens = words.tokens(alignment.input());
        let bytes = passage.bytes(tokens.clone());
        let inside = &others[others.partition_point(|other| other.start <= bytes.start)
            ..others.partition_point(|other| other.start < bytes.end)];
        let mut changes = alteration::changes(passage, words, alignment, inside);
        // Hundreds of rare permissive licences differ in a few words, and one more variant is one more licence.
        let is_own_license = reference.rank.is_none()
            && !changes.is_empty()
            && fit.score < DISTANT
            && matches!(
                facts::category(reference.id),
                Some(Category::Permissive | Category::Other)
            );
        let (role, id) = match reference.form {
            Form::Text if is_own_license => {
                changes.clear();
                (Role::Grant, ids::UNKNOWN)
            }
            Form::Exception => (Role::Exception(reference.id), ids::UNKNOWN),
            _ if fit.truncated && only_disclaims(passage, tokens) => {
                (Role::Disclaimer, reference.id)
            }
            _ => (Role::Grant, names::known_as(reference.id).unwrap_or(reference.id)),
        };
        let variant = names::known_as(reference.id).map(|_| reference.id);
        let alternatives = variant.into_iter().chain(found.alternatives.iter().copied());
        let alternatives = alternatives.filter(|other| *other != id);
        let kind = if is_header(alignment) { Kind::Header } else { Kind::Text };
        let mut matched = alignment
            .runs
            .iter()
            .flat_map(|run| run.input..run.input_end())
            .map(|word| words.token(word));
        Claim {
            role,
            fit: Some(fit),
            changes,
            open_ended: reference.form == Form::Text || fit.truncated,
            states_version: matched.any(|at| {
                passage.has(at, flag::NUMBER) && passage.is(at.wrapping_sub(1), class::VERSION_WORD)
            }),
            alternatives: alternatives.collect(),
            ..Claim::new(kind, Expr::of(id), bytes)
        }
    };
    matches.into_iter().map(claim).chain(allowed).collect()
}
