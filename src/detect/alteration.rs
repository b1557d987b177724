//! Decides which of the differences from a reference change its terms.

use std::ops::Range;

use super::claim::{Change, Effect, Reading, Strength};
use super::passage::{Passage, shorten};
use super::terms;
use super::text::{Alignment, Gap, Words};
use crate::db::index::{Form, Reference};
use crate::db::lexicon::{Classes, class::*, classes_of, phrases, spelling};
use crate::db::token::{Token, WordId, flag};

/// Gaps with no more than this between them are one edit, so that words which only moved cancel out.
const ONE_EDIT: u32 = 3;
/// An insertion this long may be a sentence, and is judged by what it does.
const SHORTEST_SENTENCE: usize = 4;
const SENTENCE_REACH: usize = 120;

const OPERATIVE: Classes = RIGHT | TERM | NEGATION | FORBIDS | LIMITS | OBLIGES | ENDS | FIELD;

struct Word {
    id: WordId,
    classes: Classes,
    spelling: String,
    is_name: bool,
}

/// `others` are the places of the other licences and exceptions that stand inside this one.
pub fn changes(
    passage: &Passage,
    words: &Words,
    alignment: &Alignment,
    others: &[Range<usize>],
) -> Vec<Change> {
    let mut edits: Vec<Gap> = Vec::new();
    for gap in alignment.gaps() {
        match edits.last_mut() {
            Some(last) if gap.added.start - last.added.end <= ONE_EDIT => {
                (last.added.end, last.removed.end) = (gap.added.end, gap.removed.end);
            }
            _ => edits.push(gap),
        }
    }
    let reference = alignment.reference();
    let material =
        edits.into_iter().filter(|edit| is_material(passage, words, alignment, edit, others));
    altered_opening(passage, words, alignment)
        .into_iter()
        .chain(material)
        .map(|edit| {
            let own = own_tokens(passage, words, &edit, others);
            let added = own
                .first()
                .zip(own.last())
                .map_or(words.tokens(edit.added.start..edit.added.start), |(&first, &last)| {
                    first..last + 1
                });
            let removed: Vec<_> = edit
                .removed
                .filter(|&at| !reference.is_optional(at))
                .map(|at| spelling(reference.word(at)))
                .collect();
            Change {
                at: passage.bytes(added.start..added.start + 1).start,
                added: passage.quote(added),
                removed: shorten(removed.join(" ")),
            }
        })
        .collect()
}

/// An edit to a text's first words lies outside its alignment: "No permission is…", "Use in source and…".
fn altered_opening(passage: &Passage, words: &Words, alignment: &Alignment) -> Option<Gap> {
    let (reference, start, at) =
        (alignment.reference(), alignment.input().start, alignment.part().start);
    let missing = alignment.missing()[0];
    if reference.form != Form::Text || missing > ONE_EDIT {
        return None;
    }
    let (first, removed) = (words.token(start), at - missing..at);
    if start > 0
        && passage.is(first - 1, NEGATION)
        && !passage.has(first, flag::LINE | flag::STOP | flag::COLON)
    {
        return Some(Gap { added: start - 1..start, removed });
    }
    // A text that is merely cut does not start with a capital letter.
    let is_capitalised = passage.has(first, flag::CAPITAL) && !passage.has(first, flag::UPPER);
    let loses_right = removed.clone().any(|at| classes_of(reference.word(at)) & RIGHT != 0);
    (is_capitalised && loses_right && passage.is(first, RIGHT))
        .then_some(Gap { added: start..start, removed })
}

/// Whether the edits bring in a ban or a field of use, rather than other words for a grant.
pub fn restricts(passage: &Passage, words: &Words, alignment: &Alignment) -> bool {
    alignment.gaps().any(|gap| {
        let added = passage.classes_in(words.tokens(gap.added));
        let removed =
            gap.removed.fold(0, |all, at| all | classes_of(alignment.reference().word(at)));
        added & DISCLAIMER == 0
            && added & !removed & (NEGATION | FORBIDS | LIMITS | FIELD | ENDS) != 0
    })
}

/// The added tokens that belong to no other licence.
fn own_tokens(passage: &Passage, words: &Words, edit: &Gap, others: &[Range<usize>]) -> Vec<usize> {
    let is_own = |&token: &usize| {
        let at = passage.bytes(token..token + 1).start;
        edit.added.len() < SHORTEST_SENTENCE || !others.iter().any(|other| other.contains(&at))
    };
    edit.added.clone().map(|word| words.token(word)).filter(is_own).collect()
}

