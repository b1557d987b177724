//! Weighs the differences from a reference, by the rules of `license-db/edits.yaml`.

use std::ops::Range;

use super::claim::Change;
use super::passage::{Passage, shorten};
use super::terms;
use super::text::{Alignment, Gap, Words};
use crate::db::index::{Form, Reference};
use crate::db::lexicon::{Classes, class, classes_of, phrases, spelling};
use crate::db::rules::{Counts, EditRule, Grade};
use crate::db::token::{Token, WordId, flag};

/// Gaps with no more than this between them are one edit, so that words which only moved cancel out.
const ONE_EDIT: u32 = 3;
/// An insertion this long may be a sentence, and is judged by what it does.
const SHORTEST_SENTENCE: usize = 4;
const SENTENCE_REACH: usize = 120;

/// A word of these classes is no name, however it is capitalised.
const NEVER_A_NAME: Classes = class::NEGATION | class::LIMITS | class::LEGAL_FIELD;
const OPERATIVE: Classes = class::RIGHT
    | class::TERM
    | class::FORBIDS
    | class::OBLIGES
    | class::ENDS
    | class::FIELD
    | NEVER_A_NAME;
const SYNONYMS: Classes = class::SAME_CONDITION
    | class::SAME_DUTY
    | class::SAME_FORM
    | class::SAME_NOTICE
    | class::SAME_SHARING;

struct Word {
    id: WordId,
    classes: Classes,
    spelling: String,
    is_name: bool,
}

/// The edits that are not harmless. `others` are the places of the other licences and exceptions that stand inside this one.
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
    let weigh = |edit: Gap| {
        let own = own_tokens(passage, words, &edit, others);
        let (grade, rule) = grade(passage, words, reference, &edit, &own)?;
        let added = match own[..] {
            [] => words.tokens(edit.added.start..edit.added.start),
            [first, ..] => first..own[own.len() - 1] + 1,
        };
        let removed = edit.removed.filter(|&at| !reference.is_optional(at));
        let removed: Vec<_> = removed.map(|at| spelling(reference.word(at))).collect();
        Some(Change {
            at: passage.bytes(added.start..added.start + 1).start,
            added: passage.quote(added),
            removed: shorten(removed.join(" ")),
            grade,
            rule,
        })
    };
    let edits = altered_opening(passage, words, alignment).into_iter().chain(edits);
    edits.filter_map(weigh).filter(|change| change.grade > Grade::Harmless).collect()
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
        && passage.is(first - 1, class::NEGATION)
        && !passage.has(first, flag::LINE | flag::STOP | flag::COLON)
    {
        return Some(Gap { added: start - 1..start, removed });
    }
    // A text that is merely cut does not start with a capital letter.
    let is_capitalised = passage.has(first, flag::CAPITAL) && !passage.has(first, flag::UPPER);
    let loses_right = removed.clone().any(|at| classes_of(reference.word(at)) & class::RIGHT != 0);
    (is_capitalised && loses_right && passage.is(first, class::RIGHT))
        .then_some(Gap { added: start..start, removed })
}

/// The added tokens that belong to no other licence.
fn own_tokens(passage: &Passage, words: &Words, edit: &Gap, others: &[Range<usize>]) -> Vec<usize> {
    let is_own = |&token: &usize| {
        let at = passage.bytes(token..token + 1).start;
        edit.added.len() < SHORTEST_SENTENCE || !others.iter().any(|other| other.contains(&at))
    };
    edit.added.clone().map(|word| words.token(word)).filter(is_own).collect()
}

