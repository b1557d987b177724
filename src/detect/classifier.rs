//! Scores how much a sentence reads like a limit, and like a grant.
//!
//! It is a linear model over the stems and classes of words, and pairs of them. `train/sentences.py` writes its
//! weights, and makes features in the same way. The scores only feed the rules of `sentences.yaml`.

use std::ops::Range;

use super::passage::Passage;
use crate::db::layout::{class_key, feature_key, stem_key};
use crate::db::lexicon::{Classes, class};
use crate::db::token::flag;
use crate::db::weights;

const STEM: usize = 6;
/// So many words after a negation are features of their own.
const NEGATED_WORDS: usize = 4;
const NEGATIONS: [&[u8]; 6] = [b"no", b"not", b"never", b"nor", b"withou", b"cannot"];

/// The log-odds, in hundredths, above which a sentence is in each class. They were set on the packages to tune on.
const LIMITING: [(i32, Classes); 3] =
    [(-100, class::MAY_LIMIT), (0, class::LIMITING), (150, class::SURELY_LIMITING)];
const GRANTING: i32 = -50;

/// The classes that the whole sentence is in.
pub fn classes(passage: &Passage, sentence: Range<usize>) -> Classes {
    let [start, end, negated] = [b"^", b"$", b"!"].map(|mark| stem_key(mark));
    let mut features = Vec::with_capacity(3 * sentence.len() + 2);
    let (mut previous, mut negated_left) = (start, 0);
    let (mut unmet, mut met) = (weights::CLASSES.iter().fold(0, |all, it| all | it), Vec::new());
    for at in sentence.filter(|&at| !passage.has(at, flag::URL) && passage.written(at).is_ascii()) {
        let new = passage.classes[at] & unmet;
        unmet ^= new;
        for &class in weights::CLASSES.iter().filter(|&&class| new != 0 && new & class != 0) {
            features.push(feature_key(class_key(class), 0));
            features.extend(met.iter().map(|&earlier| feature_key(earlier, class_key(class))));
            met.push(class_key(class));
        }
        let (letters, length) = stem(passage, at);
        let word = stem_key(&letters[..length]);
        features.extend([feature_key(word, 0), feature_key(previous, word)]);
        if negated_left > 0 {
            features.push(feature_key(negated, word));
        }
        let negates = NEGATIONS.contains(&&letters[..length]);
        negated_left = if negates { NEGATED_WORDS } else { negated_left.max(1) - 1 };
        previous = word;
    }
    features.extend([feature_key(previous, end), feature_key(0, 0)]);
    let [limits, grants] = weights::sum(&features);
    let reached = LIMITING.into_iter().filter(|(least, _)| limits > *least);
    let granting = if grants > GRANTING.max(limits) { class::GRANTING } else { 0 };
    reached.fold(granting, |all, (_, class)| all | class)
}

/// A word's first letters in lower case, and how many there are.
fn stem(passage: &Passage, at: usize) -> ([u8; STEM], usize) {
    let written: &[u8] = match passage.written(at) {
        _ if passage.has(at, flag::NUMBER) => b"0",
        // The tokeniser reads the end of "don't" as a negation.
        b"t" | b"T" if passage.is(at, class::NEGATION) => b"not",
        written => written,
    };
    let (mut stem, mut length) = ([0; STEM], 0);
    for (slot, letter) in
        stem.iter_mut().zip(written.iter().filter(|it| it.is_ascii_alphanumeric()))
    {
        (*slot, length) = (letter.to_ascii_lowercase(), length + 1);
    }
    (if &stem == b"licenc" { *b"licens" } else { stem }, length)
}