/// A line such as "NO WARRANTY" above the disclaimer.
fn is_heading(passage: &Passage, tokens: &[usize]) -> bool {
    let (Some(&first), Some(&last)) = (tokens.first(), tokens.last()) else { return false };
    let fits = |&at: &usize| {
        passage.is(at, NEGATION | DISCLAIMER | LEGAL_HEADING | FUNCTION)
            && !passage.is(at, LICENSE_WORD)
    };
    passage.has(first, flag::LINE)
        && passage.has(last + 1, flag::LINE)
        && tokens.iter().all(fits)
        && passage.is(last, DISCLAIMER | LEGAL_HEADING)
}

fn is_material(
    passage: &Passage,
    words: &Words,
    alignment: &Alignment,
    edit: &Gap,
    others: &[Range<usize>],
) -> bool {
    let reference = alignment.reference();
    let tokens = words.tokens(edit.added.clone());
    let own = own_tokens(passage, words, edit, others);
    let is_own =
        |token: usize| own.binary_search(&token).is_ok() || passage.has(token, flag::SILENT);
    let mut added: Vec<_> = own
        .iter()
        .filter(|&&token| !passage.is(token, RESTATEMENT | ALTERNATIVELY))
        .map(|&token| added_word(passage, token))
        .collect();
    let fills_placeholder = edit.removed.clone().any(|at| reference.is_optional(at));
    let mut removed: Vec<_> = edit
        .removed
        .clone()
        .filter(|&at| !reference.is_optional(at))
        .map(|at| reference_word(reference.word(at)))
        .collect();
    cancel_equivalents(&mut added, &mut removed);
    if removed.is_empty() && (added.is_empty() || is_heading(passage, &own)) {
        return false;
    }
    let is_in_appendix = reference.is_optional(edit.removed.start.saturating_sub(1))
        && reference.is_optional(edit.removed.end);
    let is_reworded_freely = reference.form == Form::Header || is_in_appendix;
    let stands_alone = removed.is_empty()
        && [edit.added.start, edit.added.end]
            .iter()
            .all(|&word| words.starts_sentence(passage, word));
    if is_reworded_freely || stands_alone || (fills_placeholder && removed.is_empty()) {
        // Headers are reworded freely, and the licence that they name is what binds.
        let needs_certainty = is_reworded_freely || !stands_alone;
        let counts = |reading: Reading| {
            if needs_certainty {
                reading.limits() && reading.strength == Strength::Certain
            } else {
                reading.effect != Effect::Dedicates
            }
        };
        return !added.is_empty()
            && passage
                .sentences(tokens)
                .filter(|sentence| is_own(sentence.end - 1))
                .filter_map(|sentence| terms::read(passage, sentence))
                .any(counts);
    }
    let around = passage.classes_in(clause_around(passage, &tokens))
        | (classes_near(reference, &edit.removed) & FORMAL_GRANT);
    if around & ENDORSEMENT != 0 && around & NEGATION != 0 {
        // "Neither A nor B may" and "A or B may not" say the same.
        for side in [&mut added, &mut removed] {
            side.retain(|word| word.classes & NEGATION == 0 || word.spelling == "without");
        }
    }
    let changed = || added.iter().chain(&removed).filter(|word| !word.is_name);
    let any = |classes: Classes| {
        changed().any(|word| word.classes & classes != 0 && word.classes & PARTY == 0)
    };
    let reads_as_terms = || {
        added.len() >= SHORTEST_SENTENCE
            && passage.sentences(tokens.clone()).any(|sentence| {
                is_own(sentence.end - 1)
                    && terms::read(passage, sentence)
                        .is_some_and(|reading| reading.strength >= Strength::Likely)
            })
    };
    if around & DISCLAIMER != 0 && around & (FORMAL_GRANT | SAME_NOTICE) == 0 {
        let negations = |side: &[Word]| {
            side.iter()
                .filter(|word| word.classes & NEGATION != 0 && word.classes & PARTY == 0)
                .count()
        };
        let is_short = added.len().max(removed.len()) <= ONE_EDIT as usize
            && !changed().any(|word| word.spelling.starts_with("limit"));
        let drops_terms = removed
            .iter()
            .filter(|word| word.classes & (LEGAL_RIGHT | SAME_NOTICE | BINDING) != 0)
            .count()
            > 1;
        // "Even if advised" and "whether or not advised" say the same.
        let is_concession = (tokens.start..=tokens.end)
            .any(|at| passage.written(at).eq_ignore_ascii_case(b"advised"));
        return (is_short && !is_concession && negations(&added) != negations(&removed))
            || any(NONCOMMERCIAL)
            || drops_terms
            || reads_as_terms();
    }
    // In the grant, every word with a meaning of its own sets who may do what.
    let in_grant = around & RIGHT != 0
        && (around & FORMAL_GRANT != 0 || (around & GRANTS != 0 && around & CONSENT == 0));
    let is_renaming = removed.iter().any(|word| word.classes & PARTY != 0)
        && removed.iter().all(|word| word.classes & (PARTY | FUNCTION) != 0);
    any(OPERATIVE)
        || reads_as_terms()
        || (in_grant
            && !is_renaming
            && changed().any(|word| word.classes & (PARTY | FUNCTION) == 0))
}

