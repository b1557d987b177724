//! The ways in which ecosystems differ in naming, laying out and hashing a release.

use super::fetching::Fetching;
use super::{Certainty, Lock, LockEntry, LockFormat, PackageCopy, Request, Surroundings};
use crate::digest::{Algorithm, Digest};
use crate::ecosystem::Ecosystem;
use crate::problem::Ground;
use crate::store::executable::Sections;
use crate::store::{Location, LocationBuf, Machine, Store, Unread};
use crate::walk::{File, Tree};

pub struct Conventions {
    pub purl_type: &'static str,
    /// What parts a name into the purl's namespace and name.
    pub namespace_separator: char,
    /// A purl names the same package in any case.
    pub purl_ignores_case: bool,
    /// A purl keeps the capitals of the name, which the `packageurl` crate would drop.
    pub purl_keeps_capitals: bool,
    /// A purl has an entry's `platform` as a qualifier of that name.
    pub purl_names_platform: bool,
    /// One spelling for all the names that the package manager takes to be the same.
    pub canonical_name: fn(&str) -> String,
    /// The same for a version, which comes in lower case and without a leading `v`.
    pub canonical_version: fn(&str) -> String,
    /// Whether an installed version can be what an entry's `range` asked for.
    pub may_admit: fn(&str, &str) -> bool,
    /// A release has several files with a hash each, and may gain more.
    pub has_several_files: bool,
    /// Different releases may have the same bytes.
    pub may_share_hashes: bool,
    /// Hashes a candidate as the lockfile's hash was made.
    pub hash: fn(&Store, &Location, &LockEntry, Algorithm) -> Result<Digest, Unread>,
    /// How sure it is that an archive of this name in the tree is the locked file. `None` if it is another.
    pub certainty_in_tree: fn(&Lock, &LockEntry, &str) -> Option<Certainty>,
    /// The folders that only an installer writes to, each with its last `/`.
    pub installer_folders: &'static [&'static str],
    /// The way from a copy's folder to the copies that an installer puts inside it.
    pub nested_folder: Option<&'static str>,
    /// The folder of a copy's own files, given its manifest.
    pub top_folder: fn(&Location) -> LocationBuf,
    /// What a copy's manifest asks for, by the names or aliases of entries.
    pub read_needs: Option<fn(&str) -> Vec<Request>>,
    /// The folders in a copy's top folder that only tell how it was packed. They do not give its licence.
    pub packing_folders: &'static [&'static str],
    /// How the names of the licence files start that a package may have from other parts of its source.
    pub texts_of_whole_source: &'static [&'static str],
    /// A part of a path that makes the file go into the third-party notices.
    pub legal_folder: Option<&'static str>,
    /// What else decides which packages a manifest without a lockfile gets, given its path and text.
    pub draws_on: fn(Tree, &Location, &str) -> Vec<Ground>,
    /// Improves a lock with what the manifests of its packages say.
    pub refine: Option<Refine>,
    /// How `licit fetch` finds a registry's files. Without it, only the addresses in a lockfile are fetched.
    pub fetching: Option<&'static Fetching>,
    /// The folder in a release's archive that a vendored copy is made from.
    pub published_folder: Option<fn(&LockEntry) -> String>,
    /// The format of the list of packages that its compiler puts into a program, and what takes that list out.
    pub in_programs: Option<(&'static LockFormat, ExtractList)>,
    /// Completes a copy with what the machine's caches know of it.
    pub identify: Option<fn(&mut PackageCopy, &Machine)>,
    /// The names of the libraries that a copy bundles in binary form, given all of its files.
    pub bundled_libraries: Option<ListLibraries>,
    /// How the name of a package ends that is there to build a library in another language.
    pub wrapper_endings: &'static [&'static str],
    /// The folder in which a copy has SBOMs of what it bundles.
    pub sbom_folder: Option<&'static str>,
    /// The folders of a root file system in which the package manager keeps its records and shared licence texts.
    pub bookkeeping: &'static [&'static str],
    /// The folder of a root file system with the licence texts that its packages only point to.
    pub common_texts: Option<&'static str>,
    /// Lower-case strings, one of which stands on each line that holds a fragment's hash.
    pub fragment_stems: &'static [&'static str],
}

type ExtractList = fn(Sections) -> Option<String>;
type ListLibraries = fn(&[&File]) -> Vec<String>;

/// It is given the text of each entry's manifest, where a copy is at hand.
pub type Refine = fn(&mut Lock, &[Option<&str>], Surroundings);

impl Conventions {
    /// The strictest reading, so that a field that is left as it is here lets nothing pass.
    pub const fn strict(purl_type: &'static str) -> Self {
        Self {
            purl_type,
            namespace_separator: '/',
            purl_ignores_case: false,
            purl_keeps_capitals: false,
            purl_names_platform: false,
            canonical_name: str::to_owned,
            canonical_version: str::to_owned,
            may_admit: |range, _| range.is_empty(),
            has_several_files: false,
            may_share_hashes: false,
            hash: |store, file, _, algorithm| store.digest(file, algorithm),
            certainty_in_tree: |_, _, _| Some(Certainty::Certain),
            installer_folders: &[],
            nested_folder: None,
            top_folder: |manifest| manifest.folder().to_owned(),
            read_needs: None,
            packing_folders: &[],
            texts_of_whole_source: &[],
            legal_folder: None,
            draws_on: |_, _, _| Vec::new(),
            refine: None,
            fetching: None,
            published_folder: None,
            in_programs: None,
            identify: None,
            bundled_libraries: None,
            wrapper_endings: &[],
            sbom_folder: None,
            bookkeeping: &[],
            common_texts: None,
            fragment_stems: &[],
        }
    }
}

/// One version of one package, in the spelling by which it is compared.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Release {
    pub ecosystem: &'static dyn Ecosystem,
    pub name: String,
    pub version: Option<String>,
}
