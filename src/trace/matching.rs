//! Finds the runs of a file's fingerprints that an index has in the same order, and weighs them.
//!
//! The weights and the threshold were measured with bench/copies.py.

use std::ops::RangeInclusive;

use foldhash::HashSet;

use super::index::{self, Entry, Fault, Index, MOST_PLACES, NUMBERS_BETWEEN_FILES};
use crate::detect::fingerprint::{self, Fingerprint};

/// A run goes on past an edit that costs it fewer fingerprints than this, on either side.
const LONGEST_STEP: u32 = 8;
const _: () = assert!(LONGEST_STEP <= NUMBERS_BETWEEN_FILES);

/// What a run must weigh to be a copy.
const LEAST_WEIGHT: u32 = 420;
/// The same for a run that has neither the origin's names nor any flow of control.
const LEAST_WEIGHT_OF_BARE_SHAPE: u32 = 700;
/// The most tokens that one fingerprint speaks for, which is how far apart two can lie in a copy.
const MOST_TOKENS: u32 = 14;
/// What a run loses at each place where the two sides are out of step. Idioms agree only in patches.
const EDIT_COST: u32 = 50;

/// A fingerprint of the file that the index has too.
#[derive(Clone, Copy)]
struct Hit {
    /// Its position among the file's fingerprints.
    ours: u32,
    /// Its number in the index.
    theirs: u32,
    is_spelt_alike: bool,
    /// The index has it in more places than it keeps.
    is_common: bool,
    /// The hit before it in its run.
    before: Option<u32>,
}

pub struct Match {
    /// Positions among the file's fingerprints.
    pub ours: RangeInclusive<u32>,
    /// Numbers in the index.
    pub theirs: RangeInclusive<u32>,
    pub hits: u32,
    pub weight: u32,
    /// Most of it agrees only in its shape.
    pub is_renamed: bool,
    /// A hash of the shapes that agree.
    pub identity: u64,
}

impl Hit {
    /// What each of its tokens weighs. Declarations and rows of calls look alike in any program once their names
    /// are gone, and the flow of control does not.
    fn weight(self, has_control: bool) -> u32 {
        let weight = match (self.is_spelt_alike, has_control) {
            (true, true) => 12,
            (true, false) => 9,
            (false, true) => 9,
            (false, false) => 4,
        };
        if self.is_common { weight / 2 } else { weight }
    }
}

impl Match {
    /// How much of the longer side agrees.
    pub fn share(&self) -> f32 {
        self.hits as f32 / length(&self.ours).max(length(&self.theirs)) as f32
    }
}

fn length(range: &RangeInclusive<u32>) -> u32 {
    range.end() - range.start() + 1
}

/// Matches may overlap, where the index holds the same code twice.
pub fn matches(fingerprints: &[Fingerprint], index: &Index) -> Result<Vec<Match>, Fault> {
    let found = index.look_up(fingerprints)?;
    let (mut hits, mut matches) = (Vec::<Hit>::new(), Vec::new());
    // The last hit of each run that may still go on.
    let mut open: Vec<u32> = Vec::new();
    for ((ours, fingerprint), mut entries) in (0..).zip(fingerprints).zip(found) {
        if entries.len() > MOST_PLACES {
            entries = index::having(entries, Entry::spelling, fingerprint.spelling);
        }
        let is_over = |last: &mut u32| ours - hits[*last as usize].ours > LONGEST_STEP;
        matches
            .extend(open.extract_if(.., is_over).filter_map(|it| weigh(it, &hits, fingerprints)));
        for entry in entries.iter().take(MOST_PLACES).map(Entry::read) {
            let (theirs, next) = (entry.number(), hits.len() as u32);
            let before = match nearest(&mut open, &hits, ours, theirs) {
                Some(last) => Some(std::mem::replace(last, next)),
                None => {
                    open.push(next);
                    None
                }
            };
            let is_spelt_alike = entry.spelling() == fingerprint.spelling;
            let is_common = entries.len() > MOST_PLACES;
            hits.push(Hit { ours, theirs, is_spelt_alike, is_common, before });
        }
    }
    matches.extend(open.into_iter().filter_map(|last| weigh(last, &hits, fingerprints)));
    Ok(matches)
}

/// The open run that a hit continues best.
fn nearest<'a>(open: &'a mut [u32], hits: &[Hit], ours: u32, theirs: u32) -> Option<&'a mut u32> {
    let continued = open.iter_mut().filter_map(|last| {
        let hit = hits[*last as usize];
        let steps = [ours - hit.ours, theirs.checked_sub(hit.theirs)?];
        let is_near = steps.iter().all(|step| (1..=LONGEST_STEP).contains(step));
        is_near.then_some(((steps[0].abs_diff(steps[1]), steps[0]), last))
    });
    continued.min_by_key(|(distance, _)| *distance).map(|(_, last)| last)
}

/// The run that ends with the hit `last`, if it is a copy.
fn weigh(last: u32, hits: &[Hit], fingerprints: &[Fingerprint]) -> Option<Match> {
    let last = hits[last as usize];
    // Fewer than three hits are chance, and most runs end here.
    hits[last.before? as usize].before?;
    let run = std::iter::successors(Some(last), |hit| Some(hits[hit.before? as usize]));
    let (mut weight, mut identity, mut count, mut spelt_alike) = (0u32, 0, 0, 0);
    let (mut first, mut next_position, mut edits) = (last, u32::MAX, 0);
    let (mut seen, mut any_control) = (HashSet::default(), false);
    for hit in run {
        let Fingerprint { shape, spelling, has_control, position, .. } =
            fingerprints[hit.ours as usize];
        // What repeats itself, such as a row of like checks, counts once.
        if seen.insert((shape, hit.is_spelt_alike.then_some(spelling))) {
            let new_tokens = (next_position - position).min(MOST_TOKENS);
            weight = weight.saturating_add(new_tokens * hit.weight(has_control));
        }
        any_control |= has_control;
        edits += u32::from(first.ours - hit.ours != first.theirs - hit.theirs);
        identity = fingerprint::mix(identity, shape);
        (count, spelt_alike) = (count + 1, spelt_alike + u32::from(hit.is_spelt_alike));
        (first, next_position) = (hit, position);
    }
    let weight = weight.saturating_sub(edits * EDIT_COST);
    let found = Match {
        ours: first.ours..=last.ours,
        theirs: first.theirs..=last.theirs,
        hits: count,
        weight,
        is_renamed: 2 * spelt_alike < count,
        identity,
    };
    let least =
        if found.is_renamed && !any_control { LEAST_WEIGHT_OF_BARE_SHAPE } else { LEAST_WEIGHT };
    (weight >= least).then_some(found)
}
