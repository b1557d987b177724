//! Picks the few places in a file that are worth reading word by word.
//!
//! Two searches share the work. A SIMD search finds the stems of `license-db/stems.yaml`, which
//! notices and restrictions cannot do without. A fragment of a licence may hold none of them, so the
//! text is also sampled every few bytes against a filter of all the reference texts.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind, packed};

use super::{lock, tag};
use crate::db::index::may_be_license_prose;
use crate::db::layout::PROSE_BYTES;
use crate::db::lexicon::STEMS;

/// Case is folded this many bytes at a time, so that the copy stays in the processor's cache.
const CHUNK: usize = 32 * 1024;
const LONGEST_STEM: usize = 32;
/// A block that runs like prose is sampled twice, so two lines of a licence get about four samples.
const BLOCK: usize = 64;
/// A block of licence text has about nine spaces between letters.
const FEWEST_GAPS: u8 = 5;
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

enum Stems {
    Simd(packed::Searcher),
    /// For processors on which the SIMD search cannot be built.
    Portable(AhoCorasick),
}

static ALL_STEMS: LazyLock<Stems> = LazyLock::new(|| {
    let stems =
        || STEMS.iter().chain(lock::STEMS).map(|stem| stem.bytes().map(fold).collect::<Vec<_>>());
    let simd =
        packed::Config::new().heuristic_pattern_limits(false).builder().extend(stems()).build();
    simd.map(Stems::Simd).unwrap_or_else(|| {
        let portable = AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(stems());
        Stems::Portable(portable.expect("a few short stems always fit an automaton"))
    })
});

/// Lower case, with line ends and tabs as spaces. A few marks become others, in stems and text alike.
fn fold(byte: u8) -> u8 {
    byte.max(b' ') | 0x20
}

impl Stems {
    fn find(&self, folded: &[u8], from: usize) -> Option<aho_corasick::Match> {
        let span = from..folded.len();
        match self {
            Self::Simd(searcher) => searcher.find_in(folded, span.into()),
            Self::Portable(automaton) => {
                automaton.find(aho_corasick::Input::new(folded).span(span))
            }
        }
    }
}

impl Gate {
    pub fn search(&mut self, text: &[u8]) -> Hits {
        let mut hits = Hits::default();
        for start in (0..text.len()).step_by(CHUNK) {
            self.search_stems(text, start, &mut hits);
            self.sample_prose(text, start, &mut hits.passages);
        }
        hits.passages.sort_unstable_by_key(|passage| passage.start);
        let mut merged = Vec::new();
        for passage in std::mem::take(&mut hits.passages) {
            add(&mut merged, widen(text, passage, 0));
        }
        Hits { passages: merged, ..hits }
    }

    fn sample_prose(&self, text: &[u8], start: usize, passages: &mut Vec<Range<usize>>) {
        let mut offset = 0;
        while let Some(block) =
            self.folded.get(offset..).and_then(<[u8]>::first_chunk).filter(|_| offset < CHUNK)
        {
            let at = start + offset;
            let is_license =
                |at: usize| sample(text, at).is_some_and(|word| is_confirmed(text, word));
            if runs_like_prose(block) && (is_license(at) || is_license(at + BLOCK / 2)) {
                add(passages, at.saturating_sub(AROUND_PROSE)..text.len().min(at + AROUND_PROSE));
                offset += 3 * BLOCK;
            }
            offset += BLOCK;
        }
    }

    fn search_stems(&mut self, text: &[u8], start: usize, hits: &mut Hits) {
        self.folded.clear();
        self.folded.extend(
            text[start..text.len().min(start + CHUNK + LONGEST_STEM)]
                .iter()
                .map(|&byte| fold(byte)),
        );
        let mut from = 0;
        while let Some(found) =
            ALL_STEMS.find(&self.folded, from).filter(|found| found.start() < CHUNK)
        {
            from = found.start() + 1;
            let (at, end) = (start + found.start(), start + found.end());
            if found.pattern().as_usize() >= STEMS.len() {
                if hits.lock_lines.last().is_none_or(|line| line.end <= at) {
                    let line_start =
                        memchr::memrchr(b'\n', &text[..at]).map_or(0, |newline| newline + 1);
                    let line_end = memchr::memchr(b'\n', &text[at..])
                        .map_or(text.len(), |newline| at + newline + 1);
                    hits.lock_lines.push(line_start..line_end);
                }
            } else if tag::is_at(text, at) {
                hits.tags.push(at);
                from = (tag::value_of(text, at).end - start).clamp(from, self.folded.len());
            } else if !is_in_identifier(text, at..end) {
                add(
                    &mut hits.passages,
                    at.saturating_sub(AROUND_STEM)..text.len().min(end + AROUND_STEM),
                );
            }
        }
    }
}

