//! The index of other people's code, read in place. docs/copies.md lays out its bytes.
//!
//! The fingerprints of all files are numbered in a row. An entry is the hashes of one fingerprint and its number,
//! and the entries are sorted into buckets by their shape. Each block of the file has a checksum, which is compared
//! before the block is first used, so an audit reads no more of a large index than it needs.

pub(super) mod write;

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use prefetch_index::prefetch_index;

pub use self::write::{Draft, Indexed};
use crate::detect::fingerprint::Fingerprint;

pub const MAGIC: &[u8; 12] = b"licit-index\0";
pub const FORMAT: u32 = 1;
/// The magic, the format, and the length of each section.
const HEADER_BYTES: usize = MAGIC.len() + 4 + 4 * SECTIONS;
const SECTIONS: usize = 5;
const BLOCK_BYTES: usize = 4096;
const ENTRY_BYTES: usize = 8;
const RECORD_BYTES: usize = 4 * 15;
const LOOKED_UP_TOGETHER: usize = 64;
/// An index up to this size is checked whole when it is opened, which takes a few milliseconds.
const CHECKED_WHOLE_BYTES: usize = 16 << 20;

/// Of a fingerprint that is met more often, only the first places are kept, and one more to show that it is common.
pub const MOST_PLACES: usize = 16;
/// So many numbers are left out between two files, so that no match runs from one into the next.
pub const NUMBERS_BETWEEN_FILES: u32 = 16;

/// Why an index cannot be used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    NoIndex,
    Newer(u32),
    Damaged,
}

/// What an index says about one file.
#[derive(Clone, Default)]
pub struct Description<Text> {
    /// Where it lay on the machine that indexed it.
    pub place: Text,
    /// What reports call it.
    pub path: Text,
    /// The package or source that it is part of.
    pub origin: Text,
    pub license: Text,
    /// One on each line.
    pub holders: Text,
    /// The CRC-32 of its text.
    pub checksum: u32,
}

pub struct IndexedFile<'a> {
    pub description: Description<&'a str>,
    /// Those of its fingerprints.
    pub numbers: Range<u32>,
    lines: &'a [u8],
}

#[derive(Clone, Copy)]
pub struct Entry(u64);

pub struct Index {
    bytes: Box<dyn AsRef<[u8]> + Send + Sync>,
    buckets: Range<usize>,
    entries: Range<usize>,
    records: Range<usize>,
    lines: Range<usize>,
    strings: Range<usize>,
    bucket_bits: u32,
    is_checked: Vec<AtomicBool>,
}

/// A shape's bucket, and the next 16 bits of it.
fn split(shape: u64, bucket_bits: u32) -> (usize, u16) {
    let kept = shape >> (48 - bucket_bits);
    ((kept >> 16) as usize, kept as u16)
}

fn word(bytes: &[u8], at: usize) -> Result<u32, Fault> {
    let word = bytes.as_chunks().0.get(at).ok_or(Fault::Damaged)?;
    Ok(u32::from_le_bytes(*word))
}

impl Entry {
    fn new(shape_rest: u16, spelling: u16, number: u32) -> Self {
        Self(u64::from(shape_rest) << 48 | u64::from(spelling) << 32 | u64::from(number))
    }

    pub fn read(bytes: &[u8; ENTRY_BYTES]) -> Self {
        Self(u64::from_le_bytes(*bytes))
    }

    fn shape_rest(self) -> u16 {
        (self.0 >> 48) as u16
    }

    pub fn spelling(self) -> u16 {
        (self.0 >> 32) as u16
    }

    pub fn number(self) -> u32 {
        self.0 as u32
    }
}

/// The part of sorted entries whose `key` is `wanted`.
pub fn having(
    entries: &[[u8; ENTRY_BYTES]],
    key: impl Fn(Entry) -> u16,
    wanted: u16,
) -> &[[u8; ENTRY_BYTES]] {
    let from = &entries[entries.partition_point(|it| key(Entry::read(it)) < wanted)..];
    &from[..from.partition_point(|it| key(Entry::read(it)) == wanted)]
}