/// The weight of an edit, and the rule that says so. `own` are its added tokens.
fn grade(
    passage: &Passage,
    words: &Words,
    reference: &Reference,
    edit: &Gap,
    own: &[usize],
) -> Option<(Grade, &'static str)> {
    let tokens = words.tokens(edit.added.clone());
    let added = own.iter().filter(|&&at| !passage.is(at, class::RESTATEMENT | class::RESERVATION));
    let mut added: Vec<_> = added.map(|&token| added_word(passage, token)).collect();
    let removed = edit.removed.clone().filter(|&at| !reference.is_optional(at));
    let mut removed: Vec<_> = removed.map(|at| reference_word(reference.word(at))).collect();
    cancel_equivalents(&mut added, &mut removed);
    if added.is_empty() && removed.is_empty() {
        return None;
    }
    let as_sentences = |place| {
        let is_own = |sentence: &Range<usize>| {
            let last = sentence.end - 1;
            own.binary_search(&last).is_ok() || passage.has(last, flag::SILENT)
        };
        let is_whole = |sentence: &Range<usize>| {
            place != Counts::BesideText
                || [sentence.start, sentence.end].iter().all(|&at| passage.starts_sentence(at))
        };
        let sentences = passage.sentences(tokens.clone()).filter(is_own).filter(is_whole);
        terms::worst(passage, sentences, place).map(|rule| (rule.grade(), rule.name))
    };
    let is_in_appendix = reference.is_optional(edit.removed.start.saturating_sub(1))
        && reference.is_optional(edit.removed.end);
    let fills_placeholder =
        removed.is_empty() && edit.removed.clone().any(|at| reference.is_optional(at));
    let ends = [edit.added.start, edit.added.end];
    if removed.is_empty() && ends.iter().all(|&word| words.starts_sentence(passage, word)) {
        let is_binding = reference.form != Form::Header && !is_in_appendix;
        if is_binding {
            return as_sentences(Counts::InLicenseFile);
        }
    }
    // Headers are reworded freely, and the licence that they name is what binds.
    if reference.form == Form::Header || is_in_appendix || fills_placeholder {
        return as_sentences(Counts::Anywhere).filter(|(grade, _)| *grade == Grade::Restricts);
    }
    let within = passage.classes_in(clause_around(passage, &tokens))
        | (classes_near(reference, &edit.removed) & class::FORMAL_GRANT)
        | if reference.rank.is_none() { class::RARE } else { 0 };
    let lost = classes_of_all(&removed)
        | if added.is_empty() { phrase_cut(reference, &edit.removed) } else { 0 };
    let as_words = EditRule::of(within, classes_of_all(&added), lost);
    let as_words = as_words.map(|rule| (rule.grade, rule.name));
    let is_long = added.len() >= SHORTEST_SENTENCE;
    as_words.max(is_long.then(|| as_sentences(Counts::BesideText)).flatten())
}

/// The classes of the words that are no names.
fn classes_of_all(words: &[Word]) -> Classes {
    let is_content =
        |word: &&Word| !word.is_name && word.classes & (class::PARTY | class::FUNCTION) == 0;
    let amount = match words.iter().filter(is_content).count() {
        0 => 0,
        1..SHORTEST_SENTENCE => class::CONTENT,
        _ => class::CONTENT | class::MANY,
    };
    words.iter().filter(is_content).fold(amount, |all, word| all | word.classes)
}

/// The classes of the reference's phrases that an edit may have broken.
fn classes_near(reference: &Reference, removed: &Range<u32>) -> Classes {
    let end = reference.length.min(removed.start + ONE_EDIT + 1);
    let starts = removed.start.saturating_sub(ONE_EDIT)..=removed.start;
    starts
        .flat_map(|start| phrases((start..end).map(|at| reference.word(at))))
        .fold(0, |all, found| all | found)
}

/// Small words can carry a right: "with or" in "with or without modification".
fn phrase_cut(reference: &Reference, removed: &Range<u32>) -> Classes {
    let words = (removed.start..reference.length).map(|at| reference.word(at));
    phrases(words).skip(removed.len()).fold(0, |all, found| all | found) & class::CORE_RIGHT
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
    // Of the phrases that a word is in, only those that loosen may reach beyond the edit.
    let loosening = passage.classes[token] & (class::WELCOME | class::ANY_FIELD);
    let classes = if loosening == 0 { classes_of(id) } else { loosening };
    let is_markup = matches!(
        passage.text[..passage.tokens[token].start as usize].last(),
        Some(b':' | b'<' | b'\\' | b'@' | b'-' | b'_')
    );
    let is_name = (is_capitalised && classes & NEVER_A_NAME == 0)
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
        is_name: (classes & class::PROPER_NOUN != 0 && classes & OPERATIVE == 0)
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
    let changes_sense = (added.classes ^ removed.classes) & (class::FIELD | NEVER_A_NAME) != 0;
    added.classes & removed.classes & SYNONYMS != 0
        || (removed.classes & class::PARTY != 0 && b.starts_with(a))
        || (starts_alike && !changes_sense && strsim::damerau_levenshtein(a, b) <= slips)
}
