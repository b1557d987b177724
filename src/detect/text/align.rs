//! Which words of the input are which words of a reference.

use std::ops::Range;

use crate::db::index::{Reference, ReferenceId};
use crate::db::token::WordId;
use crate::detect::claim::Fit;

/// A longer gap is a passage that was replaced, and its little words match only by chance.
const LONGEST_FILLED_GAP: usize = 40;
/// How far past the outermost seeds single words are compared.
const END_REACH: u32 = 12;
/// A text that lacks no more than this at an end is whole.
const SLACK: u32 = 3;

#[derive(Clone, Copy, Debug, Default)]
pub struct Run {
    pub input: u32,
    pub at: u32,
    pub length: u32,
}

impl Run {
    pub fn input_end(self) -> u32 {
        self.input + self.length
    }

    pub fn at_end(self) -> u32 {
        self.at + self.length
    }

    /// Whether the run holds the `words` words before this place in the input and in the reference.
    pub fn leads_to(self, input: u32, at: u32, words: u32) -> bool {
        let offset = input.wrapping_sub(self.input);
        offset == at.wrapping_sub(self.at) && (words..=self.length).contains(&offset)
    }
}

/// What lies between two runs: words of the input, words of the reference, or both.
#[derive(Clone, Debug)]
pub struct Gap {
    pub added: Range<u32>,
    pub removed: Range<u32>,
}

#[derive(Clone, Debug)]
pub struct Alignment {
    pub reference: ReferenceId,
    /// Never empty, and rising in both texts.
    pub runs: Vec<Run>,
}

