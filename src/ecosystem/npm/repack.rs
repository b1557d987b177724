//! Packs a registry's tarball as Yarn 2 and later do, since their lockfile has the hash of that zip.
//!
//! Each byte of the headers counts, so no zip library can write it.

use std::io::{self, Read, Write};

use crate::ecosystem::model::fetching::Repack;
use crate::ecosystem::prelude::*;

/// The files are held in memory, as a later one may replace an earlier one.
const MAX_UNPACKED_BYTES: u64 = 1 << 30;

/// 21:50 on 22 June 1984, which Yarn gives every file.
const TIME_AND_DATE: [u8; 4] = [0x40, 0xae, 0xd6, 0x08];
/// Version 6.3, on Unix.
const MADE_BY: u16 = 0x033f;
const UTF8_NAME: u16 = 1 << 11;
const FOLDER: u32 = 0o040755;

/// A compressed zip depends on the exact compressor, so only Yarn 4's default, which has none, can be made again.
pub fn of(entry: &LockEntry) -> Option<Repack> {
    let is_stored =
        |hash: &Hash| matches!(&hash.of, Hashed::Repacked(Some(key)) if key.ends_with("c0"));
    entry.hashes.iter().any(is_stored).then_some(repack)
}

struct Packed {
    name: String,
    mode: u32,
    bytes: Vec<u8>,
}

fn repack(entry: &LockEntry, tarball: &mut dyn Read, out: &mut dyn Write) -> io::Result<()> {
    let (mut files, mut places) = (Vec::new(), HashMap::default());
    let mut add = |name: &str, mode, bytes| {
        let (at, file) = (
            *places.entry(name.to_owned()).or_insert(files.len()),
            Packed { name: name.into(), mode, bytes },
        );
        if at == files.len() { files.push(file) } else { files[at] = file }
    };
    let mut archive =
        tar::Archive::new(flate2::read::MultiGzDecoder::new(tarball).take(MAX_UNPACKED_BYTES));
    for member in archive.entries()? {
        let mut member = member?;
        let path = String::from_utf8_lossy(&member.path_bytes()).into_owned();
        let parts: Vec<_> =
            path.split('/').filter(|part| !matches!(*part, "" | ".")).skip(1).collect();
        if parts.is_empty() || path.starts_with('/') || path.split('/').any(|part| part == "..") {
            continue;
        }
        let (mut name, mut bytes) =
            (format!("node_modules/{}/{}", entry.name, parts.join("/")), Vec::new());
        let mode = match member.header().entry_type() {
            kind if kind.is_dir() || path.ends_with('/') => {
                name.push('/');
                FOLDER
            }
            kind if kind.is_file() => {
                member.read_to_end(&mut bytes)?;
                if member.header().mode().unwrap_or(0) & 0o111 == 0 { 0o100644 } else { 0o100755 }
            }
            kind if kind.is_symlink() => {
                bytes = member.link_name_bytes().unwrap_or_default().into();
                0o120777
            }
            _ => continue,
        };
        name.match_indices('/').for_each(|(end, _)| add(&name[..=end], FOLDER, Vec::new()));
        add(&name, mode, bytes);
    }
    write_zip(&files, out)
}

fn write_zip(files: &[Packed], out: &mut dyn Write) -> io::Result<()> {
    let short =
        |number: usize| u16::try_from(number).map(u16::to_le_bytes).map_err(io::Error::other);
    let long =
        |number: usize| u32::try_from(number).map(u32::to_le_bytes).map_err(io::Error::other);
    let (mut directory, mut offset) = (Vec::new(), 0);
    for Packed { name, mode, bytes } in files {
        let mut crc = flate2::Crc::new();
        crc.update(bytes);
        let (needs, flags) =
            (if *mode == FOLDER { 20 } else { 10 }, if name.is_ascii() { 0 } else { UTF8_NAME });
        let size = long(bytes.len())?;
        let fields: [&[u8]; 9] = [
            &short(needs)?,
            &flags.to_le_bytes(),
            &[0; 2],
            &TIME_AND_DATE,
            &crc.sum().to_le_bytes(),
            &size,
            &size,
            &short(name.len())?,
            &[0; 2],
        ];
        let fields = fields.concat();
        let header = [b"PK\x03\x04", &fields[..], name.as_bytes()].concat();
        out.write_all(&header).and_then(|()| out.write_all(bytes))?;
        let record: [&[u8]; 7] = [
            b"PK\x01\x02",
            &MADE_BY.to_le_bytes(),
            &fields,
            &[0; 6],
            &(mode << 16).to_le_bytes(),
            &long(offset)?,
            name.as_bytes(),
        ];
        directory.extend(record.concat());
        offset += header.len() + bytes.len();
    }
    let count = short(files.len())?;
    let end: [&[u8]; 7] =
        [b"PK\x05\x06", &[0; 4], &count, &count, &long(directory.len())?, &long(offset)?, &[0; 2]];
    out.write_all(&directory).and_then(|()| out.write_all(&end.concat()))
}
