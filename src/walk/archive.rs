//! Reads archives as streams, within limits. Nothing is unpacked to disk.

use std::cell::{Cell, OnceCell};
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;

use flate2::read::MultiGzDecoder;

use super::SkipReason;
use super::content::{Origin, Reader, Source};
use super::paths::{escaped, file_name};

const MAX_DEPTH: usize = 5;
const MAX_MEMBERS: usize = 500_000;
/// Of an archive, and of a file outside one. Lock entries count too.
pub const MAX_FINDINGS: usize = 500_000;
const MAX_NAME: usize = 4096;

/// An archive and those inside it may unpack to this many times its size, within the two bounds.
const MAX_SWELLING: u64 = 100;
const LEAST_ALLOWANCE: u64 = 512 << 20;
const MOST_ALLOWANCE: u64 = 4 << 30;

/// A zip is read from its end, so one that is not a file of its own has to be held in memory.
const MAX_ZIP_IN_MEMORY: u64 = 256 << 20;

const TAR_BLOCK: usize = 512;
const ZIP_EXTENSIONS: [&str; 8] = ["zip", "jar", "war", "ear", "aar", "whl", "egg", "nupkg"];
const TAR_EXTENSIONS: [&str; 5] = ["tar", "tgz", "gz", "crate", "gem"];

const UNSUPPORTED: [(&[u8], &str); 10] = [
    (b"\xFD7zXZ\0", "xz"),
    (b"\x28\xB5\x2F\xFD", "zstd"),
    (b"7z\xBC\xAF\x27\x1C", "7z"),
    (b"Rar!\x1A\x07", "rar"),
    (b"\x04\x22\x4D\x18", "lz4"),
    (b"LZIP\x01", "lzip"),
    (b"\x1F\x9D\x90", "compress"),
    (b"\xED\xAB\xEE\xDB", "rpm"),
    (b"!<arch>\ndebian-binary", "deb"),
    (b"MSCF\0\0\0\0", "cab"),
];

#[derive(Clone, Copy)]
pub enum Format {
    Tar,
    Gzip,
    Zip,
    Unsupported(&'static str),
}

impl Format {
    pub fn of(head: &[u8]) -> Option<Self> {
        match head {
            [0x1F, 0x8B, ..] => Some(Self::Gzip),
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some(Self::Zip),
            [b'B', b'Z', b'h', _, b'1', b'A', b'Y', b'&', ..] => Some(Self::Unsupported("bzip2")),
            _ if is_tar(head) => Some(Self::Tar),
            _ => {
                let known = UNSUPPORTED.iter().find(|(magic, _)| head.starts_with(magic));
                known.map(|(_, name)| Self::Unsupported(name))
            }
        }
    }

    /// For a file whose start does not tell: a zip may follow a launcher, or the start is damaged.
    pub fn by_name(path: &str) -> Self {
        if has_extension(path, &ZIP_EXTENSIONS) { Self::Zip } else { Self::Tar }
    }
}

pub fn has_archive_name(path: &str) -> bool {
    has_extension(path, &ZIP_EXTENSIONS) || has_extension(path, &TAR_EXTENSIONS)
}

fn has_extension(path: &str, extensions: &[&str]) -> bool {
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    extensions.iter().any(|known| known.eq_ignore_ascii_case(extension))
}

/// The oldest tar format has no magic number, but every format has a checksum in its header.
fn is_tar(head: &[u8]) -> bool {
    let Some(block) = head.get(..TAR_BLOCK).filter(|block| block.contains(&0)) else {
        return false;
    };
    let mut expected = tar::Header::from_byte_slice(block).clone();
    let recorded = expected.cksum().ok();
    expected.set_cksum();
    recorded.is_some() && recorded == expected.cksum().ok()
}

/// What an archive and all those inside it may unpack to.
#[derive(Default)]
pub struct Allowance {
    limit: u64,
    bytes: Cell<u64>,
    members: Cell<usize>,
    findings: Cell<usize>,
    /// The first limit that was passed.
    exceeded: OnceCell<String>,
}

impl Allowance {
    fn new(source: &Source) -> Self {
        let size = match source {
            Source::File(file) => file.metadata().map_or(0, |metadata| metadata.len()),
            Source::Stream(_) => u64::MAX,
        };
        let limit = size.saturating_mul(MAX_SWELLING).clamp(LEAST_ALLOWANCE, MOST_ALLOWANCE);
        Self { limit, ..Self::default() }
    }

