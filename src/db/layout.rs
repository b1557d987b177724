//! How the compiled tables are keyed. The build script writes them and the detector reads them, both
//! through this file. Every table is an array of little-endian integers, and 0 marks an empty slot.

use super::token::WordId;

/// The number of words in a seed.
pub const GRAM: usize = 4;
/// Set on a reference word that a copy may leave out: a title, a copyright line, a placeholder or an appendix.
pub const OPTIONAL: WordId = 1 << 15;
/// Set, with `OPTIONAL`, on the words of a copyright line or placeholder. They differ from copy to copy, so no seed holds them.
pub const VARIABLE: WordId = 1 << 14;

pub const WORD_BITS: u32 = 15;
pub const GRAM_BITS: u32 = 19;
pub const POSTING_BITS: u32 = 21;
pub const EDGE_BITS: u32 = 15;
pub const FEATURE_BITS: u32 = 16;
pub const PROSE_BITS: u32 = 16;
/// The number of bytes, from the start of a word, that the prose filter knows.
pub const PROSE_BYTES: usize = 16;

/// The roots of the two tries that share the edge table.
pub const PHRASE_ROOT: u16 = 1;
pub const NAME_ROOT: u16 = 2;

fn mix(key: u64) -> u64 {
    let product = u128::from(key) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}

pub fn first_slot(key: u64, bits: u32) -> usize {
    mix(key) as usize & ((1 << bits) - 1)
}

/// The slots to try for a key, in order.
pub fn slots(key: u64, bits: u32) -> impl Iterator<Item = usize> {
    let mask = (1 << bits) - 1;
    (first_slot(key, bits)..).map(move |slot| slot & mask)
}

/// The key of a word. Its slot holds the key with the word's id in the low 16 bits.
pub fn word_key(word: &[u8]) -> u64 {
    let packed = word
        .chunks(8)
        .map(|chunk| chunk.iter().fold(0, |packed, &byte| packed << 8 | u64::from(byte)));
    packed.fold(0, |hash, chunk| mix(hash ^ chunk)) << 16 | 1 << 63
}

/// A stem of up to eight bytes as a number. No stem gives 0.
pub fn stem_key(stem: &[u8]) -> u64 {
    stem.iter().fold(0, |packed, &byte| packed << 8 | u64::from(byte))
}

/// Stands for a class of words where a stem would.
pub fn class_key(bit: u128) -> u64 {
    u64::MAX - u64::from(bit.trailing_zeros())
}

/// The key of one or two stems for the classifier. Its slot holds the key with a row in the low 16 bits.
pub fn feature_key(first: u64, second: u64) -> u64 {
    mix(mix(first) ^ second) << 16 | 1 << 63
}

pub fn gram_key(words: &[WordId]) -> u64 {
    words.iter().fold(0, |key, &word| key << 16 | u64::from(word))
}

/// The high bits of a seed's slot, which turn away most other seeds without a look at the postings.
pub fn gram_check(key: u64) -> u32 {
    ((mix(key) >> 32) as u32) << POSTING_BITS
}

/// The key of a step in a trie. Its slot holds the key with the next node in the low 16 bits.
pub fn edge_key(node: u16, word: WordId) -> u64 {
    u64::from(node) << 32 | u64::from(word) << 16
}

/// The slot of the prose filter for these bytes in any case, and the bits that they set in it.
pub fn prose_probe(bytes: [u8; PROSE_BYTES]) -> (usize, u64) {
    let folded = u128::from_le_bytes(bytes) | u128::from_le_bytes([0x20; PROSE_BYTES]);
    let product = u128::from(folded as u64 ^ 0x9e37_79b9_7f4a_7c15)
        * u128::from((folded >> 64) as u64 ^ 0xd6e8_feb8_6659_fd93);
    let hash = (product >> 64) as u64 ^ product as u64;
    (
        (hash >> (64 - PROSE_BITS)) as usize,
        1 << (hash & 63) | 1 << (hash >> 6 & 63) | 1 << (hash >> 12 & 63),
    )
}

/// Spells the addresses of one page in one way.
pub fn url_key(url: &str) -> String {
    let url = url.to_ascii_lowercase();
    let url = url.split_once(':').and_then(|(_, rest)| rest.strip_prefix("//")).unwrap_or(&url);
    let mut url = url
        .strip_prefix("www.")
        .unwrap_or(url)
        .split(['#', '?'])
        .next()
        .unwrap_or(url)
        .trim_end_matches('/');
    if let Some((page, last)) = url.rsplit_once('/')
        && ["legalcode", "deed", "index.", "88x31", "80x15"]
            .iter()
            .any(|view| last.starts_with(view))
    {
        url = page;
    }
    for ending in [".html", ".htm", ".txt", ".php", ".md", ".pdf", ".en", "-standalone"] {
        url = url.strip_suffix(ending).unwrap_or(url);
    }
    url.to_owned()
}
