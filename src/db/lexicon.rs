//! Words, and the classes that `license-db/` puts words and phrases in.

use prefetch_index::prefetch_index;

use super::layout::{self, EDGE_BITS, NAME_ROOT, PHRASE_ROOT, WORD_BITS};
use super::table::{self, table};
use super::token::{self, Token, UNKNOWN_WORD, WordId};

include!(concat!(env!("OUT_DIR"), "/vocabulary.rs"));

static WORDS: &[[u8; 8]] = table!("words.bin");
static SPELLINGS: &str = include_str!(concat!(env!("OUT_DIR"), "/spellings.txt"));
static SPELLING_ENDS: &[[u8; 4]] = table!("spelling_ends.bin");
static FIRST_STEPS: &[[u8; 2]] = table!("first_steps.bin");
static EDGES: &[[u8; 8]] = table!("edges.bin");
static NODES: &[[u8; 16]] = table!("nodes.bin");

/// A set of the constants in `class`.
pub type Classes = u128;

/// The words of a text, with their ids.
pub fn tokens(text: &[u8]) -> Vec<Token> {
    // The ids are looked up last, when their slots have been fetched.
    const PENDING: WordId = WordId::MAX;
    let id = |key| table::find(WORDS, WORD_BITS, key).unwrap_or(UNKNOWN_WORD);
    let (mut tokens, mut keys) =
        (Vec::with_capacity(text.len() / 5), Vec::with_capacity(text.len() / 5));
    let mut note = |word: &[u8], is_guess| {
        let key = layout::word_key(word);
        if is_guess {
            return id(key);
        }
        prefetch_index(WORDS, layout::first_slot(key, WORD_BITS));
        keys.push(key);
        PENDING
    };
    token::tokenize(text, &mut note, &mut tokens);
    for (token, key) in tokens.iter_mut().filter(|token| token.id == PENDING).zip(keys) {
        token.id = id(key);
    }
    tokens
}

pub fn spelling(word: WordId) -> &'static str {
    let end = |word: WordId| u32::from_le_bytes(SPELLING_ENDS[usize::from(word)]) as usize;
    &SPELLINGS[end(word.saturating_sub(1))..end(word)]
}

/// A place in the trie of phrases or in that of names, reached by some words.
#[derive(Clone, Copy)]
pub struct Phrase(u16);

impl Phrase {
    pub const START: Self = Self(PHRASE_ROOT);
    pub(super) const NAME_START: Self = Self(NAME_ROOT);

    /// False if no phrase goes on with this word.
    #[inline]
    pub fn extend(&mut self, word: WordId) -> bool {
        let next = match self.0 {
            // Most lookups end at their first word, so those steps are not hashed.
            PHRASE_ROOT | NAME_ROOT => u16::from_le_bytes(
                FIRST_STEPS[usize::from(word) * 2 + usize::from(self.0 - PHRASE_ROOT)],
            ),
            node => table::find(EDGES, EDGE_BITS, layout::edge_key(node, word)).unwrap_or(0),
        };
        self.0 = next;
        next != 0
    }

    /// Fetches what `classes` and `extend(next)` will read.
    pub fn prefetch(self, next: WordId) {
        prefetch_index(NODES, usize::from(self.0));
        prefetch_index(EDGES, layout::first_slot(layout::edge_key(self.0, next), EDGE_BITS));
    }

    /// In the trie of names, this is a name's number.
    pub fn classes(self) -> Classes {
        Classes::from_le_bytes(NODES[usize::from(self.0)])
    }
}

/// The classes of the first word, of the first two words and so on, for as long as a phrase may go on.
pub fn phrases(words: impl Iterator<Item = WordId>) -> impl Iterator<Item = Classes> {
    words.scan(Phrase::START, |phrase, word| phrase.extend(word).then(|| phrase.classes()))
}

pub fn classes_of(word: WordId) -> Classes {
    let mut phrase = Phrase::START;
    phrase.extend(word);
    phrase.classes()
}
