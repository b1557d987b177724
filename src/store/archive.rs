//! Reads archives as streams, within limits. Nothing is unpacked to disk.

use std::cell::{Cell, OnceCell};
use std::io::{self, BufReader, Read, Seek};
use std::ops::ControlFlow;

use bzip2::read::MultiBzDecoder;
use flate2::read::MultiGzDecoder;
use lzma_rust2::XzReader;

use super::location::escaped;
use super::zstd::Frames;
use super::{Bytes, Location, LocationBuf, rpm};

const MAX_DEPTH: usize = 5;
const MAX_MEMBERS: usize = 500_000;
/// Of an archive, and of a file outside one. Lock entries count too.
pub const MAX_FINDINGS: usize = 500_000;
const MAX_NAME: usize = 4096;

/// An archive and those inside it may unpack to this many times its size, within the two bounds.
const MAX_SWELLING: u64 = 100;
const LEAST_BUDGET: u64 = 512 << 20;
const MOST_BUDGET: u64 = 4 << 30;

/// The same for one layer of an image, which may also have more members.
const MOST_LAYER_BUDGET: u64 = 64 << 30;
const MAX_LAYER_MEMBERS: usize = 2_000_000;

/// The memory that an xz stream may ask for. The strongest preset needs 65 MiB.
const MAX_XZ_KIB: u32 = 256 << 10;

/// A zip is read from its end, so one that is not a file of its own has to be held in memory.
const MAX_ZIP_IN_MEMORY: u64 = 256 << 20;

const TAR_BLOCK: usize = 512;
const ZIP_EXTENSIONS: [&str; 8] = ["zip", "jar", "war", "ear", "aar", "whl", "egg", "nupkg"];
const TAR_EXTENSIONS: [&str; 5] = ["tar", "tgz", "gz", "crate", "gem"];

const UNSUPPORTED: [(&[u8], &str); 6] = [
    (b"7z\xBC\xAF\x27\x1C", "7z"),
    (b"Rar!\x1A\x07", "rar"),
    (b"\x04\x22\x4D\x18", "lz4"),
    (b"LZIP\x01", "lzip"),
    (b"\x1F\x9D\x90", "compress"),
    (b"MSCF\0\0\0\0", "cab"),
];

#[derive(Clone, Copy)]
pub enum Format {
    Tar,
    Gzip,
    Bzip2,
    Zstd,
    Xz,
    Zip,
    Deb,
    Rpm,
    Unsupported(&'static str),
}

impl Format {
    pub fn of(head: &[u8]) -> Option<Self> {
        match head {
            [0x1F, 0x8B, ..] => Some(Self::Gzip),
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some(Self::Zip),
            [b'B', b'Z', b'h', _, b'1', b'A', b'Y', b'&', ..] => Some(Self::Bzip2),
            [0x28, 0xB5, 0x2F, 0xFD, ..] => Some(Self::Zstd),
            [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            [0xED, 0xAB, 0xEE, 0xDB, ..] => Some(Self::Rpm),
            _ if head.starts_with(b"!<arch>\ndebian-binary") => Some(Self::Deb),
            _ if is_tar(head) => Some(Self::Tar),
            _ => {
                let known = UNSUPPORTED.iter().find(|(magic, _)| head.starts_with(magic));
                known.map(|(_, name)| Self::Unsupported(name))
            }
        }
    }

    pub fn is_compression(self) -> bool {
        matches!(self, Self::Gzip | Self::Bzip2 | Self::Zstd | Self::Xz)
    }

    /// The bytes as they are, unless this is a compression.
    pub fn decompressed<'a>(self, source: impl Read + 'a) -> Box<dyn Read + 'a> {
        match self {
            Self::Gzip => Box::new(MultiGzDecoder::new(source)),
            Self::Bzip2 => Box::new(MultiBzDecoder::new(source)),
            Self::Zstd => Box::new(Frames::new(source)),
            Self::Xz => Box::new(XzReader::new_mem_limit(BufReader::new(source), true, MAX_XZ_KIB)),
            _ => Box::new(source),
        }
    }

    /// For a file whose start does not tell: a zip may follow a launcher, or the start is damaged.
    pub fn by_name(path: &Location) -> Self {
        if has_extension(path, &ZIP_EXTENSIONS) { Self::Zip } else { Self::Tar }
    }
}

pub fn has_archive_name(path: &Location) -> bool {
    has_extension(path, &ZIP_EXTENSIONS) || has_extension(path, &TAR_EXTENSIONS)
}

