//! Words, and the classes that `license-db/` puts words and phrases in.

use super::layout::{self, EDGE_BITS, PHRASE_ROOT, WORD_BITS};
use super::table::{self, table};
use super::token::{UNKNOWN_WORD, WordId};

include!(concat!(env!("OUT_DIR"), "/vocabulary.rs"));

static WORDS: &[[u8; 8]] = table!("words.bin");
static SPELLINGS: &str = include_str!(concat!(env!("OUT_DIR"), "/spellings.txt"));
static SPELLING_ENDS: &[[u8; 4]] = table!("spelling_ends.bin");
static EDGES: &[[u8; 8]] = table!("edges.bin");
static NODES: &[[u8; 16]] = table!("nodes.bin");

/// A set of the constants in `class`.
pub type Classes = u128;

pub fn word_id(lower_case: &[u8]) -> WordId {
    table::find(WORDS, WORD_BITS, layout::word_key(lower_case)).unwrap_or(UNKNOWN_WORD)
}

pub fn spelling(word: WordId) -> &'static str {
    let end = |word: WordId| u32::from_le_bytes(SPELLING_ENDS[usize::from(word)]) as usize;
    &SPELLINGS[end(word.saturating_sub(1))..end(word)]
}

/// One step in a trie: the next node, and its value.
pub(super) fn step(node: u16, word: WordId) -> Option<(u16, u128)> {
    let next = table::find(EDGES, EDGE_BITS, layout::edge_key(node, word))?;
    Some((next, u128::from_le_bytes(NODES[usize::from(next)])))
}

/// The classes of the first word, of the first two words and so on, for as long as a phrase may go on.
pub fn phrases(words: impl Iterator<Item = WordId>) -> impl Iterator<Item = Classes> {
    words.scan(PHRASE_ROOT, |node, word| {
        let (next, classes) = step(*node, word)?;
        *node = next;
        Some(classes)
    })
}

pub fn classes_of(word: WordId) -> Classes {
    step(PHRASE_ROOT, word).map_or(0, |(_, classes)| classes)
}
