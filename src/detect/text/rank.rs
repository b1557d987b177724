//! Scores the candidates, and picks the set of them that explains a stretch best.
//!
//! Points are tenths of a word. The weights were set on labelled notices and fragments, and on each
//! reference having to find itself.

use super::align::{Alignment, Gap};
use super::{FEWEST_WORDS, Match};
use crate::db::index::Form;
use crate::db::lexicon::{Classes, class, classes_of};
use crate::db::token::{UNKNOWN_WORD, WordId};

const WORD: i32 = 10;
/// Holders' names differ from copy to copy, so they say little about which licence a text is.
const NAME: i32 = 3;
const OPTIONAL_DISCOUNT: i32 = 1;
/// Less than a second match costs, so that a text with a rider put in stays one text.
const DEAREST_GAP: i32 = 110;
const EACH_MATCH: i32 = 70;
const CUT_END: i32 = 25;
const COMMON: i32 = 30;
const VERBATIM: i32 = 45;
/// Neighbours may share this many words at their ends, as the end of one text can be the start of the next.
const SHARED_WORDS: u32 = 4;
/// Unlike `SLACK`, this allows for the words past the outermost seeds, which are not yet aligned.
const UNSEEDED_END: u32 = 7;

const LEGAL: Classes = class::RIGHT
    | class::TERM
    | class::DISCLAIMER
    | class::LICENSE_WORD
    | class::OBLIGES
    | class::GRANT_WORD;

struct Candidate {
    alignment: Alignment,
    /// What the matched words earn, less what the edits cost.
    fit: i32,
    cut_ends: i32,
    /// `fit`, and how likely such a copy of this reference is.
    points: i32,
}

/// The matches in the order of the input.
pub fn best(words: &[WordId], mut alignments: Vec<Alignment>) -> Vec<Match> {
    drop_outclassed(words.len(), &mut alignments);
    let earned: Vec<i32> = std::iter::once(0)
        .chain(words.iter().scan(0, |sum, &word| {
            *sum += worth(word);
            Some(*sum)
        }))
        .collect();
    let mut candidates: Vec<_> =
        alignments.into_iter().filter_map(|alignment| assess(words, &earned, alignment)).collect();
    candidates.sort_by_key(|candidate| candidate.alignment.input().end);
    schedule(&candidates)
        .into_iter()
        .map(|winner| Match {
            alignment: winner.alignment.clone(),
            alternatives: alternatives(winner, &candidates),
        })
        .collect()
}

/// Most candidates are a few shared phrases inside a far better match, and are not worth aligning.
fn drop_outclassed(length: usize, alignments: &mut Vec<Alignment>) {
    let mut best = vec![0; length];
    for alignment in alignments.iter() {
        let matched = alignment.matched();
        for run in &alignment.runs {
            best[run.input as usize..run.input_end() as usize]
                .iter_mut()
                .for_each(|best| *best = matched.max(*best));
        }
    }
    alignments.retain(|alignment| {
        let (matched, input) = (alignment.matched(), alignment.input());
        let rival = best[input.start as usize..input.end as usize]
            .iter()
            .step_by(4)
            .filter(|&&best| best > 0)
            .min()
            .copied()
            .unwrap_or(0);
        matched * 10 >= rival * 6 || matched * 10 >= alignment.reference().required * 6
    });
}

fn worth(word: WordId) -> i32 {
    if word == UNKNOWN_WORD || classes_of(word) & (class::PROPER_NOUN | class::PARTY) != 0 {
        NAME
    } else {
        WORD
    }
}

fn gap_cost(words: &[WordId], alignment: &Alignment, gap: Gap) -> i32 {
    let reference = alignment.reference();
    let cost = |word: WordId| {
        if classes_of(word) & class::FUNCTION != 0 { NAME } else { worth(word) * 8 / 10 }
    };
    // A placeholder takes a few words for nothing.
    let free = if gap.removed.clone().any(|at| reference.is_optional(at)) { 8 } else { 0 };
    let added = gap.added.skip(free).map(|at| words[at as usize]);
    let removed = gap.removed.filter(|&at| !reference.is_optional(at)).map(|at| reference.word(at));
    added.chain(removed).take(60).map(cost).sum::<i32>().min(DEAREST_GAP)
}

