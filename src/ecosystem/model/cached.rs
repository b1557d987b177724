//! What is at hand of one locked release, besides its installed copies.

use super::{Lock, LockEntry};
use crate::db::expr::Expr;
use crate::digest::{self, Hash, Hashed};
use crate::store::{Fetched, Location, LocationBuf, Store, Unread, machine};

#[derive(Default)]
pub struct Cached {
    pub candidates: Vec<Candidate>,
    /// An unpacked copy, and what reports call it. Builds use that one, so it is the one to scan.
    pub unpacked: Option<(LocationBuf, String)>,
    /// That copy is only the release's description.
    pub lacks_code: bool,
    /// The licence that the unpacked copy inherits from the repository around it.
    pub inherited_license: Option<Expr>,
    /// The files of that repository that give its terms.
    pub inherited_files: Vec<LocationBuf>,
    /// The licence that the registry's description states, where a copy does not hold that description.
    pub described_license: Option<Expr>,
    /// The files of the copy that the cache keeps apart, each with its path in the copy.
    pub scattered_files: Vec<(LocationBuf, String)>,
    /// The folder of licence texts that installing leaves behind in the cache, and what reports call it.
    pub uninstalled_texts: Option<(LocationBuf, String)>,
    /// The hashes that a cache recorded for the release, with the name of the record.
    pub records: Vec<(&'static str, Hash)>,
    /// Reads an archive's own name and version. In a cache that is keyed by hash, any hash agrees with some archive.
    pub packed_release: Option<ReadRelease>,
    /// The client records that the entry's address gave the archive which its hash leads to.
    pub came_from_address: bool,
}

type ReadRelease = fn(&Store, &Location) -> Result<Option<(String, String)>, Unread>;

/// Bytes that the lock's hash may cover.
pub struct Candidate {
    pub place: LocationBuf,
    pub is_in_tree: bool,
    /// What reports call it, as no path of the machine may appear in them.
    pub shown: String,
    pub certainty: Certainty,
    /// The folder in it that a vendored copy is made from.
    pub published: Option<LocationBuf>,
}

/// How sure it is that a candidate is the locked file, and so what another hash means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    /// Another hash is a mismatch.
    Certain,
    /// Another hash is a mismatch unless a further candidate matches: two registries may share a name.
    Likely,
    /// Another hash means nothing: it may be a file for another platform.
    Possible,
}

impl Cached {
    /// Adds a file or folder of a cache, if it is there. Without `shown`, reports use its name.
    pub fn offer(
        &mut self,
        place: Option<LocationBuf>,
        shown: Option<&str>,
        certainty: Certainty,
    ) -> Option<&mut Candidate> {
        let place = place.filter(|place| place.is_folder() || machine::is_file(place))?;
        self.candidates.iter().all(|known| known.place != place).then_some(())?;
        let shown = shown.unwrap_or(place.name()).into();
        self.candidates.push(Candidate {
            place,
            is_in_tree: false,
            shown,
            certainty,
            published: None,
        });
        self.candidates.last_mut()
    }

    /// Adds what `licit fetch` has kept of an entry.
    pub fn offer_fetched(&mut self, lock: &Lock, entry: &LockEntry, fetched: &Fetched) {
        let conventions = lock.ecosystem_of(entry).conventions();
        let by_digest = digest::accepted(&entry.hashes)
            .into_iter()
            .find_map(|it| fetched.by_digest(conventions.purl_type, it));
        // A swapped hash leads to no content, but the name leads to what was really fetched.
        let Some(file) = by_digest.clone().or_else(|| fetched.by_name(&lock.cache_name(entry)))
        else {
            return;
        };
        let is_hashed = |hash: &Hash| match &hash.of {
            Hashed::File(name) => name.as_deref() == Some(file.name()),
            Hashed::Repacked(_) => file.extension() == "zip",
            _ => true,
        };
        if by_digest.is_none() && !(lock.can_verify(entry) && entry.hashes.iter().any(is_hashed)) {
            if self.candidates.is_empty() && self.unpacked.is_none() {
                self.unpacked =
                    fetched.intact(&lock.cache_name(entry)).map(|it| (it, file.name().into()));
            }
        } else if let Some(candidate) = self.offer(Some(file), None, Certainty::Likely) {
            let folder = conventions.published_folder.map(|folder| folder(entry));
            candidate.published = folder.map(|it| candidate.place.members().child(&it).as_folder());
        }
    }

    /// Notes a copy that is these files alone, each under its own name.
    pub fn offer_files(&mut self, files: Vec<LocationBuf>, shown: String) {
        self.unpacked = files.first().map(|first| (first.clone(), shown));
        self.inherited_files = files;
    }

    /// Notes an unpacked copy, if it is there and the first.
    pub fn offer_unpacked(&mut self, folder: Option<LocationBuf>, shown: String) {
        self.unpacked = self.unpacked.take().or_else(|| Some((machine::folder(folder)?, shown)));
    }
}