impl Alignment {
    pub fn reference(&self) -> &'static Reference {
        Reference::get(self.reference)
    }

    pub fn input(&self) -> Range<u32> {
        self.runs[0].input..self.runs[self.runs.len() - 1].input_end()
    }

    /// The part of the reference that the input aligns with.
    pub fn part(&self) -> Range<u32> {
        self.runs[0].at..self.runs[self.runs.len() - 1].at_end()
    }

    pub fn matched(&self) -> u32 {
        self.runs.iter().map(|run| run.length).sum()
    }

    pub fn matched_required(&self) -> u32 {
        self.runs.iter().map(|run| self.reference().count_required(run.at..run.at_end())).sum()
    }

    /// Whether the words are mostly those of an appendix, which shows how to write a header.
    pub fn is_sample_notice(&self) -> bool {
        let required = self.matched_required();
        required * 4 < self.matched() && required * 2 < self.reference().required
    }

    /// Whether the input has the licence's own title.
    pub fn has_title(&self) -> bool {
        let words = self.runs.iter().flat_map(|run| run.at..run.at_end());
        self.reference().has_title() && words.take(2).eq(0..2)
    }

    pub fn gaps(&self) -> impl Iterator<Item = Gap> {
        let gaps = self.runs.windows(2).map(|pair| Gap {
            added: pair[0].input_end()..pair[1].input,
            removed: pair[0].at_end()..pair[1].at,
        });
        gaps.filter(|gap| !gap.added.is_empty() || !gap.removed.is_empty())
    }

    /// How many required words are missing at the start and at the end.
    pub fn missing(&self) -> [u32; 2] {
        let (reference, part) = (self.reference(), self.part());
        let before = reference.count_required(0..part.start);
        [before, reference.required - before - reference.count_required(part)]
    }

    pub fn fit(&self, score: f32) -> Fit {
        if self.is_sample_notice()
            && let Some(header) = self.reference().header()
        {
            let coverage = (self.matched() as f32 / header.required as f32).min(1.0);
            return Fit {
                score,
                coverage,
                truncated: coverage < 0.9,
                matched_words: self.matched(),
            };
        }
        let coverage = self.matched_required() as f32 / self.reference().required.max(1) as f32;
        let truncated = self.missing().iter().any(|&words| words > SLACK);
        Fit { score, coverage, truncated, matched_words: self.matched() }
    }

    /// An inserted sentence that starts like the one after it can be aligned in several ways. This picks
    /// the way in which the insertion starts where `starts_sentence` says so.
    pub fn keep_sentences_whole(
        &mut self,
        words: &[WordId],
        starts_sentence: impl Fn(u32) -> bool,
    ) {
        for number in 1..self.runs.len() {
            let (before, after) = (self.runs[number - 1], self.runs[number]);
            let (start, end) = (before.input_end(), after.input);
            if before.at_end() != after.at || start == end {
                continue;
            }
            let repeats = |&back: &u32| {
                back == 0 || words[(start - back) as usize] == words[(end - back) as usize]
            };
            let mut shifts = (0..before.length).take_while(repeats);
            let back = shifts
                .find(|back| starts_sentence(start - back) && starts_sentence(end - back))
                .unwrap_or(0);
            self.runs[number - 1].length -= back;
            self.runs[number] =
                Run { input: end - back, at: after.at - back, length: after.length + back };
        }
    }

    pub fn shift(&mut self, words: u32) {
        self.runs.iter_mut().for_each(|run| run.input += words);
    }

    /// Matches the words that stand too near an edit to be in a seed.
    pub fn fill_gaps(&mut self, words: &[WordId]) {
        let mut filled = Vec::new();
        for gap in self.gaps().filter(|gap| !gap.added.is_empty() && !gap.removed.is_empty()) {
            let longer = gap.added.len().max(gap.removed.len());
            if longer <= LONGEST_FILLED_GAP {
                let common = common_words(
                    words,
                    self.reference(),
                    gap.added.clone().collect(),
                    gap.removed.collect(),
                );
                if longer <= 6 || common.len() * 3 >= longer {
                    filled.extend(common);
                }
            }
        }
        self.add(filled);
    }

    /// Goes on past the first and last run, within `limits`, for as long as more words agree than differ.
    pub fn extend_ends(&mut self, words: &[WordId], limits: Range<u32>) {
        let (reference, input, part) = (self.reference(), self.input(), self.part());
        let reach = END_REACH as usize;
        let backward = (
            (limits.start..input.start).rev().take(2 * reach).collect(),
            (0..part.start).rev().take(reach).collect(),
        );
        let forward = (
            (input.end..limits.end).take(2 * reach).collect(),
            (part.end..reference.length).take(reach).collect(),
        );
        let ends = [
            (backward, input.start.wrapping_sub(1), part.start.wrapping_sub(1)),
            (forward, input.end, part.end),
        ];
        for ((inputs, places), first_input, first_at) in ends {
            let mut common = common_words(words, reference, inputs, places);
            let gain = |count: usize| {
                let last = common[count - 1];
                let spanned =
                    last.input.abs_diff(first_input).max(last.at.abs_diff(first_at)) as i32 + 1;
                // Reaching the reference's own end shows that the words between are edits, not other text.
                let completes = count > 1 && (last.at == 0 || last.at + 1 == reference.length);
                3 * count as i32 - spanned - 1 + if completes { 4 } else { 0 }
            };
            let kept = (1..=common.len())
                .filter(|&count| gain(count) > 0)
                .max_by_key(|&count| gain(count));
            common.truncate(kept.unwrap_or(0));
            self.add(common);
        }
    }

    fn add(&mut self, runs: Vec<Run>) {
        if !runs.is_empty() {
            self.runs.extend(runs);
            self.runs.sort_unstable_by_key(|run| run.input);
        }
    }
}

/// The longest common subsequence of two short lists of places, taking the earliest where there is a choice.
fn common_words(
    words: &[WordId],
    reference: &Reference,
    inputs: Vec<u32>,
    places: Vec<u32>,
) -> Vec<Run> {
    let same = |i: usize, j: usize| words[inputs[i] as usize] == reference.word(places[j]);
    let width = places.len() + 1;
    let mut longest = vec![0u8; (inputs.len() + 1) * width];
    for i in (0..inputs.len()).rev() {
        for j in (0..places.len()).rev() {
            let cell = i * width + j;
            longest[cell] = if same(i, j) {
                longest[cell + width + 1] + 1
            } else {
                longest[cell + width].max(longest[cell + 1])
            };
        }
    }
    let (mut i, mut j, mut common) = (0, 0, Vec::new());
    while i < inputs.len() && j < places.len() {
        if same(i, j) {
            common.push(Run { input: inputs[i], at: places[j], length: 1 });
            (i, j) = (i + 1, j + 1);
        } else if longest[(i + 1) * width + j] > longest[i * width + j + 1] {
            i += 1;
        } else {
            j += 1;
        }
    }
    common
}
