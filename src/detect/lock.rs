//! Lock entries in any text, recognised by the shape of their lines.

use std::ops::Range;

use crate::digest::Hash;
use crate::ecosystem::Ecosystem;

/// Lower-case strings, one of which stands on every line that holds an entry's hash.
pub const STEMS: &[&str] = &["sha1-", "sha256", "sha384", "sha512", "checksum", " h1:"];

/// What a fragment shows of one entry.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub ecosystem: Ecosystem,
    pub name: Option<String>,
    pub version: Option<String>,
    pub source: Option<String>,
    pub hashes: Vec<Hash>,
    pub line: u32,
}

/// Adds the entries whose hash lies in `region`: whole lines, the first of which is `first_line`.
/// Regions come in order and do not overlap. An entry's other lines may lie outside its region.
pub fn read_region(
    _text: &[u8],
    _region: Range<usize>,
    _first_line: u32,
    _entries: &mut Vec<Entry>,
) {
}