impl Index {
    pub fn open(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self, Fault> {
        let header = bytes.as_ref().strip_prefix(MAGIC).ok_or(Fault::NoIndex)?;
        match word(header, 0)? {
            FORMAT => {}
            0 => return Err(Fault::Damaged),
            newer => return Err(Fault::Newer(newer)),
        }
        let (mut sections, mut end) = ([const { 0..0 }; SECTIONS], HEADER_BYTES);
        for (at, section) in sections.iter_mut().enumerate() {
            *section =
                end..end.checked_add(word(header, 1 + at)? as usize).ok_or(Fault::Damaged)?;
            end = section.end;
        }
        let [buckets, entries, records, lines, strings] = sections;
        let (blocks, bucket_count) = (end.div_ceil(BLOCK_BYTES), (buckets.len() / 4).max(1) - 1);
        if bytes.as_ref().len().checked_sub(end) != Some(4 * blocks)
            || !bucket_count.is_power_of_two()
        {
            return Err(Fault::Damaged);
        }
        let is_checked = (0..blocks).map(|_| AtomicBool::new(false)).collect();
        let (bytes, bucket_bits) = (Box::new(bytes), bucket_count.ilog2());
        let index =
            Self { bytes, buckets, entries, records, lines, strings, bucket_bits, is_checked };
        index.read(&(0..end), 0, if end <= CHECKED_WHOLE_BYTES { end } else { HEADER_BYTES })?;
        Ok(index)
    }

    /// Bytes of a section, whose blocks agree with their checksums.
    fn read(&self, section: &Range<usize>, start: usize, length: usize) -> Result<&[u8], Fault> {
        if start.checked_add(length).is_none_or(|end| end > section.len()) {
            return Err(Fault::Damaged);
        }
        let (body, checksums) = (*self.bytes).as_ref().split_at(self.strings.end);
        let wanted = section.start + start..section.start + start + length;
        for block in wanted.start / BLOCK_BYTES..wanted.end.div_ceil(BLOCK_BYTES) {
            if !self.is_checked[block].load(Ordering::Relaxed) {
                let bytes = &body[block * BLOCK_BYTES..body.len().min((block + 1) * BLOCK_BYTES)];
                if crc32fast::hash(bytes) != word(checksums, block)? {
                    return Err(Fault::Damaged);
                }
                self.is_checked[block].store(true, Ordering::Relaxed);
            }
        }
        Ok(&body[wanted])
    }

    /// For each fingerprint, the entries that have its shape, sorted by their spelling.
    pub fn look_up(
        &self,
        fingerprints: &[Fingerprint],
    ) -> Result<Vec<&[[u8; ENTRY_BYTES]]>, Fault> {
        let mut found = Vec::with_capacity(fingerprints.len());
        // Nearly every read misses the processor's cache, so those of a batch are started together.
        for batch in fingerprints.chunks(LOOKED_UP_TOGETHER) {
            let keys = || batch.iter().map(|it| split(it.shape, self.bucket_bits));
            let (bytes, first) = ((*self.bytes).as_ref(), found.len());
            keys().for_each(|(bucket, _)| prefetch_index(bytes, self.buckets.start + 4 * bucket));
            for (bucket, _) in keys() {
                let entries = self.bucket(bucket)?;
                prefetch_index(entries, 0);
                prefetch_index(entries, entries.len() / 2);
                found.push(entries);
            }
            for (entries, (_, shape_rest)) in found[first..].iter_mut().zip(keys()) {
                *entries = having(entries, Entry::shape_rest, shape_rest);
            }
        }
        Ok(found)
    }

    fn bucket(&self, bucket: usize) -> Result<&[[u8; ENTRY_BYTES]], Fault> {
        let bounds = self.read(&self.buckets, 4 * bucket, 8)?;
        let (first, end) = (word(bounds, 0)?, word(bounds, 1)?);
        let count = end.checked_sub(first).ok_or(Fault::Damaged)?;
        let [start, length] = [first, count].map(|it| (it as usize).saturating_mul(ENTRY_BYTES));
        Ok(self.read(&self.entries, start, length)?.as_chunks().0)
    }

    fn file_count(&self) -> usize {
        self.records.len() / RECORD_BYTES
    }

    fn record(&self, file: usize) -> Result<&[u8], Fault> {
        self.read(&self.records, file * RECORD_BYTES, RECORD_BYTES)
    }

    /// What the pair of words from `at` on in a record points to.
    fn pointed_to(&self, section: &Range<usize>, record: &[u8], at: usize) -> Result<&[u8], Fault> {
        self.read(section, word(record, at)? as usize, word(record, at + 1)? as usize)
    }

    fn file(&self, file: usize) -> Result<IndexedFile<'_>, Fault> {
        let record = self.record(file)?;
        let text = |at| {
            str::from_utf8(self.pointed_to(&self.strings, record, at)?).map_err(|_| Fault::Damaged)
        };
        Ok(IndexedFile {
            numbers: word(record, 0)?..word(record, 1)?,
            lines: self.pointed_to(&self.lines, record, 3)?,
            description: Description {
                checksum: word(record, 2)?,
                place: text(5)?,
                path: text(7)?,
                origin: text(9)?,
                license: text(11)?,
                holders: text(13)?,
            },
        })
    }

    /// The last file whose record `is_reached` holds for. They are sorted by their numbers, and by their places.
    fn last_file(
        &self,
        is_reached: impl Fn(&[u8]) -> Result<bool, Fault>,
    ) -> Result<Option<IndexedFile<'_>>, Fault> {
        let mut open = 0..self.file_count();
        while !open.is_empty() {
            let middle = open.start.midpoint(open.end);
            let is_reached = is_reached(self.record(middle)?)?;
            open = if is_reached { middle + 1..open.end } else { open.start..middle };
        }
        open.start.checked_sub(1).map(|file| self.file(file)).transpose()
    }

    /// The file that the fingerprint with this number is in.
    pub fn file_of(&self, number: u32) -> Result<IndexedFile<'_>, Fault> {
        let file = self.last_file(|record| Ok(word(record, 0)? <= number))?;
        file.filter(|file| file.numbers.contains(&number)).ok_or(Fault::Damaged)
    }

    pub fn has_place(&self, place: &str) -> Result<bool, Fault> {
        let is_reached =
            |record: &[u8]| Ok(self.pointed_to(&self.strings, record, 5)? <= place.as_bytes());
        Ok(self.last_file(is_reached)?.is_some_and(|file| file.description.place == place))
    }
}

impl IndexedFile<'_> {
    /// The first and the last line of each fingerprint.
    pub fn lines(&self) -> impl Iterator<Item = (u32, u32)> {
        let mut numbers = self.lines.split_inclusive(|byte| byte & 0x80 == 0).map(|digits| {
            digits.iter().rev().fold(0u32, |number, digit| number << 7 | u32::from(digit & 0x7F))
        });
        let mut first = 0u32;
        std::iter::from_fn(move || {
            first = first.saturating_add(numbers.next()?);
            Some((first, first.saturating_add(numbers.next()?)))
        })
    }
}
