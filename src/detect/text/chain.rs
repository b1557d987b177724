//! Grows seeds into runs of equal words, and chains the runs of each reference into candidates.

use super::align::{Alignment, Run};
use super::{FEWEST_WORDS, LONGEST_INSERTION};
use crate::db::index::{Places, REFERENCES, Reference, ReferenceId};
use crate::db::layout::GRAM;
use crate::db::token::WordId;

/// How many earlier runs a run may be chained to.
const LOOK_BACK: usize = 40;
/// Inside a run this long, the stock phrases of other references are not worth a lookup at every word.
const LONG_RUN: u32 = 20;
const STRIDE: usize = 4;
/// The shortest run that every stride finds. Shorter ones are matched when the gaps are filled.
const SHORTEST_RIVAL_RUN: u32 = (GRAM + STRIDE - 1) as u32;

pub fn candidates(words: &[WordId], places: &[Places]) -> Vec<Alignment> {
    let mut runs = runs(words, places);
    runs.sort_unstable_by_key(|(reference, run)| (*reference, run.input, run.at));
    let mut candidates = Vec::new();
    for same in runs.chunk_by(|a, b| a.0 == b.0) {
        let reference = same[0].0;
        let fewest = FEWEST_WORDS.min(Reference::get(reference).required) * 3 / 4;
        if same.iter().map(|(_, run)| run.length).sum::<u32>() >= fewest {
            let runs: Vec<_> = same.iter().map(|(_, run)| *run).collect();
            let alignments = chains(&runs).into_iter().map(|runs| Alignment { reference, runs });
            candidates.extend(alignments.filter(|alignment| alignment.matched() >= fewest));
        }
    }
    candidates
}

fn runs(words: &[WordId], places: &[Places]) -> Vec<(ReferenceId, Run)> {
    let mut runs = Vec::new();
    let mut furthest = vec![Run::default(); REFERENCES.len()];
    let mut fresh = Vec::new();
    let (mut input, mut step, mut explained_to) = (0, 1, 0);
    while let Some(places) = places.get(input) {
        fresh.clear();
        fresh.extend(places.iter().filter(|&(id, at)| {
            !furthest[usize::from(id)].leads_to(input as u32, at, step as u32)
        }));
        fresh.iter().for_each(|&(id, at)| Reference::get(id).prefetch(at));
        for &(id, at) in &fresh {
            let reference = Reference::get(id);
            let earlier = words[..input].iter().rev().zip((0..at).rev()).take(step);
            let back = earlier.take_while(|&(&word, at)| reference.has_fixed(at, word)).count();
            if back == step {
                // The last lookup found this run.
                continue;
            }
            let rest = words[input + GRAM..].iter().zip(at + GRAM as u32..);
            let ahead =
                GRAM + rest.take_while(|&(&word, at)| reference.has_fixed(at, word)).count();
            let run = Run {
                input: (input - back) as u32,
                at: at - back as u32,
                length: (back + ahead) as u32,
            };
            // Long licences repeat their own phrases, and those echoes would crowd out the true runs.
            let outer = &mut furthest[usize::from(id)];
            if run.input_end() > outer.input_end() {
                *outer = run;
            } else if run.length * 2 < outer.length {
                continue;
            }
            if run.length >= LONG_RUN {
                explained_to = explained_to.max(input + ahead);
            }
            if run.length >= SHORTEST_RIVAL_RUN || step == 1 {
                runs.push((id, run));
            }
        }
        step = if input + STRIDE + GRAM <= explained_to { STRIDE } else { 1 };
        input += step;
    }
    runs
}

/// In sixteenths of a word. A long gap is one edit, so it costs little more than a middling one.
fn gap_cost(words: u32) -> i64 {
    i64::from(words.min(20) * 8 + words.saturating_sub(20))
}

/// `next` without the words that `previous` has already matched, if it can follow.
fn following(previous: Run, next: Run) -> Option<Run> {
    let overlap = previous
        .input_end()
        .saturating_sub(next.input)
        .max(previous.at_end().saturating_sub(next.at));
    let next = (overlap < next.length).then(|| Run {
        input: next.input + overlap,
        at: next.at + overlap,
        length: next.length - overlap,
    })?;
    (next.input - previous.input_end() <= LONGEST_INSERTION).then_some(next)
}

/// Splits the runs into chains, the best first.
fn chains(runs: &[Run]) -> Vec<Vec<Run>> {
    if runs.len() == 1 {
        return vec![runs.to_vec()];
    }
    let mut best: Vec<(i64, Option<usize>)> = Vec::with_capacity(runs.len());
    for (number, &run) in runs.iter().enumerate() {
        let joined = (number.saturating_sub(LOOK_BACK)..number).filter_map(|earlier| {
            let (previous, next) = (runs[earlier], following(runs[earlier], run)?);
            let gap =
                gap_cost(next.input - previous.input_end()) + gap_cost(next.at - previous.at_end());
            Some((best[earlier].0 + i64::from(next.length) * 16 - gap, Some(earlier)))
        });
        best.push(joined.fold((i64::from(run.length) * 16, None), std::cmp::max));
    }
    let mut ends: Vec<_> = (0..runs.len()).collect();
    ends.sort_by_key(|&end| -best[end].0);
    let mut used = vec![false; runs.len()];
    let mut chains = Vec::new();
    for end in ends {
        let backward = std::iter::successors(Some(end), |&run| best[run].1);
        let members: Vec<_> =
            backward.take_while(|&run| !std::mem::replace(&mut used[run], true)).collect();
        let mut chain: Vec<Run> = Vec::with_capacity(members.len());
        for &member in members.iter().rev() {
            chain.extend(
                chain.last().map_or(Some(runs[member]), |&last| following(last, runs[member])),
            );
        }
        if !chain.is_empty() {
            chains.push(chain);
        }
    }
    chains
}