    fn exceed(&self, cause: String) -> io::Error {
        io::Error::other(self.exceeded.get_or_init(|| cause).clone())
    }

    fn admit(&self, bytes: u64) -> io::Result<()> {
        if self.bytes.get().saturating_add(bytes) > self.limit {
            let limit = self.limit >> 20;
            return Err(self.exceed(format!("it unpacks to more than its limit of {limit} MiB")));
        }
        Ok(())
    }

    fn spend(&self, bytes: u64) -> io::Result<()> {
        self.bytes.set(self.bytes.get().saturating_add(bytes));
        self.admit(0)
    }

    fn count_members(&self, count: usize) -> io::Result<()> {
        self.count(&self.members, count, MAX_MEMBERS, "members")
    }

    /// Findings take memory, and a small archive can repeat a statement without end.
    pub fn count_findings(&self, count: usize) -> io::Result<()> {
        self.count(&self.findings, count, MAX_FINDINGS, "findings")
    }

    fn count(&self, total: &Cell<usize>, more: usize, limit: usize, what: &str) -> io::Result<()> {
        total.set(total.get().saturating_add(more));
        if total.get() > limit {
            return Err(self.exceed(format!("it has more than the limit of {limit} {what}")));
        }
        Ok(())
    }
}

/// Counts what a decompressor really gives, since the sizes in an archive may lie.
struct Metered<'a, R>(R, &'a Allowance);

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.spend(count as u64).map(|()| count)
    }
}

#[derive(Clone, Copy)]
struct Archive<'a> {
    path: &'a str,
    depth: usize,
    allowance: &'a Allowance,
}

enum Member<'a> {
    File(&'a mut dyn Read),
    Unread(SkipReason),
}

