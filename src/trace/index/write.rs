//! Lays out an index.

use std::io::{self, Write};

use foldhash::HashMap;
use rayon::prelude::*;

use super::{
    BLOCK_BYTES, Description, ENTRY_BYTES, Entry, FORMAT, MAGIC, MOST_PLACES,
    NUMBERS_BETWEEN_FILES, SECTIONS, split,
};
use crate::detect::fingerprint::Fingerprint;

/// A bucket holds up to so many entries on average: one line of the processor's cache.
const ENTRIES_IN_BUCKET: usize = 8;
/// It keeps each section below the 4 GiB that the header can state.
const MOST_MILLION_FINGERPRINTS: usize = 400;

/// One file, in the form in which it waits for the others.
pub struct Indexed {
    description: Description<String>,
    /// The top 48 bits of each shape, and the spelling.
    hashes: Vec<u64>,
    lines: Vec<u8>,
}

/// An index that is ready to be written.
pub struct Draft {
    pub file_count: usize,
    sections: [Vec<u8>; SECTIONS],
}

impl Indexed {
    pub fn new(description: Description<String>, fingerprints: &[Fingerprint]) -> Self {
        let hashes = fingerprints.iter().map(|it| it.shape & !0xFFFF | u64::from(it.spelling));
        let (mut lines, mut before) = (Vec::with_capacity(2 * fingerprints.len()), 0);
        for Fingerprint { first_line, last_line, .. } in fingerprints {
            for mut number in [first_line - before, last_line - first_line] {
                while number >= 0x80 {
                    lines.push(number as u8 | 0x80);
                    number >>= 7;
                }
                lines.push(number as u8);
            }
            before = *first_line;
        }
        Self { description, hashes: hashes.collect(), lines }
    }
}

fn words(words: impl IntoIterator<Item = usize>) -> impl Iterator<Item = u8> {
    words.into_iter().flat_map(|word| (word as u32).to_le_bytes())
}

impl Draft {
    pub fn of(mut files: Vec<Indexed>) -> Result<Self, String> {
        files.sort_by(|a, b| a.description.place.cmp(&b.description.place));
        files.dedup_by(|a, b| a.description.place == b.description.place);
        let too_large = || {
            format!(
                "the code is over an index's limit of {MOST_MILLION_FINGERPRINTS} million fingerprints; \
                 share it out among several indexes"
            )
        };
        let numbers = files.iter().map(|file| file.hashes.len() + NUMBERS_BETWEEN_FILES as usize);
        if numbers.sum::<usize>() > MOST_MILLION_FINGERPRINTS * 1_000_000 {
            return Err(too_large());
        }
        let [records, lines, strings] = describe(&files);
        let [buckets, entries] = sort_into_buckets(&files);
        let sections = [buckets, entries, records, lines, strings];
        match sections.iter().all(|section| u32::try_from(section.len()).is_ok()) {
            true => Ok(Self { file_count: files.len(), sections }),
            false => Err(too_large()),
        }
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let lengths = self.sections.iter().map(Vec::len);
        let header: Vec<u8> =
            MAGIC.iter().copied().chain(words([FORMAT as usize])).chain(words(lengths)).collect();
        let sections = self.sections.iter().map(Vec::as_slice);
        write_with_checksums(std::iter::once(header.as_slice()).chain(sections), out)
    }
}

/// Writes the parts in a row, and then the checksum of each block of them.
pub fn write_with_checksums<'a>(
    parts: impl IntoIterator<Item = &'a [u8]>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (mut block, mut checksums) = (Vec::with_capacity(BLOCK_BYTES), Vec::new());
    for mut rest in parts {
        out.write_all(rest)?;
        while let Some(filling) = rest.split_off(..BLOCK_BYTES - block.len()) {
            block.extend_from_slice(filling);
            checksums.extend(crc32fast::hash(&block).to_le_bytes());
            block.clear();
        }
        block.extend_from_slice(rest);
    }
    if !block.is_empty() {
        checksums.extend(crc32fast::hash(&block).to_le_bytes());
    }
    out.write_all(&checksums)
}

/// Each file with the number of its first fingerprint.
fn numbered(files: &[Indexed]) -> impl Iterator<Item = (usize, &Indexed)> {
    files.iter().scan(0, |next, file| {
        let first = *next;
        *next += file.hashes.len() + NUMBERS_BETWEEN_FILES as usize;
        Some((first, file))
    })
}

/// The sections of records, lines and strings.
fn describe(files: &[Indexed]) -> [Vec<u8>; 3] {
    let (mut records, mut lines, mut strings) = (Vec::new(), Vec::new(), Vec::new());
    let mut starts = HashMap::default();
    for (first, file) in numbered(files) {
        let Description { place, path, origin, license, holders, checksum } = &file.description;
        records.extend(words([first, first + file.hashes.len(), *checksum as usize]));
        records.extend(words([lines.len(), file.lines.len()]));
        lines.extend_from_slice(&file.lines);
        for text in [place, path, origin, license, holders] {
            let start = starts.entry(text).or_insert_with(|| {
                strings.extend_from_slice(text.as_bytes());
                strings.len() - text.len()
            });
            records.extend(words([*start, text.len()]));
        }
    }
    [records, lines, strings]
}

/// The sections of buckets and entries.
fn sort_into_buckets(files: &[Indexed]) -> [Vec<u8>; 2] {
    let count: usize = files.iter().map(|file| file.hashes.len()).sum();
    let bucket_bits = count.div_ceil(ENTRIES_IN_BUCKET).next_power_of_two().ilog2();
    // The bucket, the rest of the shape, the spelling and the number, in the order that they are sorted by.
    let mut sorted: Vec<(u64, u32)> = Vec::with_capacity(count);
    for (first, file) in numbered(files) {
        sorted.extend(file.hashes.iter().zip(first as u32..).map(|(&hash, number)| {
            let (bucket, shape_rest) = split(hash, bucket_bits);
            ((bucket as u64) << 32 | u64::from(shape_rest) << 16 | hash & 0xFFFF, number)
        }));
    }
    sorted.par_sort_unstable();
    let (mut starts, mut entries) = (Vec::new(), Vec::with_capacity(count * ENTRY_BYTES));
    for alike in sorted.chunk_by(|a, b| a.0 == b.0) {
        let key = alike[0].0;
        starts.resize((key >> 32) as usize + 1, entries.len() / ENTRY_BYTES);
        for &(_, number) in alike.iter().take(MOST_PLACES + 1) {
            entries.extend(Entry::new((key >> 16) as u16, key as u16, number).0.to_le_bytes());
        }
    }
    starts.resize((1 << bucket_bits) + 1, entries.len() / ENTRY_BYTES);
    [words(starts).collect(), entries]
}
