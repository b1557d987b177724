//! Dart's and Flutter's pub.

mod cache;
mod fetch;
mod lock;
mod pubspec;

use crate::ecosystem::model::FileKind::*;
use crate::ecosystem::prelude::*;

pub struct Dart;

static CONVENTIONS: Conventions = Conventions {
    purl_ignores_case: true,
    installer_folders: &[".pub-cache/"],
    read_needs: Some(pubspec::needs),
    fetching: Some(&fetch::FETCHING),
    ..Conventions::strict("pub")
};

static LOCK: LockFormat =
    LockFormat::new(lock::read, "dart pub get --enforce-lockfile", "dart pub get");

const PUBSPEC: &str = "pubspec.yaml";
const OVERRIDES: &str = "pubspec_overrides.yaml";
const LOCKFILE: &str = "pubspec.lock";

static FILES: &[KnownFile] = &[
    KnownFile(&[LOCKFILE], Lockfile(&LOCK)),
    KnownFile(&[PUBSPEC], Manifest(pubspec::manifest, Describes::Both)),
    KnownFile(&[PUBSPEC], Requests(pubspec::requests, "dart pub get")),
    KnownFile(&[OVERRIDES], Companion),
];

impl Ecosystem for Dart {
    fn conventions(&self) -> &'static Conventions {
        &CONVENTIONS
    }

    fn files(&self) -> &'static [KnownFile] {
        FILES
    }

    fn install_folders(&self, _: &Location, _: &Store) -> Vec<LocationBuf> {
        Vec::new()
    }

    /// CI jobs often keep pub's cache inside the project.
    fn copies(&self, tree: Tree, File { path, .. }: &File) -> Vec<PackageCopy> {
        let above = |levels| tree.layout(path).name_above(levels);
        let is_copy = path.name() == PUBSPEC
            && [(above(3), above(2)), (above(2), above(1))]
                .into_iter()
                .zip(["hosted", "git"])
                .any(|(found, kind)| found == (".pub-cache", kind));
        is_copy.then(|| PackageCopy::at(&Dart, path.folder())).into_iter().collect()
    }

    fn find_cached(&self, _: &Lock, entry: &LockEntry, machine: &Machine, cached: &mut Cached) {
        machine.once(cache::Cache::locate).find(entry, cached);
    }

    fn fragment(&self, _: &Line) -> Option<LockFragment> {
        None
    }
}