impl Reader<'_> {
    /// Reads `head` and then `source`. What was read before a fault stays in the scan.
    pub(super) fn read_archive(
        &mut self,
        format: Format,
        head: &[u8],
        source: Source,
        origin: Origin,
    ) -> io::Result<()> {
        let own_allowance = Allowance::new(&source);
        let allowance = origin.allowance.unwrap_or(&own_allowance);
        let archive = Archive { path: origin.path, depth: origin.depth + 1, allowance };
        let outcome =
            match (format, source) {
                (Format::Unsupported(name), _) => {
                    self.refuse(origin, format!("licit does not read {name} archives"));
                    return Ok(());
                }
                _ if archive.depth > MAX_DEPTH => Err(allowance
                    .exceed(format!("it nests archives deeper than the limit of {MAX_DEPTH}"))),
                (Format::Zip, Source::File(file)) => self.read_zip(BufReader::new(file), archive),
                (Format::Zip, stream) => self.read_zip_in_memory(head.chain(stream), archive),
                (Format::Gzip, source) => self.read_gzip(&mut head.chain(source), archive),
                (Format::Tar, source) => {
                    self.read_tar(&mut BufReader::new(head.chain(source)), archive)
                }
            };
        match (allowance.exceeded.get(), outcome) {
            // The limits are the outermost archive's, so that is the one to be refused.
            (Some(_), outcome) if origin.depth > 0 => return outcome,
            (Some(cause), _) => self.refuse(origin, cause.clone()),
            (None, Err(error)) if error.kind() == io::ErrorKind::FileTooLarge => {
                self.refuse(origin, format!("a member is too large: {error}"));
            }
            (None, Err(error)) => self.refuse(origin, format!("it is corrupt ({})", brief(&error))),
            (None, Ok(())) => {}
        }
        Ok(())
    }

    pub(super) fn refuse(&mut self, origin: Origin, cause: String) {
        if origin.named {
            let cure = "Get a sound copy, or unpack it and audit the folder.";
            self.scan.fail(origin.path, format!("cannot be read as an archive: {cause}. {cure}"));
        } else {
            self.scan.skip(origin.path, SkipReason::UnreadArchive(cause));
        }
    }

    fn read_gzip(&mut self, source: &mut dyn Read, archive: Archive) -> io::Result<()> {
        let mut unpacked = Metered(MultiGzDecoder::new(source), archive.allowance);
        let mut head = Vec::new();
        unpacked.by_ref().take(TAR_BLOCK as u64).read_to_end(&mut head)?;
        let mut whole = head.as_slice().chain(unpacked);
        if !is_tar(&head) && head != [0; TAR_BLOCK] {
            let name = file_name(archive.path);
            let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
            self.read_member(stem.as_bytes(), Member::File(&mut whole), archive)?;
        } else {
            self.read_tar(&mut whole, archive)?;
        }
        // The checksum comes last. Padding after it reads as a further, invalid header.
        match io::copy(&mut whole, &mut io::sink()) {
            Err(error) if !error.to_string().contains("gzip header") => Err(error),
            _ => Ok(()),
        }
    }

    fn read_tar(&mut self, source: &mut dyn Read, archive: Archive) -> io::Result<()> {
        for entry in tar::Archive::new(source).entries()? {
            let mut entry = entry?;
            let (kind, name) = (entry.header().entry_type(), entry.path_bytes().into_owned());
            archive.allowance.count_members(1)?;
            archive.allowance.admit(entry.size())?;
            if kind.is_gnu_sparse() {
                archive.allowance.spend(entry.size())?;
            }
            let member = if kind.is_dir() || kind.is_pax_global_extensions() {
                continue;
            } else if kind.is_symlink() || kind.is_hard_link() {
                Member::Unread(SkipReason::Link)
            } else if kind.is_fifo() || kind.is_block_special() || kind.is_character_special() {
                Member::Unread(SkipReason::Special)
            } else {
                Member::File(&mut entry)
            };
            self.read_member(&name, member, archive)?;
        }
        Ok(())
    }

    fn read_zip_in_memory(&mut self, source: impl Read, archive: Archive) -> io::Result<()> {
        let mut bytes = Vec::new();
        if source.take(MAX_ZIP_IN_MEMORY + 1).read_to_end(&mut bytes)? as u64 > MAX_ZIP_IN_MEMORY {
            let limit = MAX_ZIP_IN_MEMORY >> 20;
            let cause =
                format!("a zip that is no file of its own is over the limit of {limit} MiB");
            return Err(archive.allowance.exceed(cause));
        }
        self.read_zip(io::Cursor::new(bytes), archive)
    }

    /// A zip's members are independent, so the rest is still read after one that is corrupt.
    fn read_zip(&mut self, source: impl Read + Seek, archive: Archive) -> io::Result<()> {
        let mut zip = zip::ZipArchive::new(source)?;
        let mut outcome = Ok(());
        for index in 0..zip.len() {
            archive.allowance.count_members(1)?;
            let read = zip.by_index(index).map_err(io::Error::from).and_then(|entry| {
                let name = entry.name_raw().to_vec();
                archive.allowance.admit(entry.size())?;
                if entry.is_dir() {
                    Ok(())
                } else if entry.is_symlink() {
                    self.read_member(&name, Member::Unread(SkipReason::Link), archive)
                } else {
                    let content = &mut Metered(entry, archive.allowance);
                    self.read_member(&name, Member::File(content), archive)
                }
            });
            outcome = outcome.and(read);
            if archive.allowance.exceeded.get().is_some() {
                break;
            }
        }
        outcome
    }

    fn read_member(&mut self, name: &[u8], member: Member, archive: Archive) -> io::Result<()> {
        if name.len() > MAX_NAME {
            let cause = format!("a name in it is over the limit of {MAX_NAME} bytes");
            return Err(archive.allowance.exceed(cause));
        }
        let name = escaped(name);
        let parts: Vec<_> = name.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        let path = match archive.path {
            "" => parts.join("/"),
            outer => format!("{outer}!/{}", parts.join("/")),
        };
        match ((self.options.leave_out)(Path::new(&path), &path), member) {
            (Some(reason), _) | (None, Member::Unread(reason)) => self.scan.skip(path, reason),
            (None, Member::File(content)) => {
                let origin = Origin {
                    depth: archive.depth,
                    allowance: Some(archive.allowance),
                    ..Origin::outermost(&path, false, false)
                };
                self.read(Source::Stream(content), origin)?;
            }
        }
        Ok(())
    }
}

/// The tar reader quotes a damaged header in its errors, which is of no use to anyone.
fn brief(error: &io::Error) -> String {
    let message = error.to_string();
    if message.contains("numeric field") { "a header is not valid".into() } else { message }
}
