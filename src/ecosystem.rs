//! What licit knows about each package manager. `docs/architecture.md` shows how to add one.
//!
//! Each ecosystem is a folder here, and [`model`] is the vocabulary that they share with the inventory.

pub mod model;
mod prelude;

mod apk;
mod cargo;
mod cocoapods;
mod composer;
mod conan;
mod conda;
mod dart;
mod deb;
mod deno;
mod gem;
mod generic;
mod golang;
mod hex;
mod maven;
mod npm;
mod nuget;
mod pypi;
mod rpm;
mod swift;
mod vcpkg;

use std::fmt;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};
use packageurl::PackageUrl;

pub use self::model::LockFragment;
use self::model::{Cached, Conventions, KnownFile, Line, Lock, LockEntry, PackageCopy, Release};
use crate::store::{Location, LocationBuf, Machine, Store};
use crate::walk::{File, Tree};

/// Where a folder has several manifests, the first ecosystem here names the project.
pub static ALL: &[&dyn Ecosystem] = &[
    &cargo::Cargo,
    &pypi::PyPi,
    &npm::Npm,
    &golang::Golang,
    &composer::Composer,
    &gem::Gem,
    &dart::Dart,
    &hex::Hex,
    &cocoapods::CocoaPods,
    &swift::Swift,
    &nuget::NuGet,
    &maven::Maven,
    &conda::Conda,
    &conan::Conan,
    &vcpkg::Vcpkg,
    &deno::Deno,
    &deb::Deb,
    &apk::Apk,
    &rpm::Rpm,
    &generic::Generic,
];

/// No method has a default, so the compiler lists what a new ecosystem still lacks.
pub trait Ecosystem: Sync {
    /// How it names releases and hashes them.
    fn conventions(&self) -> &'static Conventions;

    /// Its lockfiles, manifests and other files, each with its reader.
    fn files(&self) -> &'static [KnownFile];

    /// Where it installs the packages of a project in this folder. The folders need not exist.
    fn install_folders(&self, project: &Location, store: &Store) -> Vec<LocationBuf>;

    /// The installed or vendored copies that a file gives away. It is asked of each file whose text was
    /// kept, and of each file in an installer's folder.
    fn copies(&self, tree: Tree, file: &File) -> Vec<PackageCopy>;

    /// Adds what the caches of this machine hold of a locked release.
    fn find_cached(&self, lock: &Lock, entry: &LockEntry, machine: &Machine, cached: &mut Cached);

    /// The lock entry whose hash stands on a line outside a lockfile.
    fn fragment(&self, line: &Line) -> Option<LockFragment>;
}

impl dyn Ecosystem {
    pub fn purl_type(&self) -> &'static str {
        self.conventions().purl_type
    }

    pub fn canonical_name(&self, name: &str) -> String {
        (self.conventions().canonical_name)(name)
    }

    pub fn release(&'static self, name: &str, version: Option<&str>) -> Release {
        let bare = |version: &str| version.trim_start_matches(['v', '=']).to_ascii_lowercase();
        let version = version.map(|version| (self.conventions().canonical_version)(&bare(version)));
        Release { ecosystem: self, name: self.canonical_name(name), version }
    }

    pub fn purl(&self, name: &str, version: Option<&str>) -> Option<String> {
        let separator = self.conventions().namespace_separator;
        let (namespace, name) = name.rsplit_once(separator).unwrap_or(("", name));
        let rules =
            if self.conventions().purl_keeps_capitals { "generic" } else { self.purl_type() };
        let mut purl = PackageUrl::new(rules, name).ok()?;
        if !namespace.is_empty() {
            purl.with_namespace(namespace).ok()?;
        }
        if let Some(version) = version {
            purl.with_version(version).ok()?;
        }
        Some(purl.to_string().replacen(rules, self.purl_type(), 1))
    }
}

impl PartialEq for dyn Ecosystem {
    fn eq(&self, other: &Self) -> bool {
        self.purl_type() == other.purl_type()
    }
}

impl Eq for dyn Ecosystem {}

impl std::hash::Hash for dyn Ecosystem {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.purl_type().hash(state);
    }
}

impl fmt::Debug for dyn Ecosystem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.purl_type())
    }
}

/// A type that licit does not read, as an SBOM may bring, is `generic`.
pub fn of_purl_type(purl_type: &str) -> &'static dyn Ecosystem {
    ALL.iter().copied().find(|it| it.purl_type() == purl_type).unwrap_or(&generic::Generic)
}

pub fn install_folders(project: &Location, store: &Store) -> Vec<LocationBuf> {
    ALL.iter().flat_map(|ecosystem| ecosystem.install_folders(project, store)).collect()
}

/// Whether a path leads through a folder that only an installer writes to.
pub fn is_installers(path: &str) -> bool {
    static FOLDERS: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let folders = ALL.iter().flat_map(|ecosystem| ecosystem.conventions().installer_folders);
        let mut builder = AhoCorasick::builder();
        builder
            .match_kind(MatchKind::LeftmostFirst)
            .build(folders)
            .expect("a few names fit an automaton")
    });
    FOLDERS.find_iter(path).any(|it| it.start() == 0 || path[..it.start()].ends_with('/'))
}
