//! licit's own cache, which `licit fetch` fills.
//!
//! `content/KIND/ALGORITHM-DIGEST/NAME` holds a file's bytes, and `names/` leads to them from a release.
//! Each file appears whole or not at all, and the same place always gets the same bytes, so runs need no lock.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::sync::Arc;

use atomic_write_file::AtomicWriteFile;

use super::disk::path_of;
use super::{Bytes, Location, LocationBuf, Store, Volume, machine};
use crate::digest::{Algorithm, Digest};

/// The folder for this layout.
const LAYOUT: &str = "v1/";

pub struct Fetched(Option<LocationBuf>);

impl Fetched {
    pub fn locate() -> Self {
        let usual = || match std::env::consts::OS {
            "macos" => machine::in_home("Library/Caches"),
            "windows" => machine::variable("LOCALAPPDATA"),
            _ => machine::in_home(".cache"),
        };
        let own = || Some(machine::variable("XDG_CACHE_HOME").or_else(usual)?.child("licit"));
        Self(machine::variable("LICIT_CACHE").or_else(own))
    }

    pub fn folder(&self) -> Option<&Location> {
        self.0.as_deref()
    }

    fn place(&self, relative: &str) -> Option<LocationBuf> {
        self.0.as_ref()?.child(LAYOUT).inside(relative)
    }

    pub fn by_digest(&self, kind: &str, digest: &Digest) -> Option<LocationBuf> {
        let files = machine::children(self.place(&content_folder(kind, digest))?);
        // A draft's name starts with a dot.
        files.into_iter().find(|file| !file.name().starts_with('.'))
    }

    pub fn by_name(&self, name: &str) -> Option<LocationBuf> {
        let content = Store::disk().settings(&self.place(&name_file(name))?);
        self.place(&content).filter(|file| machine::is_file(file))
    }

    /// The same for a file that no lockfile has a hash of. One that is damaged counts as absent.
    pub fn intact(&self, name: &str) -> Option<LocationBuf> {
        let file = self.by_name(name)?;
        let (algorithm, hex) = file.name_above(0).split_once('-')?;
        (Store::disk().digest(&file, Algorithm::any_named(algorithm)?).ok()?.hex() == hex)
            .then_some(file)
    }

    /// A file without a name, which is gone when the run ends, however it ends.
    pub fn draft(&self) -> io::Result<Draft> {
        let folder = path_of(self.0.as_ref().ok_or(io::Error::other("there is no home folder"))?);
        fs::create_dir_all(folder)?;
        Ok(Draft(Arc::new(tempfile::tempfile_in(folder)?)))
    }

    pub fn keep(
        &self,
        draft: &Draft,
        kind: &str,
        digest: &Digest,
        file_name: &str,
        name: &str,
    ) -> io::Result<()> {
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_.+@".contains(letter);
        let file_name = file_name.replace(|letter| !is_plain(letter), "-");
        let content =
            format!("{}/{}", content_folder(kind, digest), file_name.trim_start_matches('.'));
        self.write(&content, |file| io::copy(&mut draft.rewound()?, file).map(drop))?;
        self.write(&name_file(name), |file| file.write_all(content.as_bytes()))
    }

    fn write(
        &self,
        relative: &str,
        fill: impl FnOnce(&mut AtomicWriteFile) -> io::Result<()>,
    ) -> io::Result<()> {
        let place = self.place(relative).ok_or(io::ErrorKind::InvalidFilename)?;
        fs::create_dir_all(path_of(place.folder()))?;
        let mut file = AtomicWriteFile::open(path_of(&place))?;
        fill(&mut file)?;
        file.commit()
    }
}

fn content_folder(kind: &str, digest: &Digest) -> String {
    format!("content/{kind}/{}-{}", digest.algorithm.name(), digest.hex())
}

fn name_file(name: &str) -> String {
    format!("names/{}", Algorithm::Sha256.hex_of(name))
}

/// Bytes that are not yet known to be the right ones.
#[derive(Clone)]
pub struct Draft(Arc<File>);

impl Draft {
    /// The file, from its start.
    pub fn rewound(&self) -> io::Result<File> {
        let mut file = self.0.try_clone()?;
        file.rewind().map(|()| file)
    }

    pub fn emptied(&self) -> io::Result<File> {
        self.0.set_len(0).and_then(|()| self.rewound())
    }

    /// A store in which every location is this file.
    pub fn store(&self) -> Store {
        Store::of(Arc::new(self.clone()))
    }
}

impl Volume for Draft {
    fn read(&self, _: &Location, read: &mut dyn FnMut(Bytes) -> io::Result<()>) -> io::Result<()> {
        read(Bytes::File(self.rewound()?))
    }

    fn is_file(&self, _: &Location) -> bool {
        true
    }

    fn children(&self, _: &Location) -> Vec<LocationBuf> {
        Vec::new()
    }

    fn files_below(&self, _: &Location) -> io::Result<Vec<LocationBuf>> {
        Ok(Vec::new())
    }

    fn follow(&self, _: &Location, _: &str) -> Option<LocationBuf> {
        None
    }

    fn object_id(&self, _: &Location) -> Option<String> {
        None
    }
}
