//! askalono's word on a match.

use std::sync::LazyLock;

use askalono::TextData;

use super::align::{Alignment, Gap};
use super::memory::Memory;
use crate::db::lexicon::spelling;
use crate::db::token::{UNKNOWN_WORD, WordId};
use crate::detect::claim::Fit;

/// A short licence with a long rider in it scores about 0.65. Texts that only share stock phrases score less.
const LOWEST_SCORE: f32 = 0.6;
/// The most words that count as a name in a placeholder.
const LONGEST_FILLING: usize = 12;

static SCORES: LazyLock<Memory<f32>> = LazyLock::new(Memory::default);

/// `None` unless askalono confirms the alignment.
pub fn fit(words: &[WordId], alignment: &Alignment) -> Option<Fit> {
    let reference = alignment.reference();
    // A title that is left out, or a copyright line with another name, is no difference.
    let is_free = |gap: &Gap| {
        !gap.removed.is_empty()
            && gap.added.len() <= LONGEST_FILLING
            && gap.removed.clone().all(|at| reference.is_optional(at))
    };
    let free: Vec<_> = alignment.gaps().filter(is_free).collect();
    let found = alignment.input().filter(|at| !free.iter().any(|gap| gap.added.contains(at)));
    let found: Vec<_> = found.map(|at| words[at as usize]).collect();
    let expected = alignment.part().filter(|at| !free.iter().any(|gap| gap.removed.contains(at)));
    let expected: Vec<_> = expected.map(|at| reference.word(at)).collect();
    let score = SCORES.recall(&[&found[..], &[WordId::MAX], &expected].concat(), || {
        let data = text_data(&found);
        // Preparing a text is most of askalono's work, and equal words need it only once.
        if found == expected {
            data.match_score(&data)
        } else {
            data.match_score(&text_data(&expected))
        }
    });
    (score >= LOWEST_SCORE).then(|| alignment.fit(score))
}

/// askalono drops a first line that holds "copyright", and ours is one line, so that word is respelt.
fn text_data(words: &[WordId]) -> TextData {
    let spelt = words
        .iter()
        .map(|&word| if word == UNKNOWN_WORD { "unlistedword" } else { spelling(word) });
    TextData::new(&spelt.collect::<Vec<_>>().join(" ").replace("copyright", "copyrite"))
}
