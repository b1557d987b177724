//! askalono's word on a match.

use askalono::TextData;
use foldhash::HashMap;

use super::align::{Alignment, Gap};
use crate::db::index::ReferenceId;
use crate::db::lexicon::spelling;
use crate::db::token::{UNKNOWN_WORD, WordId};

/// A short licence with a long rider in it scores about 0.65. Texts that only share stock phrases score less.
const LOWEST_SCORE: f32 = 0.6;
/// The most words that count as a name in a placeholder.
const LONGEST_FILLING: usize = 12;

#[derive(Default)]
pub struct Scores {
    known: HashMap<(ReferenceId, u32, u32, Vec<WordId>), f32>,
}

impl Scores {
    pub fn confirm(&mut self, words: &[WordId], alignment: &Alignment) -> Option<f32> {
        let (input, part) = (alignment.input(), alignment.part());
        let found = &words[input.start as usize..input.end as usize];
        let score = *self
            .known
            .entry((alignment.reference, part.start, part.end, found.to_vec()))
            .or_insert_with(|| {
                let reference = alignment.reference();
                // A title that is left out, or a copyright line with another name, is no difference.
                let is_free = |gap: &Gap| {
                    !gap.removed.is_empty()
                        && gap.added.len() <= LONGEST_FILLING
                        && gap.removed.clone().all(|at| reference.is_optional(at))
                };
                let free: Vec<_> = alignment.gaps().filter(is_free).collect();
                let found = input.filter(|at| !free.iter().any(|gap| gap.added.contains(at)));
                let expected = part.filter(|at| !free.iter().any(|gap| gap.removed.contains(at)));
                let (found, expected) =
                    (found.map(|at| words[at as usize]), expected.map(|at| reference.word(at)));
                let data = text_data(found.clone());
                // Preparing a text is most of askalono's work, and equal words need it only once.
                if found.eq(expected.clone()) {
                    data.match_score(&data)
                } else {
                    data.match_score(&text_data(expected))
                }
            });
        (score >= LOWEST_SCORE).then_some(score)
    }
}

/// askalono drops a first line that holds "copyright", and ours is one line, so that word is respelt.
fn text_data(words: impl Iterator<Item = WordId>) -> TextData {
    let spelt =
        words.map(|word| if word == UNKNOWN_WORD { "unlistedword" } else { spelling(word) });
    TextData::new(&spelt.collect::<Vec<_>>().join(" ").replace("copyright", "copyrite"))
}
