//! Swift Package Manager, on its own and inside Xcode.

mod checkouts;
mod manifest;
mod pin;
mod resolved;

use crate::ecosystem::model::FileKind::*;
use crate::ecosystem::prelude::*;

pub struct Swift;

static CONVENTIONS: Conventions = Conventions {
    canonical_name: str::to_lowercase,
    installer_folders: &[
        ".build/checkouts/",
        ".build/registry/downloads/",
        "SourcePackages/checkouts/",
        "SourcePackages/registry/downloads/",
    ],
    read_needs: Some(|text| manifest::Package::read(text).requests),
    ..Conventions::strict("swift")
};

const RESOLVE: &str = "swift package resolve";
const RESOLVE_IN_XCODE: &str = "xcodebuild -resolvePackageDependencies";

static LOCK: LockFormat = LockFormat::new(resolved::read, RESOLVE, RESOLVE);
static XCODE_LOCK: LockFormat = LockFormat::new(resolved::read, RESOLVE_IN_XCODE, RESOLVE_IN_XCODE);

const MANIFEST: &str = "Package.swift";
const LOCKFILE: &str = "Package.resolved";
const XCODE_PROJECT: &str = "project.pbxproj";

static FILES: &[KnownFile] = &[
    KnownFile(&["xcshareddata/swiftpm/Package.resolved"], Lockfile(&XCODE_LOCK)),
    KnownFile(&[LOCKFILE], Lockfile(&LOCK)),
    // A package's name is its address, and its manifest states neither that nor a licence.
    KnownFile(&[MANIFEST], Manifest(|_| Default::default(), Describes::Copy)),
    KnownFile(&[MANIFEST], Requests(manifest::requests, RESOLVE)),
    KnownFile(&[XCODE_PROJECT], Requests(|it| Ok(manifest::of_xcode(it)), RESOLVE_IN_XCODE)),
    KnownFile(&[checkouts::STATE], Companion),
];

impl Ecosystem for Swift {
    fn conventions(&self) -> &'static Conventions {
        &CONVENTIONS
    }

    fn files(&self) -> &'static [KnownFile] {
        FILES
    }

    fn install_folders(&self, project: &Location, store: &Store) -> Vec<LocationBuf> {
        checkouts::install_folders(project, store)
    }

    fn copies(&self, tree: Tree, file: &File) -> Vec<PackageCopy> {
        checkouts::copies(tree, file)
    }

    fn find_cached(&self, _: &Lock, entry: &LockEntry, machine: &Machine, cached: &mut Cached) {
        machine.once(checkouts::DerivedData::locate).find(entry, cached);
    }

    fn fragment(&self, _: &Line) -> Option<LockFragment> {
        None
    }
}