fn has_extension(path: &Location, extensions: &[&str]) -> bool {
    let extension = path.extension();
    extensions.iter().any(|it| it.eq_ignore_ascii_case(extension)) && path.name().contains('.')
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
pub struct ArchiveBudget {
    pub limit: u64,
    most_members: usize,
    bytes: Cell<u64>,
    members: Cell<usize>,
    findings: Cell<usize>,
    exceeded: OnceCell<String>,
}

impl ArchiveBudget {
    pub fn new(bytes: &Bytes) -> Self {
        let size = match bytes {
            Bytes::File(file) => file.metadata().map_or(0, |metadata| metadata.len()),
            Bytes::Stream(_) => u64::MAX,
        };
        let limit = size.saturating_mul(MAX_SWELLING).clamp(LEAST_BUDGET, MOST_BUDGET);
        Self { limit, most_members: MAX_MEMBERS, ..Self::default() }
    }

    pub fn of_layer(size: u64) -> Self {
        let limit = size.saturating_mul(MAX_SWELLING).clamp(LEAST_BUDGET, MOST_LAYER_BUDGET);
        Self { limit, most_members: MAX_LAYER_MEMBERS, ..Self::default() }
    }

    /// The first limit that was passed.
    pub fn exceeded(&self) -> Option<&String> {
        self.exceeded.get()
    }

    /// `depth` counts the archive itself and those around it.
    pub fn admit_depth(&self, depth: usize) -> io::Result<()> {
        let cause = || format!("it nests archives deeper than the limit of {MAX_DEPTH}");
        if depth > MAX_DEPTH { Err(self.exceed(cause())) } else { Ok(()) }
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

    pub fn spend(&self, bytes: u64) -> io::Result<()> {
        self.bytes.set(self.bytes.get().saturating_add(bytes));
        self.admit(0)
    }

    fn count_members(&self, count: usize) -> io::Result<()> {
        self.count(&self.members, count, self.most_members, "members")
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
struct Metered<'a, R>(R, &'a ArchiveBudget);

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.spend(count as u64).map(|()| count)
    }
}

#[derive(Clone, Copy)]
pub struct Archive<'a> {
    pub location: &'a Location,
    pub budget: &'a ArchiveBudget,
}

pub enum Member<'a> {
    File(&'a mut dyn Read),
    /// Another name for an earlier member.
    HardLink(LocationBuf),
    /// A symbolic link, with its target if that is at hand.
    Link(Option<String>),
    Special,
}

/// Is given each member but the folders, and says whether to read on.
pub type Visit<'a> = dyn FnMut(LocationBuf, Member) -> Flow + 'a;
type Flow = io::Result<ControlFlow<()>>;

/// As much of a file's start as tells its format.
pub fn head(bytes: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    bytes.take(TAR_BLOCK as u64).read_to_end(&mut head).map(|_| head)
}