fn add(passages: &mut Vec<Range<usize>>, next: Range<usize>) {
    match passages.last_mut() {
        Some(last) if next.start <= last.end && last.start <= next.end => {
            *last = last.start.min(next.start)..last.end.max(next.end);
        }
        _ => passages.push(next),
    }
}

/// Adds `margin` bytes on each side, and goes on to a line's end if one is near.
pub fn widen(text: &[u8], bytes: Range<usize>, margin: usize) -> Range<usize> {
    const NEAR: usize = 160;
    let (start, end) =
        (bytes.start.saturating_sub(margin), text.len().min(bytes.end.saturating_add(margin)));
    let (earliest, latest) = (start.saturating_sub(NEAR), text.len().min(end + NEAR));
    let start = memchr::memrchr(b'\n', &text[earliest..start])
        .map_or(earliest, |newline| earliest + newline + 1);
    start..memchr::memchr(b'\n', &text[end..latest]).map_or(latest, |newline| end + newline)
}

/// As in `inode_permission`. `MODULE_LICENSE` is the one such name that states something.
fn is_in_identifier(text: &[u8], stem: Range<usize>) -> bool {
    fn is_joined<'a>(beyond: impl Iterator<Item = &'a u8>) -> bool {
        let mut rest = beyond.take(LONGEST_STEM).skip_while(|byte| byte.is_ascii_alphabetic());
        rest.next() == Some(&b'_') && rest.next().is_some_and(u8::is_ascii_alphanumeric)
    }
    text[stem.clone()].iter().all(u8::is_ascii_alphabetic)
        && !text[stem.clone()].eq_ignore_ascii_case(b"licen")
        && (is_joined(text[..stem.start].iter().rev()) || is_joined(text[stem.end..].iter()))
}

/// Whether a folded block has spaces between letters, as code seldom has. This compiles to SIMD.
fn runs_like_prose(block: &[u8; BLOCK + 2]) -> bool {
    let gap =
        |at: usize| u8::from((block[at].min(block[at + 2]) >= b'a') & (block[at + 1] == b' '));
    (0..BLOCK).map(gap).sum::<u8>() >= FEWEST_GAPS
}

/// Where the first word after `at` starts, if the next bytes are those of a licence.
fn sample(text: &[u8], at: usize) -> Option<usize> {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let window = text[at..].first_chunk::<{ 9 + PROSE_BYTES }>()?;
    // Branch-free: the sample starts after the first space among eight bytes.
    let others = u64::from_le_bytes(*window.first_chunk()?) ^ (ONES * u64::from(b' '));
    let spaces = others.wrapping_sub(ONES) & !others & (ONES << 7);
    let word = spaces.trailing_zeros() as usize / 8 + 1;
    may_be_license_prose(*window[word..].first_chunk()?).then_some(at + word)
}

fn is_confirmed(text: &[u8], sample: usize) -> bool {
    if !text[sample].is_ascii_alphabetic() && text[sample].is_ascii() {
        return false;
    }
    let start = sample.saturating_sub(SAMPLE_REACH);
    let known = |space: &usize| {
        text[start + space + 1..].first_chunk().is_some_and(|bytes: &[u8; PROSE_BYTES]| {
            bytes[0] != b' ' && may_be_license_prose(*bytes)
        })
    };
    let spaces = memchr::memchr_iter(b' ', &text[start..text.len().min(sample + SAMPLE_REACH)]);
    spaces.filter(known).nth(CONFIRMING_WORDS - 1).is_some()
}
