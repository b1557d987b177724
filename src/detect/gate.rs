//! Picks the few places in a file that are worth reading word by word.
//!
//! A search finds the stems of `license-db/stems.yaml`, which notices and restrictions cannot
//! do without. A fragment of a licence may hold none of them, so text that runs like prose is also
//! sampled against a filter of all the reference texts.

mod extent;
mod stems;

use std::ops::Range;
use std::sync::LazyLock;

pub use extent::{end_after, start_before};
use stems::{Stems, fold};

use super::tag;
use crate::db::index::ProseProbe;
use crate::db::layout::PROSE_BYTES;
use crate::db::lexicon::STEMS;
use crate::ecosystem::model::fragment;

/// Case is folded this many bytes at a time, so that the copy stays in the processor's cache.
const CHUNK: usize = 16 * 1024;
const LONGEST_WORD: usize = 32;
/// A block that runs like prose is sampled twice, so two lines of a licence get about four samples.
const BLOCK: usize = 64;
/// A block of licence text has about nine spaces between letters.
const GAPS_IN_PROSE: u8 = 5;
/// A sample counts if this many words within `SAMPLE_REACH` bytes of it are known too.
const CONFIRMING_WORDS: usize = 7;
const SAMPLE_REACH: usize = 64;
/// Enough for the sentence around a stem.
const AROUND_STEM: usize = 200;
/// Enough for a rider beside a licence text.
const AROUND_PROSE: usize = 700;

#[derive(Default)]
pub struct Gate {
    folded: Vec<u8>,
    gaps: Vec<u8>,
    stems: stems::Found,
    /// The sampled words of a chunk, by where they start.
    samples: Vec<(usize, ProseProbe)>,
    /// The words around one sample.
    neighbours: Vec<ProseProbe>,
    /// Each place of interest, and how far around it to read.
    spots: Vec<(usize, usize)>,
}

#[derive(Default)]
pub struct Hits {
    /// Where the word "licence" of each SPDX tag starts.
    pub tags: Vec<usize>,
    /// In order, and apart from each other.
    pub passages: Vec<Range<usize>>,
    /// Whole lines that may hold a lock entry's hash, in order.
    pub lock_lines: Vec<Range<usize>>,
}

static ALL_STEMS: LazyLock<Stems> = LazyLock::new(|| {
    Stems::new(&STEMS.iter().copied().chain(fragment::stems()).collect::<Vec<_>>())
});

impl Gate {
    pub fn search(&mut self, text: &[u8]) -> Hits {
        let (mut hits, mut tag_end) = (Hits::default(), 0);
        self.spots.clear();
        // Minifiers keep such a comment because it states the licence, often by a bare name.
        if text.starts_with(b"/*!") {
            self.spots.push((0, AROUND_STEM));
        }
        for start in (0..text.len()).step_by(CHUNK) {
            let length = CHUNK.min(text.len() - start);
            fold_and_count(
                &text[start..text.len().min(start + CHUNK + BLOCK)],
                &mut self.folded,
                &mut self.gaps,
            );
            // The filter's answers arrive during the search for stems.
            self.take_samples(text, start..start + length);
            ALL_STEMS.find(&self.folded, length, &mut self.stems);
            for (place, number) in &self.stems.strings {
                let (at, end) = (start + place.start, text.len().min(start + place.end));
                if *number >= STEMS.len() {
                    add_line(text, at, &mut hits.lock_lines);
                } else if tag::is_at(text, at) {
                    hits.tags.push(at);
                    tag_end = tag::value_of(text, at).end;
                } else if at >= tag_end && !is_in_identifier(text, at..end) {
                    self.spots.push((at.midpoint(end), AROUND_STEM));
                }
            }
            self.judge_samples(text);
        }
        self.spots.sort_unstable();
        Hits { passages: extent::passages(text, &self.spots), ..hits }
    }

    fn take_samples(&mut self, text: &[u8], chunk: Range<usize>) {
        self.samples.clear();
        let blocks = chunk.step_by(BLOCK).zip(&self.gaps);
        for (block, _) in blocks.filter(|(_, gaps)| **gaps >= GAPS_IN_PROSE) {
            let samples = [block, block + BLOCK / 2].into_iter().filter_map(|at| sample(text, at));
            self.samples.extend(samples.map(|(word, bytes)| (word, ProseProbe::start(bytes))));
        }
    }