impl Archive<'_> {
    /// `head` is what was already taken from `bytes`.
    pub fn read(
        self,
        format: Format,
        mut head: &[u8],
        mut bytes: Bytes,
        visit: &mut Visit,
    ) -> io::Result<()> {
        if let Bytes::File(file) = &mut bytes {
            file.rewind()?;
            head = &[];
        }
        let flow = match (format, bytes) {
            (Format::Unsupported(name), _) => {
                let cause = format!("licit does not read {name} archives");
                Err(io::Error::new(io::ErrorKind::Unsupported, cause))
            }
            (Format::Zip, Bytes::File(file)) => self.read_zip(BufReader::new(file), visit),
            (Format::Zip, stream) => self.read_zip_in_memory(head.chain(stream), visit),
            (Format::Gzip | Format::Bzip2 | Format::Zstd | Format::Xz, bytes) => {
                self.read_compressed(&mut format.decompressed(head.chain(bytes)), visit)
            }
            (Format::Deb, bytes) => self.read_deb(&mut BufReader::new(head.chain(bytes)), visit),
            (Format::Rpm, bytes) => self.read_rpm(&mut BufReader::new(head.chain(bytes)), visit),
            (Format::Tar, bytes) => self.read_tar(&mut BufReader::new(head.chain(bytes)), visit),
        };
        flow.map(drop)
    }

    /// The name of the one file in a compressed stream that holds no tar.
    pub fn unzipped_name(&self) -> &str {
        let name = self.location.name();
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    fn read_compressed(self, decoder: &mut dyn Read, visit: &mut Visit) -> Flow {
        let mut unpacked = Metered(decoder, self.budget);
        let head = head(&mut unpacked)?;
        let mut whole = head.as_slice().chain(unpacked);
        let flow = if is_tar(&head) || head == [0; TAR_BLOCK] {
            self.read_tar(&mut whole, visit)?
        } else {
            visit(self.member(self.unzipped_name().as_bytes())?, Member::File(&mut whole))?
        };
        // The checksum comes last. Padding after it reads as a further, invalid header.
        match flow.is_continue().then(|| io::copy(&mut whole, &mut io::sink())) {
            Some(Err(error)) if !error.to_string().contains("gzip header") => Err(error),
            _ => Ok(flow),
        }
    }

    fn read_tar(self, source: &mut dyn Read, visit: &mut Visit) -> Flow {
        for entry in tar::Archive::new(source).entries()? {
            let mut entry = entry?;
            let (kind, file) = (entry.header().entry_type(), self.member(&entry.path_bytes())?);
            self.budget.count_members(1)?;
            self.budget.admit(entry.size())?;
            if kind.is_gnu_sparse() {
                self.budget.spend(entry.size())?;
            }
            let member = if kind.is_dir() || kind.is_pax_global_extensions() {
                continue;
            } else if kind.is_hard_link() {
                Member::HardLink(self.member(&entry.link_name_bytes().unwrap_or_default())?)
            } else if kind.is_symlink() {
                Member::Link(entry.link_name_bytes().map(|target| escaped(&target).into()))
            } else if kind.is_fifo() || kind.is_block_special() || kind.is_character_special() {
                Member::Special
            } else {
                Member::File(&mut entry)
            };
            if visit(file, member)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn read_deb(self, source: &mut dyn Read, visit: &mut Visit) -> Flow {
        let mut parts = ar::Archive::new(source);
        while let Some(part) = parts.next_entry() {
            let mut part = part?;
            self.budget.count_members(1)?;
            if visit(self.member(part.header().identifier())?, Member::File(&mut part))?.is_break()
            {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn read_rpm(self, source: &mut dyn Read, visit: &mut Visit) -> Flow {
        let header = rpm::read_header(source)?.to_string();
        let mut flow = visit(
            self.member(rpm::HEADER_MEMBER.as_bytes())?,
            Member::File(&mut header.as_bytes()),
        )?;
        let head = head(source)?;
        let payload =
            Format::of(&head).unwrap_or(Format::Tar).decompressed(head.as_slice().chain(source));
        let mut payload = Metered(payload, self.budget);
        while flow.is_continue() {
            let mut member = cpio::NewcReader::new(&mut payload)?;
            if member.entry().is_trailer() {
                break;
            }
            self.budget.count_members(1)?;
            let file = self.member(member.entry().name().as_bytes())?;
            flow = match member.entry().mode() & 0o170000 {
                0o040000 => ControlFlow::Continue(()),
                0o100000 => visit(file, Member::File(&mut member))?,
                0o120000 => visit(file, Member::Link(None))?,
                _ => visit(file, Member::Special)?,
            };
            member.finish()?;
        }
        Ok(flow)
    }

    fn read_zip_in_memory(self, source: impl Read, visit: &mut Visit) -> Flow {
        let mut bytes = Vec::new();
        if source.take(MAX_ZIP_IN_MEMORY + 1).read_to_end(&mut bytes)? as u64 > MAX_ZIP_IN_MEMORY {
            let limit = MAX_ZIP_IN_MEMORY >> 20;
            let cause =
                format!("a zip that is no file of its own is over the limit of {limit} MiB");
            return Err(self.budget.exceed(cause));
        }
        self.read_zip(io::Cursor::new(bytes), visit)
    }

    /// A zip's members are independent, so the rest is still read after one that is corrupt.
    fn read_zip(self, source: impl Read + Seek, visit: &mut Visit) -> Flow {
        let mut zip = zip::ZipArchive::new(source)?;
        let mut outcome = Ok(ControlFlow::Continue(()));
        for index in 0..zip.len() {
            self.budget.count_members(1)?;
            let flow = zip.by_index(index).map_err(io::Error::from).and_then(|entry| {
                let file = self.member(entry.name_raw())?;
                self.budget.admit(entry.size())?;
                match () {
                    _ if entry.is_dir() => Ok(ControlFlow::Continue(())),
                    _ if entry.is_symlink() => visit(file, Member::Link(None)),
                    _ => visit(file, Member::File(&mut Metered(entry, self.budget))),
                }
            });
            outcome = outcome.and(flow);
            if matches!(outcome, Ok(ControlFlow::Break(()))) || self.budget.exceeded().is_some() {
                break;
            }
        }
        outcome
    }

    fn member(self, name: &[u8]) -> io::Result<LocationBuf> {
        if name.len() > MAX_NAME {
            let cause = format!("a name in it is over the limit of {MAX_NAME} bytes");
            return Err(self.budget.exceed(cause));
        }
        let name = escaped(name);
        let parts: Vec<_> = name.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        Ok(self.location.members().child(&parts.join("/")))
    }
}
