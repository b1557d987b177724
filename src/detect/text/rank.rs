//! Scores the candidates, and picks the set of them that explains a stretch best.
//!
//! Points are tenths of a word. The weights were set on labelled notices and fragments, and on each
//! reference having to find itself.

use std::ops::Range;

use super::align::{Alignment, Gap};
use super::{FEWEST_WORDS, Match};
use crate::db::index::{Form, Reference};
use crate::db::lexicon::{Classes, class, classes_of};
use crate::db::token::{UNKNOWN_WORD, WordId};

const WORD: i32 = 10;
/// Names differ from copy to copy, so they say little about which licence a text is.
const NAME: i32 = 3;
const EDIT: i32 = 8;
const SMALL_EDIT: i32 = 2;
const OPTIONAL_DISCOUNT: i32 = 1;
/// Less than a second match costs, so that a text with a rider put in stays one text.
const DEAREST_GAP: i32 = 110;
const EACH_MATCH: i32 = 70;
const CUT_END: i32 = 25;
/// A text is seldom cut where other legal words go on.
const INNER_CUT: i32 = 150;
const COMMON: i32 = 20;
const HEADER: i32 = 5;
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
    inner_cuts: i32,
}

/// The matches in the order of the input.
pub fn best(words: &[WordId], mut alignments: Vec<Alignment>) -> Vec<Match> {
    drop_outclassed(words.len(), &mut alignments);
    let grants: Vec<_> = alignments.iter().filter_map(without_disclaimer).collect();
    alignments.extend(grants);
    let mut candidates = assess_all(words, alignments);
    candidates.sort_by_key(|candidate| candidate.alignment.input().end);
    schedule(&candidates)
        .into_iter()
        .map(|winner| Match {
            alignment: winner.alignment.clone(),
            alternatives: alternatives(winner, &candidates),
            common_rival: common_rival(winner, &candidates),
        })
        .collect()
}

/// Every candidate by itself, the best first.
pub fn in_order(words: &[WordId], alignments: Vec<Alignment>) -> Vec<Alignment> {
    let mut candidates = assess_all(words, alignments);
    candidates.sort_by_key(|it| (-it.points, it.alignment.reference().rank.unwrap_or(u8::MAX)));
    candidates.into_iter().map(|candidate| candidate.alignment).collect()
}

fn assess_all(words: &[WordId], alignments: Vec<Alignment>) -> Vec<Candidate> {
    let earned: Vec<i32> = std::iter::once(0)
        .chain(words.iter().scan(0, |sum, &word| {
            *sum += worth(word);
            Some(*sum)
        }))
        .collect();
    alignments.into_iter().filter_map(|alignment| assess(words, &earned, alignment)).collect()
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
    match classes_of(word) {
        classes if classes & class::PARTY != 0 => 1,
        classes if classes & class::PROPER_NOUN != 0 || word == UNKNOWN_WORD => NAME,
        _ => WORD,
    }
}

fn gap_cost(words: &[WordId], alignment: &Alignment, gap: Gap) -> i32 {
    let reference = alignment.reference();
    // Any name may stand where the reference says "the author". A reference that has a name of its own is about that name.
    let cost = |word: WordId, name: i32| match classes_of(word) {
        classes if classes & class::PARTY != 0 => 0,
        classes if classes & class::FUNCTION != 0 => SMALL_EDIT,
        classes if classes & class::LEGAL_RIGHT != 0 => 2 * EDIT,
        classes if classes & class::PROPER_NOUN != 0 || word == UNKNOWN_WORD => name,
        _ => EDIT,
    };
    // A placeholder takes a few words for nothing.
    let free = if gap.removed.clone().any(|at| reference.is_optional(at)) { 8 } else { 0 };
    let added = gap.added.skip(free).map(|at| cost(words[at as usize], 1));
    let removed = gap
        .removed
        .filter(|&at| !reference.is_optional(at))
        .map(|at| cost(reference.word(at), EDIT));
    added.take(60).sum::<i32>().min(DEAREST_GAP) + removed.take(60).sum::<i32>().min(DEAREST_GAP)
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

    let is_cut = alignment.missing().map(|words| words > UNSEEDED_END.min(reference.required / 4));
    let cut_ends = is_cut.iter().filter(|&&is_cut| is_cut).count() as i32;
    let beyond = [alignment.input().start, words.len() as u32 - alignment.input().end];
    let cuts = [alignment.part().start, alignment.part().end];
    let is_inner = |&end: &usize| {
        is_cut[end] && beyond[end] > 2 * FEWEST_WORDS && !starts_disclaimer(reference, cuts[end])
    };
    let inner_cuts = (0..2).filter(is_inner).count() as i32;
    let likelihood = match reference.rank {
        Some(rank) => COMMON + (100 - i32::from(rank)) / 4,
        // Headers are built from the same few sentences, whatever the licence.
        None if cut_ends > 0 => -COMMON,
        // An edited text is more often a common licence than the rare one that it has come to resemble.
        None => -edits / 2,
    };
    let verbatim = if edits == 0 && cut_ends == 0 { VERBATIM } else { 0 };
    let form = match reference.form {
        Form::Header => HEADER,
        _ if alignment.is_sample_notice() => -EACH_MATCH,
        _ => 0,
    };
    Some(Candidate {
        points: fit + likelihood + verbatim + form - cut_ends * CUT_END,
        alignment,
        fit,
        cut_ends,
        inner_cuts,
    })
}

/// People join the grant of one licence to the disclaimer of another, which then aligns only in scraps.
fn without_disclaimer(alignment: &Alignment) -> Option<Alignment> {
    let reference = alignment.reference();
    reference.rank?;
    let first_gap =
        alignment.runs.iter().position(|run| starts_disclaimer(reference, run.at_end()))?;
    (first_gap + 1 < alignment.runs.len()).then(|| Alignment {
        reference: alignment.reference,
        runs: alignment.runs[..=first_gap].to_vec(),
    })
}

fn starts_disclaimer(reference: &Reference, at: u32) -> bool {
    const REACH: u32 = 24;
    let disclaims = |mut words: Range<u32>| {
        words.any(|at| classes_of(reference.word(at)) & class::DISCLAIMER != 0)
    };
    disclaims(at..reference.length.min(at + REACH)) && !disclaims(at.saturating_sub(REACH)..at)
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
        let net =
            candidate.points - EACH_MATCH - shared as i32 * WORD - candidate.inner_cuts * INNER_CUT;
        let points = (net * 32).max(candidate.points + 4 * EACH_MATCH).max(1);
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

/// The least edited common licence that starts where an edited rare one does.
fn common_rival(winner: &Candidate, candidates: &[Candidate]) -> Option<Alignment> {
    let (own, input) = (winner.alignment.reference(), winner.alignment.input());
    if own.rank.is_some() || own.form != Form::Text || winner.alignment.gaps().next().is_none() {
        return None;
    }
    let spans = |rival: &&Candidate| {
        let other = rival.alignment.input();
        rival.alignment.reference().rank.is_some()
            && other.start.abs_diff(input.start) <= FEWEST_WORDS
            && other.end <= input.end + FEWEST_WORDS
    };
    let unexplained = |rival: &Candidate| rival.alignment.input().len() as i32 * WORD - rival.fit;
    candidates
        .iter()
        .filter(spans)
        .max_by_key(|rival| rival.points - 3 * unexplained(rival))
        .map(|rival| rival.alignment.clone())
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
