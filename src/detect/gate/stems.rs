//! Finds a set of strings in folded text.
//!
//! A SIMD search is quick for a few strings, but with many it raises false alarms all the time. So
//! it gets only the short ones. A long one covers one of every fourth place with five of its bytes,
//! and is found by looking those up.

use std::ops::Range;

use aho_corasick::{AhoCorasick, MatchKind, packed};

const GRAM: usize = 5;
const STRIDE: usize = 4;
const SHORTEST_LONG: usize = GRAM + STRIDE - 1;
const FILTER_BITS: u32 = 15;
/// There are more grams than a byte of the filter can count, so it counts in steps.
const GRAMS_PER_STEP: usize = 2;
/// So many lookups are judged together.
const GROUP: usize = 16;
/// How far the text must go on past the part that is searched.
pub const PADDING: usize = (GROUP + 2) * STRIDE;

pub struct Stems {
    folded: Vec<Vec<u8>>,
    short: Searcher,
    /// The number of each string that `short` knows.
    short_numbers: Vec<usize>,
    /// Sorted by slot.
    grams: Vec<Gram>,
    /// 0 for a slot with no gram. Else its grams are not among the first `n - 1` steps.
    filter: Box<[u8; 1 << u16::BITS]>,
}

/// A place in a long string.
struct Gram {
    slot: u16,
    offset: u8,
    number: u32,
    /// The string's start, which turns away most false alarms at a glance.
    head: [u8; SHORTEST_LONG],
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

/// The slot of the gram at every fourth place.
#[multiversion::multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
fn slots_of(text: &[u8], slots: &mut Vec<u16>) {
    let (heads, tails) = (text.as_chunks::<STRIDE>().0, text[GRAM - STRIDE..].as_chunks().0);
    slots.resize(tails.len(), 0);
    for ((slot, head), tail) in slots.iter_mut().zip(heads).zip(tails) {
        let gram = u32::from_le_bytes(*head).wrapping_add(u32::from_le_bytes(*tail) << 3);
        *slot = (gram.wrapping_mul(0x9e37_79b1) >> (u32::BITS - FILTER_BITS)) as u16;
    }
}

/// The strings that were found in one text, and room to work in.
#[derive(Default)]
pub struct Found {
    /// The place and the number of each, in the order of the text.
    pub strings: Vec<(Range<usize>, usize)>,
    slots: Vec<u16>,
    suspects: Vec<usize>,
}

impl Stems {
    pub fn new(stems: &[&str]) -> Self {
        let folded: Vec<Vec<u8>> =
            stems.iter().map(|stem| stem.bytes().map(fold).collect()).collect();
        let (short_numbers, long): (Vec<_>, Vec<_>) =
            (0..stems.len()).partition(|&number| stems[number].len() < SHORTEST_LONG);
        let (mut grams, mut slots) = (Vec::new(), Vec::new());
        for (number, offset) in
            long.into_iter().flat_map(|number| (0..STRIDE).map(move |offset| (number, offset)))
        {
            slots_of(&folded[number][offset..], &mut slots);
            let head = std::array::from_fn(|at| folded[number][at]);
            grams.push(Gram { slot: slots[0], offset: offset as u8, number: number as u32, head });
        }
        grams.sort_by_key(|gram| gram.slot);
        let mut filter = Box::new([0; 1 << u16::BITS]);
        for (at, gram) in grams.iter().enumerate().rev() {
            filter[usize::from(gram.slot)] =
                u8::try_from(at / GRAMS_PER_STEP + 1).unwrap_or(u8::MAX);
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

    /// Finds the strings that start in the first `length` bytes. `text` must go on past those for
    /// the longest string, and for `PADDING` bytes.
    pub fn find(&self, text: &[u8], length: usize, found: &mut Found) {
        let Found { strings, slots, suspects } = found;
        strings.clear();
        let mut from = 0;
        while let Some(next) = self.short.find(text, from).filter(|next| next.start() < length) {
            strings.push((next.range(), self.short_numbers[next.pattern().as_usize()]));
            from = next.start() + 1;
        }
        slots_of(&text[..length + PADDING], slots);
        let groups = slots.as_chunks::<GROUP>().0;
        self.sift(groups, suspects);
        let is_set = |slot: u16| self.filter[usize::from(slot)] != 0;
        for &number in suspects.iter() {
            let mut set =
                groups[number].iter().rfold(0u32, |set, &slot| set << 1 | u32::from(is_set(slot)));
            while set != 0 {
                let at = number * GROUP + set.trailing_zeros() as usize;
                self.confirm(text, at * STRIDE, slots[at], strings);
                set &= set - 1;
            }
        }
        strings.retain(|(place, _)| place.start < length);
        strings.sort_unstable_by_key(|(place, _)| place.start);
    }

    /// Lists the groups in which a slot has a gram. Most have none, and no branch waits to learn that.
    fn sift(&self, groups: &[[u16; GROUP]], suspects: &mut Vec<usize>) {
        suspects.resize(groups.len(), 0);
        let mut count = 0;
        for (number, group) in groups.iter().enumerate() {
            let any = group.iter().fold(0, |any, &slot| any | self.filter[usize::from(slot)]);
            suspects[count] = number;
            count += usize::from(any != 0);
        }
        suspects.truncate(count);
    }

    fn confirm(&self, text: &[u8], at: usize, slot: u16, found: &mut Vec<(Range<usize>, usize)>) {
        let first = (usize::from(self.filter[usize::from(slot)]) - 1) * GRAMS_PER_STEP;
        for gram in self.grams[first..].iter().take_while(|gram| gram.slot <= slot) {
            let Some(start) = at.checked_sub(gram.offset.into()) else { continue };
            let (rest, stem) = (&text[start..], &self.folded[gram.number as usize]);
            if rest.first_chunk() == Some(&gram.head) && gram.slot == slot && rest.starts_with(stem)
            {
                found.push((start..start + stem.len(), gram.number as usize));
            }
        }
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
