//! Unpacks and verifies one layer of an image, and lays layers over each other.

use std::io::{self, BufRead, Cursor, Read};
use std::sync::mpsc::{Receiver, sync_channel};

use foldhash::HashSet;

use super::archive::{self, Format};
use super::image::{Image, Layer};
use super::{Location, LocationBuf};
use crate::digest::{Digest, Hash, Hasher};

const CHUNK_BYTES: u64 = 256 << 10;
const CHUNKS_AHEAD: usize = 16;

const WHITEOUT: &str = ".wh.";
const OPAQUE: &str = ".wh..wh..opq";

/// Hashes what passes through it, if a digest is expected.
struct Verified<R>(R, Option<(Hasher, Digest)>);

impl<R> Verified<R> {
    fn new(source: R, expected: Option<Digest>) -> Self {
        Self(source, expected.map(|digest| (digest.algorithm.hasher(), digest)))
    }

    fn finish(self) -> io::Result<()> {
        let differs =
            self.1.is_some_and(|(hasher, expected)| *hasher.finalize() != *expected.bytes);
        if differs { Err(io::Error::other("its bytes do not have its digest")) } else { Ok(()) }
    }
}

impl<R: Read> Read for Verified<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.iter_mut().for_each(|(hasher, _)| hasher.update(&buffer[..count]));
        Ok(count)
    }
}

/// What another thread has unpacked.
struct Chunks(Receiver<Vec<u8>>, Cursor<Vec<u8>>);

impl Read for Chunks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.1.fill_buf()?.is_empty() {
            self.1 = Cursor::new(self.0.recv().unwrap_or_default());
        }
        self.1.read(buffer)
    }
}

impl Image {
    /// Hands `read` the layer's tar, while another thread unpacks and hashes it. It may unpack to `limit` bytes.
    pub fn read_layer(
        &self,
        layer: &Layer,
        limit: u64,
        read: impl FnOnce(&mut dyn Read) -> io::Result<()>,
    ) -> io::Result<()> {
        let (sender, receiver) = sync_channel(CHUNKS_AHEAD);
        let mut stored =
            Verified::new(self.blobs.open(&layer.file)?.buffered(), layer.stored.clone());
        let unpacked_digest = Hash::prefixed(&layer.name)
            .and_then(|it| it.digest.ok())
            .filter(|_| layer.stored.is_none());
        let unpack = move || {
            let head = archive::head(&mut stored)?;
            let format = Format::of(&head).unwrap_or(Format::Tar);
            let mut tar = Verified::new(
                format.decompressed(head.as_slice().chain(&mut stored)),
                unpacked_digest,
            );
            for _ in 0..=limit / CHUNK_BYTES {
                let mut chunk = Vec::with_capacity(CHUNK_BYTES as usize);
                if (&mut tar).take(CHUNK_BYTES).read_to_end(&mut chunk)? == 0 {
                    tar.finish()?;
                    return io::copy(&mut stored, &mut io::sink()).and_then(|_| stored.finish());
                }
                // The digest covers what follows the last member too.
                let _ = sender.send(chunk);
            }
            Err(io::Error::other(format!(
                "it unpacks to more than its limit of {} MiB",
                limit >> 20
            )))
        };
        std::thread::scope(|threads| {
            let unpacking = std::thread::Builder::new().spawn_scoped(threads, unpack)?;
            let outcome = read(&mut Chunks(receiver, Cursor::default()));
            unpacking
                .join()
                .unwrap_or_else(|_| Err(io::Error::other("it could not be unpacked")))
                .and(outcome)
        })
    }
}

/// What the layers so far hide of those below them. They are added from the top down.
#[derive(Default)]
pub struct Overlay {
    /// Files, and folders that were deleted or are files now.
    hidden: HashSet<LocationBuf>,
    /// Folders whose earlier contents are all gone.
    opaque: HashSet<LocationBuf>,
}

impl Overlay {
    /// Whether the file only says that others are deleted.
    pub fn is_whiteout(file: &Location) -> bool {
        file.name().starts_with(WHITEOUT)
    }

    pub fn hides(&self, file: &Location) -> bool {
        !(self.hidden.is_empty() && self.opaque.is_empty())
            && (file.wholes().chain([file]).any(|it| self.hidden.contains(it))
                || file.ancestors().any(|it| self.opaque.contains(it)))
    }

    /// `top` is the image's top folder. A member of an archive stands for that archive.
    pub fn add(&mut self, file: &Location, top: &Location) {
        let file = top.child(file.below(top).unwrap_or(file).outermost());
        match file.name().strip_prefix(WHITEOUT) {
            Some(_) if file.name() == OPAQUE => self.opaque.insert(file.folder().to_owned()),
            Some(name) => self.hidden.insert(file.folder().child(name)),
            None => self.hidden.insert(file),
        };
    }
}