/// The classes of the reference's phrases that an edit may have broken.
fn classes_near(reference: &Reference, removed: &Range<u32>) -> Classes {
    let end = reference.length.min(removed.start + ONE_EDIT + 1);
    let starts = removed.start.saturating_sub(ONE_EDIT)..=removed.start;
    starts
        .flat_map(|start| phrases((start..end).map(|at| reference.word(at))))
        .fold(0, |all, found| all | found)
}

/// The sentence around the tokens, where a colon also ends one: what follows it are the conditions, not the grant.
fn clause_around(passage: &Passage, tokens: &Range<usize>) -> Range<usize> {
    let sentence = passage.sentence_around(tokens.clone(), SENTENCE_REACH);
    let start = (sentence.start..tokens.start)
        .rev()
        .find(|&at| passage.has(at, flag::COLON))
        .unwrap_or(sentence.start);
    start
        ..(tokens.end + 1..sentence.end)
            .find(|&at| passage.has(at, flag::COLON))
            .unwrap_or(sentence.end)
}

fn added_word(passage: &Passage, token: usize) -> Word {
    let Token { id, flags, .. } = passage.tokens[token];
    let spelling = String::from_utf8_lossy(passage.written(token)).to_lowercase();
    let in_capitals = passage.has(token, flag::UPPER)
        && (passage.has(token + 1, flag::UPPER) || passage.has(token.wrapping_sub(1), flag::UPPER));
    let is_capitalised =
        flags & flag::CAPITAL != 0 && !in_capitals && !passage.starts_sentence(token);
    let classes = classes_of(id);
    let is_markup = matches!(
        passage.text[..passage.tokens[token].start as usize].last(),
        Some(b':' | b'<' | b'\\' | b'@' | b'-' | b'_')
    );
    let is_name = (is_capitalised && classes & (NEGATION | LIMITS | LEGAL_FIELD) == 0)
        || flags & (flag::NUMBER | flag::DOT) != 0
        || ((in_capitals || is_markup) && classes & OPERATIVE == 0);
    Word { id, classes, spelling, is_name }
}

fn reference_word(id: WordId) -> Word {
    let (classes, spelling) = (classes_of(id), spelling(id));
    Word {
        id,
        classes,
        spelling: spelling.into(),
        is_name: (classes & PROPER_NOUN != 0 && classes & OPERATIVE == 0)
            || spelling.starts_with(|first: char| first.is_ascii_digit()),
    }
}

/// Takes out the words that stand on both sides: the same, a synonym, or misspelt.
fn cancel_equivalents(added: &mut Vec<Word>, removed: &mut Vec<Word>) {
    let joined = |side: &[Word]| side.iter().map(|word| word.spelling.as_str()).collect::<String>();
    if joined(added) == joined(removed) {
        added.clear();
        removed.clear();
    }
    let tests: [fn(&Word, &Word) -> bool; 2] = [|a, b| a.id == b.id, is_variant];
    for same in tests {
        added.retain(|word| {
            removed
                .iter()
                .position(|other| same(word, other))
                .map(|at| removed.remove(at))
                .is_none()
        });
    }
}

fn is_variant(added: &Word, removed: &Word) -> bool {
    let (a, b) = (added.spelling.as_str(), removed.spelling.as_str());
    // "Revocable" is near "irrevocable", and "unlimited" near "limited": a prefix is never a slip.
    let starts_alike = a.chars().next() == b.chars().next();
    let slips = if a.len().min(b.len()) >= 7 { 2 } else { usize::from(a.len().max(b.len()) >= 4) };
    let changes_sense = added.classes & (NEGATION | FIELD | LIMITS)
        != removed.classes & (NEGATION | FIELD | LIMITS);
    added.classes & removed.classes & (SAME_DUTY | SAME_NOTICE | SAME_SHARING) != 0
        || (removed.classes & PARTY != 0 && b.starts_with(a))
        || (starts_alike && !changes_sense && strsim::damerau_levenshtein(a, b) <= slips)
}