fn assess(words: &[WordId], earned: &[i32], mut alignment: Alignment) -> Option<Candidate> {
    alignment.fill_gaps(words);
    let reference = alignment.reference();
    let (matched, required) = (alignment.matched(), alignment.matched_required());
    let gain: i32 = alignment
        .runs
        .iter()
        .map(|run| earned[run.input_end() as usize] - earned[run.input as usize])
        .sum();
    let edits: i32 = alignment.gaps().map(|gap| gap_cost(words, &alignment, gap)).sum();
    let fit = gain - edits - (matched - required) as i32 * OPTIONAL_DISCOUNT;

    let is_whole = required * 10 >= reference.required * 8;
    let matched_words =
        alignment.runs.iter().flat_map(|run| &words[run.input as usize..run.input_end() as usize]);
    let is_legal = || matched_words.filter(|&&word| classes_of(word) & LEGAL != 0).nth(1).is_some();
    let is_enough = is_whole
        || matched >= 2 * FEWEST_WORDS
        || (matched >= FEWEST_WORDS && edits * 5 <= gain && is_legal());
    if !is_enough || edits * 2 > gain {
        return None;
    }

    let cut_ends = alignment
        .missing()
        .iter()
        .filter(|&&words| words > UNSEEDED_END.min(reference.required / 4))
        .count() as i32;
    let likelihood = match reference.rank {
        Some(rank) => COMMON + (100 - i32::from(rank)) / 12,
        // Headers are built from the same few sentences, whatever the licence.
        None if cut_ends > 0 => -COMMON,
        None => 0,
    };
    let verbatim = if edits == 0 && cut_ends == 0 { VERBATIM } else { 0 };
    let form = if reference.form == Form::Header { 5 } else { 0 };
    Some(Candidate {
        points: fit + likelihood + verbatim + form - cut_ends * CUT_END,
        alignment,
        fit,
        cut_ends,
    })
}

/// Weighted interval scheduling over candidates that are sorted by their ends.
fn schedule(candidates: &[Candidate]) -> Vec<&Candidate> {
    // For the first n candidates: the best total, its last member, and how many candidates end before that one.
    let mut best: Vec<(i64, Option<(usize, usize)>)> = vec![(0, None)];
    for (number, candidate) in candidates.iter().enumerate() {
        let start = candidate.alignment.input().start;
        let earlier = candidates[..number]
            .partition_point(|other| other.alignment.input().end <= start + SHARED_WORDS);
        let shared = best[earlier]
            .1
            .map_or(0, |(last, _)| candidates[last].alignment.input().end.saturating_sub(start));
        // A match that was accepted is better than none. Its rank settles a tie.
        let points = (candidate.points - EACH_MATCH - shared as i32 * WORD)
            .max(1 + candidate.points.max(0) / 20);
        let rank = candidate.alignment.reference().rank.map_or(0, |rank| 255 - i64::from(rank));
        let total = best[earlier].0 + i64::from(points) * 1024 + rank;
        best.push(if total > best[number].0 {
            (total, Some((number, earlier)))
        } else {
            best[number]
        });
    }
    let backward = std::iter::successors(best[candidates.len()].1, |&(_, earlier)| best[earlier].1);
    let mut winners: Vec<_> = backward.map(|(number, _)| &candidates[number]).collect();
    winners.reverse();
    winners
}

/// The other licences that explain the winner's words as well, the common ones first.
fn alternatives(winner: &Candidate, candidates: &[Candidate]) -> Vec<&'static str> {
    let (own, input) = (winner.alignment.reference(), winner.alignment.input());
    let first =
        candidates.partition_point(|rival| rival.alignment.input().end + SHARED_WORDS < input.end);
    let ends_alike = candidates[first..]
        .iter()
        .take_while(|rival| rival.alignment.input().end <= input.end + 2 * SHARED_WORDS);
    let mut rivals: Vec<_> = ends_alike
        .filter(|rival| rival.alignment.input().start.abs_diff(input.start) <= 2 * SHARED_WORDS)
        .filter(|rival| rival.fit >= winner.fit && (winner.cut_ends > 0 || rival.cut_ends == 0))
        .map(|rival| rival.alignment.reference())
        .filter(|rival| (rival.form == Form::Exception) == (own.form == Form::Exception))
        .collect();
    rivals.sort_by_key(|rival| (rival.rank.unwrap_or(u8::MAX), rival.id));
    let mut ids = Vec::new();
    for id in rivals.iter().flat_map(|rival| std::iter::once(&rival.id).chain(rival.twins)) {
        if *id != own.id && !ids.contains(id) {
            ids.push(*id);
        }
    }
    ids
}
