//! Lock entries in any text, recognised by the shape of their lines.
//!
//! A fragment does not parse, so each reader starts at the line that holds a hash and looks at the
//! lines around it. It stops at the first that cannot be of the same entry, and what it has not seen
//! by then stays unknown: a hash is never given to a neighbour.

use std::ops::Range;

use super::Line;
use crate::digest::Hash;
use crate::ecosystem::{ALL, Ecosystem};

/// Lower-case strings, one of which stands on every line that holds an entry's hash.
pub fn stems() -> impl Iterator<Item = &'static str> {
    ALL.iter().flat_map(|ecosystem| ecosystem.conventions().fragment_stems).copied()
}

/// What a fragment shows of one entry.
#[derive(Clone, Debug)]
pub struct LockFragment {
    pub ecosystem: &'static dyn Ecosystem,
    pub name: Option<String>,
    pub version: Option<String>,
    pub source: Option<String>,
    pub hashes: Vec<Hash>,
    pub line: u32,
}

impl LockFragment {
    /// A hash whose package is not known yet.
    pub fn new(ecosystem: &'static dyn Ecosystem, line: &Line, hashes: Vec<Hash>) -> Self {
        Self { ecosystem, name: None, version: None, source: None, hashes, line: line.number }
    }
}

/// Adds the entries whose hash lies in `region`: whole lines, the first of which is `first_line`.
/// Regions come in order and do not overlap. An entry's other lines may lie outside its region.
pub fn read_region(
    text: &[u8],
    region: Range<usize>,
    first_line: u32,
    fragments: &mut Vec<LockFragment>,
) {
    let (mut start, mut number) = (region.start, first_line);
    while start < region.end.min(text.len()) {
        let end = memchr::memchr(b'\n', &text[start..]).map_or(text.len(), |length| start + length);
        fragments.extend(Line::new(text, start..end, number).and_then(|line| read(&line)));
        (start, number) = (end + 1, number.saturating_add(1));
    }
}

fn read(line: &Line) -> Option<LockFragment> {
    let fragment = ALL.iter().find_map(|ecosystem| ecosystem.fragment(line));
    fragment.filter(|it| !it.hashes.iter().any(|hash| is_placeholder(&hash.written)))
}

/// Prose shortens a hash with dots, and templates leave a gap for one.
pub fn is_placeholder(hash: &str) -> bool {
    hash.contains("..") || hash.contains(['…', '<', '{', '[', '(', '%'])
}

pub fn is_hex(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
