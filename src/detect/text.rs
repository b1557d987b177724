//! Matches licence texts and standard headers, whole or cut, anywhere in a passage.
//!
//! 1. **Seed.** Every four words in a row are looked up in the index. Seeds that lie near each other
//!    form a stretch, and each stretch is matched by itself.
//! 2. **Chain** (`chain`). Seeds grow into runs of equal words. Runs that rise in both the input and
//!    one reference are chained, across edits, into a candidate.
//! 3. **Align** (`align`). Words are compared one by one only in the small gaps between runs.
//! 4. **Rank** (`rank`). A candidate earns for each word that it explains, and pays for each edit and
//!    each cut end. The set of candidates that explains the stretch best wins, so two licences in a
//!    row beat a long one that resembles both. Rivals that fit the same words are the alternatives.
//! 5. **Confirm** (`confirm`). askalono scores the words against the aligned part of the reference,
//!    and a match that it does not confirm is dropped.
//!
//! A tree repeats the same few headers, so steps 2 to 5 are remembered by the words that they saw.

mod align;
mod chain;
mod confirm;
mod memory;
mod rank;

use std::ops::Range;
use std::sync::LazyLock;

pub use align::{Alignment, Gap};
pub use confirm::fit;
use memory::Memory;

use super::claim::Fit;
use super::passage::Passage;
use crate::db::index::Places;
use crate::db::layout::GRAM;
use crate::db::token::{WordId, flag};

/// The most words that may be put into a licence without splitting it in two.
const LONGEST_INSERTION: u32 = 150;
/// The fewest words that make a match, unless they are the whole licence.
const FEWEST_WORDS: u32 = 12;
/// Twice the longest reference. Longer stretches are matched in pieces, which bounds the memory.
const LONGEST_STRETCH: usize = 32_000;

#[derive(Clone)]
pub struct Match {
    pub alignment: Alignment,
    pub alternatives: Vec<&'static str>,
    /// To be preferred if its edits are harmless and the winner's are not.
    pub common_rival: Option<Alignment>,
}

/// The words of a passage that texts are compared by.
pub struct Words {
    pub ids: Vec<WordId>,
    /// The token that each word is.
    tokens: Vec<u32>,
}

impl Words {
    pub fn of(passage: &Passage) -> Self {
        let mut tokens: Vec<u32> = (0..passage.tokens.len() as u32).collect();
        tokens
            .retain(|&at| !passage.has(at as usize, flag::SILENT) && !passage.claimed[at as usize]);
        let ids = tokens.iter().map(|&at| passage.tokens[at as usize].id).collect();
        Self { ids, tokens }
    }

    pub fn token(&self, word: u32) -> usize {
        self.tokens[word as usize] as usize
    }

    /// List markers may stand between a sentence's first word and the mark before it.
    pub fn starts_sentence(&self, passage: &Passage, word: u32) -> bool {
        let first = word.checked_sub(1).map_or(0, |before| self.token(before) + 1);
        (first..=self.token(word))
            .any(|at| passage.has(at, flag::STOP | flag::PARAGRAPH | flag::COLON))
    }

    /// For no words, an empty range at the word that follows.
    pub fn tokens(&self, words: Range<u32>) -> Range<usize> {
        let start = self.token(words.start.min(self.tokens.len() as u32 - 1));
        start..if words.is_empty() { start } else { self.token(words.end - 1) + 1 }
    }
}

/// The confirmed matches. One may lie within an insertion of another.
pub fn find(words: &[WordId]) -> Vec<(Match, Fit)> {
    let mut matches = Vec::new();
    find_in(words, 0..words.len(), &mut matches);
    let mut found: Vec<(Match, Fit)> = Vec::new();
    let mut next = 0;
    while let Some(candidate) = matches.get(next) {
        next += 1;
        let mut candidate = candidate.clone();
        let after = found
            .last()
            .map(|(last, _)| last.alignment.input().end)
            .filter(|&end| end <= candidate.alignment.input().end);
        let before = matches
            .get(next)
            .map(|next| next.alignment.input().start)
            .filter(|&start| start > candidate.alignment.input().start);
        candidate
            .alignment
            .extend_ends(words, after.unwrap_or(0)..before.unwrap_or(words.len() as u32));
        let Some(fit) = fit(words, &candidate.alignment) else { continue };
        for gap in
            candidate.alignment.gaps().filter(|gap| gap.added.len() as u32 >= 2 * FEWEST_WORDS)
        {
            find_in(words, gap.added.start as usize..gap.added.end as usize, &mut matches);
        }
        found.push((candidate, fit));
    }
    found
}

fn find_in(words: &[WordId], within: Range<usize>, matches: &mut Vec<Match>) {
    let words = &words[within.clone()];
    let places = Places::of_each(words);
    for mut stretch in stretches(&places) {
        while stretch.len() >= GRAM {
            let piece = stretch.start..stretch.end.min(stretch.start + LONGEST_STRETCH);
            let settled =
                if piece.end == stretch.end { piece.len() } else { LONGEST_STRETCH / 2 } as u32;
            let mut next = settled;
            let ranked = best(&words[piece.clone()], &places[piece.start..=piece.end - GRAM]);
            for mut found in
                ranked.into_iter().filter(|found| found.alignment.input().start < settled)
            {
                next = next.max(found.alignment.input().end);
                for alignment in
                    std::iter::once(&mut found.alignment).chain(&mut found.common_rival)
                {
                    alignment.shift((within.start + piece.start) as u32);
                }
                matches.push(found);
            }
            stretch.start += next as usize;
        }
    }
}

fn best(words: &[WordId], places: &[Places]) -> Vec<Match> {
    static RANKED: LazyLock<Memory<Vec<Match>>> = LazyLock::new(Memory::default);
    RANKED.recall(words, || rank::best(words, chain::candidates(words, places)))
}

/// Every reference that these words resemble, the best first.
pub fn contenders(words: &[WordId]) -> Vec<Alignment> {
    let words = &words[..words.len().min(LONGEST_STRETCH)];
    let places = Places::of_each(words);
    rank::in_order(words, chain::candidates(words, &places))
}

/// The ranges of words in which seeds lie close together. A stray seed or two belong to none.
fn stretches(places: &[Places]) -> Vec<Range<usize>> {
    const CLOSE: usize = 12;
    const FEWEST_SEEDS: usize = 3;
    let seeds: Vec<_> = (0..places.len()).filter(|&at| !places[at].is_empty()).collect();
    let mut stretches: Vec<Range<usize>> = Vec::new();
    for cluster in
        seeds.chunk_by(|a, b| b - a <= CLOSE).filter(|cluster| cluster.len() >= FEWEST_SEEDS)
    {
        let words = cluster[0]..cluster[cluster.len() - 1] + GRAM;
        match stretches.last_mut() {
            Some(last) if words.start <= last.end + LONGEST_INSERTION as usize => {
                last.end = words.end
            }
            _ => stretches.push(words),
        }
    }
    stretches
}
