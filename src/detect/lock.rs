//! Lock entries in any text, recognised by the shape of their lines.
//!
//! A fragment does not parse, so each reader starts at the line that holds a hash and looks at the
//! lines around it. It stops at the first that cannot be of the same entry, and what it has not seen
//! by then stays unknown: a hash is never given to a neighbour.

mod cargo;
mod go;
mod line;
mod node;
mod pip;

use std::ops::Range;

use crate::digest::Hash;
use crate::ecosystem::Ecosystem;
use line::Line;

/// Lower-case strings, one of which stands on every line that holds an entry's hash.
pub const STEMS: &[&str] = &[
    "integrity",
    "checksum:",
    "checksum =",
    "\"checksum ",
    " h1:",
    "--hash",
    ".tgz#",
    "\"sha512-",
];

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

impl Entry {
    /// A hash whose package is not known yet.
    fn new(ecosystem: Ecosystem, line: &Line, hashes: Vec<Hash>) -> Self {
        Self { ecosystem, name: None, version: None, source: None, hashes, line: line.number }
    }
}

/// Adds the entries whose hash lies in `region`: whole lines, the first of which is `first_line`.
/// Regions come in order and do not overlap. An entry's other lines may lie outside its region.
pub fn read_region(text: &[u8], region: Range<usize>, first_line: u32, entries: &mut Vec<Entry>) {
    let (mut start, mut number) = (region.start, first_line);
    while start < region.end.min(text.len()) {
        let end = memchr::memchr(b'\n', &text[start..]).map_or(text.len(), |length| start + length);
        entries.extend(Line::new(text, start..end, number).and_then(|line| read(&line)));
        (start, number) = (end + 1, number.saturating_add(1));
    }
}

fn read(line: &Line) -> Option<Entry> {
    let (key, value) = line.field();
    let entry = match (key, line.body.as_bytes().get(key.len())) {
        ("integrity", Some(b' ')) => node::yarn(line, value),
        ("resolved", Some(b' ')) => node::yarn_without_integrity(line, value),
        ("\"integrity\"", _) => node::npm(line, value),
        ("resolution" | "integrity", Some(b':')) => node::pnpm(line),
        ("checksum", Some(b':')) => node::berry(line, value),
        ("checksum", _) => cargo::checksum(line, value),
        ("\"checksum", _) => cargo::metadata(line),
        _ if value.starts_with("[\"") => node::bun(line, value),
        _ => go::sum(line).or_else(|| pip::requirement(line)),
    };
    entry.filter(|entry| !entry.hashes.iter().any(|hash| is_placeholder(&hash.written)))
}

/// Prose shortens a hash with dots, and templates leave a gap for one.
fn is_placeholder(hash: &str) -> bool {
    hash.contains("..") || hash.contains(['…', '<', '{', '[', '(', '%'])
}

fn is_hex(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