    fn judge_samples(&mut self, text: &[u8]) {
        let mut next = 0;
        for &(word, probe) in &self.samples {
            if probe.is_known() && word >= next && is_confirmed(text, word, &mut self.neighbours) {
                self.spots.push((word, AROUND_PROSE));
                next = word + 3 * BLOCK;
            }
        }
    }
}

/// Folds `text` and pads it. For each block, counts the spaces between letters, of which code has few.
#[multiversion::multiversion(targets("x86_64+avx512f+avx512bw+popcnt", "x86_64+avx2+popcnt"))]
fn fold_and_count(text: &[u8], folded: &mut Vec<u8>, gaps: &mut Vec<u8>) {
    folded.resize(text.len() + stems::PADDING.max(BLOCK + 2), 0);
    for (folded, &byte) in folded.iter_mut().zip(text) {
        *folded = fold(byte);
    }
    folded[text.len()..].fill(b' ');
    gaps.resize(text.len().div_ceil(BLOCK), 0);
    let blocks = |start: usize| folded[start..].as_chunks::<BLOCK>().0;
    for (((gaps, before), middle), after) in
        gaps.iter_mut().zip(blocks(0)).zip(blocks(1)).zip(blocks(2))
    {
        let mut count = 0u8;
        for at in 0..BLOCK {
            count += u8::from((before[at].min(after[at]) >= b'a') & (middle[at] == b' '));
        }
        *gaps = count;
    }
}

fn add_line(text: &[u8], at: usize, lines: &mut Vec<Range<usize>>) {
    if lines.last().is_none_or(|line| line.end <= at) {
        let start = memchr::memrchr(b'\n', &text[..at]).map_or(0, |newline| newline + 1);
        let end = memchr::memchr(b'\n', &text[at..]).map_or(text.len(), |newline| at + newline + 1);
        lines.push(start..end);
    }
}

/// As in `inode_permission` and `freebsd-amd64`. `MODULE_LICENSE` is the one such name that states something.
fn is_in_identifier(text: &[u8], stem: Range<usize>) -> bool {
    fn is_joined<'a>(beyond: impl Iterator<Item = &'a u8>) -> bool {
        let mut rest = beyond.take(LONGEST_WORD).skip_while(|byte| byte.is_ascii_alphabetic());
        rest.next() == Some(&b'_') && rest.next().is_some_and(u8::is_ascii_alphanumeric)
    }
    if text[stem.clone()].ends_with(b"-") {
        return text[..stem.start].last().is_some_and(u8::is_ascii_alphabetic);
    }
    text[stem.clone()].iter().all(u8::is_ascii_alphabetic)
        && !text[stem.clone()].eq_ignore_ascii_case(b"licen")
        && (is_joined(text[..stem.start].iter().rev()) || is_joined(text[stem.end..].iter()))
}

/// Where the first word after `at` starts, and the bytes from there on.
fn sample(text: &[u8], at: usize) -> Option<(usize, [u8; PROSE_BYTES])> {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let window = text.get(at..)?.first_chunk::<{ 9 + PROSE_BYTES }>()?;
    // Branch-free: the sample starts after the first space among eight bytes.
    let others = u64::from_le_bytes(*window.first_chunk()?) ^ (ONES * u64::from(b' '));
    let spaces = others.wrapping_sub(ONES) & !others & (ONES << 7);
    let word = spaces.trailing_zeros() as usize / 8 + 1;
    Some((at + word, *window[word..].first_chunk()?))
}

fn is_confirmed(text: &[u8], sample: usize, neighbours: &mut Vec<ProseProbe>) -> bool {
    if !text[sample].is_ascii_alphabetic() && text[sample].is_ascii() {
        return false;
    }
    let start = sample.saturating_sub(SAMPLE_REACH);
    let word = |space: usize| text[start + space + 1..].first_chunk::<PROSE_BYTES>().copied();
    let spaces = memchr::memchr_iter(b' ', &text[start..text.len().min(sample + SAMPLE_REACH)]);
    neighbours.clear();
    neighbours
        .extend(spaces.filter_map(word).filter(|word| word[0] != b' ').map(ProseProbe::start));
    neighbours.iter().filter(|probe| probe.is_known()).count() >= CONFIRMING_WORDS
}
