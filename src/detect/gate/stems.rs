//! Finds a set of strings in folded text.
//!
//! A SIMD search is quick for a few strings, but with many it raises false alarms all the time. So
//! it gets only the short ones. A long one covers one of every fourth place with five of its bytes,
//! and is found by looking those up.

use std::ops::Range;

use aho_corasick::{AhoCorasick, MatchKind, packed};
use foldhash::HashMap;

const GRAM: usize = 5;
const STRIDE: usize = 4;
const SHORTEST_LONG: usize = GRAM + STRIDE - 1;
const FILTER_BITS: u32 = 15;

pub struct Stems {
    folded: Vec<Vec<u8>>,
    short: Searcher,
    /// The number of each string that `short` knows.
    short_numbers: Vec<usize>,
    /// For each gram, the long strings that have it, and where.
    grams: HashMap<u64, Vec<(usize, usize)>>,
    filter: Box<[bool; 1 << FILTER_BITS]>,
}

enum Searcher {
    Simd(packed::Searcher),
    /// For processors on which the SIMD search cannot be built.
    Portable(AhoCorasick),
}

/// Lower case, with line ends and tabs as spaces. A few marks become others, in stems and text alike.
pub fn fold(byte: u8) -> u8 {
    byte.max(b' ') | 0x20
}

fn gram(bytes: [u8; 8]) -> u64 {
    u64::from_le_bytes(bytes) << (8 * (8 - GRAM))
}

fn slot(gram: u64) -> usize {
    (gram.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - FILTER_BITS)) as usize
}

impl Stems {
    pub fn new(stems: &[&str]) -> Self {
        let folded: Vec<Vec<u8>> =
            stems.iter().map(|stem| stem.bytes().map(fold).collect()).collect();
        let (short_numbers, long): (Vec<_>, Vec<_>) =
            (0..stems.len()).partition(|&number| stems[number].len() < SHORTEST_LONG);
        let (mut grams, mut filter) =
            (HashMap::<_, Vec<_>>::default(), Box::new([false; 1 << FILTER_BITS]));
        for (number, offset) in
            long.into_iter().flat_map(|number| (0..STRIDE).map(move |offset| (number, offset)))
        {
            let key = gram(std::array::from_fn(|at| folded[number][offset + at.min(GRAM - 1)]));
            grams.entry(key).or_default().push((number, offset));
            filter[slot(key)] = true;
        }
        let short = || short_numbers.iter().map(|&number| &folded[number]);
        let simd =
            packed::Config::new().heuristic_pattern_limits(false).builder().extend(short()).build();
        let short = simd.map(Searcher::Simd).unwrap_or_else(|| {
            let portable =
                AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(short());
            Searcher::Portable(portable.expect("a few short stems always fit an automaton"))
        });
        Self { folded, short, short_numbers, grams, filter }
    }

    /// Adds the place and number of each string that starts in the first `length` bytes, in no order.
    /// `text` must go on past those for the longest string.
    pub fn find(&self, text: &[u8], length: usize, found: &mut Vec<(Range<usize>, usize)>) {
        let mut from = 0;
        while let Some(next) = self.short.find(text, from).filter(|next| next.start() < length) {
            found.push((next.range(), self.short_numbers[next.pattern().as_usize()]));
            from = next.start() + 1;
        }
        // Four lookups share one branch.
        for start in (0..length + STRIDE).step_by(4 * STRIDE) {
            let Some(bytes) = text[start..].first_chunk::<{ 3 * STRIDE + 8 }>() else { break };
            let keys: [u64; 4] = std::array::from_fn(|at| {
                bytes[at * STRIDE..].first_chunk().map_or(0, |bytes| gram(*bytes))
            });
            if keys.iter().fold(false, |any, &key| any | self.filter[slot(key)]) {
                for (at, key) in
                    (start..).step_by(STRIDE).zip(keys).filter(|&(_, key)| self.filter[slot(key)])
                {
                    found.extend(
                        self.confirm(text, at, key).filter(|(place, _)| place.start < length),
                    );
                }
            }
        }
    }

    fn confirm(
        &self,
        text: &[u8],
        at: usize,
        gram: u64,
    ) -> impl Iterator<Item = (Range<usize>, usize)> {
        self.grams.get(&gram).into_iter().flatten().filter_map(move |&(number, offset)| {
            let (start, stem) = (at.checked_sub(offset)?, &self.folded[number]);
            text[start..].starts_with(stem).then_some((start..start + stem.len(), number))
        })
    }
}

impl Searcher {
    fn find(&self, text: &[u8], from: usize) -> Option<aho_corasick::Match> {
        match self {
            Self::Simd(searcher) => searcher.find_in(text, (from..text.len()).into()),
            Self::Portable(automaton) => {
                automaton.find(aho_corasick::Input::new(text).span(from..text.len()))
            }
        }
    }
}
